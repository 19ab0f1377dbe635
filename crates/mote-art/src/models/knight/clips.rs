//! The knight's animations, each a function of the share of it that has played. All of them loop.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec2, Vec3};

use super::skeleton::{NODES, index_of, position_of, rest_translation};
use crate::math::smooth;

/// The length of a thigh, and of a shin.
const LEG_BONE: f32 = 0.43;
const PATROL_RADIUS: f32 = 1.2;
const PATROL_STRIDES: f32 = 7.0;

pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    pub keys: u32,
    /// The node that the right hand shows. The other is scaled to nothing.
    pub holds: &'static str,
    pub pose: fn(f32) -> Pose,
}

pub fn all() -> [Clip; 4] {
    [
        Clip { name: "Idle", seconds: 3.0, keys: 24, holds: "sword", pose: idle },
        Clip { name: "Run", seconds: 0.75, keys: 30, holds: "sword", pose: run },
        Clip { name: "Slash", seconds: 2.0, keys: 120, holds: "sword", pose: slash },
        Clip { name: "Patrol", seconds: 8.0, keys: 168, holds: "torch", pose: patrol },
    ]
}

/// Each node within its parent.
pub struct Pose {
    pub translations: [Vec3; NODES.len()],
    pub rotations: [Quat; NODES.len()],
}

/// Pitch is positive where it tips an upright bone forward, and a hanging one back.
fn turned(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), roll.to_radians())
}

fn wave(turns: f32) -> f32 {
    (turns * TAU).sin()
}

impl Pose {
    fn with_hips(offset: Vec3) -> Self {
        let mut translations = std::array::from_fn(rest_translation);
        translations[index_of("hips")] += offset;
        Self { translations, rotations: [Quat::IDENTITY; NODES.len()] }
    }

    fn turn(&mut self, node: &str, rotation: Quat) {
        self.rotations[index_of(node)] = rotation;
    }

    /// Leans and twists the back, while the head keeps looking ahead.
    fn bend(&mut self, lean: f32, twist: f32) {
        self.turn("spine", turned(lean * 0.6, twist * 0.5, 0.0));
        self.turn("chest", turned(lean * 0.4, twist * 0.5, 0.0));
        self.turn("head", turned(-lean * 0.7, -twist * 0.8, 0.0));
    }

    fn arm(&mut self, side: &str, shoulder: Quat, elbow: f32, wrist: f32) {
        self.turn(&format!("upper_arm.{side}"), shoulder);
        self.turn(&format!("forearm.{side}"), turned(-elbow, 0.0, 0.0));
        self.turn(&format!("hand.{side}"), turned(wrist, 0.0, 0.0));
    }

    /// Two-bone IK. `ankle` is how far forward and how far above its rest it goes, and `spread` is in degrees.
    fn leg(&mut self, side: &str, ankle: Vec2, toe_down: f32, spread: f32) {
        let hip = self.translations[index_of("hips")] + rest_translation(index_of("thigh.L"));
        let reach = Vec2::new(hip.z - ankle.x, hip.y - position_of("foot.L").y - ankle.y);
        let bend = (reach.length() / (2.0 * LEG_BONE)).min(0.998).acos().to_degrees();
        let thigh = reach.x.atan2(reach.y).to_degrees() - bend;
        let spread = if side == "L" { spread } else { -spread };
        self.turn(&format!("thigh.{side}"), turned(0.0, 0.0, spread) * turned(thigh, 0.0, 0.0));
        self.turn(&format!("shin.{side}"), turned(2.0 * bend, 0.0, 0.0));
        self.turn(&format!("foot.{side}"), turned(toe_down - thigh - 2.0 * bend, 0.0, -spread));
    }

    /// Each foot is on the ground for `duty` of a stride, in which it passes back by `travel`.
    fn stride(&mut self, phase: f32, duty: f32, travel: f32, lift: f32) {
        for (side, phase) in [("L", phase.fract()), ("R", (phase + 0.5).fract())] {
            let swing = ((phase - duty) / (1.0 - duty)).max(0.0);
            // The foot goes on at the ground's speed, and the swing makes up the whole stride.
            let forward = travel * (0.5 - (phase - smooth(0.0, 1.0, swing)) / duty) - 0.05;
            let push = smooth(0.55 * duty, duty, phase) * smooth(0.9, 0.25, swing);
            let height = lift * wave(swing.powf(0.75) / 2.0) + 0.085 * push;
            self.leg(side, Vec2::new(forward, height), (30.0 + 110.0 * lift) * push, 1.0);
        }
    }

    /// A wave runs down it, which each bone feels a little later.
    fn cape(&mut self, raised: f32, flutter: f32, turns: f32) {
        for (bone, share) in [(1, 1.0), (2, 0.35), (3, 0.2)] {
            let late = turns - 0.22 * bone as f32;
            let ripple = flutter * (0.4 + 0.3 * bone as f32);
            let rotation =
                turned(raised * share + ripple * wave(late), 0.0, 0.5 * ripple * wave(late + 0.3));
            self.turn(&format!("cape.{bone}"), rotation);
        }
    }
}

fn idle(time: f32) -> Pose {
    let breath = wave(time);
    let mut pose = Pose::with_hips(Vec3::Y * (0.006 * breath - 0.025));
    pose.bend(2.0 - 1.5 * breath, -6.0);
    pose.leg("L", Vec2::new(0.1, 0.0), 0.0, 5.0);
    pose.leg("R", Vec2::new(-0.1, 0.0), 0.0, 5.0);
    pose.arm("L", turned(4.0, -12.0, 12.0 + breath), 38.0, 0.0);
    pose.arm("R", turned(6.0, -10.0, -12.0 - breath), 22.0, 48.0);
    pose.cape(2.0, 2.0, time);
    pose
}

fn run(time: f32) -> Pose {
    let swing = wave(time + 0.25);
    let mut pose = Pose::with_hips(Vec3::Y * (-0.065 - 0.035 * wave(2.0 * time - 0.05)));
    pose.bend(17.0 + 2.0 * wave(2.0 * time), 13.0 * swing);
    pose.stride(time, 0.34, 0.78, 0.27);
    pose.arm("L", turned(2.0 + 30.0 * swing, -14.0, 15.0), 80.0 - 12.0 * swing, 0.0);
    pose.arm("R", turned(-2.0 - 38.0 * swing, -6.0, -16.0), 72.0 + 16.0 * swing, 32.0);
    pose.cape(30.0, 11.0, 2.0 * time);
    pose
}

/// A forehand down to the left and a backhand up again, each after a wind-up.
fn slash(time: f32) -> Pose {
    let swept = |time: f32| smooth(0.16, 0.31, time) - smooth(0.6, 0.75, time);
    let wound = smooth(0.0, 0.15, time) * smooth(0.24, 0.15, time)
        - smooth(0.44, 0.59, time) * smooth(0.68, 0.59, time);
    let (across, lunge) = (swept(time) - 0.09 * wound, swept(time + 0.02));
    let mut pose = Pose::with_hips(Vec3::new(0.0, -0.085 - 0.04 * lunge, 0.13 * lunge - 0.05));
    pose.bend(4.0 + 12.0 * lunge, 85.0 * (swept(time + 0.012) - 0.09 * wound) - 42.0);
    pose.leg("L", Vec2::new(0.3, 0.0), 0.0, 8.0);
    pose.leg("R", Vec2::new(-0.3, 0.01), 0.0, 8.0);
    pose.arm("L", turned(-14.0 + 40.0 * lunge, -10.0, 24.0), 78.0 - 25.0 * lunge, 0.0);
    let plane = turned(0.0, 0.0, -24.0);
    pose.arm("R", plane * turned(-88.0, 118.0 * across - 82.0, 0.0), 0.0, 0.0);
    // The wrist leads with the edge, and the blade whips after the arm.
    pose.turn("forearm.R", turned(0.0, -90.0, 0.0));
    pose.turn("hand.R", turned(38.0 + 72.0 * swept(time - 0.012), 0.0, 0.0));
    pose.cape(6.0 + 10.0 * (swept(time - 0.03) - swept(time - 0.14)).abs(), 4.0, 2.0 * time);
    pose
}

/// A walk around a circle, with the torch held up and swept from side to side.
fn patrol(time: f32) -> Pose {
    const DUTY: f32 = 0.6;
    let (phase, look) = (time * PATROL_STRIDES, wave(3.0 * time));
    let swing = wave(phase + 0.25);
    let mut pose = Pose::with_hips(Vec3::Y * (-0.04 + 0.016 * wave(2.0 * phase - 0.3)));
    let heading = Quat::from_rotation_y(time * TAU);
    pose.translations[0] = heading * Vec3::Z * PATROL_RADIUS;
    pose.turn("root", heading * turned(0.0, 90.0, 0.0));
    pose.bend(4.0, 4.0 * swing + 9.0 * look);
    pose.turn("head", turned(0.0, 16.0 * look - 8.0, 0.0));
    pose.stride(phase, DUTY, DUTY * TAU * PATROL_RADIUS / PATROL_STRIDES, 0.06);
    pose.arm("L", turned(4.0 + 11.0 * swing, -10.0, 12.0), 42.0, 0.0);
    pose.arm("R", turned(-62.0 + 3.0 * wave(2.0 * phase), 22.0 * look - 26.0, -6.0), 48.0, 36.0);
    pose.cape(7.0, 4.0, phase);
    pose
}

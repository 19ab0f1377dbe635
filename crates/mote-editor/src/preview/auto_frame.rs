//! Fits the camera to what is playing.
//!
//! A new effect has no particles to go by, so the camera eases out with them for its first moments,
//! unless the user takes it over.

use std::time::Instant;

use glam::{DVec3, Vec3};
use mote_playback::Player;
use mote_runtime::authoring::Particle;
use mote_stage::{Camera, GpuError};

use crate::session::Session;

/// The times at which a new effect's particles are sampled for their bounds, in seconds.
const SAMPLE_TIMES: [f64; 5] = [0.0, 0.25, 0.6, 1.2, 2.4];
/// How fast the camera closes on its goal, as a rate a second.
const EASING: f32 = 7.0;
/// Particles seldom fill the corners of their box, so the camera moves closer than an exact fit, by this factor.
const NEARNESS: f32 = 0.85;
/// The assumed radius of an instance, in metres, at a scale of 1.
const INSTANCE_REACH: f64 = 1.5;

#[derive(Default)]
pub struct AutoFrame {
    samples_left: &'static [f64],
    seen: Option<[Vec3; 2]>,
    /// Where the camera is going, and when it last moved.
    goal: Option<(Camera, Instant)>,
    /// The camera after the last frame. If it is now different, the user has moved it.
    left_at: Camera,
}

impl AutoFrame {
    pub fn is_moving(&self) -> bool {
        self.goal.is_some()
    }

    pub fn update(&mut self, player: &Player, session: &mut Session) -> Result<(), GpuError> {
        if session.tab.view.camera != self.left_at {
            (self.samples_left, self.goal) = (&[], None);
        }
        let has_particles = !player.is_loading() && !player.is_busy();
        let is_settled = session.tab.loaded.is_ready()
            && (has_particles || session.tab.document.scene().is_some());
        if is_settled && let Some(pixels) = session.viewport.pixels {
            let asked = std::mem::take(&mut session.tab.view.wants_framing);
            if asked {
                self.seen = None;
                self.samples_left =
                    if session.tab.document.effect().is_some() && player.time() < SAMPLE_TIMES[1] {
                        &SAMPLE_TIMES
                    } else {
                        &[]
                    };
            }
            let due = self.samples_left.iter().take_while(|at| **at <= player.time()).count();
            if asked || due > 0 {
                self.samples_left = &self.samples_left[due..];
                let now = if session.tab.document.scene().is_some() {
                    scene_bounds(session)
                } else {
                    bulk_bounds(player)?
                };
                self.seen = bounding_box(self.seen.into_iter().chain(now).flatten());
                self.aim(session.tab.view.camera, pixels);
            }
        }
        self.ease(&mut session.tab.view.camera);
        self.left_at = session.tab.view.camera;
        Ok(())
    }

    fn aim(&mut self, mut goal: Camera, [width, height]: [u32; 2]) {
        let Some([low, high]) = self.seen else { return };
        // The first few particles of a stream are a speck, and diving at them would only have to be undone.
        let least = if self.samples_left.is_empty() {
            0.0
        } else {
            0.75 * goal.distance.min(Camera::default().distance)
        };
        goal.frame(low, high, width as f32 / height as f32);
        goal.distance = (goal.distance * NEARNESS).max(least);
        self.goal = Some((goal, Instant::now()));
    }

    fn ease(&mut self, camera: &mut Camera) {
        let Some((goal, last)) = &mut self.goal else { return };
        let share =
            1.0 - (-EASING * std::mem::replace(last, Instant::now()).elapsed().as_secs_f32()).exp();
        camera.target = camera.target.lerp(goal.target, share);
        camera.distance *= (goal.distance / camera.distance).powf(share);
        if camera.eye().distance(goal.eye()) < goal.distance * 0.002 {
            (*camera, self.goal) = (*goal, None);
        }
    }
}

/// The box around the fluids and the bulk of the particles. A few stray sparks, or one vast glow, would make the rest too small to see.
fn bulk_bounds(player: &Player) -> Result<Option<[Vec3; 2]>, GpuError> {
    const PAGES: u32 = 32;
    const OUTLIER_SHARE: f32 = 0.1;
    // An effect that is edited in a level is the first of its instances.
    let mut emitters: Vec<_> =
        player.sample_particles(PAGES)?.into_iter().take(1).flatten().collect();
    emitters.retain(|particles| !particles.is_empty());
    let sizes = emitters
        .iter()
        .filter_map(|particles| percentile(particles.iter().map(|it| it.shown_size), 0.5));
    let usual_size = percentile(sizes, 0.5).unwrap_or_default();
    let corner = |particles: &[Particle], side: f32, share| {
        let edges = |axis: usize| {
            particles
                .iter()
                .map(move |it| it.shown_center[axis] + side * it.shown_size.min(usual_size))
        };
        Vec3::from([0, 1, 2].map(|axis| percentile(edges(axis), share).unwrap_or_default()))
    };
    let fluids = player
        .instances()
        .take(1)
        .flat_map(|(_, it)| mote_runtime::authoring::InstanceExt::fluid_bounds(it));
    Ok(bounding_box(
        emitters
            .iter()
            .flat_map(|it| [corner(it, -0.5, OUTLIER_SHARE), corner(it, 0.5, 1.0 - OUTLIER_SHARE)])
            .chain(fluids.flatten()),
    ))
}

fn percentile(numbers: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_by(f32::total_cmp);
    numbers.get((share * numbers.len() as f32) as usize).copied()
}

/// The selected instances, else all of them, else the level.
fn scene_bounds(session: &Session) -> Option<[Vec3; 2]> {
    let document = &session.tab.document;
    let is_framed = |index| document.selection().is_empty() || document.selection().contains(index);
    let instances = document.instances().iter().enumerate().filter(|(index, _)| is_framed(*index));
    let corners = instances.flat_map(|(index, it)| {
        let position = document.position_at(index, session.tab.playback.time());
        [DVec3::new(-1.0, 0.0, -1.0), DVec3::new(1.0, 2.0, 1.0)]
            .map(|way| (DVec3::from(position) + way * INSTANCE_REACH * it.scale).as_vec3())
    });
    bounding_box(corners).or_else(|| session.tab.loaded.scenery.bounds())
}

fn bounding_box(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points
        .map(|point| [point; 2])
        .reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

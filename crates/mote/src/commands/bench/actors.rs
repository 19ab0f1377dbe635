//! The scenarios with an actor: a five-armed creature of 50,000 triangles, whose arms wave as it runs in a circle.

use std::{f32::consts::TAU, sync::Arc};

use anyhow::{Context, anyhow};
use glam::{Affine3A, Quat, Vec3};
use mote_effect::Effect;
use mote_runtime::{
    NodeTransform, Rig,
    authoring::{
        Bundle, Channel, ChannelTarget, Clip, EffectBundle, Influence, Interpolation, Joint, Model,
        RigData, RigNode, Vertex,
    },
};

use super::Scenario;

const ARMS: u32 = 5;
const BONES: u32 = 12;
/// Each arm is a tube of `RINGS` by `SIDES` quads.
const RINGS: u32 = 100;
const SIDES: u32 = 50;
const ARM_LENGTH: f32 = 1.0;
const KEYS: u32 = 60;
const CLIP_SECONDS: f32 = 2.0;

/// Each particle lives a second, so `particles` is also the births in a second.
pub fn bundle(scenario: Scenario, particles: u32) -> anyhow::Result<Bundle> {
    let own = match scenario {
        Scenario::Skin => r#"shape: Skin(actor: "a"), inherit_velocity: 1, forces: [Gravity()]"#,
        // They start among the arms, and are pulled in toward their roots.
        _ => {
            "shape: Sphere(radius: 1.2), speed: (1, 3), forces: [Attractor(strength: 6)],
            collision: Collision(bounce: 0.5, friction: 0.1)"
        }
    };
    let effect = Effect::from_ron(&format!(
        r#"Effect(version: 1, actors: [Actor(name: "a", file: "a.glb", clip: "Wave")], colliders: [Actor(name: "a")],
            emitters: [Emitter(emission: [Continuous(rate: {particles})], {own}, look: Look(form: Hidden))])"#
    ))?;
    let mut prepared = EffectBundle { effect: Arc::new(effect), ..EffectBundle::default() };
    prepared.resources.rigs.insert("a.glb".to_owned(), Arc::new(creature()?));
    Ok(Bundle::single(prepared))
}

fn keyed<const N: usize>(target: ChannelTarget, value: impl Fn(f32) -> [f32; N]) -> Channel {
    let shares = || (0..=KEYS).map(|key| key as f32 / KEYS as f32);
    Channel {
        target,
        interpolation: Interpolation::Linear,
        times: shares().map(|share| share * CLIP_SECONDS).collect(),
        values: shares().flat_map(|share| value(share * TAU)).collect(),
    }
}

fn creature() -> anyhow::Result<Rig> {
    let mut nodes =
        vec![RigNode { name: "root".into(), parent: None, rest: NodeTransform::IDENTITY }];
    let circle = |angle: f32| [angle.cos() * 0.3, 0.0, angle.sin() * 0.3];
    let mut channels = vec![keyed(ChannelTarget::Translation(0), circle)];
    let (mut joints, mut influences) = (Vec::new(), Vec::new());
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let bone_length = ARM_LENGTH / BONES as f32;
    for arm in 0..ARMS {
        let heading = Quat::from_rotation_z(arm as f32 / ARMS as f32 * TAU);
        for bone in 0..BONES {
            let (node, is_first) = (nodes.len() as u32, bone == 0);
            let rotation = if is_first { heading } else { Quat::IDENTITY };
            let translation = if is_first { Vec3::ZERO } else { Vec3::Y * bone_length };
            let rest = NodeTransform { translation, rotation, scale: Vec3::ONE };
            let parent = Some(if is_first { 0 } else { node - 1 });
            nodes.push(RigNode { name: format!("arm {arm}.{bone}"), parent, rest });
            let bind = Affine3A::from_rotation_translation(
                heading,
                heading * Vec3::Y * bone_length * bone as f32,
            );
            joints.push(Joint { node, inverse_bind: bind.inverse() });
            let wave = |angle: f32| (2.0 * angle - 0.4 * bone as f32 + arm as f32).sin() * 0.12;
            let turn = |angle| (rotation * Quat::from_rotation_x(wave(angle))).to_array();
            channels.push(keyed(ChannelTarget::Rotation(node), turn));
        }
        for (ring, side) in (0..=RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
            let (along, vertex) = (ring as f32 / RINGS as f32, vertices.len() as u32);
            let outward = Quat::from_rotation_y(side as f32 / SIDES as f32 * TAU) * Vec3::X;
            let radius = 0.3 * (along * (1.0 - along)).sqrt();
            let position = heading * (Vec3::Y * along * ARM_LENGTH + outward * radius);
            vertices.push(Vertex { position, normal: heading * outward, ..Vertex::default() });
            // A cubic B-spline over the nearest four bones.
            let place = along * (BONES - 1) as f32;
            let (t, u) = (place.fract(), 1.0 - place.fract());
            let middle = |t: f32| 3.0 * t.powi(3) - 6.0 * t * t + 4.0;
            for (weight, nth) in [u.powi(3), middle(t), middle(u), t.powi(3)].into_iter().zip(0..) {
                let joint = arm * BONES + (place as u32 + nth).saturating_sub(1).min(BONES - 1);
                influences.push(Influence { vertex, joint, weight: weight / 6.0 });
            }
            if ring < RINGS {
                let next = vertex - side + (side + 1) % SIDES;
                triangles
                    .extend([[vertex, next, vertex + SIDES], [next, next + SIDES, vertex + SIDES]]);
            }
        }
    }
    let model = Model::new(vertices, triangles).context("the creature's mesh is not sound")?;
    let clips = vec![Clip { name: "Wave".into(), channels }];
    let (morph_targets, displacements) = Default::default();
    Rig::new(RigData { nodes, joints, model, influences, morph_targets, displacements, clips })
        .map_err(|problem| anyhow!(problem))
}

//! An instance's actors: where their nodes are, and what each step must pose of them.
//!
//! The CPU samples clips and multiplies the joints. The GPU skins the vertices anew in each step,
//! for both its ends, so a checkpoint holds nothing of them.

mod binding;
mod host_pose;
mod jobs;
mod passes;

use std::sync::Arc;

pub(super) use binding::ActorMemory;
use binding::{AREA_BLOCK_TRIANGLES, NODE_SEGMENTS, STEP_NODES_ROW, VIEW_NODES_ROW, node_rows};
use glam::{Affine3A, Vec3};
use host_pose::HostPose;
pub(super) use jobs::{ActorJobs, PosedNodes};
pub(super) use passes::{ActorPasses, PassInputs};

use crate::{
    clock::{self, STEP, Ticks},
    compile::{Attachment, CompiledActor, CompiledEffect},
    records::PosedActor,
    resources::rig::{ActorPose, NodeTransform},
    transform::Transform,
};

#[derive(Clone, Debug, Default)]
pub(super) struct InstanceActors {
    /// The actors that a game poses, by name. They outlast a new effect.
    hosts: Vec<(String, HostPose)>,
    effect: Arc<CompiledEffect>,
    /// `None` until the instance is first simulated.
    memory: Option<ActorMemory>,
    /// For each actor, its poses through the last step, evenly spaced. Empty if no particle depends on it.
    stepped: Vec<Vec<PosedNodes>>,
    /// For each actor, the centre and radius of a sphere around all that it swept in the last step.
    spheres: Vec<(Vec3, f32)>,
}

impl InstanceActors {
    pub fn bind(&mut self, effect: Arc<CompiledEffect>, memory: ActorMemory) {
        self.hosts.retain(|(name, host)| {
            let actor = effect.source.actors.iter().find(|it| it.settings.name == *name);
            actor.is_some_and(|it| fits(it, &host.latest))
        });
        (self.effect, self.memory) = (effect, Some(memory));
        self.stepped.clear();
        self.spheres.clear();
    }

    pub fn compiled(&self) -> &[CompiledActor] {
        &self.effect.source.actors
    }

    /// `None` hands the actor back to its clip.
    pub fn set_pose(&mut self, name: &str, pose: Option<&ActorPose>) {
        let is_alike = |old: &ActorPose, new: &ActorPose| {
            (old.nodes.len(), old.weights.len()) == (new.nodes.len(), new.weights.len())
        };
        let known = self.hosts.iter_mut().find(|(own, _)| own == name);
        match (known, pose) {
            (Some((_, host)), Some(pose)) if is_alike(&host.latest, pose) => {
                host.latest.clone_from(pose)
            }
            _ => {
                self.hosts.retain(|(own, _)| own != name);
                self.hosts.extend(pose.map(|pose| (name.to_owned(), HostPose::new(pose.clone()))));
            }
        }
    }

    pub fn teleport(&mut self) {
        self.hosts.iter_mut().for_each(|(_, host)| host.forget_motion());
    }

    /// Notes that the poses that the game gave last are those of `time`.
    pub fn record(&mut self, time: Ticks, next_step: u64) {
        let oldest = next_step.saturating_sub(2) * STEP;
        self.hosts.iter_mut().for_each(|(_, host)| host.record(time, oldest));
    }

    /// Whether its nodes can give births while the instance itself stands still.
    pub fn emits_by_distance(&self) -> bool {
        self.attachments().any(|(_, attachment)| attachment.emits_by_distance)
    }

    /// Each with its emitter's index.
    fn attachments(&self) -> impl Iterator<Item = (usize, &Attachment)> {
        let emitters = self.effect.emitters.iter().enumerate();
        emitters.filter_map(|(index, it)| Some((index, it.actors.as_ref()?.attachment.as_ref()?)))
    }

    fn host_of(&self, actor: &CompiledActor) -> Option<usize> {
        self.hosts
            .iter()
            .position(|(name, it)| *name == actor.settings.name && fits(actor, &it.latest))
    }

    /// An actor's pose `ago` before the instance's present `time`.
    pub fn shown(&self, index: usize, time: Ticks, ago: Ticks) -> PosedNodes {
        let actor = &self.compiled()[index];
        let pose = match self.host_of(actor).map(|host| &self.hosts[host].1) {
            Some(host) if ago == 0 => host.latest.clone(),
            Some(host) => host.at(time.saturating_sub(ago)),
            None => {
                let now = clock::seconds(time);
                actor.rig.play_in_loop_of(&actor.settings, now - clock::seconds(ago), now).0
            }
        };
        posed_nodes(actor, pose)
    }

    /// Samples the poses that `step` needs. Returns whether a clip has jumped back to its start.
    pub fn take_step(&mut self, step: u64) -> bool {
        let (effect, mut has_jumped) = (self.effect.clone(), false);
        self.stepped.resize(effect.source.actors.len(), Vec::new());
        for (index, actor) in effect.source.actors.iter().enumerate() {
            let is_posed = self.memory.as_ref().is_some_and(|it| it.posed[index].is_some());
            let segments = match self.attachments().any(|(_, it)| it.actor == index) {
                true => NODE_SEGMENTS as u64,
                false if is_posed => 1,
                false => continue,
            };
            let agos = (0..=segments).rev().map(|left| STEP * left / segments);
            let poses: Vec<_> = if let Some(host) = self.host_of(actor) {
                let host = &mut self.hosts[host].1;
                let mut poses: Vec<_> =
                    agos.map(|ago| host.at((step * STEP).saturating_sub(ago))).collect();
                // The last step may have ended in a guess, which particles have already met.
                let last = host.reached.replace((step, poses[segments as usize].clone()));
                if let Some((_, pose)) = last.filter(|(reached, _)| reached + 1 == step) {
                    poses[0] = pose;
                }
                poses
            } else {
                let end = clock::seconds(step * STEP);
                let at = |ago: Ticks| {
                    // Whole ticks give this step's start the very time of the last one's end.
                    let time =
                        (step * STEP).checked_sub(ago).map_or(-clock::seconds(ago), clock::seconds);
                    let (pose, jumped) = actor.rig.play_in_loop_of(&actor.settings, time, end);
                    has_jumped |= jumped;
                    pose
                };
                agos.map(at).collect()
            };
            self.stepped[index] = poses.into_iter().map(|pose| posed_nodes(actor, pose)).collect();
        }
        has_jumped
    }

    /// What takes the place of the instance's `transforms` in the last step, for an emitter that is attached.
    pub fn parent_transforms(&self, emitter: usize, transforms: [Transform; 2]) -> [Transform; 2] {
        let used = self.effect.emitters.get(emitter).and_then(|it| it.actors.as_ref());
        let Some(attachment) = used.and_then(|it| it.attachment.as_ref()) else {
            return transforms;
        };
        let Some([first, .., last]) = self.stepped.get(attachment.actor).map(Vec::as_slice) else {
            return transforms;
        };
        let on_node = |instance: Transform, nodes: &PosedNodes| {
            let matrix = nodes.matrices[attachment.node];
            let rotation = NodeTransform::from_matrix(matrix).rotation;
            // The node's scale moves the emitter, and changes nothing else about it.
            let translation =
                matrix.transform_point3(attachment.position) - rotation * attachment.position;
            instance.around(&Transform { translation, rotation, scale: 1.0 })
        };
        [on_node(transforms[0], first), on_node(transforms[1], last)]
    }

    /// Adds the GPU's work for the step that was just taken. Unless the instance `has_particles`, only other instances need any.
    pub fn plan_step(
        &mut self,
        transforms: [Transform; 2],
        has_particles: bool,
        jobs: &mut ActorJobs,
    ) {
        let Some(memory) = &self.memory else { return };
        for (emitter, attachment) in self.attachments().filter(|_| has_particles) {
            let rows: Vec<_> =
                self.stepped[attachment.actor].iter().map(|it| rows_of(attachment, it)).collect();
            jobs.write((memory.binding(emitter) + STEP_NODES_ROW) * 4, &rows);
        }
        self.spheres.resize(memory.posed.len(), Default::default());
        for (index, actor) in self.effect.source.actors.iter().enumerate() {
            let posed = memory.posed[index].as_ref().filter(|_| has_particles || actor.is_shared);
            let (Some(posed), [first, .., last]) = (posed, &self.stepped[index][..]) else {
                continue;
            };
            let ends = [(transforms[0], first), (transforms[1], last)];
            let spheres = ends.map(|(transform, nodes)| {
                let [low, high] = actor.rig.bounds(&nodes.pose, &nodes.matrices);
                (transform.point(low.midpoint(high)), low.distance(high) / 2.0 * transform.scale)
            });
            // A coarse origin is exact to subtract, wherever in the world it lies.
            let origin = (spheres[1].0 * 16.0).round() / 16.0;
            let reach = spheres.iter().map(|it| it.0.distance(origin) + it.1).fold(1e-3, f32::max);
            let palettes = ends.map(|(transform, nodes)| {
                let root = Transform { translation: transform.translation - origin, ..transform };
                jobs.add_palette(&actor.rig, nodes, root.matrix())
            });
            let address = posed.block.address;
            jobs.add_pose(
                &actor.rig,
                palettes,
                address,
                PosedActor { origin, reach, ..posed.header },
            );
            self.spheres[index] = (origin, reach);
            if posed.header.node_count > 0 {
                jobs.refits.push(posed.header.node_count, [[0, address, 0, 0]]);
            }
            let triangles = actor.rig.model().triangle_count() as u32;
            for [mask, table] in posed.area_tables.iter().filter(|_| has_particles) {
                jobs.areas.push(triangles.div_ceil(4), [[0, address, *table, *mask]]);
                jobs.max_area_blocks =
                    jobs.max_area_blocks.max(triangles.div_ceil(AREA_BLOCK_TRIANGLES));
            }
        }
    }

    /// The heap address of the list of those that are colliders, or 0.
    pub fn collider_list(&self) -> u32 {
        self.memory.as_ref().and_then(|it| it.colliders.as_ref()).map_or(0, |it| it.address)
    }

    /// For each actor that other instances meet, its collider's address and the sphere that it swept in the last step.
    pub fn shared_colliders(&self) -> impl Iterator<Item = (u32, (Vec3, f32))> {
        let list = self.collider_list();
        let met =
            self.compiled().iter().zip(&self.spheres).filter(|(actor, _)| actor.bvh.is_some());
        let entries = met.zip((list + 1..).step_by(3));
        entries
            .filter(|((actor, _), _)| actor.is_shared)
            .map(|((_, sphere), address)| (address, *sphere))
    }

    /// Whether a view needs an actor's nodes, for an attached emitter or for a look.
    pub fn is_in_views(&self, actor: usize) -> bool {
        self.attachments().any(|(_, it)| it.actor == actor) || self.drawers(actor).next().is_some()
    }

    /// The emitters whose looks draw an actor, each with the address of its binding.
    pub fn drawers(&self, actor: usize) -> impl Iterator<Item = (usize, u32)> {
        let emitters = self.effect.emitters.iter().enumerate();
        let drawers = emitters
            .filter(move |(_, it)| it.actors.as_ref().is_some_and(|it| it.drawn == Some(actor)));
        drawers.filter_map(|(index, _)| Some((index, self.memory.as_ref()?.binding(index))))
    }

    /// Has a view place the emitters that are attached to `actor`. `nodes` are a step before the time drawn, and at it.
    pub fn plan_view(&self, actor: usize, nodes: [&PosedNodes; 2], jobs: &mut ActorJobs) {
        let Some(memory) = &self.memory else { return };
        for (emitter, attachment) in self.attachments().filter(|(_, it)| it.actor == actor) {
            jobs.write(
                (memory.binding(emitter) + VIEW_NODES_ROW) * 4,
                &nodes.map(|it| rows_of(attachment, it)),
            );
        }
    }
}

fn fits(actor: &CompiledActor, pose: &ActorPose) -> bool {
    let data = actor.rig.data();
    (pose.nodes.len(), pose.weights.len()) == (data.nodes.len(), data.morph_targets.len())
}

fn posed_nodes(actor: &CompiledActor, pose: ActorPose) -> PosedNodes {
    PosedNodes { matrices: actor.rig.node_matrices(&pose, actor.placement), pose }
}

fn rows_of(attachment: &Attachment, nodes: &PosedNodes) -> [[f32; 4]; 4] {
    let [node, to_node]: [Affine3A; 2] =
        [attachment.node, attachment.to_node.unwrap_or(attachment.node)]
            .map(|it| nodes.matrices[it]);
    node_rows(node, to_node)
}

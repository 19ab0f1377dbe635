//! The colliders that every instance's particles meet: a game's own, and those that instances share.
//!
//! A particle must see each move of a collider exactly once, or it could be passed by. So while there
//! are any, the instances that collide or share take their steps together, on the engine's own grid.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::Simulation;
use crate::{
    clock::{self, Ticks},
    compile::ColliderShape,
    gpu::{Heap, HeapBlock, HeapFull},
    records::Pose,
    sim::{actors::ActorJobs, motion::Motion, store::InstanceId},
    transform::Transform,
};

/// Stands in a list's entry for the instance of a game's own collider.
const NO_INSTANCE: u32 = u32::MAX;

/// Names a collider that a game has [added](crate::Engine::add_collider). It is never used for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(u64);

#[derive(Clone, Debug)]
struct HostCollider {
    shape: ColliderShape,
    motion: Motion,
    /// At the start and the end of the colliders' step.
    transforms: [Transform; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct SharedColliders {
    /// The step of the engine's clock that the colliders are in.
    pub step: i64,
    pub sharing: BTreeSet<InstanceId>,
    hosts: BTreeMap<ColliderId, HostCollider>,
    added: u64,
}

/// The list as the GPU has it, so that one which stands still is not uploaded again.
#[derive(Default)]
pub(super) struct UploadedList {
    /// With its size in rows.
    block: Option<(HeapBlock, usize)>,
    rows: Vec<[u32; 4]>,
}

impl SharedColliders {
    pub fn is_empty(&self) -> bool {
        self.sharing.is_empty() && self.hosts.is_empty()
    }

    /// `None` while there are no colliders, and so no instance waits for another.
    pub fn current_step(&self) -> Option<i64> {
        (!self.is_empty()).then_some(self.step)
    }

    /// Notes that the game's colliders stand where it last put them at `now`.
    pub fn record(&mut self, now: Ticks) {
        self.hosts.values_mut().for_each(|collider| collider.motion.record(now));
    }

    pub fn advance_to(&mut self, step: i64) {
        if step <= self.step {
            return;
        }
        for HostCollider { motion, transforms, .. } in self.hosts.values_mut() {
            if step > self.step + 1 {
                motion.take_step(step as u64 - 1);
            }
            *transforms = motion.take_step(step as u64);
        }
        self.step = step;
    }
}

/// An entry as `shaders/simulate/colliders.wgsl` describes it, with its turn.
fn entry(
    address: u32,
    owner: u32,
    (center, radius): (Vec3, f32),
    transforms: [Transform; 2],
) -> ([[u32; 4]; 6], f32) {
    let [start, end] = transforms;
    let turn = if start.rotation == end.rotation {
        0.0
    } else {
        start.rotation.angle_between(end.rotation)
    };
    let ends = transforms.map(|it| it.point(center));
    let scale = start.scale.max(end.scale);
    // A turn takes the centre along an arc, which bulges by less than this.
    let bulge = center.length() * scale * (turn * turn / 4.0).min(2.0);
    let reach = (radius * scale + ends[0].distance(ends[1]) / 2.0 + bulge).min(f32::MAX);
    let sphere = ends[0].midpoint(ends[1]).extend(reach).to_array().map(f32::to_bits);
    let [[a, b], [c, d]]: [[[u32; 4]; 2]; 2] = bytemuck::cast(transforms.map(Pose::from));
    ([sphere, [address, owner, turn.to_bits(), 0], a, b, c, d], turn)
}

impl Simulation {
    pub fn add_collider(&mut self, shape: &ColliderShape, transform: Transform) -> ColliderId {
        let (colliders, motion) = (&mut self.world.shared, Motion::new(transform));
        let (id, transforms) = (ColliderId(colliders.added), [motion.stepped(); 2]);
        colliders.added += 1;
        colliders.hosts.insert(id, HostCollider { shape: shape.clone(), motion, transforms });
        id
    }

    pub fn move_collider(&mut self, id: ColliderId, transform: Transform, teleports: bool) {
        match self.world.shared.hosts.get_mut(&id) {
            Some(collider) if teleports => collider.motion.teleport(transform),
            Some(collider) => collider.motion.move_to(transform),
            None => {}
        }
    }

    pub fn remove_collider(&mut self, id: ColliderId) {
        self.world.shared.hosts.remove(&id);
    }

    /// Moves the colliders on to the earliest step that an instance is waiting to take, or else up to the clock.
    /// They do not wait for one that is more than `patience` steps behind them, as it is for a prewarm.
    pub(super) fn advance_shared_colliders(&mut self, patience: i64) {
        let (instances, shared) = (&mut self.world.instances, &mut self.world.shared);
        let mut next = clock::step_covering(instances.now) as i64;
        for index in self.behind.iter().filter(|_| !shared.is_empty()) {
            let step = instances.at(*index).and_then(|instance| instance.next_shared_step());
            next =
                step.filter(|step| shared.step - step <= patience).map_or(next, |it| it.min(next));
        }
        shared.advance_to(next);
    }

    /// Lists the colliders as the step that was just planned leaves them.
    pub(super) fn list_shared_colliders(&mut self, jobs: &mut ActorJobs) -> Result<(), HeapFull> {
        let (instances, shared, heap) =
            (&self.world.instances, &self.world.shared, &mut self.gpu.heap);
        let mut entries = Vec::new();
        for HostCollider { shape, transforms, .. } in shared.hosts.values() {
            entries.push(entry(
                heap.share(&shape.data)? + 1,
                NO_INSTANCE,
                shape.bounds,
                *transforms,
            ));
        }
        for (id, instance) in shared.sharing.iter().filter_map(|id| Some((id, instances.get(*id)?)))
        {
            let Some(effect) = instance
                .effect
                .as_ref()
                .filter(|_| instance.last_shared_step() == Some(shared.step))
            else {
                continue;
            };
            let (row, in_world) = (instances.table.get(id.index()), [Transform::IDENTITY; 2]);
            for shape in &effect.source.shared_colliders {
                let transforms = if shape.follows_owner {
                    [row.start_pose, row.pose].map(Into::into)
                } else {
                    in_world
                };
                entries.push(entry(
                    heap.share(&shape.data)? + 1,
                    id.index(),
                    shape.bounds,
                    transforms,
                ));
            }
            for (address, sphere) in instance.actors.iter().flat_map(|it| it.shared_colliders()) {
                entries.push(entry(address, id.index(), sphere, in_world));
            }
        }
        let turn = entries.iter().map(|(_, turn)| *turn).fold(0.0, f32::max);
        let header = [entries.len() as u32, turn.to_bits(), 0, 0];
        let rows: Vec<_> =
            [header].into_iter().chain(entries.into_iter().flat_map(|it| it.0)).collect();

        let uploaded = &mut self.shared_list;
        if uploaded.block.as_ref().is_none_or(|(_, size)| *size < rows.len()) {
            let size = rows.len().next_power_of_two();
            let block = heap.reserve(size as u32)?;
            jobs.write(Heap::ROOT_ROW * 4, &[block.address]);
            (uploaded.block, uploaded.rows) = (Some((block, size)), Vec::new());
        }
        if let Some((block, _)) = uploaded.block.as_ref().filter(|_| uploaded.rows != rows) {
            jobs.write(block.address * 4, &rows);
            uploaded.rows = rows;
        }
        Ok(())
    }
}

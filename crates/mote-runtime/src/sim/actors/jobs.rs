//! The actors' work in one step or view, as the tables that `shaders/actors` reads.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use glam::{Affine3A, Mat4};

use crate::{
    gpu::ComputeStage,
    records::{DispatchRange, PosedActor},
    resources::{Rig, rig::ActorPose},
};

/// A pose with each node's matrix in the instance's space.
#[derive(Clone, Debug)]
pub(in crate::sim) struct PosedNodes {
    pub pose: ActorPose,
    pub matrices: Vec<Affine3A>,
}

/// The jobs of one dispatch. Each starts with its first workgroup.
#[derive(Default)]
pub(super) struct JobTable {
    rows: Vec<[u32; 4]>,
    jobs: u32,
    groups: u32,
}

impl JobTable {
    /// The first word of `rows` is filled in here.
    pub fn push<const N: usize>(&mut self, threads: u32, mut rows: [[u32; 4]; N]) {
        rows[0][0] = self.groups;
        self.rows.extend(rows);
        self.jobs += 1;
        self.groups += threads.div_ceil(ComputeStage::GROUP_THREADS);
    }

    pub fn threads(&self) -> u64 {
        u64::from(self.groups) * u64::from(ComputeStage::GROUP_THREADS)
    }
}

#[derive(Default)]
pub(in crate::sim) struct ActorJobs {
    /// Updates of the heap's words, which come before the passes.
    pub words: Vec<[u32; 2]>,
    palettes: Vec<[f32; 4]>,
    pub(super) poses: JobTable,
    pub(super) refits: JobTable,
    pub(super) areas: JobTable,
    /// The most blocks in any area table.
    pub(super) max_area_blocks: u32,
}

impl ActorJobs {
    /// Queues `value` for the heap, from this word on.
    pub fn write<T: Pod>(&mut self, first_word: u32, value: &[T]) {
        let words: &[u32] = cast_slice(value);
        self.words.extend((first_word..).zip(words).map(|(index, word)| [index, *word]));
    }

    /// Adds the joints and morph weights of a pose, moved by `root`, and gives their first row.
    pub fn add_palette(&mut self, rig: &Arc<Rig>, nodes: &PosedNodes, root: Affine3A) -> u32 {
        let first = self.palettes.len() as u32;
        for joint in rig.joint_matrices(&nodes.matrices) {
            self.palettes.extend(&Mat4::from(root * joint).transpose().to_cols_array_2d()[..3]);
        }
        self.palettes.extend(bytemuck::pod_collect_to_vec::<_, [f32; 4]>(&nodes.pose.weights));
        first
    }

    /// `output` is a `PosedActor`'s address in a step, and a first vertex in a view.
    pub fn add_pose(&mut self, rig: &Rig, palettes: [u32; 2], output: u32, header: PosedActor) {
        let [place, words]: [[u32; 4]; 2] = bytemuck::cast(header);
        let (joints, vertices) =
            (rig.data().joints.len() as u32, rig.model().vertices().len() as u32);
        let head = [0, header.skin, palettes[0], palettes[1]];
        self.poses.push(vertices, [head, [output, joints, 0, 0], place, words]);
    }

    pub fn has_poses(&self) -> bool {
        self.poses.jobs > 0
    }

    /// What is uploaded: the palettes, and then the tables of poses, refits and areas.
    pub fn data(&self) -> [&[u8]; 4] {
        let [poses, refits, areas] =
            [&self.poses, &self.refits, &self.areas].map(|it| cast_slice(&it.rows));
        [cast_slice(&self.palettes), poses, refits, areas]
    }

    /// The uniforms for each of those three tables.
    pub(super) fn ranges(&self) -> [DispatchRange; 3] {
        let mut next = self.palettes.len() as u32;
        [&self.poses, &self.refits, &self.areas].map(|it| {
            let table = next;
            next += it.rows.len() as u32;
            DispatchRange { table, table_length: it.jobs, ..Default::default() }
        })
    }
}

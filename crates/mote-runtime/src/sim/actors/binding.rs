//! The heap's records of one instance's actors, which `shaders/pool/actors.wgsl` and `skin.wgsl` describe.

use std::sync::Arc;

use glam::Affine3A;

use crate::{
    compile::{CompiledActor, CompiledEffect, CompiledEmitter, EmitterActors, actor_list},
    gpu::{ComputeStage, Heap, HeapBlock, HeapData, HeapFull},
    records::{ActorBinding, PosedActor},
    resources::rig::NodeTransform,
};

const ATTACHED: u32 = 1;
const SPREADS: u32 = 2;

pub(super) const NODE_SEGMENTS: usize = 4;
const NODE_ROWS: u32 = 4;
pub(super) const VIEW_NODES_ROW: u32 = size_of::<ActorBinding>() as u32 / 16;
pub(super) const STEP_NODES_ROW: u32 = VIEW_NODES_ROW + 2 * NODE_ROWS;
/// The triangles that one workgroup sums.
pub(super) const AREA_BLOCK_TRIANGLES: u32 = 4 * ComputeStage::GROUP_THREADS;

/// Where the steps pose one actor: its header, its vertices, its BVH and its area tables.
#[derive(Clone, Debug)]
pub(super) struct PosedMemory {
    pub block: HeapBlock,
    /// All but the place, which each step gives.
    pub header: PosedActor,
    /// For each distinct mask that an emitter is born through, its address and that of its table.
    pub area_tables: Vec<[u32; 2]>,
}

/// What an instance holds of the heap for one effect.
#[derive(Clone, Debug)]
pub(in crate::sim) struct ActorMemory {
    /// For each actor. `None` if no particle is born on it or meets it.
    pub(super) posed: Vec<Option<PosedMemory>>,
    /// For each emitter.
    bindings: Vec<Option<HeapBlock>>,
    /// The list of the actors that have a BVH, in their order.
    pub(super) colliders: Option<HeapBlock>,
}

impl ActorMemory {
    pub fn new(effect: &CompiledEffect, heap: &mut Heap) -> Result<Self, HeapFull> {
        let actors = effect.source.actors.iter().enumerate();
        let posed = actors.map(|(index, actor)| PosedMemory::new(effect, index, actor, heap));
        let posed = posed.collect::<Result<Vec<_>, _>>()?;
        let met = posed.iter().flatten().filter(|it| it.header.node_count > 0);
        let met: Vec<_> = met.map(|it| it.block.address).collect();
        let colliders = (!met.is_empty()).then(|| heap.copy(&actor_list(&met))).transpose()?;
        let mut memory = Self { posed, bindings: Vec::new(), colliders };
        for emitter in &effect.emitters {
            let binding = emitter.actors.as_ref().map(|used| memory.bind(emitter, used, heap));
            memory.bindings.push(binding.transpose()?);
        }
        Ok(memory)
    }

    /// The address of an emitter's `ActorBinding`, or 0.
    pub fn binding(&self, emitter: usize) -> u32 {
        self.bindings[emitter].as_ref().map_or(0, |block| block.address)
    }

    fn bind(
        &self,
        emitter: &CompiledEmitter,
        used: &EmitterActors,
        heap: &mut Heap,
    ) -> Result<HeapBlock, HeapFull> {
        let colliders = self.colliders.as_ref().filter(|_| used.collides);
        let mut binding =
            ActorBinding { colliders: colliders.map_or(0, |it| it.address), ..Default::default() };
        if let Some((skin, posed)) =
            used.skin.as_ref().and_then(|skin| Some((skin, self.posed[skin.actor].as_ref()?)))
        {
            (binding.mask, binding.colors) =
                (address(heap, &skin.mask)?, address(heap, &skin.colors)?);
            let table = posed.area_tables.iter().find(|[mask, _]| *mask == binding.mask);
            (binding.posed, binding.areas) = (posed.block.address, table.map_or(0, |it| it[1]));
            (binding.stick, binding.offset) = (skin.stick, skin.offset);
            binding.skin_stream = emitter.streams.skin;
        }
        let mut rows = VIEW_NODES_ROW;
        if let Some(attachment) = &used.attachment {
            binding.flags = ATTACHED | if attachment.spreads { SPREADS } else { 0 };
            rows = STEP_NODES_ROW + (NODE_SEGMENTS as u32 + 1) * NODE_ROWS;
        }
        let mut data = HeapData::of(&[binding]);
        (data.rows()..rows).for_each(|_| data.push_words([0; 4]));
        heap.copy(&Arc::new(data))
    }
}

fn address(heap: &mut Heap, data: &Option<Arc<HeapData>>) -> Result<u32, HeapFull> {
    data.as_ref().map_or(Ok(0), |data| heap.share(data))
}

impl PosedMemory {
    fn new(
        effect: &CompiledEffect,
        index: usize,
        actor: &CompiledActor,
        heap: &mut Heap,
    ) -> Result<Option<Self>, HeapFull> {
        let skins = effect.emitters.iter().filter_map(|it| it.actors.as_ref()?.skin.as_ref());
        let masks = skins.filter(|skin| skin.actor == index).map(|skin| address(heap, &skin.mask));
        let mut masks = masks.collect::<Result<Vec<_>, _>>()?;
        masks.sort_unstable();
        masks.dedup();
        if masks.is_empty() && actor.bvh.is_none() {
            return Ok(None);
        }
        let (links, node_count) = match &actor.bvh {
            Some((links, count)) => (heap.share(links)?, *count),
            None => (0, 0),
        };
        let (skin, data) = (heap.share(&actor.skin)?, actor.rig.data());
        let triangles = data.model.triangle_count() as u32;
        let first_node =
            size_of::<PosedActor>() as u32 / 16 + 2 * data.model.vertices().len() as u32;
        let first_table =
            first_node + 2 * (node_count + node_count.div_ceil(ComputeStage::GROUP_THREADS));
        let table_rows = triangles.div_ceil(AREA_BLOCK_TRIANGLES) + triangles.div_ceil(4);
        // Counting a step's upload here too keeps all uploads together within one binding, as the heap is.
        let upload_rows = 8 + 6 * data.joints.len() as u32 + data.morph_targets.len() as u32;
        let tables = table_rows
            .checked_mul(masks.len() as u32)
            .filter(|it| *it < 1 << 30)
            .ok_or(HeapFull)?;
        let block = heap.reserve(first_table + tables + upload_rows)?;
        let tables = (block.address + first_table..).step_by(table_rows as usize);
        let nodes = block.address + first_node;
        Ok(Some(Self {
            header: PosedActor { skin, nodes, links, node_count, ..Default::default() },
            area_tables: masks.into_iter().zip(tables).map(Into::into).collect(),
            block,
        }))
    }
}

/// A `NodePose`, from the matrices of an attachment's two nodes.
pub(super) fn node_rows(node: Affine3A, to_node: Affine3A) -> [[f32; 4]; NODE_ROWS as usize] {
    let NodeTransform { translation, rotation, scale } = NodeTransform::from_matrix(node);
    let span = to_node.translation - node.translation;
    [translation.extend(0.0), rotation.into(), scale.extend(0.0), span.extend(0.0)].map(Into::into)
}

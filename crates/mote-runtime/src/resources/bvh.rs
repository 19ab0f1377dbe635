//! A model's bounding volume hierarchy, as `sweep_mesh` in `shaders/simulate/sweep.wgsl` walks it.
//!
//! Three rows come first: (the lowest corner, the skin of the farthest triangle), (cells per metre, the
//! number of nodes) and (the address of the triangles). The nodes follow, each before its children, so
//! a walk needs no stack. A node is one row. `xyz` hold its box in cells, low in the lower 16 bits and
//! high in the upper. `w` is the node to skip to on a miss, or `LEAF` plus a triangle's index.

use std::{collections::HashSet, sync::Arc};

use glam::{UVec3, Vec3, Vec3A};
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, reinsertion::ReinsertionOptimizer},
    ploc::PlocBuilder,
};

use super::{
    mesh_data::{area_vector, triangle_data},
    model::Model,
};
use crate::gpu::HeapData;

const LEAF: u32 = 0x8000_0000;
const CELLS: f32 = 65535.0;
/// Reinsertion searches the boxes that overlap each node that it moves. Where thousands overlap,
/// that takes quadratic time, and no arrangement of them is much better than another.
const MAX_COST_TO_OPTIMIZE: f32 = 2000.0;

pub(crate) fn build_bvh(model: &Model) -> Arc<HeapData> {
    // Copies of a triangle cannot be told apart by any tree, so a sweep would test them all. A
    // triangle with no area has no normal, and its neighbours cover it.
    let mut seen = HashSet::with_capacity(model.triangle_count());
    let is_needed = |(vertices, _): &([Vec3; 3], u32)| {
        area_vector(*vertices).try_normalize().is_some()
            && seen.insert(bytemuck::cast::<_, [u32; 9]>(*vertices))
    };
    let triangles: Vec<_> = model.triangles().zip(0..).filter(is_needed).collect();
    let [low, high] = model.bounds();
    let cells_per_metre = CELLS / (high - low).max(Vec3::splat(1e-3));
    let in_cells =
        |point: Vec3| ((point - low) * cells_per_metre).clamp(Vec3::ZERO, Vec3::splat(CELLS));

    let nodes =
        flattened(triangles.iter().map(|it| around(it.0)).collect(), |leaf| triangles[leaf].1);
    let quantized = |(bounds, link): (Aabb, u32)| {
        let low: UVec3 = in_cells(bounds.min.into()).floor().as_uvec3();
        (low | (in_cells(bounds.max.into()).ceil().as_uvec3() << 16u32)).extend(link).to_array()
    };

    let mut data = HeapData::default();
    data.push_vector(low, 4e-6 * high.max(-low).max_element());
    let [x, y, z] = cells_per_metre.to_array().map(f32::to_bits);
    data.push_words([x, y, z, nodes.len() as u32]);
    data.point_to(data.rows() as usize * 4, Some(triangle_data(model)));
    data.push_words([0; 4]);
    nodes.into_iter().for_each(|node| data.push_words(quantized(node)));
    Arc::new(data)
}

/// The box around a BVH from [`build_bvh`].
pub(crate) fn bvh_bounds(bvh: &HeapData) -> [Vec3; 2] {
    let [low, cells_per_metre] =
        [0, 4].map(|word| Vec3::from_slice(bytemuck::cast_slice(&bvh.words()[word..])));
    [low, low + CELLS / cells_per_metre]
}

/// The `w` of each node of a hierarchy over `triangles` and their indices, for a mesh whose boxes change.
pub(super) fn bvh_links(triangles: &[([Vec3; 3], u32)]) -> Vec<u32> {
    let nodes =
        flattened(triangles.iter().map(|it| around(it.0)).collect(), |leaf| triangles[leaf].1);
    nodes.into_iter().map(|(_, link)| link).collect()
}

fn around([a, b, c]: [Vec3; 3]) -> Aabb {
    Aabb::new(a.min(b).min(c).into(), a.max(b).max(c).into())
}

/// Each node's box and `w`. `triangle_of` gives the triangle for an index of `boxes`.
fn flattened(boxes: Vec<Aabb>, triangle_of: impl Fn(usize) -> u32) -> Vec<(Aabb, u32)> {
    enum Visit {
        Enter(u32),
        /// All the children of the node with this new index have been written.
        Leave(usize),
    }
    let tree = (!boxes.is_empty()).then(|| hierarchy(boxes.clone()));
    let mut nodes = Vec::<(Aabb, u32)>::new();
    let mut visits = vec![Visit::Enter(0)];
    while let (Some(tree), Some(visit)) = (&tree, visits.pop()) {
        let node = match visit {
            Visit::Enter(index) => &tree.nodes[index as usize],
            Visit::Leave(index) => {
                nodes[index].1 = nodes.len() as u32;
                continue;
            }
        };
        let first = node.first_index;
        if node.is_leaf() {
            for leaf in first..first + node.prim_count {
                let index = tree.primitive_indices[leaf as usize] as usize;
                nodes.push((boxes[index], LEAF | triangle_of(index)));
            }
        } else {
            visits.extend([
                Visit::Leave(nodes.len()),
                Visit::Enter(first + 1),
                Visit::Enter(first),
            ]);
            nodes.push((*node.aabb(), 0));
        }
    }
    nodes
}

fn hierarchy(mut boxes: Vec<Aabb>) -> Bvh2 {
    boxes.iter_mut().zip(0..).for_each(|(bounds, index)| *bounds = jittered(*bounds, index));
    let settings = BvhBuildParams::fast_build();
    let mut tree = PlocBuilder::with_capacity(boxes.len()).build(
        settings.ploc_search_distance,
        &boxes,
        (0..boxes.len() as u32).collect(),
        settings.sort_precision,
        settings.search_depth_threshold,
    );
    if worst_traversal_cost(&tree) <= MAX_COST_TO_OPTIMIZE {
        ReinsertionOptimizer::default().run(&mut tree, settings.reinsertion_batch_ratio, None);
    }
    tree
}

/// The most nodes that a ray through any one subtree is expected to visit, by the surface area heuristic.
fn worst_traversal_cost(tree: &Bvh2) -> f32 {
    let (mut areas, mut worst) = (vec![0.0; tree.nodes.len()], 0.0_f32);
    // The builder puts children after their parents.
    for (index, node) in tree.nodes.iter().enumerate().rev() {
        let (own, first) = (node.aabb().half_area(), node.first_index as usize);
        areas[index] = own + if node.is_leaf() { 0.0 } else { areas[first] + areas[first + 1] };
        worst = worst.max(areas[index] / own);
    }
    worst
}

/// Grows each side of a box by a small pseudo-random amount.
///
/// The builder (PLOC) merges boxes that are each other's nearest neighbours. Where many are stacked or
/// evenly spaced their distances tie, each pass merges one pair, and the build takes quadratic time.
fn jittered(bounds: Aabb, index: u64) -> Aabb {
    // SplitMix64's output function.
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
    let bits = mix((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15), 30, 0xbf58_476d_1ce4_e5b9);
    let bits = mix(mix(bits, 27, 0x94d0_49bb_1331_11eb), 31, 1);
    let shares = |first: u32| {
        Vec3A::from([0, 1, 2].map(|axis| (bits >> ((first + axis) * 10) & 1023) as f32 / 1023.0))
    };
    let reach = bounds.diagonal().max_element() / 64.0;
    Aabb::new(bounds.min - shares(0) * reach, bounds.max + shares(3) * reach)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacked_and_evenly_spaced_boxes_give_a_shallow_tree() {
        for spacing in [0.0, 1e-6, 1.0] {
            let at = |index: u64| Vec3A::X * spacing * index as f32;
            let boxes = (0..4096).map(|it| Aabb::new(at(it), at(it) + 1.0));
            let depth = hierarchy(boxes.collect()).depth(0);
            assert!(depth < 100, "{spacing}: {depth}");
        }
    }
}

//! A model's triangles under a tree of boxes, as `meet_mesh` in `shaders/simulate/sweep.wgsl` walks it.
//!
//! Two rows come first: (the lowest corner, the skin of the farthest triangle) and (cells a metre, the
//! number of nodes). The nodes follow, each before its children, so a walk needs no stack. A node is
//! one row. `xyz` hold its box in cells, low in the lower 16 bits and high in the upper. `w` is the
//! node to skip to on a miss, or `LEAF` plus a triangle's index. The triangles come last.

use std::collections::HashSet;

use glam::{UVec3, Vec3, Vec3A};
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, reinsertion::ReinsertionOptimizer},
    ploc::PlocBuilder,
};

use crate::{memory::Blob, resources::Model};

const LEAF: u32 = 0x8000_0000;
const CELLS: f32 = 65535.0;
/// Reinsertion searches the boxes that overlap each node that it moves. Where thousands overlap,
/// that takes quadratic time, and no arrangement of them is much better than another.
const MAX_COST_TO_OPTIMIZE: f32 = 2000.0;

pub(super) fn build(model: &Model) -> Blob {
    // A triangle with no area has no normal, and its neighbours cover it.
    let with_normal = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        Some((corners, (b - a).cross(c - a).try_normalize()?.as_vec3()))
    };
    // Copies of a triangle cannot be told apart by any tree, so a sweep would test them all.
    let mut seen = HashSet::with_capacity(model.triangle_count());
    let distinct = model.triangles().filter(|it| seen.insert(bytemuck::cast::<_, [u32; 9]>(*it)));
    let triangles: Vec<_> = distinct.filter_map(with_normal).collect();
    let [low, high] = model.bounds();
    let cells_a_metre = CELLS / (high - low).max(Vec3::splat(1e-3));
    let in_cells =
        |point: Vec3| ((point - low) * cells_a_metre).clamp(Vec3::ZERO, Vec3::splat(CELLS));

    let around = |([a, b, c], _): &([Vec3; 3], Vec3)| {
        Aabb::new(a.min(*b).min(*c).into(), a.max(*b).max(*c).into())
    };
    let boxes: Vec<_> = triangles.iter().map(around).collect();
    let tree = (!boxes.is_empty()).then(|| hierarchy(boxes));

    enum Visit {
        Enter(u32),
        /// All the children of the node with this new index have been written.
        Leave(usize),
    }
    let (mut nodes, mut ordered) = (Vec::<[u32; 4]>::new(), Vec::new());
    let mut visits = vec![Visit::Enter(0)];
    while let (Some(tree), Some(visit)) = (&tree, visits.pop()) {
        let node = match visit {
            Visit::Enter(index) => &tree.nodes[index as usize],
            Visit::Leave(index) => {
                nodes[index][3] = nodes.len() as u32;
                continue;
            }
        };
        let first = node.first_index;
        let quantized = |bounds: &Aabb| {
            let low: UVec3 = in_cells(bounds.min.into()).floor().as_uvec3();
            low | (in_cells(bounds.max.into()).ceil().as_uvec3() << 16u32)
        };
        if node.is_leaf() {
            for leaf in first..first + node.prim_count {
                let triangle = triangles[tree.primitive_indices[leaf as usize] as usize];
                nodes.push(
                    quantized(&around(&triangle)).extend(LEAF | ordered.len() as u32).to_array(),
                );
                ordered.push(triangle);
            }
        } else {
            visits.extend([
                Visit::Leave(nodes.len()),
                Visit::Enter(first + 1),
                Visit::Enter(first),
            ]);
            nodes.push(quantized(node.aabb()).extend(0).to_array());
        }
    }

    let mut blob = Blob::default();
    blob.push_vector(low, 4e-6 * high.max(-low).max_element());
    let [x, y, z] = cells_a_metre.to_array().map(f32::to_bits);
    blob.push_words([x, y, z, nodes.len() as u32]);
    nodes.into_iter().for_each(|node| blob.push_words(node));
    for (corners, normal) in ordered {
        (0..3).for_each(|axis| blob.push_vector(corners[axis], normal[axis]));
    }
    blob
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

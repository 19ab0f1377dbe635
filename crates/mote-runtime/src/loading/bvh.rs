//! A model's triangles under a tree of boxes, as `meet_mesh` in `shaders/simulate/sweep.wgsl` walks it.
//!
//! Two rows come first: (the lowest corner, the skin of the farthest triangle) and (cells a metre, the
//! number of nodes). The nodes follow, each before its children, so a walk needs no stack. A node is
//! one row. `xyz` hold its box in cells, low in the lower 16 bits and high in the upper. `w` is the
//! node to skip to on a miss, or `LEAF` plus a triangle's index. The triangles come last.

use std::time::Duration;

use glam::{UVec3, Vec3};
use obvhs::{BvhBuildParams, aabb::Aabb, bvh2::builder::build_bvh2};

use crate::{memory::Blob, resources::Model};

const LEAF: u32 = 0x8000_0000;
const CELLS: f32 = 65535.0;

pub(super) fn build(model: &Model) -> Blob {
    // A triangle with no area has no normal, and its neighbours cover it.
    let with_normal = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        Some((corners, (b - a).cross(c - a).try_normalize()?.as_vec3()))
    };
    let triangles: Vec<_> = model.triangles().filter_map(with_normal).collect();
    let [low, high] = model.bounds();
    let cells_a_metre = CELLS / (high - low).max(Vec3::splat(1e-3));
    let in_cells =
        |point: Vec3| ((point - low) * cells_a_metre).clamp(Vec3::ZERO, Vec3::splat(CELLS));

    let around = |([a, b, c], _): &([Vec3; 3], Vec3)| {
        Aabb::new(a.min(*b).min(*c).into(), a.max(*b).max(*c).into())
    };
    let boxes: Vec<_> = triangles.iter().map(around).collect();
    let settings =
        BvhBuildParams { max_prims_per_leaf: 1, pre_split: false, ..BvhBuildParams::fast_build() };
    let tree = (!boxes.is_empty()).then(|| build_bvh2(&boxes, settings, &mut Duration::default()));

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
        let low: UVec3 = in_cells(node.aabb().min.into()).floor().as_uvec3();
        let high: UVec3 = in_cells(node.aabb().max.into()).ceil().as_uvec3();
        let bounds = low | (high << 16u32);
        if node.is_leaf() {
            for leaf in first..first + node.prim_count {
                nodes.push(bounds.extend(LEAF | ordered.len() as u32).to_array());
                ordered.push(triangles[tree.primitive_indices[leaf as usize] as usize]);
            }
        } else {
            visits.extend([
                Visit::Leave(nodes.len()),
                Visit::Enter(first + 1),
                Visit::Enter(first),
            ]);
            nodes.push(bounds.extend(0).to_array());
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

//! Bakes a skin's masks into a table from which a birth picks its place with no rejection.
//!
//! A triangle over which the mask varies is cut into `side` × `side` equal cells. It has one row:
//! (its mean, its side, the offset of its cells). Its cells are a cumulative distribution, four in a row.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec4};
use mote_effect::{MaskChannel, SkinMask};

use super::Rig;
use crate::{gpu::HeapData, resources::Image};

/// The cells along a triangle's side, for a mask that is interpolated between vertices.
const SMOOTH_SIDE: f32 = 8.0;
/// Past this many cells in all, they grow larger than a texel.
const MAX_CELLS: f32 = (1 << 20) as f32;

/// What a table is baked from, and the table once it is.
#[derive(Debug)]
pub(crate) struct SkinMasks {
    pub rig: Arc<Rig>,
    /// Each with its texture, if it has one.
    pub masks: Vec<(SkinMask, Option<Image>)>,
    /// `None` if the masks leave nothing.
    pub table: OnceLock<Option<Arc<HeapData>>>,
}

enum Factor<'a> {
    PerVertex(Vec<f32>),
    Texture(&'a Image, &'a MaskChannel, bool),
}

fn read(color: Vec4, channel: &MaskChannel, invert: bool) -> f32 {
    let value = match channel {
        MaskChannel::Brightness => color.truncate().max_element() * color.w,
        MaskChannel::Red => color.x,
        MaskChannel::Green => color.y,
        MaskChannel::Blue => color.z,
        MaskChannel::Alpha => color.w,
    };
    inverted(value, invert)
}

/// Weights that should sum to 1 leave a little over when inverted, which must not give births.
fn inverted(value: f32, invert: bool) -> f32 {
    let value = if invert { 1.0 - value } else { value };
    if value > 1e-5 { value.min(1.0) } else { 0.0 }
}

fn bone_weights(rig: &Rig, names: &[String], children: bool, invert: bool) -> Vec<f32> {
    let mut is_chosen = vec![false; rig.data.nodes.len()];
    names.iter().filter_map(|name| rig.node(name)).for_each(|node| is_chosen[node] = true);
    for node in rig.order.iter().map(|node| *node as usize).filter(|_| children) {
        is_chosen[node] |= rig.parent(node).is_some_and(|parent| is_chosen[parent]);
    }
    let weights = rig.deformers().map(|(influences, _)| {
        let chosen = influences
            .iter()
            .filter(|it| is_chosen[rig.data.joints[it.joint as usize].node as usize]);
        inverted(chosen.map(|it| it.weight).sum(), invert)
    });
    weights.collect()
}

/// The weights of a triangle's three corners at the centre of a cell. Its twin is `pick_in_triangle` in the shaders.
fn cell_center(cell: u32, side: u32) -> Vec3 {
    let (column, row) = (cell % side, cell / side);
    let place = (Vec2::new(column as f32, row as f32) + 1.0 / 3.0) / side as f32;
    let place = if column + row < side { place } else { 1.0 - place };
    Vec3::new(1.0 - place.x - place.y, place.x, place.y)
}

pub(crate) fn mask_data(SkinMasks { rig, masks, .. }: &SkinMasks) -> Option<Arc<HeapData>> {
    let (vertices, triangles) = (rig.model().vertices(), rig.model().indices());
    let factors = masks.iter().filter_map(|(mask, image)| {
        Some(match mask {
            SkinMask::Bones { nodes, children, invert } => {
                Factor::PerVertex(bone_weights(rig, nodes, *children, *invert))
            }
            SkinMask::VertexColor { channel, invert } => Factor::PerVertex(
                vertices.iter().map(|it| read(it.color, channel, *invert)).collect(),
            ),
            SkinMask::Texture { channel, invert, .. } => {
                Factor::Texture(image.as_ref()?, channel, *invert)
            }
        })
    });
    let factors: Vec<_> = factors.collect();
    let uvs = |triangle: &[u32; 3]| triangle.map(|at| vertices[at as usize].uv);
    let wanted_side = |triangle: &[u32; 3]| {
        let sides = factors.iter().map(|factor| match factor {
            Factor::PerVertex(values) => {
                let [a, b, c] = triangle.map(|at| values[at as usize]);
                if a == b && b == c { 1.0 } else { SMOOTH_SIDE }
            }
            Factor::Texture(image, ..) => {
                let [a, b, c] =
                    uvs(triangle).map(|uv| uv * glam::UVec2::from(image.size()).as_vec2());
                // Cells straddle a texel's edges, so a coarse texture still needs fine ones.
                let texels = a.distance(b).max(b.distance(c)).max(c.distance(a));
                (texels * 16.0).clamp(SMOOTH_SIDE, 1024.0)
            }
        });
        sides.fold(1.0, f32::max)
    };
    let sides: Vec<_> = triangles.iter().map(wanted_side).collect();
    let shrink = (MAX_CELLS / sides.iter().map(|side| side * side).sum::<f32>()).sqrt().min(1.0);

    let (mut rows, mut cells) = (Vec::new(), Vec::<f32>::new());
    for (triangle, side) in triangles.iter().zip(sides) {
        let (side, [a, b, c]) = (((side * shrink) as u32).max(1), uvs(triangle));
        let value = |cell: u32| {
            let weights = cell_center(cell, side);
            let values = factors.iter().map(|factor| match factor {
                Factor::PerVertex(all) => {
                    Vec3::from(triangle.map(|at| all[at as usize])).dot(weights)
                }
                Factor::Texture(image, channel, invert) => {
                    let uv = a * weights.x + b * weights.y + c * weights.z;
                    read(image.nearest(uv), channel, *invert)
                }
            });
            values.product::<f32>()
        };
        let values: Vec<_> = (0..side * side).map(value).collect();
        let total: f64 = values.iter().copied().map(f64::from).sum();
        let mean = (total / values.len() as f64) as f32;
        let is_even = values.iter().all(|it| (it - mean).abs() <= 1e-4 * mean);
        let offset = (triangles.len() + cells.len() / 4) as u32;
        rows.push([mean.to_bits(), if is_even { 1 } else { side }, offset, 0]);
        if !is_even {
            cells.extend(values.iter().scan(0.0, |sum, value| {
                *sum += f64::from(*value);
                Some((*sum / total) as f32)
            }));
            cells.resize(cells.len().next_multiple_of(4), 1.0);
        }
    }
    let words = [rows.as_flattened(), bytemuck::cast_slice(&cells)].concat();
    rows.iter().any(|row| row[0] != 0).then(|| Arc::new(HeapData::of(&words)))
}

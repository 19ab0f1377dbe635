//! The parts of a rig that never change, as `shaders/pool/skin.wgsl` and the renderer read them.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use half::f16;

use super::{Displacement, Influence, Rig};
use crate::{
    gpu::HeapData,
    resources::{Channels, Image, Model, ModelPart, SurfaceMaterial, Vertex, bvh::bvh_links},
};

const VERTEX_ROWS: usize = 4;
/// A colour texture is sampled down to this side, since a birth reads only one texel.
const MAX_COLOR_SIDE: u32 = 1024;

/// The triangles of one material, for a look of the `Actor` form.
pub(crate) struct DrawnPart {
    /// Each vertex has its rest position, its index in the rig as `u`, and the material's colour.
    pub model: Arc<Model>,
    pub texture: Option<Image>,
}

impl Rig {
    /// Each vertex's influences and displacements.
    pub(super) fn deformers(&self) -> impl Iterator<Item = (&[Influence], &[Displacement])> {
        let mut rest = &self.data.displacements[..];
        self.data.influences.chunk_by(|a, b| a.vertex == b.vertex).map(move |influences| {
            let count = rest.partition_point(|it| it.vertex == influences[0].vertex);
            (influences, rest.split_off(..count).unwrap_or_default())
        })
    }

    /// Each vertex in the rest pose, in the model's space.
    fn rest_positions(&self) -> Vec<Vec3> {
        self.skinned_positions(&self.rest_pose(), Affine3A::IDENTITY)
    }

    /// The model's parts, or one for all its triangles.
    fn parts(&self) -> Vec<ModelPart> {
        let all = ModelPart { triangles: 0..self.model().triangle_count() as u32, material: None };
        if self.model().parts().is_empty() { vec![all] } else { self.model().parts().to_vec() }
    }
}

/// A header, the vertices, the triangles, and then each vertex's influences and displacements.
pub(crate) fn skin_data(rig: &Rig) -> Arc<HeapData> {
    let (vertices, triangles) = (rig.model().vertices(), rig.model().indices());
    let first_triangle = 1 + vertices.len() * VERTEX_ROWS;
    let mut data = HeapData::of(&[vertices.len() as u32, triangles.len() as u32]);
    data.point_to_row(2, first_triangle as u32);
    let mut lists = Vec::<[u32; 4]>::new();
    let row = |vector: Vec3, last: u32| {
        let [x, y, z] = vector.to_array().map(f32::to_bits);
        [x, y, z, last]
    };
    for ((vertex, rest), (influences, displacements)) in
        vertices.iter().zip(rig.rest_positions()).zip(rig.deformers())
    {
        let color = vertex.color.to_array().map(f16::from_f32);
        let [red_green, blue_alpha]: [u32; 2] = bytemuck::cast(color);
        data.push_words(row(
            vertex.position,
            (first_triangle + triangles.len() + lists.len()) as u32,
        ));
        data.push_words(row(vertex.normal, influences.len() as u32));
        data.push_words(row(rest, displacements.len() as u32));
        data.push_words([vertex.uv.x.to_bits(), vertex.uv.y.to_bits(), red_green, blue_alpha]);
        for pair in influences.chunks(2) {
            let [joint, weight] = pair.get(1).map_or([0; 2], |it| [it.joint, it.weight.to_bits()]);
            lists.push([pair[0].joint, pair[0].weight.to_bits(), joint, weight]);
        }
        for Displacement { target, position, normal, .. } in displacements {
            lists.extend([row(*position, *target), row(*normal, 0)]);
        }
    }
    for (part, index) in rig.parts().into_iter().zip(0..) {
        for [a, b, c] in part.triangles.map(|triangle| triangles[triangle as usize]) {
            data.push_words([a, b, c, index]);
        }
    }
    lists.into_iter().for_each(|row| data.push_words(row));
    Arc::new(data)
}

/// The links of a BVH over the rest pose, four in a row, and their number. Each step fits its boxes anew.
pub(crate) fn bvh_data(rig: &Rig) -> (Arc<HeapData>, u32) {
    let (positions, deformers) = (rig.rest_positions(), rig.deformers().collect::<Vec<_>>());
    let motion = |vertex: u32| {
        let (influences, displacements) = deformers[vertex as usize];
        let joints = influences.iter().map(|it| (it.joint, it.weight));
        (joints, displacements.iter().map(|it| (it.target, it.position)))
    };
    let always_coincide = |a: u32, b: u32| {
        let ([first, second], vertices) = ([a, b].map(motion), rig.model().vertices());
        vertices[a as usize].position == vertices[b as usize].position
            && first.0.eq(second.0)
            && first.1.eq(second.1)
    };
    // Half the triangles at a pole have no area in any pose, and each would cost a test.
    let can_open = |&(&[a, b, c], _): &(&[u32; 3], u32)| {
        !(always_coincide(a, b) || always_coincide(b, c) || always_coincide(c, a))
    };
    let triangles = rig.model().indices().iter().zip(0..).filter(can_open);
    let triangles = triangles.map(|(it, index)| (it.map(|at| positions[at as usize]), index));
    let links = bvh_links(&triangles.collect::<Vec<_>>());
    (Arc::new(HeapData::of(&links)), links.len() as u32)
}

fn base_texture(material: &SurfaceMaterial) -> Option<&Image> {
    material.textures[0].as_ref()?.get()
}

/// Two rows for each part: its base colour, and (its texels, their width and height, their wrapping).
pub(crate) fn color_data(rig: &Rig) -> Arc<HeapData> {
    let (mut data, mut made) = (HeapData::default(), Vec::<(&Image, Arc<HeapData>)>::new());
    let parts = rig.parts();
    for material in parts.iter().map(|part| part.material.as_deref()) {
        let color = material.map_or(Vec4::ONE, |it| it.base_color);
        data.push_vector(color.truncate(), color.w);
        let Some((image, wrap)) = material.and_then(|it| Some((base_texture(it)?, it.wrap))) else {
            data.push_words([0; 4]);
            continue;
        };
        let [width, height] = image.size().map(|side| side.min(MAX_COLOR_SIDE));
        let known = made.iter().find(|it| it.0.is_same(image)).map(|it| it.1.clone());
        let texels = known.unwrap_or_else(|| {
            let texel = |at: u32| {
                let center = Vec2::new((at % width) as f32, (at / width) as f32) + 0.5;
                let value = image.nearest(center / Vec2::new(width as f32, height as f32));
                value.to_array().map(|it| (it * 255.0).round() as u8)
            };
            Arc::new(HeapData::of(&(0..width * height).map(texel).collect::<Vec<_>>()))
        });
        made.push((image, texels.clone()));
        let [across, down] = wrap.map(|mode| match mode {
            wgpu::AddressMode::Repeat => 0,
            wgpu::AddressMode::MirrorRepeat => 1,
            _ => 2,
        });
        data.point_to(data.rows() as usize * 4, Some(texels));
        data.push_words([0, width, height, across | down << 16]);
    }
    Arc::new(data)
}

pub(crate) fn drawn_parts(rig: &Rig) -> Arc<[DrawnPart]> {
    let (positions, parts) = (rig.rest_positions(), rig.parts());
    let address = |part: &ModelPart| part.material.as_ref().map(Arc::as_ptr);
    let firsts = (0..parts.len())
        .filter(|at| parts[..*at].iter().all(|it| address(it) != address(&parts[*at])));
    let drawn = firsts.filter_map(|first| {
        let material = parts[first].material.as_deref();
        let is_opaque = material.is_none_or(|it| it.alpha_cutoff == 0.0);
        let color = material.map_or(Vec4::ONE, |it| it.base_color);
        let color = if is_opaque { color.with_w(1.0) } else { color };
        let own = parts.iter().filter(|it| address(it) == address(&parts[first]));
        let corners = own
            .flat_map(|it| it.triangles.clone())
            .flat_map(|it| rig.model().indices()[it as usize]);
        let vertex = |at: u32| Vertex {
            position: positions[at as usize],
            normal: Vec3::Y,
            uv: Vec2::new(at as f32, 0.0),
            color,
        };
        let vertices: Vec<_> = corners.map(vertex).collect();
        let triangles =
            (0..vertices.len() as u32 / 3).map(|at| [0, 1, 2].map(|it| at * 3 + it)).collect();
        let texture = material.and_then(base_texture);
        let texture = texture.map(|it| if is_opaque { without_alpha(it) } else { it.clone() });
        Some(DrawnPart { model: Arc::new(Model::new(vertices, triangles)?), texture })
    });
    drawn.collect()
}

/// An opaque glTF material ignores its texture's alpha, where a look would not.
fn without_alpha(image: &Image) -> Image {
    fn filled<T: Copy + PartialEq>(all: &[T], opaque: T) -> Option<Vec<T>> {
        let texels = all.as_chunks::<4>().0;
        let fill = || texels.iter().flat_map(|[r, g, b, _]| [*r, *g, *b, opaque]).collect();
        texels.iter().any(|it| it[3] != opaque).then(fill)
    }
    let channels = match image.channels() {
        Channels::Bytes(all) => filled(all, u8::MAX).map(Channels::Bytes),
        Channels::Words(all) => filled(all, u16::MAX).map(Channels::Words),
        Channels::Floats(_) => None,
    };
    channels.and_then(|it| Image::new(image.size(), it)).unwrap_or_else(|| image.clone())
}

//! One glTF primitive's triangles, morphed and skinned.

use glam::{DAffine2, DMat3, DMat4, DVec4, Vec4Swizzles};
use mote_runtime::authoring::Vertex;
use serde::Deserialize;
use serde_json::Value;

use super::{
    ModelFault,
    accessor::AccessorReader,
    file::File,
    schema::{Primitive, TextureTransform},
};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// In a primitive that was just read, each vertex's index in its accessors.
    pub sources: Vec<usize>,
}

impl Triangles {
    /// Adds a transformed copy of `other`.
    pub fn append(&mut self, other: &Self, transform: DMat4) {
        let (first, transform) = (self.vertices.len() as u32, VertexTransform::new(transform));
        let triangles = other.triangles.iter().map(|triangle| triangle.map(|at| first + at));
        self.triangles.extend(triangles.map(|it| if transform.mirrors { flip(it) } else { it }));
        self.vertices.extend(other.vertices.iter().map(|vertex| transform.apply(*vertex)));
    }
}

/// A mirror turns anticlockwise into clockwise, and the front would become the back.
pub fn flip([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, c, b]
}

struct VertexTransform {
    points: DMat4,
    normals: DMat3,
    mirrors: bool,
}

impl VertexTransform {
    fn new(points: DMat4) -> Self {
        let linear = DMat3::from_mat4(points);
        Self { points, normals: linear.inverse().transpose(), mirrors: linear.determinant() < 0.0 }
    }

    fn apply(&self, vertex: Vertex) -> Vertex {
        Vertex {
            position: self.points.transform_point3(vertex.position.into()).as_vec3(),
            normal: (self.normals * vertex.normal.as_dvec3()).normalize_or_zero().as_vec3(),
            ..vertex
        }
    }
}

/// The triangles and the vertices that they use. Points and lines give none.
/// With `joints` they are in the model's space, and otherwise in the node's.
pub fn read(
    file: &File,
    primitive: &Primitive,
    morph_weights: &[f64],
    joints: Option<&[DMat4]>,
) -> Result<Triangles, ModelFault> {
    let mut triangles = triangles(file, primitive)?;
    if triangles.is_empty() {
        return Ok(Triangles::default());
    }
    let used = compact(triangles.as_flattened_mut());
    let attribute = |name: &str, widths: &[usize], absent: [f64; 4]| {
        let Some(base) = primitive.attributes.get(name) else {
            return Ok(vec![DVec4::from(absent); used.len()]);
        };
        let base = AccessorReader::open(file, *base, widths)?;
        let mut values: Vec<DVec4> = used.iter().map(|at| base.get(*at, absent).into()).collect();
        for (target, weight) in primitive.targets.iter().flatten().zip(morph_weights) {
            let Some(offsets) = target.get(name).filter(|_| *weight != 0.0) else { continue };
            let offsets = AccessorReader::open(file, *offsets, widths)?;
            for (value, at) in values.iter_mut().zip(&used) {
                *value += DVec4::from(offsets.get(*at, [0.0; 4])) * *weight;
            }
        }
        Ok::<_, ModelFault>(values)
    };
    let (uv_set, uv_transform) = uv_mapping(file, primitive);
    let positions = attribute("POSITION", &[3], [0.0; 4])?;
    let normals = attribute("NORMAL", &[3], [0.0; 4])?;
    let uvs = attribute(&format!("TEXCOORD_{uv_set}"), &[2], [0.0; 4])?;
    let colors = attribute("COLOR_0", &[3, 4], [1.0; 4])?;
    let vertex = |at: usize| Vertex {
        position: positions[at].xyz().as_vec3(),
        normal: normals[at].xyz().as_vec3(),
        uv: uv_transform.transform_point2(uvs[at].xy()).as_vec2(),
        color: colors[at].clamp(DVec4::ZERO, DVec4::ONE).as_vec4(),
    };
    let vertices = (0..used.len()).map(vertex).collect();
    let mut geometry = Triangles { vertices, triangles, sources: Vec::new() };
    if let Some(joints) = joints {
        skin(file, primitive, &used, joints, &mut geometry)?;
    }
    Ok(Triangles { sources: used, ..geometry })
}

fn triangles(file: &File, primitive: &Primitive) -> Result<Vec<[u32; 3]>, ModelFault> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let has_area = matches!(mode, TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN);
    let Some(positions) = primitive.attributes.get("POSITION").filter(|_| has_area) else {
        return Ok(Vec::new());
    };
    let vertices = AccessorReader::open(file, *positions, &[3])?.count;
    let indices: Vec<u32> = match primitive.indices {
        None => (0..vertices as u32).collect(),
        Some(accessor) => {
            let stored = AccessorReader::open(file, accessor, &[1])?;
            let index = |at| {
                let [index] = stored.get(at, [0.0]);
                (0.0..vertices as f64).contains(&index).then_some(index as u32)
            };
            let indices: Option<_> = (0..stored.count).map(index).collect();
            indices.ok_or(ModelFault::Accessor(accessor, "names a missing vertex"))?
        }
    };
    let count = if mode == TRIANGLES { indices.len() / 3 } else { indices.len().saturating_sub(2) };
    let triangle = |n: usize| match mode {
        TRIANGLE_STRIP => [n, n + 1 + n % 2, n + 2 - n % 2],
        TRIANGLE_FAN => [n + 1, n + 2, 0],
        _ => [3 * n, 3 * n + 1, 3 * n + 2],
    };
    Ok((0..count).map(|n| triangle(n).map(|at| indices[at])).collect())
}

/// Renumbers the indices from 0 with no gaps, and gives the old number of each new one.
/// Primitives may share one large accessor, of which each uses a part.
fn compact(indices: &mut [u32]) -> Vec<usize> {
    let low = indices.iter().copied().min().unwrap_or(0);
    let high = indices.iter().copied().max().unwrap_or(0);
    let (mut renumbered, mut used) = (vec![None; (high - low) as usize + 1], Vec::new());
    for index in indices {
        *index = *renumbered[(*index - low) as usize].get_or_insert_with(|| {
            used.push(*index as usize);
            used.len() as u32 - 1
        });
    }
    used
}

/// Each set of four joints and weights, after the index of its joints' accessor.
pub fn influence_sets<'a>(
    file: &'a File,
    primitive: &Primitive,
) -> Result<Vec<(usize, AccessorReader<'a>, AccessorReader<'a>)>, ModelFault> {
    let mut sets = Vec::new();
    while let [Some(&indices), Some(&weights)] =
        ["JOINTS", "WEIGHTS"].map(|it| primitive.attributes.get(&format!("{it}_{}", sets.len())))
    {
        let open = |index| AccessorReader::open(file, index, &[4]);
        sets.push((indices, open(indices)?, open(weights)?));
    }
    Ok(sets)
}

/// Linear blend skinning, over every set of joints and weights.
fn skin(
    file: &File,
    primitive: &Primitive,
    used: &[usize],
    joints: &[DMat4],
    geometry: &mut Triangles,
) -> Result<(), ModelFault> {
    let sets = influence_sets(file, primitive)?;
    let mut mirrored = Vec::with_capacity(used.len());
    for (vertex, at) in geometry.vertices.iter_mut().zip(used) {
        let (mut sum, mut total) = (DMat4::ZERO, 0.0);
        for (accessor, indices, weights) in &sets {
            let influences = indices.get(*at, [0.0; 4]).into_iter().zip(weights.get(*at, [0.0; 4]));
            for (joint, weight) in influences.filter(|(_, weight)| *weight > 0.0) {
                let missing = ModelFault::Accessor(*accessor, "names a missing joint");
                sum += *joints.get(joint as usize).ok_or(missing)? * weight;
                total += weight;
            }
        }
        // Quantized weights only nearly sum to 1. A vertex with none follows the first joint.
        let unweighted = || joints.first().copied().unwrap_or_default();
        let transform = VertexTransform::new(if total > 0.0 { sum / total } else { unweighted() });
        *vertex = transform.apply(*vertex);
        mirrored.push(transform.mirrors);
    }
    for triangle in geometry.triangles.iter_mut().filter(|it| mirrored[it[0] as usize]) {
        *triangle = flip(*triangle);
    }
    Ok(())
}

/// The UV set and `KHR_texture_transform` of the material's colour texture, which a look's texture replaces.
/// With no such texture, another that uses the first set gives the transform, since quantized UVs need it.
fn uv_mapping(file: &File, primitive: &Primitive) -> (u64, DAffine2) {
    const COLOR: [&str; 3] = [
        "/pbrMetallicRoughness/baseColorTexture",
        "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
        "/emissiveTexture",
    ];
    const OTHER: [&str; 3] =
        ["/normalTexture", "/pbrMetallicRoughness/metallicRoughnessTexture", "/occlusionTexture"];
    let material = primitive.material.and_then(|it| file.json["materials"].get(it as usize));
    let mapping = |slot: &str| {
        let texture: &Value = material?.pointer(slot)?;
        let extension = &texture["extensions"]["KHR_texture_transform"];
        let TextureTransform { offset, rotation, scale, tex_coord } =
            TextureTransform::deserialize(extension).unwrap_or_default();
        let set = tex_coord.or(texture["texCoord"].as_u64()).unwrap_or(0);
        // The rotation is anticlockwise on the image, where V runs down.
        let scale = scale.unwrap_or([1.0; 2]).into();
        let transform = DAffine2::from_scale_angle_translation(scale, -rotation, offset.into());
        primitive.attributes.contains_key(&format!("TEXCOORD_{set}")).then_some((set, transform))
    };
    let other = || OTHER.into_iter().filter_map(mapping).find(|(set, _)| *set == 0);
    COLOR.into_iter().find_map(mapping).or_else(other).unwrap_or((0, DAffine2::IDENTITY))
}

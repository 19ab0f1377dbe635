//! Reads FBX and OBJ models through ufbx, in metres with +Y up.

use std::collections::HashSet;

use glam::{DAffine3, DMat4, Vec2, Vec3, Vec4};
use mote_runtime::authoring::{Model, Vertex};
use ufbx::{CoordinateAxes, ElementType, FileFormat, LoadOpts, Mesh, Node};

use super::{MAX_FILE_BYTES, ModelFault, primitive::Triangles};
use crate::location::Location;

/// Formats that an artist may try, by extension.
const OTHER_FORMATS: [(&str, &str); 13] = [
    ("3ds", "3DS"),
    ("abc", "Alembic"),
    ("blend", "Blender"),
    ("dae", "COLLADA"),
    ("drc", "bare Draco"),
    ("ma", "Maya"),
    ("max", "3ds Max"),
    ("mb", "Maya"),
    ("ply", "PLY"),
    ("stl", "STL"),
    ("usd", "USD"),
    ("usda", "USD"),
    ("usdz", "USD"),
];

/// Unreal's name prefixes for a model's collision hulls, which are never drawn.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// The most memory that ufbx may take while it parses, and again for its result.
const MEMORY_LIMIT: usize = 2 << 30;

/// `None` unless the file's extension names a format other than glTF.
pub fn read_unless_gltf(location: &Location) -> Option<Result<Model, ModelFault>> {
    let extension = location.path().extension()?.to_str()?.to_ascii_lowercase();
    Some(match extension.as_str() {
        "fbx" => read(location, FileFormat::Fbx, "FBX"),
        "obj" => read(location, FileFormat::Obj, "OBJ"),
        other => Err(ModelFault::OtherFormat(OTHER_FORMATS.iter().find(|it| it.0 == other)?.1)),
    })
}

fn read(location: &Location, format: FileFormat, name: &'static str) -> Result<Model, ModelFault> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let options = LoadOpts {
        file_format: format,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        evaluate_skinning: true,
        ignore_animation: true,
        ignore_embedded: true,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(&location.read(MAX_FILE_BYTES)?, options)
        .map_err(|error| ModelFault::Undecodable(name, error.description.to_lowercase()))?;

    let (mut all, mut seen) = (Triangles::default(), HashSet::new());
    // ufbx takes the nodes of older files for hidden ones.
    let has_visibility = scene.metadata.version >= 6000;
    let mut pending: Vec<&Node> = vec![&scene.root_node];
    while let Some(node) = pending.pop() {
        if (has_visibility && !node.visible) || !seen.insert(node.element.element_id) {
            continue;
        }
        // A LOD group's children are one model, from the finest to the coarsest.
        let shown = if node.attrib_type == ElementType::LodGroup { 1 } else { usize::MAX };
        pending.extend(node.children.iter().take(shown).map(|child| &**child));
        let is_hull = COLLISION_PREFIXES.iter().any(|it| node.element.name.starts_with(it));
        let Some(mesh) = node.mesh.as_ref().filter(|_| !is_hull) else { continue };
        if mesh.num_triangles > Model::MAX_TRIANGLES.saturating_sub(all.triangles.len()) {
            return Err(ModelFault::TooLarge);
        }
        let to_world = Some(&node.geometry_to_world).filter(|_| mesh.skinned_is_local);
        all.append(&triangulate(mesh), to_world.map_or(DMat4::IDENTITY, matrix));
    }
    if all.triangles.is_empty() {
        return Err(ModelFault::Empty);
    }
    Model::new(all.vertices, all.triangles).ok_or(ModelFault::NotFinite)
}

/// Each face gets vertices of its own, since these formats index every attribute separately.
fn triangulate(mesh: &Mesh) -> Triangles {
    let (mut part, mut corners) = (Triangles::default(), Vec::new());
    for face in mesh.faces.iter().filter(|face| face.num_indices >= 3) {
        let first = part.vertices.len() as u32;
        let indices = face.index_begin..face.index_begin + face.num_indices;
        part.vertices.extend(indices.map(|index| vertex(mesh, index as usize)));
        let count = ufbx::triangulate_face_vec(&mut corners, mesh, *face) as usize;
        let triangles = corners.as_chunks::<3>().0.iter().take(count);
        part.triangles.extend(triangles.map(|it| it.map(|at| first + (at - face.index_begin))));
    }
    part
}

fn vertex(mesh: &Mesh, index: usize) -> Vertex {
    let vector = |it: ufbx::Vec3| Vec3::new(it.x as f32, it.y as f32, it.z as f32);
    let mut vertex = Vertex { position: vector(mesh.skinned_position[index]), ..Vertex::default() };
    // ufbx makes up smooth normals for a skinned mesh that has none.
    if mesh.vertex_normal.exists && mesh.skinned_normal.exists {
        vertex.normal = vector(mesh.skinned_normal[index]);
    }
    if mesh.vertex_uv.exists {
        // V runs up in these formats, and down in Mote.
        let uv = mesh.vertex_uv[index];
        vertex.uv = Vec2::new(uv.x as f32, 1.0 - uv.y as f32);
    }
    if mesh.vertex_color.exists {
        let color = mesh.vertex_color[index];
        let [red, green, blue, alpha] =
            [color.x, color.y, color.z, color.w].map(|it| it.clamp(0.0, 1.0) as f32);
        vertex.color = Vec4::new(decode_srgb(red), decode_srgb(green), decode_srgb(blue), alpha);
    }
    vertex
}

fn decode_srgb(stored: f32) -> f32 {
    match stored {
        ..=0.04045 => stored / 12.92,
        1.0 => 1.0,
        _ => ((stored + 0.055) / 1.055).powf(2.4),
    }
}

fn matrix(m: &ufbx::Matrix) -> DMat4 {
    let columns = [
        [m.m00, m.m10, m.m20],
        [m.m01, m.m11, m.m21],
        [m.m02, m.m12, m.m22],
        [m.m03, m.m13, m.m23],
    ];
    DAffine3::from_cols_array_2d(&columns).into()
}

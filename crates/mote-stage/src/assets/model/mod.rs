//! Reads the triangles of a glTF model, each where its node puts it.

mod accessor;
mod file;

use std::path::PathBuf;

use glam::{DVec2, DVec3, Mat3, Mat4};
use gltf::{Document, Primitive, Semantic, mesh::Mode};
use mote_effect::Diagnostic;
use mote_runtime::authoring::{Model, Vertex};

use super::location::Location;

/// For a model's own file, and again for its buffers together.
const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_VERTICES: usize = Model::MAX_TRIANGLES * 3;

#[derive(Debug, thiserror::Error)]
enum ModelFault {
    #[error("cannot read the model: {0}")]
    Unreadable(std::io::Error),
    #[error("cannot read the model's buffer {file}: {1}", file = .0.display())]
    Buffer(PathBuf, std::io::Error),
    #[error("this is not a glTF model; export it as .glb or .gltf")]
    NotGltf,
    #[error("the model is cut short")]
    CutShort,
    #[error("the model is not valid glTF 2.0: {0}")]
    Malformed(#[from] gltf::Error),
    #[error("the model is not valid glTF 2.0: {0}")]
    Invalid(String),
    #[error("the model needs {0}, which Mote does not read; export it without that")]
    Extension(String),
    #[error("the model's accessor {0} {1}")]
    Accessor(usize, &'static str),
    #[error("the model's node {0} has two parents, or is its own ancestor")]
    NotATree(usize),
    #[error(
        "the model is over the limit of {} triangles or {MAX_VERTICES} vertices",
        Model::MAX_TRIANGLES
    )]
    TooLarge,
    #[error("the model has no triangles")]
    Empty,
    #[error("the model has a vertex that is not a finite number")]
    NotFinite,
}

/// The files that the model's own one leads to are added to `watched`.
pub(super) fn read(location: &Location, watched: &mut Vec<PathBuf>) -> Result<Model, Diagnostic> {
    let model = file::open(location, watched).and_then(|(document, buffers)| {
        let mut soup = Soup::default();
        for (mesh, transform) in placed_meshes(&document)? {
            mesh.primitives()
                .try_for_each(|primitive| soup.add(&primitive, transform, &buffers))?;
        }
        if soup.triangles.is_empty() {
            return Err(ModelFault::Empty);
        }
        Model::new(soup.vertices, soup.triangles).ok_or(ModelFault::NotFinite)
    });
    model.map_err(|fault| Diagnostic::error(location.path(), fault))
}

/// The meshes of the default scene, or else of the first. A file with no scene shows all its meshes.
fn placed_meshes(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, Mat4)>, ModelFault> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    };
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut seen, mut placed) = (vec![false; document.nodes().len()], Vec::new());
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(ModelFault::NotATree(node.index()));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        // glTF places a skinned mesh by its joints alone. Mote shows its bind pose.
        let own = if node.skin().is_some() { Mat4::IDENTITY } else { transform };
        placed.extend(node.mesh().map(|mesh| (mesh, own)));
        pending.extend(node.children().map(|child| (child, transform)));
    }
    Ok(placed)
}

#[derive(Default)]
struct Soup {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Soup {
    fn add(
        &mut self,
        primitive: &Primitive<'_>,
        transform: Mat4,
        buffers: &[Vec<u8>],
    ) -> Result<(), ModelFault> {
        let mode = primitive.mode();
        let has_area = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(positions) = primitive.get(&Semantic::Positions).filter(|_| has_area) else {
            return Ok(());
        };
        if self.vertices.len().saturating_add(positions.count()) > MAX_VERTICES {
            return Err(ModelFault::TooLarge);
        }
        let positions = accessor::read::<3>(&positions, buffers)?;
        let normals = primitive.get(&Semantic::Normals).map(|it| accessor::read(&it, buffers));
        let normals = normals.transpose()?.unwrap_or_default();
        let uvs = primitive.get(&Semantic::TexCoords(0)).map(|it| accessor::read(&it, buffers));
        let uvs = uvs.transpose()?.unwrap_or_default();

        let first = self.vertices.len() as u32;
        let indices: Vec<u32> = match primitive.indices() {
            Some(indices) => {
                let read = accessor::read::<1>(&indices, buffers)?;
                let names_vertex = |index| (0.0..positions.len() as f64).contains(index);
                if !read.as_flattened().iter().all(names_vertex) {
                    return Err(ModelFault::Accessor(indices.index(), "names a missing vertex"));
                }
                read.into_iter().map(|[index]| first + index as u32).collect()
            }
            None => (first..).take(positions.len()).collect(),
        };
        // A mirror turns anticlockwise into clockwise, and the front would become the back.
        let mirrored = transform.determinant() < 0.0;
        let facing_out = |[a, b, c]: [u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
        self.triangles.extend(triangles(mode, &indices).map(facing_out));
        if self.triangles.len() > Model::MAX_TRIANGLES {
            return Err(ModelFault::TooLarge);
        }

        let for_normals = Mat3::from_mat4(transform).inverse().transpose();
        self.vertices.extend(positions.into_iter().enumerate().map(|(index, position)| {
            let normal = normals.get(index).map_or(DVec3::ZERO, |it| DVec3::from(*it)).as_vec3();
            let uv = uvs.get(index).map_or(DVec2::ZERO, |it| DVec2::from(*it)).as_vec2();
            Vertex {
                position: transform.transform_point3(DVec3::from(position).as_vec3()),
                normal: (for_normals * normal).normalize_or_zero(),
                uv,
                ..Vertex::default()
            }
        }));
        Ok(())
    }
}

fn triangles(mode: Mode, indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let count =
        if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) };
    (0..count).map(move |n| {
        let corners = match mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        corners.map(|corner| indices[corner])
    })
}

//! Reads the triangles of a glTF, FBX or OBJ model, posed as its default scene is at rest. `rig` reads one as an actor.

mod accessor;
mod animation;
mod compression;
mod draco;
mod fbx;
mod file;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod rig;
mod schema;

use std::path::PathBuf;

use file::{File, list};
use glam::DMat4;
use mote_effect::Diagnostic;
use mote_runtime::authoring::Model;
use primitive::Triangles;
pub(crate) use rig::read as read_rig;

use crate::location::Location;

/// The size limit of a model's own file, and separately of all its buffers together.
const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_VERTICES: usize = Model::MAX_TRIANGLES * 3;

#[derive(Debug, thiserror::Error)]
enum ModelFault {
    #[error("cannot read the model: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("cannot read the model's buffer {file}: {1}", file = .0.display())]
    Buffer(PathBuf, std::io::Error),
    #[error("this is not a glTF model; export it as .glb, .gltf, .fbx or .obj")]
    NotGltf,
    #[error("this is a {0} file, which Mote does not read; export it as .glb, .gltf, .fbx or .obj")]
    OtherFormat(&'static str),
    #[error("cannot decode the model's {0} data: {1}")]
    Undecodable(&'static str, String),
    #[error("the model is cut short")]
    CutShort,
    #[error("the model is not valid glTF 2.0: {0}")]
    Malformed(#[from] gltf::Error),
    #[error("the model is not valid glTF 2.0: {0}")]
    Invalid(String),
    #[error("the model is glTF {0}; export it as glTF 2.0")]
    Version(String),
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
    #[error(
        "an actor must be a glTF model; export it as .glb or .gltf, with its skin and animations"
    )]
    ActorFormat,
    #[error("the model cannot be an actor: {0}")]
    Rig(String),
}

/// The model's external buffers are added to `watched`.
pub(super) fn read(location: &Location, watched: &mut Vec<PathBuf>) -> Result<Model, Diagnostic> {
    let model = fbx::read_unless_gltf(location);
    let model = model.unwrap_or_else(|| File::open(location, watched).and_then(|file| pose(&file)));
    model.map_err(|fault| Diagnostic::error(location.path(), fault))
}

fn pose(file: &File) -> Result<Model, ModelFault> {
    let (mut all, mut parts) = (Triangles::default(), material::PartList::new(file));
    for placement in nodes::placements(file)? {
        let mesh: schema::Mesh = file.get("meshes", placement.mesh, &placement.user)?;
        let weights = placement.morph_weights.as_ref().or(mesh.weights.as_ref());
        for primitive in &mesh.primitives {
            let is_skinned = primitive.attributes.contains_key("JOINTS_0");
            let joints = placement.joints.as_deref().filter(|_| is_skinned);
            let part = primitive::read(file, primitive, weights.map_or(&[], |it| it), joints)?;
            if part.triangles.is_empty() {
                continue;
            }
            // glTF places a skinned mesh by its joints alone.
            let node = if joints.is_some() { DMat4::IDENTITY } else { placement.transform };
            let instances = placement.instances(file)?;
            // Each vertex is in a triangle, so this bounds the vertices too.
            let added = part.triangles.len().saturating_mul(instances.len());
            if added > Model::MAX_TRIANGLES - all.triangles.len() {
                return Err(ModelFault::TooLarge);
            }
            instances.into_iter().for_each(|instance| all.append(&part, node * instance));
            parts.extend_to(all.triangles.len(), primitive.material);
        }
    }
    if all.triangles.is_empty() {
        return Err(ModelFault::Empty);
    }
    let model = Model::new(all.vertices, all.triangles).ok_or(ModelFault::NotFinite)?;
    Ok(model.with_parts(parts.parts))
}

//! What an effect's files hold, already read. The engine never opens a file.

mod bundle;
mod bvh;
mod field;
mod generated_mesh;
mod image;
mod mesh_data;
mod model;
pub(crate) mod rig;
mod spline;
mod surface_material;

use std::{collections::HashMap, sync::Arc};

pub use bundle::{Bundle, EffectBundle};
pub(crate) use bvh::{build_bvh, bvh_bounds};
pub use field::VectorField;
pub(crate) use generated_mesh::generated_model;
pub use image::{Channels, Image};
pub(crate) use mesh_data::area_distribution;
pub use model::{Model, Vertex};
use mote_kernel::Kernel;
pub use rig::Rig;
pub use spline::spline_spans;
pub use surface_material::{LazyImage, ModelPart, SurfaceMaterial};

/// Each map is keyed by the name that the document gives the file.
///
/// What is missing here does not stop an effect: a texture or a drawn model becomes a placeholder,
/// a mesh shape a point, and a collider, actor, field or kernel is left out.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub textures: HashMap<String, Image>,
    pub models: HashMap<String, Arc<Model>>,
    /// The models of actors.
    pub rigs: HashMap<String, Arc<Rig>>,
    pub fields: HashMap<String, Arc<VectorField>>,
    pub kernels: HashMap<String, Arc<Kernel>>,
}

impl Resources {
    pub fn texture(&self, name: &str) -> Option<&Image> {
        self.textures.get(name)
    }

    pub fn model(&self, name: &str) -> Option<&Arc<Model>> {
        self.models.get(name)
    }

    /// The settings and the model of an effect's actor.
    pub fn actor<'a>(
        &'a self,
        effect: &'a mote_effect::Effect,
        name: &str,
    ) -> Option<(&'a mote_effect::Actor, &'a Arc<Rig>)> {
        let actor = effect.actor_named(name)?;
        Some((actor, self.rigs.get(&*actor.file)?))
    }

    /// The hook kernels that run on an emitter's particles, in order.
    pub fn hook_stack(&self, emitter: &mote_effect::Emitter) -> Vec<Arc<Kernel>> {
        let uses = emitter.kernels.iter().filter(|_| emitter.full_kernel.is_none());
        uses.filter_map(|it| self.kernels.get(&it.file.0).cloned()).collect()
    }

    /// Whether both hold the very same files.
    pub fn is_same(&self, other: &Self) -> bool {
        fn shared<T>(first: &HashMap<String, Arc<T>>, second: &HashMap<String, Arc<T>>) -> bool {
            first.len() == second.len()
                && first
                    .iter()
                    .all(|(name, it)| second.get(name).is_some_and(|other| Arc::ptr_eq(it, other)))
        }
        self.textures == other.textures
            && shared(&self.models, &other.models)
            && shared(&self.rigs, &other.rigs)
            && shared(&self.fields, &other.fields)
            && shared(&self.kernels, &other.kernels)
    }
}

//! What an effect's files hold, already read. The engine never opens a file.

mod bundle;
mod field;
mod model;

use std::{collections::HashMap, sync::Arc};

pub use bundle::{Bundle, Prepared};
pub use field::VectorField;
pub use model::{Model, Vertex};
use mote_kernel::Kernel;

use crate::Image;

/// Each map is keyed by the name that the document gives the file.
///
/// What is missing here does not stop an effect: a picture or a drawn model becomes a placeholder,
/// a mesh shape a point, and a collider, field or kernel is left out.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub pictures: HashMap<String, Image>,
    pub models: HashMap<String, Arc<Model>>,
    pub fields: HashMap<String, Arc<VectorField>>,
    pub kernels: HashMap<String, Arc<Kernel>>,
}

impl Resources {
    pub fn picture(&self, name: &str) -> Option<&Image> {
        self.pictures.get(name)
    }

    pub fn model(&self, name: &str) -> Option<&Arc<Model>> {
        self.models.get(name)
    }
}

//! A look of the `Actor` form, which is a mesh look for each of the model's materials.

use std::sync::Arc;

use mote_effect::{Form, Look, MeshFacing, ModelFile, TextureFile};
use mote_kernel::Kernel;

use super::{material::CompiledLook, records::FACING_ACTOR};
use crate::resources::{Resources, rig::DrawnPart};

/// What a part's model and texture go by among an effect's files, none of which can have this name.
const PART: &str = "\0actor";

impl CompiledLook {
    /// Adds the parts of the actor that `look` draws, if it draws one. The other arguments are those of [`CompiledLook::new`].
    pub fn with_actor(
        mut self,
        look: &Look,
        parts: &[DrawnPart],
        hooks: &[Arc<Kernel>],
        resources: &Resources,
    ) -> Self {
        let Form::Actor { inflate, .. } = look.form else { return self };
        let mut resources = resources.clone();
        for DrawnPart { model, texture } in parts {
            resources.models.insert(PART.into(), model.clone());
            resources.textures.extend(texture.clone().map(|image| (PART.into(), image)));
            let own_texture = texture.as_ref().map(|_| TextureFile(PART.into()));
            let as_mesh = Look {
                form: Form::Mesh { file: ModelFile(PART.into()), facing: MeshFacing::Upright },
                texture: look.texture.clone().or(own_texture),
                trail: None,
                ..look.clone()
            };
            for mut material in Self::new(&as_mesh, hooks, &resources).materials {
                (material.record.mesh_facing, material.record.inflate) =
                    (FACING_ACTOR, inflate as f32);
                self.materials.push(material);
            }
        }
        self
    }
}

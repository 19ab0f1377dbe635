//! What the renderer takes of material kernels: their linked code, and the rows of data that one use
//! reads. Those are its uniforms, then a slot for each texture and sampler, then one for each attribute.

use std::sync::Arc;

use crate::{
    Kernel, Row, TextureUse, Values,
    material::{SLOT_ROWS, for_compute, link},
};

/// WGSL that defines `hooks_shade` and `hooks_displace`, with `hook_Surface` and `hook_Vertex`. All its
/// names start with `hook`. The kernels must differ in their [ids](Kernel::material_id).
pub fn link_materials<'a>(kernels: impl IntoIterator<Item = &'a Kernel>) -> String {
    link(kernels.into_iter().filter_map(|it| Some((it.material_id(), it.material()?))))
}

/// Like [`link_materials`], for a compute shader that has subgroups and declares `host_to_neighbors`:
/// the steps, 1 or -1, from a pixel to the others in its 2 by 2 block. `None` if the kernels do not link.
pub fn link_materials_for_compute<'a>(
    kernels: impl IntoIterator<Item = &'a Kernel>,
) -> Option<String> {
    for_compute(&link_materials(kernels))
}

/// A texture whose slot the renderer fills, once it has a place in the atlas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialTexture {
    /// The first of the slot's two rows.
    pub row: usize,
    /// Empty for plain white.
    pub file: String,
    /// Whether it is data, which is not decoded from sRGB.
    pub raw: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackedMaterial {
    pub rows: Vec<Row>,
    pub textures: Vec<MaterialTexture>,
    /// One for each attribute that the hooks do not give.
    pub warnings: Vec<String>,
}

impl Kernel {
    /// Packs `values`, for an emitter whose hook kernels are `stack`. `None` if this is not a material.
    pub fn pack_material(&self, values: &Values, stack: &[Arc<Kernel>]) -> Option<PackedMaterial> {
        let (shader, uniforms) = (self.material()?, self.pack(values));
        let mut packed = PackedMaterial { rows: uniforms.rows, ..PackedMaterial::default() };
        for used in uniforms.textures {
            if let TextureUse::Texture { file, raw } = used {
                packed.textures.push(MaterialTexture { row: packed.rows.len(), file, raw });
            }
            packed.rows.extend([[0; 4]; SLOT_ROWS]);
        }
        for attribute in &shader.attributes {
            let (slot, warning) = attribute.resolve(stack.iter().filter_map(|it| it.hooks()));
            packed.rows.extend(slot);
            packed.warnings.extend(warning);
        }
        Some(packed)
    }
}

//! One material's use of a kernel: the code to link, and the rows of data that it reads.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, OnceLock},
};

use mote_effect::{Look, Material};
use mote_kernel::{Kernel, MaterialNeeds, Row};

use super::{
    standard_material,
    texture_source::{Encoding, MISSING_IMAGE, TextureSource},
};
use crate::resources::{Channels, Image, Resources};

static WHITE: LazyLock<Option<Image>> =
    LazyLock::new(|| Image::new([1, 1], Channels::Bytes(vec![255; 4])));

/// While one of these exists, its kernel is linked into each pipeline that is built for its render queue.
#[derive(Debug)]
pub struct KernelLease(pub Arc<Kernel>);

#[derive(Clone, Debug)]
pub struct KernelUse {
    pub kernel: Arc<Kernel>,
    pub needs: MaterialNeeds,
    /// Its texture slots are empty.
    pub rows: Vec<Row>,
    /// Each with the first row of its slot.
    pub textures: Vec<(usize, TextureSource)>,
    /// Set once a loader has prepared the material.
    pub lease: OnceLock<Arc<KernelLease>>,
}

impl KernelUse {
    /// `None` for a plain material, or one whose kernel `resources` lacks. `hooks` give its attributes.
    pub fn new(look: &Look, hooks: &[Arc<Kernel>], resources: &Resources) -> Option<Self> {
        let (kernel, values, needs) = if let Material::Kernel { file, values } = &look.material {
            let kernel = resources.kernels.get(&file.0)?;
            (kernel, Cow::Borrowed(values), kernel.material_needs()?)
        } else {
            let is_mesh = look.form.mesh_facing().is_some();
            let (values, needs) = standard_material::values(&look.material, &look.blend, is_mesh)?;
            (&*standard_material::KERNEL, Cow::Owned(values), needs)
        };
        let packed = kernel.pack_material(&values, hooks)?;
        let textures = packed.textures.iter().map(|it| {
            let image =
                if it.file.is_empty() { WHITE.as_ref() } else { resources.texture(&it.file) };
            // A kernel reads the texels as they are stored, so the atlas must not multiply them by alpha.
            let encoding = if it.raw { Encoding::Data } else { Encoding::Premultiplied };
            let image = image.unwrap_or(&MISSING_IMAGE).clone();
            (it.row, TextureSource { grid: [1, 1], encoding, image })
        });
        let (textures, lease) = (textures.collect(), OnceLock::new());
        Some(Self { kernel: kernel.clone(), needs, rows: packed.rows, textures, lease })
    }
}

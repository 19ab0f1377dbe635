//! An emitter's use of a hook kernel.

use std::collections::BTreeMap;

use crate::{Curve, Gradient, KernelFile, RecordKind, TextureFile, Value, record};

/// A flag, number, tuple or name, or a `Curve`, `Gradient` or [`Texture`] record.
pub type KernelValue = Value;

record! {
    /// A hook kernel in an emitter's stack.
    pub struct Kernel {
        /// Looked up beside the effect, then in the kernel folder, then among the built-in kernels.
        file: KernelFile = KernelFile::default(),
        /// The kernel's uniforms, by name. Those left out keep the kernel's defaults.
        values: BTreeMap<String, KernelValue> = BTreeMap::new(),
    }
}

record! {
    /// The value of a kernel's texture uniform.
    pub struct Texture {
        /// The image file.
        file: TextureFile = TextureFile::default(),
    }
}

/// The records that [`Kind::Any`](crate::Kind::Any) can hold. No two share a field's name, which tells them apart.
pub(crate) fn kernel_value_records() -> [&'static RecordKind; 3] {
    [Curve::record_kind(), Gradient::record_kind(), Texture::record_kind()]
}

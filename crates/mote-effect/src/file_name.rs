//! The types of the fields that name a file.

use std::ops::Deref;

use crate::{FileKind, Kind, schema::describe};

/// Starts the name of a file that is built into Mote.
pub const BUILT_IN_PREFIX: &str = "builtin:";

/// Starts the name of a texture that one of the effect's full kernels writes, in place of a file's.
pub const KERNEL_TEXTURE_PREFIX: &str = "kernel:";

macro_rules! file_types {
    ($($name:ident: $kind:ident),*) => {$(
        /// A path relative to the document, with forward slashes. Empty until one is chosen.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub String);

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        describe!($name, Kind::File(FileKind::$kind), Text, |file| file.0.clone(), |text| {
            Some(Self(text.clone()))
        });
    )*};
}

file_types!(TextureFile: Texture, ModelFile: Model, KernelFile: Kernel, FieldFile: VectorField, EffectFile: Effect);

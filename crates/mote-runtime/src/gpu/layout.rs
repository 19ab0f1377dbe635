//! Structs that Rust and WGSL share.

use glam::Vec3;

/// A struct's name and size, and its fields' names and offsets.
#[cfg(test)]
pub(crate) type StructLayout = (&'static str, usize, &'static [(&'static str, usize)]);

/// Declares `repr(C)` structs, and a check that each field lies where naga puts its namesake.
macro_rules! gpu_structs {
    ($($(#[$doc:meta])* struct $name:ident { $($($field:ident),+: $kind:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name {
                $($(pub $field: $kind,)+)*
            }
        )*

        #[cfg(test)]
        pub(crate) const LAYOUTS: &[$crate::gpu::StructLayout] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$($((stringify!($field), std::mem::offset_of!($name, $field)),)+)*],
        )),*];
    };
}
pub(crate) use gpu_structs;

/// A Rust type whose twin in WGSL is a scalar or a vector.
pub(crate) trait WgslType {
    const NAME: &str;
    const WORDS: usize;
}

macro_rules! wgsl_types {
    ($($type:ty: $name:literal),*) => {$(
        impl WgslType for $type {
            const NAME: &str = $name;
            const WORDS: usize = size_of::<$type>() / 4;
        }
    )*};
}
wgsl_types!(u32: "u32", f32: "f32", [f32; 2]: "vec2f", Vec3: "vec3f", [f32; 4]: "vec4f", [u32; 4]: "vec4u");

/// A member of a struct in the heap. It lies within one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeapField {
    pub wgsl_type: &'static str,
    pub word: usize,
    pub words: usize,
}

impl HeapField {
    pub const fn of<T: WgslType>(word: usize) -> Self {
        Self { wgsl_type: T::NAME, word, words: T::WORDS }
    }

    /// The WGSL expression that reads it from the struct at `address`.
    pub fn load(&self) -> String {
        let lanes = &"xyzw"[self.word % 4..][..self.words];
        format!("bitcast<{}>(heap[address + {}u].{lanes})", self.wgsl_type, self.word / 4)
    }
}

/// The WGSL function that builds a struct from the heap, given its members' expressions in order.
pub(crate) fn heap_loader(
    signature: &str,
    name: &str,
    members: impl Iterator<Item = String>,
) -> String {
    let members: String = members.map(|member| format!("        {member},\n")).collect();
    format!("fn {signature} -> {name} {{\n    return {name}(\n{members}    );\n}}\n")
}

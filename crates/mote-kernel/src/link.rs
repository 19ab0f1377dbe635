//! Joins a stack of hook kernels into the WGSL that the engine appends to its own.

use std::sync::Arc;

use crate::{Kernel, Linked, Row, TextureUse, ValueFault, Values, hooks::link_hooks};

/// Links the hook kernels of `stack`, which run in its order. A full kernel has no hooks, and is passed over.
pub fn link(stack: &[Arc<Kernel>]) -> Linked {
    link_hooks(stack.iter().filter_map(|kernel| Some((kernel.hooks()?, kernel.debug_sites()))))
}

/// The uniforms of a whole stack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackedStack {
    /// What `host_uniform` reads.
    pub rows: Vec<Row>,
    /// What each binding of [`TEXTURE_GROUP`](crate::TEXTURE_GROUP) holds, from 0.
    pub textures: Vec<TextureUse>,
    /// Each with its kernel's index in the stack. The kernel's default is packed in its place.
    pub faults: Vec<(usize, ValueFault)>,
}

/// Packs each kernel's values, for the same stack as was given to [`link`].
pub fn pack_stack<'a>(stack: impl IntoIterator<Item = (&'a Kernel, &'a Values)>) -> PackedStack {
    let mut whole = PackedStack::default();
    for (index, (kernel, values)) in
        stack.into_iter().enumerate().filter(|(_, (kernel, _))| kernel.hooks().is_some())
    {
        let packed = kernel.pack(values);
        whole.rows.extend(packed.rows);
        whole.textures.extend(packed.textures);
        whole.faults.extend(packed.faults.into_iter().map(|fault| (index, fault)));
    }
    whole
}

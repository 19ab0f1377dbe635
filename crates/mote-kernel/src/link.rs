//! Joins a stack of hook kernels into the WGSL that the engine appends to its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::hooks::Hooks;
use crate::wgsl::SLOT;
use crate::{DebugSite, Kernel, Row, TextureUse, ValueFault, Values, library};

/// `Particle` and `Context`, which linked code uses but does not declare.
pub const CONTRACT: &str = include_str!("../../../shaders/library/contract.wgsl");

/// Empty versions of the `host_` functions, which linked code may call.
pub const HOST_STUBS: &str = include_str!("../../../shaders/library/host.wgsl");

/// A stack of hook kernels.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    /// Defines `hooks_begin`, `hooks_spawn`, `hooks_update` and `hooks_end`. All its names start with `hook`.
    pub wgsl: String,
    /// Of `wgsl`.
    pub hash: u64,
    pub has_spawn: bool,
    pub has_update: bool,
    pub writes_color: bool,
    pub writes_size: bool,
    /// The `vec4`s that `host_attribute` is asked for.
    pub attribute_rows: u32,
    /// The `vec4`s that `host_uniform` is asked for.
    pub uniform_rows: u32,
    /// The bindings of [`TEXTURE_GROUP`](crate::TEXTURE_GROUP).
    pub bindings: u32,
    /// Each has [`DEBUG_WORDS`](crate::DEBUG_WORDS). With none, `host_debug_max` and `host_debug_add` are not called.
    pub debug_sites: Vec<DebugSite>,
}

/// Links the hook kernels of `stack`, which run in its order. A full kernel has no hooks, and is passed over.
pub fn link(stack: &[Arc<Kernel>]) -> Linked {
    link_hooks(stack.iter().filter_map(|kernel| Some((kernel.hooks()?, kernel.debug_sites()))))
}

pub(crate) fn link_hooks<'a>(
    stack: impl IntoIterator<Item = (&'a Hooks, &'a [DebugSite])>,
) -> Linked {
    let mut linked = Linked::default();
    let [mut code, mut begin, mut spawn, mut update, mut end] = [const { String::new() }; 5];
    for (slot, (hooks, debug_sites)) in stack.into_iter().enumerate() {
        let starts = [
            linked.uniform_rows,
            linked.attribute_rows,
            linked.bindings,
            linked.debug_sites.len() as u32,
        ];
        code += &place(&hooks.text, slot, starts);
        begin += &format!("    hooks{slot}_begin();\n");
        end += &format!("    hooks{slot}_end();\n");
        let calls =
            [(hooks.has_spawn, "spawn", &mut spawn), (hooks.has_update, "update", &mut update)];
        for (phase, (_, hook, calls)) in
            calls.into_iter().enumerate().filter(|(_, (defined, ..))| *defined)
        {
            *calls += &format!(
                "    hook_random_begin({}u);\n    hook{slot}_{hook}(p, ctx);\n",
                slot * 2 + phase
            );
        }
        linked.has_spawn |= hooks.has_spawn;
        linked.has_update |= hooks.has_update;
        linked.writes_color |= hooks.writes_color;
        linked.writes_size |= hooks.writes_size;
        linked.attribute_rows += hooks.attribute_rows as u32;
        linked.uniform_rows += hooks.uniform_rows as u32;
        linked.bindings += hooks.bindings as u32;
        linked.debug_sites.extend_from_slice(debug_sites);
    }
    if linked.attribute_rows > 0 {
        code += "var<private> hooks_spawned: bool;\n";
        begin += "    hooks_spawned = false;\n";
        spawn += "    hooks_spawned = true;\n";
    }
    let parameters = "p: ptr<function, Particle>, ctx: Context";
    code +=
        &format!("fn hooks_begin() {{\n{begin}}}\nfn hooks_spawn({parameters}) {{\n{spawn}}}\n");
    code += &format!("fn hooks_update({parameters}) {{\n{update}}}\nfn hooks_end() {{\n{end}}}\n");

    linked.wgsl = library::for_code(&code) + &code;
    let mut hasher = DefaultHasher::new();
    linked.wgsl.hash(&mut hasher);
    Linked { hash: hasher.finish(), ..linked }
}

/// A kernel's text in one slot, with where its uniforms, attributes, bindings and debug words start.
pub(crate) fn place(text: &str, slot: usize, starts: [u32; 4]) -> String {
    let starts = ["row", "attribute", "binding", "site"].into_iter().zip(starts);
    let constants: String = starts
        .map(|(name, start)| format!("const hooks{slot}_first_{name} = {start}u;\n"))
        .collect();
    constants + &text.replace(SLOT, &slot.to_string())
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

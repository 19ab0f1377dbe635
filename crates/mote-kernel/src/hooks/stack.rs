//! Generates the WGSL that runs a stack of hook kernels in order.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Hooks;
use crate::{DebugSite, checked::place, library};

/// A stack of hook kernels.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    /// Defines `hooks_begin`, `hooks_spawn`, `hooks_update` and `hooks_end`. All its names start with `hook`.
    pub wgsl: String,
    /// The hash of `wgsl`.
    pub hash: u64,
    pub has_spawn: bool,
    pub has_update: bool,
    pub writes_color: bool,
    pub writes_size: bool,
    /// Whether it keeps a rotation or a flipbook frame for each particle, and whether it keeps a scale.
    pub stores_rotation: bool,
    pub stores_scale: bool,
    /// The `vec4`s that `host_attribute` is asked for.
    pub attribute_rows: u32,
    /// The `vec4`s that `host_uniform` is asked for.
    pub uniform_rows: u32,
    /// The bindings of [`TEXTURE_GROUP`](crate::TEXTURE_GROUP).
    pub bindings: u32,
    /// Each has [`DEBUG_WORDS`](crate::DEBUG_WORDS). With none, `host_debug_max` and `host_debug_add` are not called.
    pub debug_sites: Vec<DebugSite>,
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

    let helpers = library::for_code(&code);
    linked.stores_rotation = helpers.contains("host_rotation_and_frame");
    linked.stores_scale = helpers.contains("host_scale") || helpers.contains("host_set_scale");
    linked.wgsl = helpers + &code;
    let mut hasher = DefaultHasher::new();
    linked.wgsl.hash(&mut hasher);
    Linked { hash: hasher.finish(), ..linked }
}

//! Adapts linked materials to a compute shader, where one thread shades many quads in turn.
//!
//! Derivatives become differences between the four lanes of a subgroup's quad, and the kernels'
//! private variables are set back to their initial values for each call.

use std::collections::{BTreeMap, BTreeSet};

use naga::{
    AddressSpace, DerivativeAxis, Expression, TypeInner,
    valid::{Capabilities, ValidationFlags, Validator},
};

use crate::library::HOST_STUBS;

const SHADE_START: &str = "fn hooks_shade(id: u32, s: hook_Surface) -> vec4f {\n";

/// `linked` comes from [`link`](super::link), and so is valid. `None` if it is not.
pub(crate) fn for_compute(linked: &str) -> Option<String> {
    let whole = format!("{linked}{HOST_STUBS}");
    let module = naga::front::wgsl::parse_str(&whole).ok()?;
    let info =
        Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module).ok()?;

    // Each derivative's name, by where it starts, with its axis and width.
    let mut calls = BTreeMap::new();
    for (handle, function) in module.functions.iter() {
        for (call, expression) in function.expressions.iter() {
            let Expression::Derivative { axis, .. } = expression else { continue };
            let width = match info[handle][call].ty.inner_with(&module.types) {
                TypeInner::Vector { size, .. } => *size as usize,
                _ => 1,
            };
            let name = match axis {
                DerivativeAxis::X => "dpdx",
                DerivativeAxis::Y => "dpdy",
                DerivativeAxis::Width => "fwidth",
            };
            let start = function.expressions.get_span(call).to_range()?.start;
            calls.insert(start + whole[start..].find(name)?, (name, width));
        }
    }
    let (mut text, mut copied) = (String::new(), 0);
    for (start, (name, width)) in calls.range(..linked.len()) {
        text += &format!("{}hooks_{name}{width}", &linked[copied..*start]);
        copied = start + linked[*start..].find('(')?;
    }
    text += &linked[copied..];
    for width in calls.values().map(|(_, width)| *width).collect::<BTreeSet<_>>() {
        text += &derivatives(width);
    }

    let mut resets = String::from(SHADE_START);
    for (handle, variable) in module.global_variables.iter() {
        let declaration = linked.get(module.global_variables.get_span(handle).to_range()?);
        if let (AddressSpace::Private, Some(declaration)) = (variable.space, declaration) {
            let name = variable.name.as_deref()?;
            let initial = declaration.replacen(name, &format!("hooks_initial_{name}"), 1);
            text += &format!("{};\n", initial.trim_end_matches(';'));
            resets += &format!("    {name} = hooks_initial_{name};\n");
        }
    }
    text.contains(SHADE_START).then(|| text.replacen(SHADE_START, &resets, 1))
}

fn derivatives(width: usize) -> String {
    let ty = if width == 1 { "f32".to_owned() } else { format!("vec{width}f") };
    let bodies = [
        ("dpdx", "(quadSwapX(v) - v) * host_to_neighbors.x"),
        ("dpdy", "(quadSwapY(v) - v) * host_to_neighbors.y"),
        ("fwidth", "abs(quadSwapX(v) - v) + abs(quadSwapY(v) - v)"),
    ];
    let function =
        |(name, body)| format!("fn hooks_{name}{width}(v: {ty}) -> {ty} {{ return {body}; }}\n");
    bodies.map(function).concat()
}

//! Keeps the expressions in the generated WGSL shallow.
//!
//! naga writes each operation in parentheses, and then cannot read more than 200 levels of them.

use naga::{Expression, Function, Handle};

const MAX_DEPTH: usize = 32;

/// Names an operation wherever nesting gets too deep, which makes naga write it as a `let`.
pub(crate) fn name_deep_expressions(function: &mut Function) {
    // An operand always comes before the expressions that use it.
    let mut depths = Vec::with_capacity(function.expressions.len());
    for (handle, expression) in function.expressions.iter() {
        let deepest = operands(expression).into_iter().map(|it| depths[it.index()]).max();
        let mut depth = deepest.map_or(0, |deepest| deepest + 1);
        // These may be pointers.
        let is_access =
            matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
        if depth >= MAX_DEPTH && !is_access {
            function.named_expressions.entry(handle).or_insert_with(|| "v_part".to_owned());
            depth = 0;
        }
        depths.push(depth);
    }
}

/// Empty for an expression that is a leaf, or that naga names of its own accord.
fn operands(expression: &Expression) -> Vec<Handle<Expression>> {
    match *expression {
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
        }
        Expression::Compose { ref components, .. } => components.clone(),
        Expression::Access { base, index } => vec![base, index],
        Expression::AccessIndex { base: only, .. }
        | Expression::As { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Unary { expr: only, .. } => vec![only],
        _ => Vec::new(),
    }
}

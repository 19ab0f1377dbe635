//! What a function may write to.

use naga::valid::FunctionInfo;
use naga::{
    Block, Expression, Function, GlobalVariable, Handle, Module, Span, Statement, Type, TypeInner,
};

/// A store, or a pointer given to a function that may store through it.
#[derive(Debug)]
pub struct Write {
    pub span: Span,
    /// The global that is written, wholly or in part.
    pub global: Option<Handle<GlobalVariable>>,
    /// Each struct and member on the way to what is written.
    pub members: Vec<(Handle<Type>, u32)>,
    /// The struct, if a whole one is stored that is put together here and not copied.
    pub built: Option<Handle<Type>>,
}

pub fn writes(module: &Module, function: &Function, info: &FunctionInfo) -> Vec<Write> {
    let mut found = Vec::new();
    visit(&function.body, &mut |statement, span| match *statement {
        Statement::Store { pointer, value } => {
            let built = match function.expressions[value] {
                Expression::Load { .. } | Expression::FunctionArgument(_) => None,
                _ => info[value].ty.handle(),
            };
            found.push(Write { built, ..through(module, function, info, pointer, span) });
        }
        Statement::Call { ref arguments, .. } => {
            let pointers = arguments.iter().filter(|&&argument| {
                matches!(info[argument].ty.inner_with(&module.types), TypeInner::Pointer { .. })
            });
            found.extend(pointers.map(|&pointer| through(module, function, info, pointer, span)));
        }
        _ => {}
    });
    found
}

fn through(
    module: &Module,
    function: &Function,
    info: &FunctionInfo,
    mut pointer: Handle<Expression>,
    span: Span,
) -> Write {
    let mut write = Write { span, global: None, members: Vec::new(), built: None };
    loop {
        match function.expressions[pointer] {
            Expression::Access { base, .. } => pointer = base,
            Expression::AccessIndex { base, index } => {
                if let TypeInner::Pointer { base: owner, .. } =
                    *info[base].ty.inner_with(&module.types)
                {
                    write.members.push((owner, index));
                }
                pointer = base;
            }
            Expression::GlobalVariable(global) => return Write { global: Some(global), ..write },
            _ => return write,
        }
    }
}

/// Calls `visitor` on every statement, however deep.
pub(crate) fn visit(block: &Block, visitor: &mut impl FnMut(&Statement, Span)) {
    for (statement, span) in block.span_iter() {
        visitor(statement, *span);
        match statement {
            Statement::Block(inner) => visit(inner, visitor),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                visit(first, visitor);
                visit(second, visitor);
            }
            Statement::Switch { cases, .. } => {
                cases.iter().for_each(|case| visit(&case.body, visitor))
            }
            _ => {}
        }
    }
}

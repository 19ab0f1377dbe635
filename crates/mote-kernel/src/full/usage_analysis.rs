//! Analyses how a kernel uses its struct members and matrices, for guesses that names cannot settle.

use std::collections::BTreeSet;

use naga::valid::FunctionInfo;
use naga::{BinaryOperator, Expression, Function, Handle, Statement, TypeInner};

use super::buffers::joined;
use crate::{Language, checked::CheckedModule, wgsl};

#[derive(Debug, Default)]
pub(super) struct UsageAnalysis {
    /// Members that are counted down, as in `p.life -= dt`.
    pub decremented: BTreeSet<String>,
    /// Members that are counted up.
    pub incremented: BTreeSet<String>,
    /// The uniforms, in HLSL, that are the second argument of a `mul`.
    pub transposed: BTreeSet<String>,
    /// Those that are its first.
    pub before_vectors: BTreeSet<String>,
    /// Whether a uniform has a name that can only mean the step.
    pub names_step: bool,
}

impl UsageAnalysis {
    pub fn analyze(&mut self, checked: &CheckedModule<'_>, language: Language) {
        for (function, info) in checked.functions_with_info() {
            let code = FunctionScope { checked, function, info };
            wgsl::visit(&function.body, &mut |statement, _| {
                if let Statement::Store { pointer, value } = *statement {
                    self.analyze_store(&code, pointer, value);
                }
            });
            for (_, expression) in function.expressions.iter() {
                // HLSL's rows are naga's columns, so its operands have changed sides.
                if let Expression::Binary { op: BinaryOperator::Multiply, left, right } =
                    *expression
                    && language == Language::Hlsl
                {
                    self.transposed.extend(code.uniform_name(left));
                    self.before_vectors.extend(code.uniform_name(right));
                }
            }
        }
    }

    fn analyze_store(
        &mut self,
        code: &FunctionScope<'_>,
        pointer: Handle<Expression>,
        mut value: Handle<Expression>,
    ) {
        let Some(member) = code.member(pointer) else { return };
        // As in `max(p.life - dt, 0)`.
        while let Expression::Math { arg, .. } = code.function.expressions[value] {
            value = arg;
        }
        let Expression::Binary { op, left, .. } = code.function.expressions[value] else { return };
        if code.member(left).as_ref() == Some(&member) {
            match op {
                BinaryOperator::Subtract => _ = self.decremented.insert(member),
                BinaryOperator::Add => _ = self.incremented.insert(member),
                _ => {}
            }
        }
    }
}

struct FunctionScope<'a> {
    checked: &'a CheckedModule<'a>,
    function: &'a Function,
    info: &'a FunctionInfo,
}

impl FunctionScope<'_> {
    /// The inspector's name for the global, or the member or element of one, that an expression points at or reads.
    fn uniform_name(&self, expression: Handle<Expression>) -> Option<String> {
        let module = &self.checked.module;
        match self.function.expressions[expression] {
            Expression::Load { pointer } => self.uniform_name(pointer),
            Expression::GlobalVariable(global) => {
                let global = &module.global_variables[global];
                let label = self.checked.label(global.name.as_deref()?);
                let is_struct = matches!(module.types[global.ty].inner, TypeInner::Struct { .. });
                Some(if label.transparent && is_struct { String::new() } else { label.name })
            }
            Expression::AccessIndex { base, index } => {
                let outer = self.uniform_name(base)?;
                Some(match self.struct_member(base, index as usize) {
                    Some(member) => joined(&outer, &member),
                    None => format!("{outer}[{index}]"),
                })
            }
            _ => None,
        }
    }

    /// The artist's name for a member of `base`, if that is a struct or points at one.
    fn struct_member(&self, base: Handle<Expression>, index: usize) -> Option<String> {
        let types = &self.checked.module.types;
        let owner = match *self.info[base].ty.inner_with(types) {
            TypeInner::Pointer { base, .. } => base,
            _ => self.info[base].ty.handle()?,
        };
        self.checked.member_name(owner, index)
    }

    /// The struct's member, or the component of one, that an expression points at or reads.
    fn member(&self, expression: Handle<Expression>) -> Option<String> {
        let (base, index) = match self.function.expressions[expression] {
            Expression::Load { pointer } => return self.member(pointer),
            Expression::AccessIndex { base, index } => (base, index as usize),
            _ => return None,
        };
        self.struct_member(base, index).or_else(|| {
            Some(joined(&self.member(base).unwrap_or_default(), "xyzw".get(index..=index)?))
        })
    }
}

//! The type of a value, and the buffer, member or uniform that it names.

use std::collections::{BTreeSet, HashSet};

use naga::{Expression, Handle, ScalarKind, Type, TypeInner};

use super::{AXES, Sources, Tracer, Value, Variable};
use crate::full::buffers::{joined, last_name};

impl<'a> Tracer<'a> {
    /// The type of a value, or of what it points at, with its handle if it has one.
    pub(super) fn type_of(&self, value: Value) -> (Option<Handle<Type>>, &'a TypeInner) {
        let (types, ty) =
            (&self.checked.module.types, &self.functions[value.function].1[value.expression].ty);
        match ty.inner_with(types) {
            TypeInner::Pointer { base, .. } => (Some(*base), &types[*base].inner),
            inner => (ty.handle(), inner),
        }
    }

    pub(super) fn is_vector(&self, value: Value) -> bool {
        matches!(self.type_of(value).1, TypeInner::Vector { .. } | TypeInner::ValuePointer { .. })
    }

    pub fn is_matrix(&self, value: Value) -> bool {
        matches!(self.type_of(value).1, TypeInner::Matrix { .. })
    }

    pub fn is_texture(&self, buffer: &str) -> bool {
        self.buffers.iter().any(|it| it.name == buffer && it.is_texture())
    }

    /// The name of the scene's depth buffer, if the kernel reads it.
    pub fn depth_buffer(&self) -> Option<&str> {
        self.buffers.iter().find(|it| it.is_depth).map(|it| &*it.name)
    }

    /// Whether a value is worked out in one of the functions that Mote adds to read a texture which is lowered to a buffer.
    pub fn is_texture_read(&self, value: Value) -> bool {
        let name = self.functions[value.function].0.name.as_deref().unwrap_or_default();
        name.contains("mote_read_") || name.contains("mote_sample_")
    }

    pub fn is_integer(&self, value: Value) -> bool {
        matches!(self.type_of(value).1.scalar_kind(), Some(ScalarKind::Sint | ScalarKind::Uint))
    }

    /// Whether some buffer's elements have a member of this name.
    pub fn is_stored(&self, name: &str) -> bool {
        let mut members = self.buffers.iter().flat_map(|buffer| &buffer.members);
        let mut parts = self.buffers.iter().flat_map(|buffer| &buffer.matrix_parts);
        members.any(|member| last_name(&member.path) == name)
            || parts.any(|part| part.path.rsplit('.').nth(1) == Some(name))
    }

    /// The value without the casts and splats around it.
    pub fn unconverted(&self, mut value: Value) -> Value {
        loop {
            value = value.with(match *self.expression(value) {
                Expression::As { expr: inner, .. } | Expression::Splat { value: inner, .. } => {
                    inner
                }
                _ => return value,
            });
        }
    }

    /// The buffer whose array of elements this is.
    pub fn buffer(&self, array: Value) -> Option<String> {
        let is_array = matches!(
            self.type_of(array).1,
            TypeInner::Array { size: naga::ArraySize::Dynamic, .. }
        );
        let root = match *self.expression(array) {
            Expression::AccessIndex { base, .. } => array.with(base),
            _ => array,
        };
        is_array.then(|| self.global_name(root))?
    }

    pub(super) fn global_name(&self, value: Value) -> Option<String> {
        let Expression::GlobalVariable(global) = *self.expression(value) else { return None };
        let name = self.checked.module.global_variables[global].name.as_deref()?;
        Some(self.checked.label(name).name)
    }

    /// The name of the local variable that a value is, without the number that tells it from its namesakes.
    pub fn local_name(&self, value: Value) -> Option<String> {
        let Expression::LocalVariable(local) = *self.expression(value) else { return None };
        let name = self.functions[value.function].0.local_variables[local].name.as_deref()?;
        Some(name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_').to_owned())
    }

    /// The constant index at which a value is read from an array of fixed length.
    pub fn array_element(&self, value: Value) -> Option<u32> {
        match *self.expression(self.unconverted(value)) {
            Expression::Load { pointer } => self.array_element(value.with(pointer)),
            Expression::AccessIndex { base, index } => matches!(
                self.type_of(value.with(base)).1,
                TypeInner::Array { size: naga::ArraySize::Constant(_), .. }
            )
            .then_some(index),
            _ => None,
        }
    }

    /// The name of the member, if the value selects one from a struct.
    pub fn selected_member(&self, value: Value) -> Option<String> {
        let Expression::AccessIndex { base, index } = *self.expression(value) else { return None };
        self.checked.member_name(self.type_of(value.with(base)).0?, index as usize)
    }

    /// The buffer member that a value points at, or is read from as it stands.
    pub fn member(&self, value: Value) -> Option<String> {
        match *self.expression(value) {
            Expression::Load { pointer } => self.member(value.with(pointer)),
            // Every part of a matrix counts as the whole.
            Expression::AccessIndex { base, .. } if self.is_in_matrix(value.with(base)) => {
                self.member(value.with(base))
            }
            Expression::AccessIndex { base, index } if self.is_vector(value.with(base)) => {
                Some(joined(&self.member(value.with(base))?, AXES[index as usize]))
            }
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. }
                if self.buffer(value.with(base)).is_some() =>
            {
                let is_struct = matches!(self.type_of(value).1, TypeInner::Struct { .. });
                self.buffer(value.with(base)).filter(|_| !is_struct)
            }
            Expression::AccessIndex { base, index } if self.uniform(value).is_none() => {
                let name =
                    self.checked.member_name(self.type_of(value.with(base)).0?, index as usize);
                name.filter(|name| self.is_stored(name))
            }
            _ => None,
        }
    }

    /// Whether a value is a matrix, or one of its vectors.
    fn is_in_matrix(&self, value: Value) -> bool {
        self.is_matrix(value)
            || matches!(*self.expression(value), Expression::AccessIndex { base, .. } if self.is_matrix(value.with(base)))
    }

    /// The uniform, or the component of one, that a value is. It may be a member of a copy of a struct of them.
    pub fn uniform(&self, value: Value) -> Option<String> {
        let only_owner = |copy| {
            let mut all = self.uniforms_copied_to(copy);
            all.pop().filter(|_| all.is_empty())
        };
        self.uniform_within(value, &only_owner)
    }

    /// The structs of uniforms that a variable or a parameter is a copy of. It is empty if that may hold anything else.
    pub(super) fn uniforms_copied_to(&self, copy: Value) -> Vec<String> {
        let (mut pending, mut seen, mut found) = (vec![copy], HashSet::new(), BTreeSet::new());
        while let Some(value) = pending.pop() {
            match *self.expression(value) {
                _ if !seen.insert(value) => {}
                _ if let Some(name) = self.uniform_within(value, &|_| None) => {
                    _ = found.insert(name)
                }
                Expression::Load { .. }
                | Expression::LocalVariable(_)
                | Expression::FunctionArgument(_) => {
                    self.step_back(value, &mut pending, &mut Sources::new());
                }
                _ => return Vec::new(),
            }
        }
        found.into_iter().collect()
    }

    /// The member that a value selects from a struct, if no buffer has one of its name and no code assigns to it.
    pub(super) fn unchanged_member(&self, value: Value) -> Option<String> {
        let is_changed = |name: &String| {
            self.is_stored(name) || self.stored.contains_key(&Variable::Member(name.clone()))
        };
        self.selected_member(value).filter(|name| !is_changed(name))
    }

    /// `owner_of` names the uniform behind a struct that is not itself one.
    fn uniform_within(
        &self,
        value: Value,
        owner_of: &dyn Fn(Value) -> Option<String>,
    ) -> Option<String> {
        let value = self.unconverted(value);
        match *self.expression(value) {
            Expression::Load { pointer } => self.uniform_within(value.with(pointer), owner_of),
            Expression::GlobalVariable(global) => {
                let name = self.checked.module.global_variables[global].name.as_deref()?;
                let label = self.checked.is_uniform(name).then(|| self.checked.label(name))?;
                let is_struct = matches!(self.type_of(value).1, TypeInner::Struct { .. });
                Some(if label.transparent && is_struct { String::new() } else { label.name })
            }
            // A component that is chosen at run time counts as the whole.
            Expression::Access { base, .. } if self.is_vector(value.with(base)) => {
                self.uniform_within(value.with(base), owner_of)
            }
            Expression::AccessIndex { base, index } => {
                let (base, index) = (value.with(base), index as usize);
                let of_copy = || self.unchanged_member(value).and_then(|_| owner_of(base));
                let owner = self.uniform_within(base, owner_of).or_else(of_copy)?;
                Some(match self.type_of(base) {
                    (Some(ty), TypeInner::Struct { .. }) => {
                        joined(&owner, &self.checked.member_name(ty, index)?)
                    }
                    (_, TypeInner::Array { .. }) => format!("{owner}[{index}]"),
                    _ if self.is_vector(base) => joined(&owner, AXES[index]),
                    _ => owner,
                })
            }
            _ => None,
        }
    }
}

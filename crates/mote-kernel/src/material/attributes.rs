//! A material's `@attribute` variables, which read those of the emitter's hook kernels by name.

use std::collections::BTreeSet;

use naga::ScalarKind;

use super::SLOT_ROWS;
use crate::{
    Row,
    checked::CheckedModule,
    hooks::{Attribute, Hooks, find_attributes},
    source::SourceFault,
};

/// In place of the row of an attribute that no hook has.
const NOT_STORED: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct MaterialAttribute(Attribute);

pub(super) fn find(
    checked: &CheckedModule<'_>,
    reached: &BTreeSet<&str>,
) -> Result<Vec<MaterialAttribute>, SourceFault> {
    Ok(find_attributes(checked, reached)?.list.into_iter().map(MaterialAttribute).collect())
}

/// The statements that fill the variables. Their slots start at `first_row` of the material's data.
pub(super) fn loads(attributes: &[MaterialAttribute], first_row: usize) -> String {
    let load = |(index, MaterialAttribute(it)): (usize, &MaterialAttribute)| {
        let words = format!("host_attribute({}u)", first_row + index * SLOT_ROWS);
        format!("    {} = {};\n", it.variable, it.lanes.load(&words, 0))
    };
    attributes.iter().enumerate().map(load).collect()
}

impl MaterialAttribute {
    /// The slot that `host_attribute` in `shaders/draw/material_host.wgsl` reads: the particle's row,
    /// the first lane and whether it holds floats, then the initial value that the stored bits are XORed with.
    ///
    /// With no such attribute in `stack`, the slot gives the material's own initial value, and there is a warning.
    pub fn resolve<'a>(
        &self,
        stack: impl Iterator<Item = &'a Hooks>,
    ) -> ([Row; SLOT_ROWS], Option<String>) {
        let Self(own) = self;
        let mut first_row = 0;
        let mut problem =
            format!("no hook kernel of this emitter has the attribute `{}`", own.name);
        for hooks in stack {
            match hooks.attributes.iter().find(|it| it.name == own.name) {
                Some(it) if it.lanes == own.lanes => {
                    let is_float = u32::from(it.lanes.scalar == ScalarKind::Float);
                    let (row, lane) = (first_row + it.first_word / 4, it.first_word % 4);
                    return ([[row as u32, lane as u32, is_float, 0], it.initial], None);
                }
                Some(_) => {
                    problem = format!("the attribute `{}` has another type in its hook", own.name)
                }
                None => {}
            }
            first_row += hooks.attribute_rows;
        }
        let warning = format!("{problem}, so it keeps its initial value");
        ([[NOT_STORED, 0, 0, 0], own.initial], Some(warning))
    }
}

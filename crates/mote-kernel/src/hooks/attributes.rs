//! Variables marked `@attribute`, which each particle keeps from step to step.

use std::collections::BTreeSet;
use std::fmt::Write;

use naga::AddressSpace;

use crate::{
    Row,
    checked::{CheckedModule, SLOT},
    source::SourceFault,
    uniforms::Annotations,
    wgsl::{Lanes, constant_numbers},
};

/// Rows of four numbers that one kernel may store for each particle.
const MAX_ROWS: usize = 8;

#[derive(Default)]
pub(crate) struct AttributeLayout {
    pub rows: usize,
    pub declarations: String,
    pub loads: String,
    pub stores: String,
    pub list: Vec<Attribute>,
}

#[derive(Debug)]
pub(crate) struct Attribute {
    pub name: String,
    pub variable: String,
    pub lanes: Lanes,
    pub first_word: usize,
    pub initial: [u32; 4],
}

impl Attribute {
    /// Its components, from the kernel's rows as one particle stores them.
    pub fn read(&self, rows: &[Row]) -> Option<Vec<f64>> {
        let stored = rows
            .as_flattened()
            .get(self.first_word..)?
            .iter()
            .zip(self.initial)
            .take(self.lanes.width);
        Some(stored.map(|(word, initial)| self.lanes.decode(word ^ initial)).collect())
    }
}

pub(crate) fn find(
    checked: &CheckedModule<'_>,
    reached: &BTreeSet<&str>,
) -> Result<AttributeLayout, SourceFault> {
    let (mut list, mut words) = (Vec::new(), 0);
    let mut initial = [0; MAX_ROWS * 4];
    for (name, handle) in checked.globals() {
        let (global, label) = (&checked.module.global_variables[handle], checked.label(name));
        if !label.comment.contains("@attribute") || !reached.contains(name) {
            continue;
        }
        let is_own = global.space == AddressSpace::Private && !checked.is_uniform(name);
        let Some(lanes) = Lanes::of(&checked.module.types[global.ty].inner).filter(|_| is_own)
        else {
            let problem = "must be a number, a vector or a flag, declared `var<private>` in WGSL or `static` in HLSL";
            return Err(label.fault(format!("the attribute `{}` {problem}", label.name)));
        };
        let first_word = lanes.place(&mut words);
        if words > initial.len() {
            return Err(label.fault(format!(
                "a kernel's attributes may hold at most {} numbers",
                initial.len()
            )));
        }
        let annotated = Annotations::read(&label)?.default_numbers(lanes.width)?;
        let numbers = annotated
            .or_else(|| constant_numbers(&checked.module, global.init?))
            .unwrap_or_default();
        initial[first_word..]
            .iter_mut()
            .zip(numbers)
            .for_each(|(word, number)| *word = lanes.encode(number));
        list.push(Attribute {
            name: label.name.clone(),
            variable: CheckedModule::linked_name(name),
            lanes,
            first_word,
            initial: std::array::from_fn(|lane| {
                initial.get(first_word + lane).copied().unwrap_or(0)
            }),
        });
    }
    let mut attributes = AttributeLayout { rows: words.div_ceil(4), ..AttributeLayout::default() };
    for (row, initial) in initial.as_chunks::<4>().0.iter().enumerate().take(attributes.rows) {
        let own: Vec<&Attribute> =
            list.iter().filter(|attribute| attribute.first_word / 4 == row).collect();
        attributes.add_row(row, &own, *initial).expect("a string takes any text");
    }
    Ok(AttributeLayout { list, ..attributes })
}

impl AttributeLayout {
    /// A row is stored XORed with the initial values, so a newborn's zeros stand for those.
    /// Most attributes are set once, and are not written back while they stay the same.
    fn add_row(
        &mut self,
        row: usize,
        own: &[&Attribute],
        [x, y, z, w]: [u32; 4],
    ) -> std::fmt::Result {
        let (loaded, index) =
            (format!("hooks{SLOT}_row{row}"), format!("hooks{SLOT}_first_attribute + {row}u"));
        let initial = format!("vec4u({x}u, {y}u, {z}u, {w}u)");
        writeln!(self.declarations, "var<private> {loaded}: vec4u;")?;
        writeln!(self.loads, "    {loaded} = host_attribute({index}) ^ {initial};")?;
        for Attribute { variable, lanes, first_word, .. } in own {
            writeln!(self.loads, "    {variable} = {};", lanes.load(&loaded, first_word % 4))?;
        }
        let words: Vec<String> =
            own.iter().map(|attribute| attribute.lanes.words(&attribute.variable)).collect();
        let padding =
            ", 0u".repeat(4 - own.iter().map(|attribute| attribute.lanes.width).sum::<usize>());
        writeln!(self.stores, "    let row{row} = vec4u({}{padding});", words.join(", "))?;
        writeln!(self.stores, "    if hooks_spawned || any(row{row} != {loaded}) {{")?;
        writeln!(self.stores, "        host_set_attribute({index}, row{row} ^ {initial});\n    }}")
    }
}

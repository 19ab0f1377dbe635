//! Packs an emitter's forces into its parameter block.

use mote_effect::{Curve, Described, Force, Step, Value};

use super::{
    context::{Context, LoadError},
    encoding::{Encoding, curve_samples},
    force_layout::{ForceLayout, LAYOUTS, Storage, force_rows},
};
use crate::{gpu::HeapData, resources::VectorField};

/// Stands for an optional number that is absent, such as a range without end.
const ABSENT: f64 = 1e30;

/// Whether `shaders/pool/constant_forces.wgsl` sums it, so that it costs a particle nothing.
pub(super) fn is_constant(force: &Force) -> bool {
    match force {
        Force::Gravity { over_life, .. }
        | Force::Drag { over_life, .. }
        | Force::Wind { over_life, .. } => over_life.is_flat(),
        // A pass of the fluid's own applies it, and finds it among these.
        Force::Fluid { .. } => true,
        _ => false,
    }
}

/// Where an emitter's forces lie in its parameter block.
pub(super) struct PackedForces {
    /// `EmitterSettings::force_ends`.
    pub ends: [u32; 4],
    /// For each force in the document's order, its layout and its first word.
    placed: Vec<(&'static ForceLayout, usize)>,
}

impl PackedForces {
    /// Appends `forces` to `block`, sorted by stage.
    pub fn new(forces: &[Force], block: &mut HeapData, cx: Context<'_>) -> Result<Self, LoadError> {
        let described = forces.iter().filter_map(|force| {
            let Value::Record(record) = force.to_value() else { return None };
            let number = LAYOUTS.iter().position(|layout| layout.kind == record.kind)?;
            let stage = if is_constant(force) { 0 } else { LAYOUTS[number].stage? + 1 };
            Some((stage, number, record.values))
        });
        let described: Vec<_> = described.collect();
        let mut placed: Vec<_> =
            described.iter().map(|(_, number, _)| (&LAYOUTS[*number], 0)).collect();
        let mut ends = [0; 4];
        for stage in 0..ends.len() {
            for (force, (_, number, values)) in
                described.iter().enumerate().filter(|(_, it)| it.0 == stage)
            {
                let first = block.rows() as usize * 4;
                (0..force_rows()).for_each(|_| block.push_words([0; 4]));
                block.words_mut()[first] = *number as u32;
                for ((storage, stored), value) in LAYOUTS[*number].fields.iter().zip(values) {
                    store(*storage, value, block, first + stored.word, cx)?;
                }
                placed[force].1 = first;
                ends[stage..].iter_mut().for_each(|end| *end += 1);
            }
        }
        Ok(Self { ends, placed })
    }

    pub fn any_vary(&self) -> bool {
        self.ends[3] > self.ends[0]
    }

    /// The word that a path from one of the forces leads to, and its encoding.
    pub fn locate(&self, force: usize, path: &[Step]) -> Option<(usize, Encoding)> {
        let (layout, first) = self.placed.get(force)?;
        let (Step::Name(name), rest) = path.split_first()? else { return None };
        let index = layout.kind.field_names.iter().position(|field| field == name)?;
        match (layout.fields[index], rest) {
            ((Storage::Numbers(encoding), stored), []) => Some((first + stored.word, encoding)),
            ((Storage::Curve, stored), [Step::Name(name)]) if name == "scale" => {
                Some((first + stored.word + 1, Encoding::Floats))
            }
            _ => None,
        }
    }
}

fn store(
    storage: Storage,
    value: &Value,
    block: &mut HeapData,
    word: usize,
    cx: Context<'_>,
) -> Result<(), LoadError> {
    let words = &mut block.words_mut()[word..];
    match (storage, value) {
        (Storage::Numbers(encoding), Value::Numbers(numbers)) => encoding.write(numbers, words),
        (Storage::Numbers(encoding), Value::Number(number)) => encoding.write(&[*number], words),
        (Storage::Numbers(encoding), Value::Flag(flag)) => encoding.write(&[(*flag).into()], words),
        (Storage::Numbers(encoding), _) => encoding.write(&[ABSENT], words),
        (Storage::Curve, value) => {
            let curve = Curve::from_value(value).unwrap_or_default();
            Encoding::Floats.write(&[curve.scale], &mut words[1..]);
            block.point_to(word, curve_samples(&curve));
        }
        (Storage::VectorField, Value::Text(file)) if cx.resources.fields.contains_key(file) => {
            let field = &cx.resources.fields[file];
            block.point_to(
                word,
                Some(cx.policy.require(field, |it| &it.heap_data, VectorField::to_heap_data)?),
            );
        }
        (Storage::VectorField | Storage::Name, _) => {}
    }
    Ok(())
}

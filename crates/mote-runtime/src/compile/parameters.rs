//! Resolves each driven field to where an instance keeps it, so that setting a parameter writes a few words.

use mote_effect::{DrivenField, Emission, Emitter, Repeat, Step};
use smallvec::{SmallVec, smallvec};

use super::{
    encoding::Encoding,
    parent_event::ParentEvent,
    paths::path_word,
    settings::{ParameterBlock, settings_word},
    shape,
};
use crate::resources::Resources;

/// A parameter's bit in a mask. Those past the 63rd share the last bit.
pub(crate) fn parameter_bit(index: usize) -> u64 {
    1 << index.min(63)
}

/// One place that takes a driven field's numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Binding {
    /// Words of the emitter's parameter block on the GPU, from this one on.
    Block(u32, Encoding),
    /// Like `Block`, for the value that the field had one step earlier.
    Previous(u32, Encoding),
    /// Where the schedule measures the distance that the emitter travels.
    Positions,
    /// Words of its full kernel's uniforms.
    FullKernel(u32, Encoding),
    /// The rate, count or spacing of this entry of its emission.
    Amount(usize),
    Lifetime,
    Enabled,
}

#[derive(Debug)]
pub(crate) struct BoundField {
    pub field: DrivenField,
    /// The parameters that drive it.
    pub mask: u64,
    pub bindings: SmallVec<[Binding; 2]>,
}

/// How an emitter takes its effect's parameters.
#[derive(Debug, Default)]
pub(crate) struct EmitterBindings {
    pub fields: Vec<BoundField>,
    /// The parameters that reach its block on the GPU.
    pub block_mask: u64,
    /// The parameters that reach a field with no binding, such as a trail's length, which changes the
    /// pool's layout. A new value for one compiles the emitter again.
    pub recompile_mask: u64,
}

/// What the paths of an emitter's fields are resolved against.
pub(super) struct BindingTargets<'a> {
    pub emitter: &'a Emitter,
    pub block: &'a ParameterBlock,
    pub events: &'a [ParentEvent],
    pub resources: &'a Resources,
}

impl BindingTargets<'_> {
    pub fn bind(&self, fields: &[DrivenField]) -> EmitterBindings {
        let mut bound = EmitterBindings::default();
        for field in fields {
            let mask = field.parameters().fold(0, |mask, index| mask | parameter_bit(index));
            let Some(bindings) = self.locate(&field.path).filter(|_| field.width() <= 4) else {
                bound.recompile_mask |= mask;
                continue;
            };
            if bindings.iter().any(|binding| matches!(binding, Binding::Block(..))) {
                bound.block_mask |= mask;
            }
            bound.fields.push(BoundField { field: field.clone(), mask, bindings });
        }
        bound
    }

    fn locate(&self, path: &[Step]) -> Option<SmallVec<[Binding; 2]>> {
        let (emitter, is_pooled) = (self.emitter, self.emitter.full_kernel.is_none());
        let name = |at: usize| match path.get(at) {
            Some(Step::Name(name)) => name.as_str(),
            _ => "",
        };
        let index = match path.get(1) {
            Some(Step::Index(index)) => *index,
            _ => 0,
        };
        let encoded = |word: usize, encoding| Binding::Block(word as u32, encoding);
        let floats = |word| encoded(word, Encoding::Floats);
        let one = match (name(0), name(1), name(2)) {
            ("enabled", ..) => Binding::Enabled,
            ("look", "color", _) if emitter.look.other_color.is_none() => {
                return Some(smallvec![
                    floats(settings_word!(color)),
                    floats(settings_word!(other_color))
                ]);
            }
            ("look", "color", _) => floats(settings_word!(color)),
            ("look", "other_color", _) => floats(settings_word!(other_color)),
            ("look", "size", _) => floats(settings_word!(size)),
            ("look", "form", "from") => floats(path_word!(beam_start)),
            ("lifetime", ..) if !has_period_from_lifetime(emitter) => {
                return Some(smallvec![floats(settings_word!(lifetime)), Binding::Lifetime]);
            }
            ("emission", _, amount @ ("rate" | "count" | "spacing")) => {
                let event = self.events.iter().find(|event| event.entry == index);
                let on_gpu = event.map(|event| match amount {
                    "rate" => floats(event.row as usize * 4 + ParentEvent::RATE_WORD),
                    _ => {
                        encoded(event.row as usize * 4 + ParentEvent::COUNT_WORD, Encoding::Integer)
                    }
                });
                return Some(on_gpu.into_iter().chain([Binding::Amount(index)]).collect());
            }
            ("full_kernel", "values", uniform) if path.len() == 3 => {
                let kernel =
                    self.resources.kernels.get(&emitter.full_kernel.as_ref()?.compiled_name())?;
                let (word, lanes) = kernel.uniform_words(uniform)?;
                Binding::FullKernel(word as u32, Encoding::Uniform(lanes))
            }
            // A full kernel is given its pose by the CPU, and starts again for the rest, so it is compiled anew.
            _ if !is_pooled => return None,
            ("position", ..) => {
                let previous =
                    Binding::Previous(path_word!(previous_position) as u32, Encoding::Floats);
                let travel = emits_by_distance(emitter).then_some(Binding::Positions);
                let on_gpu = [floats(settings_word!(position)), previous];
                return Some(on_gpu.into_iter().chain(travel).collect());
            }
            ("rotation", ..) => {
                return Some(smallvec![
                    encoded(settings_word!(rotation), Encoding::Rotation),
                    Binding::Previous(path_word!(previous_rotation) as u32, Encoding::Rotation)
                ]);
            }
            // A path is measured after it has been stretched.
            ("scale", ..) if emitter.path.is_some() => return None,
            ("shape", "from", _) => floats(path_word!(segment_start)),
            ("shape", "to", _) => floats(path_word!(segment_end)),
            ("path", "follow", "speed") => floats(path_word!(follow_speed)),
            ("scale", ..) => floats(settings_word!(shape_scale)),
            ("speed", ..) => floats(settings_word!(speed)),
            ("inherit_velocity", ..) => floats(settings_word!(inherit_velocity)),
            ("speed_over_life", "scale", _) => floats(settings_word!(speed_scale)),
            ("shape", field, _) => {
                let (offset, encoding) = shape::locate(field)?;
                encoded(settings_word!(shape_size) + offset, encoding)
            }
            ("forces", ..) => {
                let (word, encoding) = self.block.forces.locate(index, path.get(2..)?)?;
                encoded(word, encoding)
            }
            ("collision", "bounce", _) => floats(settings_word!(bounce)),
            ("collision", "friction", _) => floats(settings_word!(friction)),
            ("collision", "radius", _) => floats(settings_word!(collision_radius)),
            ("neighbors", "radius", _) => floats(settings_word!(neighbor_radius)),
            ("neighbors", "separation", _) => floats(settings_word!(flocking)),
            ("neighbors", "alignment", _) => floats(settings_word!(flocking) + 1),
            ("neighbors", "cohesion", _) => floats(settings_word!(flocking) + 2),
            ("neighbors", "bounce", _) => floats(settings_word!(ball_bounce)),
            ("kernels", _, "values") if path.len() == 4 => {
                let kernel = |at: usize| self.resources.kernels.get(&*emitter.kernels[at].file);
                let rows_before: usize =
                    (0..index).filter_map(kernel).map(|it| it.stack_rows()).sum();
                let (word, lanes) =
                    kernel(index).filter(|it| it.stack_rows() > 0)?.uniform_words(name(3))?;
                encoded(
                    self.block.first_uniform_word + rows_before * 4 + word,
                    Encoding::Uniform(lanes),
                )
            }
            _ => return None,
        };
        Some(smallvec![one])
    }
}

fn emits_by_distance(emitter: &Emitter) -> bool {
    emitter.emission.iter().any(|emission| matches!(emission, Emission::Distance { .. }))
}

/// Whether the times of its births depend on its lifetime, which is a burst's default period.
fn has_period_from_lifetime(emitter: &Emitter) -> bool {
    emitter.emission.iter().any(|emission| {
        matches!(emission, Emission::Burst { period: None, waves, repeat, .. } if *waves > 1 || *repeat != Repeat::Once)
    })
}

/// The mask of the parameters that drive a parent's over-life curves, if `event` holds a copy of those.
pub(super) fn parent_curve_parameters(event: &ParentEvent, fields: &[DrivenField]) -> u64 {
    let is_curve = |field: &&DrivenField| {
        matches!(&field.path[..], [Step::Name(look), Step::Name(name), ..]
            if look == "look" && name.ends_with("_over_life"))
    };
    let copied =
        fields.iter().filter(|it| event.inherit.follows_life() && it.emitter == event.parent);
    let parameters = copied.filter(is_curve).flat_map(|field| field.parameters());
    parameters.fold(0, |mask, index| mask | parameter_bit(index))
}

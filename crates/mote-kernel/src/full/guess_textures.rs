//! Guesses what a host program put in a kernel's read-only textures, and which of its writable ones had a range.

use mote_effect::FullKernel;

use super::{Full, aliases::Aliases, guess_inputs::is_unset, roles::POSITION, tracer::Source};
use crate::names::{has_word, names_random_texture};
use crate::uniforms::{UniformLayout, UniformType};

/// That of the library's texture of random numbers.
const RANDOM_TEXTURE_SIDE: f64 = 128.0;
/// Those of a texel of four floats.
const COLOR_BYTES: u32 = 16;

impl Full {
    /// The textures that are declared `unorm` or `snorm`, and the trails of colours that agents paint and a pass fades by
    /// subtraction, which would fall below 0 in any other format. `None` if the kernel writes no texture of floats.
    pub(super) fn guess_clamped(&self, settings: &FullKernel) -> Option<Vec<String>> {
        self.buffers.iter().find(|it| it.is_float_texture())?;
        let position = Aliases::position(settings);
        let fades = |name: &str| {
            let texture = Aliases::new(Some(name), settings);
            let mut indices = self.all_flows().flat_map(|flow| &flow.indices);
            let mut stores = self.all_flows().flat_map(|flow| flow.assignments_to(name));
            indices.any(|it| texture.has(&it.buffer) && position.are_in(&it.sources))
                && stores.any(|it| it.is_lowered && texture.are_in(&it.sources))
                && self.all_flows().any(|flow| texture.are_set(flow) && position.are_advanced(flow))
                && !position.has(name)
        };
        Some(self.buffer_names(|it| {
            it.is_float_texture()
                && (it.normalized.is_some() || (it.stride == COLOR_BYTES && fades(&it.name)))
        }))
    }

    /// Makes random numbers the default of each texture that is named for them, or that particles take a new place
    /// from by their thread's id. That is noise or a cloud of points, and one white texel would put them all at one point.
    pub(super) fn guess_random_textures(&self, uniforms: &mut UniformLayout) {
        let names = uniforms.list.iter().map(|it| it.field.name.clone());
        let is_texture = |it: &str| {
            uniforms.find(it).is_some_and(|it| matches!(it.shape, UniformType::Texture { .. }))
        };
        let named: Vec<String> =
            names.filter(|it| names_random_texture(it) && is_texture(it)).collect();
        named.iter().for_each(|name| uniforms.default_to_random(name));
        let names = uniforms.list.iter().filter(|it| is_unset(it)).map(|it| it.field.name.clone());
        let sizes = names.filter(|it| has_word(it, "noise") && has_word(it, "resolution res"));
        for name in sizes.filter(|_| !named.is_empty()).collect::<Vec<_>>() {
            uniforms.default_to_numbers(&name, [RANDOM_TEXTURE_SIDE; 4]);
        }
        let is_place = |name: &str| has_word(name, POSITION);
        let births = self.all_flows().flat_map(|flow| &flow.assignments).filter(|it| {
            is_place(&it.member)
                && it.sources.iter().any(Source::is_id)
                && !it.sources.iter().filter_map(Source::member).any(is_place)
        });
        for source in births.flat_map(|it| &it.sources) {
            if let Source::Texture(name) = source
                && !has_word(name, "height heights heightmap depth mask")
            {
                uniforms.default_to_random(name);
            }
        }
    }
}

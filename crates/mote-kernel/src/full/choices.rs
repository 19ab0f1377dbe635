//! The values that each setting of a full kernel may take, for the inspector's dropdowns.

use mote_effect::{Described, FullKernel, Input, Step, Threads};

use super::{
    Full,
    buffers::BufferDeclaration,
    inputs,
    roles::{Role, roles},
};
use crate::uniforms::{UniformLayout, UniformType};

impl Full {
    /// The names that the text at `path` may hold, or `None` if it names nothing in the code.
    pub fn choices(
        &self,
        settings: &FullKernel,
        uniforms: &UniformLayout,
        path: &[Step],
    ) -> Option<Vec<String>> {
        let names = path.iter().filter_map(|step| match step {
            Step::Name(name) => Some(name.as_str()),
            Step::Index(_) => None,
        });
        let pass = match path.get(1) {
            Some(&Step::Index(index)) => settings.passes.get(index),
            _ => None,
        };
        let textures = self.buffer_names(|buffer| buffer.is_texture() && !buffer.is_depth);
        Some(match *names.collect::<Vec<_>>() {
            ["passes", "entry"] => self.entry_names(pass?, settings),
            ["passes", "threads", "of"] if matches!(pass?.threads, Threads::Texels { .. }) => {
                textures
            }
            ["passes", "threads", "of"] if matches!(pass?.threads, Threads::Elements { .. }) => {
                self.buffer_names(|buffer| buffer.stride > 0)
            }
            ["sizes"] => textures,
            ["clamped"] => self.buffer_names(BufferDeclaration::is_float_texture),
            ["passes", "sorts", "key"] | ["counts"] => {
                let buffers = self.buffers.iter().filter(|buffer| !buffer.is_texture());
                buffers.flat_map(BufferDeclaration::integer_names).collect()
            }
            ["passes", "sorts", _] => {
                [vec![String::new()], self.buffer_names(BufferDeclaration::holds_indices)].concat()
            }
            ["start"] => {
                let main = self.buffer_named(settings.particles.buffer.as_deref()?)?;
                [Role::Place, Role::Number].map(|role| self.member_names(main, role)).concat()
            }
            ["passes", "threads", "of"] | ["inputs" | "counts", _, "of"] | ["alive_lists"] => {
                self.buffer_names(|buffer| buffer.has_counter)
            }
            ["dead_list"] => self.buffer_names(BufferDeclaration::holds_indices),
            ["particles", "buffer"] | ["ping_pong", _] | ["lengths" | "cleared"] => {
                self.buffer_names(|buffer| buffer.stride > 0)
            }
            ["particles", field] => {
                let particles = self.guess(settings, uniforms).particles;
                let (_, role, _) =
                    roles(&particles).into_iter().find(|(name, ..)| *name == field)?;
                let main = self.buffer_named(particles.buffer.as_deref()?);
                [
                    vec![String::new()],
                    main.map(|main| self.member_names(main, role)).unwrap_or_default(),
                ]
                .concat()
            }
            _ => return None,
        })
    }

    /// The inputs that a uniform's type can hold, starting with [`Input::Value`].
    pub fn inputs_for(&self, shape: UniformType) -> Vec<Input> {
        let all = Input::choice_kind()
            .variants
            .iter()
            .filter_map(|kind| Input::from_value(&kind.default_value()));
        let lists = self
            .buffer_names(|buffer| buffer.has_counter)
            .into_iter()
            .map(|of| Input::Counter { of });
        let grids =
            self.entries.iter().filter(|it| !it.flow.strides.is_empty()).map(|it| it.name.clone());
        let grouped =
            self.entries.iter().filter(|it| !it.flow.strides.is_empty() || it.shared_bytes > 0);
        let groups = grouped.map(|it| Input::GroupCount { of: it.name.clone() });
        let sized = self.buffer_names(BufferDeclaration::is_texture).into_iter().chain(grids);
        let sizes = sized.flat_map(|of| {
            [
                Input::Width { of: of.clone() },
                Input::Height { of: of.clone() },
                Input::TexelSize { of },
            ]
        });
        let tables = self.buffer_names(|it| it.stride > 0 && !it.is_texture());
        let lengths = tables.into_iter().map(|of| Input::ElementCount { of });
        let plain = all.filter(|it| {
            use Input::*;
            let sorts = self.entries.iter().any(|entry| !entry.flow.operands.flips_id.is_empty());
            match it {
                Counter { .. }
                | ElementCount { .. }
                | Width { .. }
                | Height { .. }
                | TexelSize { .. }
                | GroupCount { .. } => false,
                SortStride | SortSize => sorts,
                _ => true,
            }
        });
        plain
            .chain(lists)
            .chain(lengths)
            .chain(sizes)
            .chain(groups)
            .filter(|input| inputs::fits(input, shape))
            .collect()
    }
}

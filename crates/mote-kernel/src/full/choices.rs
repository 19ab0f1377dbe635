//! The values that each setting of a full kernel may take, for the inspector's dropdowns.

use mote_effect::{Described, FullKernel, Input, Step};

use super::{Full, buffers::BufferDeclaration, inputs, plan::roles};
use crate::uniforms::{Uniform, UniformLayout};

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
        Some(match *names.collect::<Vec<_>>() {
            ["passes", "entry"] => self.entry_names(),
            ["passes", "threads", "of"] | ["inputs", _, "of"] | ["alive_lists"] => {
                self.buffer_names(|buffer| buffer.has_counter)
            }
            ["dead_list"] => self.buffer_names(BufferDeclaration::holds_indices),
            ["particles", "buffer"] | ["ping_pong", _] | ["lengths"] => {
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
    pub fn inputs_for(&self, uniform: &Uniform) -> Vec<Input> {
        let all = Input::choice_kind()
            .variants
            .iter()
            .filter_map(|kind| Input::from_value(&kind.default_value()));
        let lists = self
            .buffer_names(|buffer| buffer.has_counter)
            .into_iter()
            .map(|of| Input::Counter { of });
        let plain = all.filter(|input| !matches!(input, Input::Counter { .. }));
        plain.chain(lists).filter(|input| inputs::fits(input, uniform.shape)).collect()
    }
}

//! What the editor and the engine ask of a full kernel.

use mote_effect::{Described, Fault, FieldPath, FullKernel, Input, Step};

use super::buffers::Buffer;
use super::guess::Role;
use super::plan::roles;
use super::{Entry, Full, Plan, inputs};
use crate::Kernel;

impl Kernel {
    /// A full kernel's entry points, in the order of the source.
    pub fn entries(&self) -> &[Entry] {
        self.full().map_or(&[], |full| &full.entries)
    }

    /// The settings, with a guess for everything that they leave out.
    pub fn guessed(&self, settings: &FullKernel) -> FullKernel {
        self.full().map_or_else(|| settings.clone(), |full| full.guess(settings, &self.uniforms))
    }

    /// Checks the settings against the code. A fault's path starts inside the settings.
    pub fn plan(&self, settings: &FullKernel) -> Result<Plan, Fault> {
        let Some(full) = self.full() else {
            let problem = format!("{} is a hook kernel: it belongs in `kernels`", self.name());
            return Err(Fault::new(FieldPath::default().then("file"), problem));
        };
        full.plan(settings, &self.uniforms, self.language())
    }

    /// The names that the text at `path` within the settings may hold: a dropdown's entries.
    /// An empty name stands for none. The result is `None` for a text that names nothing in the code.
    pub fn choices(&self, settings: &FullKernel, path: &[Step]) -> Option<Vec<String>> {
        let full = self.full()?;
        let names = path.iter().filter_map(|step| match step {
            Step::Name(name) => Some(name.as_str()),
            Step::Index(_) => None,
        });
        Some(match *names.collect::<Vec<_>>() {
            ["passes", "entry"] => full.entry_names(),
            ["passes", "threads", "of"] | ["inputs", _, "of"] | ["alive_lists"] => {
                full.buffer_names(|buffer| buffer.has_counter)
            }
            ["dead_list"] => full.buffer_names(Buffer::holds_indices),
            ["particles", "buffer"] | ["ping_pong", _] | ["lengths"] => {
                full.buffer_names(|buffer| buffer.stride > 0)
            }
            ["particles", field] => {
                let particles = self.guessed(settings).particles;
                let (_, role, _) =
                    roles(&particles).into_iter().find(|(name, ..)| *name == field)?;
                let main = full.buffer_named(particles.buffer.as_deref()?);
                [
                    vec![String::new()],
                    main.map(|main| full.member_names(main, role)).unwrap_or_default(),
                ]
                .concat()
            }
            _ => return None,
        })
    }

    /// The inputs that a uniform's type can hold, starting with [`Input::Value`].
    pub fn inputs_for(&self, uniform: &str) -> Vec<Input> {
        let (Some(full), Some(uniform)) = (self.full(), self.uniforms.find(uniform)) else {
            return Vec::new();
        };
        let all = Input::choice_kind()
            .variants
            .iter()
            .filter_map(|kind| Input::from_value(&kind.default_value()));
        let lists = full
            .buffer_names(|buffer| buffer.has_counter)
            .into_iter()
            .map(|of| Input::Counter { of });
        let plain = all.filter(|input| !matches!(input, Input::Counter { .. }));
        plain.chain(lists).filter(|input| inputs::fits(input, uniform.shape)).collect()
    }
}

impl Full {
    pub(super) fn entry_names(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }

    pub(super) fn buffer_names(&self, wanted: impl Fn(&Buffer) -> bool) -> Vec<String> {
        self.buffers
            .iter()
            .filter(|buffer| wanted(buffer))
            .map(|buffer| buffer.name.clone())
            .collect()
    }

    pub(super) fn member_names(&self, main: usize, role: Role) -> Vec<String> {
        self.drawable(main)
            .into_iter()
            .filter(|(_, member)| role.accepts(member))
            .map(|(name, _)| name)
            .collect()
    }
}

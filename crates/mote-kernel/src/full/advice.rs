//! Finds what a kernel still needs from its host, once every guess is made.

use mote_effect::{Fault, FieldPath, FullKernel, Input, Threads};

use super::{
    Full, data_flow::without_component, guess_inputs::is_unset, guess_start::Aliases,
    names::has_word, tracer::Source,
};
use crate::uniforms::{Uniform, UniformLayout};

impl Full {
    pub(crate) fn unset_uniforms<'a>(
        &self,
        settings: &FullKernel,
        uniforms: &'a UniformLayout,
    ) -> Vec<&'a Uniform> {
        let flows = self.flows(settings);
        let read: std::collections::BTreeSet<&str> =
            flows.iter().flat_map(|it| it.0.uniforms()).collect();
        let is_left = |uniform: &&Uniform| {
            let name = uniform.field.name.as_str();
            let is_filled = |(key, input): (&String, &Input)| {
                *input != Input::Value && (key == name || without_component(key) == name)
            };
            read.contains(name)
                && uniform.shape.width() > 0
                && is_unset(uniform)
                && !uniform.is_hidden()
                && !settings.values.contains_key(name)
                && !settings.inputs.iter().any(is_filled)
        };
        uniforms.list.iter().filter(is_left).collect()
    }

    pub(crate) fn advice(&self, settings: &FullKernel, uniforms: &UniformLayout) -> Vec<Fault> {
        let mut advice = Vec::new();
        let mut advise = |field: &str, problem| {
            advice.push(Fault::new(FieldPath::default().then(field), problem))
        };
        let flows = self.flows(settings);
        for uniform in self.unset_uniforms(settings, uniforms) {
            let name = &uniform.field.name;
            let bounds_threads = flows.iter().flat_map(|it| &it.0.bounds).any(|(bound, other)| {
                without_component(bound) == name
                    && other.iter().all(|it| !matches!(it, Source::Member(_)))
                    && other.contains(&Source::Thread(0))
            });
            if bounds_threads || has_word(name, "time dt clock lifetime life duration count num") {
                advise(
                    "file",
                    format!("`{name}` stays 0: give it a value, or choose an input for it"),
                );
            }
        }
        for pass in settings.passes.iter().filter(|pass| pass.threads == Threads::Capacity) {
            let Some(entry) = self.entry_of(pass, settings).map(|index| &self.entries[index])
            else {
                continue;
            };
            if entry.flow.indices.iter().any(|it| it.1.contains(&Source::Thread(1)))
                && entry.flow.strides.is_empty()
                && entry.group_size[1] > 1
            {
                let problem = "reads its thread's Y, but its groups lie along X: give its size as a `Grid` or as `Groups`";
                advise("passes", format!("`{}` {problem}", entry.name));
            }
        }
        let position = settings.particles.position.as_deref().unwrap_or_default();
        let aliases = Aliases::new(Some(position), settings);
        let is_filled = settings.start.iter().any(|start| start.contains_key(position));
        if is_filled && flows.iter().all(|(flow, _)| aliases.assignments(flow).next().is_none()) {
            advise(
                "particles",
                format!("no pass changes `{position}`, so the particles never move"),
            );
        }
        advice
    }
}

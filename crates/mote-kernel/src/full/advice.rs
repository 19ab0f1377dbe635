//! Finds what a kernel still needs from its host, once every guess is made.

use mote_effect::{Fault, FieldPath, FullKernel, Input, MovedBy, Threads};
use naga::ScalarKind;

use super::roles::has_velocity;
use super::{
    Full,
    aliases::Aliases,
    data_flow::{DataFlow, without_component},
    guess_inputs::is_unset,
    roles::roles,
    tracer::Source,
};
use crate::names::has_word;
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
                && !matches!(uniform.field.default, mote_effect::Value::Flag(_))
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
            let is_it = |own: &str| without_component(own) == name;
            let divides = flows.iter().any(|(flow, _)| {
                flow.operands.divisors.iter().filter_map(Source::uniform).any(is_it)
            });
            let strides = flows
                .iter()
                .flat_map(|it| &it.0.strides)
                .flat_map(|it| &it.uniforms)
                .any(|it| is_it(it));
            // Only a loop whose counter indexes a buffer does any work that an artist would miss.
            let bounds_loop = flows.iter().any(|(flow, _)| {
                let counters = flow.bounds.iter().filter(|it| is_it(&it.0)).map(|it| &it.1);
                let mut counters = counters.filter(|it| !it.iter().any(Source::varies));
                counters.any(|it| flow.indices.iter().any(|index| !index.sources.is_disjoint(it)))
            });
            let usage = match () {
                _ if divides => ", and the code divides by it",
                _ if strides => ", and it is the stride of an index",
                _ if bounds_loop => ", and it bounds a loop",
                _ if bounds_threads => "",
                _ if has_word(name, "time dt clock lifetime life duration count num amount") => "",
                _ => continue,
            };
            advise(
                "file",
                format!("`{name}` stays 0{usage}: give it a value, or choose an input for it"),
            );
        }
        let sorts_itself = settings.inputs.values().any(|input| *input == Input::SortStride);
        if sorts_itself && !settings.capacity.is_power_of_two() {
            let power = settings.capacity.next_power_of_two();
            advise("capacity", format!("its bitonic sort needs a power of two, such as {power}"));
        }
        for pass in settings.passes.iter().filter(|pass| pass.threads == Threads::Capacity) {
            let Some(entry) = self.entry_of(pass, settings).map(|index| &self.entries[index])
            else {
                continue;
            };
            if entry.flow.indexes_by(1)
                && entry.flow.strides.iter().all(|it| it.is_one())
                && entry.group_size[1] > 1
            {
                let problem = "reads its thread's Y, but its groups lie along X: give its size as a `Grid` or as `Groups`";
                advise("passes", format!("`{}` {problem}", entry.name));
            }
        }
        let position = settings.particles.position.as_deref().unwrap_or_default();
        let aliases = Aliases::new(Some(position), settings);
        let is_filled = settings.start.iter().any(|start| start.contains_key(position));
        let has_velocity = has_velocity(settings);
        if settings.moved_by == Some(MovedBy::Velocity) {
            if !has_velocity {
                advise("moved_by", "it needs a `velocity` in `particles`".to_owned());
            }
        } else if is_filled
            && flows.iter().all(|(flow, _)| aliases.assignments(flow).next().is_none())
        {
            advise(
                "particles",
                format!("no pass changes `{position}`, so the particles never move"),
            );
        }
        let unset = if is_filled { self.unset_members(settings) } else { Vec::new() };
        if !unset.is_empty() {
            let problem = "the passes read these members, which nothing sets, so they stay 0";
            advise("start", format!("{problem}: `{}`", unset.join("`, `")));
        }
        self.overwritten_results(settings).into_iter().for_each(|it| advise("passes", it));
        self.missing_images(settings, uniforms).into_iter().for_each(|it| advise("file", it));
        if let Some(problem) = self.sparse_start(settings, uniforms) {
            advise("capacity", problem);
        }
        advice
    }

    /// The floats of each particle that move it, and that neither a pass nor `start` gives a value.
    fn unset_members(&self, settings: &FullKernel) -> Vec<String> {
        let main = self.main_buffer(settings);
        let Some(main) = main else { return Vec::new() };
        let (flows, start) = (self.flows(settings), settings.start.clone().unwrap_or_default());
        let motion = Aliases::motion(settings);
        let is_unset = |name: &String| {
            let member = Aliases::new(Some(name), settings);
            let moves = |(flow, _): &(&DataFlow, bool)| {
                motion.iter().flat_map(|it| it.assignments(flow)).any(|it| member.are_in(it))
            };
            flows.iter().any(moves)
                && flows.iter().all(|(flow, _)| member.stores(flow).next().is_none())
                && start
                    .keys()
                    .flat_map(|key| key.split(','))
                    .all(|key| without_component(key) != name)
                && roles(&settings.particles).iter().all(|role| role.2 != Some(name))
        };
        let floats =
            self.buffers[main].members.iter().filter(|it| it.lanes.scalar == ScalarKind::Float);
        floats.map(|member| self.name_in(main, main, member)).filter(is_unset).collect()
    }
}

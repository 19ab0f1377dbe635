//! Finds the passes whose result another overwrites before anything has read it.

use mote_effect::{FullKernel, Pass, When};

use super::{EntryPoint, Full, aliases::Aliases, tracer::Source};

impl Full {
    /// A message for each such pass. Its host ran only one of the two, or bound another buffer to the name for each.
    pub(super) fn overwritten_results(&self, settings: &FullKernel) -> Vec<String> {
        let steps: Vec<_> =
            self.passes(settings).filter(|(pass, _)| pass.when == When::EachStep).collect();
        let lost = |at: usize| {
            let result = self.only_result(steps[at].1)?;
            let names = Aliases::new(Some(&self.buffers[result].name), settings);
            let uses_it = |entry: &EntryPoint| {
                entry.uses.iter().any(|it| names.has(&self.buffers[it.buffer].name))
            };
            let next = *steps[at + 1..].iter().find(|(_, entry)| uses_it(entry))?;
            Some(format!(
                "`{}` overwrites what `{}` put in `{}`: keep one of them, or give each its own name in the code if the host bound two resources to this one",
                next.1.name,
                steps[at].1.name,
                self.overwritten_buffer(steps[at], next, settings)?
            ))
        };
        (0..steps.len()).filter_map(lost).collect()
    }

    /// The name of the first pass's only result, if the second replaces all of that unread.
    pub(super) fn overwritten_buffer(
        &self,
        first: (&Pass, &EntryPoint),
        second: (&Pass, &EntryPoint),
        settings: &FullKernel,
    ) -> Option<&str> {
        let buffer = &self.buffers[self.only_result(first.1)?];
        let names = Aliases::new(Some(&buffer.name), settings);
        let only_clears =
            !first.1.flow.assignments.iter().flat_map(|it| &it.sources).any(Source::varies);
        let is_read = (0..self.buffers.len())
            .any(|it| names.has(&self.buffers[it].name) && second.1.reads(it));
        let is_lost = (&first.0.threads, &first.0.when) == (&second.0.threads, &second.0.when)
            && second.1.flow.coverage.is_whole(buffer);
        (is_lost && !is_read && !only_clears).then_some(&buffer.name)
    }

    /// The buffer that an entry point writes, if there is only one.
    pub(super) fn only_result(&self, entry: &EntryPoint) -> Option<usize> {
        let mut written = (0..self.buffers.len()).filter(|&it| entry.writes(it));
        written.next().filter(|_| written.next().is_none())
    }
}

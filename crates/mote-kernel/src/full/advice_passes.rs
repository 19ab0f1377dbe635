//! Finds the passes whose result another overwrites before anything has read it.

use mote_effect::{FullKernel, Pass, When};

use super::{EntryPoint, Full, aliases::Aliases, tracer::Source};

impl Full {
    /// A message for each such pass. Its host ran only one of the two, or bound another buffer to the name for each.
    pub(super) fn overwritten_results(&self, settings: &FullKernel) -> Vec<String> {
        let steps = settings.passes.iter().filter(|pass| pass.when == When::EachStep);
        let steps: Vec<(&Pass, &EntryPoint)> = steps
            .filter_map(|pass| Some((pass, &self.entries[self.entry_of(pass, settings)?])))
            .collect();
        let lost = |at: usize| {
            let (pass, entry) = steps[at];
            let mut written = (0..self.buffers.len()).filter(|&it| entry.writes(it));
            let result = written.next().filter(|_| written.next().is_none())?;
            let buffer = &self.buffers[result];
            let names = Aliases::new(Some(&buffer.name), settings);
            let aliases =
                || (0..self.buffers.len()).filter(|&it| names.has(&self.buffers[it].name));
            let (next_pass, next) =
                steps[at + 1..].iter().find(|(_, it)| aliases().any(|own| it.touches(own)))?;
            let only_clears =
                !entry.flow.assignments.iter().flat_map(|it| &it.sources).any(Source::varies);
            let is_lost = next_pass.threads == pass.threads
                && next.flow.coverage.is_whole(buffer)
                && !aliases().any(|own| next.reads(own));
            (is_lost && !only_clears).then(|| {
                format!(
                    "`{}` overwrites what `{}` put in `{}`: keep one of them, or give each its own name in the code if the host bound two resources to this one",
                    next.name, entry.name, buffer.name
                )
            })
        };
        (0..steps.len()).filter_map(lost).collect()
    }
}

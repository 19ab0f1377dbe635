//! Full kernels: what their code declares, what Mote guesses from it, and the plan that runs them.

mod buffers;
mod choices;
mod entry;
mod guess;
mod inputs;
mod names;
mod plan;
mod usage_analysis;

use mote_effect::FullKernel;

use self::buffers::BufferDeclaration;
pub use self::entry::{ENTRY_POINT, EntryPoint};
pub use self::inputs::{Count, CountInput, StepValues};
pub use self::plan::{
    Drawn, ExecutionPlan, Extent, List, MemberLayout, PassBinding, PlannedPass, Store,
};
use self::usage_analysis::UsageAnalysis;
use crate::{
    KernelKind, Language, Program,
    checked::CheckedModule,
    source::{Origin, SourceFault},
    uniforms::UniformLayout,
};

/// As many as an effect may list in `passes`.
const MAX_ENTRY_POINTS: usize = 64;

/// Refuses the first entry point past the limit, given where each is named.
pub fn refuse_too_many_entries(
    mut origins: impl Iterator<Item = Origin>,
) -> Result<(), SourceFault> {
    let problem = format!("a kernel may have at most {MAX_ENTRY_POINTS} entry points");
    origins.nth(MAX_ENTRY_POINTS).map_or(Ok(()), |origin| Err(SourceFault::new(origin, problem)))
}

#[derive(Debug, Default)]
pub(crate) struct Full {
    pub entries: Vec<EntryPoint>,
    /// The buffers that an entry point uses.
    buffers: Vec<BufferDeclaration>,
    /// The names of the buffers that no entry point uses.
    unused: Vec<String>,
    usage: UsageAnalysis,
}

impl Full {
    pub fn new(
        programs: &[Program],
        language: Language,
        uniforms: &mut UniformLayout,
        warnings: &mut Vec<SourceFault>,
    ) -> Result<Self, SourceFault> {
        let mut full = Self::default();
        let check = |program| CheckedModule::new(program, KernelKind::Full);
        let checked: Vec<CheckedModule<'_>> =
            programs.iter().map(check).collect::<Result<_, _>>()?;
        refuse_too_many_entries(checked.iter().flat_map(|checked| {
            checked.module.entry_points.iter().map(|entry| checked.label(&entry.name).origin)
        }))?;
        // Every entry point binds the same rows, so all the uniforms must be known first.
        let reflect = |checked| uniforms.reflect(checked, warnings);
        let accesses: Vec<_> = checked.iter().map(reflect).collect::<Result<_, _>>()?;
        for (checked, access) in checked.iter().zip(&accesses) {
            full.usage.analyze(checked, language);
            for index in 0..checked.module.entry_points.len() {
                full.entries.push(EntryPoint::new(
                    checked,
                    index,
                    access,
                    uniforms.rows(),
                    &mut full.buffers,
                )?);
            }
        }
        let labels = programs.iter().flat_map(|program| program.labels.values());
        let unused = labels.filter(|label| {
            !label.buffer_type.is_empty() && full.buffer_named(&label.name).is_none()
        });
        full.unused = unused.map(|label| label.name.clone()).collect();
        full.usage.names_step = uniforms.list.iter().any(inputs::names_step);
        full.warn(uniforms, warnings);
        Ok(full)
    }

    fn buffer_named(&self, name: &str) -> Option<usize> {
        self.buffers.iter().position(|buffer| buffer.name == name)
    }

    fn entry_names(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }

    fn buffer_names(&self, wanted: impl Fn(&BufferDeclaration) -> bool) -> Vec<String> {
        self.buffers
            .iter()
            .filter(|buffer| wanted(buffer))
            .map(|buffer| buffer.name.clone())
            .collect()
    }

    fn is_written(&self, buffer: usize) -> bool {
        self.entries.iter().any(|entry| entry.writes(buffer))
    }

    fn warn(&self, uniforms: &UniformLayout, warnings: &mut Vec<SourceFault>) {
        let guessed = self.guess(&FullKernel::default(), uniforms);
        if guessed.particles.position.as_deref().is_none_or(str::is_empty) {
            let message = "no buffer of particles with a position was found: nothing is drawn \
                           unless an effect names one in `particles`";
            warnings.push(SourceFault::new(Origin::TOP, message));
        }
        let pairs = guessed.ping_pong.iter().flatten().map(|pair| &pair.read);
        let filled: Vec<&String> = pairs.chain(guessed.dead_list.iter().flatten()).collect();
        for (index, BufferDeclaration { name, origin, .. }) in self.buffers.iter().enumerate() {
            if !self.is_written(index) && !filled.contains(&name) {
                let message = format!("no entry point writes `{name}`, so it holds only zeros");
                warnings.push(SourceFault::new(*origin, message));
            }
        }
    }
}

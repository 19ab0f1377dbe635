//! Full kernels: what their code declares, what Mote guesses from it, and the plan that runs them.

mod advice;
mod advice_inputs;
mod advice_passes;
mod aliases;
mod alternatives;
mod bounds;
mod buffers;
mod camera;
mod choices;
mod coverage;
mod data_flow;
mod depth_tests;
mod entry;
mod gravity;
mod guards;
mod guess;
mod guess_camera;
mod guess_cells;
mod guess_cleared;
mod guess_counts;
mod guess_inputs;
mod guess_inputs_by_use;
mod guess_lengths;
mod guess_links;
mod guess_lists;
mod guess_particles;
mod guess_passes;
mod guess_place;
mod guess_scales;
mod guess_sorts;
mod guess_start;
mod guess_substeps;
mod guess_textures;
mod guess_threads;
mod initial_data;
mod inputs;
mod limits;
mod members;
mod operands;
mod pass_order;
mod per_particle;
mod plan;
mod plan_inputs;
mod plan_members;
mod plan_passes;
mod plan_sorts;
mod plan_stores;
mod rates;
mod roles;
mod scatter;
mod self_start;
mod sheet;
mod strides;
mod tracer;
mod usage_analysis;

use std::{collections::VecDeque, sync::Mutex};

use mote_effect::{FullKernel, Pass};

pub use self::bounds::GUARD_ELEMENTS;
use self::buffers::BufferDeclaration;
pub use self::camera::CameraValues;
pub use self::entry::{ENTRY_POINT, EntryPoint};
pub use self::inputs::{BufferCount, Count, CountInput, StepValues};
pub use self::members::{Drawn, MemberLayout, StartValue};
pub use self::plan::{
    DEPTH_SIDE, ExecutionPlan, Extent, List, PassBinding, PlannedPass, PlannedSort, Store,
};
pub use self::plan_sorts::bitonic_stages;
pub use self::scatter::ScatterRegion;
pub use self::sheet::Sheet;
use self::usage_analysis::UsageAnalysis;
pub use crate::names::{
    names_depth_buffer, names_normal_buffer, names_one_state, names_projection,
};
pub use crate::uniforms::SIZE_PREFIX;
use crate::{
    KernelKind, Language, Program,
    checked::CheckedModule,
    source::{Origin, SourceFault},
    uniforms::UniformLayout,
};

/// As many as an effect may list in `passes`.
const MAX_ENTRY_POINTS: usize = 64;

const NO_PARTICLES: &str = "no buffer of particles with a position was found";
const NOT_WRITTEN: &str = "no entry point writes";

/// Whether a warning about one file holds for a kernel with these settings. One file of several may
/// well have no particles, or only read what another writes.
pub fn warning_holds(warning: &str, settings: &FullKernel) -> bool {
    let is_alone = settings.other_files().is_empty();
    match warning {
        _ if warning.starts_with(NO_PARTICLES) => is_alone && settings.particles.position.is_none(),
        _ => is_alone || !warning.starts_with(NOT_WRITTEN),
    }
}

/// Refuses the first entry point past the limit, given where each is named.
pub fn refuse_too_many_entries(
    mut origins: impl Iterator<Item = Origin>,
) -> Result<(), SourceFault> {
    let problem = format!("a kernel may have at most {MAX_ENTRY_POINTS} entry points");
    origins.nth(MAX_ENTRY_POINTS).map_or(Ok(()), |origin| Err(SourceFault::new(origin, problem)))
}

/// The number of a pass's file in a joined kernel. The kernel's own is 0.
fn file_number(pass: &Pass, settings: &FullKernel) -> usize {
    let mut others = settings.other_files().into_iter();
    others.position(|(_, file)| Some(file) == pass.file.as_deref()).map_or(0, |index| index + 1)
}

#[derive(Debug, Default)]
pub(crate) struct Full {
    pub entries: Vec<EntryPoint>,
    /// The buffers that an entry point uses.
    buffers: Vec<BufferDeclaration>,
    /// The names of the buffers that no entry point uses.
    unused: Vec<String>,
    usage: UsageAnalysis,
    /// The settings that were last guessed for, each with its result, from the latest.
    last_guesses: Mutex<VecDeque<(FullKernel, FullKernel)>>,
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
            let points = checked.module.entry_points.iter().enumerate();
            for (index, _) in points.filter(|(_, it)| it.stage == naga::ShaderStage::Compute) {
                full.entries.push(EntryPoint::new(
                    checked,
                    index,
                    access,
                    uniforms.rows(),
                    language,
                    &mut full.buffers,
                )?);
            }
        }
        buffers::find_split_vectors(&mut full.buffers);
        let labels = programs.iter().flat_map(|program| program.labels.values());
        let unused = labels.filter(|label| {
            !label.buffer_type.is_empty() && full.buffer_named(&label.name).is_none()
        });
        full.unused = unused.map(|label| label.name.clone()).collect();
        full.usage.names_step = uniforms.list.iter().any(guess_inputs::names_step);
        full.guess_random_textures(uniforms);
        guess_inputs::default_quaternions(uniforms);
        full.warn(uniforms, warnings);
        Ok(full)
    }

    fn buffer_named(&self, name: &str) -> Option<usize> {
        self.buffers.iter().position(|buffer| buffer.name == name)
    }

    /// The index of a pass's entry point.
    fn entry_of(&self, pass: &Pass, settings: &FullKernel) -> Option<usize> {
        let file = file_number(pass, settings);
        self.entries.iter().position(|entry| entry.file == file && entry.name == pass.entry)
    }

    /// The entry points of the file that a pass names.
    fn entry_names(&self, pass: &Pass, settings: &FullKernel) -> Vec<String> {
        let own = self.entries.iter().filter(|entry| entry.file == file_number(pass, settings));
        own.map(|entry| entry.name.clone()).collect()
    }

    fn buffer_names(&self, wanted: impl Fn(&BufferDeclaration) -> bool) -> Vec<String> {
        self.buffers
            .iter()
            .filter(|buffer| wanted(buffer))
            .map(|buffer| buffer.name.clone())
            .collect()
    }

    /// The data flow of every entry point, whether a pass runs it or not.
    fn all_flows(&self) -> impl Iterator<Item = &data_flow::DataFlow> + Clone {
        self.entries.iter().map(|entry| &entry.flow)
    }

    /// The buffer of the particles.
    fn main_buffer(&self, settings: &FullKernel) -> Option<usize> {
        self.buffer_named(settings.particles.buffer.as_deref()?)
    }

    /// Each pass with its entry point.
    fn passes<'a, 'b>(
        &'a self,
        settings: &'b FullKernel,
    ) -> impl Iterator<Item = (&'b Pass, &'a EntryPoint)> + Clone {
        settings
            .passes
            .iter()
            .filter_map(|pass| Some((pass, &self.entries[self.entry_of(pass, settings)?])))
    }

    /// Whether a buffer has the particles, under either name of a pair.
    fn holds_particles(&self, buffer: usize, settings: &FullKernel) -> bool {
        aliases::Aliases::particles(settings).has(&self.buffers[buffer].name)
    }

    /// Each buffer that [holds the particles](Self::holds_particles).
    fn particle_buffers(&self, settings: &FullKernel) -> impl Iterator<Item = usize> {
        (0..self.buffers.len()).filter(|&it| self.holds_particles(it, settings))
    }

    fn writes_particles(&self, entry: &EntryPoint, settings: &FullKernel) -> bool {
        self.particle_buffers(settings).any(|it| entry.writes(it))
    }

    fn is_written(&self, buffer: usize) -> bool {
        self.entries.iter().any(|entry| entry.writes(buffer))
    }

    fn warn(&self, uniforms: &UniformLayout, warnings: &mut Vec<SourceFault>) {
        let guessed = self.guess(&FullKernel::default(), uniforms);
        if guessed.particles.position.as_deref().is_none_or(str::is_empty)
            && !self.buffers.iter().any(BufferDeclaration::is_texture)
        {
            let message = format!(
                "{NO_PARTICLES}: nothing is drawn unless an effect names one in `particles`"
            );
            warnings.push(SourceFault::new(Origin::TOP, message));
        }
        let pairs = guessed.ping_pong.iter().flatten().map(|pair| &pair.read);
        let sorts = || guessed.passes.iter().flat_map(|pass| &pass.sorts);
        let sorted = sorts().flat_map(|sort| [&sort.order, &sort.starts]);
        let counts = guessed.counts.iter().flatten().map(|(name, _)| name);
        let filled: Vec<&String> =
            pairs.chain(guessed.dead_list.iter().flatten()).chain(sorted).chain(counts).collect();
        for entry in self.entries.iter().filter(|it| self.is_unknown_sort(it)) {
            let message = format!(
                "`{}` is one stage of a sort that Mote cannot run, so it is left out unless an effect lists it in `passes`",
                entry.name
            );
            warnings
                .extend(sorts().next().is_none().then(|| SourceFault::new(Origin::TOP, message)));
        }
        let all = FullKernel { passes: self.guess_passes(&guessed, uniforms), ..guessed.clone() };
        for pass in &all.passes {
            warnings.extend(self.reason_to_leave_out(pass, &all).map(|reason| {
                let outcome = "so it is left out unless an effect lists it in `passes`";
                SourceFault::new(Origin::TOP, format!("`{}` {reason}, {outcome}", pass.entry))
            }));
        }
        let started = guessed.start.iter().flatten().filter_map(|(name, _)| name.split('.').next());
        let started: Vec<&str> = started.collect();
        for (index, buffer @ BufferDeclaration { name, origin, .. }) in
            self.buffers.iter().enumerate()
        {
            if !(self.is_written(index)
                || filled.contains(&name)
                || guessed.particles.buffer.as_ref() == Some(name)
                || buffer.is_depth)
            {
                let outcome = match started.contains(&&**name) {
                    true if self.is_filled_elsewhere(index) => {
                        "Mote lists every slot in it: an effect can change that in `start`"
                    }
                    true if !buffer.holds_structs() && self.is_parallel(index, &guessed) => {
                        continue;
                    }
                    true => "Mote guesses what it holds: an effect can change that in `start`",
                    false => "it holds only zeros unless an effect fills it in `start`",
                };
                warnings.push(SourceFault::new(
                    *origin,
                    format!("{NOT_WRITTEN} `{name}`, so {outcome}"),
                ));
            }
        }
    }
}

//! A full kernel with its settings, checked against the device and built.

use std::{
    collections::HashMap,
    fmt::Write,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use glam::Vec3;
use mote_effect::{Emitter, FullKernel};
use mote_kernel::{
    DEBUG_WORDS, Kernel, Row,
    full::{Drawn, ENTRY_POINT, Entry, List, Plan},
};
use naga::ScalarKind;

use super::{LoadError, Work, textures::texture_layout};
use crate::{
    memory::Table,
    records::{PAGE_SLOTS, ROW_BYTES},
    step::{Stage, shaders},
    wiring::{self, Slot},
};

/// The export pass's storage buffers, before the kernel's own.
const EXPORT_SLOTS: [Slot; 5] = [Slot::Write, Slot::Read, Slot::Read, Slot::Read, Slot::Write];
/// Pipelines are kept up to this number, so that an edit to a setting builds nothing.
const KEPT_PIPELINES: usize = 256;

/// A stage, or why the driver refused it.
type Built = Result<Stage, String>;

/// Stages by their WGSL. Clones share them.
#[derive(Clone, Debug, Default)]
pub(super) struct Stages(Arc<Mutex<HashMap<String, Arc<OnceLock<Built>>>>>);

impl Stages {
    fn cell(&self, key: String) -> Arc<OnceLock<Built>> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cells.len() >= KEPT_PIPELINES && !cells.contains_key(&key) {
            cells.clear();
        }
        cells.entry(key).or_default().clone()
    }
}

#[derive(Debug)]
pub(crate) struct FullProgram {
    pub kernel: Arc<Kernel>,
    pub plan: Plan,
    /// The emitter's scale, which is part of the transform that the kernel sees.
    pub stretch: Vec3,
    /// Whether a particle stays in one slot, as it does not in a buffer that is itself a list.
    pub keeps_slots: bool,
    /// There is at least one, as a binding needs.
    pub rows: Vec<Row>,
    pub textures: Option<wgpu::BindGroup>,
    /// In the order of the kernel's entry points.
    pub entries: Vec<Stage>,
    /// `None` if nothing is drawn.
    pub export: Option<Stage>,
}

impl FullProgram {
    pub(super) fn new(
        emitter: &Emitter,
        kernel: &Arc<Kernel>,
        settings: &FullKernel,
        work: &Work<'_>,
    ) -> Result<Self, LoadError> {
        let (emitter, stretch) = (&emitter.name, super::vector(emitter.scale));
        let refused = |cause| LoadError::Refused { emitter: emitter.to_owned(), cause };
        let plan = kernel.plan(settings);
        let plan = plan.map_err(|fault| {
            LoadError::Invalid(format!("emitter {emitter:?}: full_kernel.{fault}"))
        })?;
        let device = &work.loader.device;
        check_limits(device, kernel, &plan).map_err(refused)?;
        let mut packed = kernel.pack(&settings.values);
        packed.rows.resize(packed.rows.len().max(1), Row::default());
        let textures = work.kernel_textures(&packed.textures)?;

        let has_debug = !kernel.debug_sites().is_empty();
        let kinds: Vec<_> = packed.textures.iter().map(std::mem::discriminant).collect();
        let entry = |entry: &Entry| {
            let cell = work.loader.full_stages.cell(format!("{kinds:?}{has_debug}{}", entry.wgsl));
            let build = || {
                build_entry(
                    device,
                    kernel.name(),
                    entry,
                    has_debug,
                    texture_layout(device, &packed.textures).as_ref(),
                )
            };
            work.haste.once(&cell, build)?.clone().map_err(refused)
        };
        let entries = kernel.entries().iter().map(entry).collect::<Result<_, _>>()?;

        let keeps_slots =
            plan.drawn.stores.first().is_none_or(|&store| plan.stores[store].list != List::Alive);
        let mut export = None;
        if !plan.drawn.stores.is_empty() {
            let sources =
                export_sources(&plan.drawn, keeps_slots).expect("a string takes any text");
            let slots = [&EXPORT_SLOTS[..], &vec![Slot::Read; plan.drawn.stores.len()]].concat();
            let files = [shaders::FULL_EXPORT, &[&sources]].concat();
            let build = || {
                wiring::checked(device, || Stage::all(device, &files, ["export_particles"], &slots))
                    .map(|[stage]| stage)
            };
            export = Some(
                work.haste
                    .once(&work.loader.full_stages.cell(sources.clone()), build)?
                    .clone()
                    .map_err(refused)?,
            );
        }
        Ok(Self {
            kernel: kernel.clone(),
            plan,
            stretch,
            keeps_slots,
            rows: packed.rows,
            textures,
            entries,
            export,
        })
    }

    /// Refuses a capacity that the pool could never hold, at `streams` rows a page.
    pub(super) fn check_pool(
        &self,
        emitter: &str,
        streams: u32,
        work: &Work<'_>,
    ) -> Result<(), LoadError> {
        let most = Table::most_bytes(&work.loader.device).min(u32::MAX.into())
            / ROW_BYTES
            / u64::from(streams)
            * u64::from(PAGE_SLOTS);
        if u64::from(self.slots()) <= most {
            return Ok(());
        }
        let cause = format!(
            "this GPU cannot draw {} of its particles: lower the capacity to {most} or less",
            self.slots()
        );
        Err(LoadError::Refused { emitter: emitter.to_owned(), cause })
    }

    /// The pool slots that a run needs.
    pub fn slots(&self) -> u32 {
        if self.export.is_some() { self.plan.capacity } else { 0 }
    }

    pub fn debug_bytes(&self) -> u64 {
        (self.kernel.debug_sites().len() * DEBUG_WORDS * 4) as u64
    }

    /// Whether the buffers that `old` filled still mean the same. New code for the reset calls for a new one.
    pub fn continues(&self, old: &Self) -> bool {
        fn reset_code(program: &FullProgram) -> impl Iterator<Item = &str> {
            let passes = program.plan.passes.iter().filter(|pass| pass.at_reset);
            passes.map(|pass| program.kernel.entries()[pass.entry].wgsl.as_str())
        }
        self.plan.capacity == old.plan.capacity
            && self.plan.stores == old.plan.stores
            && self.plan.drawn == old.plan.drawn
            && reset_code(self).eq(reset_code(old))
    }
}

fn check_limits(device: &wgpu::Device, kernel: &Kernel, plan: &Plan) -> Result<(), String> {
    let limits = device.limits();
    let within = |what: String, needed: u64, most: u64, unit: &str| match needed <= most {
        true => Ok(()),
        false => Err(format!("{what} needs {needed} {unit}, and this GPU allows {most}")),
    };
    for store in &plan.stores {
        let most = Table::most_bytes(device);
        let fitting = most / store.bytes.div_ceil(store.length.into()).max(1);
        let what = format!("`{}`, with {} elements,", store.name, store.length);
        let problem = within(what, store.bytes, most, "bytes in one buffer");
        problem.map_err(|problem| format!("{problem}: lower the capacity to {fitting} or less"))?;
    }
    let most_buffers = limits.max_storage_buffers_per_shader_stage.into();
    for entry in kernel.entries() {
        let what = || format!("`{}` in {}", entry.name, kernel.name());
        let sides = [
            limits.max_compute_workgroup_size_x,
            limits.max_compute_workgroup_size_y,
            limits.max_compute_workgroup_size_z,
        ];
        within(
            what(),
            entry.group_threads().into(),
            limits.max_compute_invocations_per_workgroup.into(),
            "threads in a group",
        )?;
        for ((size, most), axis) in entry.group_size.into_iter().zip(sides).zip(["X", "Y", "Z"]) {
            within(what(), size.into(), most.into(), &format!("threads along {axis}"))?;
        }
        within(
            what(),
            entry.shared_bytes.into(),
            limits.max_compute_workgroup_storage_size.into(),
            "bytes of shared memory",
        )?;
        let buffers = entry.buffer_count() + usize::from(!kernel.debug_sites().is_empty());
        within(what(), buffers as u64, most_buffers, "buffers and counters")?;
    }
    let most_drawn = most_buffers.saturating_sub(EXPORT_SLOTS.len() as u64);
    within("what is drawn".to_owned(), plan.drawn.stores.len() as u64, most_drawn, "buffers")
}

fn build_entry(
    device: &wgpu::Device,
    file: &str,
    entry: &Entry,
    has_debug: bool,
    textures: Option<&wgpu::BindGroupLayout>,
) -> Built {
    wiring::checked(device, || {
        let label = format!("{file} {}", entry.name);
        let buffers = vec![Slot::Write; entry.buffer_count() + usize::from(has_debug)];
        let layout = Stage::layout(device, &label, &[&[Slot::Uniform], &*buffers].concat());
        let groups: Vec<_> = [&layout].into_iter().chain(textures).collect();
        // Unlike Mote's own shaders, a kernel may count on shared memory that starts zeroed.
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&wiring::pipeline_layout(device, &label, &groups)),
            module: &wiring::module(device, &label, &[&entry.wgsl]),
            entry_point: Some(ENTRY_POINT),
            compilation_options: Default::default(),
            cache: None,
        });
        Stage { label: ENTRY_POINT, layout, pipeline, threads: crate::records::GROUP_THREADS }
    })
}

/// What `shaders/full/export.wgsl` leaves to be declared.
pub(crate) fn export_sources(drawn: &Drawn, keeps_slots: bool) -> Result<String, std::fmt::Error> {
    let mut text = format!("const KEEPS_SLOTS = {keeps_slots};\n");
    for (name, source) in ["POSITION", "VELOCITY", "LIFE", "AGE", "LIFETIME", "COLOR", "SIZE"]
        .into_iter()
        .zip(drawn.sources)
    {
        let members = source.map_or(String::new(), |it| {
            let scalar = match it.scalar {
                ScalarKind::Float => "FLOAT",
                ScalarKind::Sint => "SIGNED",
                _ => "UNSIGNED",
            };
            format!("{}, {}, {}, {}, {scalar}", it.store, it.first_word, it.stride, it.width)
        });
        writeln!(text, "const {name} = Source({members});")?;
    }
    let mut reads = String::new();
    for store in 0..drawn.stores.len() {
        let binding = 1 + EXPORT_SLOTS.len() + store;
        writeln!(text, "@group(0) @binding({binding}) var<storage> source{store}: array<u32>;")?;
        writeln!(reads, "    if store == {store}u {{ return source{store}[index]; }}")?;
    }
    writeln!(text, "fn source_word(store: u32, index: u32) -> u32 {{\n{reads}    return 0u;\n}}")?;
    Ok(text)
}

//! A full kernel with its settings, checked against the device and built.

use std::{fmt::Write, sync::Arc};

use glam::{DVec3, Vec3};
use mote_effect::{Emitter, FullKernel};
use mote_kernel::{
    DEBUG_WORDS, Kernel, Row,
    full::{Drawn, ENTRY_POINT, EntryPoint, ExecutionPlan, List},
};
use naga::ScalarKind;

use super::{
    context::{Context, LoadError, collect_all},
    hook_program::texture_layout,
    pipelines::BuiltStage,
    shaders, textures,
};
use crate::{
    gpu::{ComputeStage, max_binding_bytes},
    gpu_util::{self, BindingKind},
    records::{PAGE_SLOTS, ROW_BYTES},
    transform::Transform,
};

/// The export pass's storage buffers, before the kernel's own.
const EXPORT_SLOTS: [BindingKind; 4] =
    [BindingKind::Write, BindingKind::Read, BindingKind::Read, BindingKind::Write];

#[derive(Debug)]
pub(crate) struct FullProgram {
    pub kernel: Arc<Kernel>,
    pub plan: ExecutionPlan,
    /// The emitter's pose in its effect, and its scale. They are part of the transform that the kernel sees.
    pub pose: Transform,
    pub stretch: Vec3,
    /// Whether a particle stays in one slot, as it does not in a buffer that is itself a list.
    pub keeps_slots: bool,
    /// There is at least one, as a binding needs.
    pub rows: Vec<Row>,
    pub textures: Option<wgpu::BindGroup>,
    /// In the order of the kernel's entry points.
    pub entries: Vec<ComputeStage>,
    /// `None` if nothing is drawn.
    pub export: Option<ComputeStage>,
}

impl FullProgram {
    pub(super) fn new(
        emitter: &Emitter,
        kernel: &Arc<Kernel>,
        settings: &FullKernel,
        cx: Context<'_>,
    ) -> Result<Self, LoadError> {
        let pose = Transform::from_document(emitter.position, emitter.rotation, 1.0);
        let (emitter, stretch) = (&emitter.name, DVec3::from(emitter.scale).as_vec3());
        let refused = |cause| LoadError::Refused { emitter: emitter.to_owned(), cause };
        let plan = kernel.plan(settings);
        let plan = plan.map_err(|fault| {
            LoadError::Invalid(format!("emitter {emitter:?}: full_kernel.{fault}"))
        })?;
        let device = &cx.compiler.device;
        check_limits(device, kernel, &plan).map_err(refused)?;
        let mut packed = kernel.pack(&settings.values);
        packed.rows.resize(packed.rows.len().max(1), Row::default());
        let textures = textures::bind(&packed.textures, cx);

        let has_debug = !kernel.debug_sites().is_empty();
        let kinds: Vec<_> = packed.textures.iter().map(std::mem::discriminant).collect();
        let entries = collect_all(kernel.entries().iter().enumerate().map(|(index, entry)| {
            let (device, kernel, uses) = (device.clone(), kernel.clone(), packed.textures.clone());
            let build = move || {
                let textures = texture_layout(&device, &uses);
                build_entry(
                    &device,
                    kernel.name(),
                    &kernel.entries()[index],
                    has_debug,
                    textures.as_ref(),
                )
            };
            cached_stage(format!("{kinds:?}{has_debug}{}", entry.wgsl), build, cx)?.map_err(refused)
        }));

        let keeps_slots =
            plan.drawn.stores.first().is_none_or(|&store| plan.stores[store].list != List::Alive);
        let mut export = None;
        if !plan.drawn.stores.is_empty() {
            let sources =
                export_sources(&plan.drawn, keeps_slots).expect("a string takes any text");
            let slots =
                [&EXPORT_SLOTS[..], &vec![BindingKind::Read; plan.drawn.stores.len()]].concat();
            let (device, key) = (device.clone(), sources.clone());
            let build = move || {
                let files = [shaders::FULL_EXPORT, &[&sources]].concat();
                gpu_util::checked(&device, || {
                    ComputeStage::new(&device, &files, "export_particles", &slots)
                })
            };
            export = Some(cached_stage(key, build, cx)?.map_err(refused)?);
        }
        Ok(Self {
            kernel: kernel.clone(),
            plan,
            pose,
            stretch,
            keeps_slots,
            rows: packed.rows,
            textures: textures?,
            entries: entries?,
            export,
        })
    }

    /// Refuses a capacity that the pool could never hold, at `streams` rows a page.
    pub(super) fn check_pool(
        &self,
        emitter: &str,
        streams: u32,
        cx: Context<'_>,
    ) -> Result<(), LoadError> {
        let max = max_binding_bytes(&cx.compiler.device).min(u32::MAX.into())
            / ROW_BYTES
            / u64::from(streams)
            * u64::from(PAGE_SLOTS);
        if u64::from(self.slots()) <= max {
            return Ok(());
        }
        let cause = format!(
            "this GPU cannot draw {} of its particles: lower the capacity to {max} or less",
            self.slots()
        );
        Err(LoadError::Refused { emitter: emitter.to_owned(), cause })
    }

    /// The pool slots that an instance needs.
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

fn cached_stage(
    wgsl: String,
    build: impl FnOnce() -> BuiltStage + Send + 'static,
    cx: Context<'_>,
) -> Result<BuiltStage, LoadError> {
    cx.policy.require(
        &cx.compiler.full_stages.get(wgsl, Default::default),
        |cell| cell,
        |_| build(),
    )
}

fn check_limits(
    device: &wgpu::Device,
    kernel: &Kernel,
    plan: &ExecutionPlan,
) -> Result<(), String> {
    let limits = device.limits();
    let within = |what: String, needed: u64, max: u64, unit: &str| match needed <= max {
        true => Ok(()),
        false => Err(format!("{what} needs {needed} {unit}, and this GPU allows {max}")),
    };
    for store in &plan.stores {
        let max = max_binding_bytes(device);
        let fitting = max / store.bytes.div_ceil(store.length.into()).max(1);
        let what = format!("`{}`, with {} elements,", store.name, store.length);
        let problem = within(what, store.bytes, max, "bytes in one buffer");
        problem.map_err(|problem| format!("{problem}: lower the capacity to {fitting} or less"))?;
    }
    let max_buffers = limits.max_storage_buffers_per_shader_stage.into();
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
        for ((size, max), axis) in entry.group_size.into_iter().zip(sides).zip(["X", "Y", "Z"]) {
            within(what(), size.into(), max.into(), &format!("threads along {axis}"))?;
        }
        within(
            what(),
            entry.shared_bytes.into(),
            limits.max_compute_workgroup_storage_size.into(),
            "bytes of shared memory",
        )?;
        let buffers = entry.buffer_count() + usize::from(!kernel.debug_sites().is_empty());
        within(what(), buffers as u64, max_buffers, "buffers and counters")?;
    }
    let max_drawn = max_buffers.saturating_sub(EXPORT_SLOTS.len() as u64);
    within("what is drawn".to_owned(), plan.drawn.stores.len() as u64, max_drawn, "buffers")
}

fn build_entry(
    device: &wgpu::Device,
    file: &str,
    entry: &EntryPoint,
    has_debug: bool,
    textures: Option<&wgpu::BindGroupLayout>,
) -> BuiltStage {
    gpu_util::checked(device, || {
        let label = format!("{file} {}", entry.name);
        let buffers = vec![BindingKind::Write; entry.buffer_count() + usize::from(has_debug)];
        let slots = [&[BindingKind::Uniform; 2], &*buffers].concat();
        let layout = gpu_util::layout(device, &label, wgpu::ShaderStages::COMPUTE, &slots);
        let groups: Vec<_> = [&layout].into_iter().chain(textures).collect();
        // Unlike Mote's own shaders, a kernel may count on shared memory that starts zeroed.
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&gpu_util::pipeline_layout(device, &label, &groups)),
            module: &gpu_util::module(device, &label, &[&entry.wgsl]),
            entry_point: Some(ENTRY_POINT),
            compilation_options: Default::default(),
            cache: None,
        });
        ComputeStage { label: ENTRY_POINT, layout, pipeline, group_threads: entry.group_threads() }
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

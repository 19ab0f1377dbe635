//! A full kernel with its settings, checked against the device and built.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use mote_effect::{Emitter, FullKernel, Particles, Ranged, Shape};
use mote_kernel::{
    DEBUG_WORDS, Kernel, Row,
    full::{ENTRY_POINT, EntryPoint, ExecutionPlan},
};

use super::{
    context::{Context, LoadError, collect_all},
    full_stages::{BirthSlots, Links, StageSource, StageWriter},
    hook_program::texture_layout,
    pipelines::BuiltStage,
    textures,
};
use crate::{
    gpu::{ComputeStage, max_binding_bytes},
    gpu_util::{self, BindingKind},
    records::{PAGE_SLOTS, ROW_BYTES},
    resources::Image,
    transform::Transform,
};

/// One of Mote's own passes, built for a kernel's buffers.
#[derive(Debug)]
pub(crate) struct LinkedStage {
    pub stage: ComputeStage,
    /// The stores that it binds last.
    pub stores: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct FullProgram {
    pub kernel: Arc<Kernel>,
    pub plan: ExecutionPlan,
    /// The emitter's pose in its effect, and its scale. They are part of the transform that the kernel sees.
    pub pose: Transform,
    pub stretch: Vec3,
    pub links: Links,
    // `StageWriter` describes these four.
    has_spare_slots: bool,
    pub follows_spawn_pass: bool,
    pub records_births: bool,
    pub birth_slots: BirthSlots,
    /// The emitter's shape, scale, speed and lifetime, if they act only when the buffers are new.
    start_settings: Option<(Shape, [f64; 3], Ranged, Ranged)>,
    // These three are for the message about a kernel that shows nothing.
    /// Whether nobody has chosen how large its particles are, nor anything else of their look.
    pub has_default_look: bool,
    pub particles: Particles,
    pub unset_uniforms: Vec<String>,
    /// There is at least one, as a binding needs.
    pub rows: Vec<Row>,
    pub textures: Option<wgpu::BindGroup>,
    /// For each texture that it writes, what stands for that in looks.
    pub images: Vec<Option<Image>>,
    /// In the order of the kernel's entry points.
    pub entries: Vec<ComputeStage>,
    /// `None` if nothing is drawn.
    pub export: Option<LinkedStage>,
    /// `None` if Mote has no part in its births.
    pub start: Option<LinkedStage>,
    pub count_births: Option<LinkedStage>,
    /// `None` unless Mote moves the particles between substeps.
    pub integrate: Option<LinkedStage>,
    /// In the order of the plan's sorts.
    pub sorts: Vec<LinkedStage>,
    /// In the order of the plan's `buffer_counts`.
    pub copy_counts: Vec<LinkedStage>,
}

impl FullProgram {
    pub(super) fn new(
        emitter: &Emitter,
        kernel: &Arc<Kernel>,
        settings: &FullKernel,
        reports_deaths: bool,
        cx: Context<'_>,
    ) -> Result<Self, LoadError> {
        let links = Links {
            has_emission: !emitter.emission.is_empty(),
            has_parents: emitter.emission.iter().any(|entry| entry.parent().is_some()),
            has_triggers: emitter
                .emission
                .iter()
                .any(|it| matches!(it, mote_effect::Emission::OnTrigger { .. })),
            reports_deaths,
            collides: emitter.collision.is_some(),
        };
        let start_settings =
            (emitter.shape.clone(), emitter.scale, emitter.speed, emitter.lifetime);
        let pose = Transform::from_document(emitter.position, emitter.rotation, 1.0);
        let has_default_look = emitter.look == mote_effect::Look::default();
        let images_of = |plan: &ExecutionPlan| super::kernel_images::of(emitter, plan, cx);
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

        let writer = StageWriter { plan: &plan, links };
        let link = |source: Option<StageSource>, entry| {
            source.map(|source| link_stage(source, entry, cx)?.map_err(refused)).transpose()
        };
        let export = link(writer.export(), "export_particles");
        let start = link(writer.births(), "start_particles");
        let count_births = link(writer.births().filter(|_| links.has_parents), "count_births");
        let integrate = link(writer.integrate(), "integrate");
        let link_all = |sources: Vec<StageSource>, entry| {
            collect_all(sources.into_iter().map(|it| link_stage(it, entry, cx)?.map_err(refused)))
        };
        let sorts = link_all(plan.sorts.iter().map(|it| writer.sort(it)).collect(), "sort_keys");
        let copies = plan.buffer_counts.iter().map(|it| writer.copy_count(it));
        let copy_counts = link_all(copies.collect(), "copy_count");
        Ok(Self {
            kernel: kernel.clone(),
            pose,
            stretch,
            links,
            has_spare_slots: writer.has_spare_slots(),
            follows_spawn_pass: writer.follows_spawn_pass(),
            records_births: writer.records_births(),
            birth_slots: writer.birth_slots(),
            start_settings: (plan.starts_particles() && !links.has_emission)
                .then_some(start_settings),
            has_default_look: has_default_look && !plan.drawn.has_size(),
            particles: kernel.guessed(settings).particles,
            unset_uniforms: kernel
                .unset_uniforms(settings)
                .into_iter()
                .map(|it| format!("`{it}`"))
                .collect(),
            images: images_of(&plan),
            rows: packed.rows,
            textures: textures?,
            entries: entries?,
            export: export?,
            start: start?,
            count_births: count_births?,
            integrate: integrate?,
            sorts: sorts?,
            copy_counts: copy_counts?,
            plan,
        })
    }

    /// Whether its particles are born when the emitter asks, rather than when the kernel likes.
    pub fn follows_emission(&self) -> bool {
        self.plan.takes_spawn_count() || (self.plan.starts_particles() && self.links.has_emission)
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
            / (1 + u64::from(self.has_spare_slots))
            * u64::from(PAGE_SLOTS);
        if self.export.is_none() || u64::from(self.plan.capacity) <= max {
            return Ok(());
        }
        let cause = format!(
            "this GPU cannot draw {} of its particles: lower the capacity to {max} or less",
            self.plan.capacity
        );
        Err(LoadError::Refused { emitter: emitter.to_owned(), cause })
    }

    /// The pool slots that an instance needs.
    pub fn slots(&self) -> u32 {
        let capacity = if self.export.is_some() { self.plan.capacity } else { 0 };
        capacity + if self.has_spare_slots { capacity.next_multiple_of(PAGE_SLOTS) } else { 0 }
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
            && self.plan.start == old.plan.start
            && self.start_settings == old.start_settings
            && (self.has_spare_slots, self.records_births)
                == (old.has_spare_slots, old.records_births)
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

fn link_stage(
    source: StageSource,
    entry: &'static str,
    cx: Context<'_>,
) -> Result<Result<LinkedStage, String>, LoadError> {
    let StageSource { files, generated, bindings, stores } = source;
    let device = cx.compiler.device.clone();
    let max = device.limits().max_storage_buffers_per_shader_stage as usize;
    if bindings.len() > max {
        let (used, max) = (stores.len(), max.saturating_sub(bindings.len() - stores.len()));
        return Ok(Err(format!("its particles lie in {used} buffers, and this GPU allows {max}")));
    }
    let key = format!("{entry}{generated}");
    let build = move || {
        let files = [&files[..], &[&generated]].concat();
        gpu_util::checked(&device, || ComputeStage::new(&device, &files, entry, &bindings))
    };
    Ok(cached_stage(key, build, cx)?.map(|stage| LinkedStage { stage, stores }))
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
        let elements = u64::from(store.stride) * u64::from(store.length);
        let fitting = max.saturating_sub(store.bytes - elements) / u64::from(store.stride).max(1);
        let what = format!("`{}`, with {} elements,", store.name, store.length);
        let problem = within(what, store.bytes, max, "bytes in one buffer");
        problem.map_err(|problem| match store.size {
            Some(_) => format!("{problem}: give it at most {fitting} texels in `sizes`"),
            None => format!("{problem}: lower the capacity to {fitting} or less"),
        })?;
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
    Ok(())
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

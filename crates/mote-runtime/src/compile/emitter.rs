//! One emitter, in the form that the simulation and the renderer read.

use std::{
    borrow::Cow,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use mote_effect::{
    Curve, DrivenField, Effect, Emission, Emitter, Lineage, ParameterNumbers, Shape, Space,
};
use mote_kernel::{DebugSite, Kernel};

use super::{
    actors::{CompiledActor, EmitterActors},
    context::{Context, LoadError},
    full_kernel::FullProgram,
    hook_program::{HookProgram, Variant},
    look_bounds::LookBounds,
    parameters::{BindingTargets, EmitterBindings, parent_curve_parameters},
    parent_event::ParentEvent,
    paths,
    schedule::Schedule,
    settings::{self, BlockInputs},
    streams::{PassedOn, Streams},
    textures,
};
use crate::{
    draw::CompiledLook,
    gpu::{ComputeStage, HeapData},
};

/// The code that simulates an emitter.
#[derive(Debug)]
pub(crate) enum Program {
    Pooled(PooledProgram),
    FullKernel(Arc<FullProgram>),
}

/// `update_particles`, with an emitter's hook kernels linked in.
#[derive(Debug)]
pub(crate) struct PooledProgram {
    pub hooks: Arc<HookProgram>,
    pub stage: ComputeStage,
    /// What its kernels sample.
    pub textures: Option<wgpu::BindGroup>,
    /// Emitters with the same key are updated by one dispatch.
    pub batch_key: u64,
}

#[derive(Debug)]
pub(crate) struct CompiledEmitter {
    pub name: String,
    pub seed: u32,
    pub is_local: bool,
    /// False if its full kernel or its skin is missing, or is all masked out.
    pub can_play: bool,
    pub schedule: Schedule,
    pub parent_events: Vec<ParentEvent>,
    /// 0 with no parent, and otherwise one more than any parent's.
    pub generation: usize,
    pub streams: Streams,
    /// Whether a child inherits the colour or size that its particles show.
    pub passes_on_life: bool,
    /// `None` if it uses no actor.
    pub actors: Option<Box<EmitterActors>>,
    pub has_neighbors: bool,
    /// Whether its particles collide with each other.
    pub has_contacts: bool,
    /// Its parameter block, for `parameters`. An instance with other values makes a copy of its own.
    pub block: Arc<HeapData>,
    pub parameters: Arc<[ParameterNumbers]>,
    pub bindings: EmitterBindings,
    pub program: Program,
    pub look: Arc<CompiledLook>,
    /// With the particle's own size, these give about how large it is drawn.
    pub bounds: LookBounds,
    pub size_over_life: Curve,
    /// Where in their lives its particles wait for the effect to stop, if they do.
    pub hold_at: Option<f32>,
}

/// What an emitter needs of the effect around it.
pub(super) struct EffectInputs<'a> {
    /// With `parameters` applied.
    pub effect: &'a Effect,
    pub parameters: &'a Arc<[ParameterNumbers]>,
    pub fields: &'a [DrivenField],
    pub lineage: &'a Lineage,
    pub colliders: &'a Arc<HeapData>,
    pub actors: &'a [CompiledActor],
    /// For each emitter, whether a child inherits the colour or size that its particles show.
    pub passes_on_life: &'a [bool],
}

/// A full kernel's emitter has no forces, neighbours or hook kernels.
fn as_played(emitter: &Emitter) -> Cow<'_, Emitter> {
    if emitter.full_kernel.is_none() {
        return Cow::Borrowed(emitter);
    }
    let Emitter { forces, speed_over_life, neighbors, kernels, .. } = Emitter::default();
    Cow::Owned(Emitter { forces, speed_over_life, neighbors, kernels, ..emitter.clone() })
}

/// A child's particles are born where its parent's are, wherever the child itself stands.
fn anchor_position(inputs: &EffectInputs<'_>, index: usize) -> [f64; 3] {
    let emitter = &inputs.effect.emitters[index];
    match inputs.lineage.parents[index].first() {
        Some(&(_, parent)) if emitter.emission.iter().all(|it| it.parent().is_some()) => {
            anchor_position(inputs, parent)
        }
        _ => emitter.position,
    }
}

/// Whether a child inherits the normal that a trigger or a skin gives the emitter's particles.
fn passes_on_normal(inputs: &EffectInputs<'_>, emitter: &Emitter) -> bool {
    let mut entries = inputs.effect.emitters.iter().flat_map(|it| &it.emission);
    let is_triggered = emitter.emission.iter().any(|it| matches!(it, Emission::OnTrigger { .. }));
    (is_triggered || matches!(emitter.shape, Shape::Skin { .. }))
        && entries.any(|it| it.parent() == Some(&emitter.name) && it.takes_normal())
}

impl CompiledEmitter {
    pub(super) fn new(
        inputs: &EffectInputs<'_>,
        index: usize,
        look: Arc<CompiledLook>,
        cx: Context<'_>,
    ) -> Result<Self, LoadError> {
        let emitter = &*as_played(&inputs.effect.emitters[index]);
        let full = emitter.full_kernel.as_ref().and_then(|settings| {
            let kernel = cx.resources.kernels.get(&settings.compiled_name())?;
            let mut entries = inputs.effect.emitters.iter().flat_map(|it| &it.emission);
            let reports_deaths = entries
                .any(|it| matches!(it, Emission::OnDeath { of, .. } if of.0 == emitter.name));
            Some(FullProgram::new(emitter, kernel, settings, reports_deaths, cx).map(Arc::new))
        });
        let full = full.transpose()?;
        let uses = emitter.kernels.iter();
        let stack: Vec<_> = uses
            .filter_map(|it| Some((cx.resources.kernels.get(&it.file.0)?, &it.values)))
            .collect();
        let hooks = hook_program(&stack.iter().map(|it| it.0.clone()).collect::<Vec<_>>(), cx);
        let uniforms = mote_kernel::pack_stack(stack.iter().map(|it| (it.0.as_ref(), it.1)));

        let fields = inputs.fields;
        let fields = &fields[fields.partition_point(|it| it.emitter < index)
            ..fields.partition_point(|it| it.emitter <= index)];
        let path_flags = paths::flags(emitter, fields);
        let mut block = settings::empty_block(path_flags != 0);
        let parents = inputs.lineage.parents[index].iter();
        let parent_events: Vec<_> = parents
            .filter_map(|pair| ParentEvent::new(inputs.effect, index, *pair, &mut block))
            .collect();
        let drawn = full.as_ref().map(|full| &full.plan.drawn);
        let passes_on_life = inputs.passes_on_life[index];
        let passed_on =
            PassedOn { life: passes_on_life, normal: passes_on_normal(inputs, emitter) };
        let streams =
            Streams::new(emitter, fields, &hooks.linked, drawn, &parent_events, passed_on);
        let streams = streams.for_skin(emitter, &hooks.linked, passed_on.normal);
        let actors = EmitterActors::new(emitter, inputs.actors, cx)?.map(Box::new);
        let anchor = anchor_position(inputs, index);
        let block_inputs = BlockInputs {
            streams,
            uniforms: &uniforms.rows,
            colliders: inputs.colliders,
            anchor,
            path_flags,
        };
        let block = settings::pack(block, emitter, block_inputs, cx)?;

        let generation = inputs.lineage.generations[index];
        let has_skin = actors.as_ref().is_some_and(|it| it.skin.is_some());
        let can_play = full.is_some() == emitter.full_kernel.is_some()
            && has_skin == matches!(emitter.shape, Shape::Skin { .. });
        let program = if let Some(full) = full {
            full.check_pool(&emitter.name, streams.count, cx)?;
            Program::FullKernel(full)
        } else {
            let is_extended = block.forces.any_vary()
                || block.has_mesh_shape
                || matches!(emitter.shape, Shape::Segment { .. } | Shape::Path { .. })
                || streams.follow + streams.normal > 0
                || (streams.color > 0 && !hooks.linked.writes_color)
                || actors.is_some()
                || !emitter.speed_over_life.is_flat()
                || !parent_events.is_empty()
                || emitter.neighbors.is_some()
                || streams.heading + streams.trail + streams.ribbon + streams.life > 0;
            let variant = match (emitter.collision.is_some(), is_extended) {
                (true, _) => Variant::Colliding,
                (false, true) => Variant::Extended,
                (false, false) => Variant::Plain,
            };
            let (stage, textures) =
                (update_stage(&hooks, variant, cx), textures::bind(&uniforms.textures, cx));
            let refused = |cause| LoadError::Refused { emitter: emitter.name.clone(), cause };
            let (stage, textures) = (stage?.map_err(refused)?, textures?);
            let mut hasher = DefaultHasher::new();
            (generation, &stage.pipeline, &textures).hash(&mut hasher);
            Program::Pooled(PooledProgram { hooks, stage, textures, batch_key: hasher.finish() })
        };

        let targets = BindingTargets {
            emitter,
            block: &block,
            events: &parent_events,
            resources: cx.resources,
        };
        let mut bindings = targets.bind(fields);
        for event in &parent_events {
            bindings.recompile_mask |= parent_curve_parameters(event, inputs.fields);
        }
        Ok(Self {
            name: emitter.name.clone(),
            seed: emitter.effective_seed(),
            is_local: emitter.space == Space::Local,
            can_play,
            schedule: Schedule::new(emitter),
            bindings,
            parent_events,
            generation,
            streams,
            passes_on_life,
            actors,
            has_neighbors: emitter.neighbors.is_some(),
            has_contacts: has_contacts(emitter),
            block: Arc::new(block.data),
            parameters: inputs.parameters.clone(),
            program,
            look,
            bounds: LookBounds::new(&emitter.look),
            size_over_life: emitter.look.size_over_life.clone(),
            hold_at: emitter.hold_at().map(|it| it as f32),
        })
    }

    /// The calls of `debug` in its kernels.
    pub fn debug_sites(&self) -> &[DebugSite] {
        match &self.program {
            Program::Pooled(pooled) => &pooled.hooks.linked.debug_sites,
            Program::FullKernel(full) => full.kernel.debug_sites(),
        }
    }
}

pub(super) fn hook_program(stack: &[Arc<Kernel>], cx: Context<'_>) -> Arc<HookProgram> {
    let key = stack.iter().map(|kernel| kernel.code_hash()).collect();
    cx.compiler.hook_programs.get(key, || HookProgram::new(stack))
}

pub(super) fn update_stage(
    hooks: &Arc<HookProgram>,
    variant: Variant,
    cx: Context<'_>,
) -> Result<Result<ComputeStage, String>, LoadError> {
    let (device, layout) = (cx.compiler.device.clone(), cx.compiler.shared.update_layout.clone());
    cx.policy.require(
        hooks,
        move |it| it.stage(variant),
        move |it| it.build(&device, &layout, variant),
    )
}

pub(super) fn has_contacts(emitter: &Emitter) -> bool {
    emitter.neighbors.as_ref().is_some_and(|neighbors| neighbors.collision_radius > 0.0)
}

//! A whole effect, compiled.

use std::{ops::RangeInclusive, sync::Arc};

use mote_effect::{Collider, DrivenField, Effect, Lineage, Overrides, ParameterNumbers, Thinning};

use super::{
    actors::{self, CompiledActor},
    collider_shape::ColliderShape,
    colliders,
    context::{BuildPolicy, Context, EffectCompiler, LoadError, collect_all},
    emitter::{CompiledEmitter, EffectInputs, Program, has_contacts, hook_program, update_stage},
    fluid::CompiledFluid,
    hook_program::Variant,
    parameters::parameter_bit,
    pipelines::Feature,
    timeline::Timeline,
};
use crate::{
    clock::{self, Ticks},
    draw::CompiledLook,
    gpu::{BuildJob, HeapData},
    resources::{EffectBundle, Resources, Rig},
};

/// An effect that is ready to be spawned, any number of times. Clones share it.
#[derive(Clone, Debug)]
pub struct LoadedEffect {
    pub(crate) compiled: Arc<CompiledEffect>,
    /// The values that an instance's parameters start with.
    pub(crate) parameters: Arc<[ParameterNumbers]>,
    /// How its instances thin out, as the effect or else its scene says.
    pub(crate) thinning: Thinning,
    pub(crate) timeline: Option<Arc<Timeline>>,
}

/// What all the compiled forms of one document share.
#[derive(Debug, Default)]
pub(crate) struct EffectSource {
    pub prepared: EffectBundle,
    /// The range of each parameter.
    pub parameter_limits: Vec<RangeInclusive<f64>>,
    fields: Vec<DrivenField>,
    lineage: Lineage,
    colliders: Arc<HeapData>,
    /// Whether any of its emitters collides, or it has a fluid.
    pub collides: bool,
    /// The colliders that other instances meet too, other than actors.
    pub shared_colliders: Vec<ColliderShape>,
    /// Those whose models could be read.
    pub actors: Vec<CompiledActor>,
}

impl EffectSource {
    /// Whether other instances meet any of its colliders.
    pub fn shares_colliders(&self) -> bool {
        !self.shared_colliders.is_empty() || self.actors.iter().any(|actor| actor.is_shared)
    }
}

/// An effect as the simulation runs it. It never changes: all that differs between its instances is in their parameter blocks.
#[derive(Debug, Default)]
pub(crate) struct CompiledEffect {
    pub source: Arc<EffectSource>,
    pub seed: u32,
    /// A whole number of steps, so that instances spawned together step together.
    pub prewarm: Ticks,
    pub emitters: Vec<Arc<CompiledEmitter>>,
    pub fluids: Vec<Arc<CompiledFluid>>,
    /// The emitters' indices, with parents before their children.
    pub order: Vec<usize>,
    pub has_parents: bool,
    /// Whether any emitter's simulator keeps state outside the pool.
    pub has_own_buffers: bool,
    /// The parameters that need a recompile: the union of `EmitterBindings::recompile_mask` over the emitters.
    pub recompile_mask: u64,
    /// The values that it was compiled for.
    pub parameters: Arc<[ParameterNumbers]>,
}

impl CompiledEffect {
    pub fn document(&self) -> &Effect {
        &self.source.prepared.effect
    }

    pub fn rig(&self, actor: &str) -> Option<&Arc<Rig>> {
        Some(&self.source.actors.iter().find(|it| it.settings.name == actor)?.rig)
    }

    /// The parameters that have other `values` than it was compiled for, and cannot be set in place.
    fn stale_mask(&self, values: &[ParameterNumbers]) -> u64 {
        let changed = values.iter().zip(&*self.parameters).enumerate().filter(|(_, (a, b))| a != b);
        changed.fold(0, |mask, (index, _)| mask | parameter_bit(index)) & self.recompile_mask
    }
}

impl LoadedEffect {
    /// The model of one of its actors, from which a game makes [poses](crate::Instance::set_pose).
    pub fn rig(&self, actor: &str) -> Option<&Arc<Rig>> {
        self.compiled.rig(actor)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.compiled, &other.compiled)
            && self.parameters == other.parameters
            && self.thinning == other.thinning
            && self.timeline == other.timeline
    }
}

impl EffectCompiler {
    /// Compiles an effect with its parameters at their defaults.
    pub fn compile(
        &self,
        prepared: &EffectBundle,
        policy: &BuildPolicy,
    ) -> Result<LoadedEffect, LoadError> {
        let EffectBundle { effect, resources } = prepared;
        let cx = Context { compiler: &self.0, resources, policy };
        let lineage = effect.lineage().map_err(|fault| LoadError::Invalid(fault.problem))?;
        let collides = effect.emitters.iter().any(|emitter| emitter.collision.is_some())
            || !effect.fluids.is_empty();
        let colliders = colliders::pack(if collides { &effect.colliders } else { &[] }, cx);
        let shared_colliders = ColliderShape::shared_in(&effect.colliders, cx);
        let actors = actors::compile(effect, collides, cx);
        let source = Arc::new(EffectSource {
            collides,
            shared_colliders: shared_colliders.clone().unwrap_or_default(),
            actors: actors.clone().unwrap_or_default(),
            prepared: prepared.clone(),
            parameter_limits: effect.parameters.iter().map(|it| it.field().limits).collect(),
            fields: effect.driven_fields(resources),
            lineage,
            colliders: colliders.clone().unwrap_or_default(),
        });
        let parameters: Arc<[_]> = effect.parameter_numbers(&Overrides::new()).into();
        let compiled = compile_emitters(source, parameters.clone(), |_| None, cx);
        colliders.and(shared_colliders).and(actors)?;
        let thinning = effect.thinning.clone().unwrap_or_default();
        let timeline = Timeline::new(effect, &Default::default());
        Ok(LoadedEffect { compiled: compiled?, parameters, thinning, timeline })
    }

    /// The form of `effect` that can play with these `values`. That is `effect` itself, unless a
    /// parameter drives a field with no binding. Then only the emitters that depend on it are compiled again.
    pub(crate) fn specialize(
        &self,
        effect: &Arc<CompiledEffect>,
        values: &[ParameterNumbers],
        policy: &BuildPolicy,
    ) -> Result<Arc<CompiledEffect>, LoadError> {
        let stale = effect.stale_mask(values);
        if stale == 0 {
            return Ok(effect.clone());
        }
        let is_stale = |index: usize| effect.emitters[index].bindings.recompile_mask & stale != 0;
        let reusable = |index: usize| {
            let emitter = &effect.emitters[index];
            let has_stale_parent = emitter.parent_events.iter().any(|event| is_stale(event.parent));
            (!is_stale(index) && !has_stale_parent).then(|| emitter.clone())
        };
        let cx =
            Context { compiler: &self.0, resources: &effect.source.prepared.resources, policy };
        compile_emitters(effect.source.clone(), values.into(), reusable, cx)
    }

    /// Jobs for every variant of the update pass of `effects`.
    pub(super) fn variant_jobs<'a>(
        &self,
        effects: impl Iterator<Item = &'a LoadedEffect>,
    ) -> Vec<BuildJob> {
        let (resources, policy) = (&Resources::default(), BuildPolicy::defer());
        let cx = Context { compiler: &self.0, resources, policy: &policy };
        let emitters = effects.flat_map(|effect| &effect.compiled.emitters);
        let own = emitters.filter_map(|emitter| match &emitter.program {
            Program::Pooled(pooled) => Some(pooled.hooks.clone()),
            Program::FullKernel(_) => None,
        });
        for hooks in own.chain([hook_program(&[], cx)]) {
            for variant in Variant::ALL {
                update_stage(&hooks, variant, cx).ok();
            }
        }
        policy.into_jobs()
    }
}

fn compile_emitters(
    source: Arc<EffectSource>,
    parameters: Arc<[ParameterNumbers]>,
    reusable: impl Fn(usize) -> Option<Arc<CompiledEmitter>>,
    cx: Context<'_>,
) -> Result<Arc<CompiledEffect>, LoadError> {
    let EffectSource { prepared, fields, lineage, colliders, actors, .. } = &*source;
    let mut effect = prepared.effect.driven_by(fields, &parameters);
    // Fewer particles would make less gas, and not the same gas with less detail.
    for source in prepared.effect.fluids.iter().flat_map(|fluid| &fluid.sources) {
        if let Some(index) = effect.emitter_named(&source.emitter.0) {
            effect.to_mut().emitters[index].thin = false;
        }
    }
    let effect = &*effect;
    let fluid = |index| Arc::new(CompiledFluid::new(effect, index, &parameters, colliders));
    let fluids: Vec<_> = (0..effect.fluids.len()).map(fluid).collect();
    fluids.iter().try_for_each(|fluid| fluid.check_size(&cx.compiler.device))?;
    let mut passes_on_life = vec![false; effect.emitters.len()];
    for (emitter, parents) in effect.emitters.iter().zip(&lineage.parents) {
        for &(entry, parent) in parents {
            passes_on_life[parent] |=
                emitter.emission[entry].inherit().is_some_and(|it| it.follows_life());
        }
    }
    // A parent's streams depend on what its children inherit.
    let reusable =
        |index: usize| reusable(index).filter(|kept| kept.passes_on_life == passes_on_life[index]);
    let resources = super::kernel_images::with_resources(effect, cx);
    let looks = effect.emitters.iter().enumerate().map(|(index, emitter)| match reusable(index) {
        Some(kept) => kept.look.clone(),
        None => {
            let hooks = cx.resources.hook_stack(emitter);
            let parts = actors::drawn_by(&emitter.look, actors);
            let look = CompiledLook::new(&emitter.look, &hooks, &resources).with_actor(
                &emitter.look,
                parts,
                &hooks,
                &resources,
            );
            let linked = &hook_program(&hooks, cx).linked;
            let has_extras =
                emitter.hold_at().is_some() || linked.stores_rotation || linked.stores_scale;
            Arc::new(if has_extras { look.with_extras() } else { look })
        }
    });
    let looks: Vec<_> = looks.collect();
    let inputs = EffectInputs {
        effect,
        parameters: &parameters,
        fields,
        lineage,
        colliders,
        actors,
        passes_on_life: &passes_on_life,
    };
    let emitters =
        collect_all(looks.iter().enumerate().map(|(index, look)| match reusable(index) {
            Some(kept) => Ok(kept),
            None => CompiledEmitter::new(&inputs, index, look.clone(), cx).map(Arc::new),
        }));
    let has_fluids = !fluids.is_empty();
    let mut jobs = cx.compiler.drawing.missing(looks.iter().map(Arc::as_ref), has_fluids);
    if has_fluids {
        jobs.extend(cx.compiler.shared.missing_fluid_stages());
    }
    jobs.extend(cx.compiler.shared.missing(&features(effect)));
    let shared = cx.policy.run(jobs);
    let emitters = emitters?;
    shared?;
    for emitter in &emitters {
        if let Some(cause) = cx.compiler.drawing.refusal(&emitter.look) {
            return Err(LoadError::Refused { emitter: emitter.name.clone(), cause });
        }
    }
    Ok(Arc::new(CompiledEffect {
        seed: effect.seed,
        prewarm: clock::whole_steps(effect.prewarm),
        order: lineage.order.clone(),
        has_own_buffers: emitters.iter().any(|it| !matches!(it.program, Program::Pooled(_))),
        has_parents: emitters.iter().any(|it| !it.parent_events.is_empty()),
        recompile_mask: emitters.iter().fold(0, |mask, it| mask | it.bindings.recompile_mask),
        emitters,
        fluids,
        parameters,
        source,
    }))
}

fn features(effect: &Effect) -> Vec<Feature> {
    let any = |test: fn(&mote_effect::Emitter) -> bool| effect.emitters.iter().any(test);
    let has_actors = !effect.actors.is_empty();
    let features = [
        (Feature::Always, true),
        // Poses and moving colliders reach the heap as parameters do.
        (
            Feature::Parameters,
            !effect.parameters.is_empty()
                || has_actors
                || any(|it| it.collision.is_some() || !it.keyframes.is_empty()),
        ),
        (Feature::Actors, has_actors),
        (
            Feature::ActorColliders,
            effect.colliders.iter().any(|it| matches!(it, Collider::Actor { .. })),
        ),
        (Feature::Children, any(|it| it.emission.iter().any(|entry| entry.parent().is_some()))),
        (Feature::Neighbors, any(|it| it.neighbors.is_some())),
        (Feature::Contacts, any(has_contacts)),
        (Feature::Fluids, !effect.fluids.is_empty()),
        (Feature::FullKernels, any(|it| it.full_kernel.is_some())),
    ];
    features.into_iter().filter_map(|(feature, is_used)| is_used.then_some(feature)).collect()
}

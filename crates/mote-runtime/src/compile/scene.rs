//! A whole scene, compiled. Its instances share their effects, and differ in their parameters.
//! Those with tweaks share an effect that is compiled for those tweaks.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use mote_effect::{Instance, Scene};

use super::{
    colliders::Level,
    context::{BuildPolicy, EffectCompiler, LoadError, collect_all},
    effect::LoadedEffect,
    timeline::Timeline,
};
use crate::{
    clock,
    gpu::BuildJob,
    resources::{Bundle, EffectBundle},
    transform::Transform,
};

/// One instance of a scene that plays.
#[derive(Clone, Debug)]
pub struct SceneInstance {
    /// Its index in the scene.
    pub index: usize,
    /// The name of its effect's file.
    pub file: Arc<str>,
    /// With its tweaks and overrides.
    pub effect: LoadedEffect,
    pub transform: Transform,
    pub seed: u32,
    /// On the scene's clock, rounded to a step so that all instances step together.
    pub start: f64,
    pub priority: i32,
}

/// A scene that is ready to be [spawned](crate::Engine::spawn_scene). Clones share it.
#[derive(Clone, Debug, Default)]
pub struct LoadedScene {
    pub(crate) document: Arc<Scene>,
    pub(crate) instances: Arc<[SceneInstance]>,
    pub(crate) level: Option<Level>,
    effects: Arc<BTreeMap<EffectKey, SharedEffect>>,
}

/// The name of an effect's file, and an instance's tweaks as text, which is empty for none.
type EffectKey = (Arc<str>, String);

/// What the instances with one key share.
#[derive(Debug)]
struct SharedEffect {
    untweaked: EffectBundle,
    /// With its parameters at their defaults.
    effect: LoadedEffect,
}

fn tweaks_key(instance: &Instance) -> String {
    if instance.tweaks.is_empty() { String::new() } else { format!("{:?}", instance.tweaks) }
}

fn material_ids<'a>(effects: impl Iterator<Item = &'a EffectBundle>) -> HashSet<u32> {
    effects.flat_map(|it| it.resources.kernels.values()).map(|it| it.material_id()).collect()
}

impl EffectCompiler {
    /// Compiles the effects that play in `bundle`. They take the place of `previous`, which is either empty
    /// or all that the engine plays. Those that are the same in it are taken from there.
    pub fn compile_scene(
        &self,
        bundle: &Bundle,
        previous: &LoadedScene,
        policy: &BuildPolicy,
    ) -> Result<LoadedScene, LoadError> {
        let wanted: BTreeMap<_, _> = bundle
            .playing()
            .map(|(_, it, prepared)| ((&*it.effect, tweaks_key(it)), (&it.tweaks, prepared)))
            .collect();
        let wanted = wanted.into_iter().map(|((file, text), (tweaks, prepared))| {
            let key: EffectKey = (Arc::from(file), text);
            let kept = previous.effects.get(&key).filter(|it| it.untweaked.is_same(prepared));
            (key, tweaks, prepared, kept)
        });
        let wanted: Vec<_> = wanted.collect();
        let before = material_ids(previous.effects.values().map(|it| &it.untweaked));
        let after = material_ids(wanted.iter().map(|(_, _, prepared, _)| *prepared));
        // With no `previous`, this may be one of a game's packs, which plays beside those loaded before it.
        let keeps_effects =
            previous.effects.is_empty() || wanted.iter().any(|(.., kept)| kept.is_some());
        self.0.drawing.expect_edit(&before - &after, keeps_effects);
        let effects = collect_all(wanted.into_iter().map(|(key, tweaks, prepared, kept)| {
            let mut effect = match kept {
                Some(kept) => kept.effect.clone(),
                None => self.compile(&prepared.tweaked(tweaks), policy)?,
            };
            effect.thinning =
                prepared.effect.thinning.as_ref().unwrap_or(&bundle.scene.thinning).clone();
            Ok((key, SharedEffect { untweaked: prepared.clone(), effect }))
        }));
        let level = bundle.level.as_ref().map(|model| Level::of(model, policy)).transpose();
        let (effects, level) = (BTreeMap::from_iter(effects?), level?);
        let by_name: BTreeMap<_, _> =
            effects.iter().map(|((file, text), it)| ((&**file, &**text), (file, it))).collect();

        // The effects that overrides make, by their sources' addresses and their parameters' bits.
        // `previous` keeps its sources alive, so no new one has the address of an old one.
        let key = |effect: &LoadedEffect| {
            let bits = bytemuck::cast_slice::<_, u64>(&effect.parameters[..]).to_vec();
            (Arc::as_ptr(&effect.compiled.source).addr(), bits)
        };
        let mut overridden: BTreeMap<_, _> = previous
            .instances
            .iter()
            .map(|it| (key(&it.effect), it.effect.compiled.clone()))
            .collect();
        let instances = collect_all(bundle.playing().filter_map(|(index, instance, _)| {
            let (file, shared) = *by_name.get(&(&*instance.effect, &*tweaks_key(instance)))?;
            let mut effect = shared.effect.clone();
            let (Instance { overrides, keyframes, triggers, .. }, document) =
                (instance, shared.effect.compiled.document());
            if !(overrides.is_empty() && keyframes.is_empty() && triggers.is_empty()) {
                effect.timeline = Timeline::new(document, instance);
                effect.parameters = document.parameter_numbers_at(overrides, keyframes, 0.0).into();
                let key = key(&effect);
                let known = overridden.get(&key).cloned();
                match known.map_or_else(
                    || self.specialize(&effect.compiled, &effect.parameters, policy),
                    Ok,
                ) {
                    Ok(compiled) => {
                        effect.compiled = overridden.entry(key).or_insert(compiled).clone()
                    }
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(SceneInstance {
                index,
                file: file.clone(),
                effect,
                transform: Transform::from_document(
                    instance.position,
                    instance.rotation,
                    instance.scale,
                ),
                seed: bundle.scene.seed_of(index),
                start: clock::seconds(clock::whole_steps(instance.start)),
                priority: instance.priority,
            }))
        }))?;
        Ok(LoadedScene {
            document: bundle.scene.clone(),
            instances: instances.into(),
            level,
            effects: Arc::new(effects),
        })
    }

    /// Jobs for the pipelines that edits to the settings of a scene's effects could come to need.
    pub fn warm_up_jobs(&self, scene: &LoadedScene) -> Vec<BuildJob> {
        self.variant_jobs(scene.effects.values().map(|it| &it.effect))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{compile::SharedPipelines, draw::PipelineCache, resources::Resources};

    /// A lone effect with an emitter for each of these material kernels.
    fn with_materials(names: &[&str]) -> Bundle {
        let (mut resources, mut emitters) = (Resources::default(), String::new());
        for name in names {
            let text = format!("fn shade(s: Surface) -> vec4f {{ return vec4f({name}); }}");
            let kernel = mote_kernel::Kernel::from_wgsl(name, &text).unwrap();
            resources.kernels.insert((*name).into(), kernel.into());
            emitters += &format!(
                r#"Emitter(name: "e{name}", look: Look(material: Kernel(file: "{name}"))),"#
            );
        }
        let effect =
            mote_effect::Effect::from_ron(&format!("Effect(version: 1, emitters: [{emitters}])"));
        Bundle::single(EffectBundle { effect: effect.unwrap().into(), resources })
    }

    #[test]
    fn a_kernel_that_comes_back_after_an_empty_scene_is_linked() {
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
        let (device, queue) =
            pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
        let drawing = Arc::new(PipelineCache::new(&device));
        let shared = Arc::new(SharedPipelines::new(&device));
        let compiler = EffectCompiler::new(&device, &queue, shared, drawing.clone());
        let mut scene = LoadedScene::default();
        for bundle in [with_materials(&["1"]), Bundle::default(), with_materials(&["1", "2"])] {
            scene = compiler.compile_scene(&bundle, &scene, &BuildPolicy::Now).unwrap();
        }
        assert_eq!(drawing.linked_kernels().last().map(Vec::len), Some(2));
    }
}

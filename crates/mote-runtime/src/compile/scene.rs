//! A whole scene, compiled. Its instances share their effects, and differ in their parameters.

use std::{collections::BTreeMap, sync::Arc};

use mote_effect::Scene;

use super::{
    colliders::Level,
    context::{BuildJob, BuildPolicy, EffectCompiler, LoadError, collect_all},
    effect::LoadedEffect,
};
use crate::{
    clock,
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
    /// With its overrides.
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
    /// By the names of their files, with their parameters at the defaults.
    effects: Arc<BTreeMap<Arc<str>, LoadedEffect>>,
}

impl EffectCompiler {
    /// Compiles the effects that play in `bundle`. Those that are the same in `previous` are taken from there.
    pub fn compile_scene(
        &self,
        bundle: &Bundle,
        previous: &LoadedScene,
        policy: &BuildPolicy,
    ) -> Result<LoadedScene, LoadError> {
        let files: BTreeMap<&str, &EffectBundle> =
            bundle.playing().map(|(_, it, prepared)| (&*it.effect, prepared)).collect();
        let effects = collect_all(files.into_iter().map(|(file, prepared)| {
            let kept = previous
                .effects
                .get(file)
                .filter(|it| it.compiled.source.prepared.is_same(prepared));
            let mut effect = kept.cloned().map_or_else(|| self.compile(prepared, policy), Ok)?;
            effect.thinning =
                prepared.effect.thinning.as_ref().unwrap_or(&bundle.scene.thinning).clone();
            Ok((Arc::from(file), effect))
        }));
        let level = bundle.level.as_ref().map(|model| Level::of(model, policy)).transpose();
        let (effects, level) = (BTreeMap::from_iter(effects?), level?);

        // By their files and their parameters' bits, the effects that an instance's overrides make.
        let key = |file: &Arc<str>, parameters: &[[f64; 4]]| {
            (file.clone(), bytemuck::cast_slice::<_, u64>(parameters).to_vec())
        };
        let is_current = |it: &&SceneInstance| {
            effects.get(&it.file).is_some_and(|effect: &LoadedEffect| {
                Arc::ptr_eq(&effect.compiled.source, &it.effect.compiled.source)
            })
        };
        let earlier = previous.instances.iter().filter(is_current);
        let mut overridden: BTreeMap<_, _> = earlier
            .map(|it| (key(&it.file, &it.effect.parameters), it.effect.compiled.clone()))
            .collect();
        let instances = collect_all(bundle.playing().filter_map(|(index, instance, prepared)| {
            let (file, effect) = effects.get_key_value(&*instance.effect)?;
            let mut effect = effect.clone();
            if !instance.overrides.is_empty() {
                effect.parameters = prepared.effect.parameter_numbers(&instance.overrides).into();
                let key = key(file, &effect.parameters);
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
        self.variant_jobs(scene.effects.values())
    }
}

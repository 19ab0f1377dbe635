//! Documents together with all that their files hold.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use mote_effect::{
    EffectFile, Emitter, Field, Instance, Material, Overrides, Scene, Step, Tweak, Uniforms,
};

use super::{Model, Resources};

/// An effect that is ready to play.
#[derive(Clone, Debug, Default)]
pub struct EffectBundle {
    pub effect: Arc<mote_effect::Effect>,
    pub resources: Resources,
}

impl EffectBundle {
    /// The effect as it plays: each parameter, set or not, applied to its fields and uniforms.
    pub fn driven(&self, overrides: &Overrides) -> Cow<'_, mote_effect::Effect> {
        self.effect.driven(overrides, &self.resources)
    }

    /// The effect as `instance` plays it: with its tweaks, and then its parameters.
    pub fn as_placed(&self, instance: &Instance) -> Cow<'_, mote_effect::Effect> {
        match self.effect.tweaked(&instance.tweaks, &self.resources) {
            Cow::Borrowed(_) => self.driven(&instance.overrides),
            Cow::Owned(tweaked) => {
                Cow::Owned(tweaked.driven(&instance.overrides, &self.resources).into_owned())
            }
        }
    }

    /// A copy with `tweaks` applied, which shares the files.
    pub fn tweaked(&self, tweaks: &[Tweak]) -> Self {
        let effect = match self.effect.tweaked(tweaks, &self.resources) {
            Cow::Borrowed(_) => self.effect.clone(),
            Cow::Owned(tweaked) => Arc::new(tweaked),
        };
        Self { effect, resources: self.resources.clone() }
    }

    /// Whether both would play alike.
    pub fn is_same(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.effect, &other.effect) || self.effect == other.effect)
            && self.resources.is_same(&other.resources)
    }
}

impl Uniforms for Resources {
    fn uniform(&self, emitter: &Emitter, path: &[Step]) -> Result<Option<&Field>, String> {
        let (kernel, name) = match path {
            [_, Step::Index(slot), _, Step::Name(name)] => {
                (emitter.kernels.get(*slot).and_then(|it| self.kernels.get(&*it.file)), name)
            }
            [_, _, Step::Name(name)] => {
                let used = emitter.full_kernel.as_ref();
                (used.and_then(|it| self.kernels.get(&it.compiled_name())), name)
            }
            [place @ .., _, Step::Name(name)] => {
                let file = emitter.materials().find_map(|(at, material)| match material {
                    Material::Kernel { file, .. } if *at == *place => Some(file),
                    _ => None,
                });
                (file.and_then(|file| self.kernels.get(&file.0)), name)
            }
            _ => return Ok(None),
        };
        let Some(kernel) = kernel else { return Ok(None) };
        let field = kernel.fields().find(|field| field.name == *name);
        field.map(Some).ok_or_else(|| format!("{} has no uniform `{name}`", kernel.name()))
    }
}

/// A scene that is ready to play. A lone effect is a scene of one instance.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub scene: Arc<Scene>,
    /// By the name that the scene gives the file. An instance whose effect is not here does not play.
    pub effects: BTreeMap<String, EffectBundle>,
    pub level: Option<Arc<Model>>,
}

impl Bundle {
    /// No instance of a scene is played under this name, which is that of a file not yet chosen.
    pub const LONE: &str = "";

    /// One instance of the effect, at the origin.
    pub fn single(prepared: EffectBundle) -> Self {
        let instance = Instance { effect: EffectFile(Self::LONE.into()), ..Instance::default() };
        Self {
            scene: Arc::new(Scene { instances: vec![instance], ..Scene::default() }),
            effects: BTreeMap::from([(Self::LONE.into(), prepared)]),
            level: None,
        }
    }

    /// The effect, if this was made by [`Bundle::single`].
    pub fn lone_effect(&self) -> Option<&EffectBundle> {
        self.effects.get(Self::LONE)
    }

    /// The same, with no fluid finer than `resolution`. It moves alike, for a small share of the work.
    pub fn with_coarse_fluids(&self, resolution: u32) -> Self {
        let mut coarse = self.clone();
        for prepared in coarse.effects.values_mut().filter(|it| !it.effect.fluids.is_empty()) {
            let fluids = &mut Arc::make_mut(&mut prepared.effect).fluids;
            fluids.iter_mut().for_each(|it| it.resolution = it.resolution.min(resolution));
        }
        coarse
    }

    /// The stage of the lone effect, or else of the scene.
    pub fn stage(&self) -> &mote_effect::Stage {
        self.lone_effect().map_or(&self.scene.stage, |it| &it.effect.stage)
    }

    /// When the last particle of the last instance has died. `None` if something goes on.
    pub fn end_time(&self) -> Option<f64> {
        self.playing().try_fold(0.0, |latest: f64, (_, instance, prepared)| {
            let effect = prepared.effect.tweaked(&instance.tweaks, &prepared.resources);
            let end = effect.animated_end_time(&instance.overrides, &instance.keyframes)?;
            Some(latest.max(instance.start + end))
        })
    }

    /// Whether a full kernel of one of its effects reads the camera or the depth buffer.
    pub fn reads_camera(&self) -> bool {
        self.effects.values().any(|EffectBundle { effect, resources }| {
            effect.emitters.iter().filter_map(|it| it.full_kernel.as_ref()).any(|settings| {
                let kernel = resources.kernels.get(&settings.compiled_name());
                kernel.and_then(|it| it.plan(settings).ok()).is_some_and(|it| it.uses_camera())
            })
        })
    }

    /// The instances that play, each with its index in the scene.
    pub fn playing(&self) -> impl Iterator<Item = (usize, &Instance, &EffectBundle)> {
        let enabled = self.scene.instances.iter().enumerate().filter(|(_, it)| it.enabled);
        enabled.filter_map(|(index, it)| Some((index, it, self.effects.get(&*it.effect)?)))
    }
}

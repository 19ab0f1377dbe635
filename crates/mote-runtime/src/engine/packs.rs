//! Plays packs, and sets their parameters.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use mote_effect::{Instance, Overrides, Value};

use super::Engine;
use crate::{
    InstanceId, LoadError, LoadedEffect, Pack, clock,
    loading::{Cast, Haste, Loader},
    resources::Prepared,
};

/// Where in a pack a loaded effect came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pack: Pack,
    file: String,
    overrides: Overrides,
}

/// A value for a parameter, made from an `f32` or `f64`, a `bool`, or a vector or array of three or four.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterValue(Value);

macro_rules! parameter_values {
    ($($type:ty: |$given:ident| $value:expr),*) => {$(
        impl From<$type> for ParameterValue {
            fn from($given: $type) -> Self {
                Self($value)
            }
        }
    )*};
}
parameter_values!(
    bool: |flag| Value::Flag(flag),
    f32: |number| Value::Number(number.into()),
    f64: |number| Value::Number(number),
    [f32; 3]: |numbers| Value::Numbers(numbers.map(f64::from).into()),
    [f32; 4]: |numbers| Value::Numbers(numbers.map(f64::from).into()),
    Vec3: |vector| Self::from(vector.to_array()).0,
    Vec4: |vector| Self::from(vector.to_array()).0
);

/// Why a parameter was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// The instance has been removed.
    #[error("there is no such instance")]
    NoInstance,
    /// Its effect has no parameter of that name. The text lists those that it has.
    #[error("{0}")]
    Unknown(String),
    /// The value is of another type than the parameter, or is NaN.
    #[error("{0}")]
    WrongValue(String),
    /// The effect cannot be played with that value.
    #[error(transparent)]
    Load(#[from] LoadError),
}

/// Loads packs for one engine, on any thread. Clones share their pipelines with it.
#[derive(Clone, Debug)]
pub struct PackLoader(Loader);

/// A scene that is ready to be [spawned](Engine::spawn_scene).
#[derive(Clone, Debug)]
pub struct LoadedScene {
    pack: Pack,
    cast: Cast,
}

impl PackLoader {
    /// Builds the pipelines of a packed effect, which can then be [spawned](Engine::spawn) any number of times.
    /// That can take some tenths of a second.
    pub fn load(&self, pack: &Pack) -> Result<LoadedEffect, LoadError> {
        let bundle = pack.bundle();
        match bundle.playing().next().filter(|_| bundle.lone_effect().is_some()) {
            Some((_, instance, _)) => Source::of(pack, instance).load(&self.0),
            None => {
                Err(LoadError::Invalid("the pack holds a scene, which `load_scene` takes".into()))
            }
        }
    }

    /// Builds all of a packed scene. A packed effect counts as a scene of one instance.
    pub fn load_scene(&self, pack: &Pack) -> Result<LoadedScene, LoadError> {
        let load = |instance: &_, _: &_| Source::of(pack, instance).load(&self.0);
        Ok(LoadedScene {
            pack: pack.clone(),
            cast: self.0.cast(pack.bundle(), Haste::Build, load)?,
        })
    }
}

impl Engine {
    /// What loads packs without holding up a frame: send it to another thread.
    pub fn pack_loader(&self) -> PackLoader {
        PackLoader(self.loader.clone())
    }

    /// [`PackLoader::load`], on this thread.
    pub fn load(&self, pack: &Pack) -> Result<LoadedEffect, LoadError> {
        self.pack_loader().load(pack)
    }

    /// [`PackLoader::load_scene`], on this thread.
    pub fn load_scene(&self, pack: &Pack) -> Result<LoadedScene, LoadError> {
        self.pack_loader().load_scene(pack)
    }

    /// Starts every instance of a scene, and gives each with its name, in the scene's order.
    /// The scene's level, if it has one, replaces the engine's. The host draws the level itself.
    pub fn spawn_scene(&mut self, scene: &LoadedScene) -> Vec<(String, InstanceId)> {
        if scene.cast.level.is_some() {
            self.set_level(scene.cast.level.clone());
        }
        let spawned = scene.cast.members.iter().map(|member| {
            let id = self.spawn(&member.effect, member.place);
            if let Some(instance) = self.instance_mut(id) {
                instance.set_seed(member.seed);
                instance.set_priority(member.priority);
                instance.delay(clock::whole_steps(member.start));
            }
            (scene.pack.bundle().scene.instances[member.index].name.clone(), id)
        });
        spawned.collect()
    }

    /// Changes one of an instance's parameters from now on, with no restart. The value is held within the
    /// parameter's range. Setting the value that it already has costs next to nothing.
    pub fn set_parameter(
        &mut self,
        id: InstanceId,
        name: &str,
        value: impl Into<ParameterValue>,
    ) -> Result<(), ParameterError> {
        let source = self.instance(id).and_then(|instance| instance.source());
        let source = source.ok_or(ParameterError::NoInstance)?;
        let effect = &source.prepared().effect;
        let parameter = effect.parameter_named(name).map_err(ParameterError::Unknown)?;
        let value = parameter.held(&value.into().0);
        let value =
            value.map_err(|problem| ParameterError::WrongValue(format!("{name} {problem}")))?;
        if value != parameter.value_in(&source.overrides) {
            let mut source = source.clone();
            source.overrides.insert(name.to_owned(), value);
            let effect = source.load(&self.loader)?;
            self.instance_mut(id).into_iter().for_each(|instance| instance.set_effect(&effect));
        }
        Ok(())
    }

    /// Sets every instance's [density](crate::Instance::set_density) by its distance from the camera, as its
    /// effect or its scene says. Far ones make fewer particles, and then sleep. Call it when the camera has moved.
    pub fn thin_from(&mut self, eye: Vec3) {
        let changed = self.world.instances.all().filter_map(|(id, instance)| {
            let (source, place) = (instance.source()?, instance.transform());
            let thinning = source.pack.bundle().thinning_of(source.prepared());
            let share =
                thinning.share((eye.distance(place.translation) / place.scale).into()) as f32;
            (share != instance.density()).then_some((id, share))
        });
        for (id, share) in changed.collect::<Vec<_>>() {
            self.instance_mut(id).into_iter().for_each(|instance| instance.set_density(share));
        }
    }
}

impl Source {
    fn of(pack: &Pack, instance: &Instance) -> Self {
        Self {
            pack: pack.clone(),
            file: instance.effect.0.clone(),
            overrides: instance.overrides.clone(),
        }
    }

    fn prepared(&self) -> &Prepared {
        &self.pack.bundle().effects[&self.file]
    }

    fn load(self, loader: &Loader) -> Result<LoadedEffect, LoadError> {
        let prepared = self.prepared();
        let mut effect =
            loader.load(&prepared.driven(&self.overrides), &prepared.resources, Haste::Build)?;
        Arc::get_mut(&mut effect.0).expect("it was just loaded").source = Some(self);
        Ok(effect)
    }
}

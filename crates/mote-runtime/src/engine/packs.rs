//! Plays packs, and sets their parameters.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use mote_effect::{Overrides, Thinning, Value};

use super::Engine;
use crate::{InstanceId, Level, LoadError, LoadedEffect, Pack, Transform, clock, loading::Haste};

/// Where in a pack a loaded effect came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pack: Pack,
    file: String,
    overrides: Overrides,
    thinning: Thinning,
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

impl Engine {
    /// Builds the pipelines of a packed effect, which can then be [spawned](Engine::spawn) any number of times.
    /// That can take some tenths of a second, so do it before the effect is needed.
    pub fn load(&self, pack: &Pack) -> Result<LoadedEffect, LoadError> {
        let bundle = pack.bundle();
        match bundle.playing().next().filter(|_| bundle.lone_effect().is_some()) {
            Some((index, ..)) => self.load_source(Source::of(pack, index)),
            None => {
                Err(LoadError::Invalid("the pack holds a scene, which `spawn_scene` plays".into()))
            }
        }
    }

    /// Starts every instance of a packed scene, and gives each with its name, in the scene's order.
    /// The scene's level, if it has one, replaces the engine's. The host draws the level itself.
    pub fn spawn_scene(&mut self, pack: &Pack) -> Result<Vec<(String, InstanceId)>, LoadError> {
        let bundle = pack.bundle();
        let level =
            bundle.level.as_ref().map(|model| Level::of(model, Haste::Build)).transpose()?;
        // All is loaded before any is spawned, so that a failure leaves the engine as it was.
        let mut effects: Vec<LoadedEffect> = Vec::new();
        for (index, ..) in bundle.playing() {
            let source = Source::of(pack, index);
            let is_twin =
                |it: &&LoadedEffect| it.0.source.as_ref().is_some_and(|it| it.plays_as(&source));
            let twin = effects.iter().find(is_twin).cloned();
            effects.push(twin.map_or_else(|| self.load_source(source), Ok)?);
        }
        if level.is_some() {
            self.set_level(level);
        }
        let spawned = bundle.playing().zip(effects).map(|((index, placed, _), effect)| {
            let place = Transform::from_document(placed.position, placed.rotation, placed.scale);
            let id = self.spawn(&effect, place);
            if let Some(instance) = self.instance_mut(id) {
                instance.set_seed(bundle.scene.seed_of(index));
                instance.set_priority(placed.priority);
                instance.delay(clock::whole_steps(placed.start));
            }
            (placed.name.clone(), id)
        });
        Ok(spawned.collect())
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
        let effect = &source.pack.bundle().effects[&source.file].effect;
        let parameter = effect.parameter_named(name).map_err(ParameterError::Unknown)?;
        let value = parameter.held(&value.into().0);
        let value =
            value.map_err(|problem| ParameterError::WrongValue(format!("{name} {problem}")))?;
        if value != parameter.value_in(&source.overrides) {
            let mut source = source.clone();
            source.overrides.insert(name.to_owned(), value);
            let effect = self.load_source(source)?;
            self.instance_mut(id).into_iter().for_each(|instance| instance.set_effect(&effect));
        }
        Ok(())
    }

    /// Sets every instance's [density](crate::Instance::set_density) by its distance from the camera, as its
    /// effect or its scene says. Far ones make fewer particles, and then sleep. Call it when the camera has moved.
    pub fn thin_from(&mut self, eye: Vec3) {
        let changed = self.world.instances.all().filter_map(|(id, instance)| {
            let (Source { thinning, .. }, place) = (instance.source()?, instance.transform());
            let share =
                thinning.share((eye.distance(place.translation) / place.scale).into()) as f32;
            (share != instance.density()).then_some((id, share))
        });
        for (id, share) in changed.collect::<Vec<_>>() {
            self.instance_mut(id).into_iter().for_each(|instance| instance.set_density(share));
        }
    }

    fn load_source(&self, source: Source) -> Result<LoadedEffect, LoadError> {
        let prepared = &source.pack.bundle().effects[&source.file];
        let driven = prepared.driven(&source.overrides);
        let mut effect = self.loader.load(&driven, &prepared.resources, Haste::Build)?;
        Arc::get_mut(&mut effect.0).expect("it was just loaded").source = Some(source);
        Ok(effect)
    }
}

impl Source {
    /// For an instance of the pack's scene that plays.
    fn of(pack: &Pack, index: usize) -> Self {
        let bundle = pack.bundle();
        let placed = &bundle.scene.instances[index];
        let own_thinning = bundle.effects[&*placed.effect].effect.thinning.as_ref();
        Self {
            pack: pack.clone(),
            file: placed.effect.0.clone(),
            overrides: placed.overrides.clone(),
            thinning: own_thinning.unwrap_or(&bundle.scene.thinning).clone(),
        }
    }

    fn plays_as(&self, other: &Self) -> bool {
        self.file == other.file && self.overrides == other.overrides
    }
}

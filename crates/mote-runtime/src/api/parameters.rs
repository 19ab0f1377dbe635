//! Sets an instance's parameters.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use mote_effect::{ParameterNumbers, ParameterValue as Declared, Value};

use super::engine::Engine;
use crate::{
    compile::{BuildPolicy, LoadError, parameter_bit},
    sim::InstanceId,
};

/// A value for a parameter, made from an `f32` or `f64`, a `bool`, or a vector or array of three or four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParameterValue(Given);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Given {
    Flag(bool),
    Number(f64),
    Three([f32; 3]),
    Four([f32; 4]),
}

macro_rules! parameter_values {
    ($($type:ty: $variant:ident),*) => {$(
        impl From<$type> for ParameterValue {
            fn from(given: $type) -> Self {
                Self(Given::$variant(given.into()))
            }
        }
    )*};
}
parameter_values!(bool: Flag, f32: Number, f64: Number, [f32; 3]: Three, [f32; 4]: Four, Vec3: Three, Vec4: Four);

impl Given {
    /// Its numbers, and how many of them count. `None` if it does not suit the parameter.
    fn numbers_for(self, declared: &Declared) -> Option<(ParameterNumbers, usize)> {
        let widened = |numbers: [f32; 4]| numbers.map(f64::from);
        let numbers = match (self, declared) {
            (Self::Flag(flag), Declared::Toggle { .. }) => ([flag.into(), 0.0, 0.0, 0.0], 1),
            (Self::Number(number @ (0.0 | 1.0)), Declared::Toggle { .. })
            | (Self::Number(number), Declared::Number { .. }) => ([number, 0.0, 0.0, 0.0], 1),
            (Self::Three([x, y, z]), Declared::Vector { .. }) => (widened([x, y, z, 0.0]), 3),
            (Self::Three([r, g, b]), Declared::Color { .. }) => (widened([r, g, b, 1.0]), 4),
            (Self::Four(color), Declared::Color { .. }) => (widened(color), 4),
            _ => return None,
        };
        Some(numbers).filter(|(numbers, _)| !numbers.iter().any(|number| number.is_nan()))
    }

    fn to_value(self) -> Value {
        match self {
            Self::Flag(flag) => Value::Flag(flag),
            Self::Number(number) => Value::Number(number),
            Self::Three(numbers) => Value::Numbers(numbers.map(f64::from).into()),
            Self::Four(numbers) => Value::Numbers(numbers.map(f64::from).into()),
        }
    }
}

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
    /// Changes one of an instance's parameters from now on, with no restart. The value is held within the
    /// parameter's range, and takes the place of its keyframes. It is cheap enough to call for thousands of instances in every frame.
    pub fn set_parameter(
        &mut self,
        id: InstanceId,
        name: &str,
        value: impl Into<ParameterValue>,
    ) -> Result<(), ParameterError> {
        let given = value.into().0;
        let instance = self.simulation.instance(id).ok_or(ParameterError::NoInstance)?;
        let effect = instance.newest_effect().ok_or(ParameterError::NoInstance)?;
        let document = effect.document();
        let Some(index) = document.parameters.iter().position(|parameter| parameter.name == name)
        else {
            return Err(ParameterError::Unknown(
                document.parameter_named(name).err().unwrap_or_default(),
            ));
        };
        let parameter = &document.parameters[index];
        let Some((mut numbers, width)) = given.numbers_for(&parameter.value) else {
            let problem = parameter.held(&given.to_value()).err().unwrap_or_default();
            return Err(ParameterError::WrongValue(format!("{name} {problem}")));
        };
        let limits = &effect.source.parameter_limits[index];
        numbers[..width]
            .iter_mut()
            .for_each(|number| *number = number.clamp(*limits.start(), *limits.end()));
        if numbers == instance.parameters()[index] && !instance.has_track(index) {
            return Ok(());
        }
        let mut specialized = None;
        if effect.recompile_mask & parameter_bit(index) != 0 {
            let mut values = instance.parameters().to_vec();
            values[index] = numbers;
            specialized = Some(self.compiler.specialize(effect, &values, &BuildPolicy::Now)?)
                .filter(|it| !Arc::ptr_eq(it, effect));
        }
        self.instance_mut(id).ok_or(ParameterError::NoInstance)?.set_parameter(
            index,
            numbers,
            specialized,
        );
        Ok(())
    }
}

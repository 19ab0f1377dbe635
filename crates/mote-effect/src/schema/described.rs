//! Conversion between Rust types and [`Value`]s.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{Field, Kind, Value};
use crate::limits::MAGNITUDE;

/// A type that can stand in a document.
pub trait Described: Sized {
    /// The bounds on its numbers, unless a field tightens them.
    const LIMITS: RangeInclusive<f64> = -MAGNITUDE..=MAGNITUDE;

    fn kind() -> Kind;

    fn to_value(&self) -> Value;

    /// `None` if the value is of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

impl Kind {
    /// Whether this is `T`'s kind, as in `kind.is::<Curve>()`.
    pub fn is<T: Described>(&self) -> bool {
        *self == T::kind()
    }
}

impl Field {
    /// A field of type `T`, with that type's own limits.
    pub fn of<T: Described>(name: &str, doc: &str, default: &T) -> Self {
        Self { limits: T::LIMITS, ..Self::new(name, doc, T::kind(), default.to_value()) }
    }
}

/// Implements [`Described`] for a type held in one variant of [`Value`], from its
/// `{generics}`, type, kind, `[limits]`, variant and two conversions.
macro_rules! describe {
    (
        $({$($generics:tt)*})? $type:ty, $kind:expr, $([$limits:expr],)?
        $variant:ident, |$this:ident| $to:expr, |$held:ident| $from:expr
    ) => {
        impl$(<$($generics)*>)? $crate::Described for $type {
            $(const LIMITS: std::ops::RangeInclusive<f64> = $limits;)?

            fn kind() -> $crate::Kind {
                $kind
            }

            fn to_value(&self) -> $crate::Value {
                let $this = self;
                $crate::Value::$variant($to)
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                let $crate::Value::$variant($held) = value else { return None };
                $from
            }
        }
    };
}
pub(crate) use describe;

/// A number drawn uniformly for each particle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranged {
    pub min: f64,
    pub max: f64,
}

impl Ranged {
    pub const fn exactly(value: f64) -> Self {
        Self { min: value, max: value }
    }

    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }
}

/// Linear red, green, blue and alpha. Values may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f64; 4]);

impl Color {
    pub const WHITE: Self = Self([1.0; 4]);
}

fn array<const N: usize>(numbers: &[f64]) -> Option<[f64; N]> {
    numbers.try_into().ok()
}

describe!(bool, Kind::Flag, Flag, |flag| *flag, |flag| Some(*flag));
describe!(f64, Kind::Number, Number, |number| *number, |number| Some(*number));
describe!(String, Kind::Text, Text, |text| text.clone(), |text| Some(text.clone()));
describe!(
    u32,
    Kind::Integer,
    [0.0..=u32::MAX as f64],
    Number,
    |number| f64::from(*number),
    |number| Some(*number as u32)
);
describe!(i32, Kind::Integer, Number, |number| f64::from(*number), |number| Some(*number as i32));
describe!(Ranged, Kind::Ranged, Numbers, |range| vec![range.min, range.max], |numbers| {
    array(numbers).map(|[min, max]| Self { min, max })
});
describe!(Color, Kind::Color, [0.0..=MAGNITUDE], Numbers, |color| color.0.to_vec(), |numbers| {
    array(numbers).map(Self)
});
describe!(
    {const N: usize} [f64; N], Kind::Vector(N),
    Numbers, |vector| vector.to_vec(), |numbers| array(numbers)
);
describe!(
    {T: Described} Vec<T>, Kind::List(Box::new(T::kind())), [T::LIMITS],
    List, |list| list.iter().map(T::to_value).collect(),
    |list| list.iter().map(T::from_value).collect()
);
describe!(
    {T: Described} BTreeMap<String, T>, Kind::Map(Box::new(T::kind())), [T::LIMITS],
    Map, |map| map.iter().map(|(name, value)| (name.clone(), value.to_value())).collect(),
    |map| map.iter().map(|(name, value)| Some((name.clone(), T::from_value(value)?))).collect()
);

impl<T: Described> Described for Option<T> {
    const LIMITS: RangeInclusive<f64> = T::LIMITS;

    fn kind() -> Kind {
        Kind::Optional(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Absent, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Absent => Some(None),
            present => T::from_value(present).map(Some),
        }
    }
}

impl Described for Value {
    const LIMITS: RangeInclusive<f64> = f32::MIN as f64..=f32::MAX as f64;

    fn kind() -> Kind {
        Kind::Any
    }

    fn to_value(&self) -> Value {
        self.clone()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}

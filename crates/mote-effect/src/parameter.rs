//! The few safe knobs that an artist offers to whoever places an effect.

use std::collections::BTreeMap;

use crate::{
    Color, Described, EmitterName, Field, Track, Value, Widget, check_field, choice, record,
};

/// Values for an effect's parameters, by name. Those left out keep their defaults.
pub type Overrides = BTreeMap<String, Value>;

record! {
    /// A named value that a designer or a game sets, and that drives fields of the emitters.
    pub struct Parameter {
        /// Unique in the effect.
        name: String = "Intensity".to_owned() => no_reset(),
        /// Tells a designer what it does.
        description: String = String::new(),
        /// Its type, default and range.
        value: ParameterValue = ParameterValue::Number { default: 1.0, min: 0.0, max: 2.0 },
        /// The fields that it changes, in this order.
        drives: Vec<Drive> = Vec::new(),
        /// Takes the place of the default, until a scene or a game sets the parameter.
        keyframes: Option<Track> = None => widget(Widget::Timeline),
    }
}

choice! {
    /// A parameter's type, default and range.
    pub enum ParameterValue {
        /// One number. It drives every number of a field, but not a colour's alpha.
        Number {
            /// The value until it is set.
            default: f64 = 1.0 => slider(0.0, 2.0),
            /// The least that it may be.
            min: f64 = 0.0 => slider(-10.0, 10.0),
            /// The most that it may be.
            max: f64 = 2.0 => slider(-10.0, 10.0),
        },
        /// Three numbers, such as a wind.
        Vector {
            /// The value until it is set.
            default: [f64; 3] = [0.0; 3] => slider(-10.0, 10.0),
            /// The least that each number may be.
            min: f64 = -10.0 => slider(-100.0, 100.0),
            /// The most that each number may be.
            max: f64 = 10.0 => slider(-100.0, 100.0),
        },
        /// A colour, such as a tint.
        Color {
            /// The value until it is set.
            default: Color = Color::WHITE,
        },
        /// On or off. To a number, that is 1 or 0.
        Toggle {
            /// The value until it is set.
            default: bool = true,
        },
    }
}

record! {
    /// One field that a parameter changes. The result is clamped to the field's limits.
    pub struct Drive {
        /// The emitter, or a fluid. Without it, every emitter that has the field.
        emitter: EmitterName = EmitterName::default(),
        /// The path to the field from the emitter, as in `emission[0].rate`, `position[1]` or `kernels[0].values.strength`.
        field: String = "look.size".to_owned(),
        /// How the parameter's value meets the field's own.
        how: DriveMode = DriveMode::Multiply,
        /// How strongly it acts: 0.5 is half as much.
        amount: f64 = 1.0 => slider(0.0, 2.0),
    }
}

choice! {
    /// How a parameter's value meets a field's own.
    pub enum DriveMode {
        /// The field times `1 + amount × (value − 1)`, so a value of 1 changes nothing.
        Multiply,
        /// The field plus `amount × value`.
        Add,
        /// `amount × value`, whatever the field holds.
        Set,
        /// Turns the hue by `amount × value` degrees. The field is a colour, a gradient, or a part such as `look` with all of those in it.
        ShiftHue,
    }
}

impl Parameter {
    /// The row that a designer sees, with the parameter's range as its limits.
    pub fn field(&self) -> Field {
        let (name, doc) = (&self.name, &self.description);
        match &self.value {
            ParameterValue::Number { default, min, max } => {
                Field::of(name, doc, default).between(*min, *max)
            }
            ParameterValue::Vector { default, min, max } => {
                Field::of(name, doc, default).between(*min, *max)
            }
            ParameterValue::Color { default } => Field::of(name, doc, default),
            ParameterValue::Toggle { default } => Field::of(name, doc, default),
        }
    }

    /// Says what is wrong with a value for this parameter: its type, or that it is out of range.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        check_field(&self.field(), &self.in_own_form(value)).map_err(|fault| fault.problem)
    }

    /// The value clamped to the range. Only one of another type, or NaN, is refused.
    pub fn held(&self, value: &Value) -> Result<Value, String> {
        let limits = self.field().limits;
        // An edit that is yet to be checked may have put the minimum above the maximum.
        if limits.is_empty() {
            return Err("the parameter's minimum is above its maximum".to_owned());
        }
        let hold = |number: f64| number.clamp(*limits.start(), *limits.end());
        let held = match self.in_own_form(value) {
            Value::Number(number) => Value::Number(hold(number)),
            Value::Numbers(numbers) => Value::Numbers(numbers.into_iter().map(hold).collect()),
            other => other,
        };
        self.check(&held).map(|()| held)
    }

    /// The value that acts: the override, or the default if there is none of use.
    pub fn value_in(&self, overrides: &Overrides) -> Value {
        let given = overrides.get(&self.name).and_then(|value| self.held(value).ok());
        given.unwrap_or_else(|| self.field().default)
    }

    /// A colour may leave out its alpha, and a toggle may be 0 or 1.
    fn in_own_form(&self, value: &Value) -> Value {
        match (&self.value, value) {
            (ParameterValue::Color { .. }, Value::Numbers(rgb)) if rgb.len() == 3 => {
                Color([rgb[0], rgb[1], rgb[2], 1.0]).to_value()
            }
            (ParameterValue::Toggle { .. }, Value::Number(number @ (0.0 | 1.0))) => {
                Value::Flag(*number == 1.0)
            }
            _ => value.clone(),
        }
    }
}

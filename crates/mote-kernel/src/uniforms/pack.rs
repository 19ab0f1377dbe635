//! An effect's values as the words that a kernel loads.

use mote_effect::{Curve, Described, Gradient, Kind, Texture, TextureFile, Value, check_field};

use super::{
    Binding, RAMP_SAMPLES, RANDOM_TEXTURE, Row, TextureUse, Uniform, UniformLayout, UniformType,
    Values,
};

/// Names that a message lists before it stops.
const NAMES_SHOWN: usize = 24;

/// An entry of an effect's `values` that the kernel cannot take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueFault {
    /// The entry's key.
    pub name: String,
    pub problem: String,
    /// Whether the kernel has no such uniform, as after it is renamed.
    pub unknown: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed {
    pub rows: Vec<Row>,
    /// What each binding of [`TEXTURE_GROUP`](super::TEXTURE_GROUP) holds, from 0.
    pub textures: Vec<TextureUse>,
    pub faults: Vec<ValueFault>,
}

impl UniformLayout {
    pub fn pack(&self, values: &Values, kernel_name: &str) -> Packed {
        let mut packed = Packed { rows: vec![[0; 4]; self.rows()], ..Packed::default() };
        let mut chosen = Vec::with_capacity(self.list.len());
        for uniform in &self.list {
            let field = &uniform.field;
            let given = values.get(&field.name).map(|value| uniform.accept(value)).transpose();
            let value = given.unwrap_or_else(|problem| {
                packed.faults.push(ValueFault {
                    name: field.name.clone(),
                    problem,
                    unknown: false,
                });
                None
            });
            let value = value.unwrap_or_else(|| field.default.clone());
            uniform.write(&value, packed.rows.as_flattened_mut());
            chosen.push(value);
        }
        let file = |index: usize| Texture::from_value(&chosen[index]).unwrap_or_default().file.0;
        let is_raw = |index: usize| {
            self.list[index].shape == UniformType::Texture { raw: true }
                || file(index) == RANDOM_TEXTURE
        };
        let texture_use = |binding: &Binding| match *binding {
            Binding::Sampler(_, sampling) => TextureUse::Sampler(sampling),
            Binding::Texture(at) => TextureUse::Texture { file: file(at), raw: is_raw(at) },
            Binding::Volume(at) => TextureUse::Volume { file: file(at), raw: is_raw(at) },
        };
        packed.textures = self.bindings.iter().map(texture_use).collect();
        for name in values.keys().filter(|name| self.find(name).is_none()) {
            packed.faults.push(ValueFault {
                name: name.clone(),
                problem: self.no_such(name, kernel_name),
                unknown: true,
            });
        }
        packed
    }

    pub fn find(&self, name: &str) -> Option<&Uniform> {
        self.indices.get(name).map(|&index| &self.list[index])
    }

    pub fn no_such(&self, name: &str, kernel_name: &str) -> String {
        // HLSL reaches a member of a `ConstantBuffer` by way of the buffer's name.
        if let Some((_, bare)) = name.split_once('.').filter(|(_, bare)| self.find(bare).is_some())
        {
            return format!("{kernel_name} has no uniform `{name}`: write `{bare}`");
        }
        let names: Vec<&str> = self
            .list
            .iter()
            .filter(|it| !it.is_hidden())
            .take(NAMES_SHOWN)
            .map(|uniform| uniform.field.name.as_str())
            .collect();
        let more = if self.list.len() > NAMES_SHOWN { " and more" } else { "" };
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        format!("{kernel_name} has no uniform `{name}`; it has {known}{more}")
    }
}

impl Uniform {
    /// The value in the field's own form, from any way of writing it that can mean only one thing.
    fn accept(&self, value: &Value) -> Result<Value, String> {
        let value = match (&self.field.kind, value) {
            (Kind::Color, Value::Numbers(rgb)) if rgb.len() == 3 => {
                Value::Numbers([&rgb[..], &[1.0]].concat())
            }
            (Kind::Flag, &Value::Number(number)) if number == 0.0 || number == 1.0 => {
                Value::Flag(number == 1.0)
            }
            (Kind::Named(names), &Value::Number(index)) if index >= 0.0 && index.fract() == 0.0 => {
                names
                    .get(index as usize)
                    .map_or_else(|| value.clone(), |name| Value::Text(name.clone()))
            }
            (kind, Value::Text(file)) if kind.is::<Texture>() => {
                Texture { file: TextureFile(file.clone()) }.to_value()
            }
            _ => value.clone(),
        };
        check_field(&self.field, &value).map_err(|fault| fault.problem)?;
        Ok(value)
    }

    /// Writes a value of the field's kind among the kernel's words.
    pub fn write(&self, value: &Value, words: &mut [u32]) {
        let numbers = match (value, &self.field.kind) {
            (&Value::Flag(flag), _) => vec![f64::from(flag)],
            (&Value::Number(number), _) => vec![number],
            (Value::Numbers(numbers), _) => numbers.clone(),
            (Value::Text(name), Kind::Named(names)) => {
                vec![names.iter().position(|known| known == name).unwrap_or(0) as f64]
            }
            _ => Vec::new(),
        };
        let places = (0..RAMP_SAMPLES).map(|sample| sample as f64 / (RAMP_SAMPLES - 1) as f64);
        let float = |number: f64| (number as f32).to_bits();
        let own: Vec<u32> = match self.shape {
            UniformType::Lanes(lanes) => {
                numbers.iter().take(lanes.width).map(|&number| lanes.encode(number)).collect()
            }
            UniformType::Matrix { vector, .. } => {
                let row = |vector: &[f64]| {
                    [0, 1, 2, 3].map(|lane| vector.get(lane).copied().map_or(0, float))
                };
                numbers.chunks(vector.width).flat_map(row).collect()
            }
            UniformType::Curve => {
                let curve = Curve::from_value(value).unwrap_or_default();
                places.map(|at| float(curve.sample(at))).collect()
            }
            UniformType::Gradient => {
                let gradient = Gradient::from_value(value).unwrap_or_default();
                places.flat_map(|at| gradient.sample(at).map(float)).collect()
            }
            UniformType::Texture { .. } => return,
        };
        words[self.first_word..][..own.len()].copy_from_slice(&own);
    }
}

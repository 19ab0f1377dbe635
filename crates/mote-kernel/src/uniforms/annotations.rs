//! The comment that describes a uniform: `@range(0, 20) @default(4) @unit(m/s²) How hard the wind pushes.`

use std::path::Path;

use mote_effect::{
    Curve, Described, Field, Gradient, Kind, Texture, TextureFile, Value, check_field,
    value_from_ron,
};
use naga::ScalarKind;

use super::UniformType;
use crate::Label;
use crate::source::SourceFault;

const WITH_ARGUMENTS: [&str; 4] = ["range", "default", "unit", "choices"];
const FLAGS: [&str; 7] = ["color", "toggle", "raw", "attribute", "nearest", "clamp", "mirror"];

pub(crate) struct Annotations<'a> {
    label: &'a Label,
    found: Vec<(&'a str, &'a str)>,
    doc: String,
    /// Names that take arguments as an annotation does, but are none.
    pub unknown: Vec<&'a str>,
}

impl<'a> Annotations<'a> {
    pub fn read(label: &'a Label) -> Result<Self, SourceFault> {
        let mut read = Self { label, found: Vec::new(), doc: String::new(), unknown: Vec::new() };
        let mut rest = label.comment.as_str();
        while let Some((before, after)) = rest.split_once('@') {
            read.doc += before;
            let (written, tail) = after
                .split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
            let name = if written == "colour" { "color" } else { written };
            rest = tail;
            if FLAGS.contains(&name) {
                read.found.push((name, ""));
            } else if WITH_ARGUMENTS.contains(&name) {
                let needs = || {
                    label.fault(format!(
                        "`@{name}` needs its value in brackets, as in `@{name}(...)`"
                    ))
                };
                let arguments;
                (arguments, rest) = bracketed(tail.trim_start()).ok_or_else(needs)?;
                read.found.push((name, arguments.trim()));
            } else {
                read.unknown.extend(tail.starts_with('(').then_some(name));
                read.doc += &format!("@{name}");
            }
        }
        read.doc = (read.doc + rest).split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(read)
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.found.iter().rev().find(|(found, _)| *found == name).map(|(_, arguments)| *arguments)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn fault(&self, annotation: &str, problem: impl std::fmt::Display) -> SourceFault {
        self.label.fault(format!("the `@{annotation}` of `{}` {problem}", self.label.name))
    }

    fn choices(&self) -> Option<Vec<String>> {
        Some(
            self.get("choices")?
                .split(',')
                .map(|choice| choice.trim().trim_matches('"').to_owned())
                .collect(),
        )
    }

    fn numbers(&self, annotation: &str) -> Result<Option<Vec<f64>>, SourceFault> {
        let Some(arguments) = self.get(annotation) else { return Ok(None) };
        let choices = self.choices().unwrap_or_default();
        let number = |text: &str| {
            let text = text.trim_matches(|c: char| c.is_whitespace() || "()\"".contains(c));
            let chosen = choices.iter().position(|choice| choice == text).map(|index| index as f64);
            let flag = text.parse::<bool>().ok().map(|flag| f64::from(u8::from(flag)));
            let plain = text
                .trim_end_matches(['f', 'u', 'i'])
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite());
            let odd = text
                .chars()
                .find(|c| !c.is_ascii())
                .map(|c| format!(", with {}", crate::source::name_character(c)));
            let wanted = if choices.is_empty() { "a number" } else { "one of its choices" };
            let problem =
                || format!("has `{text}`{}, which is not {wanted}", odd.unwrap_or_default());
            chosen.or(flag).or(plain).ok_or_else(|| self.fault(annotation, problem()))
        };
        arguments.split(',').map(number).collect::<Result<_, _>>().map(Some)
    }

    /// The `@default` of something that holds `count` numbers. One number fills them all.
    pub fn default_numbers(&self, count: usize) -> Result<Option<Vec<f64>>, SourceFault> {
        match self.numbers("default")? {
            Some(one) if one.len() == 1 => Ok(Some(one.repeat(count))),
            Some(rgb) if rgb.len() == 3 && count == 4 && self.is_color() => {
                Ok(Some([&rgb[..], &[1.0]].concat()))
            }
            Some(numbers) if numbers.len() != count => {
                Err(self
                    .fault("default", format!("has {} numbers, but needs {count}", numbers.len())))
            }
            numbers => Ok(numbers),
        }
    }

    fn is_color(&self) -> bool {
        let name = self.label.name.to_ascii_lowercase();
        self.has("color")
            || (!self.has("range")
                && ["color", "colour", "tint"].iter().any(|word| name.ends_with(word)))
    }

    /// The inspector's row. `numbers` is the default of a shape that is made of numbers, if it has one.
    pub fn field(
        &self,
        name: &str,
        shape: UniformType,
        numbers: Option<&[f64]>,
    ) -> Result<Field, SourceFault> {
        let (kind, default) = match shape {
            UniformType::Lanes(lanes) => self.plain(lanes.scalar, lanes.width, numbers)?,
            UniformType::Matrix { count, vector } => {
                let identity = (0..count * vector.width)
                    .map(|at| f64::from(at / vector.width == at % vector.width));
                (
                    Kind::Vector(count * vector.width),
                    Value::Numbers(numbers.map_or_else(|| identity.collect(), Vec::from)),
                )
            }
            UniformType::Curve => self.record::<Curve>("keys")?,
            UniformType::Gradient => self.record::<Gradient>("colors")?,
            UniformType::Texture { .. } => {
                let file = TextureFile(
                    self.get("default").unwrap_or_default().trim_matches('"').replace('\\', "/"),
                );
                (Texture::kind(), Texture { file }.to_value())
            }
        };
        let mut field =
            Field::new(name, &self.doc, kind, default).unit(self.get("unit").unwrap_or_default());
        field.limits = match shape {
            UniformType::Lanes(lanes) if lanes.scalar == ScalarKind::Uint => 0.0..=u32::MAX.into(),
            UniformType::Lanes(lanes) if lanes.scalar == ScalarKind::Sint => {
                i32::MIN.into()..=i32::MAX.into()
            }
            // The shortest text of the largest float is a little above it.
            _ => -3.4028235e38..=3.4028235e38,
        };
        field.slider = match self.numbers("range")?.as_deref() {
            None => None,
            Some(&[low, high]) if low < high => Some(low..=high),
            Some(_) => return Err(self.fault("range", "must be two numbers, the lower first")),
        };
        check_field(&field, &field.default)
            .map_err(|fault| self.fault("default", fault.problem))?;
        Ok(field)
    }

    fn plain(
        &self,
        scalar: ScalarKind,
        width: usize,
        given: Option<&[f64]>,
    ) -> Result<(Kind, Value), SourceFault> {
        let is_color = scalar == ScalarKind::Float && width >= 3 && self.is_color();
        let mut numbers = given.map_or_else(|| vec![f64::from(is_color); width], Vec::from);
        let whole = matches!(scalar, ScalarKind::Sint | ScalarKind::Uint);
        Ok(match self.choices() {
            Some(choices) if !(whole && width == 1) || choices.iter().any(String::is_empty) => {
                return Err(self.fault("choices", "needs a list of names, and an integer uniform"));
            }
            Some(choices) => {
                let chosen =
                    choices.get(numbers[0] as usize).filter(|_| numbers[0] >= 0.0).cloned();
                let chosen =
                    chosen.ok_or_else(|| self.fault("default", "is not one of its choices"))?;
                (Kind::Named(choices), Value::Text(chosen))
            }
            None if is_color => {
                numbers.resize(4, 1.0);
                (Kind::Color, Value::Numbers(numbers))
            }
            None if self.has("color") => {
                return Err(self.fault("color", "needs a vector of three or four floats"));
            }
            None if width > 1 => (Kind::Vector(width), Value::Numbers(numbers)),
            None if scalar == ScalarKind::Bool || self.has("toggle") => {
                (Kind::Flag, Value::Flag(numbers[0] != 0.0))
            }
            None => (if whole { Kind::Integer } else { Kind::Number }, Value::Number(numbers[0])),
        })
    }

    /// A curve or gradient, whose default is its fields as an effect file writes them, or just the list `stops`.
    fn record<T: Described + Default>(&self, stops: &str) -> Result<(Kind, Value), SourceFault> {
        let text = match self.get("default") {
            None => return Ok((T::kind(), T::default().to_value())),
            Some(list) if list.starts_with('(') => format!("({stops}: [{list}])"),
            Some(fields) => format!("({fields})"),
        };
        let value = value_from_ron(&T::kind(), &text, Path::new(""));
        Ok((
            T::kind(),
            value.map_err(|error| self.fault("default", format!("is wrong: {}", error.message)))?,
        ))
    }
}

/// What stands in the brackets that `text` starts with, and what follows them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('(')?;
    let mut depth = 1;
    let close = inside.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some((&inside[..close], &inside[close + 1..]))
}

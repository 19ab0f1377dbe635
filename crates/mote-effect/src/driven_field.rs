//! A field with the drives that reach it, resolved once so that a new parameter value is plain arithmetic.

use crate::{Described, DriveMode, Field, FieldPath, Gradient, Kind, Value, hue::shift_hue};

/// A parameter's value as numbers. A toggle is 0 or 1, and the numbers past its width are 0.
pub type ParameterNumbers = [f64; 4];

/// One field of one emitter, and the drives that change it, in order.
#[derive(Clone, Debug)]
pub struct DrivenField {
    /// The emitter's index in the effect.
    pub emitter: usize,
    /// From the emitter to the field's whole value.
    pub path: FieldPath,
    kind: Kind,
    limits: [f64; 2],
    /// What the document holds. A gradient's numbers are its colour stops.
    own: Vec<f64>,
    gradient: Option<Gradient>,
    drives: Vec<ResolvedDrive>,
}

#[derive(Clone, Debug)]
pub(crate) struct ResolvedDrive {
    /// The parameter's index in the effect, and how many numbers it has.
    pub parameter: usize,
    pub parameter_width: usize,
    /// One of the field's numbers, or all of them.
    pub component: Option<usize>,
    pub how: DriveMode,
    pub amount: f64,
}

impl DrivenField {
    pub(crate) fn new(
        emitter: usize,
        path: FieldPath,
        (field, kind): (&Field, &Kind),
        own: Vec<f64>,
    ) -> Self {
        let limits = [*field.limits.start(), *field.limits.end()];
        Self { emitter, path, kind: kind.clone(), limits, own, gradient: None, drives: Vec::new() }
    }

    pub(crate) fn with_gradient(self, gradient: Gradient) -> Self {
        Self { own: gradient.colors.concat(), gradient: Some(gradient), ..self }
    }

    pub(crate) fn push(&mut self, drive: ResolvedDrive) {
        self.drives.push(drive);
    }

    /// How many numbers the field holds.
    pub fn width(&self) -> usize {
        self.own.len()
    }

    /// The indices of the parameters that drive it.
    pub fn parameters(&self) -> impl Iterator<Item = usize> {
        self.drives.iter().map(|drive| drive.parameter)
    }

    /// Fills `numbers`, of the field's [width](Self::width), given a value for each of the effect's parameters.
    pub fn evaluate(&self, parameters: &[ParameterNumbers], numbers: &mut [f64]) {
        numbers.iter_mut().zip(&self.own).for_each(|(number, own)| *number = *own);
        for drive in &self.drives {
            let input = &parameters[drive.parameter];
            if drive.how == DriveMode::ShiftHue {
                // A gradient's stop starts with its place.
                let red = usize::from(self.gradient.is_some());
                for color in numbers.chunks_exact_mut(4) {
                    shift_hue(&mut color[red..red + 3], drive.amount * input[0]);
                }
                continue;
            }
            let (reached, is_scalar) = match (drive.component, drive.parameter_width) {
                (Some(component), _) => (component..component + 1, true),
                // One number leaves a colour's alpha alone.
                (None, 1) if matches!(self.kind, Kind::Color) => (0..3, true),
                (None, 1) => (0..numbers.len(), true),
                (None, width) => (0..width.min(numbers.len()), false),
            };
            for index in reached {
                let given = input[if is_scalar { 0 } else { index }];
                let result = match drive.how {
                    DriveMode::Multiply => numbers[index] * (1.0 + drive.amount * (given - 1.0)),
                    DriveMode::Add => numbers[index] + drive.amount * given,
                    DriveMode::Set | DriveMode::ShiftHue => drive.amount * given,
                };
                numbers[index] = result.clamp(self.limits[0], self.limits[1]);
            }
            match self.kind {
                Kind::Flag => numbers[0] = f64::from(numbers[0] >= 0.5),
                Kind::Integer => numbers[0] = numbers[0].round(),
                Kind::Ranged if numbers[0] > numbers[1] => numbers.swap(0, 1),
                _ => {}
            }
        }
    }

    /// The field's value for these parameters.
    pub fn value(&self, parameters: &[ParameterNumbers]) -> Value {
        let mut numbers = vec![0.0; self.width()];
        self.evaluate(parameters, &mut numbers);
        if let Some(gradient) = &self.gradient {
            let colors = numbers.as_chunks().0.to_vec();
            return Gradient { colors, alphas: gradient.alphas.clone() }.to_value();
        }
        match self.kind {
            Kind::Flag => Value::Flag(numbers[0] == 1.0),
            Kind::Integer | Kind::Number => Value::Number(numbers[0]),
            _ => Value::Numbers(numbers),
        }
    }
}

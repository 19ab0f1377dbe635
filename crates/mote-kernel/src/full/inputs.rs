//! The uniforms that Mote fills.

use mote_effect::Input;
use naga::ScalarKind;

use super::camera::{CameraValues, is_camera_matrix, with_camera_z_mirrored};
use super::members::MemberLayout;
use crate::Row;
use crate::uniforms::UniformType;
use crate::wgsl::Lanes;

/// The per-step values that the CPU supplies to a kernel's inputs.
#[derive(Clone, Copy, Debug)]
pub struct StepValues {
    pub substep_seconds: f64,
    pub time: f64,
    pub step: u32,
    /// Whether no earlier step has run the passes of a step on these buffers.
    pub is_first_move: bool,
    /// New bits in each step.
    pub random: [u32; 4],
    /// The columns of the matrix from the emitter's space to simulation space.
    pub transform: [[f32; 4]; 4],
    pub inverse_transform: [[f32; 4]; 4],
    pub camera: CameraValues,
}

/// A number that only the GPU knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Spawn,
    Spawned,
    /// The counter of the store with this index.
    Counter(usize),
}

/// A word among the uniforms that takes a [`Count`] before each pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountInput {
    pub count: Count,
    pub word: usize,
    pub is_float: bool,
}

/// A member of a buffer that takes a [`Count`] before each pass that binds the buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BufferCount {
    pub count: Count,
    pub member: MemberLayout,
}

/// A uniform that takes its value from the [`StepValues`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CpuInput {
    pub input: Input,
    pub shape: UniformType,
    pub first_word: usize,
    /// Whether a matrix's vectors are its rows, as in HLSL.
    pub by_rows: bool,
    /// Whether the camera's Z is turned around in a view matrix or its inverse.
    pub mirrors_z: bool,
    /// The value of an input that never changes.
    pub constant: [f64; 4],
}

/// Whether a uniform of this shape can take the input.
pub(super) fn fits(input: &Input, shape: UniformType) -> bool {
    match (input, shape) {
        (Input::Value, _) => true,
        (Input::Transform | Input::TransposedTransform | Input::InverseTransform, _) => {
            matches!(shape, UniformType::Matrix { .. })
        }
        _ if is_camera_matrix(input) => matches!(shape, UniformType::Matrix { .. }),
        (_, UniformType::Lanes(Lanes { scalar, width })) => match input {
            Input::Step | Input::Time => scalar == ScalarKind::Float && matches!(width, 1 | 4),
            Input::FirstStep | Input::LaterStep => width == 1,
            Input::InverseStep | Input::StepSquared | Input::NearPlane | Input::FarPlane => {
                scalar == ScalarKind::Float && width == 1
            }
            Input::TexelSize { .. } => scalar == ScalarKind::Float,
            Input::ProjectionParams | Input::ZBufferParams | Input::ScreenParams => {
                scalar == ScalarKind::Float && width == 4
            }
            Input::EmitterPosition | Input::CameraPosition => {
                scalar == ScalarKind::Float && width >= 2
            }
            Input::Random | Input::Width { .. } | Input::GroupCount { .. } => {
                scalar != ScalarKind::Bool
            }
            Input::SortStride | Input::SortSize => {
                matches!(scalar, ScalarKind::Uint | ScalarKind::Sint) && width == 1
            }
            _ => scalar != ScalarKind::Bool && width == 1,
        },
        _ => false,
    }
}

impl CpuInput {
    /// The word that it holds after a step's first substep, if that differs.
    pub fn after_first_substep(&self) -> Option<u32> {
        match (&self.input, self.shape) {
            (Input::FirstStep, _) => Some(0),
            (Input::LaterStep, UniformType::Lanes(lanes)) => Some(lanes.encode(1.0)),
            _ => None,
        }
    }

    pub fn write(&self, moment: &StepValues, rows: &mut [Row]) {
        let words = &mut rows.as_flattened_mut()[self.first_word..];
        match self.shape {
            UniformType::Lanes(lanes) => {
                let numbers = self.numbers(moment, lanes);
                words
                    .iter_mut()
                    .zip(&numbers[..lanes.width])
                    .for_each(|(word, &number)| *word = lanes.encode(number));
            }
            UniformType::Matrix { count, .. } => {
                let columns = match moment.camera.matrix(&self.input) {
                    Some(columns) if self.mirrors_z => with_camera_z_mirrored(columns, &self.input),
                    Some(columns) => columns,
                    None if self.input == Input::InverseTransform => moment.inverse_transform,
                    None => moment.transform,
                };
                let by_rows = self.by_rows != (self.input == Input::TransposedTransform);
                for (at, word) in words[..count * 4].iter_mut().enumerate() {
                    *word = if by_rows { columns[at % 4][at / 4] } else { columns[at / 4][at % 4] }
                        .to_bits();
                }
            }
            _ => {}
        }
    }

    /// The four components of a step and of a time are those that Unity gives.
    fn numbers(&self, moment: &StepValues, lanes: Lanes) -> [f64; 4] {
        let StepValues { substep_seconds: step, time, .. } = *moment;
        match self.input {
            Input::Step => [step, 1.0 / step.max(1e-6), step, 1.0 / step.max(1e-6)],
            Input::InverseStep => [1.0 / step.max(1e-6); 4],
            Input::StepSquared => [step * step; 4],
            Input::Time if lanes.width == 4 => [time / 20.0, time, time * 2.0, time * 3.0],
            Input::Time => [time; 4],
            Input::StepNumber => [moment.step.into(); 4],
            Input::FirstStep => [moment.is_first_move.into(); 4],
            Input::LaterStep => [(!moment.is_first_move).into(); 4],
            Input::EmitterPosition => moment.transform[3].map(f64::from),
            Input::Random => moment.random.map(|bits| match lanes.scalar {
                ScalarKind::Float => f64::from(bits >> 8) / f64::from(1 << 24),
                ScalarKind::Sint => (bits >> 1).into(),
                _ => bits.into(),
            }),
            ref input if let Some(numbers) = moment.camera.numbers(input) => numbers.map(f64::from),
            _ => self.constant,
        }
    }
}

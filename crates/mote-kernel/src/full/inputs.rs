//! The uniforms that Mote fills.

use mote_effect::Input;
use naga::ScalarKind;

use super::Full;
use super::names::{has_word, rank};
use crate::Row;
use crate::uniforms::{Uniform, UniformType};
use crate::wgsl::Lanes;

const STEP: &str = "dt deltatime delta timestep timedelta deltat frametime fixeddeltatime deltaseconds framedelta steptime";
const TIME: &str = "time totaltime currenttime globaltime simtime simulationtime timeseconds t";
/// DirectX's samples mean the step by these, and others the clock.
const ELAPSED: &str = "elapsedtime elapsed timeelapsed";
const STEP_NUMBER: &str =
    "frame frameindex framecount framenumber framecounter stepindex stepnumber";
const CAPACITY: &str = "capacity maxparticles particlecount particlescount numparticles particlenum maxparticlecount \
                        maxcount maxparticlenum totalparticles numberofparticles particles count buffersize \
                        numboids boidcount boidscount numbodies bodycount numagents instancecount";
const SPAWN_COUNT: &str = "spawn spawncount emitcount numtoemit numtospawn emitnum numemit numspawn emissioncount \
                           particlestoemit particlestospawn maxparticlesthisframe newparticles birthcount";
const SPAWNED: &str =
    "spawned spawnoffset emitoffset emitindex spawnindex emitstart spawnstart totalspawned";
const RANDOM: &str = "seed randomseed randseed frameseed random randomvector";
const POSITION: &str =
    "emitterposition emitterpos emitposition emitpos emitterlocation spawnposition spawnpos";
const TRANSFORM: &str = "transform localtoworld localtoworldmatrix objecttoworld emittertransform emittermatrix \
                         emittertoworld world worldmatrix model modelmatrix";
const INVERSE: &str =
    "worldtolocal worldtolocalmatrix worldtoobject worldtoemitter inversetransform";

/// The per-step values that the CPU supplies to a kernel's inputs.
#[derive(Clone, Copy, Debug)]
pub struct StepValues {
    pub step_seconds: f64,
    pub time: f64,
    pub step: u32,
    /// New bits in each step.
    pub random: [u32; 4],
    /// The columns of the matrix from the emitter's space to simulation space.
    pub transform: [[f32; 4]; 4],
    pub inverse_transform: [[f32; 4]; 4],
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

/// A uniform that takes its value from the [`Moment`].
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CpuInput {
    pub input: Input,
    pub shape: UniformType,
    pub first_word: usize,
    /// Whether a matrix's vectors are its rows, as in HLSL.
    pub by_rows: bool,
}

/// Whether a uniform of this shape can take the input.
pub(super) fn fits(input: &Input, shape: UniformType) -> bool {
    match (input, shape) {
        (Input::Value, _) => true,
        (Input::Transform | Input::TransposedTransform | Input::InverseTransform, _) => {
            matches!(shape, UniformType::Matrix { .. })
        }
        (_, UniformType::Lanes(Lanes { scalar, width })) => match input {
            Input::Step | Input::Time => scalar == ScalarKind::Float && matches!(width, 1 | 4),
            Input::EmitterPosition => scalar == ScalarKind::Float && width >= 2,
            Input::Random => scalar != ScalarKind::Bool,
            _ => scalar != ScalarKind::Bool && width == 1,
        },
        _ => false,
    }
}

impl Full {
    pub(super) fn guess_input(
        &self,
        uniform: &Uniform,
        dead: &[String],
        alive: &[String],
    ) -> Option<Input> {
        let whole = uniform.field.name.as_str();
        let name = whole.rsplit('.').next().unwrap_or(whole);
        // A uniform with a range is meant for the inspector.
        if uniform.field.slider.is_some() {
            return None;
        }
        let transform = if self.usage.transposed.contains(whole) {
            Input::TransposedTransform
        } else {
            Input::Transform
        };
        let by_name = [
            (STEP, Input::Step),
            (ELAPSED, if self.usage.names_step { Input::Time } else { Input::Step }),
            (TIME, Input::Time),
            (STEP_NUMBER, Input::StepNumber),
            (CAPACITY, Input::Capacity),
            (SPAWN_COUNT, Input::SpawnCount),
            (SPAWNED, Input::Spawned),
            (RANDOM, Input::Random),
            (POSITION, Input::EmitterPosition),
            (TRANSFORM, transform),
            (INVERSE, Input::InverseTransform),
        ];
        let named = by_name
            .into_iter()
            .find(|(list, _)| rank(name, list).is_some())
            .map(|(_, input)| input);
        let counted = || {
            let lists = [(dead, "dead free"), (alive, "alive live active")];
            let (lists, _) = lists
                .into_iter()
                .find(|(_, words)| has_word(name, words) && has_word(name, "count num"))?;
            Some(Input::Counter { of: lists.first()?.clone() })
        };
        named.or_else(counted).filter(|input| fits(input, uniform.shape))
    }
}

pub(super) fn names_step(uniform: &Uniform) -> bool {
    uniform.field.name.rsplit('.').next().is_some_and(|name| rank(name, STEP).is_some())
}

impl CpuInput {
    pub fn write(&self, moment: &StepValues, capacity: u32, rows: &mut [Row]) {
        let words = &mut rows.as_flattened_mut()[self.first_word..];
        match self.shape {
            UniformType::Lanes(lanes) => {
                let numbers = self.numbers(moment, capacity, lanes);
                words
                    .iter_mut()
                    .zip(&numbers[..lanes.width])
                    .for_each(|(word, &number)| *word = lanes.encode(number));
            }
            UniformType::Matrix { count, .. } => {
                let columns = if self.input == Input::InverseTransform {
                    moment.inverse_transform
                } else {
                    moment.transform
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
    fn numbers(&self, moment: &StepValues, capacity: u32, lanes: Lanes) -> [f64; 4] {
        let StepValues { step_seconds: step, time, .. } = *moment;
        match self.input {
            Input::Step => [step, 1.0 / step.max(1e-6), step, 1.0 / step.max(1e-6)],
            Input::Time if lanes.width == 4 => [time / 20.0, time, time * 2.0, time * 3.0],
            Input::Time => [time; 4],
            Input::StepNumber => [moment.step.into(); 4],
            Input::EmitterPosition => moment.transform[3].map(f64::from),
            Input::Random => moment.random.map(|bits| match lanes.scalar {
                ScalarKind::Float => f64::from(bits >> 8) / f64::from(1 << 24),
                ScalarKind::Sint => (bits >> 1).into(),
                _ => bits.into(),
            }),
            _ => [capacity.into(); 4],
        }
    }
}

//! How a document's numbers become words on the GPU.

use std::sync::Arc;

use glam::DVec3;
use mote_effect::Curve;
use mote_kernel::Lanes;

use crate::{gpu::HeapData, records::CURVE_SAMPLES, transform::Transform};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    /// A float for each number.
    Floats,
    /// A whole number or a flag.
    Integer,
    /// Three angles in degrees, as a quaternion.
    Rotation,
    /// A unit vector, which is up if the numbers have no direction.
    Direction,
    /// A cone's angle in degrees, as the height of its cap on the unit sphere.
    CapHeight,
    /// A kernel's uniform.
    Uniform(Lanes),
}

impl Encoding {
    /// Encodes up to four numbers. Returns the words, and how many of them count.
    pub fn encode(self, numbers: &[f64]) -> ([u32; 4], usize) {
        let each = |encode: &dyn Fn(f64) -> u32| {
            (std::array::from_fn(|at| numbers.get(at).map_or(0, |it| encode(*it))), numbers.len())
        };
        match self {
            Self::Floats => each(&|number| (number as f32).to_bits()),
            Self::Integer => each(&|number| number as u32),
            Self::Uniform(lanes) => each(&|number| lanes.encode(number)),
            Self::CapHeight => each(&|angle| ((1.0 - angle.to_radians().cos()) as f32).to_bits()),
            Self::Rotation => {
                let turned =
                    Transform::from_document([0.0; 3], DVec3::from_slice(numbers).into(), 1.0);
                (turned.rotation.to_array().map(f32::to_bits), 4)
            }
            Self::Direction => {
                let unit = DVec3::from_slice(numbers).normalize_or(DVec3::Y).as_vec3();
                (unit.extend(0.0).to_array().map(f32::to_bits), 3)
            }
        }
    }

    /// Encodes `numbers` at the start of `words`.
    pub fn write(self, numbers: &[f64], words: &mut [u32]) {
        let (encoded, length) = self.encode(numbers);
        words[..length].copy_from_slice(&encoded[..length]);
    }
}

/// A curve's samples for `heap_curve`, without its `scale`. A curve with no keys needs none.
pub(super) fn curve_samples(curve: &Curve) -> Option<Arc<HeapData>> {
    (!curve.is_flat()).then(|| {
        let unscaled = Curve { scale: 1.0, ..curve.clone() };
        let sample = |index| unscaled.sample(index as f64 / (CURVE_SAMPLES - 1) as f64) as f32;
        Arc::new(HeapData::of(&std::array::from_fn::<_, CURVE_SAMPLES, _>(sample)))
    })
}

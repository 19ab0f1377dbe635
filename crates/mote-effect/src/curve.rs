//! Numbers and colours that change over a span.

use crate::{Kind, choice, record, schema::describe};

record! {
    /// A number that changes from 0 to 1 of some span, such as a particle's life.
    pub struct Curve {
        /// `(at, value)` or `(at, value, slope in, slope out)`, in order. With none, the value is 1.
        keys: Vec<Key> = Vec::new(),
        /// How the value goes between keys that have no slopes of their own.
        blend: CurveBlend = CurveBlend::Linear,
        /// Multiplies the whole curve.
        scale: f64 = 1.0 => slider(0.0, 10.0),
    }
}

choice! {
    /// How a curve goes from key to key.
    pub enum CurveBlend {
        /// In straight lines.
        Linear,
        /// Smoothly, never overshooting a key.
        Smooth,
        /// Holding each key's value until the next.
        Step,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub at: f64,
    pub value: f64,
    /// The slopes into and out of the key, where the artist has set them.
    pub slopes: Option<[f64; 2]>,
}

impl Key {
    pub const fn new(at: f64, value: f64) -> Self {
        Self { at, value, slopes: None }
    }
}

describe!(
    Key,
    Kind::Key,
    Numbers,
    |key| [key.at, key.value].into_iter().chain(key.slopes.into_iter().flatten()).collect(),
    |numbers| match **numbers {
        [at, value] => Some(Self::new(at, value)),
        [at, value, into, out] => Some(Self { at, value, slopes: Some([into, out]) }),
        _ => None,
    }
);

record! {
    /// A colour that changes from 0 to 1 of some span, such as a particle's life.
    pub struct Gradient {
        /// `(at, red, green, blue)`, in order. With none, the colour is white.
        colors: Vec<[f64; 4]> = Vec::new() => non_negative(1.0),
        /// `(at, alpha)`, in order. With none, the alpha is 1.
        alphas: Vec<[f64; 2]> = Vec::new() => non_negative(1.0),
    }
}

impl Curve {
    pub fn sample(&self, at: f64) -> f64 {
        let Some((before, after, fraction)) = bracket(&self.keys, |key| key.at, at) else {
            return self.scale;
        };
        let (from, to) = (self.keys[before], self.keys[after]);
        if before == after || self.blend == CurveBlend::Step {
            return from.value * self.scale;
        }
        // A cubic Hermite segment, which is a straight line when both slopes are the chord's.
        let (width, rise) = (to.at - from.at, to.value - from.value);
        let bow_out = self.slopes(before)[1] * width - rise;
        let bow_in = rise - self.slopes(after)[0] * width;
        let bow = (1.0 - fraction) * (bow_out * (1.0 - fraction) + bow_in * fraction);
        (from.value + fraction * (rise + bow)) * self.scale
    }

    /// The slopes into and out of a key, before `scale`: its own, or those that `blend` gives it.
    pub fn slopes(&self, index: usize) -> [f64; 2] {
        let chord = |from: usize| match self.keys.get(from..from.saturating_add(2)) {
            Some([from, to]) if to.at > from.at => (to.value - from.value) / (to.at - from.at),
            _ => 0.0,
        };
        let (into, out) = (chord(index.wrapping_sub(1)), chord(index));
        self.keys[index].slopes.unwrap_or(match self.blend {
            CurveBlend::Linear => [into, out],
            // The harmonic mean is under twice the gentler chord, which keeps a segment monotone.
            CurveBlend::Smooth if into * out > 0.0 => [2.0 * into * out / (into + out); 2],
            CurveBlend::Smooth | CurveBlend::Step => [0.0; 2],
        })
    }

    /// Whether the value is `scale` everywhere.
    pub fn is_flat(&self) -> bool {
        self.keys.is_empty()
    }
}

impl Gradient {
    pub fn sample(&self, at: f64) -> [f64; 4] {
        let [_, red, green, blue] = blend_stops(&self.colors, at);
        let [_, alpha] = blend_stops(&self.alphas, at);
        [red, green, blue, alpha]
    }
}

fn blend_stops<const N: usize>(stops: &[[f64; N]], at: f64) -> [f64; N] {
    bracket(stops, |stop| stop[0], at).map_or([1.0; N], |(before, after, fraction)| {
        std::array::from_fn(|i| stops[before][i] + (stops[after][i] - stops[before][i]) * fraction)
    })
}

/// The stops on either side of `at` and the fraction of the way between them. Past an end, both
/// are that end's stop.
fn bracket<T>(stops: &[T], place: impl Fn(&T) -> f64, at: f64) -> Option<(usize, usize, f64)> {
    let last = stops.len().checked_sub(1)?;
    let passed = stops.partition_point(|stop| place(stop) <= at);
    let (before, after) = (passed.saturating_sub(1), passed.min(last));
    let width = place(&stops[after]) - place(&stops[before]);
    Some((before, after, if width > 0.0 { (at - place(&stops[before])) / width } else { 0.0 }))
}

//! Finds the part of a view that a cell must show, from small renders of every frame.

use glam::{Vec2, Vec4};
use image::Rgba32FImage;

/// The side, in pixels, of the renders.
pub const PROBE_SIDE: u32 = 192;
/// The least channel value that counts as visible. It is a tenth of a PNG's first step.
const MIN_VISIBLE: f32 = 3e-5;
/// Only rows and columns with less than this share of the mean weight of the effect's may be cropped.
const SPARSE: f32 = 0.25;
/// The width of the fade on a cropped side, as a share of what is kept.
const FADE: f32 = 0.12;
/// The least share of what is kept that a crop must cut off. The soft edge of a puff is narrower, and stays whole.
const MIN_GAIN: f32 = 0.25;

/// How much shows in each column and row of pixels, summed over the frames.
pub struct Coverage([Vec<f32>; 2]);

/// A rectangle, from -0.5 to 0.5 across and down the view.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub low: Vec2,
    pub high: Vec2,
    /// The width of the fade inside the low and the high sides, or 0 where nothing lies beyond.
    pub fades: [Vec2; 2],
}

impl Default for Coverage {
    fn default() -> Self {
        Self([(); 2].map(|()| vec![0.0; PROBE_SIDE as usize]))
    }
}

impl Coverage {
    pub fn add(&mut self, frame: &Rgba32FImage) {
        // Light beyond white shows no more than white, or a few sparks would outweigh the smoke.
        let weights: Vec<_> =
            frame.pixels().map(|it| Vec4::from(it.0).max_element().min(1.0)).collect();
        let side = PROBE_SIDE as usize;
        let near = |at: usize| at.saturating_sub(1)..(at + 2).min(side);
        for (index, weight) in weights.iter().enumerate().filter(|(_, it)| **it > MIN_VISIBLE) {
            let (x, y) = (index % side, index / side);
            // A spark that is far thinner than a pixel still fills one, so a pixel counts for no more than its 3 × 3 mean.
            let around: f32 = near(y).flat_map(|y| &weights[y * side..][near(x)]).sum();
            let weight = weight.min(around / 9.0);
            self.0[0][x] += weight;
            self.0[1][y] += weight;
        }
    }

    /// All that shows, less sparse outskirts that hold at most `crop` of the weight. `None` if nothing shows.
    pub fn outline(&self, crop: f32) -> Option<Outline> {
        let [across, down] = [span(&self.0[0], crop / 4.0)?, span(&self.0[1], crop / 4.0)?];
        let [low, high, low_fade, high_fade] =
            std::array::from_fn(|at| Vec2::new(across[at], down[at]) / PROBE_SIDE as f32);
        Some(Outline { low: low - 0.5, high: high - 0.5, fades: [low_fade, high_fade] })
    }
}

/// Along one axis, in pixels: the low and high ends, and the fade inside each. Each end may lose `share`.
fn span(weights: &[f32], share: f32) -> Option<[f32; 4]> {
    let first = weights.iter().position(|weight| *weight > 0.0)?;
    let end = weights.iter().rposition(|weight| *weight > 0.0)? + 1;
    let shown = &weights[first..end];
    let total: f32 = shown.iter().sum();
    // Weighted by itself, so that empty space does not lower it.
    let mean = shown.iter().map(|weight| weight * weight).sum::<f32>() / total;
    let croppable = |from_edge: &mut dyn Iterator<Item = &f32>| {
        let mut lost = 0.0;
        let is_sparse = |weight: &&f32| {
            lost += **weight;
            lost <= share * total && **weight < SPARSE * mean
        };
        from_edge.take_while(is_sparse).count() as f32
    };
    let cuts = [croppable(&mut shown.iter()), croppable(&mut shown.iter().rev())];
    let kept = shown.len() as f32 - cuts[0] - cuts[1];
    // The fade straddles the cut.
    let fade = FADE * kept;
    let [low, high] =
        cuts.map(|cut| if cut > MIN_GAIN * kept { [cut - fade / 2.0, fade] } else { [0.0; 2] });
    Some([first as f32 + low[0], end as f32 - high[0], low[1], high[1]])
}

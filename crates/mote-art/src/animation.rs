//! The frames of the README's animation: a grid of effects that play side by side.

use anyhow::Context;
use image::{RgbImage, imageops};

use crate::gallery::{GalleryRenderer, VIEWS};

/// `cargo xtask gallery` plays the frames at this rate.
const FRAMES_A_SECOND: f64 = 20.0;
const FRAMES: u32 = 48;
const CELL: [u32; 2] = [288, 162];
const COLUMNS: u32 = 3;

/// Each with the time at which it starts.
const EFFECTS: [(&str, f64); 9] = [
    ("explosion", 0.0),
    ("portal", 2.5),
    ("dissolve", 0.3),
    ("bonfire", 1.5),
    ("chain_lightning", 1.5),
    ("tornado", 0.67),
    ("shield", 2.0),
    ("frost_nova", 0.0),
    ("galaxy", 0.0),
];

pub fn frames(renderer: &mut GalleryRenderer) -> anyhow::Result<Vec<RgbImage>> {
    let rows = EFFECTS.len() as u32 / COLUMNS;
    let mut frames = vec![RgbImage::new(CELL[0] * COLUMNS, CELL[1] * rows); FRAMES as usize];
    for (index, (name, start)) in (0..).zip(EFFECTS) {
        let (_, view) =
            VIEWS.iter().find(|it| it.0 == name).with_context(|| format!("{name} has no view"))?;
        let times: Vec<_> =
            (0..FRAMES).map(|frame| start + f64::from(frame) / FRAMES_A_SECOND).collect();
        let [x, y] = [index % COLUMNS * CELL[0], index / COLUMNS * CELL[1]].map(i64::from);
        for (frame, cell) in frames.iter_mut().zip(renderer.frames(name, view, &times, CELL)?) {
            imageops::replace(frame, &cell, x, y);
        }
    }
    Ok(frames)
}

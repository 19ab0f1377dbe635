//! What to bake.

use glam::{UVec2, Vec2};
use mote_effect::{Described, Field, check_field, choice, record};
use mote_stage::Gpu;

use crate::{OffscreenRenderer, RenderError};

record! {
    /// How an effect becomes a flipbook sheet.
    pub struct BakeSettings {
        /// Cells across the sheet.
        columns: u32 = 8 => slider(1.0, 16.0).limits(1.0, 256.0).section("Sheet"),
        /// Cells down the sheet.
        rows: u32 = 8 => slider(1.0, 16.0).limits(1.0, 256.0),
        /// A cell's width, with its padding.
        cell_width: u32 = 256 => unit("px").slider(32.0, 1024.0).limits(1.0, 1e6),
        /// A cell's height, with its padding.
        cell_height: u32 = 256 => unit("px").slider(32.0, 1024.0).limits(1.0, 1e6),
        /// A clear border inside each cell, which keeps mipmaps from mixing neighbours.
        padding: u32 = 0 => unit("px").non_negative(16.0),
        /// The time of the first cell.
        start: f64 = 0.0 => unit("s").slider(0.0, 10.0).limits(0.0, 3600.0).section("Time"),
        /// The time of the cell that would follow the last.
        end: f64 = 2.0 => unit("s").slider(0.0, 10.0).limits(0.0, 3600.0),
        /// Makes a seamless loop: over this share of the sheet, what follows the end fades into the start.
        loop_fade: Option<f64> = None => slider(0.05, 1.0).limits(0.0, 1.0),
        /// Draws this many samples across and down each pixel.
        supersample: u32 = 1 => between(1.0, 8.0).section("Image"),
        /// Leaves out bloom and tone mapping.
        raw: bool = false,
        /// How a PNG holds its alpha. An EXR is always premultiplied.
        alpha: Alpha = Alpha::Straight,
        /// Adds a sheet that says how each cell moves into the next.
        motion_vectors: bool = false,
        /// Adds a sheet of normals, for lighting.
        normals: bool = false,
    }
}

choice! {
    /// How a PNG holds its alpha.
    pub enum Alpha {
        /// Colour apart from alpha, as most tools expect. A glow gets the least alpha that can carry it.
        Straight,
        /// Colour times alpha, which also holds light that hides nothing.
        Premultiplied,
    }
}

impl BakeSettings {
    /// Validates the fields' limits and their combination.
    pub fn check(&self) -> Result<(), String> {
        check_field(&Field::of("", "", self), &self.to_value())
            .map_err(|fault| fault.to_string())?;
        if self.end <= self.start {
            return Err(format!(
                "the end, {} s, must be after the start, {} s",
                self.end, self.start
            ));
        }
        if self.padding >= self.cell_width.min(self.cell_height).div_ceil(2) {
            return Err(format!("a padding of {} pixels leaves nothing of a cell", self.padding));
        }
        Ok(())
    }

    /// Like [`BakeSettings::check`], and refuses what is too large for this GPU.
    pub fn check_for(&self, gpu: &Gpu) -> Result<(), RenderError> {
        self.check().map_err(RenderError::Settings)?;
        let times = |count: u32, side: u32| u64::from(count) * u64::from(side);
        let sheet = [times(self.columns, self.cell_width), times(self.rows, self.cell_height)];
        OffscreenRenderer::check_size(gpu, "the sheet", sheet).map(drop)
    }

    pub fn cells(&self) -> u32 {
        self.columns * self.rows
    }

    pub fn cell_size(&self) -> [u32; 2] {
        [self.cell_width, self.cell_height]
    }

    /// A cell without its padding.
    pub fn content_size(&self) -> [u32; 2] {
        self.cell_size().map(|side| side.saturating_sub(self.padding.saturating_mul(2)).max(1))
    }

    /// The share of a cell's width and height that is not padding.
    pub(super) fn content_fraction(&self) -> Vec2 {
        UVec2::from(self.content_size()).as_vec2() / UVec2::from(self.cell_size()).as_vec2()
    }

    /// Cells a second, at the effect's own speed.
    pub fn frame_rate(&self) -> f64 {
        f64::from(self.cells()) / (self.end - self.start)
    }

    /// The time of each frame that is rendered: one for each cell, then those that a loop fades in.
    pub fn times(&self) -> Vec<f64> {
        let cells = f64::from(self.cells());
        let time = |index| self.start + f64::from(index) * (self.end - self.start) / cells;
        (0..self.cells() + self.faded_cells()).map(time).collect()
    }

    pub(super) fn faded_cells(&self) -> u32 {
        self.loop_fade.map_or(0, |share| (share * f64::from(self.cells())).ceil() as u32)
    }
}

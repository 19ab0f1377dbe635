//! A finished bake, and its files.

use std::path::{Path, PathBuf};

use glam::Vec2;
use image::{Rgba32FImage, RgbaImage};
use mote_effect::{Effect, TextureFile, link_target_folder, relative_path};

use super::{
    Alpha, BakeSettings, BakeView, SheetFiles, files::file_name, flipbook_effect::FlipbookEffect,
    pixels,
};
use crate::{ExportError, OutputFormat, file_set::FileSet, image_file, srgb};

/// What [`bake`](super::bake) made.
pub struct Sheets {
    pub settings: BakeSettings,
    pub format: OutputFormat,
    pub view: BakeView,
    /// Linear, with premultiplied alpha.
    pub color: Rgba32FImage,
    /// Red and green hold `0.5 + 0.5 × motion / motion_strength`: the share of a cell moved in a frame, right and down.
    pub motion: Option<Rgba32FImage>,
    pub motion_strength: f32,
    /// `0.5 + 0.5 × normal`, with red to the right and green up.
    pub normals: Option<Rgba32FImage>,
}

impl Sheets {
    /// The colour sheet as its PNG holds it.
    pub fn color_bytes(&self) -> RgbaImage {
        if self.settings.alpha == Alpha::Premultiplied {
            return srgb::to_premultiplied_srgb(&self.color);
        }
        let mut sheet = srgb::to_straight_srgb(&self.color);
        pixels::dilate(&mut sheet, self.settings.cell_size());
        sheet
    }

    /// Writes all the files, or none. Gives their paths.
    pub fn save(&self, files: &SheetFiles) -> Result<Vec<PathBuf>, ExportError> {
        let mut set = FileSet::default();
        let mut add = |path: &Path, encoded: image::ImageResult<Vec<u8>>| {
            set.add(path, &encoded.map_err(|cause| ExportError::write(path, cause))?)
        };
        let color = match self.format {
            OutputFormat::Png => image_file::encode_png(&self.color_bytes()),
            OutputFormat::Exr => image_file::encode_exr(&self.color, None),
        };
        add(&files.color, color)?;
        for pair in [(&self.motion, &files.motion), (&self.normals, &files.normals)] {
            if let (Some(sheet), Some(path)) = pair {
                add(path, image_file::encode_data_sheet(sheet, self.format))?;
            }
        }
        set.add(&files.description, format!("{:#}\n", self.description(files)).as_bytes())?;
        if let Some(path) = &files.effect {
            // The sheet is named from the folder that the effect is read from, which a link can change.
            let folder = link_target_folder(path);
            let folder = folder.as_deref().or(path.parent()).unwrap_or(Path::new("."));
            set.add(path, self.playback(&files.color, folder).to_ron().as_bytes())?;
        }
        set.commit()
    }

    /// An effect, to be kept in `folder`, that plays the sheets saved at `path` where the baked effect stood.
    pub fn playback(&self, path: &Path, folder: &Path) -> Effect {
        let BakeSettings { columns, rows, start, end, loop_fade, .. } = self.settings;
        let file = |path: &Path| TextureFile(relative_path(path, folder));
        let size = self.world_size();
        let playback = FlipbookEffect {
            position: self.view.camera.target.to_array().map(shortest_f64),
            seconds: end - start,
            width: shortest_f64(size.x),
            aspect: shortest_f64(size.y / size.x),
            premultiplied: self.is_premultiplied(),
            texture: file(path),
            grid: [columns, rows],
            fps: loop_fade.map(|_| self.settings.frame_rate().min(1000.0)),
            motion_vectors: SheetFiles::new(path, &self.settings).motion.as_deref().map(file),
            motion_strength: shortest_f64(self.motion_strength),
        };
        playback.effect()
    }

    /// The metres that a whole cell covers.
    pub fn world_size(&self) -> Vec2 {
        self.view.size / self.settings.content_fraction()
    }

    fn is_premultiplied(&self) -> bool {
        self.format == OutputFormat::Exr || self.settings.alpha == Alpha::Premultiplied
    }

    fn description(&self, files: &SheetFiles) -> serde_json::Value {
        let (settings, camera) = (&self.settings, &self.view.camera);
        let origin = camera.view().transform_point3(glam::Vec3::ZERO);
        let shrink = if self.view.orthographic { 1.0 } else { camera.distance / -origin.z };
        let pivot = origin.truncate() * shrink / self.world_size() * Vec2::new(1.0, -1.0) + 0.5;
        serde_json::json!({
            "generator": "Mote",
            "sheet": file_name(&files.color),
            "columns": settings.columns,
            "rows": settings.rows,
            "frames": settings.cells(),
            "cell": settings.cell_size(),
            "padding": settings.padding,
            "fps": settings.frame_rate(),
            "start": settings.start,
            "end": settings.end,
            "loop": settings.loop_fade.is_some(),
            "alpha": if self.is_premultiplied() { "premultiplied" } else { "straight" },
            "world_size": self.world_size().to_array().map(shortest_f64),
            "pivot": pivot.to_array().map(shortest_f64),
            "camera": {
                "position": camera.eye().to_array().map(shortest_f64),
                "target": camera.target.to_array().map(shortest_f64),
                "orthographic": self.view.orthographic,
            },
            "motion_vectors": files.motion.as_deref().map(file_name),
            "motion_strength": self.motion.as_ref().map(|_| shortest_f64(self.motion_strength)),
            "normals": files.normals.as_deref().map(file_name),
        })
    }
}

/// Widens by way of the shortest decimal text, so that 0.1 is not written as 0.10000000149.
fn shortest_f64(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

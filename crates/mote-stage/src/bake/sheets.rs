//! A finished bake, and its files.

use std::path::{Path, PathBuf};

use glam::Vec2;
use image::{Rgba32FImage, RgbaImage};
use mote_effect::{
    Blend, Effect, Emission, Emitter, Flipbook, Look, PictureFile, Ranged, Repeat, relative_path,
};

use super::{Alpha, BakeSettings, Guide, pixels};
use crate::{ExportError, PictureFormat, export};

/// What [`bake`](super::bake) made.
pub struct Sheets {
    pub settings: BakeSettings,
    pub format: PictureFormat,
    pub guide: Guide,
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
            return export::to_premultiplied_srgb(&self.color);
        }
        let mut sheet = export::to_straight_srgb(&self.color);
        pixels::dilate(&mut sheet, self.settings.cell_size());
        sheet
    }

    /// Writes the colour sheet at `path`, and beside it the others and a JSON file. Gives their paths.
    pub fn save(&self, path: &Path) -> Result<Vec<PathBuf>, ExportError> {
        match self.format {
            PictureFormat::Png => export::save_png(&self.color_bytes(), path)?,
            PictureFormat::Exr => export::save_linear(&self.color, path)?,
        }
        let mut written = vec![path.to_owned()];
        for (sheet, path) in
            [self.motion_sheet(path), self.normal_sheet(path)].into_iter().flatten()
        {
            export::save_numbers(sheet, &path)?;
            written.push(path);
        }
        let json = path.with_extension("json");
        export::write(&json, format!("{:#}\n", self.description(path)).as_bytes())?;
        written.push(json);
        Ok(written)
    }

    /// An effect, to be kept in `folder`, that plays the sheets saved at `path` where the baked effect stood.
    pub fn playback(&self, path: &Path, folder: &Path) -> Effect {
        let BakeSettings { columns, rows, start, end, loop_fade, .. } = self.settings;
        let file = |path: &Path| PictureFile(relative_path(path, folder));
        let size = self.world_size();
        let flipbook = Flipbook {
            columns,
            rows,
            // Only a sheet that plays at a rate fades its last cell into its first.
            fps: loop_fade.map(|_| self.settings.frame_rate().min(1000.0)),
            blend_frames: true,
            motion_vectors: self.motion_sheet(path).map(|(_, path)| file(&path)),
            motion_strength: tidy(self.motion_strength),
            ..Flipbook::default()
        };
        let look = Look {
            size: Ranged::exactly(tidy(size.x)),
            aspect: tidy(size.y / size.x),
            blend: if self.is_premultiplied() { Blend::Premultiplied } else { Blend::Alpha },
            texture: Some(file(path)),
            flipbook: Some(flipbook),
            ..Look::default()
        };
        let repeat = if loop_fade.is_some() { Repeat::Forever } else { Repeat::Once };
        let emitter = Emitter {
            name: "flipbook".into(),
            position: self.guide.camera.target.to_array().map(tidy),
            emission: vec![Emission::Burst { count: 1, waves: 1, period: None, repeat }],
            lifetime: Ranged::exactly(end - start),
            speed: Ranged::exactly(0.0),
            look,
            ..Emitter::default()
        };
        Effect { emitters: vec![emitter], ..Effect::default() }
    }

    /// The metres that a whole cell covers.
    pub fn world_size(&self) -> Vec2 {
        self.guide.size / self.settings.picture_share()
    }

    fn is_premultiplied(&self) -> bool {
        self.format == PictureFormat::Exr || self.settings.alpha == Alpha::Premultiplied
    }

    fn motion_sheet(&self, path: &Path) -> Option<(&Rgba32FImage, PathBuf)> {
        self.motion.as_ref().map(|sheet| (sheet, sibling(path, "_motion")))
    }

    fn normal_sheet(&self, path: &Path) -> Option<(&Rgba32FImage, PathBuf)> {
        self.normals.as_ref().map(|sheet| (sheet, sibling(path, "_normals")))
    }

    fn description(&self, path: &Path) -> serde_json::Value {
        let (settings, camera) = (&self.settings, &self.guide.camera);
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let origin = camera.view().transform_point3(glam::Vec3::ZERO);
        let shrink = if self.guide.orthographic { 1.0 } else { camera.distance / -origin.z };
        let pivot = origin.truncate() * shrink / self.world_size() * Vec2::new(1.0, -1.0) + 0.5;
        serde_json::json!({
            "sheet": name(path),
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
            "world_size": self.world_size().to_array().map(tidy),
            "pivot": pivot.to_array().map(tidy),
            "camera": {
                "position": camera.eye().to_array().map(tidy),
                "target": camera.target.to_array().map(tidy),
                "orthographic": self.guide.orthographic,
            },
            "motion_vectors": self.motion_sheet(path).map(|(_, path)| name(&path)),
            "motion_strength": self.motion.as_ref().map(|_| tidy(self.motion_strength)),
            "normals": self.normal_sheet(path).map(|(_, path)| name(&path)),
        })
    }
}

/// `fire_motion.png` for `fire.png`.
fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(suffix);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Through its shortest text, so that 0.1 is not written as 0.10000000149.
fn tidy(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

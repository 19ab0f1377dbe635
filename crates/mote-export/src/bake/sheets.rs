//! A finished bake, and its files.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use glam::Vec2;
use image::{Rgba32FImage, RgbaImage};
use mote_effect::{
    Alpha, BakeSettings, Effect, SheetFormat, TextureFile, link_target_folder, relative_path,
};

use super::{
    BakeView, SheetFiles,
    files::file_name,
    flipbook_effect::FlipbookEffect,
    framing::content_fraction,
    pixels,
    sheet_kind::{SheetKind, is_motion_green_up, is_normal_green_up},
};
use crate::{ExportError, file_set::FileSet, image_file, srgb};

/// What [`bake`](super::bake) made.
pub struct Sheets {
    pub settings: BakeSettings,
    pub view: BakeView,
    /// Linear, with premultiplied alpha.
    pub color: Rgba32FImage,
    /// The other sheets, with the numbers that their files hold.
    pub(super) data: BTreeMap<SheetKind, Rgba32FImage>,
    /// The share of a cell moved in a frame where the motion sheet holds 1.
    pub(super) motion_strength: Option<f32>,
    /// The light where a sheet's emission is 1.
    pub(super) emissive_strength: Option<f32>,
    /// The metres beyond the camera's target where the depth sheet holds 0 and 1.
    pub(super) depth_range: Option<[f32; 2]>,
}

impl Sheets {
    /// The colour sheet as a PNG or TGA holds it.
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
        let format = &self.settings.format;
        let color = match format {
            SheetFormat::Png => image_file::encode_png(&self.color_bytes()),
            SheetFormat::Tga => {
                image_file::encode_tga(&self.color_bytes(), self.color.dimensions(), "")
            }
            SheetFormat::Exr => image_file::encode_exr(&self.color, None),
        };
        add(&files.color, color)?;
        for (kind, sheet) in &self.data {
            match (kind, files.data.get(kind)) {
                (_, None) => {}
                (SheetKind::Emissive, Some(path)) => {
                    add(path, image_file::encode_light_sheet(sheet, format))?
                }
                (_, Some(path)) => add(path, image_file::encode_data_sheet(sheet, format))?,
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
        let BakeSettings { columns, rows, start, loop_fade, .. } = self.settings;
        let file = |path: &Path| TextureFile(relative_path(path, folder));
        let size = self.world_size();
        // Mote's looks read motion with green pointing down.
        let motion = SheetFiles::new(path, &self.settings).data.remove(&SheetKind::Motion);
        let motion = motion.filter(|_| !is_motion_green_up(&self.settings.engine));
        let playback = FlipbookEffect {
            position: self.view.camera.target.to_array().map(shortest_f64),
            seconds: self.settings.end_time() - start,
            width: shortest_f64(size.x),
            aspect: shortest_f64(size.y / size.x),
            premultiplied: self.settings.is_premultiplied(),
            texture: file(path),
            grid: [columns, rows],
            fps: loop_fade.map(|_| self.settings.frame_rate().min(1000.0)),
            motion_vectors: motion.as_deref().map(file),
            motion_strength: shortest_f64(self.motion_strength.unwrap_or_default()),
        };
        playback.effect()
    }

    /// The metres that a whole cell covers.
    pub fn world_size(&self) -> Vec2 {
        self.view.size / content_fraction(&self.settings)
    }

    fn description(&self, files: &SheetFiles) -> serde_json::Value {
        let (settings, camera) = (&self.settings, &self.view.camera);
        let origin = camera.view().transform_point3(glam::Vec3::ZERO);
        let shrink = if self.view.orthographic { 1.0 } else { camera.distance / -origin.z };
        let pivot = origin.truncate() * shrink / self.world_size() * Vec2::new(1.0, -1.0) + 0.5;
        let green = |is_up| if is_up { "up" } else { "down" };
        let packing = settings.pack.as_ref().map(|it| it.channels().map(|it| format!("{it:?}")));
        let mut json = serde_json::json!({
            "generator": "Mote",
            "sheet": file_name(&files.color),
            "columns": settings.columns,
            "rows": settings.rows,
            "frames": settings.cells(),
            "cell": settings.cell_size(),
            "padding": settings.padding,
            "fps": settings.frame_rate(),
            "start": settings.start,
            "end": settings.end_time(),
            "loop": settings.loop_fade.is_some(),
            "alpha": if settings.is_premultiplied() { "premultiplied" } else { "straight" },
            "world_size": self.world_size().to_array().map(shortest_f64),
            "pivot": pivot.to_array().map(shortest_f64),
            "camera": {
                "position": camera.eye().to_array().map(shortest_f64),
                "target": camera.target.to_array().map(shortest_f64),
                "orthographic": self.view.orthographic,
            },
            "engine": format!("{:?}", settings.engine).to_lowercase(),
            "motion_green": green(is_motion_green_up(&settings.engine)),
            "normals_green": green(is_normal_green_up(&settings.engine)),
            "motion_strength": self.motion_strength.map(shortest_f64),
            "emissive_strength": self.emissive_strength.map(shortest_f64),
            "depth_range": self.depth_range.map(|range| range.map(shortest_f64)),
            "packed_channels": packing,
        });
        for kind in SheetKind::ALL {
            json[kind.key()] = files.data.get(&kind).map(|path| file_name(path)).into();
        }
        json
    }
}

/// Widens by way of the shortest decimal text, so that 0.1 is not written as 0.10000000149.
fn shortest_f64(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

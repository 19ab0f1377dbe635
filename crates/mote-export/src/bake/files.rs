//! The files of a bake: their names, and which of them may be replaced.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use mote_effect::{BakeSettings, SheetFormat, limits, read_text};
use serde_json::Value;

use super::{flipbook_effect, sheet_kind::SheetKind};
use crate::{ExportError, SourceFiles, image_file};

/// Where a bake is saved.
#[derive(Clone, Debug)]
pub struct SheetFiles {
    pub(super) color: PathBuf,
    pub(super) data: BTreeMap<SheetKind, PathBuf>,
    pub(super) description: PathBuf,
    /// An effect that plays the sheet back.
    pub(super) effect: Option<PathBuf>,
}

impl SheetFiles {
    /// The colour sheet at `sheet`, and the side files that go with it.
    pub(super) fn new(sheet: &Path, settings: &BakeSettings) -> Self {
        let kinds = SheetKind::ALL.into_iter().filter(|kind| kind.is_written(settings));
        Self {
            color: sheet.into(),
            data: kinds.map(|kind| (kind, sibling(sheet, kind.suffix()))).collect(),
            description: sheet.with_extension("json"),
            effect: None,
        }
    }

    /// The files of a bake, if writing them would lose nothing but the sheet itself and an earlier bake's files.
    pub fn checked(
        sheet: &Path,
        effect: Option<&Path>,
        settings: &BakeSettings,
        sources: &SourceFiles,
    ) -> Result<Self, ExportError> {
        let files = Self { effect: effect.map(Path::to_owned), ..Self::new(sheet, settings) };
        let data_sheets = files.data.values();
        let all = [&files.color, &files.description].into_iter().chain(data_sheets.clone());
        sources
            .check_outputs(&all.chain(&files.effect).map(PathBuf::as_path).collect::<Vec<_>>())?;

        let earlier = read_description(&files.description);
        let is_baked = |sheet: &Path| {
            // A description with no `generator` is from a release that left its sheets unmarked.
            let unmarked = earlier.iter().filter(|it| it["generator"].is_null());
            let mut listed = unmarked.flat_map(|it| [&it["motion_vectors"], &it["normals"]]);
            image_file::is_data_sheet(sheet) || listed.any(|name| *name == *file_name(sheet))
        };
        let side_files = [(&files.description, earlier.is_some())]
            .into_iter()
            .chain(data_sheets.map(|sheet| (sheet, is_baked(sheet))))
            .chain(files.effect.iter().map(|file| (file, flipbook_effect::is_unedited(file))));
        for (file, is_own) in side_files {
            if !is_own && file.metadata().is_ok_and(|it| it.len() > 0) {
                return Err(ExportError::Unrelated(file.clone()));
            }
        }
        Ok(files)
    }
}

/// The format that `path`'s extension names.
pub fn sheet_format_of(path: &Path) -> Result<SheetFormat, ExportError> {
    let extension = path.extension().unwrap_or_default();
    let format =
        SheetFormat::ALL.into_iter().find(|it| extension.eq_ignore_ascii_case(it.extension()));
    format.ok_or_else(|| ExportError::SheetExtension(path.into()))
}

/// `None` unless the file is a sheet's description.
fn read_description(path: &Path) -> Option<Value> {
    let json: Value = serde_json::from_str(&read_text(path, limits::FILE_BYTES).ok()?).ok()?;
    let keys = ["sheet", "columns", "rows", "cell", "world_size", "pivot", "motion_strength"];
    keys.iter().all(|key| json.get(key).is_some()).then_some(json)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `fire_motion.png` for `fire.png`.
fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{suffix}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

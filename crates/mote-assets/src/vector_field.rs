//! Reads .fga vector fields: the resolution, the box's two corners, then a vector for each cell.

use std::path::Path;

use glam::{UVec3, Vec3};
use mote_effect::{Diagnostic, Place, read_text, refuse_lfs_pointer};
use mote_runtime::authoring::VectorField;

use crate::{built_in, location::Location};

const MAX_FILE_BYTES: u64 = 256 << 20;

pub(crate) fn read(location: &Location) -> Result<VectorField, Diagnostic> {
    let text = match location {
        Location::Disk(path) => read_text(path, MAX_FILE_BYTES)?,
        Location::BuiltIn(name) => {
            String::from_utf8_lossy(built_in::bytes(name).unwrap_or_default()).into()
        }
    };
    refuse_lfs_pointer(text.as_bytes()).map_err(|cause| {
        Diagnostic::error(location.path(), format!("cannot read the file: {cause}"))
    })?;
    parse(location.path(), &text)
}

fn parse(file: &Path, text: &str) -> Result<VectorField, Diagnostic> {
    let fault_at = |word: &str, problem: String| {
        let offset = word.as_ptr().addr() - text.as_ptr().addr();
        Diagnostic::error(file, problem).at(Place::at_byte(text, offset))
    };
    let is_gap = |c: char| c == ',' || c.is_whitespace();
    let mut words = text.split(is_gap).filter(|word| !word.is_empty());
    let mut vector = |wanted: &dyn Fn() -> String| {
        let (mut numbers, mut first) = ([0.0; 3], None);
        for number in &mut numbers {
            let Some(word) = words.next() else {
                let end = &text[text.trim_end().len()..];
                return Err(fault_at(end, format!("the file ends before {}", wanted())));
            };
            first.get_or_insert(word);
            *number = word.parse().ok().filter(|it: &f32| it.is_finite()).ok_or_else(|| {
                let shown: String = word.chars().take(24).collect();
                fault_at(word, format!("{shown:?} is not a finite number, in {}", wanted()))
            })?;
        }
        Ok((Vec3::from(numbers), first.unwrap_or(text)))
    };

    let (resolution, at) = vector(&|| "the resolution".into())?;
    let [x, y, z] = resolution.to_array();
    if resolution.min_element() < 1.0 || resolution != resolution.round() {
        let problem = format!("the resolution, {x}×{y}×{z}, must be whole numbers from 1");
        return Err(fault_at(at, problem));
    }
    if resolution.element_product() > VectorField::MAX_CELLS as f32 {
        let problem = format!("{x}×{y}×{z} cells are over the limit of {}", VectorField::MAX_CELLS);
        return Err(fault_at(at, problem));
    }
    let resolution: UVec3 = resolution.as_uvec3();
    let (low, _) = vector(&|| "the box's lowest corner".into())?;
    let (high, at) = vector(&|| "the box's highest corner".into())?;
    let cells = resolution.element_product();
    let vectors = (1..=cells)
        .map(|cell| Ok(vector(&|| format!("vector {cell} of {cells}"))?.0))
        .collect::<Result<_, Diagnostic>>()?;
    if let Some(word) = words.next() {
        return Err(fault_at(word, format!("there are more vectors than {x}×{y}×{z} cells hold")));
    }
    VectorField::new(resolution, [low, high], vectors)
        .ok_or_else(|| fault_at(at, format!("the box, from {low} to {high}, has no volume")))
}

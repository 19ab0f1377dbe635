//! Keeps outputs from replacing the files that they are made from, or each other.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use mote_effect::Canonical;

use crate::ExportError;

/// The files that an export reads, or looks for.
#[derive(Clone, Debug, Default)]
pub struct SourceFiles {
    /// The existing files by length, so that an output is compared with only a few.
    by_length: HashMap<u64, Vec<PathBuf>>,
    /// All the files, by [`location`].
    by_location: HashMap<String, PathBuf>,
    /// The file names in lower case, which rule out most new outputs without a system call.
    names: HashSet<String>,
}

impl SourceFiles {
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut sources = Self::default();
        for file in files {
            if let Ok(metadata) = file.metadata() {
                sources.by_length.entry(metadata.len()).or_default().push(file.clone());
            }
            sources.names.insert(lower_case_name(&file));
            sources.by_location.insert(location(&file), file);
        }
        sources
    }

    /// Refuses an output that is one of the sources under any name, or that plainly cannot be written.
    pub fn check_output(&self, output: &Path) -> Result<(), ExportError> {
        let existing = output.metadata().ok();
        let alike = existing.as_ref().and_then(|it| self.by_length.get(&it.len()));
        let same = alike.into_iter().flatten().find(|source| is_same_file(source, output));
        // A new file takes a source's place too, if the search for that source would find it first.
        let named_alike = || {
            let has_name = self.names.contains(&lower_case_name(output));
            has_name.then(|| self.by_location.get(&location(output)))?
        };
        if let Some(input) = same.or_else(named_alike) {
            return Err(ExportError::IsSource { output: output.into(), input: input.clone() });
        }
        let problem = match existing {
            Some(it) if it.is_dir() => "it is a folder",
            Some(it) if !it.is_file() => "it is not an ordinary file",
            Some(it) if it.permissions().readonly() => "it is read-only",
            None if !folder_of(output).is_dir() => "its folder does not exist",
            _ => return Ok(()),
        };
        Err(ExportError::Write {
            path: output.into(),
            cause: std::io::Error::other(problem).into(),
        })
    }

    /// Checks each of a few outputs, and refuses two that are one file.
    pub fn check_outputs(&self, outputs: &[&Path]) -> Result<(), ExportError> {
        let real = |path: &Path| location(&path.canonical().unwrap_or_else(|_| path.into()));
        for (index, output) in outputs.iter().enumerate() {
            self.check_output(output)?;
            let is_same =
                |other: &&&Path| real(other) == real(output) || is_same_file(other, output);
            if let Some(other) = outputs[..index].iter().find(is_same) {
                return Err(ExportError::SameOutput(other.into(), output.into()));
            }
        }
        Ok(())
    }
}

/// Sees through symbolic and hard links. It opens both, so it leaves pipes and devices alone.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file.parent().unwrap_or(file))
}

fn lower_case_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// One spelling for a file that need not exist. Letter case is dropped, as Windows, macOS and Mote's search drop it.
fn location(file: &Path) -> String {
    let folder = folder_of(file).canonical().unwrap_or_else(|_| folder_of(file));
    folder.join(lower_case_name(file)).to_string_lossy().to_lowercase()
}

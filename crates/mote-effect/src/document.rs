//! An effect or a scene, together with the text that it was read from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Comments, Content, Diagnostic, Effect, FORMAT_VERSION, Fault, Field, FieldPath, FileKind,
    LineEnding, Place, Scene, Value, check_field,
    file_lookup::own_folder,
    limits, read_text, refuse_lfs_pointer,
    text::{self, Outline},
};

/// Checked content, and what is needed to point at its fields in its file.
#[derive(Clone, Debug)]
pub struct Document {
    pub content: Content,
    pub file: PathBuf,
    folder: PathBuf,
    /// As it was read.
    pub text: String,
    /// The text with `\n` line endings, which the outline's offsets count in.
    normalized: String,
    outline: Outline,
}

impl Document {
    pub fn load(file: &Path) -> Result<Self, Diagnostic> {
        if FileKind::Kernel.is_of(file) {
            let problem = "this is a kernel, not an effect: add it to an emitter, under Kernels";
            return Err(Diagnostic::error(file, problem));
        }
        let document = Self::parse(file, read_text(file, limits::FILE_BYTES)?)?;
        Ok(Self { folder: document.content.base_folder(file), ..document })
    }

    /// `file` only names the text in messages.
    pub fn parse(file: &Path, text: String) -> Result<Self, Diagnostic> {
        if text.trim().is_empty() {
            return Err(Diagnostic::error(file, "the file is empty"));
        }
        refuse_lfs_pointer(text.as_bytes())
            .map_err(|cause| Diagnostic::error(file, format!("cannot read the file: {cause}")))?;
        let normalized = LineEnding::normalize(&text);
        let outline = Outline::scan(&normalized).map_err(|error| error.in_file(file))?;
        let content =
            if outline.is_scene { Scene::default().into() } else { Effect::default().into() };
        let (name, folder) = (file.to_owned(), own_folder(file).to_owned());
        let mut document = Self { content, file: name, folder, text, normalized, outline };
        document.check_version()?;
        let root = Field::new("", "", document.content.kind(), Value::Absent);
        let value = text::read(&root.kind, &document.normalized, &document.outline)
            .map_err(|error| error.in_file(file))?;
        if document.outline.version.is_none() {
            let problem =
                format!("is missing; write `version: {FORMAT_VERSION},` as the first field");
            return Err(document.version_fault(problem));
        }
        check_field(&root, &value).map_err(|fault| document.locate(&fault))?;
        document.content =
            Content::from_value(&value).expect("the value was checked against its kind");
        document.content.check_relations().map_err(|fault| document.locate(&fault))?;
        Ok(document)
    }

    /// The effect, where a scene will not do.
    pub fn effect(&self) -> Result<&Arc<Effect>, Diagnostic> {
        let is_scene = || Diagnostic::error(&self.file, "this is a scene, not an effect");
        self.content.effect().ok_or_else(is_scene)
    }

    /// The folder that the document's paths start from.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn comments(&self) -> Comments {
        Comments::read(&self.normalized)
    }

    pub fn line_ending(&self) -> LineEnding {
        LineEnding::of(&self.text)
    }

    /// The text in the saved form, with its comments and line endings.
    pub fn formatted(&self) -> String {
        self.content.to_commented_ron(&self.comments(), self.line_ending())
    }

    /// The text to save for an edit of this document. A text in the saved form stays in it, and
    /// any other keeps its own layout and spelling wherever the edit does not reach.
    pub fn edited(&self, content: &Content, comments: &Comments) -> String {
        let new = content.to_commented_ron(comments, LineEnding::Lf);
        let old = self.content.to_commented_ron(&self.comments(), LineEnding::Lf);
        let reads_as_new = |merged: &String| {
            Self::parse(&self.file, merged.clone()).is_ok_and(|read| {
                read.content == *content
                    && read.formatted().split_whitespace().eq(new.split_whitespace())
            })
        };
        let merged = (old != self.normalized).then(|| text::merge(&self.normalized, &old, &new));
        let merged = merged.flatten().filter(reads_as_new);
        self.line_ending().apply(merged.unwrap_or(new))
    }

    /// The fault as an error at its field, or at the nearest thing around it that the file spells out.
    pub fn locate(&self, fault: &Fault) -> Diagnostic {
        let place = Place::at_byte(&self.normalized, self.outline.offset_of(&fault.field));
        Diagnostic::error(&self.file, fault).at(place)
    }

    /// Like [`Document::locate`] for each fault, in one pass over the text.
    pub fn locate_all(&self, faults: &[&Fault]) -> Vec<Diagnostic> {
        let offsets = self.outline.offsets_of(faults.iter().map(|fault| &fault.field[..]));
        let places = Place::at_bytes(&self.normalized, &offsets);
        faults.iter().zip(places).map(|(it, at)| Diagnostic::error(&self.file, it).at(at)).collect()
    }

    fn check_version(&self) -> Result<(), Diagnostic> {
        let Some(written) = &self.outline.version else { return Ok(()) };
        let written = &self.normalized[written.clone()];
        let problem = match written.parse::<f64>() {
            Ok(version) if version == f64::from(FORMAT_VERSION) => return Ok(()),
            Ok(version) if version > f64::from(FORMAT_VERSION) => format!(
                "the file is version {written}, but this Mote reads up to version \
                 {FORMAT_VERSION}; open it in a newer Mote"
            ),
            _ => format!("there is no version {written}; the current one is {FORMAT_VERSION}"),
        };
        Err(self.version_fault(problem))
    }

    fn version_fault(&self, problem: String) -> Diagnostic {
        self.locate(&Fault::new(FieldPath::default().then("version"), problem))
    }
}

impl Effect {
    /// Reads and checks an effect that is in no file.
    pub fn from_ron(text: &str) -> Result<Self, Diagnostic> {
        let document = Document::parse(Path::new("effect"), text.to_owned())?;
        document.effect().map(|effect| Self::clone(effect))
    }
}

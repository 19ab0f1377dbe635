//! Copying, pasting and borrowing emitters and instances.
//!
//! The clipboard holds a whole effect or scene as text, under a comment that says where it is from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mote_effect::{
    Canonical, Comments, Content, Described, Diagnostic, Effect, Emitter, FieldPath, FileKind,
    Instance, LineEnding, Scene, relative_path, value_from_ron,
};
use mote_kernel::SearchPath;
use serde::{Deserialize, Serialize};

use super::Editor;
use crate::document::{Destination, Edit, Excerpt};
use crate::library::AssetSource;

const HEADER_PREFIX: &str = "// Copied from Mote: ";

/// The first line of the clipboard's text, as JSON.
#[derive(Serialize, Deserialize)]
struct Header {
    /// Where the paths start from.
    folder: String,
    /// The copying editor's kernel folder, which the pasting one may not share.
    kernel_folder: Option<String>,
    /// The copying editor's random id, and the id of the tab that was copied from.
    document: (u64, u64),
    /// The emitters that were selected, as opposed to their ancestors.
    selected: BTreeSet<String>,
}

impl Editor {
    fn document_id(&self) -> (u64, u64) {
        (self.id, self.session.tab.id)
    }

    pub(super) fn copy(&mut self) {
        let document = &self.session.tab.document;
        let indices = document.selection().to_vec();
        let (content, selected) = match document.content() {
            Content::Effect(effect) => {
                let Excerpt { effect, selected, .. } = Excerpt::of(effect, indices.iter().copied());
                (Content::from(effect), selected)
            }
            Content::Scene(scene) => {
                let instances =
                    indices.iter().map(|&index| scene.instances[index].clone()).collect();
                (Scene { instances, ..Scene::default() }.into(), BTreeSet::new())
            }
        };
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let header = Header {
            folder: text(document.folder()),
            kernel_folder: self.session.tab.loaded.search.kernel_folder.as_deref().map(text),
            document: self.document_id(),
            selected,
        };
        let header = serde_json::json!(header);
        let comments = document.comments_of_copy(&content);
        let body = content.to_commented_ron(&comments, LineEnding::Lf);
        self.ctx.copy_text(format!("{HEADER_PREFIX}{header}\n{body}"));
        self.session.notify(format!("Copied {}", document.describe(&indices)));
    }

    pub(super) fn paste(&mut self, text: &str) {
        let document = &self.session.tab.document;
        let wanted = if document.scene().is_some() { "an instance" } else { "an emitter" };
        let header = text.trim_start().lines().next().and_then(|it| it.strip_prefix(HEADER_PREFIX));
        let header = header.and_then(|json| serde_json::from_str::<Header>(json).ok());
        let (content, comments) = match parse_clipboard(text, document.content()) {
            Ok(parsed) => parsed,
            Err(error) => {
                let message = format!("The clipboard does not hold {wanted}: {error}");
                return self.session.notify_error(message);
            }
        };
        let content = match &header {
            Some(header) => self.relocated(&content, header),
            None => content,
        };
        match (content, document.content()) {
            (Content::Effect(effect), Content::Effect(_))
                if !(effect.emitters.is_empty() && effect.fluids.is_empty()) =>
            {
                let mut excerpt = Excerpt { comments, ..Excerpt::whole(Effect::clone(&effect)) };
                let is_own = header.as_ref().is_some_and(|it| it.document == self.document_id());
                // The text may have been edited on its way.
                if let Some(header) = header.filter(|it| it.selected.is_subset(&excerpt.selected)) {
                    excerpt.selected = header.selected;
                }
                let to =
                    if is_own { Destination::SameDocument } else { Destination::OtherDocument };
                self.insert_excerpt("Paste", excerpt, to);
            }
            (Content::Scene(scene), Content::Scene(_)) if !scene.instances.is_empty() => {
                let first = document.item_count();
                for (from, instance) in scene.instances.iter().enumerate() {
                    let index = self.session.tab.document.item_count();
                    self.session.edit("Paste", Edit::Place(instance.clone()));
                    let document = &mut self.session.tab.document;
                    if document.item_count() > index {
                        document.comment_new_item(
                            index,
                            comments.at(&document.item_path(from)).clone(),
                        );
                    }
                }
                let document = &mut self.session.tab.document;
                document.set_selection((first..document.item_count()).collect());
            }
            _ => self.session.notify_error(format!("The clipboard does not hold {wanted}")),
        }
    }

    /// Adds all the emitters of another effect to this one.
    pub(super) fn add_emitters_of(&mut self, source: &AssetSource) {
        let folder = self.session.tab.document.folder();
        let other = match source.open(folder) {
            Ok(other) => other,
            Err(error) => return self.session.notify_error(error.to_string()),
        };
        match self.loader.moved(other.content(), other.folder(), folder) {
            Content::Effect(effect) => {
                let comments = other.comments().clone();
                let excerpt = Excerpt { comments, ..Excerpt::whole(Effect::clone(&effect)) };
                self.insert_excerpt("Add Emitters", excerpt, Destination::OtherDocument);
            }
            Content::Scene(_) => self
                .session
                .notify_error(format!("{} is a scene, and has no emitters", source.name())),
        }
    }

    /// Inserts emitters after the selected one, as one undo step.
    fn insert_excerpt(&mut self, label: &str, excerpt: Excerpt, to: Destination) {
        let document = &self.session.tab.document;
        let index = document.selected_index().map_or(usize::MAX, |index| index + 1);
        let prewarm = excerpt.effect.prewarm;
        if document.item_count() > 0 && document.effect().is_some_and(|it| it.prewarm < prewarm) {
            self.session
                .notify(format!("These emitters had a prewarm of {prewarm} s in their own effect"));
        }
        self.add_and_replay(label, Edit::Import { index, excerpt: Box::new(excerpt), to });
    }

    /// The pasted content, with paths that lead to the same files from this document's folder.
    fn relocated(&self, content: &Content, header: &Header) -> Content {
        let from = Path::new(&header.folder);
        let own = SearchPath::new(Some(from), self.options.kernel_folder.as_deref());
        let theirs = SearchPath {
            kernel_folder: header.kernel_folder.as_ref().map(PathBuf::from),
            ..own.clone()
        };
        let find = |search: &SearchPath, name: &str| {
            search.find(name, &mut Vec::new())?.on_disk()?.canonical().ok()
        };
        let content = content.with_files_renamed(|reference| {
            let name = Some(&reference.name).filter(|_| reference.kind == FileKind::Kernel)?;
            let file =
                find(&theirs, name).filter(|file| find(&own, name).as_ref() != Some(file))?;
            Some(relative_path(&file, from))
        });
        self.loader.moved(&content, from, self.session.tab.document.folder())
    }
}

/// Reads a whole document, or one bare emitter or instance, whichever `document` holds.
fn parse_clipboard(text: &str, document: &Content) -> Result<(Content, Comments), Diagnostic> {
    let origin = Path::new("clipboard");
    let mut code = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("//"));
    if code.next().is_some_and(|line| line.starts_with("Effect") || line.starts_with("Scene")) {
        let whole = mote_effect::Document::parse(origin, text.to_owned())?;
        return Ok((whole.content.clone(), whole.comments()));
    }
    // An entry that was cut from a file's list ends in a comma.
    let read = |kind| value_from_ron(&kind, text.trim_end().trim_end_matches(','), origin);
    let content = match document {
        Content::Effect(_) => {
            let emitters = Vec::from_iter(Emitter::from_value(&read(Emitter::kind())?));
            Effect { emitters, ..Effect::default() }.into()
        }
        Content::Scene(_) => {
            let instances = Vec::from_iter(Instance::from_value(&read(Instance::kind())?));
            Scene { instances, ..Scene::default() }.into()
        }
    };
    let list = if document.scene().is_some() { "instances" } else { "emitters" };
    let mut comments = Comments::default();
    comments.set(&FieldPath::default().then(list).then(0), Comments::read(text));
    Ok((content, comments))
}

//! The document as it is on disk: in its own file, and in a recovery record.

use std::path::PathBuf;
use std::sync::Arc;

use mote_effect::{Comments, Content, LineEnding};

/// The file, as this editor last read or wrote it.
pub(super) struct Stored {
    pub path: PathBuf,
    pub(super) text: Arc<str>,
}

/// What recovery needs of a modified document. It is cheap to take, so that another thread can write it.
pub struct UnsavedWork {
    pub(super) content: Content,
    pub(super) comments: Comments,
    pub(super) line_ending: LineEnding,
    pub folder: PathBuf,
    /// The document's file, and the text last seen in it.
    pub file: Option<(PathBuf, Arc<str>)>,
}

impl UnsavedWork {
    pub fn text(&self) -> String {
        self.content.to_commented_ron(&self.comments, self.line_ending)
    }
}

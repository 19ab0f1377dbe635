//! The document's comments, on their way to and from the clipboard.

use mote_effect::{Comments, Content, FieldPath};

use super::Document;

impl Document {
    pub fn comments(&self) -> &Comments {
        &self.comments
    }

    /// The comments on the entries of `part`, which was copied from this document with its selection.
    pub fn comments_of_copy(&self, part: &Content) -> Comments {
        let (mut all, mut copied) = (self.comments.clone(), Comments::default());
        if part.scene().is_some() {
            for (to, from) in self.selection().iter().enumerate() {
                copied.set(&self.item_path(to), all.at(&self.item_path(from)).clone());
            }
            return copied;
        }
        let part = part.to_value();
        all.follow(&self.content.to_value(), &part);
        for list in ["emitters", "fluids", "parameters", "colliders"] {
            let paths = (0..).map(|index: usize| FieldPath::default().then(list).then(index));
            for path in paths.take_while(|path| part.get(path).is_some()) {
                copied.set(&path, all.at(&path).clone());
            }
        }
        copied
    }

    /// Completes the edit that has just added the item at `index`.
    pub fn comment_new_item(&mut self, index: usize, comments: Comments) {
        let path = self.item_path(index);
        self.comments.set(&path, comments);
    }
}

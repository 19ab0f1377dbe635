//! Handing a file or folder to the artist's own program.

use std::path::Path;

use super::Editor;

impl Editor {
    pub(super) fn open_externally(&mut self, path: &Path) {
        match std::path::absolute(path).ok().filter(|path| path.exists()).map(opener::open) {
            Some(Ok(())) => self.session.notify(format!("Opening {}", path.display())),
            Some(Err(error)) => self
                .session
                .notify_error(format!("No program could open {}: {error}", path.display())),
            None => self.session.notify_error(format!("{} is not a file on disk", path.display())),
        }
    }
}

//! Handing a file to a second editor, or to the artist's own program.

use std::path::Path;

use super::Editor;

impl Editor {
    pub(super) fn open_in_new_window(&mut self, file: &Path) {
        let started = std::env::current_exe().and_then(|program| {
            let mut command = std::process::Command::new(program);
            if let Some(folder) = &self.options.kernel_folder {
                command.arg("--kernels").arg(folder);
            }
            if let Some(adapter) = &self.options.adapter {
                command.arg("--adapter").arg(adapter);
            }
            command.arg("--").arg(file).spawn()
        });
        match started {
            Ok(mut editor) => drop(std::thread::spawn(move || editor.wait())),
            Err(error) => {
                self.session.notify_error(format!("A second editor could not be started: {error}"))
            }
        }
    }

    pub(super) fn open_externally(&mut self, path: &Path) {
        match std::path::absolute(path).ok().filter(|path| path.is_file()).map(opener::open) {
            Some(Ok(())) => self.session.notify(format!("Opening {}", path.display())),
            Some(Err(error)) => self
                .session
                .notify_error(format!("No program could open {}: {error}", path.display())),
            None => self.session.notify_error(format!("{} is not a file on disk", path.display())),
        }
    }
}

//! Choosing the project, and moving, copying and relinking its files.

use std::io;
use std::path::{Path, PathBuf};

use mote_effect::{Canonical, FileKind, relative_path};
use mote_project::{MoveError, MovePlan, Project, find_root, real_path};

use super::Editor;
use super::dialog::{Dialog, PathUse, Picker};
use crate::dialogs::path::PathRequest;
use crate::dialogs::relink::Relink;
use crate::dialogs::rename::RenameFile;
use crate::document::Edit;
use crate::files::backups::Backups;
use crate::files::loader::MissingFile;
use crate::layout::{self, Panel};
use crate::paths::{free_path, name_of};
use crate::widgets::counted;

impl Editor {
    /// The project that holds `folder`: one that the user has opened, else a marked one, else the
    /// library's present one, else the folder itself.
    fn root_of(&self, folder: &Path) -> PathBuf {
        let folder = folder.canonical().unwrap_or_else(|_| real_path(folder));
        let holds = |root: &&Path| folder.starts_with(root);
        let opened = self.session.preferences.projects.iter().map(PathBuf::as_path).find(holds);
        let root = opened.map(PathBuf::from).or_else(|| find_root(&folder));
        root.or(self.session.library.root().filter(holds).map(PathBuf::from)).unwrap_or(folder)
    }

    /// The project in which a change to this file is followed.
    fn project_of(&self, file: &Path) -> Project {
        let shown = self.session.library.root().filter(|root| real_path(file).starts_with(root));
        Project {
            root: shown.map_or_else(|| self.root_of(file.parent().unwrap_or(file)), PathBuf::from),
            kernel_folder: self.options.kernel_folder.clone(),
            compiler: self.options.compiler.clone(),
        }
    }

    /// Has the library show the front document's project.
    pub(super) fn follow_project(&mut self) {
        let document = &self.session.tab.document;
        if document.path().is_none() && self.session.library.root().is_some() {
            return;
        }
        let root = self.root_of(document.folder());
        // A desktop starts programs in the home folder or at the top of the disk, which are no projects.
        let is_project = document.path().is_some()
            || (root.parent().is_some() && Some(&root) != std::env::home_dir().as_ref());
        let last = self.session.preferences.projects.first().filter(|it| it.is_dir()).cloned();
        if let Some(root) = is_project.then_some(root).or(last) {
            self.session.library.set_root(&self.ctx, root);
        }
    }

    pub(super) fn choose_project(&mut self) {
        let folder = self.session.library.root().unwrap_or(self.session.tab.document.folder());
        let wanted = PathRequest {
            title: "Open a project's folder",
            verb: "Open",
            extensions: &[],
            folder: folder.to_owned(),
            new_name: None,
        };
        self.ask_for_path(Picker::System, wanted, PathUse::Project);
    }

    pub(super) fn open_project(&mut self, folder: &Path) {
        let root = folder.canonical().unwrap_or_else(|_| real_path(folder));
        self.recover_move(&root);
        self.session.preferences.remember_project(&root);
        self.session.library.set_root(&self.ctx, root);
        layout::reveal(&mut self.layout, Panel::Library);
    }

    /// Settles any move that was interrupted in the project that holds `path`.
    pub(super) fn recover_move(&mut self, path: &Path) {
        self.session.report_recovery(mote_project::recover(path));
    }

    pub(super) fn show_in_library(&mut self, file: &Path) {
        let root = self.project_of(file).root;
        self.session.library.set_root(&self.ctx, root);
        self.session.library.reveal(&real_path(file));
        layout::reveal(&mut self.layout, Panel::Library);
    }

    pub(super) fn ask_for_new_name(&mut self, path: &Path) {
        let dialog = RenameFile::new(&self.ctx, self.project_of(path), real_path(path));
        self.dialogs.push(Dialog::Rename(Box::new(dialog)));
    }

    pub(super) fn move_file(&mut self, from: &Path, to: &Path) -> Result<(), MoveError> {
        self.confirm_move(self.project_of(from).plan_move(from, to)?)
    }

    /// Asks first if some references cannot be updated.
    fn confirm_move(&mut self, plan: MovePlan) -> Result<(), MoveError> {
        if plan.warnings.is_empty() {
            return self.apply_move(&plan);
        }
        self.dialogs.push(Dialog::MoveWarnings(Box::new(plan)));
        Ok(())
    }

    pub(super) fn report_move(&mut self, outcome: Result<(), MoveError>) {
        if let Err(error) = outcome {
            self.session.notify_error(format!("Nothing was changed: {error}"));
        }
    }

    /// Changes the files, and then all that the editor holds of their paths.
    pub(super) fn apply_move(&mut self, plan: &MovePlan) -> Result<(), MoveError> {
        let (session, relocation) = (&mut self.session, &plan.relocation);
        let pending: Vec<_> =
            session.tabs_mut().map(|tab| tab.document.prepare_move(relocation)).collect();
        let [from, to] = plan.paths();
        let (verb, is_relink) = if from.exists() { ("Moved", false) } else { ("Relinked", true) };
        plan.apply()?;
        for (tab, pending) in session.tabs_mut().zip(pending) {
            tab.document.finish_move(pending);
            tab.view.placing = None;
        }
        let moved = |path: &PathBuf| relocation.new_path(path).unwrap_or_else(|| path.clone());
        let preferences = &mut session.preferences;
        preferences.recent = preferences.recent.iter().map(moved).collect();
        preferences.held_kernels = preferences.held_kernels.iter().map(moved).collect();
        session.viewport.level = session.viewport.level.as_ref().map(moved);
        if !is_relink {
            session.library.follow_move(from, to);
            Backups::follow_move(from, to, &self.folders.backups);
        }
        let root = session.library.root().unwrap_or(Path::new(""));
        let new = to.strip_prefix(root).unwrap_or(to).display().to_string();
        let updated = counted(plan.changed_files().count() as u64, "file");
        session.notify(format!("{verb} {} to {new}, and updated {updated}", name_of(from)));
        self.crash_recovery.recorded.clear();
        self.autosave();
        Ok(())
    }

    pub(super) fn ask_to_relink(&mut self, missing: MissingFile) {
        self.dialogs.push(Dialog::Relink(Box::new(Relink::new(missing))));
    }

    pub(super) fn relink(&mut self, missing: &MissingFile, found: &Path, everywhere: bool) {
        if !everywhere {
            return self.rename_in_document("Relink", missing.kind, &missing.name, found);
        }
        let document = &self.session.tab.document;
        let project = self.project_of(document.path().unwrap_or(&missing.path));
        let outcome =
            project.plan_relink(&missing.path, found).and_then(|it| self.confirm_move(it));
        self.report_move(outcome);
    }

    /// Has every field of the front document that holds `name` lead to `file`, as one undo step.
    pub(super) fn rename_in_document(
        &mut self,
        label: &str,
        kind: FileKind,
        name: &str,
        file: &Path,
    ) {
        let tab = &self.session.tab;
        let new = match kind {
            FileKind::Kernel => tab.kernel_name(file),
            _ => relative_path(file, tab.document.folder()),
        };
        let renamed = tab
            .document
            .content()
            .with_files_renamed(|it| (it.kind == kind && it.name == name).then(|| new.clone()));
        // Mending a link is open to designers too, so this goes past the session's lock.
        let document = &mut self.session.tab.document;
        let outcome = document.apply(label, Edit::Replace(renamed));
        document.end_gesture();
        if let Err(fault) = outcome {
            self.session.notify_error(format!("{label} failed: {fault}"));
        }
    }

    /// Makes a folder in `parent`, and asks for its name.
    pub(super) fn new_folder(&mut self, parent: &Path) {
        let folder = free_path(&parent.join("new_folder"));
        self.name_new_entry(std::fs::create_dir(&folder), &folder);
    }

    /// Copies a file beside itself, where its own paths still hold, and asks for the copy's name.
    pub(super) fn duplicate_file(&mut self, file: &Path) {
        let copy = free_path(file);
        let written = std::fs::File::open(file).and_then(|mut source| {
            mote_effect::write_atomically(&copy, |out| io::copy(&mut source, out).map(drop))
        });
        self.name_new_entry(written, &copy);
    }

    fn name_new_entry(&mut self, made: io::Result<()>, path: &Path) {
        match made {
            Ok(()) => {
                self.session.library.reveal(path);
                self.ask_for_new_name(path);
            }
            Err(error) => {
                self.session.notify_error(format!("Cannot make {}: {error}", path.display()))
            }
        }
    }
}

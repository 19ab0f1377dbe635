//! Crash recovery: autosaving unsaved work, and holding back a kernel that may have caused the crash.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Editor;
use super::dialog::Dialog;
use super::recovery_state::CrashRecovery;
use crate::document::is_same;
use crate::files::recovery::RecoveryFile;
use crate::files::watchdog::FrameGuard;
use crate::session::{KernelTrial, Tab};

/// For this many frames after a kernel changes, it alone is blamed for a lost or stalled GPU.
const RECENT_FRAMES: u64 = 120;

impl Drop for Editor {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.autosave();
        }
    }
}

impl Editor {
    pub(super) fn offer_recovery(&mut self) {
        let mut unsaved = Vec::new();
        for mut recovery in RecoveryFile::abandoned(&self.folders.recovery) {
            self.session.preferences.held_kernels.append(&mut recovery.record.on_trial);
            self.session.preferences.held_kernels.append(&mut recovery.record.stalled);
            // The suspects have to be on disk before the record that names them can go.
            self.store_preferences();
            if recovery.record.unsaved.is_some() {
                unsaved.push(recovery)
            } else {
                recovery.discard()
            }
        }
        if !unsaved.is_empty() {
            self.dialogs.push(Dialog::Recover(unsaved));
        }
    }

    /// Opens the work in a tab, which takes the place of one that has the same file as it was saved.
    pub(super) fn recover(&mut self, recovery: RecoveryFile) {
        let document = match recovery.document() {
            Ok(document) => document,
            Err(error) => return self.dialogs.push(Dialog::Unreadable(error)),
        };
        document.path().into_iter().for_each(|file| self.recover_move(file));
        self.open_document(document);
        self.crash_recovery.recorder.adopt(self.session.tab.id, recovery);
        self.close_saved_copies();
    }

    /// Records unsaved changes now, for the next start to offer.
    pub fn autosave(&mut self) {
        // A save changes what is to be recorded, and not the content.
        self.crash_recovery.recorded.remove(&self.session.tab.id);
        self.queue_records(true);
        self.crash_recovery.recorder.flush();
    }

    /// Lets another thread write the record, however busy or stuck this one is.
    #[cfg(unix)]
    pub fn record_flusher(&self) -> impl Fn() + Send + use<> {
        self.crash_recovery.recorder.flusher()
    }

    /// Queues each tab that has changed since it was last queued.
    fn queue_records(&mut self, with_kernels: bool) {
        let CrashRecovery { recorder, recorded, on_trial, .. } = &mut self.crash_recovery;
        if self.closed {
            return;
        }
        for Tab { id, document, .. } in self.session.tabs() {
            if !recorded
                .insert(*id, document.content().clone())
                .is_some_and(|it| is_same(&it, document.content()))
            {
                recorder.queue_work(*id, document.unsaved_work());
            }
        }
        if with_kernels {
            recorder.queue_kernels(on_trial.clone());
        }
    }

    /// Has each finished edit recorded at once. Some endings give no notice: a Windows shutdown, for
    /// which winit has no event, the closing of its console, and the loss of the display server.
    pub(super) fn autosave_in_background(&mut self) {
        let crash_recovery = &mut self.crash_recovery;
        if self.session.viewport.frames_simulated >= crash_recovery.recent_until_frame {
            crash_recovery.recently_changed.clear();
        }
        let trial_is_over = self.session.kernel_trial.take_if(|it| it.has_passed()).is_some();
        if trial_is_over {
            crash_recovery.on_trial.clear();
        }
        self.queue_records(trial_is_over);
        if trial_is_over || !self.ctx.input(|input| input.pointer.any_down()) {
            self.crash_recovery.recorder.flush_in_background();
        }
        if let Some(error) = self.crash_recovery.recorder.take_error() {
            let folder = self.folders.recovery.display();
            self.session.notify_error(format!("Autosave failed in {folder}: {error}"));
        }
    }

    /// Takes what the loader has finished. A kernel that has changed goes on record before it can run.
    pub(super) fn receive_loads(&mut self) {
        let (front, level) = (self.session.tab.id, self.session.level().map(|(it, _)| it.id));
        let (mut files, mut kernels) = (Vec::new(), Vec::new());
        // Other tabs' loads wait until they are shown.
        for tab in self.session.tabs_mut().filter(|it| it.id == front || Some(it.id) == level) {
            let loader = self.background_loaders.get_mut(&tab.id).unwrap_or(&mut self.loader);
            let changes = loader.receive(&mut tab.loaded);
            tab.file_touched |= changes.document_touched;
            files.extend(changes.changed_files);
            kernels.extend(changes.changed_kernels);
        }
        self.session.library.thumbnails.forget(&files);
        self.session.store_guesses();
        if !kernels.is_empty() {
            self.put_on_trial(kernels);
        }
    }

    pub(super) fn release_kernel(&mut self, path: PathBuf) {
        self.session.preferences.held_kernels.remove(&path);
        self.put_on_trial(vec![path]);
    }

    fn put_on_trial(&mut self, kernels: Vec<PathBuf>) {
        let held = &self.session.preferences.held_kernels;
        self.crash_recovery
            .on_trial
            .extend(kernels.into_iter().filter(|kernel| !held.contains(kernel)));
        self.crash_recovery.recently_changed.extend(self.crash_recovery.on_trial.iter().cloned());
        self.crash_recovery.recent_until_frame =
            self.session.viewport.frames_simulated + RECENT_FRAMES;
        self.session.kernel_trial = Some(KernelTrial::default());
        self.autosave();
    }

    /// The user's running kernels that have just changed, or failing those, all of them.
    fn suspect_kernels(&self) -> BTreeSet<PathBuf> {
        let playing =
            self.session.level().map(|(level, _)| level).into_iter().chain([&self.session.tab]);
        let files =
            playing.flat_map(|it| it.loaded.kernels.values()).filter_map(|it| it.path.as_ref());
        let held = &self.session.preferences.held_kernels;
        let running: BTreeSet<_> = files.filter(|file| !held.contains(*file)).cloned().collect();
        let recent = &self.crash_recovery.recently_changed & &running;
        if recent.is_empty() { running } else { recent }
    }

    /// To be held while a frame uses the GPU. If the process is ended while that frame has
    /// stalled, the next start holds the suspect kernels back.
    pub fn watch_frame(&self) -> FrameGuard {
        self.crash_recovery.watchdog.watch_frame(self.suspect_kernels())
    }

    /// Holds the suspect kernels back, and forgets what lived on the device.
    pub fn device_lost(&mut self, cause: &str) {
        let suspects = self.suspect_kernels();
        self.session.preferences.held_kernels.extend(suspects);
        self.crash_recovery.on_trial.clear();
        self.store_preferences();
        self.autosave();
        self.session.forget_textures();
        let playback = &mut self.session.tab.playback;
        playback.reached = None;
        playback.restart();
        self.session.notify_error(format!(
            "The GPU was lost and has been opened again, with your edits kept: {cause}"
        ));
    }
}

//! Crash recovery: autosaving unsaved work, and holding back a kernel that may have caused the crash.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Editor;
use super::dialog::Dialog;
use crate::document::is_same;
use crate::files::recovery::RecoveryFile;
use crate::files::watchdog::FrameGuard;
use crate::session::KernelTrial;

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
        for mut slot in RecoveryFile::abandoned(&self.folders.recovery) {
            self.session.preferences.held_kernels.append(&mut slot.record.on_trial);
            self.session.preferences.held_kernels.append(&mut slot.record.stalled);
            // The suspects have to be on disk before the record that names them can go.
            self.store_preferences();
            if slot.record.unsaved.is_some() {
                self.dialogs.push(Dialog::Recover(slot))
            } else {
                slot.discard()
            }
        }
    }

    pub(super) fn recover(&mut self, slot: RecoveryFile) {
        match slot.document() {
            Ok(document) => {
                // Any other record waits for the next start, since recovering it would replace this one.
                self.dialogs.clear();
                self.crash_recovery.recorder.replace_slot(Some(slot));
                self.replace_document(document);
            }
            Err(error) => self.dialogs.push(Dialog::Unreadable(error)),
        }
    }

    /// Records unsaved changes now, for the next start to offer.
    pub fn autosave(&mut self) {
        self.queue_record();
        self.crash_recovery.recorder.flush();
    }

    /// Lets another thread write the record, however busy or stuck this one is.
    #[cfg(unix)]
    pub fn record_flusher(&self) -> impl Fn() + Send + use<> {
        self.crash_recovery.recorder.flusher()
    }

    fn queue_record(&mut self) {
        let (crash_recovery, document) = (&mut self.crash_recovery, &self.session.tab.document);
        crash_recovery.recorded = Some(document.content().clone());
        if !self.closed {
            crash_recovery.recorder.queue(document.unsaved_work(), crash_recovery.on_trial.clone());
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
        let content = self.session.tab.document.content();
        if trial_is_over || !crash_recovery.recorded.as_ref().is_some_and(|it| is_same(it, content))
        {
            self.queue_record();
        }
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
        let changes = self.loader.receive(&mut self.session.tab.loaded);
        changes.changed_files.iter().for_each(|path| self.session.library.forget(path));
        self.session.store_guesses();
        self.file_touched |= changes.document_touched;
        if !changes.changed_kernels.is_empty() {
            self.put_on_trial(changes.changed_kernels);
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
        let files = self.session.tab.loaded.kernels.values().filter_map(|it| it.path.as_ref());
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
        self.session.library.forget_textures();
        self.session.export.forget_textures();
        let playback = &mut self.session.tab.playback;
        playback.reached = None;
        playback.restart();
        self.session.notify_error(format!(
            "The GPU was lost and has been opened again, with your edits kept: {cause}"
        ));
    }
}

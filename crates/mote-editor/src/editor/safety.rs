//! Keeping work through a crash, and keeping a kernel that caused one from causing the next.

use std::collections::BTreeSet;
use std::path::PathBuf;

use std::time::Duration;

use mote_effect::Content;

use super::Editor;
use super::questions::Dialog;
use crate::document::is_same;
use crate::files::recovery::{Record, Slot};

const AUTOSAVE_SECONDS: f64 = 60.0;
/// A kernel that the GPU has run for this many frames is no longer the first suspect.
const TRIAL_FRAMES: u64 = 120;

#[derive(Default)]
pub struct Safety {
    slot: Option<Slot>,
    /// The effect as last recorded, and when the one that differs from it is to be, on egui's clock.
    recorded: Option<Content>,
    due: Option<f64>,
    on_trial: BTreeSet<PathBuf>,
    trial_ends_at_frame: u64,
}

impl Safety {
    pub fn close(&mut self) {
        if let Some(slot) = self.slot.take() {
            slot.discard();
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.autosave();
        }
    }
}

impl Editor {
    pub(super) fn look_for_lost_work(&mut self) {
        for mut slot in Slot::abandoned(&self.folders.recovery) {
            self.session.preferences.held_kernels.append(&mut slot.record.on_trial);
            // The suspects have to be on disk before the record that names them can go.
            self.store_preferences();
            if slot.record.unsaved.is_some() {
                self.dialogs.push(Dialog::Recover(slot))
            } else {
                slot.discard()
            }
        }
    }

    pub(super) fn recover(&mut self, slot: Slot) {
        match slot.document() {
            Ok(document) => {
                // Any other record waits for the next start, since recovering it would replace this one.
                self.dialogs.clear();
                self.safety.close();
                self.safety.slot = Some(slot);
                self.replace_document(document);
            }
            Err(error) => self.dialogs.push(Dialog::Unreadable(error)),
        }
    }

    /// Records unsaved changes now, for the next start to offer.
    pub fn autosave(&mut self) {
        let safety = &mut self.safety;
        (safety.recorded, safety.due) = (Some(self.session.document.content().clone()), None);
        let record = Record::of(&self.session.document, safety.on_trial.clone());
        if self.closed || (safety.slot.is_none() && record == Record::default()) {
            return;
        }
        let slot = safety.slot.take().map_or_else(|| Slot::create(&self.folders.recovery), Ok);
        if let Err(error) = slot.and_then(|slot| safety.slot.insert(slot).write(record)) {
            self.session.complain(format!(
                "Autosave failed in {}: {error}",
                self.folders.recovery.display()
            ));
        }
    }

    pub(super) fn autosave_when_due(&mut self) {
        let (safety, now) = (&mut self.safety, self.ctx.input(|input| input.time));
        if !safety.on_trial.is_empty()
            && self.session.view.frames_simulated >= safety.trial_ends_at_frame
        {
            safety.on_trial.clear();
            safety.due = Some(now);
        }
        let content = self.session.document.content();
        if !is_same(safety.recorded.get_or_insert_with(|| content.clone()), content) {
            safety.due.get_or_insert(now + AUTOSAVE_SECONDS);
        }
        match safety.due {
            Some(due) if due <= now => self.autosave(),
            Some(due) => self.ctx.request_repaint_after(Duration::from_secs_f64(due - now)),
            None => {}
        }
    }

    /// Takes what the loader has finished. A kernel that has changed goes on record before it can run.
    pub(super) fn take_loaded(&mut self) {
        let news = self.loader.deliver(&mut self.session);
        self.session.store_guesses();
        self.file_touched |= news.document_touched;
        if !news.changed_kernels.is_empty() {
            self.put_on_trial(news.changed_kernels);
        }
    }

    pub(super) fn release_kernel(&mut self, path: PathBuf) {
        self.session.preferences.held_kernels.remove(&path);
        self.put_on_trial(vec![path]);
    }

    fn put_on_trial(&mut self, kernels: Vec<PathBuf>) {
        let held = &self.session.preferences.held_kernels;
        self.safety.on_trial.extend(kernels.into_iter().filter(|kernel| !held.contains(kernel)));
        self.safety.trial_ends_at_frame = self.session.view.frames_simulated + TRIAL_FRAMES;
        self.autosave();
    }

    /// Holds back the kernels that had just changed, or failing those every kernel of the artist's that was running.
    pub fn device_lost(&mut self, cause: &str) {
        let running: BTreeSet<_> =
            self.session.loaded.kernels.values().filter_map(|kernel| kernel.path.clone()).collect();
        let fresh = &std::mem::take(&mut self.safety.on_trial) & &running;
        self.session.preferences.held_kernels.extend(if fresh.is_empty() {
            running
        } else {
            fresh
        });
        self.store_preferences();
        self.autosave();
        self.session.library.forget_textures();
        self.session.export.forget_textures();
        let playback = &mut self.session.playback;
        playback.reached = None;
        playback.restart();
        self.session.complain(format!(
            "The GPU was lost and has been opened again, with your edits kept: {cause}"
        ));
    }
}

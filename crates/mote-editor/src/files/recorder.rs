//! Writes the recovery record on a thread of its own, so that recording every edit costs a frame nothing.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;

use super::recovery::{RecoveryFile, RecoveryRecord};
use crate::document::UnsavedWork;

pub struct Recorder {
    shared: Arc<Shared>,
    /// What wakes the thread, and the thread. `None` only while dropping.
    writer: Option<(mpsc::SyncSender<()>, JoinHandle<()>)>,
}

struct Shared {
    ctx: egui::Context,
    folder: PathBuf,
    /// The latest state that is not yet on disk, with the kernels on trial.
    queued: Mutex<Option<(Option<UnsavedWork>, BTreeSet<PathBuf>)>>,
    /// Locked before `queued` and throughout a write, so that states reach the disk in order.
    slot: Mutex<Option<RecoveryFile>>,
    error: Mutex<Option<io::Error>>,
}

impl Recorder {
    pub fn start(ctx: egui::Context, folder: PathBuf) -> Self {
        let (queued, slot, error) = Default::default();
        let shared = Arc::new(Shared { ctx, folder, queued, slot, error });
        let ((wake, woken), own) = (mpsc::sync_channel(1), shared.clone());
        let thread = std::thread::spawn(move || woken.iter().for_each(|()| own.flush()));
        Self { shared, writer: Some((wake, thread)) }
    }

    /// Replaces what the next flush writes.
    pub fn queue(&self, work: Option<UnsavedWork>, on_trial: BTreeSet<PathBuf>) {
        *lock(&self.shared.queued) = Some((work, on_trial));
    }

    /// Returns once all that was queued is on disk.
    pub fn flush(&self) {
        self.shared.flush();
    }

    pub fn flush_in_background(&self) {
        if let Some((wake, _)) =
            self.writer.as_ref().filter(|_| lock(&self.shared.queued).is_some())
        {
            // A full channel means that the thread is already due to wake.
            wake.try_send(()).ok();
        }
    }

    /// [`flush`](Self::flush), for another thread to call.
    #[cfg(unix)]
    pub fn flusher(&self) -> impl Fn() + Send + use<> {
        let shared = self.shared.clone();
        move || shared.flush()
    }

    /// A function for the watchdog's thread, which records the kernels of a stalled frame at once.
    pub fn stall_recorder(&self) -> impl Fn(BTreeSet<PathBuf>) + Send + use<> {
        let shared = Arc::downgrade(&self.shared);
        move |stalled| {
            let Some(shared) = shared.upgrade() else { return };
            let mut slot = lock(&shared.slot);
            let written = slot.as_ref().map(|slot| slot.record.clone()).unwrap_or_default();
            shared.write(&mut slot, RecoveryRecord { stalled, ..written });
        }
    }

    /// Discards this editor's record, and goes on in `slot` if one is given.
    pub fn replace_slot(&self, slot: Option<RecoveryFile>) {
        let mut current = lock(&self.shared.slot);
        *lock(&self.shared.queued) = None;
        if let Some(old) = std::mem::replace(&mut *current, slot) {
            old.discard();
        }
    }

    /// Why the last write failed, once.
    pub fn take_error(&self) -> Option<io::Error> {
        lock(&self.shared.error).take()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Some((wake, thread)) = self.writer.take() {
            drop(wake);
            thread.join().ok();
        }
    }
}

impl Shared {
    fn flush(&self) {
        let mut slot = lock(&self.slot);
        let Some((work, on_trial)) = lock(&self.queued).take() else { return };
        let stalled = slot.as_ref().map(|slot| slot.record.stalled.clone()).unwrap_or_default();
        self.write(&mut slot, RecoveryRecord { stalled, ..RecoveryRecord::of(work, on_trial) });
    }

    fn write(&self, slot: &mut Option<RecoveryFile>, record: RecoveryRecord) {
        if slot.is_none() && record == RecoveryRecord::default() {
            return;
        }
        let claimed = slot.take().map_or_else(|| RecoveryFile::create(&self.folder), Ok);
        if let Err(error) = claimed.and_then(|claimed| slot.insert(claimed).write(record)) {
            *lock(&self.error) = Some(error);
            self.ctx.request_repaint();
        }
    }
}

/// The record must still be written while a panic unwinds.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

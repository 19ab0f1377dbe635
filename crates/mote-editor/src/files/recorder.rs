//! Writes the recovery records on a thread of its own, so that recording every edit costs a frame nothing.

use std::collections::{BTreeMap, BTreeSet};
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

/// What a record is of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Kernels,
    Tab(u64),
}

enum Update {
    KernelsOnTrial(BTreeSet<PathBuf>),
    Work(Option<Box<UnsavedWork>>),
}

type Files = BTreeMap<Subject, RecoveryFile>;

struct Shared {
    ctx: egui::Context,
    folder: PathBuf,
    /// The latest states that are not yet on disk.
    queued: Mutex<BTreeMap<Subject, Update>>,
    /// Locked before `queued` and throughout a write, so that states reach the disk in order.
    files: Mutex<Files>,
    error: Mutex<Option<io::Error>>,
}

impl Recorder {
    pub fn start(ctx: egui::Context, folder: PathBuf) -> Self {
        let (queued, files, error) = Default::default();
        let shared = Arc::new(Shared { ctx, folder, queued, files, error });
        let ((wake, woken), own) = (mpsc::sync_channel(1), shared.clone());
        let thread = std::thread::spawn(move || woken.iter().for_each(|()| own.flush()));
        Self { shared, writer: Some((wake, thread)) }
    }

    /// Replaces what the next flush writes for a tab. `None` removes its record.
    pub fn queue_work(&self, tab: u64, work: Option<UnsavedWork>) {
        lock(&self.shared.queued).insert(Subject::Tab(tab), Update::Work(work.map(Box::new)));
    }

    pub fn queue_kernels(&self, on_trial: BTreeSet<PathBuf>) {
        lock(&self.shared.queued).insert(Subject::Kernels, Update::KernelsOnTrial(on_trial));
    }

    /// Returns once all that was queued is on disk.
    pub fn flush(&self) {
        self.shared.flush();
    }

    pub fn flush_in_background(&self) {
        if let Some((wake, _)) =
            self.writer.as_ref().filter(|_| !lock(&self.shared.queued).is_empty())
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
            let mut files = lock(&shared.files);
            let record = RecoveryRecord { stalled, ..kernel_record(&files) };
            shared.write(&mut files, Subject::Kernels, record);
        }
    }

    /// Makes a recovered record that of the tab which now holds its work.
    pub fn adopt(&self, tab: u64, file: RecoveryFile) {
        lock(&self.shared.files)
            .insert(Subject::Tab(tab), file)
            .into_iter()
            .for_each(RecoveryFile::discard);
    }

    /// Discards all of this editor's records.
    pub fn discard(&self) {
        let mut files = lock(&self.shared.files);
        lock(&self.shared.queued).clear();
        std::mem::take(&mut *files).into_values().for_each(RecoveryFile::discard);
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
        let mut files = lock(&self.files);
        let queued = std::mem::take(&mut *lock(&self.queued));
        for (subject, update) in queued {
            let record = match update {
                Update::KernelsOnTrial(on_trial) => {
                    RecoveryRecord { on_trial, ..kernel_record(&files) }
                }
                Update::Work(work) => work.map(|it| RecoveryRecord::of(*it)).unwrap_or_default(),
            };
            self.write(&mut files, subject, record);
        }
    }

    fn write(&self, files: &mut Files, subject: Subject, record: RecoveryRecord) {
        let file = files.remove(&subject);
        if record == RecoveryRecord::default() {
            return file.into_iter().for_each(RecoveryFile::discard);
        }
        let file = file.map_or_else(|| RecoveryFile::create(&self.folder), Ok);
        if let Err(error) = file.and_then(|file| files.entry(subject).or_insert(file).write(record))
        {
            *lock(&self.error) = Some(error);
            self.ctx.request_repaint();
        }
    }
}

fn kernel_record(files: &Files) -> RecoveryRecord {
    files.get(&Subject::Kernels).map(|file| file.record.clone()).unwrap_or_default()
}

/// The record must still be written while a panic unwinds.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

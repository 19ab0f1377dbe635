//! What the editor keeps between frames in order to recover from a crash.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use mote_effect::Content;

use crate::files::recorder::Recorder;
use crate::files::watchdog::Watchdog;

pub struct CrashRecovery {
    pub recorder: Recorder,
    /// The content that the recorder was last given for each tab.
    pub recorded: HashMap<u64, Content>,
    pub watchdog: Watchdog,
    /// The kernels of the session's trial, which are held back if the process ends during it.
    pub on_trial: BTreeSet<PathBuf>,
    pub recently_changed: BTreeSet<PathBuf>,
    pub recent_until_frame: u64,
}

impl CrashRecovery {
    pub fn new(ctx: &egui::Context, recovery_folder: PathBuf) -> Self {
        let recorder = Recorder::start(ctx.clone(), recovery_folder);
        let watchdog = Watchdog::start(recorder.stall_recorder());
        let (on_trial, recently_changed) = Default::default();
        Self {
            recorder,
            recorded: HashMap::new(),
            watchdog,
            on_trial,
            recently_changed,
            recent_until_frame: 0,
        }
    }

    pub fn forget_tab(&mut self, id: u64) {
        self.recorded.remove(&id);
        self.recorder.queue_work(id, None);
    }
}

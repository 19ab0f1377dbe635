//! Notices from another thread that a frame is stuck, as it is behind a kernel that hangs the GPU.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// A frame that takes this long has stalled.
pub const STALL: Duration = Duration::from_secs(2);

type Kernels = BTreeSet<PathBuf>;

pub struct Watchdog(mpsc::Sender<(Kernels, mpsc::Receiver<()>)>);

/// Dropping it ends the frame.
pub struct FrameGuard {
    _ended: mpsc::Sender<()>,
}

impl Watchdog {
    /// `report` is given a frame's kernels once it has stalled, and an empty set if it ends after all.
    pub fn start(report: impl Fn(Kernels) + Send + 'static) -> Self {
        let (sender, frames) = mpsc::channel::<(Kernels, mpsc::Receiver<()>)>();
        std::thread::spawn(move || {
            for (kernels, ended) in frames {
                if ended.recv_timeout(STALL) == Err(RecvTimeoutError::Timeout) {
                    report(kernels);
                    ended.recv().ok();
                    report(Kernels::new());
                }
            }
        });
        Self(sender)
    }

    pub fn watch_frame(&self, kernels: Kernels) -> FrameGuard {
        let (guard, ended) = mpsc::channel();
        if !kernels.is_empty() {
            self.0.send((kernels, ended)).ok();
        }
        FrameGuard { _ended: guard }
    }
}

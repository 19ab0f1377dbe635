//! Work on a thread of its own, which reports its progress.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use mote_export::Progress;

pub type TaskError = Box<dyn std::error::Error>;

/// Dropping it cancels the work.
pub struct BackgroundTask<T> {
    /// The fraction done, as the bits of an `f64`. The thread has a weak reference, and stops once that is dead.
    progress: Arc<AtomicU64>,
    outcome: mpsc::Receiver<Result<T, String>>,
}

impl<T: Send + 'static> BackgroundTask<T> {
    pub fn start(
        ctx: &egui::Context,
        work: impl FnOnce(Progress<'_>) -> Result<T, TaskError> + Send + 'static,
    ) -> Self {
        let ((sender, outcome), progress) = (mpsc::channel(), Arc::new(AtomicU64::new(0)));
        let (ctx, shared) = (ctx.clone(), Arc::downgrade(&progress));
        std::thread::spawn(move || {
            let done = work(&mut |share| {
                let Some(shared) = shared.upgrade() else { return ControlFlow::Break(()) };
                shared.store(share.to_bits(), Ordering::Relaxed);
                ctx.request_repaint_after(Duration::from_millis(100));
                ControlFlow::Continue(())
            });
            if sender.send(done.map_err(|error| error.to_string())).is_ok() {
                ctx.request_repaint();
            }
        });
        Self { progress, outcome }
    }

    pub fn fraction_done(&self) -> f64 {
        f64::from_bits(self.progress.load(Ordering::Relaxed))
    }

    /// Cancels the work, and keeps the means to tell when it has stopped.
    pub fn interrupt(&mut self) {
        self.progress = Arc::default();
    }

    /// `None` while the task is running.
    pub fn outcome(&self) -> Option<Result<T, String>> {
        match self.outcome.try_recv() {
            Err(mpsc::TryRecvError::Empty) => None,
            outcome => {
                Some(outcome.unwrap_or_else(|_| Err("the work stopped unexpectedly".to_owned())))
            }
        }
    }
}

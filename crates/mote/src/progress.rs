//! A progress bar, and stopping cleanly when asked to.

use std::{
    io,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

const TICKS: u64 = 1000;

/// Shows only on a terminal. Ctrl+C breaks the work off at its next report; a second one ends the program at once.
pub struct Bar {
    bar: ProgressBar,
    cancelled: Arc<AtomicBool>,
}

impl Bar {
    pub fn start() -> io::Result<Self> {
        let cancelled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 1, cancelled.clone())?;
            flag::register(signal, cancelled.clone())?;
        }
        let style = ProgressStyle::with_template("{msg:10} {wide_bar} {percent:>3}%  {eta} left");
        let style = style.map_err(io::Error::other)?;
        let bar = ProgressBar::new(TICKS).with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, cancelled })
    }

    /// Starts a phase of the work, and returns its progress callback.
    pub fn phase(&self, name: &'static str) -> impl FnMut(f64) -> ControlFlow<()> {
        self.bar.reset();
        self.bar.set_message(name);
        |share| {
            self.bar.set_position((share * TICKS as f64) as u64);
            if self.cancelled.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }
}

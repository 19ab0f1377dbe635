//! The Unix signals that end the editor: a logout, a closed terminal, Ctrl+C and `kill`.

use std::ffi::c_int;
use std::io;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// Runs `last_action` on another thread when one of them comes, and then lets it end the process.
pub fn before_termination(last_action: impl Fn() + Send + 'static) -> io::Result<()> {
    let ending = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&it| !is_ignored(it));
    let mut signals = Signals::new(ending)?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            last_action();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}

/// `nohup` starts a program with SIGHUP ignored, and a handler would undo that.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

//! `mote.com`, which runs the `mote.exe` beside it and ends with its status.
//!
//! A Windows shell does not wait for a windowed program, such as `mote.exe`. It does wait for this one, and
//! prefers `.com` to `.exe` when `mote` is typed.

use std::{env, io, process};

fn main() {
    process::exit(run().unwrap_or_else(|error| {
        eprintln!("error: cannot run the mote.exe beside this program: {error}");
        1
    }))
}

fn run() -> io::Result<i32> {
    let program = env::current_exe()?.with_file_name("mote.exe");
    let mut child = process::Command::new(program).args(env::args_os().skip(1)).spawn()?;
    // Ctrl+C is left to the child. It is ignored only from here on, since a child inherits that.
    #[cfg(windows)]
    #[allow(unsafe_code)]
    // SAFETY: with no handler, the call only sets a flag.
    unsafe {
        windows_sys::Win32::System::Console::SetConsoleCtrlHandler(None, 1);
    }
    Ok(child.wait()?.code().unwrap_or(1))
}

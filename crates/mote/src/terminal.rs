//! The terminal that started the program, if one did.

/// Windows gives a windowed program no console. This joins its parent's, for the streams that are not redirected.
pub fn attach() {
    #[cfg(windows)]
    #[allow(unsafe_code)]
    // SAFETY: these calls take no pointers to memory, and no other thread is using the streams yet.
    unsafe {
        use windows_sys::Win32::System::Console::*;
        let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];
        let inherited = streams.map(|stream| (stream, GetStdHandle(stream)));
        AttachConsole(ATTACH_PARENT_PROCESS);
        for (stream, handle) in inherited.into_iter().filter(|(_, handle)| !handle.is_null()) {
            SetStdHandle(stream, handle);
        }
    }
}

/// Whether Explorer or the Finder started the program, so that nobody sees what it prints.
pub fn is_absent() -> bool {
    #[cfg(windows)]
    return std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null();
    // launchd is the parent of every application.
    #[cfg(unix)]
    return cfg!(target_os = "macos") && std::os::unix::process::parent_id() == 1;
}

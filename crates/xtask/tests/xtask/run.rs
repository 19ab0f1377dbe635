//! `cargo xtask run`, with a script in cargo's place.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

#[test]
fn a_command_needs_no_display_and_keeps_its_status() {
    let cargo = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo_that_exits_with_2");
    fs::write(&cargo, "#!/bin/sh\necho \"display:$DISPLAY\"\nexit 2\n").unwrap();
    fs::set_permissions(&cargo, fs::Permissions::from_mode(0o755)).unwrap();
    for command in ["check", "export"] {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
        xtask.args(["run", command]).env("CARGO", &cargo);
        let output = xtask.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(output.stdout.ends_with(b"display:\n"), "{command}");
    }
}

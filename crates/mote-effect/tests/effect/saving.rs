use std::{
    env, fs,
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use mote_effect::{remove_abandoned_files, save_atomically, write_atomically};

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_write_that_fails_at_its_start_middle_or_close_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ron");
    fs::write(&file, "old").unwrap();
    for written in ["", "ne", "new"] {
        let outcome = write_atomically(&file, |fresh| {
            fresh.write_all(written.as_bytes())?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    }
    fs::create_dir(folder.path().join("taken")).unwrap();
    assert!(save_atomically(&folder.path().join("taken"), b"new").is_err());
    assert!(save_atomically(&folder.path().join("gone/a.ron"), b"new").is_err());
    assert_eq!(names_in(folder.path()), ["a.ron", "taken"]);
}

#[test]
fn a_save_removes_what_a_killed_one_left_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    for name in [".mote-Killed.tmp", ".mote-Living.tmp", ".mote-my notes.tmp", "other.tmp"] {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    let living = fs::File::open(folder.path().join(".mote-Living.tmp")).unwrap();
    living.lock().unwrap();
    for text in ["one", "two"] {
        save_atomically(&folder.path().join("a.ron"), text.as_bytes()).unwrap();
    }
    assert_eq!(
        names_in(folder.path()),
        [".mote-Living.tmp", ".mote-my notes.tmp", "a.ron", "other.tmp"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_has_no_name_while_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let written = write_atomically(&folder.path().join("a.ron"), |fresh| {
        fresh.write_all(b"new")?;
        assert!(names_in(folder.path()).is_empty());
        Ok(())
    });
    written.unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("a.ron")).unwrap(), "new");
}

#[test]
#[cfg(unix)]
fn a_save_keeps_links_and_permissions_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["a.ron", "link.ron"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    save_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o664);

    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(save_atomically(&file, b"newer").is_err());
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
}

#[test]
fn killed_mid_save_the_file_is_wholly_old_or_new() {
    const TARGET: &str = "MOTE_TEST_SAVE_TO";
    let versions = [vec![b'a'; 200_000], vec![b'b'; 300_000]];
    // The test starts itself again as the process that saves.
    if let Some(file) = env::var_os(TARGET) {
        eprintln!("saving");
        for bytes in versions.iter().cycle().take(1000) {
            save_atomically(file.as_ref(), bytes).unwrap();
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ron");
    fs::write(&file, &versions[1]).unwrap();
    for round in 0..100 {
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["killed_mid_save", "--nocapture"])
            .env(TARGET, &file)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let first_line = BufReader::new(child.stderr.take().unwrap()).lines().next();
        std::thread::sleep(Duration::from_micros(round * 150));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(first_line.unwrap().unwrap(), "saving");
        assert!(versions.contains(&fs::read(&file).unwrap()), "round {round}");
    }
    remove_abandoned_files(folder.path());
    // One that was killed before its first byte is left for a few seconds.
    for name in names_in(folder.path()) {
        assert!(
            name == "a.ron" || fs::read(folder.path().join(&name)).unwrap().is_empty(),
            "{name}"
        );
    }
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_another_program_to_close_the_file() {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ron");
    fs::write(&file, "old").unwrap();
    let held = fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&file).unwrap();
    let refusal = save_atomically(&file, b"refused").unwrap_err().to_string();
    assert!(refusal.contains("another program"), "{refusal}");
    assert_eq!((fs::read(&file).unwrap(), names_in(folder.path()).len()), (b"old".into(), 1));

    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(300));
        drop(held);
    });
    save_atomically(&file, b"new").unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"new");
}

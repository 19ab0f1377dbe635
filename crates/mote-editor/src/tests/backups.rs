//! The versions that saves replace, and going back to one.

use super::*;

#[test]
fn each_save_keeps_a_backup_outside_the_project_and_the_file_menu_restores_it() {
    let project = Project::new();
    project.write("game/fire.ron", &format!("// Mine.\n{TWO_EMITTERS}"));
    project.write("game/.mote-Killed.tmp", "half a file");
    let mut app = project.start(Some("game/fire.ron"));
    assert!(!project.path("game/.mote-Killed.tmp").exists());
    app.choose("File", "Restore Backup…");
    assert!(app.shows("There are none yet"));
    app.click("Close");
    for speed in ["7", "8", "9", "9"] {
        app.enter("Speed", speed);
        app.press_with(CTRL, Key::S);
    }
    assert_eq!(project.path("game").read_dir().unwrap().count(), 1);
    drop(app);

    let mut app = project.start(Some("game/fire.ron"));
    for (row, speed) in [8.0, 7.0, 1.0].into_iter().enumerate() {
        app.choose("File", "Restore Backup…");
        let rows: Vec<_> =
            app.harness.query_all_by_label_contains(" ago").map(|it| it.rect()).collect();
        assert_eq!(rows.len(), 3);
        app.click_at(rows[row].center());
        assert_eq!(app.emitter().speed.max, speed);
        assert!(app.is_modified() && app.session().tab.document.text().starts_with("// Mine."));
        app.press_with(CTRL, Key::Z);
        assert!(!app.is_modified() && project.read("game/fire.ron").contains("speed: 9"));
    }
}

#[test]
fn a_backup_that_cannot_be_kept_is_reported_and_does_not_stop_the_save() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("user/settings/backups", "in the way");
    app.enter("Speed", "7");
    app.press_with(CTRL, Key::S);
    assert!(app.shows("could not be kept") && app.project.read("fire.ron").contains("speed: 7"));
}

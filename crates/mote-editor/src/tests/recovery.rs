//! Saving, recovery, and the prompts that prevent a loss of work.

use super::*;

const CHANGED: &str = "Effect(version: 1, seed: 9, emitters: [Emitter()])";

fn edited() -> App {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Speed", "7");
    app
}

#[test]
fn a_save_takes_what_is_still_being_typed() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Speed");
    app.write("7");
    app.press_with(CTRL, Key::S);
    assert!(app.project.read("fire.ron").contains("speed: 7"));
    assert_eq!(app.editor().title(), "fire.ron - Mote");
}

#[test]
fn a_failed_save_says_so_and_leaves_the_file_whole_and_the_document_unsaved() {
    let mut app = edited();
    let mut permissions = app.project.path("fire.ron").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(app.project.path("fire.ron"), permissions).unwrap();
    app.press_with(CTRL, Key::Q);
    app.click("Save");
    assert!(app.shows("was not saved") && !app.editor().is_closed());
    assert_eq!(app.editor().title(), "fire.ron* - Mote");
    assert_eq!(app.project.read("fire.ron"), TWO_EMITTERS);
    assert!(
        !app.project.path("fire.ron.bak").exists()
            && !app.project.path("user/settings/backups").exists()
    );
}

#[test]
fn closing_with_changes_asks() {
    let mut app = edited();
    app.press_with(CTRL, Key::Q);
    app.click("Cancel");
    assert!(!app.editor().is_closed());
    app.editor().autosave();
    app.press_with(CTRL, Key::Q);
    app.click("Don't Save");
    assert!(app.editor().is_closed());
    let project = app.project.clone();
    drop(app);
    assert!(!project.start(None).shows("Recover"));
}

#[test]
fn a_dropped_effect_opens_in_a_tab_and_leaves_the_changes_alone() {
    let mut app = edited();
    app.project.write("other.ron", CHANGED);
    app.drop_file("other.ron");
    assert_eq!(app.tabs(), ["fire.ron*", "other.ron"]);
    assert_eq!(app.effect().seed, 9);
    assert_eq!(
        app.session().preferences.recent,
        ["other.ron", "fire.ron"].map(|it| app.project.path(it))
    );
}

#[test]
fn a_file_that_cannot_be_read_leaves_the_open_one() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("bad.ron", "Effect(version: 1,\n  sede: 2)");
    app.drop_file("bad.ron");
    assert!(app.shows("bad.ron:2:3"));
    assert_eq!(app.names(), ["sparks", "smoke"]);
}

#[test]
fn an_edit_is_recorded_at_once_with_no_further_frame_and_no_notice_of_the_end() {
    let app = edited();
    let is_recorded = || {
        let files = app.project.path("user/settings/recovery").read_dir().into_iter().flatten();
        files
            .flatten()
            .any(|it| fs::read_to_string(it.path()).is_ok_and(|it| it.contains("speed: 7")))
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_recorded() {
        assert!(Instant::now() < deadline, "gave up waiting for the record");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_clean_document_follows_its_file() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("fire.ron", "Effect(version: 1, seed: ");
    app.until("the complaint", |app| app.session().tab.file_problem.is_some());
    assert_eq!(app.names(), ["sparks", "smoke"]);
    app.project.write("fire.ron", CHANGED);
    app.until("the reload", |app| app.effect().seed == 9);
    assert!(!app.is_modified() && app.session().tab.file_problem.is_none());
}

#[test]
fn a_file_changed_outside_is_never_overwritten_unasked() {
    let mut app = edited();
    app.project.write("fire.ron", CHANGED);
    app.until("the question", |app| app.shows("has changed on disk"));
    app.settle();
    app.click("Keep Mine");
    app.press_with(CTRL, Key::S);
    assert_eq!(app.project.read("fire.ron"), CHANGED);
    app.click("Overwrite");
    assert!(app.project.read("fire.ron").contains("speed: 7"));
}

#[test]
fn a_reload_over_changes_can_be_undone() {
    let mut app = edited();
    app.project.write("fire.ron", CHANGED);
    app.until("the question", |app| app.shows("has changed on disk"));
    app.settle();
    app.click("Reload");
    assert_eq!(app.effect().seed, 9);
    app.press_with(CTRL, Key::Z);
    assert_eq!(app.emitter().speed.max, 7.0);
}

#[test]
fn two_editors_that_die_are_both_recovered_and_a_living_one_is_left_alone() {
    let named = edited();
    let project = named.project.clone();
    let mut untitled = project.start(None);
    untitled.press_with(CTRL, Key::N);
    untitled.enter("Name", "never saved");
    assert!(!project.start(None).shows("Recover"));
    drop((named, untitled));

    let mut first = project.start(None);
    first.click("Recover");
    assert_eq!(
        (first.editor().title().as_str(), first.names()),
        ("Untitled* - Mote", vec!["never saved"])
    );
    assert!(!project.start(None).shows("Recover"));
    first.show_tab("fire.ron");
    first.press_with(CTRL, Key::S);
    assert!(project.read("fire.ron").contains("speed: 7"));
}

#[test]
fn a_kernel_that_was_new_at_a_crash_is_held_back_until_asked_for() {
    let mut app = edited();
    let project = app.project.clone();
    project.write("kernels/push.wgsl", &push_kernel(1));
    app.drop_file("kernels/push.wgsl");
    app.until("the kernel", |app| app.shows("Strength"));
    drop(app);

    let mut next = project.start(None);
    next.click("Recover");
    next.until("the warning", |app| app.shows("push.wgsl is held back"));
    assert_eq!(next.emitter().speed.max, 7.0);
    next.click("Run it");
    assert!(next.session().preferences.held_kernels.is_empty());
}

#[test]
fn a_lost_device_keeps_the_edits_and_holds_the_kernel_through_a_restart() {
    let project = Project::new();
    project.write("kernels/push.wgsl", &push_kernel(1));
    project.write("fire.ron", WITH_KERNEL);
    let mut app = project.start(Some("fire.ron"));
    app.enter("Speed", "7");
    app.editor().device_lost("a test");
    app.settle();
    assert!(app.shows("push.wgsl is held back") && app.emitter().speed.max == 7.0);
    app.press_with(CTRL, Key::Q);
    app.click("Save");
    assert!(project.start(Some("fire.ron")).shows("push.wgsl is held back"));
}

#[test]
fn a_panic_records_the_last_edit() {
    let app = edited();
    let project = app.project.clone();
    let panics = std::panic::AssertUnwindSafe(move || {
        let _app = app;
        std::panic::resume_unwind(Box::new(()))
    });
    assert!(std::panic::catch_unwind::<_, ()>(panics).is_err());
    let mut next = project.start(None);
    next.click("Recover");
    assert_eq!(next.emitter().speed.max, 7.0);
}

#[test]
fn a_file_dropped_on_a_save_dialog_does_not_take_the_documents_place() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("other.ron", CHANGED);
    app.press_with(CTRL_ALT, Key::S);
    app.drop_file("other.ron");
    app.enter_path("copy.ron");
    assert!(app.project.read("copy.ron").contains("sparks"));
}

#[test]
fn nothing_can_be_edited_behind_the_systems_file_dialog() {
    use crate::dialogs::path::{PathDialog, PathRequest};

    let (_system, answer) = std::sync::mpsc::channel();
    let wanted = PathRequest {
        title: "Open",
        verb: "Open",
        extensions: &["ron"],
        folder: PathBuf::new(),
        new_name: None,
    };
    let mut dialog = PathDialog::System { wanted, answer, took_focus: true };
    let show = |ui: &mut egui::Ui, (waiting, edits): &mut (bool, u32)| {
        *edits += u32::from(ui.button("Edit").clicked());
        if *waiting {
            dialog.show(ui);
        }
    };
    let mut harness = Harness::builder().allow_missing_glyphs().build_ui_state(show, (false, 0));
    crate::theme::install(&harness.ctx);
    for waiting in [false, true] {
        harness.state_mut().0 = waiting;
        harness.run_steps(3);
        harness.get_by_label("Edit").click();
        harness.run_steps(3);
        assert_eq!(harness.state().1, 1);
    }
}

#[test]
fn a_kernel_that_stalls_the_gpu_long_after_its_change_is_held_back() {
    let project = Project::new();
    project.write("kernels/push.wgsl", &push_kernel(1));
    project.write("fire.ron", WITH_KERNEL);
    let mut app = project.start(Some("fire.ron"));
    app.session().kernel_trial.as_ref().unwrap().pass();
    let is_on_record = |app: &App| {
        let records = app.project.path("user/settings/recovery").read_dir().unwrap().flatten();
        let records =
            records.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "json"));
        records.filter_map(|it| fs::read_to_string(it).ok()).any(|it| it.contains("push.wgsl"))
    };
    app.until("the end of the trial", |app| !is_on_record(app));
    let _stalled = app.editor().watch_frame();
    app.until("the watchdog", is_on_record);
    drop(app);
    assert!(project.start(Some("fire.ron")).shows("push.wgsl is held back"));
}

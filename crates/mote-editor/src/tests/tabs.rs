//! Several open documents, and an effect edited in its level.

use glam::Vec3;
use mote_runtime::authoring::Bundle;

use super::*;

const CAMP: &str = r#"Scene(version: 1, instances: [
    Instance(name: "other", effect: "smoke.ron"),
    Instance(name: "left", effect: "fire.ron", position: (-1, 0, 0), start: 1),
    Instance(name: "right", effect: "fire.ron", position: (1, 0, 0), rotation: (0, 90, 0), scale: 2, start: 2),
    Instance(name: "stock", effect: "builtin:sparks.ron"),
])"#;

impl App {
    pub(super) fn tabs(&self) -> Vec<String> {
        let names = self.session().tabs().map(|tab| {
            format!("{}{}", tab.document.name(), if tab.document.is_modified() { "*" } else { "" })
        });
        names.collect()
    }

    pub(super) fn show_tab(&mut self, name: &str) {
        let tab = self.harness.get_by_role_and_label(Role::Tab, name).rect();
        self.click_at(tab.left_center() + vec2(20.0, 0.0));
    }
}

/// With a speed of 7 in fire.ron and of 8 in smoke.ron, which is in front.
fn two_edited() -> App {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("smoke.ron", TWO_EMITTERS);
    app.enter("Speed", "7");
    app.drop_file("smoke.ron");
    app.enter("Speed", "8");
    app
}

#[test]
fn each_tab_has_its_own_undo_and_a_file_opens_only_once() {
    let mut app = two_edited();
    app.show_tab("fire.ron");
    app.press_with(CTRL, Key::Z);
    assert_eq!(app.tabs(), ["fire.ron", "smoke.ron*"]);
    app.drop_file("smoke.ron");
    assert_eq!((app.tabs().len(), app.emitter().speed.max), (2, 8.0));
    app.press_with(egui::Modifiers::CTRL | CTRL, Key::Tab);
    app.press_with(CTRL, Key::Y);
    assert_eq!((app.editor().title().as_str(), app.emitter().speed.max), ("fire.ron* - Mote", 7.0));
    app.drag("fire.ron", vec2(160.0, 0.0));
    assert_eq!(app.tabs(), ["smoke.ron*", "fire.ron*"]);
}

#[test]
fn what_is_being_typed_stays_with_its_own_tab() {
    let mut app = two_edited();
    app.click("Speed");
    app.write("9");
    app.press_with(CTRL, Key::PageUp);
    assert_eq!(app.emitter().speed.max, 7.0);
    app.click("Speed");
    app.write("6");
    app.show_tab("smoke.ron");
    assert_eq!(app.emitter().speed.max, 9.0);
    app.command("Save All");
    assert_eq!(app.editor().title(), "smoke.ron - Mote");
    assert!(app.project.read("fire.ron").contains("speed: 6"));
}

#[test]
fn closing_a_tab_asks_about_that_tab_alone_and_the_last_leaves_a_new_effect() {
    let mut app = two_edited();
    app.press_with(CTRL, Key::W);
    app.click("Cancel");
    app.press_with(CTRL, Key::W);
    app.click("Don't Save");
    assert_eq!(
        (app.tabs(), app.project.read("smoke.ron")),
        (vec!["fire.ron*".into()], TWO_EMITTERS.into())
    );
    app.press_with(CTRL, Key::W);
    app.click("Save");
    assert!(app.project.read("fire.ron").contains("speed: 7"));
    assert_eq!(app.tabs(), ["Untitled"]);
    let project = app.project.clone();
    drop(app);
    assert!(!project.start(None).shows("Recover"));
}

#[test]
fn quitting_saves_every_tab_or_stops_at_the_one_that_fails_and_the_tabs_come_back() {
    let mut app = two_edited();
    let smoke = app.project.path("smoke.ron");
    let writable = smoke.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&smoke, read_only).unwrap();
    app.show_tab("fire.ron");
    app.press_with(CTRL, Key::Q);
    assert!(app.shows("2 documents"));
    app.click("Save All");
    assert!(app.shows("smoke.ron was not saved") && !app.editor().is_closed());
    app.click("Cancel");
    assert_eq!(app.tabs(), ["fire.ron", "smoke.ron*"]);

    fs::set_permissions(&smoke, writable).unwrap();
    app.show_tab("fire.ron");
    app.press_with(CTRL, Key::Q);
    app.click("Save");
    assert!(app.editor().is_closed());
    let next = app.project.start(None);
    assert_eq!(
        (next.tabs(), next.emitter().speed.max),
        (vec!["fire.ron".into(), "smoke.ron".into()], 8.0)
    );
}

#[test]
fn a_crash_loses_no_tabs_work_and_nor_does_a_second_one() {
    let mut app = two_edited();
    app.press_with(CTRL, Key::N);
    app.enter("Name", "new");
    let project = app.project.clone();
    for _ in 0..2 {
        drop(app);
        app = project.start(Some("smoke.ron"));
        app.click("Recover");
        assert_eq!(app.tabs(), ["fire.ron*", "smoke.ron*", "Untitled*"]);
        let speeds = app.session().tabs().map(|tab| tab.document.emitters()[0].speed.max);
        assert_eq!(
            (speeds.take(2).collect::<Vec<_>>(), app.names()),
            (vec![7.0, 8.0], vec!["new"])
        );
    }
    app.show_tab("fire.ron");
    app.press_with(CTRL, Key::S);
    assert_eq!(
        project.read("fire.ron"),
        TWO_EMITTERS.replace("radius: 1)", "radius: 1), speed: 7")
    );
}

#[test]
fn a_tab_behind_notices_a_change_to_its_file_when_it_is_shown() {
    let mut app = two_edited();
    app.project.write("fire.ron", "Effect(version: 1, seed: 9)");
    app.show_tab("fire.ron");
    app.until("the question", |app| app.shows("fire.ron has changed on disk"));
    app.settle();
    app.click("Keep Mine");
    fs::remove_file(app.project.path("smoke.ron")).unwrap();
    app.show_tab("smoke.ron");
    app.until("the warning", |app| app.session().tab.file_problem.is_some());
}

fn camp() -> App {
    let project = Project::new();
    project.write("fire.ron", TWO_EMITTERS);
    project.write("smoke.ron", TWO_EMITTERS);
    project.write("camp.ron", CAMP);
    project.start(Some("camp.ron"))
}

#[test]
fn an_effect_is_edited_where_it_stands_and_every_copy_follows_before_a_save() {
    let mut app = camp();
    app.click("right");
    app.click("Edit the effect");
    app.until("the effect", |app| app.session().tab.loaded.is_ready());
    app.enter("Speed", "7");
    let played = crate::preview::BundleSync::default().next(app.session()).unwrap();
    let instances = played.playing().map(|(index, it, prepared)| {
        (&*it.name, played.scene.seed_of(index), it.start, prepared.effect.emitters[0].speed.max)
    });
    let wanted = [("right", 2, 0.0, 7.0), ("left", 1, 0.0, 7.0), ("other", 0, 0.0, 1.0)];
    assert_eq!(instances.take(3).collect::<Vec<_>>(), wanted);
    assert_eq!(&*played.scene.instances[0].effect, Bundle::LONE);

    // The instance is turned by 90° and doubled, so 1 m along the world's -Z is 0.5 m along its X.
    app.harness.set_size(vec2(1500.0, 1200.0));
    app.click("Snap");
    let [from, to] = [-0.3, -1.3].map(|z| app.place_of(Vec3::new(1.0, 0.0, z)));
    app.drag_from(from, to - from);
    assert_eq!(app.emitter().position, [0.5, 0.0, 0.0]);

    app.click("Back to camp.ron");
    assert_eq!(app.tabs(), ["camp.ron", "fire.ron*"]);
    let speed =
        |app: &App| app.session().tab.loaded.effect("fire.ron").unwrap().emitters[0].speed.max;
    app.until("the unsaved effect", |app| speed(app) == 7.0);
    app.press(Key::P);
    app.press_with(CTRL, Key::W);
    app.click("Don't Save");
    app.until("the saved effect", |app| speed(app) == 1.0);
}

#[test]
fn an_effect_follows_its_instance_and_plays_alone_once_that_has_gone() {
    let mut app = camp();
    let edited = |app: &App| app.session().level().map(|(_, it)| it.name.clone());
    app.click("right");
    app.press(Key::P);
    for (deleted, left) in [("right", Some("left")), ("left", None)] {
        app.show_tab("camp.ron");
        app.click(deleted);
        app.press(Key::Delete);
        app.show_tab("fire.ron");
        assert_eq!(edited(&app).as_deref(), left);
    }
}

#[test]
fn a_built_in_effect_is_copied_into_the_project_to_be_edited() {
    let mut app = camp();
    app.click("stock");
    app.press(Key::P);
    app.click("Copy and Edit");
    assert_eq!(app.tabs(), ["camp.ron*", "sparks.ron"]);
    assert_eq!(&*app.session().level().unwrap().1.effect, "sparks.ron");
    app.until("the copy", |app| app.session().tab.loaded.is_ready());
    assert_eq!(app.session().tab.problems().count(), 0);
}

#[test]
fn an_effect_in_place_is_lit_by_the_scenes_stage_and_alone_by_its_own() {
    let project = Project::new();
    project.write("fire.ron", "Effect(version: 1, stage: Stage(exposure: -1))");
    project.write(
        "camp.ron",
        r#"Scene(version: 1, stage: Stage(exposure: 2), instances: [Instance(name: "a", effect: "fire.ron")])"#,
    );
    let mut app = project.start(Some("camp.ron"));
    let scene = app.session().stage_settings();
    app.click("a");
    app.press(Key::P);
    assert!(app.session().stage_settings() == scene);
    app.choose("Stage", "Go to the scene");
    app.press_with(CTRL, Key::W);
    assert_eq!((app.tabs(), app.session().stage().exposure), (vec!["fire.ron".into()], -1.0));
}

#[test]
fn an_edit_of_the_stage_or_the_bake_settings_replays_nothing() {
    let (mut app, mut sync) = (App::on(TWO_EMITTERS), crate::preview::BundleSync::default());
    assert!(sync.next(app.session()).is_some());
    for (field, replays) in [("stage.exposure", false), ("bake.columns", false), ("seed", true)] {
        let edit = crate::document::Edit::set(field.parse().unwrap(), &3.0);
        app.editor().session.tab.document.apply("Edit", edit).unwrap();
        assert_eq!(sync.next(app.session()).is_some(), replays, "{field}");
    }
}

//! Exposed parameters, the designer's view and scenes.

use glam::Vec3;
use mote_effect::{Emission, Instance, Value};

use super::*;

const BRAZIER: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "Intensity", drives: [Drive(emitter: "flames", field: "emission[1].rate")])],
    emitters: [Emitter(name: "flames", emission: [OnTrigger(name: "stoke"), Continuous(rate: 100)])],
)"#;

fn scene() -> App {
    let project = Project::new();
    project.write("effects/brazier.ron", BRAZIER);
    project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "effects/brazier.ron")])"#,
    );
    let mut app = project.start(Some("camp.ron"));
    app.harness.set_size(vec2(1500.0, 1200.0));
    app.settle();
    app
}

impl App {
    pub(super) fn instances(&self) -> &[Instance] {
        self.session().tab.document.instances()
    }

    pub(super) fn label_menu(&mut self, row: &str, entry: &str) {
        let label = self.harness.get_by_role_and_label(Role::Label, row).rect();
        self.clicks_at(label.left_center() + vec2(5.0, 0.0), PointerButton::Secondary, 1);
        self.click(entry);
    }
}

#[test]
fn one_parameter_is_made_to_drive_two_fields_from_their_labels() {
    let mut app = App::on(TWO_EMITTERS);
    app.label_menu("Rate", "New parameter");
    app.label_menu("Speed", "Rate");
    let doubled = [("Rate".to_owned(), Value::Number(2.0))].into();
    let driven = app.effect().driven(&doubled, &());
    assert_eq!(driven.emitters[0].emission, [Emission::continuous(200.0)]);
    assert_eq!([0, 1].map(|index| driven.emitters[index].speed.max), [2.0, 1.0]);

    app.label_menu("Scale", "New parameter");
    let doubled = [("Scale".to_owned(), Value::Number(2.0))].into();
    assert_eq!(app.effect().driven(&doubled, &()).emitters[0].scale, [2.0; 3]);
}

#[test]
fn a_drive_follows_its_field_through_edits() {
    let mut app = App::on(BRAZIER);
    let drives = |app: &App| -> Vec<_> {
        app.effect().parameters[0]
            .drives
            .iter()
            .map(|it| format!("{} {}", it.emitter.0, it.field))
            .collect()
    };
    app.click("Remove emission 1");
    app.enter("Name", "fire");
    app.press_with(CTRL, Key::D);
    assert_eq!(drives(&app), ["fire emission[0].rate", "fire 2 emission[0].rate"]);
    app.choose("Emission 1", "Burst");
    assert_eq!(drives(&app), ["fire emission[0].rate"]);

    app.click("Effect");
    app.click("Settings of Intensity");
    app.click("Field");
    app.write_line("lifet");
    app.choose("Emitter", "Every emitter");
    assert_eq!(drives(&app), [" lifetime"]);
}

#[test]
fn a_duplicated_parameter_gets_a_name_of_its_own() {
    let mut app = App::on(BRAZIER);
    app.click("Effect");
    app.choose("Arrange parameters 1", "Duplicate");
    let names: Vec<_> = app.effect().parameters.iter().map(|it| &it.name).collect();
    assert_eq!(names, ["Intensity", "Intensity 2"]);
}

#[test]
fn a_designer_sees_only_the_parameters_and_the_rates() {
    let mut app = App::on(BRAZIER);
    app.click("Designer");
    assert!(!app.shows("Lifetime") && !app.shows("Add to"));
    app.enter("Intensity", "99");
    app.enter("Rate", "40");
    assert_eq!(app.effect().parameters[0].field().default, Value::Number(2.0));
    assert_eq!(app.emitter().emission[1], Emission::continuous(40.0));
}

#[test]
fn a_designer_cannot_change_the_emitters_by_accident() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Designer");
    app.press(Key::Delete);
    app.press_with(CTRL, Key::D);
    app.press_with(Modifiers::SHIFT, Key::A);
    app.command("New WGSL Kernel");
    assert!(!app.shows("Kernel name"));
    app.press(Key::Escape);
    app.drop_file("smoke.png");
    app.drag_from(app.place_of(Vec3::ZERO), vec2(60.0, 0.0));
    app.harness.event(Event::Paste("Emitter()".to_owned()));
    app.settle();
    assert!(!app.is_modified() && app.shows("Paste needs the artist's view"));
}

#[test]
fn clicks_place_copies_that_are_selected_moved_and_duplicated() {
    let mut app = scene();
    app.click("Snap");
    app.click("Brazier");
    for place in [Vec3::X, Vec3::new(-1.0, 0.0, 1.0)] {
        app.click_at(app.place_of(place));
    }
    app.press(Key::Escape);
    let positions: Vec<_> = app.instances().iter().map(|it| it.position).collect();
    assert_eq!(positions, [[0.0; 3], [1.0, 0.0, 0.0], [-1.0, 0.0, 1.0]]);

    app.click_at(app.place_of(Vec3::X));
    app.press_with(CTRL, Key::D);
    app.drag_from(
        app.place_of(Vec3::X),
        app.place_of(Vec3::new(2.0, 0.0, -1.0)) - app.place_of(Vec3::X),
    );
    assert_eq!(app.instances()[3].position, [2.0, 0.0, -1.0]);
    let scene = app.session().tab.document.scene().unwrap();
    assert_eq!([0, 1, 2, 3].map(|index| scene.seed_of(index)), [0, 1, 2, 3]);
    assert_eq!(&*app.instances()[3].effect, "effects/brazier.ron");
}

#[test]
fn clicks_and_drags_land_on_the_stand_ins_where_their_instances_put_them() {
    let project = Project::new();
    let colliders = "Plane(), Box(size: (1, 2, 1), stand_in: true), Sphere(radius: 3)";
    project.write("crate.ron", &format!("Effect(version: 1, colliders: [{colliders}])"));
    project.write(
        "pit.ron",
        r#"Scene(version: 1, instances: [Instance(name: "low", effect: "crate.ron", position: (0, -1, 0), scale: 0.5)])"#,
    );
    let mut app = project.start(Some("pit.ron"));
    app.harness.set_size(vec2(1500.0, 1200.0));
    app.click("low");
    let [from, to] = [0.0, 1.0].map(|x| app.place_of(Vec3::new(x, -1.0, 0.0)));
    app.drag_from(from, to - from);
    assert_eq!(app.instances()[0].position, [1.0, -1.0, 0.0]);
    app.until("the load", |app| {
        app.session().tab.loaded.content.as_ref() == Some(app.session().tab.document.content())
    });

    app.click("Crate");
    app.click_at(app.place_of(Vec3::new(1.0, -0.5, 0.1)));
    app.click_at(app.place_of(Vec3::new(-1.5, -1.0, 0.0)));
    let placed: Vec<_> = app.instances()[1..].iter().map(|it| it.position).collect();
    assert_eq!(placed, [[1.0, -0.5, 0.1], [-1.5, -1.0, 0.0]]);
}

#[test]
fn an_instance_has_overrides_and_triggers_and_follows_its_effect() {
    let mut app = scene();
    app.click("brazier");
    app.enter("Intensity", "1.5");
    app.click("Fire stoke");
    let fired = &app.session().tab.playback.triggers;
    assert_eq!(
        Vec::from_iter(fired.iter().map(|it| (it.instance, &*it.name))),
        [(Some(0), "stoke")]
    );
    app.press_with(CTRL, Key::S);
    assert!(app.project.read("camp.ron").contains(r#""Intensity": 1.5"#));
    app.project.write("effects/brazier.ron", &BRAZIER.replace("Intensity", "Heat"));
    app.until("the new parameter", |app| app.shows("Heat") && app.shows("Remove Intensity"));
}

#[test]
fn the_library_keeps_a_placed_effect_when_the_scene_is_saved_elsewhere() {
    let mut app = scene();
    app.project.write("levels/keep", "");
    app.press_with(CTRL_ALT, Key::S);
    app.enter_path("levels/camp.ron");
    app.until("the new folder", |app| app.session().tab.loaded.available.files == ["camp.ron"]);
    app.settle();
    app.click("Brazier");
    app.click_at(app.place_of(Vec3::X));
    assert_eq!(&*app.instances()[1].effect, "../effects/brazier.ron");
}

#[test]
fn playback_ends_where_the_parameters_and_the_enabled_instances_put_it() {
    let mut app = App::on(
        r#"Effect(version: 1, parameters: [Parameter(name: "Linger", drives: [Drive(field: "lifetime")])],
            emitters: [Emitter(emission: [Burst(count: 1)], lifetime: 1)])"#,
    );
    app.click("Designer");
    app.enter("Linger", "2");
    assert_eq!(app.session().tab.end_time(), Some(2.0));

    app.project.write("brazier.ron", BRAZIER);
    app.project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "brazier.ron", enabled: false),
            Instance(effect: "fire.ron", start: 3, overrides: {"Linger": 1.5})])"#,
    );
    assert_eq!(app.project.start(Some("camp.ron")).session().tab.end_time(), Some(4.5));
}

#[test]
fn an_edit_of_one_instance_changes_only_that_one_and_is_checked() {
    use crate::document::{Document, Edit};

    let instances =
        ["a", "b", "c"].map(|name| Instance { name: name.into(), ..Instance::default() });
    let before = mote_effect::Scene { instances: instances.into(), ..Default::default() };
    let mut document = Document::untitled(before.clone().into(), PathBuf::new());
    let mut set =
        |path: &str, number: f64| document.apply("Set", Edit::set(path.parse().unwrap(), &number));
    assert!(set("instances[1].scale", 2.0).and(set("thinning.from", 7.0)).is_ok());
    for (path, number) in
        [("instances[2].scale", -1.0), ("instances[3].scale", 1.0), ("thinning.from", -1.0)]
    {
        assert!(set(path, number).is_err(), "{path}");
    }
    let faulty = Instance { scale: 0.0, ..Instance::default() };
    assert!(document.apply("Place", Edit::Place(faulty)).is_err());
    let mut wanted = before;
    (wanted.instances[1].scale, wanted.thinning.from) = (2.0, 7.0);
    assert_eq!(**document.scene().unwrap(), wanted);
}

#[test]
fn a_hue_parameter_recolours_every_emitter() {
    let mut app = App::on(
        r#"Effect(version: 1, emitters: [Emitter(name: "a", look: Look(color: (4, 1, 0, 1))),
            Emitter(name: "b", look: Look(color_over_life: Gradient(colors: [(0, 0, 0, 1)])))])"#,
    );
    app.label_menu("Color", "New hue parameter");
    let turned = [("Hue".to_owned(), Value::Number(120.0))].into();
    let driven = app.effect().driven(&turned, &());
    assert_eq!(driven.emitters[0].look.color.0, [0.0, 4.0, 1.0, 1.0]);
    assert_eq!(driven.emitters[1].look.color_over_life.colors, [[0.0, 1.0, 0.0, 0.0]]);
}

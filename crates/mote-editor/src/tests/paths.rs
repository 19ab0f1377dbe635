//! The viewport's handles for beams and paths, and triggers that are fired by a click.

use glam::{Vec3, vec3};
use mote_effect::{Form, Value};

use super::*;

fn opened(project: &Project, file: &str) -> App {
    let mut app = project.start(Some(file));
    app.harness.set_size(vec2(1500.0, 1200.0));
    app.settle();
    app
}

/// With snapping on.
fn editing(effect_fields: &str) -> App {
    let project = Project::new();
    project.write("fire.ron", &format!("Effect(version: 1, {effect_fields})"));
    let mut app = opened(&project, "fire.ron");
    app.click("Snap");
    app
}

fn slide(app: &mut App, from: Vec3, to: Vec3) {
    app.drag_from(app.place_of(from), app.place_of(to) - app.place_of(from));
}

#[test]
fn a_paths_points_are_moved_added_and_removed_in_the_emitters_space() {
    let mut app = editing(
        "emitters: [Emitter(position: (0, 0, -1), scale: (0.5, 0.5, 0.5), shape: Path(),
            path: Spline(points: [(-3, 0, 4), (3, 0, 4)], smooth: false))]",
    );
    let points = |app: &App| app.emitter().path.as_ref().unwrap().points.clone();
    app.click_at(app.place_of(Vec3::Z));
    slide(&mut app, Vec3::Z, vec3(0.5, 0.0, 1.5));
    assert_eq!(points(&app), [[-3.0, 0.0, 4.0], [1.0, 0.0, 5.0], [3.0, 0.0, 4.0]]);
    for place in [vec3(-1.5, 0.0, 1.0), vec3(1.5, 0.0, 1.0)] {
        app.clicks_at(app.place_of(place), PointerButton::Secondary, 1);
    }
    assert_eq!(points(&app), [[1.0, 0.0, 5.0], [3.0, 0.0, 4.0]], "two are always left");
    (0..3).for_each(|_| app.press_with(CTRL, Key::Z));
    assert!(!app.is_modified());
}

#[test]
fn both_ends_of_a_beam_are_dragged() {
    let mut app = editing(
        "emitters: [Emitter(position: (1, 0, 0), look: Look(form: Beam(from: (-1, 0, 0))))]",
    );
    slide(&mut app, Vec3::NEG_X, vec3(-1.5, 0.0, 1.0));
    slide(&mut app, vec3(1.0, 0.3, 0.0), vec3(1.0, 0.8, 0.0));
    assert!(matches!(app.emitter().look.form, Form::Beam { from: [-1.5, 0.0, 1.0], .. }));
    assert_eq!(app.emitter().position, [1.0, 0.5, 0.0]);
}

#[test]
fn a_placed_chain_lightning_has_a_handle_at_each_end() {
    let project = Project::new();
    project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "builtin:chain_lightning.ron", position: (0, 0, -1),
            overrides: {"Start": (-1, 0, 2), "End": (1, 0, 2)})])"#,
    );
    let mut app = opened(&project, "camp.ron");
    app.click("Snap");
    app.click_at(app.place_of(Vec3::NEG_Z));
    slide(&mut app, vec3(-1.0, 0.0, 1.0), vec3(-1.5, 0.0, 0.5));
    slide(&mut app, vec3(1.0, 0.0, 1.0), vec3(1.5, 0.0, 0.0));
    let ends = ["Start", "End"].map(|name| app.instances()[0].overrides[name].clone());
    assert_eq!(ends, [vec![-1.5, 0.0, 1.5], vec![1.5, 0.0, 1.0]].map(Value::Numbers));
}

const TARGET: &str = r#"Effect(version: 1, colliders: [Sphere(radius: 1)],
    emitters: [Emitter(emission: [OnTrigger(name: "hit")])])"#;

#[test]
fn a_click_on_a_collider_fires_its_own_instance_there_and_the_scene_can_keep_that() {
    let project = Project::new();
    project.write("target.ron", TARGET);
    project.write(
        "camp.ron",
        r#"Scene(version: 1, instances: [Instance(effect: "target.ron", position: (-40, 0, 0)),
            Instance(effect: "target.ron", position: (0, 0.5, 0), rotation: (0, 90, 0), scale: 0.5, start: 1)])"#,
    );
    let mut app = opened(&project, "camp.ron");
    app.enter("Time", "2");
    app.click("Fire hit by click");
    let normal = vec3(0.0, 0.6, 0.8);
    app.click_at(app.place_of(normal * 0.5 + Vec3::Y * 0.5));
    app.press(Key::Escape);
    let [fired] = &app.session().tab.playback.triggers[..] else { panic!("not one trigger") };
    assert_eq!((fired.instance, (fired.time * 60.0).round()), (Some(1), 121.0));
    assert!(fired.payload.normal.unwrap().distance(normal) < 1e-3 && !app.is_modified());

    app.command("Keep Fired Triggers");
    let [kept] = &app.instances()[1].triggers[..] else { panic!("not one trigger") };
    let local = glam::DVec3::from(kept.position.unwrap());
    assert!(local.distance([-0.8, 0.6, 0.0].into()) < 1e-3 && kept.time == 1.0166, "{kept:?}");
    assert!(app.instances()[0].triggers.is_empty() && !app.shows("Fired trigger"));
    app.clicks_at(
        app.rect(&format!("{}'s trigger 1", app.session().tab.document.item_name(1))).center(),
        PointerButton::Secondary,
        1,
    );
    app.click("Delete trigger");
    assert!(app.instances()[1].triggers.is_empty());
}

#[test]
fn a_click_on_an_actor_fires_on_its_skin_as_it_is_posed_at_the_playhead() {
    let mut app = editing(
        r#"actors: [Actor(file: "builtin:models/knight.glb", clip: "Patrol")],
        emitters: [Emitter(attach: Attach(actor: "actor", node: "chest"), emission: [OnTrigger()])]"#,
    );
    app.until("the model", |app| app.session().tab.loaded.rig(&app.effect().actors[0]).is_some());
    app.press_with(Modifiers::SHIFT, Key::T);
    let chests = ["0.5", "1.5"].map(|time| {
        app.enter("Time", time);
        let chest = app.session().tab.parent_of_selection().unwrap().translation;
        app.click_at(app.place_of(chest));
        let hit = app.session().tab.playback.triggers.last().unwrap().payload.position.unwrap();
        assert!((0.05..0.5).contains(&hit.distance(chest)), "{hit} is not on the chest at {chest}");
        chest
    });
    assert!(chests[0].distance(chests[1]) > 0.5);
}

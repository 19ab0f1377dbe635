//! Fluids in the outliner, the inspector and the viewport.

use glam::Vec3;
use mote_effect::{Fluid, Force};

use super::*;

const PLUME: &str = r#"Effect(version: 1,
    parameters: [Parameter(name: "Lift", drives: [Drive(emitter: "plume", field: "buoyancy")])],
    emitters: [
        Emitter(name: "puffs", emission: [Continuous()]),
        Emitter(name: "embers", forces: [Fluid(name: "plume"), Drag()]),
    ],
    fluids: [
        // Rises.
        Fluid(name: "plume", resolution: 8, sources: [Source(emitter: "puffs")]),
    ],
)"#;

impl App {
    fn fluids(&self) -> &[Fluid] {
        &self.effect().fluids
    }

    fn select_item(&mut self, index: usize) {
        self.editor().session.tab.document.select(Some(index));
        self.settle();
    }
}

#[test]
fn each_preset_adds_a_fed_fluid_with_names_of_its_own_in_one_undo_step() {
    let mut app = App::on(PLUME);
    for preset in ["Smoke", "Fire", "Fireball", "Fog", "Fire"] {
        let before = app.effect().clone();
        app.command(&format!("Add {preset} Fluid"));
        let (effect, document) = (app.effect(), &app.session().tab.document);
        let added = document.fluid_at(document.selected_index().unwrap()).unwrap();
        assert_eq!(effect.feeders_of(added), [before.emitters.len()]);
        assert_eq!(effect.advice(), []);
        app.command("Undo");
        assert_eq!(*app.effect(), before);
        app.command("Redo");
    }
    let names: Vec<_> = app.fluids().iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["plume", "smoke", "fire", "fireball", "fog", "fire 2"]);
}

#[test]
fn a_fluid_is_edited_renamed_muted_duplicated_and_deleted_like_an_emitter() {
    let mut app = App::on(PLUME);
    app.click("plume");
    app.enter("Resolution", "12");
    assert_eq!(app.fluids()[0].resolution, 12);
    app.press(Key::F2);
    app.write_line("steam");
    assert_eq!(app.effect().carried_by(&app.fluids()[0]).collect::<Vec<_>>(), [(1, 0)]);
    assert_eq!(app.effect().parameters[0].drives[0].emitter.0, "steam");
    app.press(Key::M);
    assert_eq!(app.session().tab.hidden_emitters(), [2]);

    app.command("Duplicate");
    assert_eq!((app.names().len(), app.fluids()[1].name.as_str()), (2, "steam 2"));
    assert_eq!(app.effect().parameters[0].drives.len(), 2);
    app.command("Move Up");
    assert_eq!(app.fluids()[0].name, "steam 2");
    app.select_item(3);
    app.command("Delete");
    assert!(matches!(app.effect().emitters[1].forces[..], [Force::Drag { .. }]));
    app.select_item(0);
    app.command("Delete");
    assert_eq!(app.fluids()[0].sources, []);
}

#[test]
fn the_name_row_of_a_fluid_renames_it_and_no_emitter() {
    let mut app = App::on(PLUME);
    app.click("plume");
    app.enter("Name", "steam");
    assert_eq!((app.names(), &*app.fluids()[0].name), (vec!["puffs", "embers"], "steam"));
}

#[test]
fn tying_a_fluid_to_a_parameter_leaves_its_drive_of_every_emitter() {
    let every = r#"Drive(field: "position", how: Add)"#;
    let mut app = App::on(&PLUME.replace(r#"Drive(emitter: "plume", field: "buoyancy")"#, every));
    app.click("plume");
    app.label_menu("Position", "Lift");
    let driven = app.effect().parameters[0].drives.iter().map(|it| &*it.emitter.0);
    assert_eq!(driven.collect::<Vec<_>>(), ["", "plume"]);
}

#[test]
fn the_particle_table_asks_for_an_emitter_while_a_fluid_is_selected() {
    let mut app = App::on(PLUME);
    app.click("plume");
    app.click("Particles");
    assert!(app.shows("Select an emitter"));
}

#[test]
fn a_carried_emitter_brings_its_fluid_and_that_fluids_source_into_another_effect() {
    let mut source = App::on(PLUME);
    source.select_item(1);
    let copied = source.copy();
    let mut app = App::on(r#"Effect(version: 1, emitters: [Emitter(name: "plume")])"#);
    app.paste(&copied);
    assert_eq!(app.names(), ["plume", "puffs", "embers"]);
    assert_eq!(app.fluids()[0].name, "plume 2");
    assert_eq!(app.effect().feeders_of(&app.fluids()[0]), [1]);
    assert_eq!(app.effect().carried_by(&app.fluids()[0]).count(), 1);
    assert_eq!(app.effect().parameters[0].drives[0].emitter.0, "plume 2");
    assert!(copied.contains("// Rises."));
}

#[test]
fn a_handle_moves_one_face_of_the_box_and_the_slice_view_has_its_controls() {
    let mut app = App::on(PLUME);
    app.harness.set_size(vec2(1500.0, 900.0));
    app.select_item(2);
    app.press(Key::Num1);
    app.click("Snap");
    let face = Vec3::new(-2.0, 2.0, 0.0);
    app.drag_from(app.place_of(face), app.place_of(face + Vec3::X) - app.place_of(face));
    assert_eq!(
        (app.fluids()[0].size, app.fluids()[0].position),
        ([3.0, 4.0, 4.0], [0.5, 2.0, 0.0])
    );

    assert_eq!(app.session().stage_settings().drawing.slice, None);
    app.click("Fluid Slices");
    app.choose("Slice field", "Flame");
    app.enter("Slice position", "0.25");
    let slice = app.session().stage_settings().drawing.slice.unwrap();
    assert_eq!((slice.field, slice.at), (mote_runtime::FluidField::Flame, 0.25));
}

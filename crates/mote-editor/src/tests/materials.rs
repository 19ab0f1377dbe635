//! Choosing and editing a look's material.

use mote_effect::{Material, Value};

use super::*;

const SHADE: &str = "var<uniform> glow: f32; // @default(2)
fn shade(s: Surface) -> vec4f { return s.color * glow; }";

fn with_look(look: &str) -> App {
    let project = Project::new();
    project.write("kernels/glow.wgsl", SHADE);
    project
        .write("fire.ron", &format!("Effect(version: 1, emitters: [Emitter(look: Look({look}))])"));
    project.start(Some("fire.ron"))
}

fn choose_material(app: &mut App, nth: usize, entry: &str) {
    let dropdowns = app.harness.get_all_by_role_and_label(Role::ComboBox, "Material");
    dropdowns.into_iter().nth(nth).unwrap().scroll_to_me();
    app.settle();
    let dropdowns = app.harness.get_all_by_role_and_label(Role::ComboBox, "Material");
    let middle = dropdowns.into_iter().nth(nth).unwrap().rect().center();
    app.click_at(middle);
    app.click(entry);
}

#[test]
fn the_standard_material_shows_only_the_parts_that_are_added() {
    let mut app = with_look("");
    choose_material(&mut app, 0, "Standard");
    assert!(!app.shows("Edge width"));
    app.choose("Add to parts", "Dissolve");
    app.enter("Edge width", "0.3");
    let edge_width = |app: &App| match &app.emitter().look.material {
        Material::Standard { dissolve, .. } => dissolve.as_ref().map(|it| it.edge_width),
        other => panic!("{other:?}"),
    };
    assert_eq!(edge_width(&app), Some(0.3));
    app.click("Remove dissolve");
    assert_eq!(edge_width(&app), None);
    app.press_with(CTRL, Key::Z);
    assert_eq!(edge_width(&app), Some(0.3));
}

#[test]
fn a_kernel_is_picked_and_tuned_and_outlives_a_broken_save() {
    let mut app = with_look("");
    choose_material(&mut app, 0, "glow.wgsl");
    app.until("its row", |app| app.shows("Glow"));
    app.enter("Glow", "5");
    let Material::Kernel { values, .. } = &app.emitter().look.material else { panic!() };
    assert_eq!(values["glow"], Value::Number(5.0));

    let drawn = |app: &App| {
        app.session().tab.loaded.bundle.lone_effect().unwrap().resources.kernels["glow.wgsl"]
            .clone()
    };
    let good = drawn(&app);
    app.project.write("kernels/glow.wgsl", &SHADE.replace("* glow", "* glwo"));
    app.until("the mark", |app| app.shows("glow.wgsl is stale"));
    assert!(Arc::ptr_eq(&good, &drawn(&app)));
    let problem = app.session().tab.problems().next().unwrap();
    assert_eq!(problem.place.as_ref().map(|it| (it.line, it.column)), Some((2, 50)));
}

#[test]
fn a_new_material_goes_to_the_row_that_asked_for_it() {
    let mut app = with_look("trail: Trail()");
    choose_material(&mut app, 1, "New WGSL Material…");
    app.write_line("burn");
    app.until("its rows", |app| app.shows("Edge width"));
    let look = &app.emitter().look;
    assert_eq!(look.material, Material::Plain);
    assert!(
        matches!(&look.trail.as_ref().unwrap().material, Material::Kernel { file, .. } if file.0 == "burn.wgsl")
    );
}

#[test]
fn a_new_gradient_map_runs_from_dark_to_bright() {
    let mut app = with_look("material: Standard()");
    app.choose("Add to parts", "Gradient map");
    let Material::Standard { gradient_map: Some(map), .. } = &app.emitter().look.material else {
        panic!("it was not added")
    };
    assert!(map.colors.len() > 2 && map.colors.is_sorted_by(|a, b| a[1] < b[1]));
}

#[test]
fn a_texture_is_found_by_typing_part_of_its_name() {
    let mut app = with_look("");
    app.click("Texture");
    app.click("Search the files");
    app.write("SLA");
    assert!(app.shows("textures/slash.png") && !app.shows("textures/beam.png"));
    app.press(Key::Enter);
    assert_eq!(app.emitter().look.texture.as_deref(), Some("builtin:textures/slash.png"));
    assert!(!app.shows("Browse…"));
    app.choose("Texture", "builtin:textures/beam.png");
    assert_eq!(app.emitter().look.texture.as_deref(), Some("builtin:textures/beam.png"));
    assert!(!app.shows("Browse…"));
}

#[test]
fn a_sprite_emitter_is_one_still_particle() {
    let mut app = with_look("");
    app.command("Add Sprite Emitter");
    let Emitter { name, emission, speed, .. } = app.emitter();
    assert!(matches!(emission[..], [mote_effect::Emission::Burst { count: 1, .. }]));
    assert_eq!((name.as_str(), speed.max), ("sprite", 0.0));
}

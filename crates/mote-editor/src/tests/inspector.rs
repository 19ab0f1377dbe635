//! The inspector's rows.

use mote_effect::{Collider, Described, Force, Form, Input, Kind, MeshShape, Ranged, Shape, Value};

use super::*;

#[test]
fn a_field_takes_arithmetic_and_may_pass_its_slider_but_not_its_limits() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Speed", "25 * 2 m/s");
    assert_eq!(app.emitter().speed, Ranged::exactly(50.0));
    app.enter("Speed", "nonsense");
    assert_eq!(app.emitter().speed, Ranged::exactly(50.0));
    app.enter("Lifetime", "-4");
    assert_eq!(app.emitter().lifetime, Ranged::exactly(0.0));
}

#[test]
fn a_new_mesh_emitter_is_shaped_in_its_rows_and_each_step_is_undone() {
    let mut app = App::on(TWO_EMITTERS);
    for command in ["Add Decal Emitter", "Add Mesh Emitter"] {
        app.click("Edit");
        app.click(command);
    }
    assert_eq!(app.session().tab.document.effect().unwrap().colliders, [Collider::GROUND]);
    let ring = app.emitter().look.form.clone();
    app.enter("Width", "0.8");
    app.click("Set segments");
    app.click("Swap UV");
    let Form::GeneratedMesh { shape, segments, swap_uv, .. } = app.emitter().look.form.clone()
    else {
        panic!("{ring:?}")
    };
    assert_eq!(
        (shape, segments, swap_uv),
        (MeshShape::Ring { width: 0.8, rise: 0.0 }, Some(32), true)
    );
    (0..3).for_each(|_| app.click("Undo"));
    assert_eq!(app.emitter().look.form, ring);
}

#[test]
fn the_ends_of_a_range_push_each_other() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Random speed for each particle");
    app.enter("Speed maximum", "4");
    assert_eq!(app.emitter().speed, Ranged::new(1.0, 4.0));
    app.enter("Speed minimum", "6");
    assert_eq!(app.emitter().speed, Ranged::exactly(6.0));
    app.enter("Lifetime", "3/2..0.5 s");
    assert_eq!(app.emitter().lifetime, Ranged::new(0.5, 1.5));
    app.enter("Lifetime minimum", "1..1");
    assert_eq!(app.emitter().lifetime, Ranged::exactly(1.0));
}

#[test]
fn a_sheet_brings_the_grid_in_its_name_and_takes_it_away_again() {
    let mut app = App::on(TWO_EMITTERS);
    let grid = |app: &App| app.emitter().look.flipbook.as_ref().map(|it| (it.columns, it.rows));
    app.drop_file("smoke_8x4.png");
    assert_eq!(grid(&app), Some((8, 4)));
    app.drop_file("dot_512x512.png");
    assert_eq!(grid(&app), None);
}

#[test]
fn a_link_scrolls_to_its_section_and_collision_offers_a_ground() {
    let mut app = App::on(TWO_EMITTERS);
    app.harness.set_size(vec2(1280.0, 500.0));
    app.settle();
    app.click("Go to Motion");
    assert!(
        app.rect("Motion").top() < app.rect("Go to Motion").bottom() + 20.0,
        "{:?}",
        app.rect("Motion")
    );
    app.click("Set collision");
    app.click("Nothing to hit. Add a ground plane");
    assert!(app.effect().colliders.len() == 1 && !app.shows("Nothing to hit"));
}

#[test]
fn an_entry_added_at_the_panels_foot_is_scrolled_into_sight() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("kernels/push.wgsl", &push_kernel(1));
    let height = app.rect("Add to kernels").bottom() + 40.0;
    app.harness.set_size(vec2(1500.0, height));
    app.settle();
    app.click("Add to kernels");
    app.until("the listing", |app| app.find("push.wgsl").is_some());
    app.settle();
    app.click("push.wgsl");
    app.until("its rows", |app| app.find("Strength").is_some());
    app.settle();
    assert!(app.rect("Strength").bottom() < app.rect("No problems").top());
}

#[test]
fn a_section_folds_and_opens_again() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Birth");
    assert!(app.find("Lifetime").is_none());
    app.click("Birth");
    assert!(app.find("Lifetime").is_some());
}

#[test]
fn a_changed_field_resets_from_its_label() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Inherit velocity", "0.5");
    let label = app.harness.get_by_role_and_label(Role::Label, "Inherit velocity").rect();
    app.clicks_at(label.left_center() + vec2(5.0, 0.0), PointerButton::Secondary, 1);
    app.click("Reset to default");
    assert!(!app.is_modified());
}

#[test]
fn a_list_adds_orders_and_removes() {
    let mut app = App::on(TWO_EMITTERS);
    app.choose("Add to forces", "Gravity");
    app.choose("Add to forces", "Drag");
    app.choose("Arrange forces 2", "Move up");
    assert_eq!(app.emitter().forces, [Force::drag(1.0), Force::gravity([0.0, -9.81, 0.0])]);
    app.click("Remove forces 2");
    assert_eq!(app.emitter().forces, [Force::drag(1.0)]);
}

#[test]
fn a_new_variant_keeps_the_values_that_it_shares() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Radius", "3");
    app.choose("Shape", "Disc");
    assert_eq!(app.emitter().shape, Shape::Disc { radius: 3.0 });
}

#[test]
fn a_child_is_given_a_parent_at_once() {
    let mut app = App::on(TWO_EMITTERS);
    app.choose("Add to emission", "On death");
    assert_eq!(app.emitter().emission[1].parent(), Some("smoke"));
    app.click("smoke");
    app.press_with(Modifiers::SHIFT, Key::A);
    app.choose("Add to emission", "On hit");
    assert_eq!(app.emitter().emission[1].parent(), Some("smoke"), "the one above");
    app.click("sparks");
    app.click("Set collision");
    app.click("emitter");
    app.choose("Add to emission", "On hit");
    assert_eq!(app.emitter().emission[2].parent(), Some("sparks"), "the one that collides");
}

#[test]
fn a_colour_is_typed_as_srgb_and_brightened_in_stops() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Color");
    app.enter("Hex", "#FF0000");
    app.enter("Intensity", "2");
    assert_eq!(app.emitter().look.color.0, [4.0, 0.0, 0.0, 1.0]);

    // A tap comes as a press and a release in one frame.
    let pos = app.rect("Hue").center();
    let tap = [true, false].map(|pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    });
    app.harness.hover_at(pos);
    app.settle();
    app.harness.input_mut().events.extend(tap);
    app.settle();
    assert_eq!(app.emitter().look.color.0.map(f64::round), [0.0, 4.0, 4.0, 1.0]);
}

#[test]
fn a_kernel_is_picked_from_the_dropdown_and_its_uniforms_become_rows() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("kernels/push.wgsl", &push_kernel(4));
    app.click("Add to kernels");
    app.until("the new kernel's entry", |app| app.shows("push.wgsl"));
    app.settle();
    app.click("push.wgsl");
    app.until("its uniform", |app| app.shows("Strength"));
    assert!(app.emitter().kernels[0].values.is_empty());
    app.enter("Strength", "*=2");
    assert_eq!(app.emitter().kernels[0].values["strength"], Value::Number(8.0));
}

const FULL: &str = "struct Spark { place: vec3f, position: vec3f, life: f32 }
@group(0) @binding(0) var<storage, read_write> sparks: array<Spark>;
struct Params { delta_time: f32, rise: f32 }
@group(0) @binding(1) var<uniform> params: Params;
@compute @workgroup_size(64) fn advance(@builtin(global_invocation_id) id: vec3u) {
    sparks[id.x].position.y += params.rise * params.delta_time;
}";

#[test]
fn a_full_kernel_shows_its_guesses_as_dropdowns_and_the_effect_keeps_them() {
    let project = Project::new();
    project.write("kernels/own.wgsl", FULL);
    project.write("fire.ron", TWO_EMITTERS);
    let mut app = project.start(Some("fire.ron"));
    app.choose("Full kernel", "own.wgsl");
    app.until("the guesses", |app| app.shows("Guess again"));
    app.settle();
    let settings = |app: &App| app.emitter().full_kernel.clone().unwrap();
    let guessed = settings(&app);
    assert_eq!(guessed.particles.position.as_deref(), Some("position"));
    assert_eq!(guessed.inputs["delta_time"], Input::Step);
    assert!(!app.shows("Add to forces"));

    app.click_at(app.harness.get_by_role_and_label(Role::ComboBox, "Position").rect().center());
    app.click("place");
    app.enter("Rise", "3");
    assert_eq!(settings(&app).values["rise"], Value::Number(3.0));
    app.choose("Source of rise", "Time");
    assert_eq!(settings(&app).particles.position.as_deref(), Some("place"));
    assert!(settings(&app).inputs["rise"] == Input::Time && settings(&app).values.is_empty());
    app.click("Guess again");
    assert_eq!(settings(&app), guessed);
    (0..5).for_each(|_| app.press_with(CTRL, Key::Z));
    assert!(!app.is_modified());
}

/// An editor on an emitter of this full kernel, once it shows its guesses.
fn on_full_kernel(source: &str) -> App {
    let project = Project::new();
    project.write("kernels/own.wgsl", source);
    project.write(
        "fire.ron",
        r#"Effect(version: 1, emitters: [Emitter(full_kernel: FullKernel(file: "own.wgsl", capacity: 64))])"#,
    );
    let mut app = project.start(Some("fire.ron"));
    app.until("the guesses", |app| app.shows("Guess again"));
    app
}

#[test]
fn a_guessed_sort_is_shown_with_its_pass_and_its_key_can_be_changed() {
    let source = "@group(0) @binding(0) var<storage, read_write> positions: array<vec3f>;
    @group(0) @binding(1) var<storage, read_write> cells: array<vec2u>;
    @group(0) @binding(2) var<storage, read_write> firsts: array<u32>;
    @compute @workgroup_size(64) fn hash(@builtin(global_invocation_id) id: vec3u) {
        cells[id.x] = vec2u(id.x, u32(positions[id.x].x));
    }
    @compute @workgroup_size(64) fn mark(@builtin(global_invocation_id) id: vec3u) {
        if cells[id.x].y != cells[id.x + 1u].y { firsts[cells[id.x].y] = id.x; }
    }";
    let mut app = on_full_kernel(source);
    app.choose("Key", "cells.x");
    assert_eq!(app.emitter().full_kernel.as_ref().unwrap().passes[0].sorts[0].key, "cells.x");
}

#[test]
fn guessed_substeps_outlast_an_edit_of_the_passes_and_can_be_changed() {
    let source = "@group(0) @binding(0) var<storage, read_write> positions: array<vec3f>;
    var<uniform> dt: f32; var<uniform> spring: f32;
    @compute @workgroup_size(64) fn pull(@builtin(global_invocation_id) id: vec3u) {
        positions[id.x] += (positions[id.x + 1u] - positions[id.x]) * spring * dt;
    }";
    let mut app = on_full_kernel(source);
    let substeps = |app: &App| app.emitter().full_kernel.as_ref().unwrap().substeps;
    app.choose("Threads", "Exactly");
    assert_eq!(substeps(&app), Some(8));
    app.enter("Substeps", "3");
    assert_eq!(substeps(&app), Some(3));
    app.command("Undo");
    assert_eq!(substeps(&app), Some(8));
}

#[test]
fn only_a_kernel_that_reads_the_camera_has_its_conventions() {
    let source = "@group(0) @binding(0) var<storage, read_write> positions: array<vec3f>; var<uniform> view: mat4x4f;
    @compute @workgroup_size(1) fn look() { positions[0] = view[2].xyz; }";
    assert!(!on_full_kernel(&source.replace("view", "bend")).shows("Handedness"));
    let mut app = on_full_kernel(source);
    assert!(!app.shows("First row"));
    let handedness = |app: &App| app.emitter().full_kernel.clone().unwrap().handedness;
    app.choose("Handedness", "Left");
    assert_eq!(handedness(&app), Some(mote_effect::Handedness::Left));
    app.command("Undo");
    assert_ne!(handedness(&app), Some(mote_effect::Handedness::Left));
}

#[test]
fn the_guessed_copy_of_a_pair_and_move_by_velocity_can_be_changed() {
    let source = "struct Dot { position: vec3f, velocity: vec3f }
    @group(0) @binding(0) var<storage> dots_in: array<Dot>;
    @group(0) @binding(1) var<storage, read_write> dots_out: array<Dot>;
    @compute @workgroup_size(64) fn pull(@builtin(global_invocation_id) id: vec3u) {
        dots_out[id.x].velocity = dots_in[id.x].velocity - dots_in[id.x].position;
    }";
    let mut app = on_full_kernel(source);
    app.choose("Moved by", "Passes");
    let settings = |app: &App| app.emitter().full_kernel.clone().unwrap();
    assert_eq!(settings(&app).moved_by, Some(mote_effect::MovedBy::Passes));
    assert!(settings(&app).ping_pong.unwrap()[0].copy_first);
    app.click("Copy first");
    assert!(!settings(&app).ping_pong.unwrap()[0].copy_first);
}

#[test]
fn one_component_of_a_uniform_takes_an_input_from_its_own_menu() {
    let project = Project::new();
    project.write(
        "kernels/own.wgsl",
        &FULL
            .replace("rise: f32", "rise: f32, wind: vec2f")
            .replace("params.rise", "params.wind.y"),
    );
    project.write(
        "fire.ron",
        r#"Effect(version: 1, emitters: [Emitter(full_kernel: FullKernel(file: "own.wgsl"))])"#,
    );
    let mut app = project.start(Some("fire.ron"));
    let inputs = |app: &App| app.emitter().full_kernel.clone().unwrap().inputs;
    assert!(!app.shows("Source of wind.y"));
    app.choose("Source of wind", "wind.y");
    app.click_at(app.harness.get_all_by_label("Step number").last().unwrap().rect().center());
    assert_eq!(inputs(&app)["wind.y"], Input::StepNumber);
    app.choose("Source of wind.y", "Value");
    assert!(inputs(&app)["wind.y"] == Input::Value && !app.shows("Source of wind.y"));
}

#[test]
fn a_ribbon_shows_no_rows_for_turning_or_stretching_unless_they_are_set() {
    let mut app =
        App::on("Effect(version: 1, emitters: [Emitter(look: Look(size_by_axis: SizeByAxis()))])");
    assert!(app.shows("Set rotation by axis") && app.shows("Pivot"));
    app.choose("Form", "Ribbon");
    assert!(!app.shows("Set rotation by axis") && !app.shows("Pivot"));
    app.click("Set size by axis");
    assert!(!app.shows("Set size by axis"));
}

#[test]
fn a_renamed_define_leaves_no_entry_under_its_old_name() {
    let project = Project::new();
    project.write("kernels/own.wgsl", FULL);
    project.write(
        "fire.ron",
        r#"Effect(version: 1, emitters: [Emitter(full_kernel: FullKernel(file: "own.wgsl", defines: {"OLD": "1"}))])"#,
    );
    let mut app = project.start(Some("fire.ron"));
    app.enter("Name of OLD", "NEW");
    assert!(app.emitter().full_kernel.as_ref().unwrap().defines.keys().eq(["NEW"]));
}

/// The value with every option switched on, and an entry for every variant in every list.
fn filled(kind: &Kind, value: Value) -> Value {
    match (kind, value) {
        (Kind::Optional(inner), _) => filled(inner, inner.fresh_value()),
        (Kind::List(inner), value) => match **inner {
            Kind::Choice(choice) => {
                Value::List(choice.variants.iter().map(|it| it.default_value()).collect())
            }
            _ => value,
        },
        (_, Value::Record(mut record)) => {
            for (field, value) in record.kind.fields.iter().zip(&mut record.values) {
                *value = filled(&field.kind, value.clone());
                if mote_effect::check_field(field, value).is_err() {
                    *value = field.default.clone();
                }
            }
            Value::Record(record)
        }
        (_, value) => value,
    }
}

fn field_names(value: &Value) -> Vec<&'static str> {
    let has_own_editor = |name| ["Curve", "Gradient"].contains(&name);
    match value {
        Value::List(list) => list.iter().flat_map(field_names).collect(),
        Value::Record(record) if !has_own_editor(record.kind.name) => record
            .fields()
            .flat_map(|(field, value)| [vec![field.name.as_str()], field_names(value)].concat())
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_field_has_a_row_and_showing_it_changes_nothing() {
    let emitter = Emitter::from_value(&filled(&Emitter::kind(), Emitter::default().to_value()));
    let emitter = Emitter { full_kernel: None, speed: Ranged::new(-5e8, 1e-7), ..emitter.unwrap() };
    let names = field_names(&emitter.to_value());
    let mut app = App::on(&Effect { emitters: vec![emitter], ..Effect::default() }.to_ron());
    app.harness.set_size(vec2(1500.0, 9000.0));
    app.settle();
    // Keyframes have their rows in the timeline.
    for name in names.into_iter().filter(|name| !["look", "keyframes"].contains(name)) {
        assert!(app.shows(&crate::widgets::title(name)), "{name}");
    }
    assert!(!app.is_modified());
}

#[test]
fn emission_by_distance_offers_a_path_and_has_one_when_opened() {
    let mut app = App::on(TWO_EMITTERS);
    app.choose("Emission 1", "Distance");
    app.click("Nothing moves. Preview along a circle");
    app.press_with(CTRL, Key::S);
    for app in [&app, &app.project.start(Some("fire.ron"))] {
        assert!(app.session().tab.view.motion.as_path().is_some());
    }
}

#[test]
fn typed_text_never_silently_becomes_another_number() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Rate", "1,000");
    assert!(!app.is_modified() && app.shows("1,000 could be 1000 or 1"));
    app.enter("Radius", "5 mm");
    assert_eq!(app.emitter().shape, mote_effect::Shape::Sphere { radius: 0.005, surface: false });
    app.enter("Radius", "-2");
    assert!(app.shows("The least is 0") && !app.shows("could be"));
    app.enter("Position Y", "(1, 2.5, 3)");
    assert_eq!(app.emitter().position, [1.0, 2.5, 3.0]);

    app.click("smoke");
    app.enter("Count", "1,000");
    assert!(matches!(app.emitter().emission[0], mote_effect::Emission::Burst { count: 1000, .. }));
    app.enter("Count", "2,6");
    assert!(app.shows("Rounded to the whole number 3"));

    app.click("Color");
    app.enter("Hex", "128");
    assert!(app.shows("Type #FF8000") && app.emitter().look.color.0 == [1.0; 4]);
    app.enter("Hex", "#FF000080");
    assert_eq!(app.emitter().look.color.0, [1.0, 0.0, 0.0, 0.502]);
    app.enter("Green", "0.5, 2, 0");
    assert_eq!(app.emitter().look.color.0[..3], [0.5, 2.0, 0.0]);
}

#[test]
fn a_missing_texture_is_described_by_the_form() {
    for (form, label) in
        [("Billboard", "A soft round dot"), ("Ribbon()", "A soft line"), ("Mesh()", "Plain color")]
    {
        let app =
            App::on(&format!("Effect(version: 1, emitters: [Emitter(look: Look(form: {form}))])"));
        assert_eq!(app.find("Texture").unwrap().value().as_deref(), Some(label));
    }
}

//! The outliner, timeline, viewport, stage and palette.

use glam::Vec3;
use mote_effect::Emission;

use super::*;
use crate::stats::{EmitterId, EmitterStats, ParticleTable, ReadbackRequest};

#[test]
fn emitters_are_duplicated_renamed_reordered_and_deleted() {
    let mut app = App::on(TWO_EMITTERS);
    app.press_with(CTRL, Key::D);
    assert_eq!(app.names(), ["sparks", "sparks 2", "smoke"]);
    let seed = app.emitter().effective_seed();
    assert_ne!(seed, app.effect().emitters[0].effective_seed());

    app.press(Key::F2);
    app.write_line("火花");
    assert_eq!((app.emitter().name.as_str(), app.emitter().effective_seed()), ("火花", seed));

    app.drag(
        "smoke",
        app.rect("sparks").center_top() + vec2(0.0, 3.0) - app.rect("smoke").center(),
    );
    assert_eq!(app.names(), ["smoke", "sparks", "火花"]);
    app.click("sparks");
    app.press(Key::Delete);
    assert_eq!(app.names(), ["smoke", "火花"]);
}

#[test]
fn backspace_deletes_only_on_a_mac_and_not_while_typing() {
    let mut app = App::on(TWO_EMITTERS);
    app.harness.ctx.set_os(egui::os::OperatingSystem::Windows);
    app.click("sparks");
    app.press(Key::Backspace);
    assert_eq!(app.names(), ["sparks", "smoke"]);

    app.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    app.press(Key::F2);
    app.press(Key::End);
    app.press(Key::Backspace);
    app.press(Key::Enter);
    assert_eq!(app.names(), ["spark", "smoke"]);
    app.press(Key::Backspace);
    assert_eq!(app.names(), ["smoke"]);
}

#[test]
fn emitters_that_had_one_name_in_turn_do_not_share_a_seed() {
    let mut app = App::on(TWO_EMITTERS);
    let makers = [(Modifiers::SHIFT, Key::A), (CTRL, Key::D)];
    for (count, (modifiers, key)) in makers.into_iter().flat_map(|it| [it; 2]).enumerate() {
        app.click("sparks");
        app.press_with(modifiers, key);
        app.enter("Name", &format!("layer {count}"));
    }
    let seeds = app.effect().emitters.iter().map(Emitter::effective_seed);
    assert_eq!(seeds.collect::<std::collections::HashSet<_>>().len(), 6);
}

#[test]
fn a_problem_leads_to_its_emitter() {
    let mut app = App::on(&TWO_EMITTERS.replace("start: 1,", "look: Look(form: Mesh()),"));
    app.until("the problem", |app| app.shows("1 problem"));
    app.click("1 problem");
    app.click("In smoke");
    assert_eq!(app.emitter().name, "smoke");
}

#[test]
fn a_name_that_is_taken_is_refused_with_a_reason() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Name", "smoke");
    assert_eq!(app.names(), ["sparks", "smoke"]);
    assert!(app.shows("already named"));
}

#[test]
fn solo_and_mute_hide_emitters_and_leave_the_file() {
    let mut app = App::on(TWO_EMITTERS);
    let shown = |app: &App| ["sparks", "smoke"].map(|name| app.session().tab.is_shown(name));
    app.press(Key::M);
    assert_eq!(shown(&app), [false, true]);
    app.click("Solo sparks");
    assert_eq!(shown(&app), [true, false]);
    assert!(!app.is_modified());
}

#[test]
fn an_emitter_keeps_its_colour_and_its_mute_and_leaves_neither_to_a_newcomer() {
    let mut app = App::on(TWO_EMITTERS);
    let tint = |app: &App, index| app.session().tab.item_color(index);
    let [sparks, smoke] = [0, 1].map(|index| tint(&app, index));
    assert_ne!(sparks, smoke);
    app.press(Key::M);
    app.press_with(Modifiers::ALT, Key::ArrowDown);
    app.enter("Name", "emitter");
    assert_eq!([0, 1].map(|index| tint(&app, index)), [smoke, sparks]);
    assert_eq!(app.session().tab.hidden_emitters(), [1]);
    app.press_with(CTRL, Key::Z);
    assert_eq!((tint(&app, 1), app.session().tab.hidden_emitters()), (sparks, vec![1]));

    app.press_with(Modifiers::SHIFT, Key::A);
    assert_eq!(app.names(), ["smoke", "sparks", "emitter"]);
    assert!(![smoke, sparks].contains(&tint(&app, 2)));
    assert_eq!(app.session().tab.hidden_emitters(), [1]);
}

#[test]
fn a_track_is_dragged_by_its_span_its_end_and_its_waves() {
    let mut app = App::on(TWO_EMITTERS);
    let second = |app: &App| {
        let [first, second] =
            [1, 2].map(|wave| app.rect(&format!("Wave {wave} of burst 1 of smoke")));
        second.center() - first.center()
    };
    app.drag("Span of sparks", second(&app) / 2.0);
    assert_eq!(app.emitter().start, 0.5);
    app.drag("End of sparks", -second(&app));
    assert_eq!(app.emitter().duration, Some(1.0));
    app.drag("Wave 2 of burst 1 of smoke", -second(&app) / 2.0);
    assert!(matches!(app.emitter().emission[0], Emission::Burst { period: Some(1.0), .. }));
}

#[test]
fn the_tracks_stay_in_sight_of_a_playhead_past_the_end() {
    let mut app = App::on(TWO_EMITTERS);
    app.editor().session.tab.playback.playing = false;
    app.editor().session.tab.playback.seek(20.0);
    app.settle();
    assert!(app.rect("Playhead").x_range().contains(app.rect("End of sparks").center().x));
}

#[test]
fn the_playhead_goes_to_a_whole_step_by_mouse_and_keys() {
    let mut app = App::on(TWO_EMITTERS);
    let steps = |app: &App| app.session().tab.playback.time() * 60.0;
    let x = app.rect("Wave 1 of burst 1 of smoke").center().x;
    app.click_at(egui::pos2(x, app.rect("Playhead").center().y));
    assert!((steps(&app) - 60.0).abs() < 1e-9 && !app.session().tab.playback.playing);
    app.press(Key::ArrowLeft);
    assert!((steps(&app) - 59.0).abs() < 1e-9);
    app.press(Key::Home);
    app.press(Key::Space);
    assert!(steps(&app) == 0.0 && app.session().tab.playback.playing);
}

impl App {
    /// Where a point of the world shows in the viewport.
    pub(super) fn place_of(&self, point: Vec3) -> Pos2 {
        let rect = self.harness.get_by_role_and_label(Role::Canvas, "Picture").rect();
        let size = glam::vec2(rect.width(), rect.height());
        let place = self.session().tab.view.camera.project(point, size).unwrap();
        rect.min + vec2(place.x, place.y)
    }
}

#[test]
fn the_gizmo_moves_along_one_axis_and_a_handle_resizes_the_shape() {
    let mut app = App::on(TWO_EMITTERS);
    app.harness.set_size(vec2(1500.0, 900.0));
    app.press(Key::Num1);
    app.click("Snap");
    let origin = app.place_of(Vec3::ZERO);
    let metre = app.place_of(Vec3::X) - origin;
    app.drag_from(origin - metre, -metre / 2.0);
    assert_eq!(app.emitter().shape, mote_effect::Shape::Sphere { radius: 1.5, surface: false });
    app.drag_from(origin + vec2(50.0, 0.0), metre + vec2(0.0, 20.0));
    assert_eq!(app.emitter().position, [1.0, 0.0, 0.0]);

    let camera = app.session().tab.view.camera;
    app.press(Key::G);
    app.drag_from(origin + metre + vec2(50.0, 0.0), metre);
    assert_eq!(app.emitter().position, [1.0, 0.0, 0.0]);
    assert_ne!(app.session().tab.view.camera.yaw, camera.yaw);
}

#[test]
fn the_stage_is_saved_in_the_document_and_the_layout_is_remembered() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Stage");
    app.enter("Exposure", "-2");
    app.choose("Background", "White");
    app.choose("Saved view", "Save this view");
    let (content, camera) =
        (app.session().tab.document.content().clone(), app.session().tab.view.camera);
    let next = app.project.start(None);
    assert!(next.shows("Exposure"));
    let reopened = App::on(&content.to_ron());
    let settings = reopened.session().stage_settings();
    assert_eq!(
        (settings.exposure, settings.background),
        (-2.0, mote_stage::Background::Flat(Vec3::ONE))
    );
    let view = &reopened.session().tab.view;
    assert!(!view.wants_framing && view.camera.eye().abs_diff_eq(camera.eye(), 0.01));
}

#[test]
fn the_palette_finds_a_command_by_scattered_letters() {
    let mut app = App::on(TWO_EMITTERS);
    app.command("ademit");
    assert_eq!(app.names(), ["sparks", "emitter", "smoke"]);
    assert!(!app.emitter().emission.is_empty());
}

#[test]
fn a_problem_shows_its_place_and_its_source_line() {
    let project = Project::new();
    project.write("kernels/push.wgsl", &push_kernel(1).replace("ctx.dt", "delta"));
    project.write("fire.ron", WITH_KERNEL);
    let mut app = project.start(Some("fire.ron"));
    app.click("1 problem");
    assert!(app.shows("push.wgsl:6:39") && app.shows("params.strength * delta;"));
}

#[test]
fn the_library_is_searched_and_opens_or_lends_an_effect() {
    let project = Project::new();
    project.write("fire.ron", TWO_EMITTERS);
    project.write(
        "blue_zephyr.ron",
        r#"Effect(version: 1, emitters: [Emitter(name: "smoke", speed: 9)])"#,
    );
    let mut app = project.start(Some("fire.ron"));
    app.enter("Search the library", "zeph blue");
    app.asset("Blue zephyr");
    assert!(app.harness.query_all_by_role(Role::ListItem).count() == 1);
    app.clicks_at(app.rect("Blue zephyr").center(), PointerButton::Secondary, 1);
    app.click("Add its emitters to this effect");
    assert_eq!((app.names(), app.emitter().speed.max), (vec!["sparks", "smoke 2", "smoke"], 9.0));
    app.open_asset("Blue zephyr");
    assert_eq!(app.tabs(), ["fire.ron*", "blue_zephyr.ron"]);
    assert_eq!(app.names(), ["smoke"]);
}

#[test]
fn figures_are_read_back_only_while_their_panel_shows() {
    let mut app = App::on(TWO_EMITTERS);
    assert!(app.session().tab.stats.wanted == ReadbackRequest::default());
    let figures = EmitterStats {
        name: "smoke".into(),
        alive: 1200,
        peak: 1500,
        dropped: 3,

        bytes: 49152,
        share: 0.25,
        ..Default::default()
    };
    app.editor().session.tab.stats.emitters = vec![EmitterStats::default(), figures];
    app.click("Statistics");
    assert!(app.session().tab.stats.wanted == ReadbackRequest { timing: true, table: None });
    app.click("smoke; 1,200; 1,500; 3; 48.0 KiB; 25%");
    app.click("Particles");
    assert!(
        app.session().tab.stats.wanted
            == ReadbackRequest {
                timing: false,
                table: Some(EmitterId { instance: 0, emitter: 1 })
            }
    );
}

#[test]
fn the_table_finds_the_first_nan() {
    let mut app = App::on(TWO_EMITTERS);
    let mut numbers = vec![1.0; 3000];
    (numbers[1502], numbers[2000]) = (f32::NAN, f32::INFINITY);
    let columns = vec![("position".to_owned(), 2), ("heat".to_owned(), 1)];
    app.editor().session.tab.stats.table = Some(ParticleTable {
        columns,
        ids: (7..1007).collect(),
        numbers,
        ..ParticleTable::default()
    });
    app.click("Particles");
    assert!(!app.shows("507; 1.000; 1.000; NaN"));
    app.click("Go to the first NaN or infinity: particle 507");
    assert!(app.shows("507; 1.000; 1.000; NaN"));
}

#[test]
fn the_stage_sets_how_particles_are_drawn() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Stage");
    app.choose("Blend with", "Quads");
    app.enter("Compute up to", "9");
    let drawing = app.session().stage_settings().drawing;
    assert_eq!((drawing.path, drawing.compute_pixels), (mote_runtime::DrawPath::Quads, 9.0));
}

#[test]
fn collider_outlines_show_until_they_are_hidden() {
    let mut app = App::on(TWO_EMITTERS);
    assert!(app.session().stage_settings().collider_outlines);
    app.press_with(Modifiers::SHIFT, Key::C);
    assert!(!app.session().stage_settings().collider_outlines);
}

#[test]
fn a_sky_brings_its_own_light_in_one_undo_step() {
    let mut app = App::on(TWO_EMITTERS);
    app.click("Stage");
    app.choose("Background", "Night");
    let [red, _, blue, _] = app.effect().stage.sun.0;
    assert!(red < blue && blue < 0.3);
    app.press_with(CTRL, Key::Z);
    assert!(!app.is_modified());
}

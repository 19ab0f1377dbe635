//! Selecting several instances or emitters, and editing them together.

use glam::Vec3;
use mote_effect::{Force, Instance, Ranged, Shape};

use super::*;

const TORCH: &str =
    r#"Effect(version: 1, emitters: [Emitter(duration: 1, emission: [Continuous(rate: 10)])])"#;

const YARD: &str = r#"Scene(version: 1, instances: [
    // West.
    Instance(name: "a", effect: "torch.ron", position: (-2, 0, 0)),
    Instance(name: "b", effect: "torch.ron", position: (2, 0, 0), start: 1, scale: 2),
    // The far one.
    Instance(name: "c", effect: "torch.ron", position: (0, 0, -3), start: 2),
    Instance(name: "d", effect: "well.ron", position: (0, 0, 3)),
])"#;

/// An editor that looks down on `scene` from well above.
pub(super) fn open_scene(project: &Project, scene: &str) -> App {
    project.write("yard.ron", scene);
    let mut app = project.start(Some("yard.ron"));
    app.harness.set_size(vec2(1500.0, 1400.0));
    let camera = &mut app.editor().session.tab.view.camera;
    (camera.target, camera.yaw, camera.pitch, camera.distance) = (Vec3::ZERO, 0.0, 60.0, 16.0);
    app.settle();
    app
}

fn yard() -> App {
    let project = Project::new();
    project.write("torch.ron", TORCH);
    project.write("well.ron", TORCH);
    open_scene(&project, YARD)
}

impl App {
    fn selected(&self) -> String {
        let document = &self.session().tab.document;
        Vec::from_iter(document.selection().iter().map(|it| document.item_name(it))).join(" ")
    }

    pub(super) fn each<T>(&self, field: impl Fn(&Instance) -> T) -> Vec<T> {
        self.session().tab.document.instances().iter().map(field).collect()
    }

    fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        act(self);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    fn row(&self, name: &str) -> Pos2 {
        self.harness.get_by_role_and_label(Role::TreeItem, name).rect().center()
    }

    pub(super) fn select(&mut self, names: &[&str]) {
        self.click_at(self.row(names[0]));
        for name in &names[1..] {
            self.holding(CTRL, |app| app.click_at(app.row(name)));
        }
    }

    pub(super) fn drag_between(&mut self, from: [f32; 3], to: [f32; 3]) {
        let [from, to] = [from, to].map(|point| self.place_of(point.into()));
        self.drag_from(from, to - from);
    }

    pub(super) fn is_mixed(&self, label: &str) -> bool {
        self.find(label).unwrap().value().as_deref() == Some("Mixed")
    }

    /// Checks that one undo takes back all that has been done.
    #[track_caller]
    pub(super) fn undo_once(&mut self) {
        assert!(self.is_modified());
        self.press_with(CTRL, Key::Z);
        assert!(!self.is_modified());
    }

    /// Clicks a button that shows only while the pointer is on its row.
    fn click_in_row(&mut self, row: &str, button: &str) {
        self.harness.event(Event::PointerMoved(self.row(row)));
        self.settle();
        self.click(button);
    }
}

#[test]
fn rows_dots_and_boxes_select_several() {
    let mut app = yard();
    app.select(&["a", "c"]);
    assert_eq!(app.selected(), "a c");
    app.holding(Modifiers::SHIFT, |app| app.click_at(app.row("d")));
    assert_eq!(app.selected(), "c d");
    app.holding(CTRL, |app| app.click_at(app.place_of(Vec3::X * 2.0)));
    app.holding(CTRL, |app| app.click_at(app.place_of(Vec3::Z * -3.0)));
    assert_eq!(app.selected(), "b d");
    app.press_with(CTRL, Key::I);
    assert_eq!(app.selected(), "a c");
    app.press_with(Modifiers::SHIFT, Key::S);
    assert_eq!(app.selected(), "a b c");

    let camera = app.session().tab.view.camera;
    app.drag_between([-3.0, 0.0, -1.0], [3.0, 0.0, 1.0]);
    assert_eq!(app.selected(), "a b");
    app.holding(Modifiers::SHIFT, |app| app.drag_between([-1.0, 0.0, 4.0], [1.0, 0.0, 2.0]));
    app.holding(CTRL, |app| app.drag_between([-3.0, 0.0, -1.0], [-1.5, 0.0, 1.0]));
    assert_eq!(app.selected(), "b d");
    assert!(app.session().tab.view.camera == camera && !app.is_modified());
    app.holding(Modifiers::ALT, |app| app.drag_between([-3.0, 0.0, -1.0], [-1.0, 0.0, 1.0]));
    assert!(app.session().tab.view.camera != camera && app.selected() == "b d");
}

#[test]
fn the_gizmo_moves_turns_and_scales_the_selection_in_one_step() {
    let mut app = yard();
    app.click("Snap");
    app.select(&["a", "b"]);
    app.drag_between([0.0; 3], [1.0, 0.0, 2.0]);
    assert_eq!(
        app.each(|it| it.position)[..3],
        [[-1.0, 0.0, 2.0], [3.0, 0.0, 2.0], [0.0, 0.0, -3.0]]
    );
    app.undo_once();
    assert_eq!(app.selected(), "a b");

    app.press(Key::R);
    app.drag_from(app.place_of(Vec3::ZERO), vec2(38.0, 0.0));
    assert_eq!(app.each(|it| (it.scale, it.position[0]))[..2], [(1.5, -3.0), (3.0, 3.0)]);
    app.undo_once();

    app.press(Key::Num7);
    app.press(Key::E);
    let (center, arm) = (app.place_of(Vec3::ZERO), 76.0 * std::f32::consts::FRAC_1_SQRT_2);
    let quarter_turn =
        |app: &mut App| app.drag_from(center + vec2(arm, arm), vec2(0.0, -2.0 * arm));
    quarter_turn(&mut app);
    assert_eq!(app.each(|it| it.position)[..2], [[0.0, 0.0, 2.0], [0.0, 0.0, -2.0]]);
    app.press(Key::Z);
    quarter_turn(&mut app);
    assert_eq!(app.each(|it| it.position)[..2], [[0.0, 0.0, 2.0], [0.0, 0.0, -2.0]]);
    assert_eq!(app.each(|it| it.rotation)[..2], [[0.0, 180.0, 0.0]; 2]);
}

#[test]
fn sliding_instances_keep_their_heights_above_terraces() {
    let project = Project::new();
    let colliders = "Plane(), Box(position: (2, 0.5, 3), size: (2, 1, 2), stand_in: true)";
    project.write("ground.ron", &format!("Effect(version: 1, colliders: [{colliders}])"));
    project.write("torch.ron", TORCH);
    let mut app = open_scene(
        &project,
        r#"Scene(version: 1, instances: [Instance(name: "a", effect: "torch.ron", position: (-2, 0.5, 0)),
            Instance(name: "b", effect: "torch.ron", position: (2, 0.5, 0)), Instance(effect: "ground.ron", locked: true)])"#,
    );
    app.click("Snap");
    app.select(&["a", "b"]);
    app.drag_between([0.0, 0.5, 0.0], [0.0, 0.5, 3.0]);
    assert_eq!(app.each(|it| it.position)[..2], [[-2.0, 0.5, 3.0], [2.0, 1.5, 3.0]]);
    app.press(Key::End);
    assert_eq!(app.each(|it| it.position[1])[..2], [0.0, 1.0]);
}

#[test]
fn fields_that_differ_say_so_and_are_edited_together() {
    let mut app = yard();
    app.select(&["a", "b", "c"]);
    // The emitter under Tweaks has a start too.
    app.click("Tweaks");
    assert!(app.is_mixed("Position X") && app.is_mixed("Start") && !app.is_mixed("Position Y"));
    app.enter("Position Y", "3");
    assert_eq!(
        app.each(|it| it.position),
        [[-2.0, 3.0, 0.0], [2.0, 3.0, 0.0], [0.0, 3.0, -3.0], [0.0, 0.0, 3.0]]
    );
    app.undo_once();
    for (typed, starts) in
        [("2", [2.0; 3]), ("+=0.5", [0.5, 1.5, 2.5]), ("L(4, 3)", [4.0, 3.5, 3.0])]
    {
        app.enter("Start", typed);
        assert_eq!(app.each(|it| it.start)[..3], starts, "{typed}");
        app.undo_once();
    }
    app.enter("Start", "R(5, 6)");
    assert!(app.each(|it| it.start)[..3].iter().all(|start| (5.0..=6.0).contains(start)));
    app.undo_once();
    app.enter("Start", "L(1)");
    app.click("Start");
    app.press(Key::Enter);
    assert!(!app.is_modified());

    for dragged in ["Start", "Span of b"] {
        app.drag(dragged, vec2(60.0, 0.0));
        let starts = app.each(|it| it.start);
        assert!(starts[0] > 0.0 && (starts[2] - starts[0] - 2.0).abs() < 1e-9 && starts[3] == 0.0);
        app.undo_once();
    }
    app.drag("Span of c", vec2(-200.0, 0.0));
    assert!(!app.is_modified());
}

#[test]
fn several_are_duplicated_reordered_and_deleted_with_their_comments() {
    let mut app = yard();
    app.select(&["a", "c"]);
    app.press_with(CTRL, Key::D);
    assert_eq!(app.selected(), "a 2 c 2");
    assert_eq!(app.session().tab.document.text().matches("// The far one.").count(), 2);
    app.undo_once();
    app.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(app.each(|it| it.name.clone()), ["b", "d", "a", "c"]);
    app.undo_once();
    app.press(Key::Delete);
    assert_eq!(app.each(|it| it.name.clone()), ["b", "d"]);
    assert!(!app.session().tab.document.text().contains("//"));
    app.undo_once();
    assert_eq!(app.selected(), "a c");
    app.harness.event(Event::Paste(YARD.to_owned()));
    app.settle();
    assert_eq!(app.selected(), "a 2 b 2 c 2 d 2");
    app.undo_once();
}

#[test]
fn emitters_share_the_rows_that_they_have_in_common() {
    let mut app = App::on(
        r#"Effect(version: 1, emitters: [
            Emitter(name: "ball", shape: Sphere(radius: 2), forces: [Drag(rate: 3)], lifetime: (1, 2)),
            Emitter(name: "disc", shape: Disc(radius: 5), lifetime: 4, enabled: false),
        ])"#,
    );
    let before = app.effect().clone();
    app.select(&["disc", "ball"]);
    assert!(["Shape", "Enabled", "Forces"].iter().all(|it| app.shows(&format!("{it} is mixed"))));
    app.enter("Radius", "3");
    assert!(matches!(app.effect().emitters[0].shape, Shape::Sphere { radius: 3.0, .. }));
    assert_eq!(app.effect().emitters[1], before.emitters[1]);
    app.undo_once();
    app.enter("Lifetime maximum", "3");
    let lifetimes = Vec::from_iter(app.effect().emitters.iter().map(|it| it.lifetime));
    assert_eq!(lifetimes, [Ranged::new(1.0, 3.0), Ranged::exactly(3.0)]);
    app.undo_once();
    app.choose("Shape", "Disc");
    assert!(!app.shows("Shape is mixed") && app.is_mixed("Radius"));
    app.undo_once();
    app.choose("Add to forces", "Gravity");
    assert!(matches!(
        app.effect().emitters[0].forces[..],
        [Force::Drag { .. }, Force::Gravity { .. }]
    ));
    assert!(matches!(app.effect().emitters[1].forces[..], [Force::Gravity { .. }]));
    app.undo_once();
    app.press(Key::M);
    assert_eq!(app.session().tab.hidden_emitters(), [0, 1]);
    app.press_with(CTRL, Key::D);
    assert_eq!(app.names(), ["ball", "disc", "ball 2", "disc 2"]);
    assert_eq!(app.selected(), "ball 2 disc 2");
    app.undo_once();
}

#[test]
fn a_group_is_named_folded_joined_and_searched() {
    let mut app = yard();
    app.select(&["a", "c"]);
    app.press_with(CTRL, Key::G);
    app.write_line("gate");
    assert_eq!(app.each(|it| it.group.clone()), ["gate", "", "gate", ""]);
    assert_eq!(app.session().tab.derived.outline.listed, [0, 2, 1, 3]);
    app.drag_from(app.row("d"), app.row("gate") - app.row("d"));
    app.click("Collapse gate");
    assert!(app.harness.query_by_role_and_label(Role::TreeItem, "a").is_none());
    app.select(&["gate"]);
    assert_eq!(app.selected(), "a c d");
    app.press_with(CTRL, Key::D);
    assert_eq!(app.each(|it| it.group.clone())[4..], ["gate 2"; 3]);
    app.press_with(CTRL, Key::Z);

    app.enter("Search the outliner", "GATE torch");
    app.press_with(CTRL, Key::A);
    assert_eq!(app.selected(), "a c");
    app.press_with(CTRL.plus(Modifiers::SHIFT), Key::G);
    assert_eq!(app.each(|it| it.group.clone()), ["", "", "", "gate"]);
}

#[test]
fn hidden_and_locked_instances_are_out_of_reach() {
    let mut app = yard();
    app.click_in_row("a", "Hide a");
    app.click_in_row("b", "Lock b");
    let shown = crate::document::without_hidden(app.session().tab.document.scene().unwrap());
    assert!(!shown.instances[0].enabled && app.each(|it| it.enabled)[0]);
    app.drag_between([-4.0, 0.0, -4.0], [4.0, 0.0, 1.0]);
    assert_eq!(app.selected(), "c");
    app.press_with(CTRL, Key::A);
    assert_eq!(app.selected(), "b c d");
    app.select(&["b", "c"]);
    app.drag("Span of c", vec2(60.0, 0.0));
    app.drag_between([0.0, 0.0, -3.0], [1.0, 0.0, -3.0]);
    assert_eq!(app.each(|it| (it.position[0], it.start > 2.0))[1..3], [(2.0, false), (1.0, true)]);
    app.press(Key::Delete);
    app.press_with(Modifiers::ALT, Key::H);
    assert_eq!(
        app.each(|it| (it.hidden, it.locked)),
        [(false, false), (false, true), (false, false)]
    );
}

#[test]
fn placed_copies_vary_within_the_chosen_bounds() {
    let mut app = yard();
    app.click("Torch");
    for (field, text) in [("Vary turn", "90"), ("Vary scale", "20"), ("Vary start", "3")] {
        app.enter(field, text);
    }
    (0..6).for_each(|step| app.click_at(app.place_of(Vec3::new(step as f32 - 3.0, 0.0, 1.5))));
    let placed = app.each(|it| [it.rotation[1] / 90.0, (it.scale - 1.0) / 0.2001, it.start / 3.0]);
    assert_eq!(placed.len(), 10);
    for part in 0..3 {
        assert!(placed[4..].iter().all(|it| it[part].abs() <= 1.0));
        assert!(placed[4..].iter().any(|it| it[part] != placed[4][part]));
    }
}

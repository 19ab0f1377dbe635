//! Copying, pasting, duplicating and borrowing emitters.

use mote_effect::{Collider, Overrides};

use super::*;

const FIREWORK: &str = r#"Effect(version: 1,
    parameters: [
        Parameter(name: "Tint", value: Color(default: (1, 0, 0, 1)), drives: [Drive(field: "look.color")]),
        Parameter(name: "Other", drives: [Drive(emitter: "glow", field: "speed")]),
    ],
    colliders: [Sphere(radius: 3)],
    emitters: [
        Emitter(name: "splash", emission: [OnHit(of: "rocket")], look: Look(texture: "t.png"),
            kernels: [Kernel(file: "push.wgsl", values: {"noise": "n.png"})]),
        Emitter(name: "rocket", emission: [Burst()], collision: Collision()),
        Emitter(name: "glow"),
    ],
)"#;

impl App {
    pub(super) fn copy(&mut self) -> String {
        self.harness.event(Event::Copy);
        self.harness.step();
        match &self.harness.output().platform_output.commands[..] {
            [egui::OutputCommand::CopyText(copied)] => copied.clone(),
            _ => panic!("nothing was copied"),
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }
}

#[test]
fn an_emitter_pasted_into_another_project_brings_all_that_it_needs_in_one_undo_step() {
    let source = Project::new();
    source.write("kernels/push.wgsl", &push_kernel(1));
    source.write("a/firework.ron", FIREWORK);
    let copied = source.start(Some("a/firework.ron")).copy();

    let mut app = App::on(
        r#"Effect(version: 1, parameters: [Parameter(name: "Tint", value: Color(default: (0, 1, 0, 1)),
            drives: [Drive(field: "look.color")])], emitters: [Emitter(name: "rocket")])"#,
    );
    app.project.write("kernels/push.wgsl", &push_kernel(2));
    app.paste(&copied.replace('\n', "\r\n"));
    assert_eq!(app.names(), ["rocket", "splash", "rocket 2"]);
    assert_eq!(app.emitter().emission[0].parent(), Some("rocket 2"));
    let played = app.effect().driven(&Overrides::new(), &());
    let reds: Vec<_> =
        played.emitters.iter().map(|it| it.look.color.0[..2] == [1.0, 0.0]).collect();
    assert_eq!(reds, [false, true, true]);
    assert_eq!(app.effect().parameters.len(), 2);
    assert!(matches!(app.effect().colliders[..], [Collider::Sphere { radius: 3.0, .. }]));

    let files = app.session().tab.document.content().file_references();
    let names = ["kernels/push.wgsl", "a/n.png", "a/t.png"];
    let wanted =
        names.map(|it| mote_effect::relative_path(&source.path(it), &app.project.path("")));
    assert_eq!(files.iter().map(|it| it.name.clone()).collect::<Vec<_>>(), wanted);
    app.press_with(CTRL, Key::Z);
    assert!(!app.is_modified());
}

#[test]
fn a_child_pasted_back_keeps_its_own_parent_and_parameters() {
    let mut app = App::on(FIREWORK);
    let (copied, before) = (app.copy(), app.effect().clone());
    app.click("rocket");
    app.enter("Speed", "9");
    app.paste(&copied);
    assert_eq!(app.names(), ["splash", "rocket", "splash 2", "glow"]);
    assert_eq!(app.emitter().emission[0].parent(), Some("rocket"));
    assert!(app.effect().parameters == before.parameters && app.effect().colliders.len() == 1);
}

#[test]
fn a_cut_emitter_gets_its_drives_back() {
    let mut app = App::on(FIREWORK);
    let before = app.effect().clone();
    app.click("glow");
    let copied = app.copy();
    app.press(Key::Delete);
    app.paste(&copied);
    assert_eq!(*app.effect(), before);
}

#[test]
fn the_campfire_keeps_its_colours_in_another_effect() {
    let mut app = App::on(TWO_EMITTERS);
    app.enter("Search the library", "campfire");
    app.clicks_at(app.rect("Campfire").center(), PointerButton::Secondary, 1);
    app.click("Add its emitters to this effect");
    let campfire = mote_assets::built_in::document("builtin:campfire.ron").unwrap();
    let looks = |effect: &Effect| -> Vec<_> {
        effect.driven(&Overrides::new(), &()).emitters.iter().map(|it| it.look.clone()).collect()
    };
    let (wanted, all) = (looks(campfire.effect().unwrap()), looks(app.effect()));
    assert_eq!(all[1..all.len() - 1], wanted);
    assert_eq!(all[0], mote_effect::Look::default());
}

#[test]
fn a_burst_pasted_into_a_prewarmed_effect_is_not_over_before_it_shows() {
    let mut app = App::on("Effect(version: 1, prewarm: 4, emitters: [Emitter()])");
    app.paste(r#"Emitter(name: "flash", start: 0.5, emission: [Burst(), OnDeath(of: "gone")]),"#);
    assert_eq!((app.emitter().start, app.emitter().emission.len()), (4.5, 1));
    app.paste("Scene(version: 1)");
    assert!(app.shows("does not hold an emitter"));
}

#[test]
fn a_drive_of_every_emitter_reaches_a_new_emitter_and_an_earlier_copy() {
    let mut app = App::on(FIREWORK);
    let copied = app.copy();
    let amount = "parameters[0].drives[0].amount".parse().unwrap();
    app.editor().session.edit("Amount", crate::document::Edit::set(amount, &0.5));
    let before = app.effect().parameters.clone();
    app.press_with(Modifiers::SHIFT, Key::A);
    app.paste(&copied);
    assert_eq!((app.names().len(), &app.effect().parameters), (5, &before));
}

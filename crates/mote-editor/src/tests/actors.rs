//! An actor's clips and nodes in the inspector.

use super::*;

fn with_knight(emitters: &str) -> App {
    let mut app = App::on(&format!(
        r#"Effect(version: 1, emitters: [{emitters}],
            actors: [Actor(name: "hero", file: "builtin:models/knight.glb", clip: "Run")])"#
    ));
    app.until("the model", |app| app.session().tab.loaded.rig(&app.effect().actors[0]).is_some());
    app.settle();
    app
}

fn choose(app: &mut App, menu: &str, entry: &str) {
    app.find(menu).unwrap().scroll_to_me();
    app.settle();
    app.click(menu);
    let middle = app.harness.get_all_by_label_contains(entry).last().unwrap().rect().center();
    app.click_at(middle);
}

#[test]
fn an_actor_lists_its_clips_and_a_node_gets_an_emitter() {
    let mut app = with_knight("");
    choose(&mut app, "Clip", "Slash");
    assert_eq!(app.effect().actors[0].clip.as_deref(), Some("Slash"));
    choose(&mut app, "Nodes", "spine");
    let attach = app.emitter().attach.as_ref().unwrap();
    assert_eq!([&attach.actor, &attach.node], ["hero", "spine"]);
    app.press_with(CTRL, Key::Z);
    assert!(app.names().is_empty());
}

#[test]
fn a_missing_node_is_a_problem_until_another_is_chosen() {
    let mut app = with_knight(r#"Emitter(attach: Attach(actor: "hero", node: "paw"))"#);
    let problem = app.session().tab.problems().next().unwrap().to_string();
    assert!(problem.contains(r#"no node "paw"; it has "root", "hips""#), "{problem}");
    choose(&mut app, "Node", "chest");
    app.until("no problem", |app| app.session().tab.problems().next().is_none());
    assert_eq!(app.emitter().attach.as_ref().unwrap().node, "chest");
}

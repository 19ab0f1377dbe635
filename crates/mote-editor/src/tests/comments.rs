//! A file's comments, through edits, undo, saves and crashes.

use mote_effect::{Content, Described, FieldPath, Instance, Value};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::document::{Document, Edit};

fn opened(project: &Project, text: &str) -> Document {
    project.write("fire.ron", text);
    Document::open(&project.path("fire.ron")).unwrap()
}

/// What a save would write, laid out in the saved form.
fn formatted(document: &Document) -> String {
    mote_effect::Document::parse(Path::new("saved"), document.text()).unwrap().formatted()
}

fn path(text: &str) -> FieldPath {
    text.parse().unwrap()
}

/// What the comments should be, kept apart from the code under test: for each emitter or instance,
/// the number in its comments and those of its forces. 0 is none.
type Model = Vec<(usize, Vec<usize>)>;

/// The forces are all equal, and so are the instances, so only their comments tell them apart.
fn commented(is_scene: bool) -> (String, Model) {
    let forces = |item: usize| if is_scene { vec![] } else { vec![10 * item, 10 * item + 1] };
    let model: Model = (1..4).map(|item| (item, forces(item))).collect();
    let item = |(item, forces): &(usize, Vec<usize>)| {
        let forces: String =
            forces.iter().map(|force| format!("Drag, // force {force}\n")).collect();
        let fields = if is_scene {
            "effect: \"a.ron\"".into()
        } else {
            format!("name: \"e{item}\", forces: [{forces}]")
        };
        format!(
            "// item {item}\n(start: 0, // start {item}\n position: (0, /* y {item} */ 1, 0), {fields}),\n"
        )
    };
    let (kind, list) = if is_scene { ("Scene", "instances") } else { ("Effect", "emitters") };
    let items: String = model.iter().map(item).collect();
    (format!("// head\n{kind}(version: 1, {list}: [\n{items}// last\n])\n// foot\n"), model)
}

/// Makes an edit, and the same change to the model.
fn edit(
    document: &Document,
    model: &mut Model,
    (which, first, second): (u8, Index, Index),
) -> Edit {
    let is_scene = document.scene().is_some();
    if model.is_empty() || which == 0 {
        let index = if is_scene { model.len() } else { first.index(model.len() + 1) };
        model.insert(index, (0, Vec::new()));
        return if is_scene {
            Edit::Place(Instance::default())
        } else {
            Edit::Insert { index, emitters: vec![Emitter::default()] }
        };
    }
    let [index, other] = [first, second].map(|it| it.index(model.len()));
    let item = document.item_path(index);
    let forces = &mut model[index].1;
    match which {
        1 => {
            model.remove(index);
            Edit::Remove { indices: vec![index] }
        }
        2 => {
            let moved = model.remove(index);
            model.insert(other, moved);
            Edit::Move { indices: vec![index], to: other }
        }
        3 => {
            model.insert(if is_scene { model.len() } else { index + 1 }, model[index].clone());
            Edit::Duplicate { indices: vec![index] }
        }
        4 => Edit::Rename { index, name: format!("e{}", second.index(6)) },
        5 if !forces.is_empty() => {
            let order = [second, first, second].map(|it| it.index(forces.len()));
            let order = order[..second.index(4)].to_vec();
            *forces = order.iter().map(|&from| forces[from]).collect();
            Edit::Rearrange { path: item.then("forces"), order }
        }
        6 if !is_scene => {
            forces.push(0);
            let mut list = document.emitters()[index].forces.clone();
            list.push(list.first().cloned().unwrap_or_else(|| {
                mote_effect::Force::from_value(&mote_effect::Force::kind().fresh_value()).unwrap()
            }));
            Edit::set(item.then("forces"), &list)
        }
        7 => Edit::set(item.then("position"), &[0.0, second.index(2) as f64, 0.0]),
        _ => Edit::set(item.then("start"), &(second.index(2) as f64)),
    }
}

/// Reads the text that a save would write, and compares its comments with the model.
fn check(document: &Document, model: &Model) -> Result<(), TestCaseError> {
    let text = document.text();
    let read = mote_effect::Document::parse(Path::new("saved"), text.clone()).unwrap();
    prop_assert_eq!(&read.content, document.content());
    prop_assert_eq!(document.item_count(), model.len());
    let (comments, mut count) = (read.comments(), 3);
    for (index, (item, forces)) in model.iter().enumerate().filter(|(_, (item, _))| *item > 0) {
        let at = document.item_path(index);
        let lines = |path: FieldPath| comments.at(&path).all_lines().join("\n");
        prop_assert!(lines(at.clone()).starts_with(&format!("// item {item}\n")), "{}", text);
        prop_assert_eq!(lines(at.then("start")), format!("// start {}", item));
        prop_assert_eq!(lines(at.then("position").then(1)), format!("/* y {} */", item));
        for (index, force) in forces.iter().enumerate().filter(|(_, force)| **force > 0) {
            prop_assert_eq!(lines(at.then("forces").then(index)), format!("// force {}", force));
            count += 1;
        }
        count += 3;
    }
    prop_assert_eq!(comments.all_lines().len(), count, "{}", text);
    prop_assert!(text.starts_with("// head\n") && text.ends_with("// foot\n"));
    prop_assert!(read.formatted().ends_with("// last\n    ],\n)\n// foot\n"));
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default() })]

    #[test]
    fn comments_survive_any_run_of_edits_undos_and_saves(
        is_scene: bool,
        steps in prop::collection::vec((0..16u8, any::<Index>(), any::<Index>()), 1..40),
    ) {
        let (project, (text, mut model)) = (Project::new(), commented(is_scene));
        let mut document = opened(&project, &text);
        let (mut undo, mut redo) = (Vec::<Model>::new(), Vec::new());
        for step in steps {
            match step.0 {
                9..12 => {
                    document.undo();
                    redo.extend(undo.pop().map(|it| std::mem::replace(&mut model, it)));
                }
                12 => {
                    document.redo();
                    undo.extend(redo.pop().map(|it| std::mem::replace(&mut model, it)));
                }
                13..16 => {
                    let file = project.path(step.1.get::<&str>(&["fire.ron", "kernels/copy.ron"]));
                    let from = document.folder().to_owned();
                    document.save(&file, |content: &Content, to| content.moved(&from, to)).unwrap();
                    prop_assert_eq!(fs::read_to_string(&file).unwrap(), document.text());
                    document.reload().unwrap();
                    if step.0 == 15 {
                        (document, undo, redo) = (Document::open(&file).unwrap(), Vec::new(), Vec::new());
                    }
                }
                _ => {
                    let (before, mut edited) = (document.text(), model.clone());
                    let edit = edit(&document, &mut edited, step);
                    // A name may be taken, and an edit that changes nothing is no undo step.
                    if document.apply("Edit", edit).is_ok() && document.text() != before {
                        undo.push(std::mem::replace(&mut model, edited));
                        redo.clear();
                    }
                    document.end_gesture();
                }
            }
            check(&document, &model)?;
        }
    }
}

#[test]
fn comments_stay_with_drives_keys_uniforms_and_fields_that_an_edit_only_touches() {
    let project = Project::new();
    let mut document = opened(
        &project,
        r#"Effect(version: 1,
        parameters: [Parameter(drives: [
            Drive(emitter: "a", field: "forces[0].rate"), // first drag
            Drive(emitter: "a", field: "forces[1].rate"), // second drag
        ])],
        emitters: [Emitter(name: "a", forces: [Drag, Drag],
            shape: Cone(/* narrow */ angle: 5, /* wide */ radius: 2), // the shape
            kernels: [Kernel(file: "k.wgsl", values: {
                "old": 1, // renamed
                "strength": 2, // tuned
            })],
            look: Look(size_over_life: Curve(keys: [/* start */ (0, 0), /* peak */ (0.2, 1), /* end */ (0.9, 0)])),
        )])"#,
    );
    let mut after = |edit: Edit| {
        document.apply("Edit", edit).unwrap();
        formatted(&document).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let text = after(Edit::Rearrange { path: path("emitters[0].forces"), order: vec![1] });
    assert!(
        text.contains("forces[0].rate\"), // second drag") && !text.contains("first"),
        "{text}"
    );

    let keys = path("emitters[0].look.size_over_life.keys");
    let text = after(Edit::set(keys.clone(), &vec![[0.0, 0.0], [0.9, 0.0], [1.0, 1.0]]));
    assert!(text.contains("/* end */ (0.9, 0), /* peak */ (1, 1)"), "{text}");
    let text = after(Edit::set(keys, &vec![[0.9, 0.0], [1.0, 1.0]]));
    assert!(text.contains("[/* end */ (0.9, 0), /* peak */ (1, 1)]"), "{text}");

    let values = path("emitters[0].kernels[0].values");
    let map =
        [("new", 1.0), ("strength", 2.0)].map(|(name, it)| (name.to_owned(), Value::Number(it)));
    let text = after(Edit::Set { path: values.clone(), value: Value::Map(map.into()) });
    assert!(text.contains("\"new\": 1, // renamed"), "{text}");
    let text = after(Edit::Set { path: values.then("strength"), value: Value::Absent });
    assert!(text.contains("// \"strength\": // tuned }"), "{text}");
    let text = after(Edit::set(values.then("strength"), &3.0));
    assert!(text.contains("\"strength\": 3, // tuned"), "{text}");

    let sphere = mote_effect::value_from_ron(
        &mote_effect::Shape::kind(),
        "Sphere(radius: 2)",
        Path::new(""),
    );
    let text = after(Edit::Set { path: path("emitters[0].shape"), value: sphere.unwrap() });
    assert!(text.contains("shape: Sphere(/* wide */ radius: 2), // the shape"), "{text}");
}

#[test]
fn comments_and_line_endings_come_through_a_crash_and_several_saves_with_no_question() {
    let mut app = App::on(&commented(false).0.replace('\n', "\r\n"));
    app.enter("Speed", "7");
    let project = app.project.clone();
    drop(app);
    let mut app = project.start(None);
    app.click("Recover");
    for speed in ["8", "9"] {
        app.enter("Speed", speed);
        app.press_with(CTRL, Key::S);
    }
    let saved = project.read("fire.ron");
    assert!(saved.contains(" speed: 9") && !saved.replace("\r\n", "").contains('\n'));
    check(&opened(&project, &saved.replace('\r', "")), &commented(false).1).unwrap();
}

#[test]
fn a_comment_typed_in_another_program_is_in_the_next_save() {
    let mut app = App::on(TWO_EMITTERS);
    app.project.write("fire.ron", &format!("// Typed outside.\n{TWO_EMITTERS}"));
    app.until("the reload", |app| app.session().tab.document.undo_label() == Some("Reload"));
    assert!(!app.is_modified());
    app.enter("Speed", "7");
    app.press_with(CTRL, Key::S);
    assert!(app.project.read("fire.ron").starts_with("// Typed outside.\nEffect("));
}

#[test]
fn a_pasted_item_brings_its_comments_and_those_of_what_comes_with_it() {
    let mut source = App::on(
        r#"/* head */ Effect(version: 1,
        parameters: [/* parameter */ Parameter(drives: [/* drive */ Drive(emitter: "child")])],
        emitters: [
            /* child */ Emitter(name: "child", emission: [OnDeath(of: "parent") /* born */]),
            /* unrelated */ Emitter(name: "other"),
            /* parent */ Emitter(name: "parent"),
        ])"#,
    );
    let count = |app: &App, comment: &str| {
        app.session().tab.document.text().matches(&format!("/* {comment} */")).count()
    };
    let copied = source.copy();
    source.paste(&copied);
    assert_eq!(["child", "born", "parent", "head"].map(|it| count(&source, it)), [2, 2, 1, 1]);
    assert!(
        formatted(&source.session().tab.document)
            .contains("/* child */ Emitter(\n            name: \"child 2\"")
    );

    let mut other = App::on(TWO_EMITTERS);
    other.paste(&copied);
    let comments = ["child", "born", "parent", "parameter", "drive", "unrelated", "head"];
    assert_eq!(comments.map(|it| count(&other, it)), [1, 1, 1, 1, 1, 0, 0]);
    other.paste("/* bare */ Emitter(speed: 3 /* fast */),");
    assert_eq!(["bare", "fast"].map(|it| count(&other, it)), [1, 1]);

    let mut scene = App::on("Scene(version: 1, instances: [/* placed */ Instance()])");
    scene.press(Key::ArrowDown);
    let copied = scene.copy();
    scene.press(Key::Delete);
    assert_eq!(count(&scene, "placed"), 0);
    scene.paste(&copied);
    assert_eq!(count(&scene, "placed"), 1);
}

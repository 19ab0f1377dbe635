//! Undo and redo.

use mote_effect::{Described, FieldPath, Value};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::document::{Document, Edit};

fn numbers_in(value: &Value, path: &FieldPath) -> Vec<FieldPath> {
    match value {
        Value::Number(_) => vec![path.clone()],
        Value::List(list) => list
            .iter()
            .enumerate()
            .flat_map(|(index, it)| numbers_in(it, &path.then(index)))
            .collect(),
        Value::Record(record) => record
            .fields()
            .flat_map(|(field, it)| numbers_in(it, &path.then(field.name.as_str())))
            .collect(),
        _ => Vec::new(),
    }
}

/// Some of these are refused: a negative lifetime, a name that is taken, an emitter that is not there.
fn some_edit(effect: &Effect, (which, first, second, number): (u8, Index, Index, f64)) -> Edit {
    let [index, other] = [first, second].map(|it| it.index(effect.emitters.len() + 1));
    match which {
        0 => Edit::Insert { index, emitters: effect.emitters.iter().take(2).cloned().collect() },
        1 => Edit::Remove { indices: vec![index] },
        2 => Edit::Move { indices: vec![index], to: other },
        3 => {
            Edit::Rename { index, name: second.get(&["sparks", "火花", " ", "ash"]).to_string() }
        }
        4 => Edit::Duplicate { indices: vec![index] },
        5 => Edit::Rearrange {
            path: FieldPath::emitter(index).then("emission"),
            order: vec![0; other],
        },
        _ => {
            let paths = numbers_in(&effect.to_value(), &FieldPath::default());
            Edit::set(first.get(&paths).clone(), &number.round())
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_run_of_edits_undone_gives_the_first_document_back(
        steps in prop::collection::vec(((0..10u8, any::<Index>(), any::<Index>(), -3.0..30.0), 0..8u8), 1..30),
    ) {
        let first = mote_effect::Document::parse(Path::new("first"), TWO_EMITTERS.into()).unwrap().content;
        let mut document = Document::untitled(first.clone(), PathBuf::new());
        for (choice, then) in steps {
            let before = document.content().clone();
            if document.apply(&choice.0.to_string(), some_edit(before.effect().unwrap(), choice)).is_err() {
                prop_assert_eq!(document.content(), &before);
            }
            prop_assert_eq!(document.content().check(), Ok(()));
            match then {
                0 => document.undo(),
                1 => document.redo(),
                2 => document.cancel_gesture(),
                3..6 => document.end_gesture(),
                _ => {}
            }
        }
        document.end_gesture();
        let (last, mut undone) = (document.content().clone(), 0);
        while document.undo_label().is_some() {
            document.undo();
            undone += 1;
        }
        prop_assert_eq!(document.content().to_ron(), first.to_ron());
        prop_assert!(!document.is_modified());
        (0..undone).for_each(|_| document.redo());
        prop_assert_eq!(document.content(), &last);
    }
}

#[test]
fn one_drag_is_one_undo_step() {
    let mut app = App::on(TWO_EMITTERS);
    app.drag("Speed", vec2(40.0, 0.0));
    let once = app.emitter().speed.max;
    app.drag("Speed", vec2(40.0, 0.0));
    assert!(1.0 < once && once < app.emitter().speed.max);
    app.press_with(CTRL, Key::Z);
    assert_eq!(app.emitter().speed.max, once);
    app.press_with(CTRL, Key::Z);
    assert!(!app.is_modified());
    app.press_with(CTRL, Key::Y);
    assert_eq!(app.emitter().speed.max, once);
}

#[test]
fn escape_takes_back_a_drag_and_leaves_no_step() {
    let mut app = App::on(TWO_EMITTERS);
    let from = app.rect("Speed").center();
    app.hold(from, vec2(40.0, 0.0));
    assert!(app.is_modified());
    app.press(Key::Escape);
    app.button(from + vec2(60.0, 0.0), PointerButton::Primary, false);
    assert!(!app.is_modified());
    assert_eq!(app.session().tab.document.undo_label(), None);
}

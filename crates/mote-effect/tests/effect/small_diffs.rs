//! A save rewrites only what was edited, however the file is laid out.

use std::path::Path;

use mote_effect::{Content, Document, FieldPath, Value};

const TYPED: &str = r#"// Sparks for the forge.
Effect(
  version: 1,

  emitters: [
    // The bright ones.
    Emitter(name: "sparks", speed: 12.0, start: 0,
      forces: [Gravity, Drag(rate: .5)],   // keep this low
      lifetime: (0.40, 1.50), collision: Some(Collision(bounce: 0.3)),
      look: Look(color: (4.0, 1.5, 0.3))),

    Emitter(
      speed: 2,
      name: "smoke"
    ),
  ]
)"#;

fn parse(text: &str) -> Document {
    Document::parse(Path::new("test"), text.to_owned()).unwrap()
}

fn saved(document: &Document, change: impl FnOnce(&mut Value)) -> String {
    let (old, mut comments) = (document.content.to_value(), document.comments());
    let mut new = old.clone();
    change(&mut new);
    comments.follow(&old, &new);
    document.edited(&Content::from_value(&new).unwrap(), &comments)
}

#[test]
fn an_edit_of_a_typed_file_changes_only_its_own_text() {
    let smoke = "\n\n    Emitter(\n      speed: 2,\n      name: \"smoke\"\n    ),";
    for (before, after) in [
        ("12.0", "7"),
        ("start: 0", "start: 2"),
        ("1.50", "3"),
        ("0.3))", "0.9))"),
        ("(4.0, 1.5", "(4.0, 2"),
        (" speed: 12.0,", ""),
        ("lifetime: (0.40, 1.50), ", ""),
        ("Gravity, ", ""),
        ("Gravity, Drag(rate: .5)", "Drag(rate: .5), Gravity"),
        (".5)]", ".5), Drag(rate: 2)]"),
        ("\"smoke\"\n", "\"smoke\",\n      start: 1\n"),
        ("\n      speed: 2,", ""),
        ("\"smoke\"", "\"fumes\""),
        (smoke, ""),
        (smoke, &format!("{smoke}\n    // More.\n    Emitter(\n      name: \"ash\",\n    ),")),
    ] {
        for ending in ["\n", "\r\n"] {
            let wanted = TYPED.replace(before, after).replace('\n', ending);
            let (typed, edited) = (parse(&TYPED.replace('\n', ending)), parse(&wanted));
            assert_ne!(typed.content, edited.content, "{before}");
            assert_eq!(typed.edited(&edited.content, &edited.comments()), wanted);
        }
    }
    assert_eq!(saved(&parse(TYPED), |_| {}), TYPED);
}

/// The paths of all the single numbers and tuples.
fn number_paths(value: &Value, path: FieldPath, found: &mut Vec<FieldPath>) {
    match value {
        Value::Number(_) | Value::Numbers(_) => found.push(path),
        Value::Record(record) => record
            .fields()
            .for_each(|(field, it)| number_paths(it, path.then(field.name.as_str()), found)),
        Value::List(list) => {
            list.iter().enumerate().for_each(|(at, it)| number_paths(it, path.then(at), found));
        }
        _ => {}
    }
}

/// How many of the lines of `old` lie between the first and the last that differ.
fn lines_replaced(old: &str, new: &str) -> usize {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    old.len() - head - tails.take_while(|(a, b)| a == b).count()
}

#[test]
fn one_number_in_a_library_effect_is_a_few_lines_in_the_saved_form_and_one_in_any_other() {
    let mut checked = 0;
    for entry in Path::new("../../effects").read_dir().unwrap().flatten() {
        let Ok(formatted) = Document::load(&entry.path()) else { continue };
        let retyped = parse(&formatted.text.replace("    ", "\t").replace(", ", " , "));
        let mut paths = Vec::new();
        number_paths(&formatted.content.to_value(), FieldPath::default(), &mut paths);
        for path in paths.iter().step_by(paths.len() / 6 + 1) {
            let change = |value: &mut Value| match value.get_mut(path).unwrap() {
                Value::Number(number) => *number += 1.0,
                Value::Numbers(numbers) => *numbers.last_mut().unwrap() += 1.0,
                _ => unreachable!(),
            };
            let text = saved(&formatted, change);
            let Ok(edited) = Document::parse(Path::new("test"), text.clone()) else { continue };
            assert_eq!(edited.formatted(), text);
            assert!(lines_replaced(&formatted.text, &text) <= 8, "{entry:?} {path}");
            assert!(
                lines_replaced(&retyped.text, &saved(&retyped, change)) <= 1,
                "{entry:?} {path}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}

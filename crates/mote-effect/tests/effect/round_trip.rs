//! Whatever passes the checks is saved, and read back the same.

use std::path::Path;

use mote_effect::{
    Content, Curve, Described, Document, Effect, Field, Gradient, Kind, Record, RecordKind, Scene,
    Texture, Value,
};
use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRng},
};

const NUMBERS: [f64; 9] = [0.0, 1.0, 0.1, 1e-7, 16_777_216.0, -2.5, 1.0 / 3.0, 1e9, 5e-324];
const TEXTS: [&str; 8] =
    ["a", "火 花", "say \"hi\"", "back\\slash", "// no comment", "line\nbreak", "([{", "\u{200b}"];
const PATHS: [&str; 6] = ["", "a.png", "../火 花/\"b\".png", "/root.png", "//host/c.png", "new\n"];

/// Makes values for any kind, so that a new field is covered as soon as it is declared.
struct Maker(TestRng);

impl Maker {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn numbers(&mut self, field: &Field, count: usize) -> Vec<f64> {
        let (low, high) = (*field.limits.start(), *field.limits.end());
        (0..count).map(|_| self.pick(&NUMBERS).clamp(low, high)).collect()
    }

    fn value(&mut self, field: &Field, kind: &Kind) -> Value {
        match kind {
            Kind::Flag => Value::Flag(self.pick(&[false, true])),
            Kind::Number => Value::Number(self.numbers(field, 1)[0]),
            Kind::Integer => Value::Number(self.numbers(field, 1)[0].round()),
            Kind::Ranged | Kind::Key => Value::Numbers(self.numbers(field, 2)),
            Kind::Vector(length) => Value::Numbers(self.numbers(field, *length)),
            Kind::Color => Value::Numbers(self.numbers(field, 4)),
            Kind::Text | Kind::EmitterName | Kind::FluidName => {
                Value::Text(self.pick(&TEXTS).into())
            }
            Kind::File(_) => Value::Text(self.pick(&PATHS).into()),
            Kind::Named(names) => Value::Text(self.pick(names)),
            Kind::Record(kind) => self.record(kind),
            Kind::Choice(choice) => {
                let index = self.below(choice.variants.len());
                self.record(&choice.variants[index])
            }
            Kind::Optional(_) if self.below(4) == 0 => Value::Absent,
            Kind::Optional(kind) => self.value(field, kind),
            Kind::List(kind) => {
                Value::List((0..self.below(3)).map(|_| self.value(field, kind)).collect())
            }
            Kind::Map(kind) => Value::Map(
                (0..self.below(3))
                    .map(|_| (self.pick(&TEXTS).into(), self.value(field, kind)))
                    .collect(),
            ),
            Kind::Any => {
                let plain =
                    [Kind::Flag, Kind::Number, Kind::Vector(1), Kind::Vector(3), Kind::Text];
                let records = [Curve::kind(), Gradient::kind(), Texture::kind()];
                let kind = self.pick(&[&plain[..], &records].concat());
                self.value(field, &kind)
            }
        }
    }

    fn record(&mut self, kind: &'static RecordKind) -> Value {
        let value = |field: &Field| match self.below(3) {
            0 => field.default.clone(),
            _ => self.value(field, &field.kind),
        };
        Value::Record(Record { kind, values: kind.fields.iter().map(value).collect() })
    }

    /// Takes the entry that holds each fault out of its list, or else resets the field.
    fn content(&mut self, kind: &'static RecordKind) -> Content {
        let mut value = self.record(kind);
        loop {
            let content = Content::from_value(&value).unwrap();
            let Err(fault) = content.check() else { return content };
            for end in (0..fault.field.len()).rev() {
                use mote_effect::Step::{Index, Name};
                match (value.get_mut(&fault.field[..end]), &fault.field[end]) {
                    (Some(Value::List(list)), Index(index)) => drop(list.remove(*index)),
                    (Some(Value::Record(record)), Name(name)) => {
                        let differs = |(field, held): (&Field, &Value)| {
                            field.name == *name && field.default != *held
                        };
                        let Some(index) = record.fields().position(differs) else { continue };
                        record.values[index] = record.kind.fields[index].default.clone();
                    }
                    _ => continue,
                }
                break;
            }
        }
    }
}

fn contents() -> impl Strategy<Value = Content> {
    let kinds = [Effect::record_kind(), Effect::record_kind(), Scene::record_kind()];
    (0..kinds.len()).prop_perturb(move |kind, random| Maker(random).content(kinds[kind]))
}

/// `#` stands for a number that tells each from the others.
const COMMENTS: [&str; 8] = [
    " // # \"(, /*\n",
    "\n// #\n",
    "\n\n  /// # 火  \n\n",
    "/* # */",
    " /* # // ) */ ",
    "\n/* # */\n",
    " /* #\n   /* nested */\n */ ",
    " /* # */\n",
];

/// The offsets on both sides of each bracket, comma and colon that is not inside quotes.
fn gaps_between_tokens(text: &str) -> Vec<usize> {
    let (mut gaps, mut quoted, mut escaped) = (vec![0, text.len()], false, false);
    for (offset, character) in text.char_indices() {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        if !quoted && "()[]{},:".contains(character) {
            gaps.extend([offset, offset + 1]);
        }
    }
    gaps
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn save_load_save_is_byte_identical(content in contents()) {
        let text = content.to_ron();
        let read = Document::parse(Path::new("a.ron"), text.clone());
        let read = read.map_err(|error| TestCaseError::fail(format!("{error:#}")))?;
        prop_assert!(read.comments().is_empty());
        prop_assert_eq!(read.content.to_ron(), text);
        prop_assert_eq!(read.content, content);
    }

    #[test]
    fn comments_typed_anywhere_are_all_kept_and_formatting_twice_changes_nothing(
        content in contents(),
        typed in prop::collection::vec((any::<prop::sample::Index>(), 0..COMMENTS.len()), 1..60),
        ending in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let mut text = content.to_ron();
        let gaps = gaps_between_tokens(&text);
        let mut typed: Vec<_> = typed.iter().map(|(gap, form)| (*gap.get(&gaps), *form)).collect();
        typed.sort_by_key(|(gap, _)| std::cmp::Reverse(*gap));
        for (number, (gap, form)) in typed.iter().enumerate() {
            text.insert_str(*gap, &COMMENTS[*form].replace('#', &format!("<{number}>")));
        }
        let read = |text: &str| {
            let read = Document::parse(Path::new("a.ron"), text.to_owned());
            read.map_err(|error| TestCaseError::fail(format!("{error:#}\n{text}")))
        };
        let once = read(&text.replace('\n', ending))?.formatted();
        for number in 0..typed.len() {
            prop_assert_eq!(once.matches(&format!("<{number}>")).count(), 1, "{}\n{}", text, once);
        }
        let again = read(&once)?;
        prop_assert!(again.formatted() == once, "{}\n{}", once, again.formatted());
        prop_assert_eq!(again.content, content);
        prop_assert!(!once.replace(ending, "").contains(['\r', '\n']));
    }

    #[test]
    fn a_mangled_file_is_refused_inside_its_text_or_read_as_something_sound(
        content in contents(),
        place: prop::sample::Index,
        stray in "[()\\[\\]{}\"\\\\/*:,#r0-9e火-]{1,3}",
    ) {
        let mut text = content.to_ron();
        text.insert_str(text.floor_char_boundary(place.index(text.len())), &stray);
        match Document::parse(Path::new("a.ron"), text.clone()) {
            Ok(document) => prop_assert_eq!(document.content.check(), Ok(())),
            Err(error) => {
                let shown = format!("{error:#}");
                prop_assert!(error.place.unwrap().line <= text.split('\n').count(), "{}", shown);
            }
        }
    }
}

#[test]
fn the_saved_form_leaves_defaults_out_and_keeps_numbers_as_typed() {
    let typed =
        "(version: 1, seed: 0, emitters: [(start: 0.1, speed: (1e-7, 16777216.0), enabled: true)])";
    let saved = "\
Effect(
    version: 1,
    emitters: [
        Emitter(
            start: 0.1,
            speed: (1e-7, 16777216),
        ),
    ],
)
";
    assert_eq!(Effect::from_ron(typed).unwrap().to_ron(), saved);
}

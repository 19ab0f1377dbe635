//! The manual says what the code does.

use std::{env, fs, path::PathBuf};

use mote_effect::{Document, reference_tables};

const REFERENCE_HEAD: &str = "\
# Effect reference

Every type and field of an effect or scene file. [The effect format](effect-format.md) gives the syntax and
the rules. This page is made from the declarations in `crates/mote-effect`: after changing one, run
`MOTE_UPDATE_DOCS=1 cargo xtask test manual`.
";

fn page(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)
}

#[test]
fn the_reference_page_is_up_to_date() {
    let (file, expected) =
        (page("effect-reference.md"), REFERENCE_HEAD.to_owned() + &reference_tables());
    if env::var_os("MOTE_UPDATE_DOCS").is_some() {
        fs::write(&file, &expected).unwrap();
    }
    let found = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(found == expected, "run `MOTE_UPDATE_DOCS=1 cargo xtask test manual`");
}

#[test]
fn the_format_pages_examples_load() {
    for file in ["effect-format.md", "beams.md", "timeline.md"].map(page) {
        let text = fs::read_to_string(&file).unwrap();
        let examples: Vec<_> = text.split("```").filter_map(|it| it.strip_prefix("ron")).collect();
        assert!(!examples.is_empty());
        for example in examples {
            Document::parse(&file, example.to_owned()).unwrap();
        }
    }
}

/// A saved file leaves its defaults out, so one that changed would change every file. Lines may be added to the list.
#[test]
fn no_field_of_version_1_is_gone_or_has_another_default() {
    let (tables, mut headings, mut current) = (reference_tables(), [""; 2], Vec::new());
    for line in tables.lines() {
        match (line.split_once(' '), line.split(" | ").collect::<Vec<_>>().as_slice()) {
            (Some(("##", name)), _) => headings = [name, ""],
            (Some(("###", name)), _) => headings[1] = name,
            (Some(("|", _)), [field, _, default, _]) => {
                current.push(
                    format!("{} {} = {default}", headings.join(" ").trim(), &field[2..])
                        .replace('`', ""),
                );
            }
            _ => {}
        }
    }
    for promised in include_str!("version_1_defaults.txt").lines() {
        assert!(current.iter().any(|line| line == promised), "{promised}");
    }
}

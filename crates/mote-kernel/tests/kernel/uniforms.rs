use mote_effect::{Kind, Value};

use crate::{compile, updating};

#[test]
fn the_comment_on_a_uniforms_line_describes_its_row() {
    let kernel = compile(&updating(
        "struct Params {
            strength: f32, // @range(0, 20) @default(4) @unit(m/s²) How hard the wind pushes.
            // Write to me@example.org.
            direction: vec3f, /* @default(1, 0, 0) */
            tint: vec3f,
            mode: u32, // @choices(Calm, Wild) @default(Wild)
            on: u32, // @toggle @default(true)
        }
        var<uniform> params: Params;",
        "",
    ));
    let fields: Vec<_> = kernel.fields().collect();
    let rows: Vec<_> = fields
        .iter()
        .map(|field| (field.name.as_str(), field.kind.clone(), field.default.clone()))
        .collect();
    assert_eq!(
        rows,
        [
            ("strength", Kind::Number, Value::Number(4.0)),
            ("direction", Kind::Vector(3), Value::Numbers(vec![1.0, 0.0, 0.0])),
            ("tint", Kind::Color, Value::Numbers(vec![1.0; 4])),
            ("mode", Kind::Named(vec!["Calm".into(), "Wild".into()]), Value::Text("Wild".into())),
            ("on", Kind::Flag, Value::Flag(true)),
        ]
    );
    assert_eq!(
        (&*fields[0].doc, &*fields[0].unit, fields[0].slider.clone()),
        ("How hard the wind pushes.", "m/s²", Some(0.0..=20.0))
    );
    assert_eq!(fields[1].doc, "Write to me@example.org.");
}

#[test]
fn a_value_of_the_wrong_kind_is_reported_and_gives_way_to_the_default() {
    let kernel = compile(&updating("var<uniform> count: u32; // @default(7)", ""));
    for wrong in [Value::Number(-1.0), Value::Number(0.5), Value::Text("many".into())] {
        let packed = kernel.pack(&[("count".to_owned(), wrong)].into());
        assert_eq!(
            (packed.rows[0][0], packed.faults.len(), packed.faults[0].unknown),
            (7, 1, false)
        );
    }
}

use mote_effect::Effect;

#[test]
fn a_flipbook_with_no_sheet_is_warned_of() {
    let advice = |fields: &str| -> Vec<String> {
        let look = format!("Look(flipbook: Flipbook(columns: 2), {fields})");
        let text = format!("Effect(version: 1, emitters: [Emitter(look: {look})])");
        Effect::from_ron(&text).unwrap().advice().iter().map(|it| it.field.to_string()).collect()
    };
    assert_eq!(advice(""), ["emitters[0].look.flipbook"]);
    for sheet in [
        r#"texture: "a.png""#,
        r#"light: Light(normal_map: "a.png")"#,
        r#"blend: Distortion(normal_map: "a.png")"#,
    ] {
        assert!(advice(sheet).is_empty(), "{sheet}");
    }
}

use mote_effect::Effect;

#[test]
fn a_child_ends_with_its_parent_or_its_own_duration() {
    let end = |parent: &str, child: &str| {
        let text = format!(
            r#"Effect(version: 1, emitters: [
                Emitter(name: "rock", lifetime: 3, {parent}),
                Emitter(emission: [AlongPath(of: "rock")], lifetime: 2, {child}),
            ])"#
        );
        Effect::from_ron(&text).unwrap().end_time()
    };
    let burst = "emission: [Burst()]";
    assert_eq!(end(burst, ""), Some(5.0));
    assert_eq!(end(burst, "start: 0.5, duration: 1"), Some(3.5));
    assert_eq!(end(burst, "duration: 9"), Some(5.0));
    assert_eq!(end("emission: [Continuous()]", "duration: 1"), None);
}

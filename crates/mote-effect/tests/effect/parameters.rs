use mote_effect::{
    Effect, Emitter, Field, FieldPath, Instance, Overrides, Scene, Step, Thinning, Uniforms, Value,
};

const FIRE: &str = r#"Effect(version: 1,
parameters: [
    Parameter(name: "Intensity", value: Number(min: 0, max: 4), drives: [
        Drive(emitter: "flames", field: "emission[0].rate"),
        Drive(emitter: "flames", field: "emission[1].count", amount: 0.5),
        Drive(field: "look.color"),
        Drive(field: "collision.friction"),
    ]),
    Parameter(name: "Tint", value: Color(), drives: [Drive(emitter: "smoke", field: "look.color")]),
    Parameter(name: "Wind", value: Vector(), drives: [Drive(emitter: "smoke", field: "forces[1].velocity", how: Add)]),
    Parameter(name: "Lift", value: Number(default: 0.5), drives: [Drive(emitter: "smoke", field: "position[1]", how: Set)]),
    Parameter(name: "Smoke", value: Toggle(), drives: [Drive(emitter: "smoke", field: "enabled")]),
],
emitters: [
    Emitter(name: "flames", emission: [Continuous(rate: 10), Burst(count: 5)], collision: Collision(friction: 0.5)),
    Emitter(name: "smoke", position: (1, 9, 1), forces: [Drag(), Wind(velocity: (1, 0, 0))]),
])"#;

fn set<const N: usize>(values: [(&str, Value); N]) -> Overrides {
    values.map(|(name, value)| (name.to_owned(), value)).into()
}

#[test]
fn each_parameter_drives_its_fields_within_their_limits() {
    let overrides = set([
        ("Intensity", Value::Number(99.0)),
        ("Tint", Value::Numbers(vec![0.5, 0.25, 0.0])),
        ("Wind", Value::Numbers(vec![2.0, 0.0, -3.0])),
        ("Smoke", Value::Flag(false)),
    ]);
    let expected = r#"Effect(version: 1, emitters: [
        Emitter(name: "flames", emission: [Continuous(rate: 40), Burst(count: 13)],
            collision: Collision(friction: 1), look: Look(color: (4, 4, 4, 1))),
        Emitter(name: "smoke", enabled: false, position: (1, 0.5, 1),
            forces: [Drag(), Wind(velocity: (3, 0, -3))], look: Look(color: (2, 1, 0, 1))),
    ])"#;
    let effect = Effect::from_ron(FIRE).unwrap();
    assert_eq!(
        effect.driven(&overrides, &()).emitters,
        Effect::from_ron(expected).unwrap().emitters
    );
}

#[test]
fn a_member_or_an_element_of_a_uniform_is_driven() {
    struct Declared([Field; 2]);
    impl Uniforms for Declared {
        fn uniform(&self, _: &Emitter, path: &[Step]) -> Result<Option<&Field>, String> {
            let found = self.0.iter().find(|it| path.last() == Some(&it.name.as_str().into()));
            found.map(Some).ok_or_else(|| "no such uniform".to_owned())
        }
    }
    let declared =
        Declared([Field::of("wind.speed", "", &3.0), Field::of("points[2]", "", &[1.0; 3])]);
    let effect = Effect::from_ron(
        r#"Effect(version: 1, emitters: [Emitter(kernels: [Kernel(file: "a.hlsl")])],
        parameters: [Parameter(value: Number(default: 2), drives: [
            Drive(field: "kernels[0].values.wind.speed"),
            Drive(field: "kernels[0].values.points[2][1]"),
        ])])"#,
    )
    .unwrap();
    effect.check_parameters(&declared).unwrap();
    assert_eq!(
        effect.driven(&Overrides::new(), &declared).emitters[0].kernels[0].values,
        set([
            ("wind.speed", Value::Number(6.0)),
            ("points[2]", Value::Numbers(vec![1.0, 2.0, 1.0])),
        ])
    );
}

#[test]
fn a_useless_override_gives_way_to_the_default() {
    let effect = Effect::from_ron(FIRE).unwrap();
    let useless = set([("Intensity", Value::Number(f64::NAN)), ("Wind", Value::Flag(true))]);
    assert_eq!(effect.driven(&useless, &()), effect.driven(&Overrides::new(), &()));
    assert_eq!(effect.driven(&useless, &()).emitters[0], effect.emitters[0]);
}

#[test]
fn a_faulty_parameter_is_refused_at_its_place() {
    for (from, to, place, cause) in [
        ("[0].rate", "[0].rat", "4:41", "Continuous has rate,"),
        ("[0].rate", "[2].rate", "4:41", "has no `emission[2]`"),
        ("[0].rate", "[x].rate", "4:41", "is not a path"),
        ("emission[0].rate", "name", "4:41", "cannot drive"),
        ("forces[1].velocity", "speed", "10:86", "cannot drive"),
        ("\"flames\"", "\"flame\"", "4:24", "no emitter is named \"flame\""),
        ("min: 0", "min: 5", "3:53", "above the maximum"),
        ("default: 0.5", "default: 3", "11:52", "at most 2"),
        ("\"Tint\"", "\"Intensity\"", "9:21", "a name of its own"),
    ] {
        let message = Effect::from_ron(&FIRE.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains(cause), "{to}: {message}");
    }
}

#[test]
fn drives_follow_edits_of_the_emitters() {
    let mut effect = Effect::from_ron(FIRE).unwrap();
    let fields = |effect: &Effect| -> Vec<_> {
        effect.check().unwrap();
        effect.parameters[0]
            .drives
            .iter()
            .map(|it| format!("{} {}", it.emitter.0, it.field))
            .collect()
    };
    effect.rename_emitter(0, "fire");
    effect.emitters[0].emission.remove(0);
    effect.follow_list_edit(&FieldPath::emitter(0).then("emission"), |index| index.checked_sub(1));
    assert_eq!(fields(&effect), ["fire emission[0].count", " look.color", " collision.friction"]);
    effect.remove_emitter(0);
    assert_eq!(fields(&effect), [" look.color"]);
}

#[test]
fn placed_instances_differ_and_far_ones_thin_out_then_sleep() {
    let mut scene = Scene { instances: vec![Instance::default(); 2], ..Scene::default() };
    scene.pin_seeds();
    scene.instances.remove(0);
    scene.place(Instance::default());
    assert_eq!([0, 1].map(|index| scene.seed_of(index)), [1, 2]);

    let thinning = Thinning { from: 10.0, until: 20.0 };
    assert_eq!([0.0, 10.0, 15.0, 21.0].map(|far| thinning.share(far)), [1.0, 1.0, 0.55, 0.0]);
}

#[test]
fn a_saved_parameter_shows_even_the_default_name() {
    let effect = Effect::from_ron("Effect(version: 1, parameters: [Parameter()])").unwrap();
    assert!(effect.to_ron().contains(r#"Parameter(name: "Intensity")"#));
}

#[test]
fn a_hue_shift_turns_every_colour_and_gradient_within_its_field() {
    let effect = |drives: &str, look: &str| {
        Effect::from_ron(&format!(
            r#"Effect(version: 1, emitters: [Emitter(look: Look({look}))], parameters: [
                Parameter(name: "Hue", value: Number(default: 0, min: -180, max: 180), drives: [{drives}])])"#
        ))
    };
    let look = |[own, stop, edge]: [&str; 3]| {
        format!(
            "color: ({own}, 0.5), color_over_life: Gradient(colors: [(0, 2, 2, 2), (1, {stop})], alphas: [(1, 0)]),
            material: Standard(dissolve: Dissolve(edge_color: ({edge}, 1)))"
        )
    };
    let own = look(["8, 2, 0", "1, 0, 0", "1, 3, 5"]);
    let shifted = |drive: &str, degrees: f64| {
        let (effect, hue) = (effect(drive, &own).unwrap(), set([("Hue", Value::Number(degrees))]));
        effect.driven(&hue, &()).emitters[0].look.clone()
    };
    let wanted = |colors| effect("", &look(colors)).unwrap().emitters[0].look.clone();
    let whole = r#"Drive(field: "look", how: ShiftHue)"#;
    assert_eq!(shifted(whole, 0.0), wanted(["8, 2, 0", "1, 0, 0", "1, 3, 5"]));
    assert_eq!(shifted(whole, 120.0), wanted(["0, 8, 2", "0, 1, 0", "5, 1, 3"]));
    assert_eq!(shifted(whole, -30.0), wanted(["8, 0, 2", "1, 0, 0.5", "1, 5, 5"]));
    let one = r#"Drive(field: "look.color_over_life", how: ShiftHue, amount: 2)"#;
    assert_eq!(shifted(one, 90.0), wanted(["8, 2, 0", "0, 1, 1", "1, 3, 5"]));
    let error = effect(r#"Drive(field: "speed", how: ShiftHue)"#, "").unwrap_err().to_string();
    assert!(error.contains("has no hue"), "{error}");
}

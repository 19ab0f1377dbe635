use mote_runtime::authoring::Bundle;

use super::rig::*;

fn with_kernel(values: &str, source: &str) -> Bundle {
    let fields = format!(
        r#"emission: [Burst(count: 100)], speed: 0, lifetime: 9, kernels: [Kernel(file: "k.wgsl", values: {{{values}}})]"#
    );
    bundle_with(&one(&fields), &[("k.wgsl", source.as_bytes())])
}

#[test]
fn uniforms_read_back_whatever_their_packing_and_an_edit_builds_nothing() {
    let source = "struct Params { a: f32, b: vec3f, c: f32 } var<uniform> params: Params;
        fn update(p: ptr<function, Particle>, ctx: Context) {
            p.position = params.b; p.size = params.a; p.color = vec4f(params.c);
        }";
    let mut rig = Rig::of(&with_kernel(r#""a": 1, "b": (2, 3, 4), "c": 5"#, source));
    let first = rig.at(0.1).remove(0);
    assert_eq!(
        (first.size, first.position.to_array(), first.color),
        (Some(1.0), [2.0, 3.0, 4.0], Some([5.0; 4]))
    );

    rig.edit(with_kernel(r#""a": 7"#, source));
    assert!(!rig.is_loading());
    rig.advance(1.0 / 60.0);
    let edited = rig.all()[0].remove(0);
    assert_eq!(edited.size, Some(7.0));
    assert_near(edited.age, 7.0 / 60.0, 1e-6);

    // Taking the kernel away frees its streams, and the particles live on.
    rig.load(&bundle(&one("lifetime: 9"))).unwrap();
    rig.advance(1.0 / 60.0);
    assert_eq!((rig.all()[0].len(), rig.stats(0).bytes), (100, 128 * 32));
}

#[test]
fn a_kernel_that_writes_nan_is_reported_and_its_slots_come_back() {
    let source = "fn update(p: ptr<function, Particle>, ctx: Context) {
        if ctx.time > 0.11 && p.id < 64u && (p.id > 8u || ctx.time > 0.2) { p.velocity.x = bitcast<f32>(0x7fc00000u + p.id); }
    }";
    let mut rig = Rig::of(&with_kernel("", source));
    assert!(rig.at(0.5).iter().map(|it| it.id).eq(64..100));
    assert_eq!((rig.stats(0).non_finite, rig.stats(0).reserved), (64, 64));
    assert_eq!(rig.stats(0).first_non_finite, Some((9, 7)));
}

#[test]
fn new_code_is_built_while_the_old_plays_on() {
    let source = |y| {
        format!("fn update(p: ptr<function, Particle>, ctx: Context) {{ p.position.y = {y}; }}")
    };
    let mut rig = Rig::of(&with_kernel("", &source("1.5")));
    rig.at(0.1);
    rig.edit(with_kernel("", &source("2.5")));
    assert!(rig.is_loading());
    rig.advance(0.1);
    assert_eq!(rig.all()[0][0].position.y, 1.5);
    while rig.is_loading() {
        rig.work(std::time::Duration::ZERO).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    rig.advance(0.1);
    let particle = rig.all()[0].remove(0);
    assert_eq!(particle.position.y, 2.5);
    assert_near(particle.age, 0.3, 1e-6);
}

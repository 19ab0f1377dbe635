use mote_kernel::Compiler;

use crate::{assert_refused, compile, updating};

#[test]
fn a_mistake_in_a_hook_has_its_line_and_column() {
    for (declarations, body, words) in [
        ("", "p.velocity += §wind;", "wind"),
        ("", "/* 火花 */ p.§speed = 1.0;", "speed"),
        ("", "let a = 1.0\n§let b = 2.0;", "expected `;`"),
        ("", "§p.id = 3u;", "can only be read"),
        ("", "if §(p.age > 1.0 { }", "never closed"),
        ("", "§/* no end", "never closed"),
        ("", "§discard;", "kill(p)"),
        ("", "§debug(1, 2);", "one value"),
        ("var<uniform> a: f32;", "§a = 1.0;", "uniform"),
        ("var<storage> §all: array<f32>;", "p.size = all[0];", "full kernel"),
        ("struct §Particle { a: f32 }", "", "Mote declares"),
        ("var<uniform> §a: f32; // @range(2, 1)", "", "the lower first"),
        ("var<uniform> §a: vec3f; // @default(1, 2)", "", "needs 3"),
        ("var<uniform> §a: u32; // @choices(A, B) @default(C)", "", "choices"),
        ("var §sky: texture_cube<f32>;", "", "2D textures"),
        ("", "§<<<<<<< HEAD\nif true {\n=======\nif false {\n>>>>>>> b\n}", "merge conflict"),
        ("#§if 1", "", "no `#endif`"),
        ("#§error too old", "", "too old"),
    ] {
        assert_refused(&updating(declarations, body), words);
    }
    assert_refused("fn update(p: §Particle, ctx: Context) {}", "ptr<function, Particle>");
    assert_refused("fn §Spawn(p: ptr<function, Particle>, ctx: Context) {}", "name is `spawn`");
    assert_refused("§fn helper() {}", "must define `spawn`, `update`");
    assert_refused("§// Caught in the middle of a save.", "empty");
}

#[test]
fn an_error_has_its_line_with_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let source = updating("", "p.size = wind;").replace('\n', ending);
        let compiled = Compiler::default().compile_source("test.wgsl", &source);
        let place = compiled.into_result().unwrap_err().remove(0).place.unwrap();
        assert_eq!((place.line, place.column, &*place.source_line), (3, 10, "p.size = wind;"));
    }
}

#[test]
fn invisible_and_look_alike_characters_are_named() {
    for (body, words) in [
        ("p.size =§\u{200b} 1.0;", "U+200B"),
        ("p.size =§\u{a0}1.0;", "U+00A0"),
        ("p.size = 1.0§；", "U+FF1B (full-width `;`)"),
        ("p.size = §−1.0;", "U+2212"),
        ("p.size = §\u{441}tx.dt;", "U+0441"),
    ] {
        assert_refused(&updating("", body), words);
    }
    compile(&updating("// \u{200b}\u{a0}；", ""));
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling: String =
        (0..40).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    let entries: String =
        (0..65).map(|index| format!("@compute @workgroup_size(1) fn e{index}() {{}}\n")).collect();
    for (source, words) in [
        (entries, "64 entry points"),
        (
            updating("", &format!("p.size = {}1.0{};", "(".repeat(10_000), ")".repeat(10_000))),
            "nested",
        ),
        (updating(&doubling, "M40"), "macro"),
        (updating("var<uniform> a: array<vec4f, 5000>;", ""), "64 KiB"),
        (updating("var<private> a: array<f32, 1000000>;", ""), "256 KiB"),
    ] {
        let errors =
            Compiler::default().compile_source("test.wgsl", &source).into_result().unwrap_err();
        assert!(errors[0].message.contains(words), "{}", errors[0]);
    }
}

#[test]
fn a_misspelt_annotation_is_a_warning() {
    let compiled = Compiler::default()
        .compile_source("test.wgsl", &updating("var<uniform> a: f32; // @rang(0, 1)", ""));
    assert!(compiled.kernel.is_some());
    assert!(compiled.diagnostics[0].to_string().starts_with("test.wgsl:1:14: warning: `@rang`"));
}

#[test]
fn a_mistake_in_a_material_has_its_line_and_column() {
    let shade = "fn shade(s: Surface) -> vec4f { return s.color; }";
    let displacing = |body| format!("{shade} fn displace(v: ptr<function, Vertex>) {{ {body} }}");
    assert_refused("fn shade(s: Surface) -> vec4f { return s.§colour; }", "colour");
    assert_refused("§fn shade(s: Surface) -> vec3f { return s.normal; }", "-> vec4f");
    assert_refused("fn shade(s: Surface) -> vec4f { §debug(1); return s.color; }", "as a colour");
    assert_refused(&format!("struct §Surface {{ color: vec4f }} {shade}"), "Mote declares");
    assert_refused(&format!("{shade} fn displace(v: §Vertex) {{}}"), "ptr<function, Vertex>");
    assert_refused(&displacing("v.uv = §dpdx(v.uv);"), "no pixels");
    assert_refused(&displacing("v.position += §look_texture(v.uv).xyz;"), "no pixels");
    assert_refused(
        &format!("var<storage> §all: vec3f; {}", displacing("v.normal = all;")),
        "buffers",
    );
    assert_refused(&updating("", "p.size = §polar_uv(vec2f()).x;"), "polar_uv");
}

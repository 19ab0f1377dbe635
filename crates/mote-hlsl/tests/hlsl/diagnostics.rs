use mote_effect::Place;
use mote_kernel::Compiler;

use crate::{compiler, front_end, updating};

/// Asserts that each source is refused at its `§`, with a message that holds the words.
fn assert_refused<'a>(cases: impl IntoIterator<Item = (String, &'a str)>) {
    let wrong = cases.into_iter().filter_map(|(marked, words)| {
        let place = Place::at_byte(&marked, marked.find('§').unwrap());
        let start = format!("test.hlsl:{}:{}: error: ", place.line, place.column);
        let compiled = compiler().compile_source("test.hlsl", &marked.replace('§', ""));
        let said: String = compiled.diagnostics.iter().map(|it| format!("{it:#}")).collect();
        let is_right = compiled.kernel.is_none()
            && said.starts_with(&start)
            && compiled.diagnostics[0].message.contains(words);
        (!is_right).then(|| format!("{marked}wanted {start}{words}\ngot {said}\n\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

fn in_hooks<'a>(cases: &[(&str, &str, &'a str)]) -> Vec<(String, &'a str)> {
    cases.iter().map(|(declarations, body, words)| (updating(declarations, body), *words)).collect()
}

#[test]
fn a_mistake_has_its_line_and_its_column_in_characters() {
    assert_refused(in_hooks(&[
        ("", "/* 火花 */ p.velocity += §wind;", "unknown name `wind`"),
        ("", "\tp.§speed = 1;", "speed"),
        ("", "float a = §1\nint b = 2;", "expected `;`"),
        ("static float b;", "float a = length(p.velocity§)\nb = 2;", "expected `;`"),
        ("float §a\nfloat3 b;", "", "expected `;`"),
        ("", "p.size = 1\n§p.age = 2;", "expected `;`"),
        ("", "p.size = §lenght(p.velocity);", "no function `lenght`; did you mean `length`?"),
        ("float _Speed;", "p.size = §_speed;", "did you mean `_Speed`?"),
        (
            "float fall(float3 v, float t) { return t; }",
            "p.size = §fall(1);",
            "`fall(float3 v, float t)`",
        ),
        ("", "p.size = §lerp(1, 2);", "`lerp(from, to, t)`"),
        ("", "p.velocity §= float2(1, 2);", "does not fit"),
        ("#define PUSH(v) p.velocity += v", "PUSH(§wind);", "wind"),
        ("", "p.id §= 3;", "can only be read"),
        ("float §fall(float x) { return fall(x); }", "p.size = fall(1);", "no recursion"),
        ("struct V { float at() §{} };", "V v; p.size = v.at();", "return a value: at"),
        ("", "§vec3 up = 1;", "HLSL has `float3`"),
        ("", "p.size = §later(1); }\nfloat later(float x) { return x;", "further down"),
        ("float unused() { return §oops; }", "", "unknown name `oops`"),
        ("", "p.size =§\u{200b} 1;", "U+200B"),
        ("", "p.size =§\u{a0}1;", "U+00A0"),
        ("", "p.size = 1§；", "U+FF1B"),
        ("#include §\"Missing.cginc\"", "", "cannot find the include"),
    ]));
}

#[test]
fn what_the_compiler_would_pass_in_silence_is_refused() {
    let whole = [
        ("void update(§Particle p, Context ctx) { p.size = 1; }", "without `inout`"),
        ("void §update(inout Particle p) {}", "must be declared as"),
        ("void §Update(inout Particle p, Context ctx) {}", "name is `update`"),
        (
            "void §Spawn(inout Particle p, Context ctx) {} void update(inout Particle p, Context ctx) {}",
            "would never run",
        ),
        ("#pragma kernel §Mian\n[numthreads(1,1,1)] void Main() {}", "no such function"),
        ("[§numthreads(64, 1, -1)] void A() {}", "from 1 to 1024"),
        ("[numthreads(1,1,1)] void A() { int n = §SORT_SIZE; }", "`defines`"),
        (
            "groupshared int4 all[2], more;\n[numthreads(1,1,1)] void A(uint i : SV_GroupIndex) { §InterlockedAdd(all[0][i], 1); }",
            "one component of a vector",
        ),
        ("#pragma kernel Main\nvoid §Main() {}", "needs `[numthreads"),
        ("void §Main(uint3 id : SV_DispatchThreadID) {}", "needs `[numthreads"),
        (
            "[numthreads(1,1,1)] void A() {}\n[numthreads(1,1,1)] void B() { float x = §oops; }",
            "oops",
        ),
    ];
    assert_refused(whole.map(|(source, words)| (source.to_owned(), words)));
}

#[test]
fn an_unsupported_construct_is_named_with_what_to_write() {
    assert_refused(in_hooks(&[
        (
            "template<class T> T same(T x) { return x; } template<> int same<int>(int x) { return 0; }",
            "p.size = §same(1);",
            "write an overload",
        ),
        (
            "template<int N> int next() { return §next<N + 1>(); }",
            "p.size = next<0>();",
            "too deeply",
        ),
        (
            "struct V { float x; §operator float() { return x; } };",
            "V v; p.size = v;",
            "write a method",
        ),
        ("struct V { float at(float2 x) { return 1; } };", "V v; p.size = v.§at();", "do not fit"),
        ("§Texture1DArray rows;", "p.color = rows[0];", "or `TextureCube`"),
        ("§TextureCubeArray sky;", "p.color = sky[0];", "or `TextureCube`"),
        (
            "TextureCube sky; SamplerState how;",
            "p.color = §sky.Gather(how, 1);",
            "call `SampleLevel`",
        ),
        ("RWStructuredBuffer<float> all[2];", "p.size = §all[p.id][0];", "each thread chooses"),
        ("", "p.size = §ddx(p.age);", "no pixels"),
        ("", "§discard;", "`kill(p)`"),
        ("", "§abort();", "`debug(value)`"),
        (
            "struct Map { §Texture2D picture; };",
            "Map map; p.color = map.picture[0];",
            "in a struct",
        ),
        ("§RWTexture2D<float4> result;", "result[p.id.xx] = 1;", "only a full kernel"),
        ("", "p.size = §noise(p.position);", "perlin_noise"),
        ("struct S { float2 a; float b; };", "S §s = { 1, 2, 3, 4 };", "more or fewer numbers"),
        ("", "float2x2 m = 1; m._m00_m11§++;", "write `+= 1`"),
        ("", "float2x2 m = 1; §--m._m00_m11;", "write `-= 1`"),
        (
            "struct Cell { uint n; void add() { §InterlockedAdd(n, 1); } }; RWStructuredBuffer<Cell> cells;",
            "cells[0].add();",
            "Interlocked",
        ),
        ("", "§uint64_t x = 1;", "64-bit"),
        ("", "p.size = §QuadReadAcrossX(1);", "a wave of its own"),
    ]));
}

#[test]
fn a_write_to_a_uniform_is_warned_of_once() {
    let compiled =
        compiler().compile_source("test.hlsl", &updating("float total;", "total = 1; total += 2;"));
    let [warning] = &*compiled.diagnostics else { panic!("{:?}", compiled.diagnostics) };
    assert!(warning.to_string().starts_with("test.hlsl:1:7: warning: `total` is a uniform"));
}

#[test]
fn what_does_less_than_in_directx_is_warned_of() {
    for (declarations, body, words) in [
        ("", "printf(\"%f\", p.age);", "3:1: warning: `printf` prints nothing"),
        ("", "p.size = WaveActiveSum(p.age);", "3:10: warning: each thread is a wave of its own"),
        (
            "Texture2D maps[4];",
            "p.color = maps[p.id][0];",
            "3:11: warning: every thread reads the same",
        ),
    ] {
        let compiled = compiler().compile_source("test.hlsl", &updating(declarations, body));
        let [warning] = &*compiled.diagnostics else { panic!("{:?}", compiled.diagnostics) };
        assert!(warning.to_string().contains(words), "{warning}");
    }
}

#[test]
fn a_vector_that_is_cut_to_a_scalar_is_warned_of_unless_the_code_asks_for_it() {
    let body = "p.size = p.velocity * 2;\np.age = (p.velocity * 2).x; p.age = (float)p.position; p.position.xy = p.velocity.zx;";
    let compiled = compiler().compile_source("test.hlsl", &updating("", body));
    let [warning] = &*compiled.diagnostics else { panic!("{:?}", compiled.diagnostics) };
    assert!(
        warning.to_string().starts_with("test.hlsl:3:8: warning: a vector of 3 is cut"),
        "{warning}"
    );
}

#[cfg(unix)]
#[test]
fn a_crash_or_a_hang_of_the_compiler_is_a_plain_message() {
    let message = |script: &str| {
        let mut stand_in = front_end();
        (stand_in.program, stand_in.arguments) = ("sh".into(), vec!["-c".into(), script.into()]);
        if script.contains("sleep") {
            stand_in.time_limit = std::time::Duration::from_millis(100);
        }
        Compiler::with_hlsl(stand_in).compile_source("test.hlsl", &updating("", "")).diagnostics[0]
            .to_string()
    };
    assert!(
        message("kill -SEGV $$").starts_with("test.hlsl:2:6: error: the HLSL compiler crashed")
    );
    assert!(message("exec sleep 600").contains("did not finish within 0.1 s"));
}

#[cfg(unix)]
#[test]
fn a_crash_of_no_known_cause_is_placed_at_its_statement() {
    let mut stand_in = front_end();
    let script =
        r#"jobs=$(cat); case $jobs in *4242*) kill -SEGV $$;; esac; printf %s "$jobs" | "$0" "$1""#;
    let real = [stand_in.program.clone().into(), mote_hlsl::SUBCOMMAND.into()];
    stand_in.arguments = [["-c".into(), script.into()], real].concat();
    stand_in.program = "sh".into();
    let helper = "float twice(float x) {\nfor (int i = 0; i < 2; i++) { x += 1;\n  x *= 4242; }\nreturn x; }";
    let source = updating(helper, "p.age = 1; p.size = twice(2);");
    let said = &Compiler::with_hlsl(stand_in).compile_source("test.hlsl", &source).diagnostics[0];
    let wanted = "test.hlsl:3:3: error: the HLSL compiler crashed on this statement";
    assert!(said.to_string().starts_with(wanted), "{said}");
}

#[test]
fn a_full_kernel_with_nothing_to_draw_or_nothing_to_read_is_only_warned_of() {
    let source = "RWStructuredBuffer<uint> sums;\nStructuredBuffer<float> terms;\n\
                  [numthreads(1,1,1)] void Add() { sums[0] += terms[0]; }";
    let compiled = compiler().compile_source("test.compute", source);
    let said: Vec<String> = compiled.diagnostics.iter().map(ToString::to_string).collect();
    assert!(compiled.kernel.is_some());
    assert!(said[0].starts_with("test.compute:1:1: warning: no buffer of particles"), "{said:?}");
    assert!(
        said[1].starts_with("test.compute:2:25: warning: no entry point writes `terms`"),
        "{said:?}"
    );
}

#[test]
fn a_spare_process_serves_the_next_compile() {
    let mut first = front_end().with_spare_process();
    let compile = |hlsl: &mote_hlsl::Hlsl| {
        Compiler::with_hlsl(hlsl.clone()).compile_source("test.hlsl", &updating("", "")).kernel
    };
    let cold = compile(&first).unwrap();
    // From here on, no process can be started.
    first.program = "no such program".into();
    assert_eq!(compile(&first).unwrap().code_hash(), cold.code_hash());
    assert!(compile(&first).is_none());
}

#[test]
fn a_mistake_in_a_material_has_its_place() {
    let shade = "float4 shade(Surface s) { return s.color; }";
    assert_refused([
        ("float4 shade(Surface s) { return s.§colour; }".to_owned(), "colour"),
        ("float4 shade(Surface s) { clip(§missing); return 1; }".to_owned(), "missing"),
        ("float3 §shade(Surface s) { return 1; }".to_owned(), "float4 shade(Surface s)"),
        (format!("{shade} void §displace(Vertex v) {{}}"), "inout Vertex"),
        (format!("{shade} void §displace(inout Vertex v) {{ v.uv = ddx(v.uv); }}"), "no pixels"),
        ("float4 §shade(Surface s) { debug(s.age); return 1; }".to_owned(), "as a colour"),
        (format!("struct §Surface {{ float4 color; }}; {shade}"), "Mote declares"),
    ]);
}

#[test]
fn a_struct_or_a_member_that_is_defined_twice_is_refused() {
    assert_refused(in_hooks(&[
        ("struct S { float a; }; struct §S { S inner; };", "S s = { 1 };", "defined twice"),
        ("struct §S { struct S { float a; } inner; };", "S s = { 1 };", "defined twice"),
        ("struct B { float a; }; struct D : B { float §a; };", "D d;", "already a member"),
    ]));
}

#[test]
fn code_that_would_take_endless_time_or_memory_is_refused() {
    let nested = |open: &str, close: &str| format!("{}Oops{}", open.repeat(45), close.repeat(45));
    for (body, words) in [
        (format!("{} box;", nested("Box<", " >")), "too complex"),
        (format!("p.size = {}1;", "p.age > ".repeat(30_000)), "too complex"),
        (format!("{};", "for (;;) ".repeat(1000)), "too deeply"),
        ("Huge huge = { 1 }; p.size = ddx(huge.x);".to_owned(), "no pixels"),
    ] {
        let declarations = "template<class T> struct Box { T inner; };
            struct Empty {}; struct Huge { Empty all[2000000000]; float x; };";
        let compiled = compiler().compile_source("test.hlsl", &updating(declarations, &body));
        let message = &compiled.diagnostics[0].message;
        assert!(compiled.kernel.is_none() && message.contains(words), "{message}");
    }
}

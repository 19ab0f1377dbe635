//! Expressions that are folded before the kernel runs.

use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};

use crate::values::assert_values;

#[test]
fn constant_vectors_are_compared_component_by_component() {
    assert_values(
        "static const int3 G = int3(64, 64, 1); static const float3 A = float3(-1, 0, 2);",
        &[
            ("all(G > 1)", 0.0),
            ("any(G < 2) && all(G >= 1) && !all(2 <= G)", 1.0),
            ("dot(A > 0 ? 1 : 0, float3(1, 2, 4))", 4.0),
            ("dot(sin(A) >= 0, float3(1, 2, 4))", 6.0),
        ],
    );
}

#[test]
fn any_and_all_take_constants_of_every_type() {
    assert_values(
        "static const float3 W = float3(0, -1, 0);",
        &[
            ("any(W) * 10 + all(W)", 10.0),
            ("all(float3(1, 1, 1)) + any(uint2(0, 256)) + any(0.5) + any(sin(W))", 4.0),
        ],
    );
}

#[test]
fn a_constant_float_is_clamped_to_an_integers_range() {
    assert_values(
        "uint low = -1.5; uint same(uint n) { return n; } uint given() { return -2.5; }",
        &[
            ("(uint)-1.5 + uint(-1.5) + uint2(-1.5, 0).x + uint2(float2(0, -3)).y", 0.0),
            ("uint n = -1.5; uint all[1] = { -1.5 }; n + all[0] + low + same(-1.5) + given()", 0.0),
            ("(uint)4294967296.0 == 0xffffffff", 1.0),
            ("(int)3e9 == 0x7fffffff && (int)-3e9 == -2147483647 - 1", 1.0),
            ("(uint)(9 * cos(3.0)) + ((uint4)transpose(float2x2(-2, 1, 1, 1))).x", 0.0),
            ("(uint)-1 == 0xffffffff", 1.0),
        ],
    );
}

#[test]
fn an_arrays_length_is_any_constant_expression() {
    let lengths = [
        "N.x",
        "N.y > N.z ? 4 : 2",
        "min(COUNT, 2)",
        "~-3",
        "SIZES[1].n",
        "(int)ceil(3 / 2.0)",
        "!0 + (N.x == 2)",
    ];
    let declarations = lengths.iter().enumerate().map(|(at, length)| {
        format!(
            "struct S{at} {{ float2 all[{length}]; float last(float a[{length}]) {{ return a[1]; }} }};
             float2x2 spread{at}(float a[{length}]) {{ return a[1]; }}"
        )
    });
    let cases = lengths.iter().enumerate().map(|(at, length)| {
        format!(
            "float a[2] = {{ 1, 3 }}, zeros[{length}] = (float[{length}])0; S{at} s = {{ 1, 2, 3, 4 }}; \
             (spread{at}(a) * spread{at}(a))[0][0] * 100 + s.last(a) * 10 + s.all[1].y + zeros[1]"
        )
    });
    let cases: Vec<String> = cases.collect();
    assert_values(
        &format!(
            "static const int3 N = int3(2, 1, 1); static const uint COUNT = 4;
             struct Size {{ float x; int n; }}; static const Size SIZES[2] = {{ 0, 1, 0, 2 }}; {}",
            declarations.collect::<String>()
        ),
        &cases.iter().map(|case| (&**case, 934.0)).collect::<Vec<_>>(),
    );
}

#[test]
fn a_call_keeps_its_type_where_only_the_compiler_knows_a_length() {
    assert_values(
        "static const int N = 2.5 * cos(0.0); float2x2 spread(float a[N]) { return a[1]; }
         struct S { float last(inout float a[N]) { return a[1]; } };",
        &[("float a[2] = { 1, 3 }; S s; (spread(a) * spread(a))[0][0] + s.last(a)", 12.0)],
    );
}

#[test]
fn a_uniforms_initial_value_is_folded() {
    assert_values(
        "float a = 5.5 % 2; float b = fmod(-5.5, 2); float2x2 m = -float2x2(1, 2, 3, 4);
         float2x2 n = float2x2(1, 2, 3, 4) * float2x2(1, 2, 3, 4); bool2 on = float2(1, 3) > 2;",
        &[("a", 1.5), ("b", -1.5), ("m[0][1]", -2.0), ("n[1][0]", 9.0), ("on.y - on.x", 1.0)],
    );
}

/// Each variable's type, name and value. The floats are exact in binary, so that rounding cannot differ.
const VARIABLES: [(&str, &str, &str); 6] = [
    ("float3", "A", "-0.75, 0, 2.5"),
    ("float3", "B", "4, -1.5, 0.5"),
    ("int3", "I", "-7, 0, 4"),
    ("uint3", "U", "9, 2, 0"),
    ("bool3", "F", "true, false, true"),
    ("float", "S", "-2.5"),
];

/// An expression of `VARIABLES`, in which `$` follows each name.
fn expression() -> impl Strategy<Value = String> {
    let unary = [
        "-@",
        "!@",
        "any(@)",
        "all(@)",
        "abs(@)",
        "floor(@)",
        "sign(@)",
        "saturate(@)",
        "(int3)@",
        "(uint3)@",
        "(bool3)@",
        "((float3)@).zxy",
        "~(int3)@",
        "fmod(@, 2)",
        "(int3)@ % 3",
        "(int3)@ >> 33",
        "(uint3)@ / U$ & 255",
        "(uint3)@ % U$ & 255",
        "(bool3)@ << 2u",
        "(int3)(@ * 1e10) / 256",
    ];
    let binary = [
        "@ + #",
        "@ - #",
        "@ * #",
        "@ < #",
        "@ > #",
        "@ <= #",
        "@ >= #",
        "@ == #",
        "@ != #",
        "@ && #",
        "@ || #",
        "min(@, #)",
        "max(@, #)",
        "step(@, #)",
        "F$ ? @ : #",
        "@ ? # : I$",
        "(int3)@ & (bool3)#",
    ];
    let variable = select(&VARIABLES[..]).prop_map(|(_, name, _)| format!("{name}$"));
    let forms = [&unary[..], &binary].concat();
    let operation = |operand: BoxedStrategy<String>| {
        (select(forms.clone()), operand.clone(), operand)
            .prop_map(|(form, a, b)| format!("({})", form.replace('@', &a).replace('#', &b)))
    };
    let variable = variable.boxed();
    operation(prop_oneof![variable.clone(), operation(variable)].boxed())
}

#[test]
fn an_expression_has_the_same_value_on_constants_as_at_run_time() {
    let declarations = VARIABLES.map(|(ty, name, value)| {
        format!(
            "static const {ty} {name}_constant = {ty}({value}); {ty} {name}_uniform = {ty}({value});"
        )
    });
    let (mut runner, strategy) = (TestRunner::deterministic(), expression());
    for _ in 0..3 {
        let mut case = |_| {
            let code = strategy.new_tree(&mut runner).unwrap().current();
            let [folded, run] = ["_constant", "_uniform"].map(|it| code.replace('$', it));
            format!("float3 a = {folded}, b = {run}; all(abs(a - b) <= 1e-6 * abs(b))")
        };
        let cases: Vec<String> = (0..60).map(&mut case).collect();
        let cases: Vec<_> = cases.iter().map(|case| (&**case, 1.0)).collect();
        assert_values(&declarations.concat(), &cases);
    }
}

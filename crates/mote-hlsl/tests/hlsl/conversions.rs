//! Values that change their type, and lists of initial values.

use crate::values::assert_values;

#[test]
fn a_vector_variable_gives_its_first_component_to_a_scalar_parameter() {
    assert_values(
        "float sum(float2 a, uint b, float c) { return a.y + b + c; }",
        &[("float2 v = float2(2.5, 10) * one; float c = 100; sum(v, v, c)", 112.0)],
    );
}

#[test]
fn an_output_parameter_takes_a_variable_of_another_type() {
    assert_values(
        "void next(inout uint s) { s = s * 3 + 1; } float halve(inout float x, float by) { x /= by; return x; }
         void give(out float3 v, in out uint n) { v = float3(1.5, 2.5, 3.5); n++; }",
        &[
            ("int seed = 2; next(seed); seed", 7.0),
            ("int n = 5; float exact = halve(n, 2); n * 10 + exact", 22.5),
            ("int2 v; int n[2] = { 0, 4 }, i = 1; give(v, n[i++]); v.y * 100 + n[1] * 10 + i", 252.0),
            ("int s, c; sincos(0, s, c); c", 1.0),
        ],
    );
}

#[test]
fn the_overload_with_the_mildest_conversions_is_called() {
    assert_values(
        "float pick(float2 v, float w) { return 2; } float pick(float v, float w) { return 1; }
         float kind(uint n) { return 1; } float kind(float x) { return 2; } float wide(float3 v) { return v.z; } float wide(float2x2 m) { return -1; }",
        &[
            ("pick(one, float4(1, 2, 3, 4))", 1.0),
            ("pick(one.xxx, 1)", 2.0),
            ("kind(1) * 10 + kind(1.0)", 12.0),
            ("wide(float3(1, 2, 3)) + wide(int3(0, 0, 4))", 7.0),
        ],
    );
}

#[test]
fn a_list_is_dealt_out_whatever_its_braces() {
    assert_values(
        "struct Dot { float2 at; int kind; }; struct Pair { Dot dots[2]; float2x2 turn; };
         static const Dot DOTS[] = { 1, 2, 3, float3(4, 5, 6) }; Dot dial = { 7, 8, 9 };
         static float calls; float3 next() { calls++; return float3(1, 2, 3); }",
        &[
            ("Dot d = { 1, 2 * one, 3.5 }; d.at.y + d.kind", 5.0),
            ("DOTS[(int)one].at.y * 10 + DOTS[1].kind + dial.at.y", 64.0),
            ("Pair p = { DOTS, { 7, 8 }, 9, one }; p.dots[1].kind + p.turn[1][0]", 15.0),
            ("Dot d = { next() }; d.kind * 10 + calls", 31.0),
            ("float2 both[] = { one, float2(2, 3), { 4 } }; both[1].x", 3.0),
            ("float4 v = { float2(1, 2), one, 4 }; float2x2 m = { v }; m[1][1]", 4.0),
        ],
    );
}

#[test]
fn arrays_and_structs_are_cast_scalar_by_scalar() {
    assert_values(
        "struct Row { int2 cells[2]; }; struct Dot { float2 at; float size; }; typedef float Three[3];
         Row row() { Row r = { 1, 2, 3, 4 }; return r; } Three count(float from) { Three all = { from, from + 1, from + 2 }; return all; }
         float pair(float x)[2] { float both[2] = { x, -x }; return both; }",
        &[
            ("float all[3] = (float[3])one; all[2]", 1.0),
            ("int2 cells[2] = row(); cells[1].x", 3.0),
            ("Dot d = (Dot)float3(1, 2, 3); ((float3)d).z + ((Dot)row()).size", 6.0),
            ("count(one)[2] + pair(4)[1]", -1.0),
            ("float all[3] = count(2); float4 v = (float4)row(); all[1] + v.w", 7.0),
        ],
    );
}

#[test]
fn an_overload_of_an_intrinsic_is_ranked_with_it() {
    assert_values(
        "float3 step(float3 at, float dt) { return at + dt; } float3 max(float3 a, float b) { return 77; }
         struct Turn { float by; }; float3 mul(Turn turn, float3 v) { return v * turn.by; }",
        &[
            ("step(float3(1, 2, 3), 2).z", 5.0),
            ("step(1, one) + max(one, 2) + max(one.xxx, 2).x", 80.0),
            ("Turn turn = { 0.5 }; int n = 5; n *= mul(turn, int3(1, 1, 1)).x; n", 2.0),
        ],
    );
}

#[test]
fn a_compound_assignment_is_worked_out_in_the_wider_type() {
    assert_values(
        "static const int N = ~-3; float first(float all[N]) { return all[0]; }",
        &[
            ("int n = -7 * one; n %= 4u; n", 1.0),
            ("int n = -8 * one; n /= 0x40000000u; n", 3.0),
            ("float all[2] = { 0.5, 0 }; int n = 5; n *= first(all); n", 2.0),
        ],
    );
}

#[test]
fn a_list_fills_an_array_whose_length_is_worked_out() {
    assert_values(
        "struct Row { float2 cells[max(1, 6 & 3)]; };",
        &[("Row r = { 1, 2, 3, 4 }; r.cells[1].x", 3.0)],
    );
}

#[test]
fn of_overloads_that_truncate_the_one_that_keeps_most_is_called() {
    assert_values(
        "float up(float x) { return 1; } float up(float3 x) { return 3; } float down(float3 x) { return 3; } float down(float2 x) { return 2; }
         struct A { float a; }; struct B : A { float b; }; struct C : B { float c; }; float kin(A x) { return 1; } float kin(B x) { return 2; }",
        &[("up(one.xxxx) * 10 + down(one.xxxx)", 33.0), ("C c = (C)0; kin(c)", 2.0)],
    );
}

#[test]
fn an_overload_does_not_hide_an_intrinsic_that_the_prelude_defines() {
    assert_values(
        "int fmod(int a, int b) { return 77; } float3 mad(float3 a, float3 b, float3 c) { return 77; }
         bool isnan(float3 v) { return isnan(v.x) || isnan(v.y) || isnan(v.z); }
         float2 sign(float2 v) { return float2(sign(v.x), sign(v.y)) * 2; }
         float2 sincos(float a) { float2 both; sincos(a, both.x, both.y); return both; }
         float select(float reject, float accept, bool condition) { return condition ? accept : reject; }
         float modf(float a, float b) { return 77; } static float ldexp = 3;",
        &[
            ("fmod(5.5, 2.0) + fmod(-5.5 * one, 2 + 2) * 10 + fmod(5, 2)", 63.5),
            ("mad(one + 1, 2, 3) + mad(one.xxx, one.xxx, one.xxx).x", 84.0),
            ("isnan(float3(0, 0, asfloat(0x7fc00000 * (uint)one))) * 10 + isnan(one.xxx)", 10.0),
            ("sign(-one.xx).y + sign(3 * one) / 2", -2.0),
            ("sincos(0 * one).y", 1.0),
            ("select(2, 3, one > 0) * 10 + select(bool2(true, false), 4, 5).y", 35.0),
            ("modf(one, 3) + ldexp(ldexp, 1)", 83.0),
        ],
    );
}

#[test]
fn a_method_may_have_the_name_of_an_intrinsic() {
    assert_values(
        "struct S { float v; float select(int i) { return v + i; } bool lit() { return v > 0; }
             float sign() { return sign(v) * 2; } float frexp() { return 4; } float four() { return frexp(); }
             void split() { sincos(0, v, v); } float sincos() { return 0; } };",
        &[
            ("S s = { 2 }; s.select(1) + s.lit() + s.sign() + s.four()", 10.0),
            ("select(one > 0, 2, 3) + lit(one, 0.5, 2).z + sign(-one)", 1.25),
            ("S s = { 2 }; s.split(); s.v < 2", 1.0),
        ],
    );
}

#[test]
fn a_matrix_of_one_element_is_spread_like_a_scalar() {
    assert_values(
        "",
        &[
            (
                "float1x1 m = 2 * one; (float3(1, 2, 3) * m).z + (m + float2x2(1, 2, 3, 4))[1][0]",
                11.0,
            ),
            ("float1x1 m = float2x2(5, 2, 3, 4); float3 v = m; v *= m; v.z", 25.0),
            ("float2x1 column = (float2x1)float2x2(1, 2, 3, one); column[1]", 3.0),
        ],
    );
}

#[test]
fn a_member_may_have_an_interpolation_modifier() {
    assert_values(
        "struct V { linear float2 a; centroid float b; noperspective float c; sample float d; nointerpolation uint e; };
         float twice(linear float x) { float linear = x; linear *= 2; return (linear); }",
        &[("V v = { 1, 2, 3, 4, 5, 6 }; v.a.y + v.d * 10 + twice(v.b)", 58.0)],
    );
}

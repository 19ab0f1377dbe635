//! Matrices of every shape.

use crate::values::assert_values;

#[test]
fn a_scalar_cast_to_a_matrix_fills_it() {
    assert_values(
        "static const float3x3 NINE = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }, SAME = NINE;
         float3x3 nine() { return NINE * one; }",
        &[
            ("float4x4 m = (float4x4)0; m[2][1]", 0.0),
            ("half3x3 m = (half3x3)-2; m[2][1]", -2.0),
            ("float3x4 m = (float3x4)(one + 2); m[2][3]", 3.0),
            ("float2x2 m = (float2x2)3 * 2 + 1; m[1][0]", 7.0),
            ("mul((float2x2)1, float2(2, 3)).y", 5.0),
            ("((float2x2)float4(1, 2, 3, 4))[1][0]", 3.0),
            ("((float2x2)NINE)[1][0]", 4.0),
            ("((float2x2)SAME)[1][0]", 4.0),
            ("((float2x2)nine())[1][0]", 4.0),
            ("((float2x2)nine() * (float2x2)2)[1][0]", 8.0),
        ],
    );
}

#[test]
fn a_scalar_that_a_matrix_is_declared_with_fills_it() {
    assert_values(
        "static const float HALF = 0.5; float2x2 dial = HALF * 3;
         static const float3x3 NINE = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }, SAME = NINE;
         static float calls; float next() { return ++calls; }",
        &[
            ("float3x3 m = one + 1; m[1][2]", 2.0),
            ("float2x2 m = one > 0 ? 3 : 4, n = m; n[1][0]", 3.0),
            ("float2x2 m = next(); m[1][1] + calls", 2.0),
            ("float2x2 m = NINE[1][2] * one; m[0][1]", 6.0),
            ("float2x2 m = { one, 2, 3, 4 }; m[1][0]", 3.0),
            ("float3x3 m = SAME; m[1][0]", 4.0),
            ("float4 v = float4(1, 2, 3, 4) * one; float2x2 m = v; m[1][0]", 3.0),
            ("dial[1][0]", 1.5),
        ],
    );
}

#[test]
fn matrices_multiply_by_component_and_mul_as_matrices() {
    assert_values(
        "static float2x2 a = float2x2(1, 2, 3, 4) * one; static float2x2 b = float2x2(5, 6, 7, 8);
         float3x4 place = { 1, 0, 0, 10,  0, 1, 0, 20,  0, 0, 1, 30 };",
        &[
            ("(a * b)[0][1]", 12.0),
            ("float2x2 c = a; c *= b; c[1][0]", 21.0),
            ("mul(a, b)[0][1]", 22.0),
            ("mul(a[0][1] * a, b)[0][1]", 44.0),
            ("(transpose(a) * float2x2(1, 2, 3, 4) * b)[0][1]", 36.0),
            ("mul(a, b * b)[0][0]", 123.0),
            ("mul(a * a, b)[0][0]", 33.0),
            ("mul(a, float2(1, 0)).y", 3.0),
            ("mul(float2(1, 0), a).y", 2.0),
            ("mul(place, float4(1, 2, 3, 1)).y", 22.0),
            ("place._m03_m13_m23.z", 30.0),
            ("place._24", 20.0),
            ("mul((float3x3)place, float3(1, 2, 3)).z", 3.0),
            ("determinant(a) + transpose(a)[0][1]", 1.0),
        ],
    );
}

#[test]
fn a_scalar_fills_a_matrix_wherever_one_is_wanted() {
    assert_values(
        "float first(float3x3 m) { return m[2][0]; } float2x2 fill(float x) { return x + 1; }
         struct Frame { float2x2 turn; float size; };",
        &[
            ("first(one + 1)", 2.0),
            ("fill(one)[1][0]", 2.0),
            ("float3x3 m = one; m = one + 2; m[0][2]", 3.0),
            ("Frame f = (Frame)0, g = (Frame)0.f; f.turn[1][0] + g.turn[0][1] + f.size", 0.0),
            ("Frame f = (Frame)(one * 3); f.turn[1][0] + f.size", 6.0),
            ("(one > 0 ? fill(2) : 0)[0][1]", 3.0),
        ],
    );
}

#[test]
fn matrices_are_truncated_swizzled_and_worked_on_by_component() {
    assert_values(
        "static const Matrix ALL = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }; StructuredBuffer<Matrix> bones;
         float corner(float2x2 m) { return m[1][1]; }",
        &[
            ("transpose(ALL * one)._m03_m13_m23.y", 14.0),
            ("float3x3 m = ALL; m[2][2] + corner(ALL)", 17.0),
            ("mul(ALL, float3(1, 0, one)).w + mul(float3(0, one, 0), ALL).w", 36.0),
            ("lerp(ALL, ALL * 3, 0.5 * one)[1][2] + abs(-ALL)[0][1]", 16.0),
            ("(ALL / ALL)[3][1] + (ALL % (4 * one))[1][2] + any(ALL > 15) + all(ALL > 1)", 5.0),
            ("Vector v = ALL[1]; v.w + bones[0][1][1]", 8.0),
        ],
    );
}

#[test]
fn matrices_of_integers_and_of_one_row_or_column() {
    assert_values(
        "RWStructuredBuffer<int3x2> stored; int2x2 dial = { 1, 2, 3, 4 };
         int2x2 twice(int2x2 m) { return m * 2; }",
        &[
            ("float1x3 m = 0; m[0][1] = 4 * one; m._m01 + m._13", 4.0),
            ("float3x1 a = float3(1, 2, 3) * one; mul(a, transpose(a))[1][2] + a[2][0]", 9.0),
            ("mul(float2x2(1, 2, 3, 4), float2x1(one, 10))._m10", 43.0),
            ("int2x2 m = int2x2(1, 2, int2(3, 4)); m += twice(m); m[1].x + m._m01_m11.y", 21.0),
            ("stored[1] = int3x2(1, 2, 3, 4, 5, 6); int3x2 m = stored[1]; m[2][0]", 5.0),
            ("float2x2 m = dial; m[1][0] / 2 + mul(dial, int2(1, 1)).y", 8.5),
            ("uint2x2 m = 0xffffffff; (m >> 30)[1][1]", 3.0),
        ],
    );
}

#[test]
fn a_matrix_swizzle_is_an_output_and_a_matrix_is_a_condition() {
    assert_values(
        "void give(out float2 v) { v = float2(7, 8); }",
        &[
            ("float2x2 m = 1; give(m._12_21); m[1][0] + m[0][0]", 9.0),
            ("float2x2 m = { 1, 2, 3, 4 }; m = m > 2 * one ? m : -m; m[0][1] + m[1][0]", 1.0),
        ],
    );
}

#[test]
fn a_constructor_takes_a_matrixs_scalars_in_order() {
    assert_values(
        "int2x2 weights = int2x2(1, 2, 3, 4); float2x2 square() { return float2x2(1, 2, 3, 4) * one; }",
        &[
            ("float2x3(square(), 5, 6)[1][0]", 4.0),
            ("float3x2(float2x3(1, 2, 3, 4, 5, 6) * one)[1][0]", 3.0),
            ("float2x4(square(), square())[0][2]", 3.0),
            ("int4(square()).z + float3x2(0, 0, square())[2][0]", 6.0),
            ("weights[1][0]", 3.0),
        ],
    );
}

#[test]
fn a_matrix_of_integers_or_of_one_row_is_incremented() {
    assert_values(
        "",
        &[
            ("int2x2 m = { 1, 2, 3, 4 }; int2x2 old = m++; old[1][0] * 10 + m[1][0]", 34.0),
            ("float1x2 m = { 1, 2 }; (--m)[0][1] * 10 + m[0][1]", 11.0),
        ],
    );
}

#[test]
fn an_assignment_to_a_matrix_swizzle_is_an_expression() {
    assert_values(
        "",
        &[
            ("float2x2 m = one; float2 v = m._m00_m11 += float2(6, 7); v.x * 10 + v.y", 78.0),
            ("float2x2 all[2]; all[1] = 0; all[one]._m00_m11 = float2(7, 8); all[1][1][1]", 8.0),
            ("float2x2 m = 7 * one; m._m00_m11 %= 4; m[1][1]", 3.0),
        ],
    );
}

#[test]
fn a_swizzle_of_any_matrix_variable_may_be_assigned_to() {
    assert_values(
        "RWStructuredBuffer<float4x4> all; uint same(uint i) { return i; }",
        &[
            (
                "float4x4 m[2]; m[1] = 0; m[min(thread.x + 5, 1)]._m03_m13_m23 = float3(1, 2, 3); m[1][2][3]",
                3.0,
            ),
            (
                "all[1] = 1; all[same(1)]._14_24 += float2(4, 5); all[1][1][3] * 10 + all[1][2][3]",
                61.0,
            ),
            (
                "int i = 2; float2 v = all[i++]._m00_m11 = 7; all[2][1][1] * 100 + v.x * 10 + i",
                773.0,
            ),
            ("int2x2 m = 4; m._m01_m10 *= float2(0.5, 1.5); m[0][1] * 10 + m[1][0]", 26.0),
        ],
    );
}

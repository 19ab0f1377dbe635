//! Operators and intrinsics mean what they do in DirectX.

use crate::values::assert_values;

#[test]
fn a_remainder_has_the_sign_of_the_dividend() {
    assert_values(
        "static const float BACK = -5.5;",
        &[
            ("fmod(-1, 3)", -1.0),
            ("fmod(-one, 3)", -1.0),
            ("fmod(float2(-4, 4) * one, -3).y", 1.0),
            ("-1 % 3", -1.0),
            ("(int)-one % 3", -1.0),
            ("(int)(7 * one) % -3", 1.0),
            ("-one % 3", -1.0),
            ("-5.5 % 2.0", -1.5),
            ("BACK % 2", -1.5),
            ("float x = -7 * one; x %= 4; x", -3.0),
            ("(uint)(7 * one) % 4", 3.0),
        ],
    );
}

#[test]
fn literals_from_two_to_the_31_are_unsigned() {
    assert_values(
        "uint wang(uint s) { s = (s ^ 61) ^ (s >> 16); s *= 9; s ^= s >> 4; s *= 0x27d4eb2d; return s ^ (s >> 15); }",
        &[
            ("0xffffffff > 0", 1.0),
            ("4294967295 / 4294967296.0", 1.0),
            ("0x80000000 >> 31", 1.0),
            ("float(0xc0000000 * (uint)one) / float(0xffffffff)", 0.75),
            ("0x40000000 / 4294967296", 0.25),
            ("-2147483648 < 0", 1.0),
            ("'A' + '\\n'", 75.0),
            ("wang((uint)one) == 663891101u", 1.0),
            ("-(uint)one == 0xffffffff", 1.0),
        ],
    );
}

#[test]
fn sincos_evaluates_its_argument_once() {
    assert_values(
        "static float calls = 0; float next() { return calls++; }",
        &[
            ("float s, c; sincos(next(), s, c); calls * 10 + c + s", 11.0),
            ("float2 s, c; sincos(float2(0, 1.5707963) * one, s, c); s.y + c.x", 2.0),
            ("float3 v = 0; sincos(0, v.x, v.z); v.z", 1.0),
        ],
    );
}

#[test]
fn an_integer_that_is_updated_with_a_float_is_rounded_last() {
    assert_values(
        "struct Cell { int heat; }; RWStructuredBuffer<uint> counts;",
        &[
            ("int n = 10; n *= 0.5; n", 5.0),
            ("int a = 1, b = 10; b /= 2.5 * one; b", 4.0),
            ("int n = 1; n += -0.5; n", 0.0),
            ("int n = 4; n -= one > 0 ? 0.5 : 2; n", 3.0),
            ("int2 v = 3; v.y *= 1.5; v.y", 4.0),
            ("Cell c; c.heat = 100; c.heat *= one - 0.25; c.heat", 75.0),
            ("counts[3] = 8; counts[3] *= 0.25; counts[3]", 2.0),
            ("int n, k = 0; for (n = 8; n > 0; n *= 0.5, k++) {}; k", 4.0),
            ("uint s = 0xfffffff1; s += thread.y + 1; s == 0xfffffff2", 1.0),
        ],
    );
}

#[test]
fn mul_takes_a_whole_number() {
    assert_values(
        "",
        &[
            ("mul(float3(1, 2.5, 3) * one, 2).y", 5.0),
            ("mul(3, float2(1, 0.5) * one).y", 1.5),
            ("mul(float2x2(1, 2, 3, 4) * one, 2)[1][0]", 6.0),
        ],
    );
}

#[test]
fn sign_is_an_integer() {
    assert_values(
        "",
        &[
            ("sign(3 * one) / 2", 0.0),
            ("sign(-2.5 * one)", -1.0),
            ("sign(float3(0, -one, 2)).y * 0.5", -0.5),
            ("sign(0 * one)", 0.0),
        ],
    );
}

#[test]
fn intrinsics_that_are_refused_as_they_come() {
    assert_values(
        "float noise(float3 at) { return at.y; }",
        &[
            ("isnan(asfloat(0x7fc00000 * (uint)one))", 1.0),
            ("any(isnan(float3(1, 2, one)))", 0.0),
            ("isinf(asfloat(0x7f800000 * (uint)one)) && isfinite(one)", 1.0),
            ("float far = 1.0 / 0.0; min(far, 3 * one)", 3.0),
            ("float whole; float part = modf(-2.25 * one, whole); whole * 10 + part", -20.25),
            ("float exponent; float part = frexp(12 * one, exponent); exponent + part", 4.75),
            ("ldexp(3 * one, 2)", 12.0),
            ("select(float2(0, 1) < one, float2(2, 3), 4).y", 4.0),
            ("noise(float3(1, 2, 3))", 2.0),
            ("unsigned int big = 0xfffffffe; unsigned int2 two = big; two.y >> 31", 1.0),
            ("any(one) + all(one - 1)", 1.0),
            (
                "countbits((uint)(7 * one)) + firstbithigh((uint)(8 * one)) + firstbitlow((uint)(4 * one))",
                8.0,
            ),
            ("reversebits((uint)one) == 0x80000000", 1.0),
        ],
    );
}

#[test]
fn the_everyday_intrinsics_mean_what_they_do_in_directx() {
    assert_values(
        "",
        &[
            ("frac(-1.25 * one)", 0.75),
            ("round(2.5 * one) + round(3.5 * one)", 6.0),
            ("trunc(-1.7 * one) + (int)(-1.7 * one)", -2.0),
            ("lerp(float3(0, 0, 0), 4, 0.25 * one).z", 1.0),
            ("step(1, one) + smoothstep(0, 2, one)", 1.5),
            ("smoothstep(1, 0, 0.25 * one)", 0.84375),
            ("smoothstep(2.0, 0.0, 0.5)", 0.84375),
            ("rcp(4 * one) + rsqrt(4 * one) + log10(100 * one) + mad(one, 2, 3)", 7.75),
            ("atan2(one, 0)", std::f32::consts::FRAC_PI_2),
            ("f16tof32(f32tof16(1.5 * one))", 1.5),
            ("saturate(float4(-1, 2, 0.5, one)).y + clamp(5, 0, 3)", 4.0),
            ("dot(int2(1, 2), int2(3, (int)one)) + dot(one, 2)", 7.0),
            ("length(-3 * one) + distance(one, 3) + normalize(float2(-2, 0) * one).x", 4.0),
            ("cross(float3(one, 0, 0), float3(0, 1, 0)).z", 1.0),
            (
                "reflect(float2(1, -one), float2(0, 1)).y + refract(float3(0, -one, 0), float3(0, 1, 0), 0.5).y",
                0.0,
            ),
            (
                "pow(float2(-2, 1) * one, 3.0f).x + pow(pow(one - 3, 2), 2) + pow(4 * one, 0.5)",
                10.0,
            ),
            ("pow(2 * one, 3) + pow(-2 * one, 2)", 12.0),
            ("lit(one, 0.5, 2).z + dst(float4(1, 2, 3, 4), float4(1, 2, 3, 4) * one).y", 4.25),
            ("(int)(-7 * one) / 2 + ((int)(-8 * one) >> 1)", -7.0),
            ("(1u << (uint)(33 * one))", 2.0),
            ("abs((int)-one) + max(1, 2.5) + min((uint)one, 3)", 4.5),
            ("float3 v = float3(1, 2, 3) * one; v.zx = v.xy; v.x * 10 + v.z", 21.0),
            ("float3 v = float4(1, 2, 3, 4) * one; float x = v; x + v.z", 4.0),
            ("float2 v = (float2(1, 3) * one > 2) ? 10 : 20; v.x + v.y", 30.0),
            ("bool2 both = float2(1, 0) * one && float2(1, 1); both.x + both.y", 1.0),
            ("bool a = one > 0, b = a; a ^= b; b |= a; b &= true; a * 2 + b", 1.0),
            ("one.xxx.z + (2).xx.y + 0.5.xxx.x", 3.5),
            ("half3 h = 1.5h; min16float m = 2; fixed f = 1; h.x + m + f", 4.5),
            ("vector<float, 3> v = 2; matrix<float, 2, 2> m = 3; v.z + m[1][1]", 5.0),
        ],
    );
}

#[test]
fn constant_powers_and_division_by_zero_are_as_in_directx() {
    assert_values(
        "static const float K = 5; uint none; // @range(0, 1)",
        &[
            ("pow(-2 * one, K)", -32.0),
            ("pow(-2 * one, 2 + 3)", -32.0),
            ("pow(-2 * one, -2)", 0.25),
            (
                "pow(float3(1, -3, 0) * one, 0).y + pow(float2(1, -one), 21).y + pow((int)(-3 * one), 2)",
                9.0,
            ),
            ("7u / none == 0xffffffff && 7u % none == 0xffffffff", 1.0),
            ("uint2 q = uint2(8, 8) / uint2(none, 2); (q.x == 0xffffffff) + q.y", 5.0),
            ("int i = none; int a[2] = { 4, 4 }; a[i++] *= 0.5; a[0] * 10 + i", 21.0),
            ("uint a[2] = { 0, 16777217u }; a[max(none, 1u)] += thread.y; a[1] - 16777210u", 7.0),
            (
                "int a[2] = { 0, -16777217 }; a[max(none, 1u)] -= min((int)none, 0); a[1] + 16777210",
                -7.0,
            ),
            (
                "uint a[2] = { 0, 0x10001u }; a[max(none, 1u)] *= 0x10001u + thread.y; a[1]",
                131073.0,
            ),
            ("int a[2] = { 0, 4 }; a[max(none, 1u)] += one > 0; a[1]", 5.0),
            (
                "int2 a[2] = { 0, 0, 1, 16777217 }; a[max(none, 1u)] += min((int)none, 0); a[1].y - 16777210",
                7.0,
            ),
            ("int2 a[2] = { 0, 0, 4, 6 }; a[max(none, 1u)] *= 0.5 * one; a[1].y", 3.0),
        ],
    );
}

#[test]
fn an_intrinsics_arguments_are_brought_to_one_type() {
    assert_values(
        "float3 lerp(float3 from) { return from * 2; }",
        &[
            ("normalize(-3 * one) + normalize(int2(0, 5)).y * 10", 9.0),
            ("lerp(float4(0, 0, 4, 9), float3(2, 2, 8) * one, 0.5).z + lerp(one.xxx).x", 8.0),
            (
                "cross(float4(one, 0, 0, 7), float3(0, 1, 0)).z + dot(float4(1, 2, 3, 4), float3(1, 1, one))",
                7.0,
            ),
            ("max(thread.x, -1.5) + clamp(thread.y, 2, 5) + abs(thread.x)", 8.0),
            (
                "length(int2(3, 4)) + distance(thread.xyz, float4(4, 0, 2, 9)) + floor(thread.y)",
                7.0,
            ),
            ("(float3(1, 2, 3) * float4(2, 2, 2 * one, 2)).z", 6.0),
            ("bool a = one > 0; (a + a) * 10 - (-a) + (a > false)", 22.0),
            (
                "float x = 1; x += float3(2, 5, 5) * one; float2 v = 1; v *= float4(3, 4, 5, 6); x + v.y",
                7.0,
            ),
            ("and(one > 0, false) + or(one > 0, false) * 2", 2.0),
            ("int n = 10; n *= half(0.25) * sqrt(4 * one); n", 5.0),
        ],
    );
}

#[test]
fn each_thread_is_a_wave_of_its_own() {
    assert_values(
        "RWStructuredBuffer<uint> counter;
         uint claim(bool wanted) {
             uint first = 0, count = WaveActiveCountBits(wanted);
             if (WaveIsFirstLane()) InterlockedAdd(counter[0], count, first);
             return WaveReadLaneFirst(first) + WavePrefixCountBits(wanted);
         }",
        &[
            ("claim(true); claim(false); claim(true); claim(true)", 2.0),
            (
                "WaveActiveSum(float2(2, 3) * one).y + WavePrefixSum(7) + WavePrefixProduct(5.0) + WaveActiveMax(-1)",
                3.0,
            ),
            (
                "WaveGetLaneCount() * 10 + WaveGetLaneIndex() + WaveActiveBallot(one > 0).x + WaveActiveAllEqual(one) + WaveActiveAnyTrue(false)",
                12.0,
            ),
        ],
    );
}

#[test]
fn a_bool_counts_as_an_int() {
    assert_values(
        "",
        &[
            ("bool b = one > 0; ((b << 2u) - 5) < 0", 1.0),
            ("bool alive = true; alive *= one > 0; alive", 1.0),
            ("bool alive = true; alive *= one < 0; alive", 0.0),
            ("bool c = one > 0; c += c; c", 1.0),
            ("bool2 c = one > 0; c -= bool2(true, false); c.x * 10 + c.y", 1.0),
        ],
    );
}

#[test]
fn a_literal_takes_a_swizzle_and_any_suffix() {
    assert_values(
        "",
        &[
            ("1.xxx.z + 2..xx.y + 3.f.rr.g + 4u.xx.y", 10.0),
            ("float3 v = 0.xxx; v.z + 1", 1.0),
            ("0.5L * one + 1e1l + 2L", 12.5),
        ],
    );
}

#[test]
fn an_integer_may_be_divided_by_a_constant_zero() {
    assert_values(
        "static const uint N = 0; static const int2 K = int2(2, 0);",
        &[
            ("uint u = 7 * one; if (N > 0) u %= N; u", 7.0),
            ("uint u = 7 * one; N > 0 ? u / N : 1", 1.0),
            ("int i = 7 * one; if (K.y != 0) i = i / K.y + i % K.y; (i / K).x", 3.0),
            ("uint u = 7 * one; u / N == 0xffffffff && (u.xx % N).y == 0xffffffff", 1.0),
            ("int i = 7 * one; i / K.y == 7 / K.y && i % K.y == 7 % K.y", 1.0),
            ("float a[K.y > 0 ? 8 % K.y : 2] = { 1, 2 }; a[1]", 2.0),
            ("7u / N == 0xffffffff && 7u % N == 0xffffffff", 1.0),
        ],
    );
}

#[test]
fn the_geometric_intrinsics_take_scalars() {
    assert_values(
        "",
        &[
            ("reflect(3 * one, 1)", -3.0),
            ("faceforward(2, one, 1)", -2.0),
            ("refract(-one, 1, 0.5)", -1.0),
        ],
    );
}

#[test]
fn an_expression_may_have_hundreds_of_terms() {
    let sum = format!("{}one", "one + ".repeat(499));
    let choices: String = (0..250).map(|at| format!("240 * one == {at} ? {at} : ")).collect();
    assert_values("", &[(&sum, 500.0), (&format!("{choices} -1"), 240.0)]);
}

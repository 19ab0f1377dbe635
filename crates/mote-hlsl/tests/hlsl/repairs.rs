//! HLSL that glslang or naga get wrong or refuse. Each test runs it on the GPU and checks the number.

use crate::play::Play;

/// Runs each case's statements, whose last is the value, in a thread of its own.
/// `one` is a uniform, so that what it enters into is worked out by the GPU and not the compiler.
#[track_caller]
pub fn assert_values(declarations: &str, cases: &[(&str, f32)]) {
    let body = cases.iter().enumerate().map(|(index, (case, _))| {
        let (before, value) = case.rsplit_once(';').unwrap_or(("", case));
        format!("if (thread.x == {index}) {{ {before}; results[{index}].position.x = (float)({value}); }}\n")
    });
    let source = format!(
        "struct Result {{ float3 position; }};\nRWStructuredBuffer<Result> results;\nfloat one = 1;\n{declarations}\n\
         [numthreads(1, 1, 1)] void Main(uint3 thread : SV_DispatchThreadID) {{\n{}}}",
        body.collect::<String>()
    );
    // These textures are left white on purpose. Saying so spares them the warning that they have no image.
    let blank =
        [("Texture2D white", "white"), ("sampler2D old", "old"), ("TEXTURE2D(_White)", "_White")];
    let blank = blank.iter().filter(|(declaration, _)| declarations.contains(declaration));
    let values: String = blank.map(|(_, name)| format!("{name:?}: \"\", ")).collect();
    let emitter = format!(
        r#"Emitter(full_kernel: FullKernel(file: "test.hlsl", capacity: 64, dead_list: [], ping_pong: [], start: {{}}, values: {{{values}}},
            passes: [Pass(entry: "Main", threads: Exactly({}), when: AtReset)],
            particles: Particles(buffer: "results", life: "", age: "", velocity: "", color: "", size: "")))"#,
        cases.len()
    );
    let particles = Play::new(&emitter, &[("test.hlsl", &source)]).at(0.0);
    let found = |index: usize| {
        particles.iter().find(|it| it.id == index as u64).map_or(f32::NAN, |it| it.position.x)
    };
    let wrong =
        cases.iter().enumerate().map(|(index, &(case, wanted))| (case, wanted, found(index)));
    let wrong: Vec<_> = wrong
        .filter(|(_, wanted, found)| found.is_nan() || (wanted - found).abs() > 1e-3)
        .collect();
    assert!(wrong.is_empty(), "(case, wanted, found): {wrong:#?}");
}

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
fn uniforms_read_back_however_they_are_packed() {
    assert_values(
        "cbuffer A : register(b0) { float a = 1; float3 b = float3(2, 3, 4); float c = 5; float2x2 m = { 6, 7, 8, 9 }; };
         cbuffer B : register(b0) { float d : packoffset(c1.y) = 10; float list[3] = { 11, 12, 13 }; bool on = true; int n = -14; }
         struct Settings { float3 v; float w; }; // @default(0)
         ConstantBuffer<Settings> settings : register(b2);
         uniform uint4 bits = uint4(1, 2, 3, 15);",
        &[
            ("a", 1.0), ("b.x", 2.0), ("b.z", 4.0), ("c", 5.0), ("m[1][0]", 8.0), ("d", 10.0), ("list[thread.x - 4]", 13.0),
            ("on ? n : 0", -14.0), ("settings.w", 0.0), ("bits.w", 15.0),
        ],
    );
}

#[test]
fn buffers_hold_what_was_stored_however_they_are_packed() {
    assert_values(
        "struct Tight { float3 pos; float3 vel; float life; uint seed; float2x2 m; bool on; float list[3]; };
         RWStructuredBuffer<Tight> tight : register(u0); StructuredBuffer<float> zeros : register(t0);
         RWBuffer<float4> typed : register(u0); Buffer<uint> none; StructuredBuffer<float3> points;
         static const int TWO = 2; struct Pair { Tight both[TWO]; half3 a, b[2]; }; StructuredBuffer<Pair> pairs;",
        &[
            ("tight[0].vel = float3(1, 2, 3); tight[0].life = 4; tight[1].pos = 9; tight[0].vel.z + tight[0].life", 7.0),
            ("Tight t = (Tight)0; t.m = float2x2(1, 2, 3, 4); t.on = true; t.list[2] = 5; tight[2] = t; Tight u = tight[2]; u.on * u.m[0][1] * u.list[2]", 10.0),
            ("typed[3] = float4(1, 2, 3, 4); typed[3].w + zeros[1] + none[0]", 4.0),
            ("uint count, stride; tight.GetDimensions(count, stride); count", 64.0),
            ("uint count, stride; tight.GetDimensions(count, stride); stride", 64.0),
            ("uint2 size; points.GetDimensions(size.x, size.y); size.y", 12.0),
            ("uint count, stride; pairs.GetDimensions(count, stride); stride", 164.0),
            ("float sum = 0; for (uint i = 0; i < points.Length; i++) sum += one; sum", 64.0),
            ("uint count; typed.GetDimensions(count); count", 64.0),
            ("typed[4] = 6; typed.Load(4).y", 6.0),
        ],
    );
}

#[test]
fn byte_address_buffers_and_atomics_mix_signed_and_unsigned() {
    assert_values(
        "RWByteAddressBuffer bytes; RWByteAddressBuffer shared_bytes; RWStructuredBuffer<int> sums; groupshared uint lowest;
         struct Cell { uint count; float weight; }; RWStructuredBuffer<Cell> cells;",
        &[
            ("bytes.Store(4, asuint(2.5)); asfloat(bytes.Load(4))", 2.5),
            ("bytes.Store3(16, uint3(1, 2, 3)); bytes.Load3(16).z + bytes.Load2(16).y", 5.0),
            ("bytes.Store(32, 7); bytes.Load(32)", 7.0),
            ("uint old; shared_bytes.InterlockedAdd(0, 3, old); shared_bytes.InterlockedAdd(0, 4, old); old + shared_bytes.Load(0)", 10.0),
            ("InterlockedAdd(sums[0], -2); InterlockedMax(sums[0], -1); sums[0]", -1.0),
            ("int old; InterlockedCompareExchange(sums[1], 0, 5, old); InterlockedExchange(sums[1], 6, old); old", 5.0),
            ("lowest = 9; InterlockedMin(lowest, 4); lowest", 4.0),
            ("InterlockedAdd(cells[0].count, 2); cells[0].weight = 0.5; cells[0].count + cells[0].weight", 2.5),
            ("InterlockedCompareStore(sums[2], 0, 8); sums[2]", 8.0),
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
fn control_flow_keeps_its_meaning() {
    assert_values(
        "float choose(int which) { switch (which) { case 0: case 1: return 10; case 2: default: return 20; case 3: { if (one > 0) return 30; break; } } return 40; }
         float sum(float list[3], int count = 3) { float total = 0; for (int i = 0; i < count; i++) total += list[i]; return total; }
         void swap(inout float a, inout float b) { float c = a; a = b; b = c; }
         float twice(float x) { x *= 2; return x; } float twice(float2 x) { return x.y * 2; }
         struct Ball { float radius; float across() { return radius * 2; } };
         typedef float3 vec3; namespace Maths { float halve(float x) { return x / 2; } }
         static const int TABLE[4] = { 5, 6, 7, 8 };",
        &[
            ("choose(one) + choose(2 * one) + choose(3 * one) + choose(9 * one)", 80.0),
            ("float x = 0; switch ((int)(5 * one)) { case 1: x = 1; break; default: x = 2; break; }; x", 2.0),
            ("float list[3] = { 1, 2, one }; sum(list) + sum(list, 1)", 5.0),
            ("float2 v = float2(1, 2); swap(v.x, v.y); v.x", 2.0),
            ("float x = one; twice(x) + x + twice(float2(0, 2))", 7.0),
            ("int n = 0; do { n++; if (n == 2) continue; } while (n < 4 * one); n", 4.0),
            ("int n = 0; [loop] while (true) { [branch] if (++n > 2 * one) break; }; n", 3.0),
            ("Ball ball = { 2 * one }; ball.across()", 4.0),
            ("vec3 v = (vec3)one; Maths::halve(v.y)", 0.5),
            ("TABLE[(int)(2 * one)]", 7.0),
            ("float total = 0; for (int i = 0, j = 3; i < j; i++, j--) total += one; total", 2.0),
        ],
    );
}

#[test]
fn code_for_other_stages_and_tools_is_passed_over() {
    assert_values(
        r#"float Speed < string UIName = "Speed"; float UIMin = 0; > = 2;
         Texture3D volume; RWTexture2D<float4> target; SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
         struct Corner { float4 place : SV_Position; };
         float slope(float x) { return ddx(x); }
         [maxvertexcount(3)] void Expand(point Corner from[1], inout TriangleStream<Corner> to) { to.Append(from[0]); }
         float4 Shade(Corner at) : SV_Target { return volume.Sample(smooth, slope(at.place.x)); }
         technique11 Draw { pass First { SetPixelShader(CompileShader(ps_5_0, Shade())); } }
         float side(float x) { if (x > 0) return 1; else if (x <= 0) return -1; }"#,
        &[("Speed", 2.0), ("side(-one)", -1.0)],
    );
}

#[test]
fn each_thread_may_write_its_own_copy_of_a_global() {
    assert_values(
        "uint state = 5; uint next() { return ++state; }",
        &[("next(); next()", 7.0), ("next()", 6.0)],
    );
}

#[test]
fn statics_are_initialised_before_a_hook_runs() {
    let source = "float scale = 3; static const float3 UP = float3(0, 1, 0); static float twice = scale * 2; static int calls = 1;
        void spawn(inout Particle p, Context ctx) { p.position = UP * twice; }
        void update(inout Particle p, Context ctx) { p.position.x = twice + calls++; }";
    let emitter =
        r#"Emitter(emission: [Burst(count: 1)], speed: 0, kernels: [Kernel(file: "test.hlsl")])"#;
    assert_eq!(
        Play::new(emitter, &[("test.hlsl", source)]).at(0.5)[0].position.to_array(),
        [7.0, 6.0, 0.0]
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
fn a_macro_that_names_itself_expands_once_however_it_is_passed() {
    assert_values(
        "static const int W = 1;\n#define W (W + 1)\n#define ID(x) x\n#define pow(a, b) pow(-a, b)",
        &[("W", 2.0), ("ID(W)", 2.0), ("ID(ID(W) * W)", 4.0), ("ID(pow(2 * one, 3))", -8.0)],
    );
}

#[test]
fn out_of_range_reads_give_zero_and_writes_nothing() {
    assert_values(
        "struct P { float3 at; float w; }; RWStructuredBuffer<P> all; RWStructuredBuffer<uint> sums; RWByteAddressBuffer bytes; Texture2D white;",
        &[
            (
                "all[63].w = 1; all[thread.x + 64].w = 9; all[thread.x + 65].w = 9; P p = all[thread.x + 64]; p.w + all[63].w + all[thread.x - 9].w",
                1.0,
            ),
            ("InterlockedAdd(sums[thread.x + 99], 3); sums[63] + sums[thread.x + 99]", 0.0),
            ("bytes.Store(256, 7); bytes.Load(252) + bytes.Load3((thread.x * 32) << 2).x", 0.0),
            (
                "white.Load(int3(thread.x, 500, 0)).x + white[thread.xx].x + white[thread.yy].x + white.Load(int3(0, 0, 3)).x",
                1.0,
            ),
        ],
    );
}

#[test]
fn scopes_and_types_that_glslang_lacks() {
    assert_values(
        "namespace Fx { static const float GAP = 2; struct Dot { float GAP; }; namespace Deep { float gap() { return GAP; } } }
         namespace Open { float three() { return 3; } } using namespace Open;
         enum Mode { Calm, Wild = 5, Wilder, }; enum class Side : uint { Left, Right };
         half twice(half v) { return 0; } float twice(float v) { return v + v; }
         float Main(float a, float b) { return a + b; }
         template<typename T> T unused(T v) { return v; }",
        &[
            ("Fx::Dot d; d.GAP = Fx::GAP; d.GAP + Fx::Deep::gap() + three()", 7.0),
            ("Mode m = Wilder; m + Mode::Calm + (int)Side::Right", 7.0),
            ("twice((half)one) + Main(1, one)", 4.0),
            ("float32_t3 v = one; uint32_t n = 2; double d = 0.5; float fixed = 1; v.z + n + d + fixed", 4.5),
            ("float s = 0; [unroll] for (int k = 0; k < 2; k++) s++; for (k = k; k < 5; k++) s++; s + k", 10.0),
            ("int j = 7; for (int j = 0; j < 2; j++) {}; j", 7.0),
            ("float x = 0; switch (one) { case 0: x = 9; case 1: x += 1; case 2: { x += 2; break; } default: x = 9; }; x", 3.0),
            ("float4x4 m = 0; m._m03_m13_m23 = float3(1, 2, 3) * one; m._m03_m13 += 1; m[1][3] + m[2][3]", 6.0),
        ],
    );
}

#[test]
fn resources_as_parameters_and_structs_with_atomics() {
    assert_values(
        "void put(RWStructuredBuffer<float> to, uint at, float v) { to[at] = v; }
         void twice(RWStructuredBuffer<float> to, float v) { put(to, 0, v); put(to, 1, v); }
         void twice(RWStructuredBuffer<int> to, float v) {}
         RWStructuredBuffer<float> first, second; Texture2D white; SamplerState filters[2]; sampler2D old;
         float red(Texture2D from, SamplerState how) { return from.SampleLevel(how, 0.5, 0).r; }
         struct Cell { float3 at; int bumps; }; RWStructuredBuffer<Cell> cells;",
        &[
            ("twice(first, 2); twice(second, 3); first[1] * second[0]", 6.0),
            ("red(white, filters[1]) + tex2Dlod(old, float4(0, 0, 0, 0)).g + white.Length.y", 3.0),
            ("Cell c = { float3(1, 2, 3), 4 }; cells[1] = c; InterlockedAdd(cells[1].bumps, 1); Cell d = cells[1]; d.bumps + d.at.z", 8.0),
        ],
    );
}

#[test]
fn unitys_includes_have_stand_ins() {
    assert_values(
        r#"#include "UnityCG.cginc"
        #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"
        #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
        #pragma kernel Main;
        TEXTURE2D(_White); SAMPLER(sampler_White);"#,
        &[
            (
                "real3 v = SafeNormalize(real3(0, 2, 0) * one); v.y + Sq(3 * one) + Max3(1, 2, 3) + DegToRad(180) / PI",
                14.0,
            ),
            (
                "SAMPLE_TEXTURE2D_LOD(_White, sampler_White, 0.5, 0).r + LOAD_TEXTURE2D(_White, uint2(0, 0)).r",
                2.0,
            ),
            ("dot(HsvToRgb(RgbToHsv(float3(0.2, 0.9, 0.4) * one)), float3(1, 10, 100))", 49.2),
            ("Hash(thread.x) < 1 && Hash(1) != Hash(2)", 1.0),
            ("dot(LinearToGammaSpace(float3(0.214041, 0.001, -1) * one), 1)", 0.51292),
            ("GammaToLinearSpace(0.5 * one.xxx).g", 0.214041),
        ],
    );
}

#[test]
fn a_vector_variable_gives_its_first_component_to_a_scalar_parameter() {
    assert_values(
        "float sum(float2 a, uint b, float c) { return a.y + b + c; }",
        &[("float2 v = float2(2.5, 10) * one; float c = 100; sum(v, v, c)", 112.0)],
    );
}

//! Each argument is evaluated once, and before the call has any effect.

use crate::values::assert_values;

#[test]
fn a_vector_store_reads_its_value_before_it_writes() {
    assert_values(
        "RWByteAddressBuffer bytes;
         void flip(RWByteAddressBuffer to, uint i) { to.Store<float2>(i * 8, to.Load<float2>(i * 8).yx); }",
        &[
            ("bytes.Store2(0, uint2(1, 2)); bytes.Store2(0, bytes.Load2(0).yx); dot(bytes.Load2(0), uint2(10, 1))", 21.0),
            (
                "bytes.Store3(16, asuint(float3(0, 3, 4))); bytes.Store3(16, asuint(normalize(asfloat(bytes.Load3(16))))); asfloat(bytes.Load(24))",
                0.8,
            ),
            ("bytes.Store4(32, uint4(1, 2, 3, 4)); bytes.Store4(36, bytes.Load4(32)); bytes.Load(48)", 4.0),
            ("bytes.Store<float2>(64, float2(1, 2)); flip(bytes, 8); bytes.Load<float>(68)", 1.0),
        ],
    );
}

#[test]
fn halves_may_be_packed_to_any_depth() {
    let nested = format!("{}one.xxxx{}.w", "f16tof32(f32tof16(".repeat(12), "))".repeat(12));
    assert_values("", &[(&nested, 1.0)]);
}

/// Asserts that each statement evaluates each of its `@`, a float with a side effect, once.
#[track_caller]
fn assert_evaluated_once(declarations: &str, statements: &[String]) {
    let case = |statement: &String| {
        let code = statement.replace('@', "next(calls)");
        (format!("uint calls = 0; {code}; calls"), statement.matches('@').count() as f32)
    };
    let cases: Vec<_> = statements.iter().map(case).collect();
    let declarations =
        format!("float next(inout uint calls) {{ calls++; return 0; }} {declarations}");
    for batch in cases.chunks(64) {
        let batch: Vec<_> = batch.iter().map(|(code, count)| (&**code, *count)).collect();
        assert_values(&declarations, &batch);
    }
}

#[test]
fn an_intrinsic_evaluates_each_argument_once() {
    // `#` stands for an argument of each of the shapes in turn.
    let any_shape = [
        (
            "abs acos all any asfloat asin asint asuint atan ceil cos cosh degrees exp exp2 f32tof16 floor frac \
             isfinite isinf isnan length log log10 log2 normalize radians rcp round rsqrt saturate sign sin sinh \
             sqrt tan tanh trunc WaveActiveAllEqual WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum \
             WavePrefixProduct WavePrefixSum WaveReadLaneFirst",
            "#",
        ),
        (
            "countbits f16tof32 firstbithigh firstbitlow reversebits WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor",
            "asuint(#)",
        ),
        ("and atan2 distance dot fmod ldexp max min mul or pow reflect step", "#, #"),
        ("clamp faceforward lerp mad select smoothstep", "#, #, #"),
        ("refract", "#, #, @"),
        ("pow", "#, 3"),
        ("WaveReadLaneAt", "#, @"),
    ];
    let one_shape = [
        ("cross", "@.xxx, @.xxx"),
        ("dst", "@.xxxx, @.xxxx"),
        ("lit", "@, @, @"),
        ("D3DCOLORtoUBYTE4", "@.xxxx"),
        ("abs any determinant transpose", "(float2x2)@"),
        ("max mul", "(float2x2)@, (float2x2)@"),
        ("mul", "@.xx, (float2x2)@"),
        (
            "NonUniformResourceIndex WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot WaveActiveCountBits WavePrefixCountBits",
            "@",
        ),
        ("frexp modf", "@, floats[@]"),
        ("sincos", "@, floats[@], floats[@]"),
        (
            "InterlockedAdd InterlockedAnd InterlockedMax InterlockedMin InterlockedOr InterlockedXor",
            "sums[@], @",
        ),
        ("InterlockedAdd InterlockedExchange", "sums[@], @, words[@]"),
        ("InterlockedCompareStore", "sums[@], @, @"),
        ("InterlockedCompareExchange", "sums[@], @, @, words[@]"),
    ];
    let shaped = |shape| any_shape.map(|(names, list)| (names, list.replace('#', shape)));
    let all = [&shaped("@")[..], &shaped("@.xxx"), &one_shape.map(|it| (it.0, it.1.to_owned()))];
    let calls = |(names, list): (&'static str, String)| {
        names.split(' ').map(move |name| format!("{name}({list})"))
    };
    assert_evaluated_once(
        "static float floats[1]; static uint words[1]; RWStructuredBuffer<uint> sums;",
        &all.concat().into_iter().flat_map(calls).collect::<Vec<_>>(),
    );
}

#[test]
fn a_buffers_method_evaluates_each_argument_once() {
    let statements = "bytes.Load(@); bytes.Load2(@); bytes.Load3(@); bytes.Load4(@); bytes.Load<float3>(@); \
        bytes.Load<Pair>(@); bytes.Store(@, @); bytes.Store2(@, @.xx); bytes.Store3(@, @); bytes.Store4(@, @.xxxx); \
        bytes.Store<float3>(@, @); bytes.Store<Pair>(@, (Pair)@); bytes.GetDimensions(words[@]); \
        sums.InterlockedAdd(@, @); sums.InterlockedMax(@, @, words[@]); sums.InterlockedExchange(@, @, words[@]); \
        sums.InterlockedCompareExchange(@, @, @, words[@]); sums.InterlockedCompareStore(@, @, @); \
        pairs.Load(@); pairs[@] = (Pair)@; pairs[@].a += @; pairs.GetDimensions(words[@], words[@]); list.Append(@)";
    assert_evaluated_once(
        "struct Pair { float2 a, b; }; static uint words[1]; RWByteAddressBuffer bytes, sums;
         RWStructuredBuffer<Pair> pairs; AppendStructuredBuffer<float3> list;",
        &statements.split("; ").map(str::to_owned).collect::<Vec<_>>(),
    );
}

#[test]
fn a_textures_method_evaluates_each_argument_once() {
    let statements = "white.Load(int3(@, 0, 0)); white.Load(@.xxx, int2(1, 1)); white[@.xx]; white.mips[@][@.xx]; \
        white.Sample(how, @.xx); white.SampleLevel(how, @.xx, @); white.SampleGrad(how, @.xx, @.xx, @.xx); \
        white.Gather(how, @.xx); white.GatherGreen(how, @.xx); white.GetDimensions(words[@], words[@]); \
        white.GetDimensions((uint)@, words[@], words[@], words[@]); tex2D(old, @.xx); tex2Dlod(old, @.xxxx); \
        tex3D(volume, @.xxx); tex3Dlod(volume, @.xxxx); volume.Load(@.xxxx); row.Load(@.xx); row.SampleLevel(how, @, @); \
        slices.Load(@.xxxx); slices.SampleLevel(how, @.xxx, @); cube.SampleLevel(how, @.xxx, @); samples.Load(@.xx, @); \
        target[@.xx] = @; target[@.xx] += @; target[@.xx].xy = @; target.Load(@.xx)";
    assert_evaluated_once(
        "static uint words[1]; SamplerState how; Texture2D white; sampler2D old; Texture3D volume; Texture1D row;
         Texture2DArray slices; TextureCube cube; Texture2DMS<float4> samples; RWTexture2D<float4> target;",
        &statements.split("; ").map(str::to_owned).collect::<Vec<_>>(),
    );
}

#[test]
fn both_sides_of_a_choice_or_a_logical_operator_are_evaluated() {
    let statements =
        ["float x = one > 0 ? @ : @", "bool b = one < 0 && @", "bool b = one > 0 || @"];
    assert_evaluated_once("", &statements.map(str::to_owned));
}

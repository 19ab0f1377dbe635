//! Uniforms, buffers and textures, however they are declared and reached.

use crate::{
    play::{Play, assert_near},
    values::assert_values,
};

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
fn each_thread_may_write_its_own_copy_of_a_global() {
    assert_values(
        "uint state = 5; uint next() { return ++state; }",
        &[("next(); next()", 7.0), ("next()", 6.0)],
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
fn a_resource_may_come_from_a_heap_an_array_or_a_local_variable() {
    assert_values(
        "RWStructuredBuffer<float> both[2]; RWStructuredBuffer<float> plain; uint slot; static RWStructuredBuffer<float> named = plain; Texture2D white;
         SamplerState smooth() { return SamplerDescriptorHeap[0]; }
         void put(float x) { RWStructuredBuffer<float> heaped = ResourceDescriptorHeap[slot]; heaped[1] = x; }",
        &[
            ("both[0][0] = 2; both[1][0] = 3; both[0][0] * 10 + both[1][0]", 23.0),
            ("put(5); RWStructuredBuffer<float> same = ResourceDescriptorHeap[NonUniformResourceIndex(slot)]; same[1]", 5.0),
            ("RWStructuredBuffer<float> other = plain; other[2] = 4; named[2]", 4.0),
            ("Texture2D image = white; image.SampleLevel(smooth(), float3(0, 0, 0), 0).r", 1.0),
        ],
    );
}

#[test]
fn the_arguments_of_a_resources_methods_are_converted() {
    assert_values(
        "RWStructuredBuffer<float> cells; RWByteAddressBuffer bytes; RWStructuredBuffer<uint> sums; Texture2D white; groupshared uint4 bins[2]; groupshared int2 pair;",
        &[
            ("cells[thread] = 3; cells[0.5 * one]", 3.0),
            ("bytes.Store2(0, 7); bytes.Load(4) * white.mips[0][thread.yz].g", 7.0),
            ("InterlockedAdd(sums[0], 2.5 * one); InterlockedOr(sums[0], one > 0); sums[0]", 3.0),
            (
                "int width; float height; uint levels; white.GetDimensions(0, width, height, levels); width + height + levels",
                3.0,
            ),
            ("bins[1] = uint4(1, 2, 3, 4); InterlockedAdd(bins[1].b, 5); dot(bins[1], 1)", 15.0),
            ("pair = 1; InterlockedMin(pair.y, -2); pair.x + pair.y", -1.0),
        ],
    );
}

#[test]
fn a_constant_buffer_is_named_before_its_members_where_they_would_clash() {
    let source = "struct Ball { float size; }; struct Box { float size, depth; };
        ConstantBuffer<Ball> Ball; ConstantBuffer<Box> box; RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) { positions[id] = float3(Ball.size, box.size, box.depth); }";
    let emitter = r#"Emitter(full_kernel: FullKernel(file: "k.csh", capacity: 1, values: {"size": 1, "box.size": 2, "box.depth": 3}))"#;
    assert_near(Play::new(emitter, &[("k.csh", source)]).at(0.1)[0].position, [1.0, 2.0, 3.0]);
}

#[test]
fn a_comparison_sampler_tells_whether_the_reference_is_at_most_the_sample() {
    crate::values::assert_values(
        "Texture2D white; SamplerComparisonState how; float lit(Texture2D map, SamplerComparisonState own, float z) { return map.SampleCmp(own, 0.5, z); }",
        &[
            ("white.SampleCmpLevelZero(how, float2(0.5, 0.5), one * 0.9) * 3", 3.0),
            ("2 - white.SampleCmpLevelZero(how, float2(0.5, 0.5), one + 0.1, int2(1, 0))", 2.0),
            ("lit(white, how, one)", 1.0),
            ("dot(white.GatherCmp(how, float2(0.5, 0.5), one * 0.5), 1)", 4.0),
        ],
    );
}

#[test]
fn overloads_that_differ_only_in_a_textures_elements_take_any_other() {
    crate::values::assert_values(
        "Texture2D white; float first(Texture2D<float2> map, int at) { return map[at.xx].x; } float first(Texture2D<float3> map, int at) { return map[at.xx].x; }",
        &[("first(white, 0) * one", 1.0)],
    );
}

//! What DXC, Unreal and host programs add to Shader Model 5.

use glam::Vec3;
use mote_effect::{FullKernel, Start};

use crate::{
    compile, compiler,
    host::play,
    play::{Play, assert_near},
    values::assert_values,
};

#[test]
fn a_byte_address_buffer_loads_and_stores_any_type() {
    assert_values(
        "struct Pair { float3 a; int b[2]; }; RWByteAddressBuffer mixed, pairs; RWByteAddressBuffer offset : register(u2);",
        &[
            (
                "mixed.Store<float3>(4, float3(1, 2, 3) * one); mixed.Load<float>(8) + mixed.Load<float2>(8).y",
                5.0,
            ),
            (
                "mixed.Store<int>(32, -3); mixed.Store<uint2>(36, 4); mixed.Load<int2>(32).x * (int)mixed.Load(40)",
                -12.0,
            ),
            (
                "offset.Store<float2>(4 + 1 * sizeof(float2), float2(5, 6)); offset.Load<float2>(2 * sizeof(float2)).x",
                6.0,
            ),
            (
                "Pair p = { float3(1, 2, 3), { 4, 5 } }; pairs.Store<Pair>(sizeof(Pair) * (thread.x + 1), p); pairs.Load<Pair>(4 * sizeof(Pair)).a.z",
                3.0,
            ),
            (
                "Pair p = { 1, 2, 3, 4, -5 }; mixed.Store<Pair>(64, p); mixed.Load<Pair>(64).b[1] + mixed.Load<float2x2>(64)[1][0]",
                -2.0,
            ),
            ("sizeof(Pair) + sizeof(float4x4) + sizeof(uint)", 88.0),
        ],
    );
}

#[test]
fn a_bit_cast_of_an_integer_constant_keeps_its_bits() {
    assert_values(
        "static const int BACK = -2;",
        &[
            ("asint(0xfffffffd)", -3.0),
            ("asuint(-3) == 0xfffffffd && asuint(7) == 7 && asuint(BACK) == 0xfffffffe", 1.0),
            ("asint(asuint(int2(5, -6))).y", -6.0),
            ("asuint(1.0) == 0x3f800000 && asfloat(0x40000000) == 2", 1.0),
        ],
    );
}

#[test]
fn particles_in_byte_address_buffers_are_started_and_drawn() {
    let source = "ByteAddressBuffer positionsIn; RWByteAddressBuffer positionsOut, velocities; float dt;
        [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) {
            float3 v = velocities.Load<float3>(id * 12);
            velocities.Store<float3>(id * 12, v);
            positionsOut.Store<float3>(id * sizeof(float3), positionsIn.Load<float3>(id * sizeof(float3)) + v * dt);
        }";
    let particles =
        play(source, "speed: 2, shape: Sphere(radius: 3, surface: true)", "capacity: 8").at(1.0);
    assert_eq!(particles.len(), 8);
    particles.iter().for_each(|it| assert_near(it.position, (it.velocity * 2.5).into()));
    assert!((particles[7].position.length() - 5.0).abs() < 1e-3);
}

#[test]
fn a_texture_1d_reads_along_its_image() {
    let source = "Texture1D<float4> ramp; // @raw
        SamplerState linear_clamp;
        float red(Texture1D<float4> from, float at) { return from.SampleLevel(linear_clamp, at, 0).r; }
        void update(inout Particle p, Context ctx) {
            uint width; ramp.GetDimensions(width);
            p.velocity = 0;
            p.position = float3(red(ramp, 0.5), ramp[1].r + 2 * ramp.Load(int2(0, 0)).g, width);
        }";
    let mut play = Play::empty(&crate::play::GPU, &[("k.hlsl", source)]);
    let ramp = image::RgbaImage::from_fn(2, 1, |x, _| {
        image::Rgba([255 * x as u8, 255 - 255 * x as u8, 0, 255])
    });
    ramp.save(play.folder.path().join("ramp.png")).unwrap();
    play.load(r#"Emitter(emission: [Burst(count: 1)], kernels: [Kernel(file: "k.hlsl", values: {"ramp": "ramp.png"})])"#).unwrap();
    let found = play.at(0.1)[0].position;
    assert!(found.abs_diff_eq(Vec3::new(0.5, 3.0, 2.0), 0.01), "{found}");
}

#[test]
fn unreals_includes_have_stand_ins() {
    assert_values(
        "#include \"/Engine/Public/Platform.ush\"\n#include \"/Engine/Private/Common.ush\"",
        &[
            (
                "float s = 0; UNROLL for (int i = 0; i < 2; i++) { BRANCH if (i > 0) s += Pow5(2 * one); }; s",
                32.0,
            ),
            ("Square(float2(3, 4) * one).y + length2(float3(1, 2, 2)) + cos(PI)", 24.0),
        ],
    );
}

#[test]
fn a_group_size_that_the_host_defined_is_assumed_with_a_warning() {
    let source = "RWStructuredBuffer<float3> positions; static const uint DEEP = 2;
        [numthreads(WIDE, (uint)HIGH * 1, DEEP)] void Place(uint id : SV_GroupIndex) { positions[id] = WIDE; }";
    let compiled = compiler().compile_source("k.compute", source);
    assert_eq!(compiled.kernel.unwrap().entries()[0].group_size, [64, 1, 2]);
    let said: Vec<_> = compiled.diagnostics.iter().map(ToString::to_string).collect();
    assert!(
        said[0].starts_with("k.compute:2:21: warning: `WIDE` is not defined, so it is taken as 64"),
        "{said:?}"
    );
    let given = play(source, "", r#"capacity: 8, defines: {"WIDE": "4", "HIGH": "1"}"#).at(0.1);
    assert_near(given[7].position, [4.0; 3]);
}

#[test]
fn settings_and_counts_that_the_host_kept_in_buffers_are_filled() {
    let source = "struct Fish { float3 pos; uint kind; float shoal; uint rocks; };
        struct Kind { float topSpeed; float pullWeight; float dt; float drag; };
        RWStructuredBuffer<Fish> fish; StructuredBuffer<Kind> kinds; StructuredBuffer<uint> rock;
        [numthreads(8, 1, 1)] void Swim(uint id : SV_DispatchThreadID) {
            Kind kind = kinds[fish[id].kind];
            float seen = 0;
            for (int i = 0; i < (int)fish[id].shoal; i++) seen += fish[i].kind + 1;
            for (uint j = 0; j < fish[id].rocks; j++) seen += rock[j] + 100;
            fish[id].pos += float3(kind.topSpeed, seen * kind.pullWeight, kind.drag) * kind.dt;
        }";
    let start = compile("k.compute", source).guessed(&FullKernel::default()).start.unwrap();
    assert_eq!((start.get("shoal"), start.get("rocks")), (Some(&Start::Capacity), None));
    let mut play = play(source, "speed: 3, shape: Sphere(radius: 0)", "capacity: 8");
    let [before, after] = [0.5, 1.5].map(|time| play.at(time)[5].position);
    assert_near(after - before, [3.0, 8.0, 0.0]);
}

#[test]
fn what_a_shared_constant_buffer_holds_for_other_files_is_left_alone() {
    let source = "cbuffer Shared { float4x4 view; float dt; int emitCount; };
        struct Dot { float3 pos; float3 vel; float alive; }; RWStructuredBuffer<Dot> dots;
        [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) {
            if (dots[id].alive == 1) dots[id].pos += dots[id].vel * dt;
        }";
    let inputs = compile("k.compute", source).guessed(&FullKernel::default()).inputs;
    assert_eq!(inputs.keys().collect::<Vec<_>>(), ["dt"]);
    let particles =
        play(source, "lifetime: 3, emission: [Continuous(rate: 10)]", "capacity: 64").at(1.0);
    assert_eq!(particles.len(), 10);
    assert!((particles[0].position.length() - 0.9).abs() < 0.02, "{particles:?}");
}

#[test]
fn a_share_of_life_that_is_counted_down_is_a_timer() {
    let source = "struct Dot { float3 pos; float lifespan; float age; }; RWStructuredBuffer<Dot> dots; float dt;
        [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) {
            float span = dots[id].lifespan, left = dots[id].age;
            dots[id].age = (span * left - dt) / span;
            dots[id].pos.y += dt;
        }";
    let found = compile("k.compute", source).guessed(&FullKernel::default()).particles;
    assert_eq!(
        [found.life, found.age, found.lifetime].map(Option::unwrap),
        ["age", "", "lifespan"]
    );
}

#[test]
fn an_age_and_a_lifetime_in_fourth_components_are_told_by_their_comparison() {
    let source = "struct Dot { float4 pos; float4 vel; }; RWStructuredBuffer<Dot> dots;
        AppendStructuredBuffer<uint> freeList; float dt;
        [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) {
            if (dots[id].vel.w == 0) return;
            dots[id].pos += float4(dots[id].vel.xyz * dt, 0);
            dots[id].pos.w += dt;
            if (dots[id].pos.w >= dots[id].vel.w) { dots[id].vel.w = 0; freeList.Append(id); }
        }";
    let mut play = play(source, "lifetime: 0.55, emission: [Continuous(rate: 10)]", "capacity: 8");
    for (time, alive) in [(0.3, 3), (3.0, 6)] {
        let particles = play.at(time);
        assert_eq!(particles.len(), alive, "at {time} s");
        particles
            .iter()
            .for_each(|it| assert!((it.position.length() - it.age).abs() < 0.02, "{it:?}"));
    }
}

#[test]
fn interlocked_functions_work_on_a_vectors_components() {
    assert_values(
        "RWStructuredBuffer<int3> sums; struct Cell { float mass; uint2 hits; }; RWStructuredBuffer<Cell> cells;",
        &[
            ("InterlockedAdd(sums[0].y, 3); InterlockedAdd(sums[0].y, -5); sums[0].y", -2.0),
            (
                "sums[1] = int3(1, 2, 3); sums[1] *= 2; InterlockedMax(sums[1].x, 4); dot(sums[1], 1)",
                14.0,
            ),
            (
                "int k = 1; InterlockedAdd(sums[3][k++], 3); InterlockedAdd(sums[3][k], 4); dot(sums[3], int3(100, 10, 1))",
                34.0,
            ),
            (
                "uint old; if (one.x > 0) InterlockedExchange(cells[1].hits[(uint)one.x], 6, old); else old = 9; cells[1].hits.y + old",
                6.0,
            ),
            ("sums[2] = 7; int3 all = sums[2]; all.z + sums[2].xy.y", 14.0),
            (
                "cells[0].hits = uint2(1, 2); InterlockedAdd(cells[0].hits.y, 8); Cell c = cells[0]; dot(c.hits, uint2(100, 1))",
                110.0,
            ),
        ],
    );
}

#[test]
fn a_const_result_and_a_computed_vector_for_a_scalar_parameter_are_accepted() {
    assert_values(
        "const float3 twice(const float3 v) { return v * 2; } float less(in float a, float b) { return a - b; }
        RWStructuredBuffer<float2> pairs;",
        &[
            ("const float3 v = twice(one); v.z", 2.0),
            ("pairs[0] = float2(7, 1); less(pairs[0], twice(float3(2, 3, 4)) + 1)", 2.0),
        ],
    );
}

#[test]
fn the_noise_packages_stand_in_has_the_gradient_of_its_noise() {
    assert_values(
        "#include \"Packages/jp.keijiro.noiseshader/Shader/SimplexNoise3D.hlsl\"\nstatic const float3 P = float3(0.3, 1.7, 2.2);",
        &[
            ("abs(ClassicNoise(P)) > 0.01 && SimplexNoiseGrad(P).w == perlin_noise(P)", 1.0),
            (
                "(SimplexNoise(P + float3(0, 0.01, 0)) - SimplexNoise(P - float3(0, 0.01, 0))) / SimplexNoiseGrad(P).y",
                0.02,
            ),
        ],
    );
}

#[test]
fn an_unreal_file_runs_and_unitys_sine_of_the_time_follows_the_clock() {
    let source = "RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) { positions[id] = float3(_SinTime.wz, _CosTime.w); }";
    let emitter = r#"Emitter(full_kernel: FullKernel(file: "k.usf", capacity: 1))"#;
    let found = Play::new(emitter, &[("k.usf", source)]).at(1.0)[0].position;
    assert_near(found, [1f32.sin(), 0.5f32.sin(), 1f32.cos()]);
}

#[test]
fn a_long_constant_table_is_not_copied_for_each_lookup() {
    let numbers: Vec<String> = (0..200).map(|it| (it * 7 % 200).to_string()).collect();
    let table = format!("static const int TABLE[200] = {{ {} }};", numbers.join(", "));
    assert_values(&table, &[("TABLE[TABLE[(int)one + 2]]", 147.0)]);
    let source = format!(
        "{table} RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{ positions[id] = TABLE[TABLE[TABLE[id]]]; }}"
    );
    assert_eq!(compile("k.compute", &source).entries()[0].wgsl.matches("189i, 196i").count(), 1);
}

#[test]
fn an_arrays_values_may_leave_their_inner_braces_out() {
    assert_values(
        "static float ROWS[2][3] = { 1, 2, 3, 4, 5, 6, }; static const int2 STEPS[] = { 1, -2, 3, -4 };",
        &[
            ("ROWS[(int)one][0]", 4.0),
            ("STEPS[(int)one].y", -4.0),
            ("float2 both[2][1] = { 1, 2, 3, 4 }; both[1][0].x", 3.0),
        ],
    );
}

#[test]
fn one_entry_point_may_call_another() {
    let source = "RWStructuredBuffer<float3> positions; float first(float x) { return x; }
        [numthreads(1, 1, 1)] void Rise(uint3 id : SV_DispatchThreadID) { positions[id.x].y += first(float2(1, 5)); }
        [numthreads(1, 1, 1)] void Again(uint3 id : SV_DispatchThreadID) { Rise(id); }";
    assert_near(play(source, "", "capacity: 1").at(0.05)[0].position, [0.0, 6.0, 0.0]);
}

#[test]
fn each_permutation_of_an_unreal_file_is_an_entry_point() {
    let source = "RWStructuredBuffer<float3> positions;
        #if RISE
        [numthreads(1, 1, 1)] void MainCS(uint id : SV_DispatchThreadID) { positions[id].y += RISE; }
        #elif defined(DRIFT)
        [numthreads(1, 1, 1)] void MainCS(uint id : SV_DispatchThreadID) { positions[id].x += 2; }
        #endif";
    let kernel = compile("k.usf", source);
    let names: Vec<_> = kernel.entries().iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["RISE_MainCS", "DRIFT_MainCS"]);
    let passes =
        r#"capacity: 1, passes: [Pass(entry: "RISE_MainCS"), Pass(entry: "DRIFT_MainCS")]"#;
    assert_near(play(source, "", passes).at(0.05)[0].position, [6.0, 3.0, 0.0]);
}

#[test]
fn an_entry_point_may_take_one_id_under_two_names() {
    let source = "RWStructuredBuffer<float3> positions;
        [numthreads(2, 1, 1)] void Go(uint slot : SV_DispatchThreadID, uint3 id : SV_DispatchThreadID, uint3 same : sv_dispatchthreadid) {
            positions[slot] = float3(slot + 1, id.x * 2, same.x * 3 + same.y);
        }";
    let particles = crate::host::play(source, "", "capacity: 4").at(0.1);
    crate::play::assert_near(particles[3].position, [4.0, 6.0, 9.0]);
}

#[test]
fn an_array_length_that_the_host_defined_is_assumed_with_a_warning() {
    let source = "struct Bone { float3 xyz; }; cbuffer Rig { Bone bones[MAX_BONES * 2]; float4 spare[MAX_SPARE]; }; RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Go() { const int N = 2; float two[N] = { 1, 2 }; positions[0] = bones[63].xyz + MAX_BONES * two[1]; }";
    let compiled = crate::compiler().compile_source("k.compute", source);
    let said: Vec<_> = compiled.diagnostics.iter().map(|it| &it.message).collect();
    assert!(
        matches!(*said, [only] if only.starts_with("`MAX_BONES` is not defined, so it is taken as 64")),
        "{said:?}"
    );
    assert_eq!(crate::host::play(source, "", "capacity: 1").at(0.1)[0].position.x, 128.0);
}

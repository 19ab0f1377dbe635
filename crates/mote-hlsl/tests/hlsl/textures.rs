//! Writable textures and volumes.

use std::{sync::Arc, time::Duration};

use glam::{Vec3, vec3};
use mote_effect::Instance;
use mote_runtime::{
    Engine, Transform,
    authoring::{BuildPolicy, EngineExt},
};
use mote_stage::{Camera, Frame, Scenery, Stage, StageSettings};

use crate::{
    host::{full, play},
    play::{GPU, Play, assert_near},
    values::assert_values,
};

#[test]
fn a_writable_texture_is_read_written_and_measured() {
    assert_values(
        "RWTexture2D<unorm float4> marks; RWTexture3D<float> cube; RWTexture2D<uint> counts;
         float read(RWTexture3D<float> from, int3 at) { return from[at]; }",
        &[
            ("marks[uint2(3, 4)] = 1; marks[uint2(3, 4)].yz += 2; marks.Load(int2(3, 4)).z", 3.0),
            (
                "marks[int2(-1, 9)] = 5; marks[int2(256, 8)] = 5; marks[int2(255, 8)].x + marks[int2(0, 9)].x + marks[int2(-1, 9)].x",
                0.0,
            ),
            (
                "uint w, h, d; cube.GetDimensions(w, h, d); float x, y; marks.GetDimensions(x, y); w + h + d + x + y",
                608.0,
            ),
            ("cube[float3(1.5, 2, 3)] = 7; read(cube, int3(1, 2, 3))", 7.0),
            (
                "InterlockedAdd(counts[uint2(1, 1)], 2); InterlockedMax(counts[uint2(1, 1)], 1); counts[uint2(1, 1)]",
                2.0,
            ),
        ],
    );
}

#[test]
fn a_pair_of_textures_changes_places_and_is_sampled_between_texels() {
    let source = "RWStructuredBuffer<float3> positions; Texture2D<float> heatIn; RWTexture2D<float> heatOut; int width;
        SamplerState smooth, point_clamp;
        [numthreads(8, 8, 1)] void Warm(uint3 id : SV_DispatchThreadID) {
            if (id.x < width) heatOut[id.xy] = heatIn[id.xy] + id.x + 10 * id.y;
        }
        [numthreads(1, 1, 1)] void Look(uint id : SV_DispatchThreadID) {
            positions[id] = float3(heatIn.SampleLevel(smooth, 0.5, 0), heatIn.SampleLevel(smooth, float2(0, 0.25), 0), heatIn.SampleLevel(point_clamp, 7, 0));
        }";
    let mut play =
        play(source, "", r#"capacity: 1, sizes: {"heatOut": TextureSize(width: 4, height: 2)}"#);
    play.player.keep_checkpoints(1 << 24);
    for time in [1.0, 2.0, 1.0] {
        assert_near(play.at(time)[0].position / (time * 60.0) as f32, [6.5, 1.5, 13.0]);
    }
}

#[test]
fn a_volume_comes_from_a_vector_field_or_an_image_of_slices() {
    let source = "RWStructuredBuffer<float3> positions; Texture3D<float4> flow; SamplerState point_clamp;
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) {
            positions[id] = flow.SampleLevel(point_clamp, 0.9, 0).xyz + flow.Load(int4(id, 0, 500, 0)).xyz;
        }";
    let field = "1, 1, 2, -1, -1, -1, 1, 1, 1, 0, 0, 0, 3, 3, 3,";
    let from = |file: &str| full("", &format!(r#"capacity: 1, values: {{"flow": {file:?}}}"#));
    let mut play = Play::new(&from("flow.fga"), &[("k.compute", source), ("flow.fga", field)]);
    assert!(play.at(0.1)[0].position.length() > 0.0);
    let slices =
        image::RgbImage::from_fn(4, 2, |x, y| [255 * u8::from((x, y) == (3, 1)), 0, 255].into());
    slices.save(play.folder.path().join("slices.png")).unwrap();
    play.load(&from("slices.png")).unwrap();
    assert_near(play.at(0.2)[0].position, [1.0, 0.0, 1.0]);
}

/// Draws a view of the origin, and gives its middle pixel.
fn draw(play: &mut Play, camera: &Camera) -> [f32; 4] {
    let (mut stage, frame, settings) = (
        Stage::new(&GPU),
        Frame::new(&GPU, [32, 32]),
        StageSettings { level: true, ..StageSettings::raw() },
    );
    stage.set_scenery(&GPU, &Scenery::new(&play.bundle));
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let view = stage.begin(&GPU, &mut encoder, &frame, camera, &settings);
    play.player.draw(&mut encoder, &view);
    stage.finish(&mut encoder, &frame, &settings);
    GPU.queue.submit([encoder.finish()]);
    stage.capture_linear(&GPU, &frame).unwrap()[(16, 16)].0
}

#[test]
fn a_look_draws_the_texture_that_a_kernel_has_just_written() {
    let source = "RWTexture2D<float4> paint; float time;
        [numthreads(8, 8, 1)] void Paint(uint3 id : SV_DispatchThreadID) { paint[id.xy] = float4(time, 0.25, 0, 1); }";
    let sprite = r#"Emitter(name: "b", emission: [Burst(count: 1)], speed: 0, lifetime: 9, look: Look(size: 50, texture: "kernel:paint"))"#;
    let painter = full("", r#"sizes: {"paint": TextureSize(width: 16, height: 16)}"#);
    let mut play = Play::new(&format!("{painter}, {sprite}"), &[("k.compute", source)]);
    for time in [1.0, 0.5] {
        play.at(time);
        assert_near(
            Vec3::from_slice(&draw(&mut play, &Camera::default())),
            [time as f32, 0.25, 0.0],
        );
    }
    let [(snapshot, bytes)] = &*play.player.kernel_textures(0, 0).unwrap() else { panic!() };
    assert_eq!((snapshot.size, &bytes[4..8]), ([16, 16, 1], &0.25f32.to_ne_bytes()[..]));
}

#[test]
fn each_instance_shows_its_own_kernel_texture_and_none_before_its_kernel_starts() {
    let source = "RWTexture2D<float4> paint;
        [numthreads(8, 8, 1)] void Paint(uint3 id : SV_DispatchThreadID) { paint[id.xy] = float4(emitter_position().x, 1, 0, 1); }";
    let material = "Texture2D map; SamplerState smooth; float4 shade(Surface s) { return map.Sample(smooth, s.uv); }";
    let painter = full("start: 0.5", r#"sizes: {"paint": TextureSize(width: 16, height: 16)}"#);
    for look in [
        r#"texture: "kernel:paint""#,
        r#"material: Kernel(file: "m.hlsl", values: {"map": "kernel:paint"})"#,
    ] {
        let sprite = format!(
            r#"Emitter(name: "b", emission: [Burst(count: 1)], speed: 0, lifetime: 9, look: Look(size: 2, {look}))"#
        );
        let mut play = Play::new(
            &format!("{painter}, {sprite}"),
            &[("k.compute", source), ("m.hlsl", material)],
        );
        let scene = Arc::make_mut(&mut play.bundle.scene);
        let placed = |x| Instance { position: [x, 0.0, 0.0], ..scene.instances[0].clone() };
        scene.instances = [4.0, 8.0, 12.0].map(placed).into();
        play.player.load(&play.bundle).unwrap();
        for (time, painted) in [(1.0, 1.0), (0.25, 0.0)] {
            play.at(time);
            for x in [4.0, 8.0, 12.0] {
                let pixel = draw(&mut play, &Camera::looking_at(vec3(x, 0.0, 2.0), Vec3::X * x));
                assert_near(Vec3::from_slice(&pixel), [x * painted, painted, 0.0]);
            }
        }
    }
}

#[test]
fn an_image_starts_at_its_top_left_as_in_directx() {
    let source = "RWStructuredBuffer<float3> positions; Texture2D<float4> rows; SamplerState point_clamp;
        [numthreads(1, 1, 1)] void Go() { positions[0] = rows.SampleLevel(point_clamp, 0.1, 0).rgb + rows[uint2(0, 0)].rgb; }";
    let mut play = Play::empty(&GPU, &[("k.compute", source)]);
    let rows = image::RgbImage::from_fn(1, 2, |_, y| [[255, 0, 0], [0, 0, 255]][y as usize].into());
    rows.save(play.folder.path().join("rows.png")).unwrap();
    play.load(&full("", r#"capacity: 1, values: {"rows": "rows.png"}"#)).unwrap();
    assert_near(play.at(0.1)[0].position, [2.0, 0.0, 0.0]);
}

#[test]
fn a_kernel_sees_the_camera_and_the_depth_from_its_first_step_and_seeks_exactly() {
    let source = "RWStructuredBuffer<float3> positions; Texture2D<float> _CameraDepthTexture; SamplerState point_clamp; float4x4 _InvViewProj;
        [numthreads(1, 1, 1)] void Look() {
            float4 seen = mul(_InvViewProj, float4(0, -0.5, _CameraDepthTexture.SampleLevel(point_clamp, float2(0.5, 0.25), 0), 1));
            positions[0] += seen.xyz / seen.w / 60;
            positions[1] += _WorldSpaceCameraPos / 60;
        }";
    let emitters = format!(
        "{}], colliders: [Box(size: (99, 1, 99), position: (0, -1.5, 0), stand_in: true)",
        full("", "capacity: 2, start: {}")
    );
    let mut play = Play::new(&emitters, &[("k.compute", source)]);
    play.player.keep_checkpoints(1 << 24);
    let first = play.at(1.0);
    assert!((first[0].position.y + 1.0).abs() < 0.02, "{:?}", first[0]);
    assert_near(first[1].position, Camera::default().eye().into());

    let other = Camera::looking_at(vec3(0.0, 3.0, 4.0), Vec3::ZERO);
    draw(&mut play, &other);
    play.at(2.0);
    assert_eq!(play.at(1.0), first);
    assert!(play.player.set_camera(other, [1, 1]));
    assert_near(play.at(1.0)[1].position, [0.0, 3.0, 4.0]);
}

#[test]
fn in_a_game_a_kernel_sees_the_camera_of_the_last_view() {
    let source = "RWStructuredBuffer<float3> positions; [numthreads(1, 1, 1)] void Look() { positions[0] = _WorldSpaceCameraPos; }";
    let (bundle, camera) = (play(source, "", "capacity: 1").bundle, Camera::default());
    let mut engine = Engine::new(&GPU.device, &GPU.queue);
    let effect =
        engine.compiler().compile(bundle.lone_effect().unwrap(), &BuildPolicy::Now).unwrap();
    let id = engine.spawn(&effect, Transform::IDENTITY);
    let (stage, frame) = (Stage::new(&GPU), Frame::new(&GPU, [32, 32]));
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let view = stage.begin(&GPU, &mut encoder, &frame, &camera, &StageSettings::raw());
    engine.draw(&mut encoder, &view);
    engine.advance(Duration::from_millis(100));
    engine.simulate(&mut encoder);
    let snapshot = engine.snapshot(&mut encoder, &[id], 1);
    GPU.queue.submit([encoder.finish()]);
    let particles = snapshot.particles(&GPU.read(&snapshot.staging).unwrap());
    assert_near(particles[0][0][0].position, camera.eye().into());
}

#[test]
fn an_array_and_a_cube_are_read_from_an_image_of_their_slices() {
    let source = "Texture2DArray frames; // @raw
        TextureCube sky; // @raw
        Texture2DMS<float4> samples; // @raw
        SamplerState smooth;
        float3 face(float3 to) { return round(sky.SampleLevel(smooth, to, 0).rgb * 255); }
        void spawn(inout Particle p, Context ctx) {
            uint3 size; frames.GetDimensions(size.x, size.y, size.z);
            uint2 side; sky.GetDimensions(side.x, side.y);
            float3 all[] = {
                round(frames.SampleLevel(smooth, float3(0.75, 0.25, 2.3), 0).rgb * 255),
                round(frames.Load(int4(0, 1, 4, 0)).rgb * 255),
                round(samples.Load(int2(7, 1), 2).rgb * 255),
                size + uint3(side, 0),
                face(float3(2, 1.9, 1.9)), face(float3(-2, -1, 1)), face(float3(1, 2, -1)),
                face(float3(-1, -2, -1)), face(float3(1, 1, 2)), face(float3(1, -1, -2)),
            };
            p.position = all[p.id];
        }";
    let mut play = Play::empty(&GPU, &[("k.hlsl", source)]);
    // Each texel holds its column, its row and its slice.
    let slices = image::RgbaImage::from_fn(12, 2, |x, y| {
        image::Rgba([x as u8 % 2, y as u8, x as u8 / 2, 255])
    });
    slices.save(play.folder.path().join("six.png")).unwrap();
    let values = r#"{"frames": "six.png", "sky": "six.png", "samples": "six.png"}"#;
    play.load(&format!(r#"Emitter(emission: [Burst(count: 10)], speed: 0, kernels: [Kernel(file: "k.hlsl", values: {values})])"#)).unwrap();
    let mut particles = play.at(0.1);
    particles.sort_by_key(|it| it.id);
    let found: Vec<_> = particles.iter().map(|it| it.position.as_uvec3().to_array()).collect();
    assert_eq!(found[..4], [[1, 0, 2], [0, 1, 4], [1, 1, 3], [4, 4, 6]]);
    assert_eq!(found[4..], [[0, 0, 0], [1, 1, 1], [1, 0, 2], [0, 1, 3], [1, 0, 4], [0, 1, 5]]);
}

#[test]
fn a_writable_texture_is_gathered_and_sampled_with_an_offset() {
    assert_values(
        "RWTexture2D<float2> marks; RWTexture2D<uint> bits; SamplerState point_clamp;",
        &[
            ("bits[uint2(0, 0)] = 0xffffffff; all(bits.Gather(point_clamp, 0) == 0xffffffff)", 1.0),
            (
                "marks[uint2(1, 2)] = 1; marks[uint2(2, 2)] = 2; marks[uint2(2, 1)] = 3; marks[uint2(1, 1)] = 4; dot(marks.GatherGreen(point_clamp, 2.1 / 256), float4(1000, 100, 10, 1))",
                1234.0,
            ),
            (
                "marks[uint2(9, 8)] = 5; marks.SampleLevel(point_clamp, 8.5 / 256, 0, int2(1, 0)).x + marks.Gather(point_clamp, 7.0 / 256, 2).w + marks.Gather(point_clamp, 9.0 / 256).z",
                10.0,
            ),
        ],
    );
}

#[test]
fn a_clamped_texture_holds_what_a_normalized_target_would() {
    let source = |ty: &str, store: &str| {
        format!(
            "RWStructuredBuffer<float3> positions; RWTexture2D<{ty}> trail; float fade = 0.25, zero; uint nan = 0x7fc00000;
            [numthreads(1, 1, 1)] void Fade() {{ {store}; }}
            [numthreads(1, 1, 1)] void Sense() {{ positions[0] = trail[positions[0].xy * zero].xyz + trail[positions[0].xy * zero].w; }}"
        )
    };
    let extremes = "trail[int2(0, 0)] = float4(-3, 0.5, 7, asfloat(nan))";
    let fading = "trail[int2(0, 0)] = trail[int2(0, 0)] - float4(fade, -fade, 0, 0)";
    for (ty, store, settings, wanted) in [
        ("unorm float4", extremes, "", [0.0, 0.5, 1.0]),
        ("snorm float4", extremes, "", [-1.0, 0.5, 1.0]),
        ("snorm float4", fading, "", [-1.0, 1.0, 0.0]),
        ("float4", extremes, r#"clamped: ["trail"]"#, [0.0, 0.5, 1.0]),
        ("float4", fading, r#"clamped: ["trail"]"#, [0.0, 1.0, 0.0]),
        ("float4", fading, "", [-1.5, 1.5, 0.0]),
        ("float4", "trail[int2(0, 0)] += float4(1, 0, 0, 0)", "", [6.0, 0.0, 0.0]),
    ] {
        let mut play = play(
            &source(ty, store),
            "",
            &format!("capacity: 1, start: {{}}, values: {{\"zero\": 0}}, {settings}"),
        );
        assert_near(play.at(0.1)[0].position, wanted);
    }
}

#[test]
fn only_a_trail_that_agents_paint_and_a_pass_fades_by_subtraction_is_guessed_as_clamped() {
    let clamped = |ty: &str, deposit: &str, fade: &str| {
        let source = format!(
            "RWStructuredBuffer<float2> positions; RWTexture2D<{ty}> trail;
            [numthreads(8, 1, 1)] void Crawl(uint id : SV_DispatchThreadID) {{ positions[id] += trail[positions[id]].x; trail[positions[id]] {deposit} 1; }}
            [numthreads(8, 8, 1)] void Fade(uint2 at : SV_DispatchThreadID) {{ trail[at] {fade} 0.1; }}"
        );
        !crate::host::guessed(&source).clamped.unwrap().is_empty()
    };
    assert!(clamped("float4", "=", "-="));
    assert!(
        !(clamped("float", "=", "-=")
            || clamped("float4", "+=", "-=")
            || clamped("float4", "=", "*="))
    );
}

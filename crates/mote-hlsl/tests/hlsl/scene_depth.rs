//! Kernels that collide with the scene's depth buffer, each in the conventions of its own engine.

use glam::{Quat, Vec3, vec3};
use mote_effect::{DepthConvention, Input, NormalEncoding};
use mote_stage::Camera;

use crate::{
    host::{full, guessed},
    play::Play,
};

/// A slab through the origin, whose top is turned 20° about Z.
const SLOPE: &str = "Box(size: (40, 0.001, 40), rotation: (0, 0, 20), stand_in: true)";

fn slope_normal() -> Vec3 {
    Quat::from_rotation_z(20f32.to_radians()) * Vec3::Y
}

fn on_slope(source: &str, fields: &str, settings: &str) -> Play {
    let emitters = format!("{}], colliders: [{SLOPE}", full(fields, settings));
    let mut play = Play::new(&emitters, &[("k.compute", source)]);
    play.player.set_camera(Camera::looking_at(vec3(-1.0, 6.0, 7.0), Vec3::ZERO), [16, 9]);
    play
}

/// `test` may set `normal` for the particle at `next`, which then bounces.
fn bouncing(declarations: &str, test: &str) -> String {
    format!(
        "struct Dot {{ float3 position; float3 velocity; }}; RWStructuredBuffer<Dot> dots; float dt; SamplerState linearClamp;
        {declarations}
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{
            float4 next = float4(dots[id].position + dots[id].velocity * dt, 1); float3 normal = 0;
            {test}
            dots[id].velocity = reflect(dots[id].velocity, normal); dots[id].position += dots[id].velocity * dt;
        }}"
    )
}

/// In view space with row vectors, a thickness, and a normal from the neighbouring texels.
fn in_view_space() -> String {
    bouncing(
        "Texture2D g_DepthBuffer; float4x4 g_mView, g_mViewInv, g_mProjection, g_mProjectionInv; uint g_ScreenWidth, g_ScreenHeight;
        float3 seen(int2 texel) {
            float2 clip = (texel + 0.5) / float2(g_ScreenWidth, g_ScreenHeight) * float2(2, -2) + float2(-1, 1);
            float4 at = mul(float4(clip, g_DepthBuffer.Load(int3(texel, 0)).x, 1), g_mProjectionInv);
            return at.xyz / at.w;
        }",
        "float4 own = mul(next, g_mView), clip = mul(own, g_mProjection);
        int2 texel = (clip.xy / clip.w * float2(0.5, -0.5) + 0.5) * float2(g_ScreenWidth, g_ScreenHeight);
        float3 at = seen(texel);
        if (own.z > at.z && own.z < at.z + 1) {
            float3 across = cross(seen(texel + int2(1, 0)) - at, seen(texel + int2(0, 1)) - at);
            normal = normalize(mul(float4(across, 0), g_mViewInv).xyz);
        }",
    )
}

/// In clip space, with Unity's textures.
fn with_g_buffer(is_behind: &str) -> String {
    bouncing(
        "Texture2D<float4> _CameraGBufferTexture2; Texture2D<float> _CameraDepthTexture; float4x4 _ViewProj;",
        &format!(
            "float4 clip = mul(_ViewProj, next); float2 texel = (clip.xy / clip.w * 0.5 + 0.5) * _ScreenParams.xy;
            float depth = _CameraDepthTexture[texel];
            if ({is_behind}) normal = _CameraGBufferTexture2[texel].rgb * 2 - 1;"
        ),
    )
}

/// With sampled textures, a signed normal, and the near and far planes.
fn with_clip_planes() -> String {
    bouncing(
        "Texture2D<float> depthMap; Texture2D<float3> normalMap; float4x4 viewProjMatrix; float nearZ, farZ;",
        "float4 clip = mul(next, viewProjMatrix); float2 uv = clip.xy / clip.w * float2(0.5, -0.5) + 0.5;
        float away = nearZ * farZ / (farZ - depthMap.SampleLevel(linearClamp, uv, 0) * (farZ - nearZ));
        if (clip.w > away) normal = normalMap.SampleLevel(linearClamp, uv, 0);",
    )
}

#[test]
fn a_falling_particle_bounces_off_a_slope_in_each_convention() {
    use {DepthConvention::*, NormalEncoding::*};
    let eye_depth = "#include \"UnityCG.cginc\"\n".to_owned()
        + &with_g_buffer("clip.w > LinearEyeDepth(depth)");
    let of_pipeline = "#include \"Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl\"
        #include \"Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl\"
"
        .to_owned()
        + &bouncing(
            "",
            "float2 uv = ComputeNormalizedDeviceCoordinates(next.xyz, UNITY_MATRIX_VP);
            if (LinearEyeDepth(next.xyz, UNITY_MATRIX_V) > LinearEyeDepth(SampleSceneDepth(uv), _ZBufferParams)) normal = SampleSceneNormals(uv);",
        );
    let standard_distance =
        "nearZ * farZ / (farZ - depthMap.SampleLevel(linearClamp, uv, 0) * (farZ - nearZ))";
    let reversed = with_clip_planes()
        .replace(standard_distance, "nearZ / depthMap.SampleLevel(linearClamp, uv, 0)");
    let from_elements = with_clip_planes()
        .replace(
            standard_distance,
            "proj._43 / (depthMap.SampleLevel(linearClamp, uv, 0) - proj._33)",
        )
        .replace("float nearZ, farZ;", "float4x4 proj;");
    let left_and_reversed = reversed
        .replace("clip.w > away", "mul(next, view).z > away")
        .replace("float nearZ,", "float4x4 view; float nearZ,");
    let right_handed = in_view_space()
        .replace("own.z > at.z && own.z < at.z + 1", "own.z < at.z && own.z > at.z - 1");
    let by_texel_size = with_g_buffer("depth - clip.z / clip.w > 0")
        .replace("_ScreenParams.xy", "_CameraDepthTexture_TexelSize.zw")
        .replace("float4x4 _ViewProj;", "float4x4 _ViewProj; float4 _CameraDepthTexture_TexelSize;")
        .replace(
            "_CameraGBufferTexture2[texel].rgb * 2 - 1",
            "mad(_CameraGBufferTexture2[texel].rgb, 2, -1)",
        )
        .replace("_CameraGBufferTexture2", "_NormalTexture");
    for (source, depth, normals) in [
        (in_view_space(), Standard, None),
        (right_handed, Standard, None),
        (with_g_buffer("clip.z / clip.w > depth"), Standard, Some(ZeroToOne)),
        (with_g_buffer("depth > clip.z / clip.w"), Reversed, Some(ZeroToOne)),
        (by_texel_size, Reversed, Some(ZeroToOne)),
        (
            eye_depth.replace("clip.w > Linear", "mul(unity_WorldToCamera, next).z > Linear"),
            Reversed,
            Some(ZeroToOne),
        ),
        (eye_depth, Reversed, Some(ZeroToOne)),
        (of_pipeline, Reversed, Some(MinusOneToOne)),
        (with_clip_planes(), Standard, Some(MinusOneToOne)),
        (from_elements, Standard, Some(MinusOneToOne)),
        (reversed, Reversed, Some(MinusOneToOne)),
        (left_and_reversed, Reversed, Some(MinusOneToOne)),
    ] {
        let guess = guessed(&source);
        assert_eq!((guess.depth, guess.normals), (Some(depth), normals), "{source}");
        let fields = "position: (0, 1, 0), rotation: (180, 0, 0), shape: Cone(angle: 0, radius: 0), speed: 2";
        let mut play = on_slope(&source, fields, "capacity: 1");
        let bounced = vec3(0.0, -2.0, 0.0).reflect(slope_normal());
        let particle = play.at(1.0).remove(0);
        assert!(particle.velocity.abs_diff_eq(bounced, 0.06), "{particle:?} {source}");
        assert!(particle.position.abs_diff_eq(bounced / 2.0, 0.1), "{particle:?} {source}");
    }
}

#[test]
fn normals_are_in_simulation_space_all_over_the_view_and_zero_in_the_sky() {
    let source = "RWStructuredBuffer<float3> positions; Texture2D<float> sceneDepth; Texture2D sceneNormals;
        [numthreads(1, 1, 1)] void Look(uint id : SV_DispatchThreadID) {
            int2 texel = int2(id % 8, id / 8) * 60 + int2(300, 500);
            positions[id] = sceneNormals[id == 0 ? int2(0, 0) : texel].xyz + sceneDepth[texel] * 1e-9;
        }";
    for (depth, fields, wanted) in [
        ("Reversed", "", slope_normal()),
        ("Standard", "", slope_normal()),
        // The particles are reported in world space, so those that stand for normals are turned back.
        ("Standard", "space: Local, rotation: (0, 70, 0)", slope_normal()),
    ] {
        let mut play = on_slope(source, fields, &format!("capacity: 64, depth: {depth}"));
        play.player.set_camera(Camera::looking_at(vec3(0.0, 1.0, 7.0), Vec3::ZERO), [16, 9]);
        let particles = play.at(0.1);
        assert_eq!(particles[0].position.round(), Vec3::ZERO);
        let on_slope = particles.iter().filter(|it| it.position.length() > 0.5);
        assert!(on_slope.clone().count() > 40);
        for particle in on_slope {
            assert!(particle.position.abs_diff_eq(wanted, 0.01), "{depth} {fields}: {particle:?}");
        }
    }
}

#[test]
fn a_kernel_with_no_use_for_the_scene_gets_none_of_its_settings_or_inputs() {
    let source = bouncing(
        "Texture2D<float> depthMap; Texture2D normalMap; float near, screenWidth;",
        "if (depthMap[next.xz] > near * screenWidth) normal = normalMap[next.xz].xyz;",
    );
    let guess = guessed(&source);
    assert_eq!((guess.depth, guess.normals, guess.clamped), (None, None, None));
    assert_eq!(guess.inputs.into_values().collect::<Vec<_>>(), [Input::Step]);
    let source = with_clip_planes().replace("depthMap", "waterDepthMap");
    assert_eq!(guessed(&source).first_row, None);
    // A texture that the kernel writes is its own, whatever its name.
    let source = bouncing("RWTexture2D<float> depthBuffer;", "depthBuffer[next.xz] = 1;");
    assert!(guessed(&source).sizes.contains_key("depthBuffer"));
}

#[test]
fn the_cameras_uniforms_are_known_by_their_names() {
    for (ty, name, input) in [
        ("float4x4", "unity_CameraProjection", Input::Projection),
        ("float4x4", "unity_CameraInvProjection", Input::InverseProjection),
        ("float4x4", "unity_CameraToWorld", Input::InverseView),
        ("float4x4", "worldToCameraMatrix", Input::View),
        ("float4x4", "unity_MatrixV", Input::View),
        ("float4x4", "unity_MatrixVP", Input::ViewProjection),
        ("float4x4", "_InverseVP", Input::InverseViewProjection),
        ("float4x4", "g_matViewInv", Input::InverseView),
        ("float4", "_WorldSpaceCameraPos", Input::CameraPosition),
        ("float4", "gCameraPosition", Input::CameraPosition),
    ] {
        let source = bouncing(&format!("{ty} {name};"), &format!("normal = mul({name}, next);"));
        assert_eq!(guessed(&source).inputs.get(name), Some(&input), "{name}");
    }
}

#[test]
fn unitys_camera_to_world_looks_along_its_z_and_the_screens_vector_has_the_texel_size() {
    let source = "RWStructuredBuffer<float3> positions; Texture2D<float> _CameraDepthTexture; float2 invScreenSize;
        [numthreads(1, 1, 1)] void Look() {
            positions[0] = mul(unity_CameraToWorld, float4(0, 0, 1, 0)).xyz;
            positions[1] = float3(_ScreenParams.z - 1, invScreenSize.y, _CameraDepthTexture[int2(0, 0)] * 1e-9) * 1024;
        }";
    let particles = on_slope(source, "", "capacity: 2").at(0.1);
    crate::play::assert_near(particles[0].position, vec3(1.0, -6.0, -7.0).normalize().into());
    crate::play::assert_near(particles[1].position, [1.0, 1.0, 0.0]);
}

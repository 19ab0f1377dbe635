//! Writable textures and volumes.

use crate::{
    host::{full, play},
    play::{Play, assert_near},
    repairs::assert_values,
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

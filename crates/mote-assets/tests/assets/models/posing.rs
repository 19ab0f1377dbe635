//! Skins, morph targets, instances, texture transforms and vertex colours.

use std::{
    f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2},
    fs,
};

use glam::{Mat4, Vec2, Vec3};
use mote_assets::Assets;
use mote_runtime::authoring::Model;
use serde_json::{Value, json};

use super::faces;

const U8: u32 = 5121;
const I16: u32 = 5122;
const U16: u32 = 5123;
const F32: u32 = 5126;

/// A file of one triangle at the origin, X and Y, which a test adds to.
struct Triangle {
    json: Value,
    bytes: Vec<u8>,
}

impl Triangle {
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{}]}], "accessors": [], "bufferViews": [],
        });
        let mut file = Self { json, bytes: Vec::new() };
        file.attribute("POSITION", F32, &[[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        file.attribute("NORMAL", F32, &[[0f32, 0.0, 1.0]; 3]);
        file
    }

    fn accessor<T: bytemuck::Pod, const N: usize>(&mut self, code: u32, all: &[[T; N]]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(all.as_flattened());
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let index = views.len();
        views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        let kind = if N == 16 { "MAT4".into() } else { format!("VEC{N}") };
        let accessor =
            json!({"bufferView": index, "componentType": code, "count": all.len(), "type": kind});
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        index
    }

    fn attribute<T: bytemuck::Pod, const N: usize>(
        &mut self,
        name: &str,
        code: u32,
        all: &[[T; N]],
    ) {
        let index = self.accessor(code, all);
        let is_share = name.starts_with("COLOR") || name.starts_with("WEIGHTS");
        self.json["accessors"][index]["normalized"] = (is_share && code != F32).into();
        self.primitive()["attributes"][name] = index.into();
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn try_read(&mut self) -> Result<Model, String> {
        self.json["buffers"] = json!([{"uri": "a.bin", "byteLength": self.bytes.len()}]);
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.bin"), &self.bytes).unwrap();
        fs::write(folder.path().join("a.gltf"), self.json.to_string()).unwrap();
        Assets::model(folder.path(), "a.gltf").map_err(|error| error.message)
    }

    fn read(&mut self) -> Model {
        self.try_read().unwrap()
    }

    #[track_caller]
    fn assert_at(&mut self, expected: &[[f32; 3]]) {
        let found: Vec<_> = self.read().vertices().iter().map(|it| it.position).collect();
        let is_near = |(a, b): (&Vec3, &[f32; 3])| a.abs_diff_eq(Vec3::from(*b), 1e-3);
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(is_near),
            "{found:?}"
        );
    }
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = Triangle::new();
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"scale": [0.5, 0.5, 0.5], "children": [2]},
        {"translation": [0, 0, 8]},
    ]);
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    file.attribute("JOINTS_0", U8, &[[0u8, 99, 0, 0]; 3]);
    file.attribute("WEIGHTS_0", F32, &[1f32, 0.25, 0.0].map(|it| [it, 0.0, 0.0, 0.0]));
    file.attribute("JOINTS_1", U8, &[[1u8, 0, 0, 0]; 3]);
    file.attribute("WEIGHTS_1", F32, &[0f32, 0.75, 1.0].map(|it| [it, 0.0, 0.0, 0.0]));
    file.assert_at(&[[0.0; 3], [0.5, 0.0, 3.0], [0.0, 0.5, 4.0]]);

    file.json["nodes"][1]["scale"] = json!([1, 1, -1]);
    file.json["nodes"][2] = json!({});
    assert!(faces(&file.read(), Vec3::NEG_Z));
    file.json["skins"][0]["joints"] = json!([1]);
    assert!(file.try_read().unwrap_err().contains("names a missing joint"));
}

/// gltfpack stores whole numbers, and folds their scale into the inverse bind matrices.
#[test]
fn a_quantized_skin_has_its_true_size() {
    let mut file = Triangle::new();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.attribute("POSITION", U16, &[[0u16, 0, 0], [16000, 0, 0], [0, 16000, 0]]);
    file.attribute("JOINTS_0", U8, &[[0u8; 4]; 3]);
    file.attribute("WEIGHTS_0", U8, &[[127u8, 127, 0, 0]; 3]);
    let inverse = Mat4::from_translation(Vec3::NEG_Y) * Mat4::from_scale(Vec3::splat(1e-4));
    let inverses = file.accessor(F32, &[inverse.to_cols_array()]);
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {"translation": [0, 1, 0]}]);
    file.json["skins"] = json!([{"joints": [1], "inverseBindMatrices": inverses}]);
    file.assert_at(&[[0.0; 3], [1.6, 0.0, 0.0], [0.0, 1.6, 0.0]]);
}

#[test]
fn morph_targets_take_the_nodes_weights_or_else_the_meshs() {
    let mut file = Triangle::new();
    let [up, across] = [[0f32, 0.0, 2.0], [1.0, 0.0, 0.0]].map(|it| file.accessor(F32, &[it; 3]));
    file.primitive()["targets"] = json!([{"POSITION": up}, {"POSITION": across, "NORMAL": across}]);
    file.assert_at(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    file.json["meshes"][0]["weights"] = json!([1, 0]);
    file.assert_at(&[[0.0, 0.0, 2.0], [1.0, 0.0, 2.0], [0.0, 1.0, 2.0]]);
    file.json["nodes"][0]["weights"] = json!([0.5, -1]);
    file.assert_at(&[[-1.0, 0.0, 1.0], [0.0, 0.0, 1.0], [-1.0, 1.0, 1.0]]);
    assert!(
        file.read().vertices()[0].normal.abs_diff_eq((Vec3::Z - Vec3::X) * FRAC_1_SQRT_2, 1e-6)
    );
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let mut file = Triangle::new();
    let attributes = json!({
        "TRANSLATION": file.accessor(F32, &[[0f32; 3], [5.0, 0.0, 0.0]]),
        "ROTATION": file.accessor(I16, &[[0i16, 0, 0, 32767], [0, 0, 23170, 23170]]),
        "SCALE": file.accessor(F32, &[[1f32; 3], [3.0, 1.0, 1.0]]),
    });
    file.json["accessors"][3]["normalized"] = true.into();
    file.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file.json["nodes"] = json!([{"mesh": 0, "scale": [2, 2, 2], "extensions": extensions}]);
    let first = [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    file.assert_at(&[first, [[10.0, 0.0, 0.0], [10.0, 6.0, 0.0], [8.0, 0.0, 0.0]]].concat());

    file.json["accessors"][2] = json!({"componentType": F32, "count": 1_500_001, "type": "VEC3"});
    assert!(file.try_read().unwrap_err().contains("over the limit"));
}

#[test]
fn a_hidden_node_and_an_unused_vertex_are_left_out() {
    let mut file = Triangle::new();
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    file.json["nodes"] =
        json!([{"mesh": 0, "children": [1]}, {"extensions": hidden, "children": [2]}, {"mesh": 0}]);
    file.attribute("POSITION", F32, &[[0.0; 3], [1.0; 3], [2.0; 3], [f32::NAN; 3]]);
    file.assert_at(&[[0.0; 3], [1.0; 3], [2.0; 3]]);
}

#[test]
fn uvs_are_those_of_the_colour_texture_with_its_transform() {
    let mut file = Triangle::new();
    file.attribute("TEXCOORD_0", F32, &[[0.25f32, 0.5]; 3]);
    file.attribute("TEXCOORD_1", F32, &[[1f32, 1.0]; 3]);
    file.primitive()["material"] = 0.into();
    let texture =
        |transform| json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let base = |texture| json!({"pbrMetallicRoughness": {"baseColorTexture": texture}});
    // The extension's own example, which shows the image's lower left quarter.
    let turned =
        json!({"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 1});
    for (material, expected) in [
        (base(texture(json!({"scale": [16, 2], "offset": [1, 0]}))), [5.0, 1.0]),
        (base(texture(turned)), [0.5, 0.5]),
        (base(json!({"index": 0, "texCoord": 1})), [1.0, 1.0]),
        (json!({"normalTexture": texture(json!({"scale": [2, 2]}))}), [0.5, 1.0]),
        (json!({"occlusionTexture": {"index": 0, "texCoord": 1}}), [0.25, 0.5]),
    ] {
        file.json["materials"] = json!([material]);
        let uv = file.read().vertices()[0].uv;
        assert!(uv.abs_diff_eq(Vec2::from(expected), 1e-6), "{uv}: {}", file.json["materials"]);
    }
}

#[test]
fn vertex_colours_are_read_with_or_without_alpha() {
    let mut file = Triangle::new();
    let color = |file: &mut Triangle| file.read().vertices()[2].color.to_array();
    assert_eq!(color(&mut file), [1.0; 4]);
    file.attribute("COLOR_0", F32, &[[0.5f32, 0.25, 0.0]; 3]);
    assert_eq!(color(&mut file), [0.5, 0.25, 0.0, 1.0]);
    file.attribute("COLOR_0", U8, &[[255u8, 0, 0, 51]; 3]);
    assert_eq!(color(&mut file), [1.0, 0.0, 0.0, 0.2]);
}

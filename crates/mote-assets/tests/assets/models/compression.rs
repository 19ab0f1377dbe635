//! The square, compressed with meshopt and with Draco.

use std::fs;

use glam::Vec3;
use mote_assets::Assets;
use mote_runtime::authoring::Model;
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use super::{SQUARE, area, faces, square_data};

fn read(json: &Value, data: &[u8]) -> Result<Model, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("square data.bin"), data).unwrap();
    fs::write(folder.path().join("square.gltf"), json.to_string()).unwrap();
    Assets::model(folder.path(), "square.gltf").map_err(|error| error.to_string())
}

fn assert_square(json: &Value, data: &[u8]) {
    let model = read(json, data).unwrap();
    assert_eq!((model.triangle_count(), area(&model)), (2, 1.0));
    assert!(faces(&model, Vec3::Z));
}

#[test]
fn a_meshopt_model_is_decompressed_and_its_fallback_buffer_is_never_read() {
    let (mut vertices, mut indices) = (vec![0; 1024], vec![0; 1024]);
    let length = vertexcodec::encode_vertex_buffer(&mut vertices, &square_data()[..96], 8, 12);
    let index_length = indexcodec::encode_index_buffer(&mut indices, &[0, 1, 2, 2, 1, 3]);
    let data = [vertices, indices].concat();
    for name in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let view = |offset: usize, length: usize, stride: usize, count: usize, mode: &str| {
            json!({"buffer": 1, "byteLength": stride * count, "extensions": {name: {
                "buffer": 0, "byteOffset": offset, "byteLength": length,
                "byteStride": stride, "count": count, "mode": mode,
            }}})
        };
        let mut json: Value = serde_json::from_str(SQUARE).unwrap();
        json["extensionsRequired"] = json!([name]);
        json["buffers"] = json!([json["buffers"][0], {"byteLength": 108}]);
        json["bufferViews"] = json!([
            view(0, length, 12, 8, "ATTRIBUTES"),
            view(1024, index_length, 2, 6, "TRIANGLES")
        ]);
        json["accessors"][2] =
            json!({"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"});
        assert_square(&json, &data);

        assert!(read(&json, &[0; 2048]).unwrap_err().contains("bufferViews[0] is damaged"));
        json["bufferViews"][0] = view(0, length, 7, 8, "ATTRIBUTES");
        assert!(read(&json, &data).unwrap_err().contains("do not go together"));
    }
}

#[test]
fn a_draco_model_is_decompressed() {
    // Version 2.2 of a sequential mesh: 2 faces on 4 points, with plain indices.
    let header = b"DRACO\x02\x02\x01\0\0\0\x02\x04\x01\0\x01\x02\x02\x01\x03";
    // One decoder of two attributes: positions with id 5 and normals with id 3, both as plain floats.
    let attributes = [1, 2, 0, 9, 3, 0, 5, 1, 9, 3, 0, 3, 0, 0];
    let data = [&header[..], &attributes, &square_data()[..96]].concat();

    let mut json: Value = serde_json::from_str(SQUARE).unwrap();
    json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    json["bufferViews"][0]["byteLength"] = data.len().into();
    json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] =
        json!({"bufferView": 0, "attributes": {"POSITION": 5, "NORMAL": 3}});
    assert_square(&json, &data);
    assert!(read(&json, &vec![0; data.len()]).unwrap_err().contains("Draco data"));
}

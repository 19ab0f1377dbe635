mod compression;
mod fbx;
mod posing;

use std::{fs, path::Path};

use glam::Vec3;
use mote_assets::Assets;
use mote_runtime::authoring::Model;
use proptest::{prelude::*, test_runner::RngSeed};

fn area(model: &Model) -> f32 {
    model.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// A unit square in XY that faces +Z, with its corners in the order of a strip.
pub const SQUARE: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"children": [1]}, {"mesh": 0, "scale": [1, 1, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2, "mode": 4}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 96, "componentType": 5121, "count": 6, "type": "SCALAR"}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 102}],
    "buffers": [{"uri": "square%20data.bin", "byteLength": 102}]
}"#;

pub fn square_data() -> Vec<u8> {
    let vectors = [[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y], [Vec3::Z; 4]];
    [bytemuck::cast_slice(&vectors), &[0, 1, 2, 2, 1, 3][..]].concat()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Model, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("square data.bin"), square_data()).unwrap();
    fs::write(folder.path().join("square.gltf"), bytes).unwrap();
    Assets::model(folder.path(), "square.gltf").map_err(|error| error.to_string())
}

fn binary_square() -> Vec<u8> {
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let json = SQUARE.replace(r#""uri": "square%20data.bin", "#, "").into_bytes();
    let chunks = [chunk(b"JSON", json), chunk(b"BIN\0", square_data())].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

fn faces(model: &Model, way: Vec3) -> bool {
    model.triangles().all(|[a, b, c]| (b - a).cross(c - a).normalize().abs_diff_eq(way, 1e-6))
        && model.triangle_vertices().all(|corner| corner.normal.abs_diff_eq(way, 1e-6))
}

#[test]
fn every_way_to_store_a_square_gives_the_square() {
    let strip = SQUARE.replace(r#""indices": 2, "mode": 4"#, r#""mode": 5"#);
    let no_bounds = SQUARE.replace(r#", "min": [0, 0, 0], "max": [1, 1, 0]"#, "");
    let extension = r#"{"extensionsRequired": ["KHR_texture_basisu"], "textures": [{}],"#;
    let texts = [
        SQUARE.to_owned(),
        strip,
        no_bounds,
        format!("\u{feff}{SQUARE}"),
        SQUARE.replace("%20", " "),
        SQUARE.replacen('{', extension, 1),
        SQUARE.replace(r#""scenes": [{"nodes": [0]}],"#, ""),
        SQUARE.replace("square%20data", "Square%20DATA"),
        SQUARE.replace(r#""count": 4"#, r#""count": 4.0"#),
        // The rest are odd only in what the square does not use.
        SQUARE.replace(r#"[{"nodes": [0]}]"#, r#"[{"nodes": [0]}, {"name": "Empty"}]"#),
        SQUARE.replace(r#"[{"nodes": [0]}]"#, r#"[{}, {"nodes": [0]}]"#),
        SQUARE.replace(r#""NORMAL": 1"#, r#""NORMAL": 1, "_HEAT": 9, "TANGENT": 9"#),
        SQUARE.replace(r#""SCALAR"}"#, r#""SCALAR"}, {"componentType": 5130, "type": "VEC9"}"#),
        SQUARE.replace("102}]\n", "102}, {\"uri\": \"animation.bin\"}]\n"),
        SQUARE.replacen(
            '{',
            r#"{"animations": [{"channels": [{"target": {"path": "pointer"}}]}],"#,
            1,
        ),
        SQUARE.replacen('{', r#"{"cameras": [{"type": "fisheye"}], "materials": [7],"#, 1),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([binary_square()]) {
        let model = read(bytes).unwrap();
        assert_eq!((model.triangle_count(), area(&model)), (2, 1.0));
        assert!(faces(&model, Vec3::Z));
    }
}

#[test]
fn a_mirrored_node_still_faces_outward() {
    for (scale, way) in [("[-1, 1, 1]", Vec3::Z), ("[1, 1, -2]", Vec3::NEG_Z)] {
        assert!(faces(&read(SQUARE.replace("[1, 1, 1]", scale)).unwrap(), way), "{scale}");
    }
}

#[test]
fn a_bad_model_is_refused_by_name_and_cause() {
    for (from, to, cause) in [
        (r#""asset""#, r#""extensionsRequired": ["EXT_made_up"], "asset""#, "needs EXT_made_up"),
        (r#""2.0""#, r#""1.0""#, "is glTF 1.0"),
        ("square%20data", "gone", "gone.bin"),
        (r#""count": 6"#, r#""count": 9"#, "accessor 2 reaches outside its buffer"),
        (r#""count": 4"#, r#""count": 3"#, "accessor 2 names a missing vertex"),
        (r#""count": 4"#, r#""count": 4000000000"#, "over the limit of 1500000 triangles"),
        (r#""POSITION": 0"#, r#""POSITION": 7"#, "accessor 7 does not exist"),
        (r#""POSITION": 0"#, r#""POSITION": 2"#, "accessor 2 has the wrong type"),
        (r#""mesh": 0"#, r#""mesh": 5"#, "nodes[1].mesh"),
        (r#""mesh": 0"#, r#""children": [0]"#, "its own ancestor"),
        (r#""mode": 4"#, r#""mode": 1"#, "has no triangles"),
        ("[1, 1, 1]", "[1e39, 1, 1]", "finite"),
        (SQUARE, "v 0 0 0", "not a glTF model"),
        (SQUARE, "", "not a glTF model"),
    ] {
        let message = read(SQUARE.replacen(from, to, 1)).unwrap_err();
        assert!(message.contains("square.gltf:1:1") && message.contains(cause), "{message}");
    }
    assert!(read(&binary_square()[..200]).unwrap_err().contains("cut short"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mangled_model_is_read_or_refused(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = binary_square();
        // Changing digits keeps the JSON whole, and so reaches the sizes and indices behind it.
        let numeric = |at: &usize| *at < 20 || bytes[*at].is_ascii_digit();
        let places: Vec<_> = (0..bytes.len()).filter(numeric).collect();
        for (place, byte) in changes {
            let at = *place.get(&places);
            bytes[at] = if at < 20 { byte } else { b'0' + byte % 10 };
        }
        match read(bytes) {
            Ok(model) => prop_assert!(model.triangle_count() > 0),
            Err(message) => prop_assert!(message.contains("square.gltf")),
        }
    }
}

#[test]
#[ignore = "needs the glTF samples beside the workspace"]
fn the_gltf_samples_read_as_independent_readers_do() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/gltf");
    let about = |half: f32| [Vec3::splat(-half), Vec3::splat(half)];
    for (name, triangles, [low, high], expected_area) in [
        ("TriangleWithoutIndices.gltf", 1, [Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)], 0.5),
        ("SimpleSparseAccessor.gltf", 12, [Vec3::ZERO, Vec3::new(6.0, 4.0, 0.0)], 12.0),
        ("Box.glb", 12, about(0.5), 6.0),
        ("BoxInterleaved.glb", 12, about(0.5), 6.0),
        ("OrientationTest.glb", 524, about(5.331), 708.296),
        ("Box With Spaces/Box With Spaces.gltf", 12, about(1.0), 24.0),
    ] {
        let model = Assets::model(&folder, name).unwrap();
        let [min, max] = model.bounds();
        assert_eq!(model.triangle_count(), triangles, "{name}");
        assert!(min.abs_diff_eq(low, 1e-3) && max.abs_diff_eq(high, 1e-3), "{name}: {min} {max}");
        assert!((area(&model) - expected_area).abs() < 5e-3, "{name}: {}", area(&model));
    }
}

#[test]
#[ignore = "needs the glTF samples beside the workspace"]
fn the_skinned_sample_stands_at_rest() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/gltf");
    let [low, high] = Assets::model(&folder, "Fox.glb").unwrap().bounds();
    assert!(low.abs_diff_eq(Vec3::new(-12.59, -0.12, -88.1), 0.01), "{low}");
    assert!(high.abs_diff_eq(Vec3::new(12.59, 78.91, 66.62), 0.01), "{high}");
}

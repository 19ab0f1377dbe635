//! Writes the knight as a binary glTF file, with one skinned mesh.

use std::collections::HashMap;

use glam::{Mat4, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::{
    armor::{MATERIALS, Piece},
    clips::Clip,
    skeleton::{NODES, index_of, rest_translation},
};
use crate::mesh::Mesh;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// Gives each accessor a buffer view of its own.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add<T: bytemuck::Pod>(&mut self, elements: &[T], component: u32, kind: &str) -> usize {
        let index = self.accessors.len();
        self.views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(elements)}));
        self.accessors.push(json!({"bufferView": index, "componentType": component, "type": kind, "count": elements.len()}));
        self.bytes.extend(bytemuck::cast_slice(elements));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        index
    }

    /// glTF asks for the range of positions and of times.
    fn with_range(&mut self, index: usize, low: &[f32], high: &[f32]) -> usize {
        (self.accessors[index]["min"], self.accessors[index]["max"]) = (low.into(), high.into());
        index
    }
}

/// Vertices in one place share a normal, which hides a lathe's seam.
fn smooth_normals(mesh: &Mesh) -> Vec<Vec3> {
    // The offset keeps round numbers away from the cells' edges, where systems would round differently.
    let key = |position: Vec3| (position * 5e3 + 0.37).floor().as_ivec3();
    let mut sums = HashMap::new();
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|at| mesh.positions[usize::from(at)]);
        for corner in [a, b, c] {
            *sums.entry(key(corner)).or_insert(Vec3::ZERO) += (b - a).cross(c - a);
        }
    }
    mesh.positions.iter().map(|it| sums[&key(*it)].normalize_or(Vec3::Y)).collect()
}

fn primitive(pieces: &[Piece], material: usize, buffer: &mut Buffer) -> Value {
    let (mut mesh, mut normals, mut joints, mut weights) =
        (Mesh::default(), Vec::new(), Vec::new(), Vec::new());
    for piece in pieces.iter().filter(|piece| piece.material == material) {
        normals.extend(smooth_normals(&piece.mesh));
        for ([first, second], weight) in piece.mesh.positions.iter().map(|it| piece.influences(*it))
        {
            // A joint with no weight must be 0.
            let own = (weight * 255.0 + 0.37) as u8;
            joints.push([
                if own < 255 { first as u8 } else { 0 },
                if own > 0 { second as u8 } else { 0 },
                0,
                0,
            ]);
            weights.push([255 - own, own, 0, 0]);
        }
        mesh.add(piece.mesh.clone());
    }
    let [low, high] = [Vec3::min, Vec3::max]
        .map(|pick| mesh.positions.iter().copied().reduce(pick).unwrap_or_default().to_array());
    let (positions, weights) =
        (buffer.add(&mesh.positions, FLOAT, "VEC3"), buffer.add(&weights, UNSIGNED_BYTE, "VEC4"));
    buffer.accessors[weights]["normalized"] = true.into();
    json!({
        "material": material,
        "indices": buffer.add(mesh.triangles.as_flattened(), UNSIGNED_SHORT, "SCALAR"),
        "attributes": {
            "POSITION": buffer.with_range(positions, &low, &high),
            "NORMAL": buffer.add(&normals, FLOAT, "VEC3"),
            "TEXCOORD_0": buffer.add(&mesh.uvs, FLOAT, "VEC2"),
            "JOINTS_0": buffer.add(&joints, UNSIGNED_BYTE, "VEC4"),
            "WEIGHTS_0": weights,
        },
    })
}

fn animation(clip: &Clip, buffer: &mut Buffer) -> Value {
    let shares: Vec<_> = (0..=clip.keys).map(|key| key as f32 / clip.keys as f32).collect();
    let poses: Vec<_> = shares.iter().map(|share| (clip.pose)(*share)).collect();
    let times =
        buffer.add(&shares.iter().map(|it| it * clip.seconds).collect::<Vec<_>>(), FLOAT, "SCALAR");
    let (times, start) = (
        buffer.with_range(times, &[0.0], &[clip.seconds]),
        buffer.add(&[0.0_f32], FLOAT, "SCALAR"),
    );
    let start = buffer.with_range(start, &[0.0], &[0.0]);
    let mut tracks = Vec::new();
    for node in 0..index_of("sword") {
        let rotations: Vec<_> = poses.iter().map(|pose| pose.rotations[node].to_array()).collect();
        tracks.push((node, "rotation", times, buffer.add(&rotations, FLOAT, "VEC4")));
    }
    for node in ["root", "hips"].map(index_of) {
        let translations: Vec<_> = poses.iter().map(|pose| pose.translations[node]).collect();
        tracks.push((node, "translation", times, buffer.add(&translations, FLOAT, "VEC3")));
    }
    for name in ["sword", "torch"] {
        let scale = Vec3::splat((name == clip.holds).into());
        tracks.push((index_of(name), "scale", start, buffer.add(&[scale], FLOAT, "VEC3")));
    }
    let samplers =
        tracks.iter().map(|(.., input, output)| json!({"input": input, "output": output}));
    let channels = tracks.iter().zip(0..).map(|((node, path, ..), sampler)| json!({"sampler": sampler, "target": {"node": node, "path": path}}));
    json!({"name": clip.name, "samplers": samplers.collect::<Vec<_>>(), "channels": channels.collect::<Vec<_>>()})
}

pub fn write(pieces: &[Piece], clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let nodes = NODES.iter().enumerate().map(|(index, (name, ..))| {
        let mut node = json!({"name": name, "translation": rest_translation(index).to_array()});
        let children: Vec<_> = (0..NODES.len()).filter(|child| NODES[*child].1 == *name).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        if *name == "torch" {
            node["scale"] = json!([0, 0, 0]);
        }
        node
    });
    let nodes: Vec<_> = nodes.chain([json!({"name": "knight", "mesh": 0, "skin": 0})]).collect();
    let materials = MATERIALS.map(|(name, [red, green, blue], metallic, roughness, emissive)| {
        let pbr = json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": metallic, "roughnessFactor": roughness});
        json!({"name": name, "pbrMetallicRoughness": pbr, "emissiveFactor": emissive, "doubleSided": true})
    });
    let primitives: Vec<_> =
        (0..MATERIALS.len()).map(|it| primitive(pieces, it, &mut buffer)).collect();
    let animations: Vec<_> = clips.iter().map(|clip| animation(clip, &mut buffer)).collect();
    let inverses = NODES.map(|(.., position)| Mat4::from_translation(-Vec3::from(position)));
    let inverses = buffer.add(&inverses, FLOAT, "MAT4");
    let document = json!({
        "asset": {"version": "2.0", "generator": "mote-art"},
        "scene": 0,
        "scenes": [{"nodes": [0, NODES.len()]}],
        "nodes": nodes,
        "meshes": [{"primitives": primitives}],
        "skins": [{"joints": Vec::from_iter(0..NODES.len()), "inverseBindMatrices": inverses}],
        "materials": materials,
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let json = document.to_string().into_bytes().into();
    Glb { header, json, bin: Some(buffer.bytes.into()) }
        .to_vec()
        .expect("writing to memory cannot fail")
}

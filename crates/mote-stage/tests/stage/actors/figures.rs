//! Small animated glTF models.

use std::{f32::consts::FRAC_PI_2, io::Cursor};

use glam::Quat;
use mote_runtime::{
    LoadedEffect,
    authoring::{BuildPolicy, Bundle, EngineExt},
};
use serde_json::{Value, json};

use crate::simulation::rig::{Game, bundle_with};

pub struct Figure {
    pub json: Value,
    data: Vec<u8>,
}

impl Figure {
    fn new(nodes: Value, roots: &[u32]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": roots}], "nodes": nodes,
            "accessors": [], "bufferViews": [], "animations": [],
        });
        Self { json, data: Vec::new() }
    }

    fn push(&mut self, array: &str, value: Value) -> usize {
        let list = self.json[array].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][width.min(5) - 1];
        let view = self.push("bufferViews", view);
        let accessor =
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count});
        self.push("accessors", accessor)
    }

    fn floats<const N: usize>(&mut self, values: impl IntoIterator<Item = [f32; N]>) -> usize {
        let values: Vec<_> = values.into_iter().collect();
        self.accessor(bytemuck::cast_slice(values.as_flattened()), 5126, N, values.len())
    }

    /// The indices of a strip whose vertices come in pairs, from left to right and the lower first.
    fn strip(&mut self, quads: u32) -> usize {
        let indices: Vec<_> =
            (0..quads).flat_map(|at| [0, 2, 1, 1, 2, 3].map(|it| at * 2 + it)).collect();
        self.accessor(bytemuck::cast_slice(&indices), 5125, 1, indices.len())
    }

    /// Each channel is a node, a property and an accessor.
    fn clip(&mut self, name: &str, blend: &str, times: &[f32], channels: &[(u32, &str, usize)]) {
        let input = self.floats(times.iter().map(|time| [*time]));
        let (mut samplers, mut targets) = (Vec::new(), Vec::new());
        for (node, path, output) in channels {
            targets
                .push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output, "interpolation": blend}));
        }
        self.push("animations", json!({"name": name, "samplers": samplers, "channels": targets}));
    }

    /// `Spin` turns a node about Y once a second, and `Slide` moves it along Z at 1 m/s for 100 s.
    fn add_spin_and_slide(&mut self, node: u32) {
        let turns = [0.0, 1.0, 2.0, 3.0, 4.0].map(|it| Quat::from_rotation_y(it * FRAC_PI_2));
        let turns = self.floats(turns.map(|it| it.to_array()));
        self.clip("Spin", "LINEAR", &[0.0, 0.25, 0.5, 0.75, 1.0], &[(node, "rotation", turns)]);
        let places = self.floats([[0.0; 3], [0.0, 0.0, 100.0]]);
        self.clip("Slide", "LINEAR", &[0.0, 100.0], &[(node, "translation", places)]);
    }

    /// A strip 2 m along X and 0.2 m high, which faces +Z. `shoulder`, `elbow` and `tip` are at 0, 1 and 2 m.
    /// Its u and the red of its vertices rise from 0 to 1, and its texture is white and then blue.
    pub fn arm() -> Self {
        let nodes = json!([
            // A skinned mesh ignores its own node's transform.
            {"name": "body", "mesh": 0, "skin": 0, "translation": [5, 5, 5]},
            {"name": "shoulder", "children": [2]},
            {"name": "elbow", "translation": [1, 0, 0], "children": [3]},
            {"name": "tip", "translation": [1, 0, 0]},
        ]);
        let mut arm = Self::new(nodes, &[0, 1]);
        let corners = || (0..10).map(|at| ((at / 2) as f32 * 0.5, (at % 2) as f32 * 0.2 - 0.1));
        let elbow_share = |x: f32| (x - 0.5).clamp(0.0, 1.0);
        let attributes = json!({
            "POSITION": arm.floats(corners().map(|(x, y)| [x, y, 0.0])),
            "NORMAL": arm.floats(corners().map(|_| [0.0, 0.0, 1.0])),
            "TEXCOORD_0": arm.floats(corners().map(|(x, _)| [x / 2.0, 0.5])),
            "COLOR_0": arm.floats(corners().map(|(x, _)| [x / 2.0, 1.0, 1.0])),
            "JOINTS_0": arm.accessor(&[0, 1, 0, 0].repeat(10), 5121, 4, 10),
            "WEIGHTS_0":
                arm.floats(corners().map(|(x, _)| [1.0 - elbow_share(x), elbow_share(x), 0.0, 0.0])),
        });
        let targets = json!([
            {"POSITION": arm.floats(corners().map(|(x, _)| [0.0, 0.0, x * x / 4.0]))},
            {"POSITION": arm.floats(corners().map(|(_, y)| [0.0, y, 0.0]))},
        ]);
        let indices = arm.strip(4);
        arm.json["meshes"] = json!([{
            "primitives":
                [{"attributes": attributes, "targets": targets, "indices": indices, "material": 0}],
            "extras": {"targetNames": ["curl", "widen"]},
        }]);
        let surface = json!({
            "baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture": {"index": 0}, "metallicFactor": 0,
        });
        arm.json["materials"] = json!([{"pbrMetallicRoughness": surface}]);
        arm.json["textures"] = json!([{"source": 0}]);
        arm.json["images"] = json!([{"uri": "halves.png"}]);
        let unbind = [0.0, -1.0].map(|x| glam::Mat4::from_translation([x, 0.0, 0.0].into()));
        let unbind = arm.floats(unbind.map(|it| it.to_cols_array()));
        arm.json["skins"] =
            json!([{"name": "bones", "joints": [1, 2], "inverseBindMatrices": unbind}]);

        arm.add_spin_and_slide(1);
        let longer = arm.floats([[3.0, 1.0, 1.0]]);
        arm.clip("Reach", "STEP", &[0.0], &[(2, "scale", longer)]);
        ["STEP", "LINEAR", "CUBICSPLINE"].into_iter().for_each(|blend| arm.add_wave(blend));
        arm
    }

    /// A clip of one second, named after its interpolation, that animates every kind of property.
    fn add_wave(&mut self, blend: &str) {
        fn keys<const N: usize>(blend: &str, rest: [f32; N], peak: [f32; N]) -> Vec<[f32; N]> {
            let with_tangents = |it: [f32; N]| [peak.map(|it| -0.7 * it), it, peak];
            match blend {
                "CUBICSPLINE" => [rest, peak, rest].map(with_tangents).concat(),
                _ => vec![rest, peak, rest],
            }
        }
        // It is stored negated, so a blend must take the short way.
        let bend = Quat::from_euler(glam::EulerRot::XYZ, 0.4, -0.9, 1.2);
        let bend = if blend == "LINEAR" { -bend } else { bend };
        let weights = keys(blend, [0.0, 0.2], [0.8, 1.5]).concat();
        let channels = [
            (1, "translation", self.floats(keys(blend, [0.0; 3], [0.3, 0.5, -0.2]))),
            (2, "rotation", self.floats(keys(blend, Quat::IDENTITY.to_array(), bend.to_array()))),
            (2, "scale", self.floats(keys(blend, [1.0; 3], [1.5, 0.6, 1.0]))),
            (0, "weights", self.floats(weights.into_iter().map(|it| [it]))),
        ];
        self.clip(blend, blend, &[0.0, 0.41, 1.0], &channels);
    }

    /// The arm's bones and clips, in a closed tube that is up to 0.5 m thick. Its sides meet in a pole at each end.
    pub fn sleeve(sides: u32) -> Self {
        const RINGS: u32 = 12;
        let mut sleeve = Self::arm();
        let points = (0..(RINGS + 1) * sides).map(|at| {
            let x = (at / sides) as f32 * 2.0 / RINGS as f32;
            let (sin, cos) = ((at % sides) as f32 / sides as f32 * 4.0 * FRAC_PI_2).sin_cos();
            let radius = 0.25 * (x * (2.0 - x)).sqrt();
            [x, radius * cos, radius * sin]
        });
        let shares = points.clone().map(|[x, ..]| (x - 0.5).clamp(0.0, 1.0));
        let count = shares.len();
        let attributes = json!({
            "POSITION": sleeve.floats(points),
            "JOINTS_0": sleeve.accessor(&[0, 1, 0, 0].repeat(count), 5121, 4, count),
            "WEIGHTS_0": sleeve.floats(shares.map(|it| [1.0 - it, it, 0.0, 0.0])),
        });
        let quads = (0..RINGS * sides).flat_map(|at| {
            let next = at - at % sides + (at + 1) % sides;
            [at, next, at + sides, next, next + sides, at + sides]
        });
        let indices: Vec<_> = quads.collect();
        let indices = sleeve.accessor(bytemuck::cast_slice(&indices), 5125, 1, indices.len());
        sleeve.json["meshes"] =
            json!([{"primitives": [{"attributes": attributes, "indices": indices}]}]);
        sleeve
    }

    /// A rigid square of 100 m about the origin, in several triangles, which faces +Z.
    pub fn plate() -> Self {
        let mut plate = Self::new(json!([{"name": "plate", "mesh": 0}]), &[0]);
        let columns = [-50.0, -0.7, 0.0, 0.4, 50.0].map(|x| [[x, -50.0, 0.0], [x, 50.0, 0.0]]);
        let attributes = json!({"POSITION": plate.floats(columns.concat())});
        let primitive = json!({"attributes": attributes, "indices": plate.strip(4)});
        plate.json["meshes"] = json!([{"primitives": [primitive]}]);
        plate.add_spin_and_slide(0);
        plate
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len()}]);
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let lengths = [2, 28 + json.len() + self.data.len(), json.len(), self.data.len()];
        let [version, all, text, data] = lengths.map(|it| (it as u32).to_le_bytes());
        [&b"glTF"[..], &version, &all, &text, b"JSON", &json, &data, b"BIN\0", &self.data].concat()
    }
}

/// White on the left, and blue on the right.
pub fn halves_png() -> Vec<u8> {
    let texel = |x, _| image::Rgb(if x < 32 { [255_u8; 3] } else { [0, 0, 255] });
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::from_fn(64, 4, texel).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// An effect with these fields, and the arm as the actor "arm" with those.
pub fn with_arm(actor_fields: &str, fields: &str) -> Bundle {
    let fields =
        format!(r#"actors: [Actor(name: "arm", file: "arm.glb", {actor_fields})], {fields}"#);
    bundle_with(&fields, &[("arm.glb", &Figure::arm().glb()), ("halves.png", &halves_png())])
}

pub fn load(game: &Game, bundle: &Bundle) -> LoadedEffect {
    game.engine.compiler().compile(bundle.lone_effect().unwrap(), &BuildPolicy::Now).unwrap()
}

//! Poses a .glb file by the formulas of the glTF 2.0 specification, sharing no code with Mote.

use glam::{DMat4, DQuat, DVec3};
use serde_json::Value;

pub struct Reference {
    json: Value,
    data: Vec<u8>,
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn numbers(value: &Value) -> Option<Vec<f64>> {
    Some(value.as_array()?.iter().map(|it| it.as_f64().unwrap()).collect())
}

fn weighted_sum(terms: &[(f64, &[f64])]) -> Vec<f64> {
    (0..terms[0].1.len()).map(|at| terms.iter().map(|(by, it)| by * it[at]).sum()).collect()
}

impl Reference {
    pub fn new(glb: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&glb[20..end]).unwrap(), data: glb[end + 8..].to_vec() }
    }

    fn accessor(&self, which: &Value) -> Vec<Vec<f64>> {
        let accessor = &self.json["accessors"][index(which)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = widths.iter().find(|it| accessor["type"] == it.0).unwrap().1;
        let component = index(&accessor["componentType"]);
        let size = [(5121, 1), (5123, 2)].iter().find(|it| it.0 == component).map_or(4, |it| it.1);
        let stride = index(&view["byteStride"]).max(size * width);
        let start = index(&view["byteOffset"]) + index(&accessor["byteOffset"]);
        let number = |at: usize| {
            let bytes = self.data[at..at + size].iter().rev();
            let bits = bytes.fold(0, |bits, byte| (bits << 8) | u32::from(*byte));
            if component == 5126 { f32::from_bits(bits).into() } else { f64::from(bits) }
        };
        let element = |at| (0..width).map(|it| number(start + at * stride + it * size)).collect();
        (0..index(&accessor["count"])).map(element).collect()
    }

    /// Appendix C of the specification.
    fn sample(&self, sampler: &Value, time: f64, is_rotation: bool) -> Vec<f64> {
        let times = self.accessor(&sampler["input"]).concat();
        let output = self.accessor(&sampler["output"]).concat();
        let is_cubic = sampler["interpolation"] == "CUBICSPLINE";
        let per_key = if is_cubic { 3 } else { 1 };
        let rows: Vec<_> = output.chunks(output.len() / times.len() / per_key).collect();
        let value = |key: usize| rows[key * per_key + per_key / 2];
        let key = times.iter().rposition(|it| *it <= time).unwrap_or(0);
        if key + 1 == times.len() || time <= times[0] || sampler["interpolation"] == "STEP" {
            return value(key).to_vec();
        }
        let length = times[key + 1] - times[key];
        let (t, from, to) = ((time - times[key]) / length, value(key), value(key + 1));
        if is_cubic {
            return weighted_sum(&[
                (2.0 * t.powi(3) - 3.0 * t * t + 1.0, from),
                (length * (t.powi(3) - 2.0 * t * t + t), rows[key * 3 + 2]),
                (-2.0 * t.powi(3) + 3.0 * t * t, to),
                (length * (t.powi(3) - t * t), rows[key * 3 + 3]),
            ]);
        }
        let dot: f64 = from.iter().zip(to).map(|(a, b)| a * b).sum();
        if !is_rotation || dot.abs() > 1.0 - 1e-9 {
            let sign = if is_rotation { dot.signum() } else { 1.0 };
            return weighted_sum(&[(1.0 - t, from), (t * sign, to)]);
        }
        let angle = dot.abs().acos();
        let [early, late] = [1.0 - t, t].map(|it| (angle * it).sin() / angle.sin());
        weighted_sum(&[(early, from), (late * dot.signum(), to)])
    }

    fn property(&self, clip: &str, time: f64, node: usize, path: &str) -> Option<Vec<f64>> {
        let clip = items(&self.json["animations"]).iter().find(|it| it["name"] == clip).unwrap();
        let mut channels = items(&clip["channels"]).iter();
        let channel =
            channels.find(|it| it["target"]["node"] == node && it["target"]["path"] == path);
        let sampler = channel.map(|it| &clip["samplers"][index(&it["sampler"])]);
        let animated = sampler.map(|it| self.sample(it, time, path == "rotation"));
        animated.or_else(|| numbers(&self.json["nodes"][node][path]))
    }

    fn matrix(&self, clip: &str, time: f64, node: usize) -> DMat4 {
        let [scale, rotation, translation, matrix] = ["scale", "rotation", "translation", "matrix"]
            .map(|path| self.property(clip, time, node, path));
        let local = DMat4::from_scale_rotation_translation(
            scale.map_or(DVec3::ONE, |it| DVec3::from_slice(&it)),
            rotation.map_or(DQuat::IDENTITY, |it| DQuat::from_slice(&it).normalize()),
            translation.map_or(DVec3::ZERO, |it| DVec3::from_slice(&it)),
        );
        let mut nodes = items(&self.json["nodes"]).iter();
        let parent = nodes.position(|it| items(&it["children"]).contains(&node.into()));
        parent.map_or(DMat4::IDENTITY, |it| self.matrix(clip, time, it))
            * matrix.map_or(local, |it| DMat4::from_cols_slice(&it))
    }

    pub fn node(&self, clip: &str, time: f64, name: &str) -> DMat4 {
        let node = items(&self.json["nodes"]).iter().position(|it| it["name"] == name);
        self.matrix(clip, time, node.unwrap())
    }

    pub fn triangles(&self, clip: &str, time: f64) -> Vec<[DVec3; 3]> {
        let mut triangles = Vec::new();
        let nodes = items(&self.json["nodes"]).iter().enumerate();
        for (at, node) in nodes.filter(|(_, node)| node["skin"].is_number()) {
            let skin = &self.json["skins"][index(&node["skin"])];
            let joints =
                items(&skin["joints"]).iter().zip(self.accessor(&skin["inverseBindMatrices"]));
            let joints: Vec<_> = joints
                .map(|(it, unbind)| {
                    self.matrix(clip, time, index(it)) * DMat4::from_cols_slice(&unbind)
                })
                .collect();
            let morph_weights = self.property(clip, time, at, "weights").unwrap_or_default();
            for primitive in items(&self.json["meshes"][index(&node["mesh"])]["primitives"]) {
                let [mut points, bones, weights] = ["POSITION", "JOINTS_0", "WEIGHTS_0"]
                    .map(|name| self.accessor(&primitive["attributes"][name]));
                for (target, weight) in items(&primitive["targets"]).iter().zip(&morph_weights) {
                    for (point, shift) in points.iter_mut().zip(self.accessor(&target["POSITION"]))
                    {
                        *point = weighted_sum(&[(1.0, point), (*weight, &shift)]);
                    }
                }
                let posed = |vertex: usize| {
                    let point = DVec3::from_slice(&points[vertex]);
                    let pairs = bones[vertex].iter().zip(&weights[vertex]);
                    pairs
                        .map(|(bone, by)| joints[*bone as usize].transform_point3(point) * by)
                        .sum()
                };
                let corners: Vec<DVec3> = match &primitive["indices"] {
                    Value::Null => (0..points.len()).map(posed).collect(),
                    indices => {
                        self.accessor(indices).iter().map(|it| posed(it[0] as usize)).collect()
                    }
                };
                triangles.extend(corners.as_chunks().0);
            }
        }
        triangles
    }
}

pub fn area([a, b, c]: &[DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

pub fn distance_to(triangle: &[DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c] = *triangle;
    let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
    if edges.iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-300);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
}

/// Whether a closed surface winds around a point: its triangles' solid angles then sum to 4π, and otherwise to 0.
pub fn encloses(triangles: &[[DVec3; 3]], point: DVec3) -> bool {
    let half_angle = |triangle: &[DVec3; 3]| {
        let [a, b, c] = triangle.map(|it| (it - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>().abs() > std::f64::consts::PI
}

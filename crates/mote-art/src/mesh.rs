//! Triangles, the shapes that models are built from, and the binary glTF file.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::json;

use crate::{noise::Rng, sheet::Sheet};

/// It has no normals, so every face is drawn flat.
#[derive(Default, Clone)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear. Empty for a mesh that is not painted.
    pub colors: Vec<Vec3>,
    pub triangles: Vec<[u16; 3]>,
    /// The base colour and the normal map of its one material, which the file embeds.
    pub textures: Option<[&'static Sheet; 2]>,
}

impl Mesh {
    /// A grid of quads over the unit square. Its front is where +u is right and +v is down.
    pub fn patch([columns, rows]: [u16; 2], mut place: impl FnMut(Vec2) -> Vec3) -> Self {
        let pairs =
            |across: u16, down: u16| (0..down).flat_map(move |y| (0..across).map(move |x| (x, y)));
        let uvs: Vec<_> = pairs(columns + 1, rows + 1)
            .map(|(x, y)| {
                Vec2::new(f32::from(x) / f32::from(columns), f32::from(y) / f32::from(rows))
            })
            .collect();
        let triangles = pairs(columns, rows).flat_map(|(x, y)| {
            let (above, below) = (y * (columns + 1) + x, (y + 1) * (columns + 1) + x);
            [[above, below, above + 1], [above + 1, below, below + 1]]
        });
        Self {
            positions: uvs.iter().map(|&uv| place(uv)).collect(),
            uvs,
            colors: Vec::new(),
            triangles: triangles.collect(),
            textures: None,
        }
    }

    /// Turns an outline of (radius, height), from the top down, about +Y.
    pub fn lathe(sides: u16, outline: &[(f32, f32)]) -> Self {
        let rows = outline.len() as u16 - 1;
        Self::patch([sides, rows], |uv| {
            let (radius, height) = outline[(uv.y * f32::from(rows)).round() as usize];
            // The last column is exactly the first, which keeps the seam watertight.
            let (sin, cos) = (uv.x.fract() * TAU).sin_cos();
            Vec3::new(radius * sin, height, radius * cos)
        })
    }

    /// Six faces of `cuts` by `cuts` quads, from -1 to 1.
    fn cube(cuts: u16) -> Self {
        let mut cube = Self::default();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (normal, right) = (Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3]);
            cube.add(Self::patch([cuts; 2], |uv| {
                normal + right * (2.0 * uv.x - 1.0) + right.cross(normal) * (2.0 * uv.y - 1.0)
            }));
        }
        cube
    }

    /// A box between two opposite corners.
    pub fn block(low: [f32; 3], high: [f32; 3]) -> Self {
        Self::cube(1).bent(|it| Vec3::select(it.cmplt(Vec3::ZERO), low.into(), high.into()))
    }

    /// A ball about a unit wide, with flat chips struck off it.
    pub fn boulder(cuts: u16, rng: &mut Rng) -> Self {
        let chips: Vec<_> =
            (0..14).map(|_| (rng.vector().normalize(), rng.between(0.3, 0.48))).collect();
        Self::cube(cuts).bent(|point| {
            let heading = point.normalize();
            let reach = |&(normal, depth): &(Vec3, f32)| depth / heading.dot(normal).max(1e-3);
            heading * chips.iter().map(reach).fold(0.6, f32::min)
        })
    }

    pub fn bent(mut self, bend: impl Fn(Vec3) -> Vec3) -> Self {
        self.positions.iter_mut().for_each(|it| *it = bend(*it));
        self
    }

    pub fn placed(self, transform: Affine3A) -> Self {
        self.bent(|it| transform.transform_point3(it))
    }

    /// Gives each vertex new texture coordinates, from its position and its old ones.
    pub fn mapped(mut self, map: impl Fn(Vec3, Vec2) -> Vec2) -> Self {
        self.uvs.iter_mut().zip(&self.positions).for_each(|(uv, &at)| *uv = map(at, *uv));
        self
    }

    /// Projects a texture that repeats every `metres` onto each face, along the axis nearest its normal.
    pub fn box_mapped(mut self, metres: f32) -> Self {
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.positions[usize::from(index)]);
            let axis = (b - a).cross(c - a).abs().max_position();
            for index in triangle.map(usize::from) {
                let Vec3 { x, y, z } = self.positions[index] / metres;
                self.uvs[index] = [Vec2::new(z, -y), Vec2::new(x, z), Vec2::new(x, -y)][axis];
            }
        }
        self
    }

    /// Gives each vertex a colour, from its position.
    pub fn painted(mut self, paint: impl Fn(Vec3) -> Vec3) -> Self {
        self.colors = self.positions.iter().copied().map(paint).collect();
        self
    }

    /// Either all the parts of a mesh are painted, or none.
    pub fn add(&mut self, part: Self) {
        let first = self.positions.len();
        let moved =
            |index: u16| u16::try_from(first + usize::from(index)).expect("models are small");
        self.triangles.extend(part.triangles.iter().map(|it| it.map(moved)));
        self.positions.extend(part.positions);
        self.uvs.extend(part.uvs);
        self.colors.extend(part.colors);
    }

    pub fn glb(&self) -> image::ImageResult<Vec<u8>> {
        const FLOAT: u32 = 5126;
        const UNSIGNED_SHORT: u32 = 5123;
        let images = self.textures.into_iter().flatten().map(Sheet::png);
        let images = images.collect::<Result<Vec<_>, _>>()?;
        let mut parts: Vec<&[u8]> = vec![
            bytemuck::cast_slice(&self.positions),
            bytemuck::cast_slice(&self.uvs),
            bytemuck::cast_slice(&self.colors),
            bytemuck::cast_slice(&self.triangles),
        ];
        let indices_view = parts.iter().filter(|it| !it.is_empty()).count() - 1;
        parts.extend(images.iter().map(Vec::as_slice));
        let views = (0..parts.len()).filter(|index| !parts[*index].is_empty()).map(|index| {
            let offset: usize = parts[..index].iter().map(|it| it.len()).sum();
            json!({"buffer": 0, "byteOffset": offset, "byteLength": parts[index].len()})
        });
        let (views, binary): (Vec<_>, _) = (views.collect(), parts.concat());
        let corner = |pick: fn(Vec3, Vec3) -> Vec3| {
            self.positions.iter().copied().reduce(pick).map(|it| it.to_array())
        };
        let count = self.positions.len();
        let mut document = json!({
            "asset": {"version": "2.0", "generator": "mote-art"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}]}],
            "accessors": [
                {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": count,
                    "min": corner(Vec3::min), "max": corner(Vec3::max)},
                {"bufferView": 1, "componentType": FLOAT, "type": "VEC2", "count": count},
                {"bufferView": indices_view, "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": 3 * self.triangles.len()},
            ],
            "bufferViews": views,
            "buffers": [{"byteLength": binary.len()}],
        });
        if let (Some(accessors), false) =
            (document["accessors"].as_array_mut(), self.colors.is_empty())
        {
            assert_eq!(self.colors.len(), count, "a part is not painted");
            accessors.push(
                json!({"bufferView": 2, "componentType": FLOAT, "type": "VEC3", "count": count}),
            );
            document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 3.into();
        }
        if !images.is_empty() {
            let image = |nth| json!({"bufferView": indices_view + nth, "mimeType": "image/png"});
            document["images"] = json!([image(1), image(2)]);
            document["textures"] = json!([{"source": 0}, {"source": 1}]);
            document["materials"] = json!([{
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.75},
                "normalTexture": {"index": 1},
            }]);
            document["meshes"][0]["primitives"][0]["material"] = 0.into();
        }
        // The writer works the length out itself.
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let file = Glb {
            header,
            json: document.to_string().into_bytes().into(),
            bin: Some(binary.into()),
        };
        Ok(file.to_vec().expect("writing to memory cannot fail"))
    }
}

//! Reads a model's materials. Nothing that is wrong with one stops the model: it is left at its default.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use glam::{Vec3, Vec4};
use mote_runtime::{
    authoring::{LazyImage, ModelPart, SurfaceMaterial},
    wgpu::{AddressMode, FilterMode},
};
use serde_json::Value;

use super::{
    file::{File, list},
    schema::BufferView,
};
use crate::texture::decode_texture;

const NEAREST: u64 = 9728;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// Collects which material each of a model's triangles has.
pub struct PartList<'a> {
    file: &'a File,
    materials: HashMap<usize, Arc<SurfaceMaterial>>,
    images: HashMap<usize, Option<LazyImage>>,
    pub parts: Vec<ModelPart>,
}

impl<'a> PartList<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, materials: HashMap::new(), images: HashMap::new(), parts: Vec::new() }
    }

    /// Gives a material to the triangles from the last part's end up to `end`.
    pub fn extend_to(&mut self, end: usize, material: Option<i64>) {
        let material = material.and_then(|index| self.material(index.try_into().ok()?));
        let address = |it: &Option<Arc<SurfaceMaterial>>| it.as_ref().map(Arc::as_ptr);
        let start = self.parts.last().map_or(0, |last| last.triangles.end);
        match self.parts.last_mut() {
            Some(last) if address(&last.material) == address(&material) => {
                last.triangles.end = end as u32
            }
            _ => self.parts.push(ModelPart { triangles: start..end as u32, material }),
        }
    }

    fn material(&mut self, index: usize) -> Option<Arc<SurfaceMaterial>> {
        if !self.materials.contains_key(&index) {
            let file = self.file;
            let material = self.read(file.json["materials"].get(index)?);
            self.materials.insert(index, Arc::new(material));
        }
        self.materials.get(&index).cloned()
    }

    fn read(&mut self, json: &Value) -> SurfaceMaterial {
        let (root, extensions) = (&self.file.json, &json["extensions"]);
        let (pbr, older) =
            (&json["pbrMetallicRoughness"], &extensions["KHR_materials_pbrSpecularGlossiness"]);
        let (color, color_texture, metallic, roughness) = match older.is_object() {
            true => {
                let roughness = 1.0 - number(&older["glossinessFactor"], 1.0);
                (&older["diffuseFactor"], &older["diffuseTexture"], 0.0, roughness)
            }
            false => {
                let [metallic, roughness] =
                    ["metallicFactor", "roughnessFactor"].map(|it| number(&pbr[it], 1.0));
                (&pbr["baseColorFactor"], &pbr["baseColorTexture"], metallic, roughness)
            }
        };
        let slots = [
            color_texture,
            &json["emissiveTexture"],
            &pbr["metallicRoughnessTexture"],
            &json["normalTexture"],
        ];
        let textures = slots.map(|slot| root["textures"].get(index(&slot["index"])?));
        let sampler = textures.iter().flatten().next();
        let sampler = sampler.and_then(|it| root["samplers"].get(index(&it["sampler"])?));
        let setting = |name: &str| sampler.and_then(|it| it[name].as_u64());
        let strength = &extensions["KHR_materials_emissive_strength"]["emissiveStrength"];
        SurfaceMaterial {
            base_color: Vec4::from(numbers(color, 1.0)),
            emissive: Vec3::from(numbers(&json["emissiveFactor"], 0.0)) * number(strength, 1.0),
            metallic,
            roughness,
            normal_scale: number(&json["normalTexture"]["scale"], 1.0),
            // The stage sorts nothing, so a blended surface is cut out too.
            alpha_cutoff: match json["alphaMode"].as_str() {
                Some("MASK" | "BLEND") => number(&json["alphaCutoff"], 0.5),
                _ => 0.0,
            },
            unlit: extensions["KHR_materials_unlit"].is_object(),
            textures: textures.map(|texture| self.image(source_of(texture?)?)),
            wrap: ["wrapS", "wrapT"].map(|name| match setting(name) {
                Some(CLAMP_TO_EDGE) => AddressMode::ClampToEdge,
                Some(MIRRORED_REPEAT) => AddressMode::MirrorRepeat,
                _ => AddressMode::Repeat,
            }),
            magnify: match setting("magFilter") {
                Some(NEAREST) => FilterMode::Nearest,
                _ => FilterMode::Linear,
            },
        }
    }

    fn image(&mut self, image: usize) -> Option<LazyImage> {
        let file = self.file;
        let read = || {
            let Some((name, bytes)) = image_bytes(file, image) else {
                tracing::warn!("cannot read a model's images[{image}], so it is left out");
                return None;
            };
            Some(LazyImage::new(move || {
                let decoded = decode_texture(&name, &bytes);
                decoded.inspect_err(|error| tracing::warn!("a model's texture {error}")).ok()
            }))
        };
        self.images.entry(image).or_insert_with(read).clone()
    }
}

/// An image's name for messages, and its encoded bytes.
fn image_bytes(file: &File, image: usize) -> Option<(PathBuf, Vec<u8>)> {
    let (json, name) = (file.json["images"].get(image)?, format!("images[{image}]"));
    if let Some(external) = file.external_image(image) {
        return Some(external);
    }
    let bytes = match json["uri"].as_str() {
        Some(uri) if uri.starts_with("data:") => {
            gltf::buffer::Data::from_source(gltf::buffer::Source::Uri(uri), None).ok()?.0
        }
        _ => {
            let at = index(&json["bufferView"])?;
            let view: BufferView = file.get("bufferViews", at, &name).ok()?;
            let buffer = file.buffer(view.buffer, at).ok()?;
            buffer.get(view.byte_offset..)?.get(..view.byte_length)?.to_vec()
        }
    };
    Some((name.into(), bytes))
}

/// A texture's own image, or else the one that an extension names.
fn source_of(texture: &Value) -> Option<usize> {
    let mut extensions = texture["extensions"].as_object().into_iter().flat_map(|it| it.values());
    index(&texture["source"]).or_else(|| extensions.find_map(|it| index(&it["source"])))
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |it| it.clamp(0.0, 1e4) as f32)
}

fn numbers<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|at| list(value).get(at).map_or(default, |it| number(it, default)))
}

//! Opens a glTF file. Its objects and buffers are read on demand.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    fmt::Display,
    path::PathBuf,
};

use gltf::{Glb, buffer};
use mote_effect::FileFinder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{MAX_FILE_BYTES, ModelFault, schema::Buffer};
use crate::location::Location;

/// The extensions that a model may require: those that Mote applies, and those that leave geometry alone.
const ACCEPTED_EXTENSIONS: &str = "
    EXT_mesh_gpu_instancing KHR_mesh_quantization KHR_node_visibility KHR_texture_transform
    EXT_meshopt_compression KHR_meshopt_compression KHR_draco_mesh_compression
    EXT_lights_ies EXT_lights_image_based EXT_texture_astc EXT_texture_avif EXT_texture_webp
    KHR_animation_pointer KHR_interactivity KHR_lights_punctual KHR_materials_anisotropy
    KHR_materials_clearcoat KHR_materials_common KHR_materials_diffuse_transmission
    KHR_materials_dispersion KHR_materials_emissive_strength KHR_materials_ior
    KHR_materials_iridescence KHR_materials_pbrSpecularGlossiness KHR_materials_sheen
    KHR_materials_specular KHR_materials_transmission KHR_materials_unlit KHR_materials_variants
    KHR_materials_volume KHR_node_hoverability KHR_node_selectability KHR_technique_webgl
    KHR_techniques_webgl
    KHR_texture_basisu KHR_xmp KHR_xmp_json_ld MSFT_lod MSFT_packing_normalRoughnessMetallic
    MSFT_packing_occlusionRoughnessMetallic MSFT_texture_dds";

pub struct File {
    pub json: Value,
    /// A .glb's binary chunk.
    binary: Option<Vec<u8>>,
    /// For each buffer: its own file, if it has one, and its bytes once they are read.
    buffers: Vec<(Option<Location>, OnceCell<Vec<u8>>)>,
    /// The file of each image that has one.
    images: Vec<Option<Location>>,
    /// The bytes that may still be read from external buffers.
    bytes_left: Cell<u64>,
    /// The same for external images.
    image_bytes_left: Cell<u64>,
}

impl File {
    /// Like [`File::open`], with compressed geometry left as it is.
    pub fn open_as_stored(
        location: &Location,
        watched: &mut Vec<PathBuf>,
    ) -> Result<Self, ModelFault> {
        let (mut json, binary) = parse(&location.read(MAX_FILE_BYTES)?)?;
        normalize_integers(&mut json);
        check_support(&json)?;

        let mut finder = FileFinder::default();
        let mut locate = |object: &Value| {
            let uri = object["uri"].as_str().filter(|uri| !uri.starts_with("data:"))?;
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            let file = location.beside(&name.replace('\\', "/"), &mut finder, watched);
            watched.extend(file.on_disk());
            Some(file)
        };
        let images = list(&json["images"]).iter().map(&mut locate).collect();
        let buffers = list(&json["buffers"]).iter().map(|it| (locate(it), OnceCell::new()));
        Ok(Self {
            buffers: buffers.collect(),
            images,
            json,
            binary,
            bytes_left: MAX_FILE_BYTES.into(),
            image_bytes_left: MAX_FILE_BYTES.into(),
        })
    }

    /// Adds a buffer of decompressed bytes, and gives its index.
    pub fn add_buffer(&mut self, bytes: Vec<u8>) -> Result<usize, ModelFault> {
        let left = self.bytes_left.get().checked_sub(bytes.len() as u64);
        self.bytes_left.set(left.ok_or(ModelFault::TooLarge)?);
        self.buffers.push((None, bytes.into()));
        Ok(self.buffers.len() - 1)
    }

    /// An object of one of the top-level arrays. `user` is the property that holds `index`.
    pub fn get<T: DeserializeOwned>(
        &self,
        array: &str,
        index: usize,
        user: impl Display,
    ) -> Result<T, ModelFault> {
        let missing = || format!("{user} names {array}[{index}], which does not exist");
        let object = self.json[array].get(index).ok_or_else(|| ModelFault::Invalid(missing()))?;
        T::deserialize(object)
            .map_err(|error| ModelFault::Invalid(format!("{array}[{index}]: {error}")))
    }

    /// The path and the bytes of an image that has a file of its own.
    pub fn external_image(&self, index: usize) -> Option<(PathBuf, Vec<u8>)> {
        let file = self.images.get(index)?.as_ref()?;
        let bytes = file.read(self.image_bytes_left.get()).ok()?;
        self.image_bytes_left.update(|left| left.saturating_sub(bytes.len() as u64));
        Some((file.path().into(), bytes.into_owned()))
    }

    /// The bytes of the buffer that the buffer view `view` names.
    pub fn buffer(&self, index: usize, view: usize) -> Result<&[u8], ModelFault> {
        if let Some(bytes) = self.buffers.get(index).and_then(|(_, bytes)| bytes.get()) {
            return Ok(bytes);
        }
        let Buffer { uri } = self.get("buffers", index, format_args!("bufferViews[{view}]"))?;
        let (file, cell) = &self.buffers[index];
        let bytes = match (file, uri) {
            (Some(file), _) => {
                let bytes = file.read(self.bytes_left.get());
                let bytes = bytes.map_err(|cause| ModelFault::Buffer(file.path().into(), cause))?;
                self.bytes_left.update(|left| left.saturating_sub(bytes.len() as u64));
                bytes.into_owned()
            }
            (None, Some(uri)) => buffer::Data::from_source(buffer::Source::Uri(&uri), None)?.0,
            (None, None) => return Ok(self.binary.as_deref().ok_or(gltf::Error::MissingBlob)?),
        };
        Ok(cell.get_or_init(|| bytes))
    }
}

/// The entries of a JSON array, and none for anything else.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The JSON, and the binary chunk of a .glb.
fn parse(bytes: &[u8]) -> Result<(Value, Option<Vec<u8>>), ModelFault> {
    let (json, binary) = match bytes.strip_prefix(b"glTF") {
        None => (Cow::from(bytes), None),
        Some(header) => {
            // The gltf crate subtracts the header's size from this length, unchecked.
            let length = header.get(4..).and_then(<[u8]>::first_chunk);
            let length = length.map(|it| u32::from_le_bytes(*it) as usize);
            let whole = length.filter(|length| *length >= 12).and_then(|it| bytes.get(..it));
            let glb = Glb::from_slice(whole.ok_or(ModelFault::CutShort)?)?;
            (glb.json, glb.bin.map(Cow::into_owned))
        }
    };
    let text = encoding_rs::UTF_8.decode(&json).0;
    if !text.trim_start().starts_with('{') {
        return Err(ModelFault::NotGltf);
    }
    let json = serde_json::from_str(text.trim_end_matches('\0'));
    Ok((json.map_err(|error| ModelFault::Invalid(error.to_string()))?, binary))
}

/// glTF lets an integer be written as `2.0` or `2e0`, which serde takes for a float.
fn normalize_integers(value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(normalize_integers),
        Value::Object(fields) => fields.values_mut().for_each(normalize_integers),
        _ => {
            let is_integer = |it: &f64| it.fract() == 0.0 && (0.0..1e15).contains(it);
            if let Some(number) = value.as_f64().filter(is_integer) {
                *value = (number as u64).into();
            }
        }
    }
}

fn check_support(json: &Value) -> Result<(), ModelFault> {
    let version = json["asset"]["version"].as_str();
    if let Some(version) = version.filter(|it| it.split('.').next() != Some("2")) {
        return Err(ModelFault::Version(version.to_owned()));
    }
    let required = list(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
    let is_accepted = |name: &str| ACCEPTED_EXTENSIONS.split_whitespace().any(|it| it == name);
    let unknown: Vec<_> = required.filter(|name| !is_accepted(name)).collect();
    if unknown.is_empty() { Ok(()) } else { Err(ModelFault::Extension(unknown.join(" and "))) }
}

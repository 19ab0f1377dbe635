//! Replaces the accessors of a glTF's Draco-compressed primitives with plain ones.

use std::collections::BTreeMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use mote_runtime::authoring::Model;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    MAX_FILE_BYTES, MAX_VERTICES, ModelFault,
    file::{File, list},
    schema::BufferView,
};

const EXTENSION: &str = "KHR_draco_mesh_compression";
const UNSIGNED_INT: u32 = 5125;
const TRIANGLES: u32 = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompressedPrimitive {
    buffer_view: usize,
    /// From an attribute's name to its id in the Draco mesh.
    attributes: BTreeMap<String, u32>,
}

pub fn decompress(file: &mut File) -> Result<(), ModelFault> {
    for mesh in 0..list(&file.json["meshes"]).len() {
        for index in 0..list(&file.json["meshes"][mesh]["primitives"]).len() {
            let primitive = &file.json["meshes"][mesh]["primitives"][index];
            // Modes below triangles are points and lines, which Mote skips.
            let has_area = primitive["mode"].as_u64().is_none_or(|it| it >= TRIANGLES.into());
            if has_area && primitive["extensions"].get(EXTENSION).is_some() {
                let user = format!("meshes[{mesh}].primitives[{index}]");
                let plain = decompress_primitive(file, primitive.clone(), &user)?;
                file.json["meshes"][mesh]["primitives"][index] = plain;
            }
        }
    }
    Ok(())
}

fn decompress_primitive(
    file: &mut File,
    mut primitive: Value,
    user: &str,
) -> Result<Value, ModelFault> {
    let fault = |problem: String| ModelFault::Undecodable("Draco", format!("{user}: {problem}"));
    let compressed = CompressedPrimitive::deserialize(&primitive["extensions"][EXTENSION]);
    let compressed = compressed.map_err(|error| fault(error.to_string()))?;
    let view: BufferView = file.get("bufferViews", compressed.buffer_view, user)?;
    let source = file.buffer(view.buffer, compressed.buffer_view)?.get(view.byte_offset..);
    let source = source.and_then(|it| it.get(..view.byte_length));
    let source = source.ok_or_else(|| fault("its data reaches outside its buffer".into()))?;

    let limits = DecodeLimits::default()
        .with_max_points(MAX_VERTICES as u64)
        .with_max_faces(Model::MAX_TRIANGLES as u64)
        .with_max_decoded_bytes(MAX_FILE_BYTES);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh)
        .map_err(|error| fault(error.to_string()))?;

    for (name, id) in &compressed.attributes {
        // The declared accessor knows the element's type, and whether integers are normalized.
        let declared = primitive["attributes"][name].as_u64();
        let declared = declared.and_then(|it| file.json["accessors"].get(it as usize));
        let Some(declared) = declared else { continue };
        let (code, bytes) = mesh
            .attribute_by_unique_id(*id)
            .and_then(|it| Some((component_type(it)?, values(it, mesh.num_points())?)))
            .ok_or_else(|| fault(format!("its {name} is missing or damaged")))?;
        let accessor = json!({
            "type": declared["type"],
            "normalized": declared["normalized"] == true,
            "componentType": code,
            "count": mesh.num_points(),
        });
        primitive["attributes"][name] = add_accessor(file, accessor, bytes)?.into();
    }
    let indices = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes());
    let count = mesh.num_faces() * 3;
    let accessor = json!({"type": "SCALAR", "componentType": UNSIGNED_INT, "count": count});
    primitive["indices"] = add_accessor(file, accessor, indices.collect())?.into();
    primitive["mode"] = TRIANGLES.into();
    Ok(primitive)
}

fn component_type(attribute: &PointAttribute) -> Option<u32> {
    Some(match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Uint32 => UNSIGNED_INT,
        DataType::Float32 => 5126,
        _ => return None,
    })
}

/// One element for each point. Draco stores a value once, however many points share it.
fn values(attribute: &PointAttribute, points: usize) -> Option<Vec<u8>> {
    let (stride, data) =
        (usize::try_from(attribute.byte_stride()).ok()?, attribute.buffer().data());
    let mut bytes = Vec::new();
    for point in 0..points as u32 {
        let at = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend_from_slice(data.get(at..)?.get(..stride)?);
    }
    Some(bytes)
}

/// Adds the accessor, with a buffer and a view of its own, and gives its index.
fn add_accessor(file: &mut File, mut accessor: Value, bytes: Vec<u8>) -> Result<usize, ModelFault> {
    let length = bytes.len();
    let view = json!({"buffer": file.add_buffer(bytes)?, "byteLength": length});
    let mut push = |array: &str, object: Value| {
        let missing = || ModelFault::Invalid(format!("it has no {array}"));
        let entries = file.json[array].as_array_mut().ok_or_else(missing)?;
        entries.push(object);
        Ok::<_, ModelFault>(entries.len() - 1)
    };
    accessor["bufferView"] = push("bufferViews", view)?.into();
    push("accessors", accessor)
}

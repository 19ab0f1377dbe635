//! Replaces a glTF's meshopt-compressed buffer views with plain ones.

use bytemuck::{Pod, cast_slice_mut, pod_collect_to_vec};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::{
    MAX_FILE_BYTES, ModelFault,
    file::{File, list},
};

const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompressedView {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

pub fn decompress(file: &mut File) -> Result<(), ModelFault> {
    for index in 0..list(&file.json["bufferViews"]).len() {
        let extensions = &file.json["bufferViews"][index]["extensions"];
        let Some(object) = EXTENSIONS.iter().find_map(|name| extensions.get(name)) else {
            continue;
        };
        let fault = |problem: &dyn std::fmt::Display| {
            ModelFault::Undecodable("meshopt", format!("bufferViews[{index}] {problem}"))
        };
        let view = CompressedView::deserialize(object).map_err(|error| fault(&error))?;
        let source = file.buffer(view.buffer, index)?.get(view.byte_offset..);
        let source = source.and_then(|it| it.get(..view.byte_length));
        let source = source.ok_or_else(|| fault(&"reaches outside its buffer"))?;
        if view.count.saturating_mul(view.byte_stride) as u64 > MAX_FILE_BYTES {
            return Err(ModelFault::TooLarge);
        }
        let bytes = view.decode(source).map_err(|problem| fault(&problem))?;

        let length = bytes.len();
        let buffer = file.add_buffer(bytes)?;
        let plain = &mut file.json["bufferViews"][index];
        for (key, value) in [("buffer", buffer), ("byteOffset", 0), ("byteLength", length)] {
            plain[key] = value.into();
        }
    }
    Ok(())
}

impl CompressedView {
    fn decode(&self, source: &[u8]) -> Result<Vec<u8>, &'static str> {
        let (count, stride) = (self.count, self.byte_stride);
        let mut bytes = vec![0; count * stride];
        let is_whole = match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
                vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, source).is_ok()
            }
            ("TRIANGLES", 2) if count.is_multiple_of(3) => {
                edit_as::<u16, _>(&mut bytes, |it| indexcodec::decode_index_buffer(it, source))
                    .is_ok()
            }
            ("TRIANGLES", 4) if count.is_multiple_of(3) => {
                edit_as::<u32, _>(&mut bytes, |it| indexcodec::decode_index_buffer(it, source))
                    .is_ok()
            }
            ("INDICES", 2) => {
                edit_as::<u16, _>(&mut bytes, |it| indexcodec::decode_index_sequence(it, source))
                    .is_ok()
            }
            ("INDICES", 4) => {
                edit_as::<u32, _>(&mut bytes, |it| indexcodec::decode_index_sequence(it, source))
                    .is_ok()
            }
            _ => return Err("has a mode, stride and count that do not go together"),
        };
        if !is_whole {
            return Err("is damaged");
        }
        match (self.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut bytes)),
            ("OCTAHEDRAL", 8) => edit_as(&mut bytes, vertexfilter::decode_filter_oct16),
            ("QUATERNION", 8) => edit_as(&mut bytes, vertexfilter::decode_filter_quat),
            ("EXPONENTIAL", 4..) => edit_as(&mut bytes, vertexfilter::decode_filter_exp),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(&mut bytes),
            ("COLOR", 8) => edit_as(&mut bytes, vertexfilter::decode_filter_color16),
            _ => return Err("has a filter and stride that do not go together"),
        }
        Ok(bytes)
    }
}

/// Edits the bytes as wider numbers, in a copy, since they may not be aligned.
fn edit_as<T: Pod, R>(bytes: &mut [u8], edit: impl FnOnce(&mut [T]) -> R) -> R {
    let mut numbers: Vec<T> = pod_collect_to_vec(bytes);
    let result = edit(&mut numbers);
    bytes.copy_from_slice(bytemuck::cast_slice(&numbers));
    result
}

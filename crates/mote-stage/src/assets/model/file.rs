//! Opens a glTF file and its buffers. Only geometry is read, so faults elsewhere are let be.

use std::path::PathBuf;

use gltf::{Document, Gltf, buffer::Source, json::mesh::Semantic, json::validation::Checked};

use super::{MAX_FILE_BYTES, ModelFault};
use crate::assets::location::Location;

/// Extensions that store geometry in a way that Mote does not decode.
const UNSUPPORTED: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
];

/// The document and each of its buffers. The files of those are added to `watched`.
pub fn open(
    location: &Location,
    watched: &mut Vec<PathBuf>,
) -> Result<(Document, Vec<Vec<u8>>), ModelFault> {
    let bytes = location.read(MAX_FILE_BYTES).map_err(ModelFault::Unreadable)?;
    let Gltf { document, mut blob } = parse(&bytes)?;
    validate(&document)?;
    let mut budget = MAX_FILE_BYTES;
    let mut read = |buffer: gltf::Buffer<'_>| match buffer.source() {
        Source::Uri(uri) if !uri.starts_with("data:") => {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            let file = location.beside(&name.replace('\\', "/"));
            watched.extend(file.on_disk());
            let bytes = file.read(budget);
            let bytes = bytes.map_err(|cause| ModelFault::Buffer(file.path().into(), cause))?;
            budget = budget.saturating_sub(bytes.len() as u64);
            Ok(bytes.into_owned())
        }
        source => Ok(gltf::buffer::Data::from_source_and_blob(source, None, &mut blob)?.0),
    };
    let buffers = document.buffers().map(&mut read).collect::<Result<_, ModelFault>>()?;
    Ok((document, buffers))
}

fn parse(bytes: &[u8]) -> Result<Gltf, ModelFault> {
    let Some(header) = bytes.strip_prefix(b"glTF") else {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if !text.trim_start().starts_with('{') {
            return Err(ModelFault::NotGltf);
        }
        return Ok(Gltf::from_slice_without_validation(text.as_bytes())?);
    };
    // The gltf crate subtracts the header's size from this length, unchecked.
    let length = header.get(4..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    if !length.is_some_and(|length| (12..=bytes.len()).contains(&(length as usize))) {
        return Err(ModelFault::CutShort);
    }
    Ok(Gltf::from_slice_without_validation(bytes)?)
}

/// After this, the document's getters for geometry cannot panic.
fn validate(document: &Document) -> Result<(), ModelFault> {
    let json = document.as_json();
    if let Some(name) = document.extensions_required().find(|name| UNSUPPORTED.contains(name)) {
        return Err(ModelFault::Extension(name.to_owned()));
    }
    // The gltf crate's validation follows this index before it checks it.
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let positions =
        primitives.filter_map(|it| it.attributes.get(&Checked::Valid(Semantic::Positions)));
    if let Some(index) = positions.map(|it| it.value()).find(|it| *it >= json.accessors.len()) {
        return Err(ModelFault::Accessor(index, "does not exist"));
    }
    let Err(gltf::Error::Validation(faults)) = Document::from_json(json.clone()) else {
        return Ok(());
    };
    let matters = |path: &str| {
        let parts = ["accessors", "buffer", "meshes", "nodes", "scene"];
        let is_unread =
            path.contains("attributes") && (path.ends_with("min") || path.ends_with("max"));
        parts.iter().any(|part| path.starts_with(part)) && !is_unread
    };
    match faults.into_iter().find(|(path, _)| matters(path.as_str())) {
        Some((path, fault)) => Err(ModelFault::Invalid(format!("{path}: {fault}"))),
        None => Ok(()),
    }
}

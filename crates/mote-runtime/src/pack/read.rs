//! From a pack's bytes to a bundle.

use std::{collections::HashMap, fmt::Display, io::Read, path::Path, sync::Arc};

use glam::{Vec2, Vec3, Vec4};
use mote_effect::{Diagnostic, Document};
use mote_kernel::Kernel;

use super::{
    MAGIC, Pack, PackError,
    index::{self, Index, Names, values},
};
use crate::resources::{
    Bundle, Channels, EffectBundle, Image, Model, Resources, VectorField, Vertex,
};

pub fn read(file: &[u8]) -> Result<Bundle, PackError> {
    let content = inflate(file)?;
    let (length, rest) = content.split_first_chunk().ok_or_else(|| damaged("it is empty"))?;
    let parts = rest.split_at_checked(u64::from_le_bytes(*length) as usize);
    let (index, bytes) = parts.ok_or_else(|| damaged("its index is cut short"))?;
    let index: Index = ron::de::from_bytes(index).map_err(damaged)?;

    let pictures = decode(&index.pictures, "picture", |it| picture(it, bytes))?;
    let models = decode(&index.models, "model", |it| model(it, bytes).map(Arc::new))?;
    let fields = decode(&index.fields, "vector field", |it| field(it, bytes).map(Arc::new))?;
    let rigs = decode(&index.rigs, "rig", |it| {
        super::rig::read(it, model(&it.model, bytes)?, &pictures, bytes).map(Arc::new)
    })?;
    let kernels = index.kernels.into_iter().map(|it| Kernel::from_portable(it).map(Arc::new));
    let kernels = kernels.collect::<Result<Vec<_>, _>>().map_err(unsupported)?;

    let effects = index.effects.into_iter().map(|(name, stored)| {
        let document = Document::parse(Path::new("effect"), stored.text).map_err(unsupported)?;
        let resources = Resources {
            textures: named(stored.pictures, &pictures)?,
            models: named(stored.models, &models)?,
            rigs: named(stored.rigs, &rigs)?,
            fields: named(stored.fields, &fields)?,
            kernels: named(stored.kernels, &kernels)?,
        };
        Ok((name, EffectBundle { effect: document.effect().map_err(damaged)?.clone(), resources }))
    });
    let scene = Document::parse(Path::new("scene"), index.scene).map_err(unsupported)?;
    Ok(Bundle {
        scene: scene.content.scene().ok_or_else(|| damaged("it has no scene"))?.clone(),
        effects: effects.collect::<Result<_, PackError>>()?,
        level: index.level.map(|at| entry(&models, at)).transpose()?,
    })
}

fn inflate(file: &[u8]) -> Result<Vec<u8>, PackError> {
    let rest = file.strip_prefix(MAGIC).ok_or(PackError::NotAPack)?;
    let (version, stream) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    match u32::from_le_bytes(*version) {
        0 => return Err(damaged("its version is 0")),
        version if version > Pack::VERSION => return Err(PackError::Newer { version }),
        _ => {}
    }
    let mut content = Vec::new();
    let mut stream = flate2::bufread::GzDecoder::new(stream).take(Pack::MAX_BYTES + 1);
    if stream.read_to_end(&mut content).map_err(damaged)? as u64 > Pack::MAX_BYTES {
        return Err(PackError::TooLarge);
    }
    Ok(content)
}

fn damaged(cause: impl Display) -> PackError {
    PackError::Damaged(cause.to_string())
}

/// The checksum has passed, so a text that is refused was written as it stands.
fn unsupported(cause: Diagnostic) -> PackError {
    PackError::Unsupported(format!("{}: {}", cause.file.display(), cause.message))
}

fn decode<S, T>(
    stored: &[S],
    what: &str,
    one: impl Fn(&S) -> Option<T>,
) -> Result<Vec<T>, PackError> {
    let all: Option<_> = stored.iter().map(one).collect();
    all.ok_or_else(|| damaged(format!("a {what} in it is malformed")))
}

fn entry<T: Clone>(list: &[T], at: usize) -> Result<T, PackError> {
    list.get(at).cloned().ok_or_else(|| damaged("it names a file that it does not hold"))
}

fn named<T: Clone>(names: Names, list: &[T]) -> Result<HashMap<String, T>, PackError> {
    names.into_iter().map(|(name, at)| Ok((name, entry(list, at)?))).collect()
}

fn picture(stored: &index::Picture, bytes: &[u8]) -> Option<Image> {
    let channels = match stored.bits {
        8 => Channels::Bytes(values(bytes, &stored.channels)?),
        16 => Channels::Words(values(bytes, &stored.channels)?),
        32 => Channels::Floats(values(bytes, &stored.channels)?),
        _ => return None,
    };
    Image::new(stored.size, channels)
}

fn model(stored: &index::Model, bytes: &[u8]) -> Option<Model> {
    let vertex = |floats: [f32; 8]| Vertex {
        position: Vec3::from_slice(&floats),
        normal: Vec3::from_slice(&floats[3..]),
        uv: Vec2::from_slice(&floats[6..]),
        color: Vec4::ONE,
    };
    let mut vertices: Vec<_> = values(bytes, &stored.vertices)?.into_iter().map(vertex).collect();
    if let Some(span) = &stored.colors {
        let colors = values::<Vec4>(bytes, span).filter(|it| it.len() == vertices.len())?;
        vertices.iter_mut().zip(colors).for_each(|(vertex, color)| vertex.color = color);
    }
    Model::new(vertices, values(bytes, &stored.triangles)?)
}

fn field(stored: &index::Field, bytes: &[u8]) -> Option<VectorField> {
    let vectors = values(bytes, &stored.vectors)?;
    VectorField::new(stored.resolution.into(), stored.bounds.map(Vec3::from), vectors)
}

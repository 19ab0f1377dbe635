//! From a bundle to a pack's bytes.

use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
    sync::Arc,
};

use flate2::{Compression, write::GzEncoder};
use mote_effect::Content;
use mote_kernel::{Kernel, Portable};

use super::{
    MAGIC, Pack, PackError,
    index::{self, Index, Names, append},
};
use crate::resources::{Bundle, Channels, Image, Model};

pub fn write(bundle: &Bundle) -> Result<Vec<u8>, PackError> {
    let mut pictures = Distinct::new(Image::eq);
    let (mut models, mut fields) = (Distinct::new(Arc::ptr_eq), Distinct::new(Arc::ptr_eq));
    let (mut kernels, mut rigs) = (Distinct::new(Arc::ptr_eq), Distinct::new(Arc::ptr_eq));
    let effects = bundle.effects.iter().map(|(name, prepared)| {
        let effect = index::Effect {
            text: prepared.effect.to_ron(),
            pictures: pictures.add_all(&prepared.resources.textures),
            models: models.add_all(&prepared.resources.models),
            fields: fields.add_all(&prepared.resources.fields),
            kernels: kernels.add_all(&prepared.resources.kernels),
            rigs: rigs.add_all(&prepared.resources.rigs),
        };
        (name.clone(), effect)
    });
    let mut index = Index {
        effects: effects.collect(),
        scene: Content::Scene(bundle.scene.clone()).to_ron(),
        level: bundle.level.as_ref().map(|level| models.add(level)),
        kernels: kernels.list.iter().map(|kernel| stored(kernel)).collect(),
        ..Index::default()
    };

    let mut bytes = Vec::new();
    for rig in rigs.list {
        let model = stored_model(rig.model(), &mut bytes);
        index.rigs.push(super::rig::write(rig, model, |image| pictures.add(image), &mut bytes));
    }
    for picture in pictures.list {
        let (bits, channels) = match picture.channels() {
            Channels::Bytes(all) => (8, append(&mut bytes, all)),
            Channels::Words(all) => (16, append(&mut bytes, all)),
            Channels::Floats(all) => (32, append(&mut bytes, all)),
        };
        index.pictures.push(index::Picture { size: picture.size(), bits, channels });
    }
    index.models.extend(models.list.into_iter().map(|model| stored_model(model, &mut bytes)));
    for field in fields.list {
        index.fields.push(index::Field {
            resolution: field.resolution().into(),
            bounds: field.bounds().map(Into::into),
            vectors: append(&mut bytes, field.vectors()),
        });
    }

    let version = index.version();
    let index = ron::to_string(&index).expect("the index is plain data");
    let parts = [&(index.len() as u64).to_le_bytes(), index.as_bytes(), &bytes];
    if parts.iter().map(|part| part.len() as u64).sum::<u64>() > Pack::MAX_BYTES {
        return Err(PackError::TooLarge);
    }
    let header = [&MAGIC[..], &version.to_le_bytes()].concat();
    let mut stream = GzEncoder::new(header, Compression::default());
    let written = parts.iter().try_for_each(|part| stream.write_all(part));
    Ok(written.and_then(|()| stream.finish()).expect("writing to memory cannot fail"))
}

fn stored_model(model: &Model, bytes: &mut Vec<u8>) -> index::Model {
    let floats = model.vertices().iter().flat_map(|corner| {
        [corner.position, corner.normal]
            .into_iter()
            .flat_map(|it| it.to_array())
            .chain(corner.uv.to_array())
    });
    let vertices = append(bytes, &floats.collect::<Vec<_>>());
    let triangles = append(bytes, model.indices());
    let colors = model
        .has_colors()
        .then(|| append(bytes, &model.vertices().iter().map(|it| it.color).collect::<Vec<_>>()));
    index::Model { vertices, triangles, colors }
}

/// A pack goes to players, and says nothing of where its sources lay.
fn stored(kernel: &Kernel) -> Portable {
    let mut portable = kernel.portable().clone();
    for site in &mut portable.translation.debug_sites {
        site.file = site.file.file_name().unwrap_or_default().into();
    }
    portable
}

/// Holds once what several effects share.
struct Distinct<'a, T> {
    list: Vec<&'a T>,
    same: fn(&T, &T) -> bool,
}

impl<'a, T> Distinct<'a, T> {
    fn new(same: fn(&T, &T) -> bool) -> Self {
        Self { list: Vec::new(), same }
    }

    fn add(&mut self, item: &'a T) -> usize {
        self.list.iter().position(|held| (self.same)(held, item)).unwrap_or_else(|| {
            self.list.push(item);
            self.list.len() - 1
        })
    }

    fn add_all(&mut self, items: &'a HashMap<String, T>) -> Names {
        let in_order: BTreeMap<_, _> = items.iter().collect();
        in_order.into_iter().map(|(name, item)| (name.clone(), self.add(item))).collect()
    }
}

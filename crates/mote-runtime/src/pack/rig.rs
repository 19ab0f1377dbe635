//! Between an actor's model and its entry in a pack's index.

use std::sync::Arc;

use glam::{Affine3A, Quat};
use wgpu::{AddressMode, FilterMode};

use super::index::{self, append, values};
use crate::resources::{
    Image, LazyImage, Model, ModelPart, Rig, SurfaceMaterial,
    rig::{Channel, Clip, Joint, MorphTarget, NodeTransform, RigData, RigNode},
};

const WRAPS: [AddressMode; 3] =
    [AddressMode::Repeat, AddressMode::MirrorRepeat, AddressMode::ClampToEdge];

/// `add_picture` gives a texture's place in the index.
pub fn write<'a>(
    rig: &'a Rig,
    model: index::Model,
    mut add_picture: impl FnMut(&'a Image) -> usize,
    bytes: &mut Vec<u8>,
) -> index::Rig {
    let data = rig.data();
    let (mut materials, mut parts) = (Vec::<&Arc<SurfaceMaterial>>::new(), Vec::new());
    for part in data.model.parts() {
        let place = part.material.as_ref().map(|own| {
            materials.iter().position(|it| Arc::ptr_eq(it, own)).unwrap_or_else(|| {
                materials.push(own);
                materials.len() - 1
            })
        });
        parts.push((part.triangles.clone(), place));
    }
    let material = |it: &'a Arc<SurfaceMaterial>| index::Material {
        base_color: it.base_color.into(),
        emissive: it.emissive.into(),
        metallic: it.metallic,
        roughness: it.roughness,
        normal_scale: it.normal_scale,
        alpha_cutoff: it.alpha_cutoff,
        unlit: it.unlit,
        textures: it.textures.each_ref().map(|image| Some(add_picture(image.as_ref()?.get()?))),
        wrap: it.wrap.map(|own| WRAPS.iter().position(|mode| *mode == own).unwrap_or(0)),
        nearest: it.magnify == FilterMode::Nearest,
    };
    let node = |RigNode { name, parent, rest }: &RigNode| index::Node {
        name: name.clone(),
        parent: *parent,
        translation: rest.translation.into(),
        rotation: rest.rotation.into(),
        scale: rest.scale.into(),
    };
    let mut channel = |it: &Channel| index::Channel {
        target: it.target,
        interpolation: it.interpolation,
        times: append(bytes, &it.times),
        values: append(bytes, &it.values),
    };
    let clip = |it: &Clip| (it.name.clone(), it.channels.iter().map(&mut channel).collect());
    index::Rig {
        model,
        parts,
        materials: materials.into_iter().map(material).collect(),
        nodes: data.nodes.iter().map(node).collect(),
        joints: data.joints.iter().map(|it| (it.node, it.inverse_bind.to_cols_array())).collect(),
        morph_targets: data.morph_targets.iter().map(|it| (it.name.clone(), it.weight)).collect(),
        clips: data.clips.iter().map(clip).collect(),
        influences: append(bytes, &data.influences),
        displacements: append(bytes, &data.displacements),
    }
}

/// `None` if it is malformed.
pub fn read(stored: &index::Rig, model: Model, pictures: &[Image], bytes: &[u8]) -> Option<Rig> {
    let materials: Vec<_> =
        stored.materials.iter().map(|it| Arc::new(read_material(it, pictures))).collect();
    let (mut parts, mut covered) = (Vec::new(), 0);
    for (triangles, material) in &stored.parts {
        (triangles.start == covered && triangles.end >= covered).then_some(())?;
        covered = triangles.end;
        let material = material.and_then(|at| materials.get(at).cloned());
        parts.push(ModelPart { triangles: triangles.clone(), material });
    }
    (parts.is_empty() || covered as usize == model.triangle_count()).then_some(())?;
    let node = |it: &index::Node| RigNode {
        name: it.name.clone(),
        parent: it.parent,
        rest: NodeTransform {
            translation: it.translation.into(),
            rotation: Quat::from_array(it.rotation),
            scale: it.scale.into(),
        },
    };
    let channel = |it: &index::Channel| {
        let (times, values) = (values(bytes, &it.times)?, values(bytes, &it.values)?);
        Some(Channel { target: it.target, interpolation: it.interpolation, times, values })
    };
    let clips = stored.clips.iter().map(|(name, channels)| {
        Some(Clip {
            name: name.clone(),
            channels: channels.iter().map(channel).collect::<Option<_>>()?,
        })
    });
    let joints = stored.joints.iter();
    let targets = stored.morph_targets.iter().cloned();
    let data = RigData {
        nodes: stored.nodes.iter().map(node).collect(),
        joints: joints
            .map(|it| Joint { node: it.0, inverse_bind: Affine3A::from_cols_array(&it.1) })
            .collect(),
        model: model.with_parts(parts),
        influences: values(bytes, &stored.influences)?,
        morph_targets: targets.map(|(name, weight)| MorphTarget { name, weight }).collect(),
        displacements: values(bytes, &stored.displacements)?,
        clips: clips.collect::<Option<_>>()?,
    };
    Rig::new(data).ok()
}

fn read_material(stored: &index::Material, pictures: &[Image]) -> SurfaceMaterial {
    let texture = |place: Option<usize>| {
        let image = pictures.get(place?)?.clone();
        Some(LazyImage::new(|| Some(image)))
    };
    SurfaceMaterial {
        base_color: stored.base_color.into(),
        emissive: stored.emissive.into(),
        metallic: stored.metallic,
        roughness: stored.roughness,
        normal_scale: stored.normal_scale,
        alpha_cutoff: stored.alpha_cutoff,
        unlit: stored.unlit,
        textures: stored.textures.map(texture),
        wrap: stored.wrap.map(|mode| WRAPS.get(mode).copied().unwrap_or(AddressMode::Repeat)),
        magnify: if stored.nearest { FilterMode::Nearest } else { FilterMode::Linear },
    }
}

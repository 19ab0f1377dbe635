//! An effect's actors, and what each of its emitters needs of them.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DVec3, Vec3};
use mote_effect::{Actor, Collider, Effect, Emission, Emitter, Form, Look, Shape, SkinMask};

use super::context::{Context, LoadError, collect_all};
use crate::{
    gpu::HeapData,
    resources::{
        Image, Rig,
        rig::{self, DrawnPart, SkinMasks},
    },
};

#[derive(Clone)]
pub(crate) struct CompiledActor {
    pub settings: Actor,
    pub rig: Arc<Rig>,
    /// From the model's space to the effect's.
    pub placement: Affine3A,
    pub skin: Arc<HeapData>,
    /// The links of its BVH and their number, if any particle can meet it.
    pub bvh: Option<(Arc<HeapData>, u32)>,
    /// Whether other instances' particles meet it.
    pub is_shared: bool,
    /// Here only if a look draws it.
    parts: Option<Arc<[DrawnPart]>>,
}

impl std::fmt::Debug for CompiledActor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.settings.fmt(f)
    }
}

/// Each `actor` is an index among the compiled ones.
#[derive(Debug)]
pub(crate) struct EmitterActors {
    pub attachment: Option<Attachment>,
    pub skin: Option<SkinBirths>,
    /// The actor that its look draws.
    pub drawn: Option<usize>,
    /// Whether its particles collide with any of its instance's actors.
    pub collides: bool,
}

#[derive(Debug)]
pub(crate) struct Attachment {
    pub actor: usize,
    pub node: usize,
    pub to_node: Option<usize>,
    /// Whether births spread between the two nodes. A ribbon spans them instead.
    pub spreads: bool,
    /// The emitter's position in the node.
    pub position: Vec3,
    /// Whether the node's motion gives births, so that the instance cannot sleep.
    pub emits_by_distance: bool,
}

#[derive(Debug)]
pub(crate) struct SkinBirths {
    pub actor: usize,
    pub mask: Option<Arc<HeapData>>,
    pub colors: Option<Arc<HeapData>>,
    pub stick: f32,
    pub offset: f32,
    /// Keeps the mask in the compiler's cache.
    _masks: Option<Arc<SkinMasks>>,
}

/// `collides` says whether any of the effect's own emitters does.
pub(super) fn compile(
    effect: &Effect,
    collides: bool,
    cx: Context<'_>,
) -> Result<Vec<CompiledActor>, LoadError> {
    let is_first =
        |actor: &&Actor| effect.actor_named(&actor.name).is_some_and(|it| std::ptr::eq(it, *actor));
    let known = effect.actors.iter().filter(is_first);
    let known = known.filter_map(|actor| Some((actor, cx.resources.rigs.get(&*actor.file)?)));
    collect_all(known.map(|(actor, rig)| {
        let colliders = || {
            let is_own =
                |it: &&Collider| matches!(it, Collider::Actor { name, .. } if *name == actor.name);
            effect.colliders.iter().filter(is_own)
        };
        let is_shared = colliders().any(Collider::is_shared);
        let is_met = is_shared || (collides && colliders().next().is_some());
        let is_drawn = effect.emitters.iter().any(|it| drawn_name(&it.look) == Some(&actor.name));
        let skin = cx.policy.require(rig, |it| &it.built.skin, rig::skin_data);
        let bvh = is_met.then(|| cx.policy.require(rig, |it| &it.built.bvh, rig::bvh_data));
        let parts =
            is_drawn.then(|| cx.policy.require(rig, |it| &it.built.parts, rig::drawn_parts));
        Ok(CompiledActor {
            settings: actor.clone(),
            rig: rig.clone(),
            placement: Rig::placement(actor),
            skin: skin?,
            bvh: bvh.transpose()?,
            is_shared,
            parts: parts.transpose()?,
        })
    }))
}

fn drawn_name(look: &Look) -> Option<&str> {
    match &look.form {
        Form::Actor { actor, .. } => Some(actor),
        _ => None,
    }
}

fn index_of(actors: &[CompiledActor], name: &str) -> Option<usize> {
    actors.iter().position(|actor| actor.settings.name == name)
}

/// The parts of the actor that a look draws. There are none for any other form.
pub(super) fn drawn_by<'a>(look: &Look, actors: &'a [CompiledActor]) -> &'a [DrawnPart] {
    let actor = drawn_name(look).and_then(|name| index_of(actors, name));
    actor.and_then(|index| actors[index].parts.as_deref()).unwrap_or_default()
}

impl EmitterActors {
    /// An actor or node that is missing is left out.
    pub(super) fn new(
        emitter: &Emitter,
        actors: &[CompiledActor],
        cx: Context<'_>,
    ) -> Result<Option<Self>, LoadError> {
        let attachment = emitter.attach.as_ref().and_then(|attach| {
            let actor = index_of(actors, &attach.actor)?;
            let rig = &actors[actor].rig;
            Some(Attachment {
                actor,
                node: rig.node(&attach.node)?,
                to_node: attach.to_node.as_ref().and_then(|name| rig.node(name)),
                spreads: !matches!(emitter.look.form, Form::Ribbon { .. }),
                position: DVec3::from(emitter.position).as_vec3(),
                emits_by_distance: emitter
                    .emission
                    .iter()
                    .any(|it| matches!(it, Emission::Distance { .. })),
            })
        });
        let skin = SkinBirths::new(&emitter.shape, actors, cx)?;
        let drawn = drawn_name(&emitter.look).and_then(|name| index_of(actors, name));
        let collides = emitter.collision.is_some() && actors.iter().any(|it| it.bvh.is_some());
        let uses_any = attachment.is_some() || skin.is_some() || drawn.is_some() || collides;
        Ok(uses_any.then_some(Self { attachment, skin, drawn, collides }))
    }
}

impl SkinBirths {
    /// `None` too where the masks leave nothing.
    fn new(
        shape: &Shape,
        actors: &[CompiledActor],
        cx: Context<'_>,
    ) -> Result<Option<Self>, LoadError> {
        let Shape::Skin { actor, masks, take_color, stick, offset } = shape else {
            return Ok(None);
        };
        let Some(actor) = index_of(actors, actor) else { return Ok(None) };
        let rig = &actors[actor].rig;
        let colors =
            take_color.then(|| cx.policy.require(rig, |it| &it.built.colors, rig::color_data));
        let masks = (!masks.is_empty()).then(|| cached_masks(rig, masks, cx));
        let mask = masks.as_ref().map(|it| cx.policy.require(it, |it| &it.table, rig::mask_data));
        let (colors, mask) = (colors.transpose()?, mask.transpose()?);
        let is_masked_out = matches!(mask, Some(None));
        let (mask, stick, offset) = (mask.flatten(), *stick as f32, *offset as f32);
        Ok((!is_masked_out).then_some(Self { actor, mask, colors, stick, offset, _masks: masks }))
    }
}

/// An entry holds its rig and its textures, so nothing else can get their addresses.
fn cached_masks(rig: &Arc<Rig>, masks: &[SkinMask], cx: Context<'_>) -> Arc<SkinMasks> {
    let with_texture = |mask: &SkinMask| match mask {
        SkinMask::Texture { file, .. } => (mask.clone(), cx.resources.texture(file).cloned()),
        _ => (mask.clone(), None),
    };
    let own: Vec<_> = masks.iter().map(with_texture).collect();
    let textures: Vec<_> =
        own.iter().map(|(_, image)| image.as_ref().map(Image::address)).collect();
    let key = format!("{:p} {textures:?} {masks:?}", Arc::as_ptr(rig));
    cx.compiler.skin_masks.get(key, || SkinMasks {
        rig: rig.clone(),
        masks: own,
        table: OnceLock::new(),
    })
}

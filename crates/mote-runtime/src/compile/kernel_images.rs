//! The images that stand for a full kernel's writable textures in looks.
//!
//! Each is blank, and only keeps a place in the atlas, which is filled from the kernel's buffer for each view.

use std::{
    borrow::Cow,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use mote_effect::{Effect, Emitter, KERNEL_TEXTURE_PREFIX};
use mote_kernel::full::ExecutionPlan;

use super::context::Context;
use crate::resources::{Channels, Image, Resources};

/// One for each of the plan's `textures`. `None` for one of integers, or one too large to draw.
pub(super) fn of(emitter: &Emitter, plan: &ExecutionPlan, cx: Context<'_>) -> Vec<Option<Image>> {
    let image = |(_, store): &(String, usize)| {
        let store = &plan.stores[*store];
        // A volume's slices stand in a column, as the frames of a flipbook.
        let [width, height, depth] = store.size.filter(|_| store.channels > 0)?;
        let size = [width, height * depth];
        (size[1] <= Image::MAX_SIDE).then_some(())?;
        let file = emitter.full_kernel.as_ref().map(|it| it.compiled_name());
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((
            &emitter.name,
            file,
            &store.name,
            size,
        ));
        let blank = || {
            // The atlas merges images with equal pixels, so the key goes in the first, where alpha 0 hides it.
            let mut bytes = vec![0; (size[0] * size[1] * 4) as usize];
            let colors = bytes.chunks_mut(4).flat_map(|texel| &mut texel[..3]);
            colors.zip(key.to_le_bytes()).for_each(|(byte, own)| *byte = own);
            Image::new(size, Channels::Bytes(bytes))
        };
        Option::clone(&cx.compiler.kernel_images.get(key, blank))
    };
    plan.textures.iter().map(image).collect()
}

/// A copy of such an image that the atlas keeps apart from those with other numbers. Number 0 is the image itself.
pub(crate) fn numbered_image(image: &Image, number: u32) -> Image {
    let copy = match image.channels() {
        Channels::Bytes(bytes) if number > 0 => {
            let mut bytes = bytes.clone();
            bytes[..3].iter_mut().zip(number.to_le_bytes()).for_each(|(byte, own)| *byte ^= own);
            Image::new(image.size(), Channels::Bytes(bytes))
        }
        _ => None,
    };
    copy.unwrap_or_else(|| image.clone())
}

/// The effect's resources, with each such image under the name that a look gives it.
pub(super) fn with_resources<'a>(effect: &Effect, cx: Context<'a>) -> Cow<'a, Resources> {
    let mut resources = Cow::Borrowed(cx.resources);
    // In reverse, so that the first of two with one name wins.
    for emitter in effect.emitters.iter().rev() {
        let Some(settings) = &emitter.full_kernel else { continue };
        let kernel = cx.resources.kernels.get(&settings.compiled_name());
        let Some(plan) = kernel.and_then(|kernel| kernel.plan(settings).ok()) else { continue };
        for ((name, _), image) in plan.textures.iter().zip(of(emitter, &plan, cx)) {
            let entry = image.map(|image| (format!("{KERNEL_TEXTURE_PREFIX}{name}"), image));
            resources.to_mut().textures.extend(entry);
        }
    }
    resources
}

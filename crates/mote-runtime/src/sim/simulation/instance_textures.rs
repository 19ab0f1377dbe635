//! Gives each instance its own place in the atlas for the textures that its full kernels write.
//!
//! Instances share their effect's looks, and with them the blank image that stands for such a texture.
//! In a view, the first instance to show it uses that image. Each further one gets a copy of the
//! image, and copies of the looks that name it.

use std::{collections::HashMap, sync::Arc};

use crate::{
    compile::{SharedPipelines, numbered_image},
    draw::CompiledLook,
    resources::Image,
    sim::{instance::Instance, kernel_texture},
};

/// The address of a shared image's pixels, and the number of a copy of it.
type CopyId = (usize, u32);

/// Each entry holds the original and then the copy, so that no other can get the original's address.
#[derive(Default)]
struct Copies {
    images: HashMap<CopyId, (Image, Image)>,
    looks: HashMap<(usize, Vec<CopyId>), [Arc<CompiledLook>; 2]>,
}

/// Copies are numbered within a view, so instances that come and go upload nothing new.
#[derive(Default)]
pub(super) struct InstanceTextures {
    used: Copies,
    /// Those of the last view that this one has not asked for yet.
    spare: Copies,
    /// How many instances of this view show each shared image.
    counts: HashMap<usize, u32>,
    /// The images of the instance that was added last.
    current: Vec<CopyId>,
    contents: Vec<(Image, wgpu::TextureView)>,
}

impl InstanceTextures {
    /// Records a copy of each kernel texture that the instance's looks show.
    pub fn add_instance(
        &mut self,
        instance: &Instance,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &SharedPipelines,
    ) {
        self.current.clear();
        for shared in instance.kernel_images() {
            let address = std::ptr::from_ref(shared.channels()).addr();
            let is_shown = instance.emitters.iter().any(|it| it.state.compiled.look.shows(shared));
            // The two names of a pair have one image.
            if !is_shown || self.current.iter().any(|(known, _)| *known == address) {
                continue;
            }
            let count = self.counts.entry(address).or_default();
            let id = (address, std::mem::replace(count, *count + 1));
            let copy = || (shared.clone(), numbered_image(shared, id.1));
            let images = self.spare.images.remove(&id).unwrap_or_else(copy);
            let mut running = instance.kernel_textures().map(|(_, texture)| texture);
            let texture = match running.find(|it| it.image.is_some_and(|it| it.is_same(shared))) {
                Some(texture) => texture.to_texture(device, encoder, pipelines, shared.size()),
                None => kernel_texture::blank_texture(device, shared.size()),
            };
            self.contents.push((images.1.clone(), texture));
            self.used.images.insert(id, images);
            self.current.push(id);
        }
    }

    /// `look` as the instance that was added last shows it.
    pub fn look<'a>(&'a mut self, look: &'a Arc<CompiledLook>) -> &'a Arc<CompiledLook> {
        let Self { used: Copies { images, looks }, spare, current, .. } = self;
        let differs = |id: &&CopyId| id.1 > 0 && look.shows(&images[*id].0);
        let ids: Vec<CopyId> = current.iter().filter(differs).copied().collect();
        if ids.is_empty() {
            return look;
        }
        let entry = looks.entry((Arc::as_ptr(look).addr(), ids)).or_insert_with_key(|key| {
            spare.looks.remove(key).unwrap_or_else(|| {
                [look.clone(), Arc::new(look.with_images(key.1.iter().map(|id| &images[id])))]
            })
        });
        &entry[1]
    }

    /// Ends a view, and gives each image of its looks with the texture that takes its place.
    pub fn finish(&mut self) -> Vec<(Image, wgpu::TextureView)> {
        self.spare = std::mem::take(&mut self.used);
        self.counts.clear();
        std::mem::take(&mut self.contents)
    }
}

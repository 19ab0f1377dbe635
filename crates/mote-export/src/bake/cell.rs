//! Renders the layers of one cell at the renderer's current time.

use glam::{Mat4, Vec2};
use image::Rgba32FImage;
use mote_effect::{BakeSettings, PackedChannel, SheetFormat};
use mote_runtime::{Show, authoring::InstanceExt};
use mote_stage::{StageSettings, ToneMap};

use super::{BakeView, pixels, six_way};
use crate::{OffscreenRenderer, RenderError};

/// Supersampling enlarges the render targets up to this side. The remaining samples come from more passes.
const MAX_SUPERSAMPLED_SIDE: u32 = 2048;

/// One rendered quantity, premultiplied by its coverage so that it can be averaged and faded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Color,
    Motion,
    Normals,
    Emission,
    Depth,
    /// Lit from the right, top and back.
    PositiveLight,
    /// Lit from the left, bottom and front.
    NegativeLight,
}

impl Layer {
    /// The layers that the settings' sheets are made from.
    pub fn needed_by(settings: &BakeSettings) -> Vec<Self> {
        use PackedChannel::{Depth, Emission, MotionX, MotionY, NormalX, NormalY};
        let packs = |sources: &[PackedChannel]| {
            settings.pack.iter().flat_map(|it| it.channels()).any(|it| sources.contains(it))
        };
        let layers = [
            (Self::Color, true),
            (Self::Motion, settings.motion_vectors || packs(&[MotionX, MotionY])),
            (Self::Normals, settings.normals || packs(&[NormalX, NormalY])),
            (Self::Emission, settings.emissive || settings.six_way || packs(&[Emission])),
            (Self::Depth, settings.depth || packs(&[Depth])),
            (Self::PositiveLight, settings.six_way),
            (Self::NegativeLight, settings.six_way),
        ];
        layers.into_iter().filter_map(|(layer, is_needed)| is_needed.then_some(layer)).collect()
    }
}

pub struct CellRenderer<'a> {
    pub renderer: &'a mut OffscreenRenderer,
    pub settings: &'a BakeSettings,
    pub view: &'a BakeView,
    pub is_cancelled: &'a mut dyn FnMut() -> bool,
}

impl CellRenderer<'_> {
    /// An image for each of `layers`, as [`Layer::needed_by`] lists them.
    pub fn render(&mut self, layers: &[Layer]) -> Result<Vec<Rgba32FImage>, RenderError> {
        let mut images = Vec::new();
        for layer in layers {
            match layer {
                Layer::Color => images.push(self.color()?),
                Layer::Motion => images.push(self.data(Show::Motion)?),
                Layer::Normals => images.push(self.data(Show::Normals)?),
                Layer::Emission => images.push(self.data(Show::Emission)?),
                Layer::Depth => images.push(self.data(Show::Depth)?),
                Layer::PositiveLight => {
                    let depth = self.data(Show::OccluderDepth)?;
                    let normals = self.data(Show::Normals)?;
                    let mut maps = six_way::light_maps(self.renderer, self.view, &depth, &normals)?;
                    self.light_fluids(&mut maps)?;
                    images.extend(maps);
                }
                // It was made together with the positive layer.
                Layer::NegativeLight => {}
            }
        }
        images.iter_mut().for_each(|image| pixels::fade_edges(image, self.view.edge_fades));
        Ok(images)
    }

    /// A PNG or TGA is tone mapped unless the settings are raw, and an EXR never is.
    fn color(&mut self) -> Result<Rgba32FImage, RenderError> {
        if self.settings.raw {
            return self.supersampled(&StageSettings::clear());
        }
        let tone_map =
            if self.settings.format == SheetFormat::Exr { ToneMap::Off } else { ToneMap::Neutral };
        let sharp = StageSettings { tone_map, ..StageSettings::clear() };
        let mut image = self.supersampled(&sharp)?;
        let glowing =
            self.supersampled(&StageSettings { bloom: StageSettings::default().bloom, ..sharp })?;
        pixels::mix(&mut image, &glowing, |x, y| {
            pixels::vignette(self.settings.content_size(), x, y)
        });
        Ok(image)
    }

    /// Replaces the fluids' share of the six light maps, which is an estimate, by their true light from each side.
    fn light_fluids(&mut self, maps: &mut [Rgba32FImage; 2]) -> Result<(), RenderError> {
        if self.renderer.player.instances().all(|(_, it)| it.fluid_bounds().next().is_none()) {
            return Ok(());
        }
        for (map, lights) in maps.iter_mut().zip(six_way::LIGHTS) {
            for (channel, to_light) in lights.into_iter().enumerate() {
                let mut stage = self.view.data_stage(Show::FluidSunlight);
                stage.lighting.to_sun = self.view.camera.rotation() * to_light;
                for (pixel, fluids) in map.pixels_mut().zip(self.supersampled(&stage)?.pixels()) {
                    let [lit, share, _, alpha] = fluids.0;
                    let of_particles = (1.0 - share / alpha.max(1e-6)).max(0.0);
                    pixel[channel] = (pixel[channel] * of_particles + lit).min(pixel[3]);
                }
            }
        }
        Ok(())
    }

    fn data(&mut self, show: Show) -> Result<Rgba32FImage, RenderError> {
        self.supersampled(&self.view.data_stage(show))
    }

    /// Averages an even grid of samples in each pixel. Where one enlarged pass cannot hold them all,
    /// each of several is shifted by a fraction of a pixel, so that memory follows the cell's size.
    fn supersampled(&mut self, stage: &StageSettings) -> Result<Rgba32FImage, RenderError> {
        let ([width, height], samples) = (self.settings.content_size(), self.settings.supersample);
        let fits = |factor: &u32| width.max(height) * factor <= MAX_SUPERSAMPLED_SIDE;
        let mut factors = (2..=samples).rev().filter(|factor| samples.is_multiple_of(*factor));
        let factor = factors.find(fits).unwrap_or(1);
        let (size, shifts) = ([width * factor, height * factor], samples / factor);

        let (renderer, camera) = (&mut *self.renderer, &self.view.camera);
        let projection = self.view.projection();
        let projection = projection.unwrap_or(camera.projection(width as f32 / height as f32));
        let mut mean = Rgba32FImage::new(width, height);
        for pass in 0..shifts * shifts {
            if (self.is_cancelled)() {
                return Err(RenderError::Cancelled);
            }
            let place = Vec2::new((pass % shifts) as f32, (pass / shifts) as f32);
            let pixels = (place + 0.5) / shifts as f32 - 0.5;
            let in_clip_space = pixels * 2.0 / Vec2::from(size.map(|side| side as f32));
            let shifted = Mat4::from_translation(in_clip_space.extend(0.0)) * projection;
            renderer.render_with_projection(camera, Some(shifted), stage, size)?;
            let image = renderer.stage.capture_tone_mapped(&renderer.gpu, &renderer.frame)?;
            pixels::add_downsampled(&mut mean, &image, factor);
        }
        mean.iter_mut().for_each(|sum| *sum /= (samples * samples) as f32);
        Ok(mean)
    }
}

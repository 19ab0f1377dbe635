//! Draws a view: plans its queues, makes room for them, and has each encoded.

use std::collections::HashMap;

use wgpu::{BindingResource, TextureUsages};

use super::{
    Show, View,
    appearance::Queue,
    passes::Passes,
    pipelines::{self, Gathering, Layouts, Rasters, TargetKind},
    plan::{self, Rules, Troupe},
    records::QUADS_PER_INSTANCE,
    scratch::{Room, Scratch},
    splat::{Canvas, Splatter},
    targets::{DistortionTargets, HalfTargets, Shelf},
    wardrobe::Wardrobe,
};
use crate::{sort::Sorter, timer::Timer, wiring};

/// The simulation's buffers, as `shaders/pool/particle.wgsl` reads them.
#[derive(Debug, Clone)]
pub(crate) struct Particles<'a> {
    pub pool: BindingResource<'a>,
    pub pages: BindingResource<'a>,
    pub runs: BindingResource<'a>,
    pub emitters: BindingResource<'a>,
    pub heap: BindingResource<'a>,
}

/// What drawing keeps for good.
#[derive(Debug)]
pub(super) struct Kit {
    pub layouts: Layouts,
    pub gathering: Gathering,
    pub sorter: Sorter,
    pub splatter: Splatter,
    pub sampler: wgpu::Sampler,
    /// Two triangles for each quad of an instance.
    pub indices: wgpu::Buffer,
    /// Is bound where the scene's depth cannot be read.
    pub no_depth: wgpu::TextureView,
}

/// Everything between the pool and the pixels.
#[derive(Debug)]
pub(crate) struct Painter {
    kit: Kit,
    rasters: HashMap<TargetKind, Rasters>,
    wardrobe: Wardrobe,
    scratch: Scratch,
    canvases: Shelf<Canvas>,
    half_targets: Shelf<HalfTargets>,
    distortion_targets: Shelf<DistortionTargets>,
    overflowing: bool,
    pub timer: Option<Timer>,
}

impl Painter {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (layouts, sorter) = (Layouts::new(device), Sorter::new(device));
        let corners = (0..QUADS_PER_INSTANCE as u16)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|it| quad * 4 + it));
        let indices = wiring::filled_buffer(
            device,
            "quad indices",
            bytemuck::cast_slice(&corners.collect::<Vec<_>>()),
            wgpu::BufferUsages::INDEX,
        );
        Self {
            rasters: HashMap::new(),
            wardrobe: Wardrobe::new(device, queue),
            scratch: Scratch::new(device, &sorter, Room::default()),
            canvases: Shelf::default(),
            half_targets: Shelf::default(),
            distortion_targets: Shelf::default(),
            overflowing: false,
            timer: None,
            kit: Kit {
                gathering: Gathering::new(device, &layouts),
                splatter: Splatter::new(device, &layouts),
                sampler: wiring::smooth_sampler(device, "particles"),
                no_depth: wiring::texture(
                    device,
                    "no depth",
                    [1, 1],
                    wgpu::TextureFormat::R32Float,
                    TextureUsages::TEXTURE_BINDING,
                ),
                layouts,
                sorter,
                indices,
            },
        }
    }

    /// Records the drawing of `troupe` into `view`. Any number of views may share one submission.
    pub fn draw(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
        particles: Particles<'_>,
        troupe: &Troupe<'_>,
    ) {
        self.wardrobe.admit(device, queue, troupe.appearances.iter().copied());
        let show = view.options.show;
        let rules = Rules {
            show,
            multiply_interleaves: pipelines::multiply_interleaves(device),
            max_items: Room::max_items(device),
            max_batch: Room::max_batch(device),
        };
        let mut plans = plan::plan(troupe, |it| self.wardrobe.first_look(it), rules);
        self.report_overflow(device, plans.values().any(|plan| plan.overflows));
        let color = view.color.texture();
        let can_distort = color.usage().contains(TextureUsages::COPY_SRC) && show == Show::Color;
        plans.retain(|queue, plan| plan.tiles > 0 && (*queue != Queue::Distortion || can_distort));
        let needed = plans.values().map(Room::of).fold(Room::default(), Room::max);
        self.scratch.fit(device, &self.kit.sorter, needed);

        let (kit, scene_depth) = (&self.kit, view.readable_depth());
        let blended = plans.get(&Queue::Blended);
        let splats = blended.is_some_and(|plan| plan.has_splats)
            && view.options.splat_pixels() > 0.0
            && Splatter::suits(device, view);
        let halves = blended.is_some_and(|plan| !plan.multiplies)
            && view.options.half_resolution
            && show == Show::Color
            && scene_depth.is_some();
        let distorts = plans.contains_key(&Queue::Distortion);
        let canvas = self.canvases.get(color, splats, |size| kit.splatter.canvas(device, size));
        let half = self.half_targets.get(color, halves, |size| HalfTargets::new(device, size));
        let distortion = self
            .distortion_targets
            .get(color, distorts, |size| DistortionTargets::new(device, size, color.format()));

        let target = TargetKind::of(view);
        for kind in std::iter::once(target).chain(halves.then(|| target.halved())) {
            self.rasters.entry(kind).or_insert_with(|| Rasters::new(device, &kit.layouts, kind));
        }
        if plans.is_empty() {
            return;
        }
        let Particles { pool, pages, runs, emitters, heap } = particles;
        let buffers = [pool, pages, runs, emitters, heap];
        let passes = Passes {
            device,
            kit,
            rasters: &self.rasters[&target],
            wardrobe: &self.wardrobe,
            scratch: &self.scratch,
            view,
            particles: wiring::group(device, "drawn particles", &kit.layouts.particles, buffers),
            scene_depth,
            timer: self.timer.as_ref(),
            canvas,
            half: half.map(|half| (half, &self.rasters[&target.halved()])),
            distortion,
        };
        encoder.push_debug_group("draw particles");
        for (&queue, plan) in &plans {
            passes.draw(encoder, queue, plan);
        }
        encoder.pop_debug_group();
    }

    fn report_overflow(&mut self, device: &wgpu::Device, overflows: bool) {
        if overflows && !self.overflowing {
            let most = Room::max_items(device);
            tracing::warn!(
                "this GPU draws at most {most} sprites, segments and triangles in a view; the rest are left out"
            );
        }
        self.overflowing = overflows;
    }
}

//! The engine that a host holds: instances in, commands out.

use std::{sync::Arc, time::Duration};

use glam::{DMat4, Mat4, Vec3};

use crate::{
    clock,
    compile::{EffectCompiler, Level, LoadedEffect, SharedPipelines},
    draw::{
        DrawList, DrawShortage, ParticleBuffers, PipelineCache, PointLight, Renderer, Show, View,
    },
    sim::{Budget, Instance, InstanceId, Overflow, PoolStats, Simulation},
    transform::Transform,
};

/// After a stall or a prewarm, an instance catches up by this many steps a call.
const MAX_STEPS_PER_CALL: u32 = 16;
/// In a game, shared colliders do not wait for an instance that is further behind, as one is for its prewarm.
const SHARED_COLLIDER_PATIENCE: i64 = 2;
const LONGEST_STALL: Duration = Duration::from_secs(10);
/// A view's origin lies on the grid of the emitters' anchors, so the offsets between them are exact.
const ORIGIN_SPACING: f64 = 64.0;

/// What did not fit in the device's largest storage binding, and so is left out. Higher device limits
/// make room. Particles that find none are counted in [`EmitterStats`](crate::EmitterStats) instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Shortage {
    /// The settings, models and vector fields of the effects that play.
    #[error("the emitters, models and vector fields do not fit in this GPU's largest buffer")]
    Effects,
    /// The level.
    #[error("the level's triangles do not fit in this GPU's largest buffer")]
    Level,
    /// The scratch buffers of one step.
    #[error(
        "the neighbour grids (at most 1,024) and the lists of births do not fit in this GPU's largest buffer"
    )]
    Scratch,
    /// The grids of the fluids that play.
    #[error(
        "the fluids' grids do not fit on this GPU, so some are left out; lower their resolution"
    )]
    Fluids,
    /// A limit of drawing.
    #[error(transparent)]
    Drawing(DrawShortage),
}

/// Simulates and draws any number of effects on a host's device.
///
/// Each frame, [`advance`](Self::advance) the clock, then record [`simulate`](Self::simulate) and a
/// [`draw`](Self::draw) for each view. Submit every encoder that it was given, in order. It never waits for the GPU.
pub struct Engine {
    pub(super) compiler: EffectCompiler,
    pub(super) simulation: Simulation,
    pub(super) renderer: Renderer,
    /// The shortages that the host has yet to take, without duplicates.
    shortages: Vec<Shortage>,
}

impl Engine {
    /// Any device with wgpu's default limits will do. Higher limits allow a larger pool.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let simulating = Arc::new(SharedPipelines::new(device));
        let drawing = Arc::new(PipelineCache::new(device));
        Self {
            compiler: EffectCompiler::new(device, queue, simulating.clone(), drawing.clone()),
            simulation: Simulation::new(device, simulating),
            renderer: Renderer::new(device, queue, drawing),
            shortages: Vec::new(),
        }
    }

    /// Limits the pool. Particles that are alive stay.
    pub fn set_budget(&mut self, budget: Budget) {
        self.simulation.set_budget(budget);
    }

    /// Gives the geometry that colliding particles meet. It takes the place of their effects' stand-in colliders.
    pub fn set_level(&mut self, level: Option<Level>) {
        self.simulation.set_level(level);
    }

    /// Starts an instance of `effect`, which must have been loaded for this engine.
    pub fn spawn(&mut self, effect: &LoadedEffect, place: Transform) -> InstanceId {
        self.simulation.spawn(effect, place)
    }

    /// `None` once it has been removed.
    pub fn instance(&self, id: InstanceId) -> Option<&Instance> {
        self.simulation.instance(id)
    }

    /// `None` once it has been removed.
    #[inline]
    pub fn instance_mut(&mut self, id: InstanceId) -> Option<&mut Instance> {
        self.simulation.instance_mut(id)
    }

    /// Ends an instance at once, particles and all.
    pub fn remove(&mut self, id: InstanceId) {
        self.simulation.remove(id);
    }

    /// Sets every instance's [density](Instance::set_density) by its distance from the camera, as its
    /// effect or its scene says. Far ones make fewer particles, and then sleep. Call it when the camera has moved.
    pub fn thin_from(&mut self, eye: Vec3) {
        self.simulation.thin_from(Some(eye));
    }

    /// Moves every instance's clock on, by at most 10 s: nobody wants to watch a longer pause be caught up.
    pub fn advance(&mut self, elapsed: Duration) {
        let elapsed = clock::duration_ticks(elapsed.min(LONGEST_STALL));
        self.simulation.set_time(self.simulation.now().saturating_add(elapsed));
    }

    /// Records the fixed steps that bring the instances up to their clocks.
    ///
    /// A call takes at most 16 steps, so an instance that is further behind, after a stall or for
    /// its prewarm, catches up over the next frames. Calling it again with no time passed costs nothing.
    pub fn simulate(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.record_steps(encoder, MAX_STEPS_PER_CALL, SHARED_COLLIDER_PATIENCE);
    }

    /// Records the drawing of every visible instance, at the exact time of its clock. It changes no
    /// particle, so any number of views may be drawn.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        if !self.simulation.gpu.camera.is_pinned {
            let is_read = self.simulation.gpu.camera.reads_depth();
            let resolved = is_read.then(|| self.renderer.resolve_depth(encoder, view)).flatten();
            let depth = resolved.as_ref().unwrap_or(view.depth);
            self.simulation.gpu.show_to_kernels(encoder, &View { depth, ..*view });
        }
        let shortages = self.with_draw_list(encoder, view, true, |list, encoder, buffers| {
            list.draw(encoder, buffers)
        });
        shortages.into_iter().for_each(|shortage| self.report(Shortage::Drawing(shortage)));
    }

    /// The particles' lights, for the host's own renderer. Call it once a frame, after [`simulate`](Self::simulate).
    ///
    /// It records a copy of the present lights, and returns the newest copy that has arrived, which is
    /// a frame or two old. There are at most 8,192, and past 4,096 those far from `view` thin out first.
    pub fn read_lights(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
    ) -> &[PointLight] {
        if self.has_light_sources() {
            self.with_draw_list(
                encoder,
                &View { lights: &[], ..*view },
                false,
                |list, encoder, buffers| list.gather_lights(encoder, buffers, true),
            );
        } else {
            self.renderer.light_readback.clear();
        }
        self.renderer.light_readback.latest()
    }

    pub(super) fn has_light_sources(&self) -> bool {
        self.simulation.has_fluids() || self.simulation.looks().any(|look| look.has_sources())
    }

    /// Lists the emitters of `view`, and leaves the passes to `record`. Only shading needs kernels' textures.
    pub(super) fn with_draw_list<T>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View<'_>,
        shades: bool,
        record: impl FnOnce(DrawList<'_>, &mut wgpu::CommandEncoder, ParticleBuffers<'_>) -> T,
    ) -> T {
        let (origin, world_to_camera) = camera_relative(view.world_to_camera);
        let relative = View { world_to_camera, ..*view };
        let mut list = self.renderer.begin(&relative);
        list.world_to_camera = view.world_to_camera;
        self.simulation.looks().for_each(|look| list.declare(look));
        list.set_volumes(self.simulation.volumes(), self.simulation.has_fluids());
        let needs_motion = view.options.show == Show::Motion;
        let posed = self.simulation.prepare_actors(encoder, needs_motion, shades);
        self.simulation.prepare_view(encoder, origin, needs_motion, |look, listed, slots| {
            list.push(look, listed, slots)
        });
        let kernel_textures = self.simulation.take_kernel_textures();
        if shades {
            list.set_kernel_textures(kernel_textures);
        }
        let (gpu, buffers) = (&self.simulation.gpu, &self.simulation.gpu.buffers);
        let [pool, pages, emitters, heap] =
            [&buffers.pool, &buffers.pages, &buffers.emitters, &gpu.heap.buffer]
                .map(|it| it.buffer.as_entire_binding());
        record(
            list,
            encoder,
            ParticleBuffers { pool, pages, emitters, heap, posed_vertices: posed.as_ref() },
        )
    }

    /// The pool's figures.
    pub fn stats(&self) -> PoolStats {
        self.simulation.stats()
    }

    /// Something that the device has had no room for, since it was last taken. Call it until it gives `None`.
    pub fn take_shortage(&mut self) -> Option<Shortage> {
        self.shortages.pop()
    }

    /// Returns whether some instance is still behind its clock.
    pub(super) fn record_steps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        max_steps: u32,
        patience: i64,
    ) -> bool {
        let is_behind = self.simulation.simulate(encoder, &self.compiler, max_steps, patience);
        let Overflow { effects, level, scratch, fluids } =
            std::mem::take(&mut self.simulation.overflow);
        for (overflows, shortage) in [
            (scratch, Shortage::Scratch),
            (fluids, Shortage::Fluids),
            (level, Shortage::Level),
            (effects, Shortage::Effects),
        ] {
            if overflows {
                self.report(shortage);
            }
        }
        is_behind
    }

    fn report(&mut self, shortage: Shortage) {
        if !self.shortages.contains(&shortage) {
            tracing::warn!("{shortage}");
            self.shortages.push(shortage);
        }
    }
}

/// A point near the camera, and the matrix that takes positions relative to it into the camera's space.
fn camera_relative(world_to_camera: Mat4) -> (Vec3, Mat4) {
    let precise = world_to_camera.as_dmat4();
    let origin = (precise.inverse().w_axis.truncate() / ORIGIN_SPACING).round() * ORIGIN_SPACING;
    match origin.is_finite() {
        true => (origin.as_vec3(), (precise * DMat4::from_translation(origin)).as_mat4()),
        false => (Vec3::ZERO, world_to_camera),
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("pool", &self.stats()).finish_non_exhaustive()
    }
}

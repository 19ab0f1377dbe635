//! Poses all instances' actors, for a step, for a view's looks and for the stage.

use std::sync::Arc;

use glam::{Affine3A, BVec3, Vec3};

use super::Simulation;
use crate::{
    clock::STEP,
    compile::CompiledActor,
    gpu::Heap,
    records::{ActorBinding, PosedActor},
    resources::Rig,
    sim::{
        actors::{ActorJobs, ActorPasses, PassInputs, PosedNodes},
        gpu_state::GpuState,
    },
    transform::Transform,
};

/// Bounds a view's upload, far above what any real crowd of joints needs.
const MAX_PALETTE_BYTES: usize = 64 << 20;

/// The actors that the stage shows, posed at the engine's time.
#[derive(Clone, Debug)]
pub struct PosedActors {
    /// Each vertex is a position, a normal, a UV and a colour: twelve floats, in its instance's space.
    pub vertices: wgpu::Buffer,
    pub actors: Vec<ShownActor>,
}

#[derive(Clone, Debug)]
pub struct ShownActor {
    pub rig: Arc<Rig>,
    pub first_vertex: u32,
    /// Its instance's.
    pub transform: Transform,
    /// In the world.
    pub bounds: [Vec3; 2],
}

/// Lays out the vertices of the actors that one view poses.
struct ViewJobs {
    jobs: ActorJobs,
    vertices: u32,
    max_vertices: u32,
    overflows: bool,
}

impl ViewJobs {
    fn new(device: &wgpu::Device) -> Self {
        let max_vertices = ActorPasses::max_vertices(device);
        Self { jobs: ActorJobs::default(), vertices: 0, max_vertices, overflows: false }
    }

    /// Gives the actor's first vertex, unless there is no room. `earlier` is for velocities, with the root that it stood at.
    fn add(
        &mut self,
        heap: &mut Heap,
        actor: &CompiledActor,
        nodes: &PosedNodes,
        earlier: Option<(&PosedNodes, Affine3A)>,
    ) -> Option<u32> {
        let (first, count) = (self.vertices, actor.rig.model().vertices().len() as u32);
        let fits =
            first + count <= self.max_vertices && self.jobs.data()[0].len() < MAX_PALETTE_BYTES;
        let skin = fits.then(|| heap.share(&actor.skin).ok()).flatten();
        self.overflows |= skin.is_none();
        let header = PosedActor { skin: skin?, ..Default::default() };
        let now = self.jobs.add_palette(&actor.rig, nodes, Affine3A::IDENTITY);
        let before =
            earlier.map_or(now, |(nodes, root)| self.jobs.add_palette(&actor.rig, nodes, root));
        self.jobs.add_pose(&actor.rig, [before, now], first, header);
        self.vertices += count;
        Some(first)
    }
}

fn world_bounds(actor: &CompiledActor, nodes: &PosedNodes, transform: Transform) -> [Vec3; 2] {
    let [low, high] = actor.rig.bounds(&nodes.pose, &nodes.matrices);
    let corners = (0..8).map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0));
    let corners = corners.map(|is_high| transform.point(Vec3::select(is_high, high, low)));
    corners
        .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
}

impl GpuState {
    /// Writes the jobs' words to the heap, and gives what their passes need.
    fn begin_actors<'a>(
        &'a mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        jobs: &mut ActorJobs,
    ) -> PassInputs<'a> {
        self.heap.write_words(jobs.words.drain(..));
        self.flush_heap(encoder);
        let Self { pipelines, heap, uploader, timer, .. } = self;
        PassInputs {
            pipelines,
            heap: &heap.buffer.buffer,
            uploader,
            encoder,
            timer: timer.as_ref(),
        }
    }
}

impl Simulation {
    /// Comes before the step's other passes.
    pub(super) fn step_actors(&mut self, encoder: &mut wgpu::CommandEncoder, mut jobs: ActorJobs) {
        if jobs.has_poses() || !jobs.words.is_empty() {
            let inputs = self.gpu.begin_actors(encoder, &mut jobs);
            if jobs.has_poses() {
                self.actor_passes.step(&jobs, inputs);
            }
        }
    }

    /// Puts attached emitters on their nodes for a view. If it `shades`, this gives the vertices of the actors that looks draw.
    pub fn prepare_actors(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        needs_motion: bool,
        shades: bool,
    ) -> Option<wgpu::TextureView> {
        if self.world.with_actors.is_empty() {
            return None;
        }
        let (instances, mut view) = (&mut self.world.instances, ViewJobs::new(&self.device));
        let now = instances.now;
        for id in &self.world.with_actors {
            let Some(instance) = instances.at(id.index()) else { continue };
            instance.follow_clock(now);
            let is_drawn =
                instance.look_back().is_some() && instance.shown_emitters().next().is_some();
            let Some(actors) = instance.actors.as_ref().filter(|_| is_drawn) else { continue };
            let in_views =
                actors.compiled().iter().enumerate().filter(|it| actors.is_in_views(it.0));
            for (index, actor) in in_views {
                let nodes = actors.shown(index, instance.time(), 0);
                let earlier = needs_motion.then(|| actors.shown(index, instance.time(), STEP));
                actors.plan_view(
                    index,
                    [earlier.as_ref().unwrap_or(&nodes), &nodes],
                    &mut view.jobs,
                );
                let has_pages =
                    |(emitter, _): (usize, u32)| instance.emitters[emitter].state.pages.pages() > 0;
                if !shades || !actors.drawers(index).any(has_pages) {
                    continue;
                }
                // The instance's own motion goes into the vertices' velocities too.
                let (now, before) = (instance.transform(), instance.previous_transform());
                let [now, before] = [now, before]
                    .map(|it| Transform { translation: it.translation - now.translation, ..it });
                let earlier =
                    earlier.as_ref().map(|it| (it, now.matrix().inverse() * before.matrix()));
                let first = view.add(&mut self.gpu.heap, actor, &nodes, earlier);
                let [low, high] = actor.rig.bounds(&nodes.pose, &nodes.matrices);
                let words = [first.map_or(0, |it| it + 1), high.max(-low).length().to_bits()];
                let word = std::mem::offset_of!(ActorBinding, first_drawn_vertex) as u32 / 4;
                actors
                    .drawers(index)
                    .for_each(|(_, binding)| view.jobs.write(binding * 4 + word, &words));
            }
        }
        self.overflow.effects |= view.overflows;
        let inputs = self.gpu.begin_actors(encoder, &mut view.jobs);
        let posed = view
            .jobs
            .has_poses()
            .then(|| self.actor_passes.pose_for_looks(&view.jobs, view.vertices, inputs));
        self.gpu.uploader.finish(encoder);
        posed
    }

    /// `None` if the stage has no actor to show.
    pub fn pose_stage_actors(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<PosedActors> {
        let (instances, mut view) = (&self.world.instances, ViewJobs::new(&self.device));
        let mut shown = Vec::new();
        for instance in self.world.with_actors.iter().filter_map(|id| instances.get(*id)) {
            let Some((actors, (time, transform))) =
                instance.actors.as_ref().zip(instance.shown_at(instances.now))
            else {
                continue;
            };
            for (index, actor) in
                actors.compiled().iter().enumerate().filter(|it| it.1.settings.visible)
            {
                let nodes = actors.shown(index, time, 0);
                if let Some(first_vertex) = view.add(&mut self.gpu.heap, actor, &nodes, None) {
                    let bounds = world_bounds(actor, &nodes, transform);
                    shown.push(ShownActor {
                        rig: actor.rig.clone(),
                        first_vertex,
                        transform,
                        bounds,
                    });
                }
            }
        }
        self.overflow.effects |= view.overflows;
        if shown.is_empty() {
            return None;
        }
        let inputs = self.gpu.begin_actors(encoder, &mut view.jobs);
        let vertices = self.actor_passes.pose_for_stage(&view.jobs, view.vertices, inputs);
        self.gpu.uploader.finish(encoder);
        Some(PosedActors { vertices, actors: shown })
    }

    /// A box around each actor that the stage or a look shows.
    pub fn actor_bounds(&self) -> Vec<[Vec3; 2]> {
        let (instances, mut boxes) = (&self.world.instances, Vec::new());
        for instance in self.world.with_actors.iter().filter_map(|id| instances.get(*id)) {
            let Some((actors, (time, transform))) =
                instance.actors.as_ref().zip(instance.shown_at(instances.now))
            else {
                continue;
            };
            for (index, actor) in actors.compiled().iter().enumerate() {
                if actor.settings.visible || actors.drawers(index).next().is_some() {
                    boxes.push(world_bounds(actor, &actors.shown(index, time, 0), transform));
                }
            }
        }
        boxes
    }
}

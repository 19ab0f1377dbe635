//! One emitter, worked into the form that the step reads.

use std::{borrow::Cow, mem::offset_of, sync::Arc};

use mote_effect::{Curve, Effect, Emitter, Form, Lineage, Ranged, Space, TrailHistory};
use mote_kernel::{DebugSite, full::Drawn};

use super::{
    FullProgram, LoadError, Work, colliders, forces,
    link::Link,
    program::{Program, Tier},
    shape, vector,
};
use crate::{Transform, draw::CompiledLook, instance::Schedule, memory::Blob, records};

/// Which of a page's rows hold what. The first two are always place and motion, so 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Streams {
    pub color: u32,
    pub size: u32,
    pub normal: u32,
    pub attributes: u32,
    pub attribute_rows: u32,
    pub hit: u32,
    pub trail: u32,
    pub ribbon: u32,
    pub history: Option<TrailHistory>,
    pub count: u32,
}

impl Streams {
    fn add(&mut self, rows: u32) -> u32 {
        self.count += rows;
        if rows == 0 { 0 } else { self.count - rows }
    }
}

#[derive(Debug)]
pub(crate) struct LoadedEmitter {
    pub name: String,
    pub seed: u32,
    pub enabled: bool,
    /// Where it stands in the effect.
    pub place: Transform,
    pub local: bool,
    pub schedule: Schedule,
    pub links: Vec<Link>,
    pub generation: usize,
    pub streams: Streams,
    pub has_neighbors: bool,
    /// Starts with its `Emitter` record.
    pub settings: Arc<Blob>,
    pub program: Arc<Program>,
    pub tier: Tier,
    pub pipeline: wgpu::ComputePipeline,
    /// What its hook kernels sample.
    pub textures: Option<wgpu::BindGroup>,
    /// Takes the place of the step's pipeline.
    pub full: Option<Arc<FullProgram>>,
    pub appearance: Arc<CompiledLook>,
    /// For framing it.
    pub largest_size: f32,
    pub size_over_life: Curve,
}

/// A full kernel's emitter gives only the emission and the look.
fn as_played(emitter: &Emitter) -> Cow<'_, Emitter> {
    if emitter.full_kernel.is_none() {
        return Cow::Borrowed(emitter);
    }
    let Emitter { shape, forces, speed_over_life, collision, neighbors, kernels, .. } =
        Emitter::default();
    Cow::Owned(Emitter {
        shape,
        forces,
        speed_over_life,
        collision,
        neighbors,
        kernels,
        ..emitter.clone()
    })
}

impl LoadedEmitter {
    /// The calls of `debug` in its kernels.
    pub fn debug_sites(&self) -> &[DebugSite] {
        self.full
            .as_ref()
            .map_or(&self.program.linked.debug_sites, |full| full.kernel.debug_sites())
    }

    pub(super) fn new(
        (effect, index): (&Effect, usize),
        lineage: &Lineage,
        colliders: &Arc<Blob>,
        work: &Work<'_>,
    ) -> Result<Self, LoadError> {
        let emitter = &*as_played(&effect.emitters[index]);
        let full = emitter.full_kernel.as_ref().and_then(|settings| {
            let kernel = work.resources.kernels.get(&settings.compiled_name())?;
            Some(FullProgram::new(emitter, kernel, settings, work).map(Arc::new))
        });
        let full = full.transpose()?;
        let drawn = full.as_ref().map(|full| &full.plan.drawn);
        let look = &emitter.look;
        let uses = emitter.kernels.iter();
        let stack: Vec<_> = uses
            .filter_map(|it| Some((work.resources.kernels.get(&it.file.0)?, &it.values)))
            .collect();
        let program = work.loader.program(&stack.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
        let uniforms = mote_kernel::pack_stack(stack.iter().map(|it| (it.0.as_ref(), it.1)));
        let parents = lineage.parents[index].iter().filter(|_| emitter.full_kernel.is_none());
        let links: Vec<_> = parents
            .filter_map(|&(entry, parent)| Link::new(effect, index, entry, parent))
            .collect();
        let shape = shape::pack(&emitter.shape, work)?;
        let forces = forces::pack(&emitter.forces, work)?;
        let pace = Blob::of_curve(&emitter.speed_over_life);
        let collision = emitter.collision.as_ref();
        let history = look.trail.as_ref().map(|trail| trail.history());

        let linked = &program.linked;
        let mut streams = Streams {
            count: 2,
            attribute_rows: linked.attribute_rows,
            history,
            ..Streams::default()
        };
        let stores_color = linked.writes_color || links.iter().any(|link| link.inherit.color);
        streams.color = streams.add((stores_color || drawn.is_some_and(Drawn::has_color)).into());
        streams.size =
            streams.add((linked.writes_size || drawn.is_some_and(Drawn::has_size)).into());
        streams.normal = streams.add(links.iter().any(|link| link.inherit.normal).into());
        streams.attributes = streams.add(linked.attribute_rows);
        streams.hit = streams.add(collision.map_or(0, |_| 2));
        streams.trail = streams.add(history.map_or(0, |history| history.samples));
        let is_ribbon = matches!(look.form, Form::Ribbon { .. }) && full.is_none();
        streams.ribbon = streams.add((is_ribbon && emitter.space != Space::Local).into());
        full.iter().try_for_each(|full| full.check_pool(&emitter.name, streams.count, work))?;

        let is_rich =
            forces.varying_count > 0 || pace.is_some() || shape.mesh.is_some() || !links.is_empty();
        let tier = match (collision.is_some(), is_rich || emitter.neighbors.is_some()) {
            (true, _) => Tier::Colliding,
            (false, true) => Tier::Rich,
            (false, false) => Tier::Plain,
        };
        let built =
            work.haste.once(program.pipeline(tier), || work.loader.build(&program, tier))?;
        let pipeline = built
            .clone()
            .map_err(|cause| LoadError::Refused { emitter: emitter.name.clone(), cause })?;

        let range = |range: Ranged| [range.min as f32, range.max as f32];
        let local = emitter.space == Space::Local;
        let mut settings = Blob::of(&[records::Emitter {
            shape_size: shape.size,
            shape_scale: vector(emitter.scale),
            shape: shape.kind,
            color: look.color.0.map(|channel| channel as f32),
            other_color: look.other_color.unwrap_or(look.color).0.map(|channel| channel as f32),
            acceleration: forces.acceleration.as_vec3(),
            drag: forces.drag as f32,
            lifetime: range(emitter.lifetime),
            speed: range(emitter.speed),
            size: range(look.size),
            inherit_velocity: emitter.inherit_velocity as f32,
            flags: if local { records::EMITTER_LOCAL } else { 0 },
            color_stream: streams.color,
            size_stream: streams.size,
            normal_stream: streams.normal,
            attribute_stream: streams.attributes,
            hit_stream: streams.hit,
            force_count: forces.varying_count,
            ribbon_stream: streams.ribbon,
            trail_stream: streams.trail,
            trail_samples: history.map_or(0, |history| history.samples),
            trail_stride: history.map_or(0, |history| history.stride),
            ..Default::default()
        }]);
        let some = |blob: Blob, wanted: bool| wanted.then(|| Arc::new(blob));
        for (offset, target) in [
            (offset_of!(records::Emitter, shape_mesh), shape.mesh),
            (offset_of!(records::Emitter, speed_over_life), pace),
            (
                offset_of!(records::Emitter, uniforms),
                some(Blob::of(&uniforms.rows), !stack.is_empty()),
            ),
            (offset_of!(records::Emitter, forces), some(forces.varying, forces.varying_count > 0)),
            (
                offset_of!(records::Emitter, collision),
                collision.map(|it| colliders::collision(it, colliders)),
            ),
            (
                offset_of!(records::Emitter, neighbors),
                emitter.neighbors.as_ref().map(colliders::neighbors),
            ),
        ] {
            settings.point_from(offset, target);
        }

        Ok(Self {
            name: emitter.name.clone(),
            seed: emitter.effective_seed(),
            enabled: emitter.enabled && full.is_some() == emitter.full_kernel.is_some(),
            place: Transform::from_document(emitter.position, emitter.rotation, 1.0),
            local,
            schedule: Schedule::new(emitter),
            links,
            generation: lineage.generations[index],
            streams,
            has_neighbors: emitter.neighbors.is_some(),
            settings: Arc::new(settings),
            tier,
            pipeline,
            appearance: Arc::new(CompiledLook::new(look, work.resources)),
            largest_size: (look.size.max.abs().max(look.size.min.abs())
                * look.aspect.abs().max(1.0)) as f32,
            size_over_life: look.size_over_life.clone(),
            textures: work.kernel_textures(&uniforms.textures)?,
            program,
            full,
        })
    }
}

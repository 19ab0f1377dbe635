//! Which rows of a page an emitter's particles need. Each optional stream costs 16 bytes a particle.

use mote_effect::{
    DrivenField, Emission, Emitter, Force, Form, MeshFacing, Shape, Space, Step, TrailHistory,
};
use mote_kernel::{Linked, full::Drawn};

use super::{forces, parent_event::ParentEvent};

/// Past this product of drag and lifetime, a velocity is too small to give a direction.
const STOPPING_DRAG: f64 = 25.0;

/// The first row of each stream. Rows 0 and 1 are always position and velocity, so 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Streams {
    pub color: u32,
    pub size: u32,
    pub normal: u32,
    pub rotation: u32,
    pub scale: u32,
    pub life: u32,
    pub attributes: u32,
    pub attribute_rows: u32,
    pub hit: u32,
    pub heading: u32,
    pub trail: u32,
    pub history: Option<TrailHistory>,
    pub ribbon: u32,
    pub follow: u32,
    pub skin: u32,
    pub count: u32,
}

/// What an emitter's children inherit that its particles must store for them.
#[derive(Clone, Copy)]
pub(super) struct PassedOn {
    /// The colour or size that they show.
    pub life: bool,
    pub normal: bool,
}

impl Streams {
    /// `driven` are the emitter's fields that parameters drive. `drawn` is what its full kernel gives to
    /// drawing, if it has one.
    pub(super) fn new(
        emitter: &Emitter,
        driven: &[DrivenField],
        hooks: &Linked,
        drawn: Option<&Drawn>,
        events: &[ParentEvent],
        passed_on: PassedOn,
    ) -> Self {
        let look = &emitter.look;
        let history = look.trail.as_ref().map(|trail| trail.history());
        let mut streams =
            Self { count: 2, attribute_rows: hooks.attribute_rows, history, ..Self::default() };
        let triggered = |takes: fn(&Emission) -> bool| {
            emitter.full_kernel.is_none() && emitter.emission.iter().any(takes)
        };
        let stores_normal = events.iter().any(|event| event.inherit.normal)
            || ((look.form.follows_surface() || passed_on.normal)
                && triggered(Emission::takes_normal));
        let stores_color = hooks.writes_color
            || triggered(|it| matches!(it, Emission::OnTrigger { take_color: true, .. }))
            || events.iter().any(|event| event.inherit.color || event.inherit.shown_color);
        let stores_size = hooks.writes_size
            || events.iter().any(|event| event.inherit.size || event.inherit.shown_size);
        streams.color = streams.add((stores_color || drawn.is_some_and(Drawn::has_color)).into());
        streams.size = streams.add((stores_size || drawn.is_some_and(Drawn::has_size)).into());
        streams.normal = streams.add(stores_normal.into());
        streams.rotation = streams.add(hooks.stores_rotation.into());
        streams.scale = streams.add(hooks.stores_scale.into());
        let records_life =
            emitter.hold_at().is_some() || (passed_on.life && emitter.full_kernel.is_none());
        streams.life = streams.add(records_life.into());
        streams.attributes = streams.add(hooks.attribute_rows);
        streams.hit = streams.add(emitter.collision.as_ref().map_or(0, |_| 2));
        let faces_velocity = matches!(look.form, Form::Stretched { .. })
            || look.form.mesh_facing() == Some(&MeshFacing::Velocity);
        streams.heading = streams.add((faces_velocity && can_stop(emitter, driven, hooks)).into());
        streams.trail = streams.add(history.map_or(0, |history| history.samples));
        let is_ribbon = matches!(look.form, Form::Ribbon { .. }) && drawn.is_none();
        streams.ribbon = streams.add((is_ribbon && emitter.space != Space::Local).into());
        streams.follow = streams.add(emitter.follow().map_or(0, |_| 2));
        streams
    }

    /// Adds those that births on a skin need. `passes_on_normal` says that a child inherits its normal.
    pub(super) fn for_skin(
        mut self,
        emitter: &Emitter,
        hooks: &Linked,
        passes_on_normal: bool,
    ) -> Self {
        if let (Shape::Skin { take_color, stick, .. }, None) =
            (&emitter.shape, &emitter.full_kernel)
        {
            let needs_normal = passes_on_normal || emitter.look.form.follows_surface();
            self.color += self.add((*take_color && self.color == 0).into());
            self.normal += self.add((needs_normal && self.normal == 0).into());
            self.skin = self.add((*stick > 0.0 || hooks.has_spawn || hooks.has_update).into());
        }
        self
    }

    fn add(&mut self, rows: u32) -> u32 {
        self.count += rows;
        if rows == 0 { 0 } else { self.count - rows }
    }
}

/// Whether a particle's velocity can become zero and stay so, whatever values the parameters take.
fn can_stop(emitter: &Emitter, driven: &[DrivenField], hooks: &Linked) -> bool {
    let is_drag_driven = |index: usize| {
        driven.iter().any(|field| match &field.path[..] {
            [Step::Name(list), Step::Index(at), Step::Name(name), ..] => {
                list == "forces" && *at == index && (name == "rate" || name == "over_life")
            }
            [Step::Name(name)] => name == "lifetime",
            _ => false,
        })
    };
    let stops = |(index, force): (usize, &Force)| match force {
        Force::Drag { rate, over_life } | Force::Wind { rate, over_life, .. }
            if forces::is_constant(force) && !is_drag_driven(index) =>
        {
            rate * over_life.scale * (emitter.lifetime.max + emitter.longest_hold()) > STOPPING_DRAG
        }
        Force::Drag { .. } | Force::Wind { .. } | Force::SpeedLimit { .. } => true,
        Force::Orbit { .. } | Force::VectorField { .. } => true,
        _ => false,
    };
    emitter.collision.is_some()
        || emitter.neighbors.is_some()
        || emitter.follow().is_some()
        || emitter.full_kernel.is_some()
        || hooks.has_update
        || emitter.forces.iter().enumerate().any(stops)
}

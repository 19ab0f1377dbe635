//! An effect and its emitters.

use std::collections::BTreeMap;

use crate::{
    Actor, Attach, BakeSettings, Collider, Collision, Curve, Emission, FieldPath, Force,
    FullKernel, Kernel, KernelFile, KernelValue, Keyframes, Look, Material, Neighbors, Parameter,
    Ranged, Shape, Space, Spline, Stage, Thinning, Widget, limits, record,
};

/// The version of the file format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

record! {
    /// A group of emitters that play together.
    pub struct Effect {
        /// Changes every random choice in the effect.
        seed: u32 = 0,
        /// The effect begins as if it had already played for this long.
        prewarm: f64 = 0.0 => unit("s").slider(0.0, 10.0).limits(0.0, limits::PREWARM),
        /// How a placed copy thins out with distance. Without it, the scene decides.
        thinning: Option<Thinning> = None,
        /// The surroundings, light and camera that the editor and `mote render` use.
        stage: Stage = Stage::default() => widget(Widget::Stage),
        /// How `mote bake` and the editor's export panel make its flipbook sheets.
        bake: BakeSettings = BakeSettings::default() => widget(Widget::ExportPanel),
        /// What a designer or a game may set.
        parameters: Vec<Parameter> = Vec::new() => section("Parameters"),
        /// Animated models that emitters are born on, attach to, collide with and draw.
        actors: Vec<Actor> = Vec::new() => section("Actors"),
        /// What colliding particles meet, besides the level.
        colliders: Vec<Collider> = Vec::new() => section("Colliders"),
        /// The emitters, each with a name of its own.
        emitters: Vec<Emitter> = Vec::new() => max_length(limits::EMITTERS).widget(Widget::Outliner),
        /// Boxes of simulated smoke and fire, which the emitters feed.
        fluids: Vec<crate::Fluid> = Vec::new() => max_length(limits::FLUIDS).widget(Widget::Outliner),
    }
}

record! {
    /// A source of particles, with how they move and look.
    pub struct Emitter {
        /// Unique in the effect.
        name: String = "emitter".to_owned() => section("Emitter").widget(Widget::ItemName).no_reset(),
        /// When off, the emitter makes no new particles.
        enabled: bool = true => designer(),
        /// Changes this emitter's random choices. Without it, the name is the seed.
        seed: Option<u32> = None,
        /// The node of an actor that carries the emitter. Without it, the effect's origin.
        attach: Option<Attach> = None,
        /// Where the emitter stands in the effect.
        position: [f64; 3] = [0.0; 3] => unit("m").slider(-10.0, 10.0),
        /// Turns the shape and its headings about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3] => unit("°").slider(-180.0, 180.0),
        /// Stretches the shape. Speeds and sizes stay as they are.
        scale: [f64; 3] = [1.0; 3] => slider(0.0, 10.0).scalar_parameter(),
        /// Whether particles stay behind or follow when the emitter moves.
        space: Space = Space::World,
        /// When the emitter begins, on the effect's clock.
        start: f64 = 0.0 => unit("s").non_negative(10.0).section("Emission").linked().designer(),
        /// How long it emits. Without it, there is no end.
        duration: Option<f64> = None => unit("s").non_negative(10.0).designer(),
        /// When particles are born. The entries add up.
        emission: Vec<Emission> = Vec::new(),
        /// Whether it makes fewer particles far from the camera. An emitter of few particles, or a ribbon, never does.
        thin: bool = true,
        /// Where particles are born, and which way they head.
        shape: Shape = Shape::Point => section("Birth").linked(),
        /// A curve to be born along, with the shape `Path`, or to follow. Without it, no path.
        path: Option<Spline> = None,
        /// How long each particle lives.
        lifetime: Ranged = Ranged::exactly(1.0) => unit("s").non_negative(10.0),
        /// Keeps particles alive until the effect stops, or the emitter's duration ends. Without it, they die at their lifetime.
        until_stopped: Option<UntilStopped> = None => replaced_by("full_kernel"),
        /// The speed at birth, along the heading.
        speed: Ranged = Ranged::exactly(1.0) => unit("m/s").slider(0.0, 20.0),
        /// The share of a moving emitter's velocity that a particle starts with.
        inherit_velocity: f64 = 0.0 => slider(0.0, 1.0),
        /// What pushes the particles.
        forces: Vec<Force> = Vec::new() => section("Motion").linked().replaced_by("full_kernel"),
        /// Multiplies how fast a particle travels, from birth at 0 to death at 1.
        speed_over_life: Curve = Curve::default() => replaced_by("full_kernel"),
        /// How particles meet the effect's colliders. Without it, they pass through.
        collision: Option<Collision> = None,
        /// How particles meet others of this emitter. Without it, they ignore each other.
        neighbors: Option<Neighbors> = None => replaced_by("full_kernel"),
        /// Kernels that run on each particle, in this order.
        kernels: Vec<Kernel> = Vec::new() => max_length(16).section("Kernels").linked().replaced_by("full_kernel").shown_while_set(),
        /// A compute shader that takes the place of the forces, neighbours and kernels above.
        full_kernel: Option<FullKernel> = None,
        /// How the particles are drawn.
        look: Look = Look::default() => section("Look").linked(),
        /// Fields that change with time, by their paths as in a drive: `position` or `emission[0].rate`.
        keyframes: Keyframes = Keyframes::new() => widget(Widget::Timeline),
    }
}

record! {
    /// Holds a particle at one point of its life. When it is let go, it lives out the rest.
    pub struct UntilStopped {
        /// Where its curves and gradients wait, from birth at 0 to death at 1. What comes before fades it in, and what follows fades it out.
        hold_at: f64 = 0.5 => between(0.0, 1.0),
    }
}

impl Effect {
    pub fn emitter_named(&self, name: &str) -> Option<usize> {
        self.emitters.iter().position(|emitter| emitter.name == name)
    }

    /// The message for a name that no emitter has.
    pub fn no_such_emitter(&self, name: &str) -> String {
        let names: Vec<_> = self.emitters.iter().take(20).map(|it| &it.name).collect();
        format!("no emitter is named {name:?}; there are {names:?}")
    }

    /// Renames an emitter, and leaves its particles, its children and its drives as they were.
    pub fn rename_emitter(&mut self, index: usize, name: &str) {
        let emitter = &mut self.emitters[index];
        if emitter.name == name {
            return;
        }
        emitter.seed = Some(emitter.effective_seed());
        let old_name = std::mem::replace(&mut emitter.name, name.to_owned());
        let emissions = self.emitters.iter_mut().flat_map(|emitter| &mut emitter.emission);
        let drives = self.parameters.iter_mut().flat_map(|parameter| &mut parameter.drives);
        let mentions =
            emissions.filter_map(Emission::parent_mut).chain(drives.map(|it| &mut it.emitter));
        let sources = self.fluids.iter_mut().flat_map(|fluid| &mut fluid.sources);
        let mentions = mentions.chain(sources.map(|source| &mut source.emitter));
        for mention in mentions.chain(&mut self.bake.hide).filter(|mention| mention.0 == old_name) {
            name.clone_into(&mut mention.0);
        }
    }

    /// Removes an emitter, its drives, and the entries by which others were born from it.
    pub fn remove_emitter(&mut self, index: usize) -> Emitter {
        let removed = self.emitters.remove(index);
        for emitter in &mut self.emitters {
            emitter.emission.retain(|emission| emission.parent() != Some(&removed.name));
        }
        self.remove_sources_of(&removed.name);
        self.bake.hide.retain(|name| name.0 != removed.name);
        self.drop_dangling_drives();
        removed
    }

    /// When the last particle has died by its lifetime and the last fluid has ended, in seconds from when the effect is shown.
    /// `None` if the effect goes on, or may when it is moved or triggered.
    pub fn end_time(&self) -> Option<f64> {
        let last_births = self.last_birth_times()?;
        let fluids = self.fluids.iter().filter(|it| it.enabled);
        let fluid_ends = fluids.map(|it| self.fluid_end_time(it, &last_births));
        let births = self.emitters.iter().zip(last_births.iter().copied());
        let ends = births.filter(|(it, _)| it.enabled).map(|(it, last)| it.last_death_time(last));
        let end = ends.chain(fluid_ends).fold(self.prewarm, f64::max) - self.prewarm;
        end.is_finite().then_some(end)
    }

    /// The latest that each emitter can make a particle, a child included. It is infinite for one that never stops.
    pub fn last_birth_times(&self) -> Option<Vec<f64>> {
        let lineage = self.lineage().ok()?;
        let mut lasts = vec![0.0; self.emitters.len()];
        for &index in &lineage.order {
            let emitter = &self.emitters[index];
            let closing = emitter.start + emitter.duration.unwrap_or(f64::INFINITY);
            let parents =
                lineage.parents[index].iter().map(|&(_, at)| (&self.emitters[at], lasts[at]));
            let deaths =
                parents.filter(|(it, _)| it.enabled).map(|(it, last)| it.last_death_time(last));
            let own = emitter.last_birth_time().unwrap_or(f64::INFINITY);
            lasts[index] = deaths.fold(own, f64::max).min(closing);
        }
        Some(lasts)
    }

    /// The names that its `OnTrigger` entries answer to, sorted.
    pub fn trigger_names(&self) -> Vec<&str> {
        let emissions = self.emitters.iter().flat_map(|emitter| &emitter.emission);
        let names = emissions.filter_map(|emission| match emission {
            Emission::OnTrigger { name, .. } => Some(name.as_str()),
            _ => None,
        });
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

impl Emitter {
    /// The materials of its particles and of their trails, each with its path from the emitter.
    pub fn materials(&self) -> impl Iterator<Item = (FieldPath, &Material)> {
        let look = FieldPath::default().then("look");
        let trail = self.look.trail.as_ref();
        let trail = trail.map(|it| (look.then("trail").then("material"), &it.material));
        std::iter::once((look.then("material"), &self.look.material)).chain(trail)
    }

    /// The file and the values of each of its material kernels.
    pub fn material_kernels_mut(
        &mut self,
    ) -> impl Iterator<Item = (&KernelFile, &mut BTreeMap<String, KernelValue>)> {
        let trail = self.look.trail.as_mut().map(|it| &mut it.material);
        std::iter::once(&mut self.look.material).chain(trail).filter_map(|it| match it {
            Material::Kernel { file, values } => Some((&*file, values)),
            _ => None,
        })
    }

    /// `seed`, or else the FNV-1a hash of the name. Saved effects depend on this exact hash.
    pub fn effective_seed(&self) -> u32 {
        let hash = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        self.seed.unwrap_or_else(|| self.name.bytes().fold(0x811c_9dc5, hash))
    }

    /// How its particles follow its path, if they do. A full kernel moves its own.
    pub fn follow(&self) -> Option<&crate::Follow> {
        self.path.as_ref()?.follow.as_ref().filter(|_| self.full_kernel.is_none())
    }

    /// Where in their lives its particles are held, if they are.
    pub fn hold_at(&self) -> Option<f64> {
        self.until_stopped.as_ref().filter(|_| self.full_kernel.is_none()).map(|it| it.hold_at)
    }

    /// The longest that holding can add to a particle's life. It is infinite with no duration.
    pub fn longest_hold(&self) -> f64 {
        self.hold_at().map_or(0.0, |_| self.duration.unwrap_or(f64::INFINITY))
    }

    /// When its last particle dies, given its last birth. It is infinite if only a stop ends them.
    pub fn last_death_time(&self, last_birth: f64) -> f64 {
        let released = self.start + self.longest_hold();
        let held = self.hold_at().map_or(0.0, |at| released + (1.0 - at) * self.lifetime.max);
        held.max(last_birth + self.lifetime.max)
    }

    /// The length of a burst's cycle, given its `period` field.
    pub fn burst_period(&self, period: Option<f64>) -> f64 {
        period.unwrap_or(self.lifetime.max.max(limits::SHORTEST_PERIOD))
    }

    /// The latest that the emitter can make a particle with no parent, in seconds. `None` if it never stops.
    pub fn last_birth_time(&self) -> Option<f64> {
        let spans = self.emission.iter().map(|emission| self.emission_span(emission));
        // A full kernel with no emission makes its own particles.
        let least = if self.full_kernel.is_some() && self.emission.is_empty() {
            f64::INFINITY
        } else {
            0.0
        };
        let span = spans.fold(least, f64::max).min(self.duration.unwrap_or(f64::INFINITY));
        span.is_finite().then_some(self.start + span)
    }

    /// Seconds from the emitter's start to the entry's last birth, ignoring `duration`.
    fn emission_span(&self, emission: &Emission) -> f64 {
        match emission {
            Emission::Continuous { .. }
            | Emission::Distance { .. }
            | Emission::OnTrigger { .. } => f64::INFINITY,
            Emission::OnDeath { .. } | Emission::OnHit { .. } | Emission::AlongPath { .. } => 0.0,
            Emission::Burst { waves, period, repeat, .. } => {
                repeat.cycles().map_or(f64::INFINITY, |cycles| {
                    let periods = f64::from(cycles) - 1.0 / f64::from(*waves);
                    periods.max(0.0) * self.burst_period(*period)
                })
            }
        }
    }
}

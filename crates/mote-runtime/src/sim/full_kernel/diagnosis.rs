//! Says why a full kernel that runs shows nothing, or moves its particles wrongly.

use crate::compile::FullProgram;

// Bits of the state's word `SEEN`. Their twins are in shaders/full/state.wgsl.
const ALIVE: u32 = 1;
const APART: u32 = 2;
const SIZED: u32 = 4;
const OPAQUE: u32 = 8;
const MOVED: u32 = 16;
const SAMPLED: u32 = 32;
const MANY_MOVING: u32 = 64;
const MOST_HELD: u32 = 128;
const MOST_FAR: u32 = 256;
const MOST_SPECKS: u32 = 512;

/// The steps that a kernel gets to show something.
const PATIENCE: u32 = 12;

/// What has been read back since the kernel's code or settings last changed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Observations {
    seen: u32,
    /// The bits of the last readback alone.
    latest: u32,
    /// The steps since it should first have had a particle.
    steps: u32,
    peak: u32,
    /// At the last readback.
    alive: u32,
    /// The particles that have become NaN or infinite.
    non_finite: u32,
    /// Those of them that became so before the code or settings last changed.
    non_finite_before: u32,
}

impl Observations {
    /// For changed code or settings, with which the particles live on.
    pub fn after_change(&self) -> Self {
        let non_finite_before = self.non_finite.max(self.non_finite_before);
        Self { non_finite_before, ..Self::default() }
    }

    pub fn add(&mut self, seen: u32, alive: u32, non_finite: u32, steps: u32) {
        self.seen |= seen;
        self.latest = seen;
        self.alive = alive;
        // The count starts again when the buffers are new.
        self.non_finite_before = self.non_finite_before.min(non_finite);
        self.peak = self.peak.max(alive);
        self.non_finite = self.non_finite.max(non_finite);
        self.steps = self.steps.saturating_add(steps);
    }

    /// For an emitter that gives its buffers back. If it was due particles and had none, there is nothing to wait for.
    pub fn end(&mut self) {
        if self.peak == 0 && self.steps > 0 {
            self.steps = self.steps.max(PATIENCE);
        }
    }

    pub fn diagnosis(&self, program: &FullProgram) -> Option<String> {
        let particles = &program.particles;
        let named = |member: &Option<String>| member.clone().filter(|name| !name.is_empty());
        let lacks = |bit: u32| self.seen & bit == 0;
        let all_turned_non_finite = self.alive == 0 && self.non_finite >= self.peak;
        // An emitter whose particles are all lost may end before its patience does.
        let is_early = self.steps < PATIENCE
            && !(self.non_finite > self.non_finite_before && all_turned_non_finite);
        let symptom = if is_early || program.export.is_none() {
            return None;
        } else if self.non_finite > self.alive && (lacks(ALIVE) || all_turned_non_finite) {
            "every particle is NaN or infinite, as after a division by 0".to_owned()
        } else if lacks(ALIVE) {
            match (named(&particles.life), named(&particles.dead), named(&particles.lifetime)) {
                (Some(life), ..) if self.alive > 0 && !program.follows_emission() => {
                    format!(
                        "every particle is new in each step, since `{life}` keeps rising: make it the `age`, not the `life`"
                    )
                }
                (Some(life), ..) => {
                    format!("no particle lives on, since `{life}` does not stay above 0")
                }
                (_, Some(dead), _) => format!("no particle lives on, since `{dead}` is set"),
                (.., Some(span)) => {
                    format!("no particle lives on, since none stays younger than its `{span}`")
                }
                _ => "no particle lives on, since its buffer is a list that stays empty".to_owned(),
            }
        } else if let Some(size) = named(&particles.size).filter(|_| lacks(SIZED)) {
            format!("every particle's size, `{size}`, is 0")
        } else if let Some(color) = named(&particles.color).filter(|_| lacks(OPAQUE)) {
            format!("every particle's colour, `{color}`, has an alpha of 0")
        } else if lacks(APART) && self.peak > 1 {
            let remedy = match program.plan.starts_particles() {
                true => "give the emitter a `shape`",
                false => "check `particles.position` and the passes",
            };
            format!("all its particles are at one point: {remedy}")
        } else if let Some(position) = named(&particles.position).filter(|_| lacks(MOVED)) {
            format!("no particle moves, since what is added to `{position}` stays 0 or is undone")
        } else {
            let misbehavior = self.misbehavior(particles.position.as_deref().unwrap_or_default());
            if misbehavior.is_none() && self.latest & MOST_SPECKS != 0 && program.has_default_look {
                let textures = program.plan.drawable_textures();
                let other = textures
                    .first()
                    .map_or(String::new(), |it| format!(", or give a look the texture \"{it}\""));
                let problem = "most particles are too small to see for how far they spread";
                return Some(format!(
                    "{problem}, as in a kernel that counts in centimetres or pixels: raise the look's `size`{other}"
                ));
            }
            misbehavior?
        };
        Some(match &*program.unset_uniforms {
            [] => symptom,
            unset => {
                format!("{symptom}. These uniforms have no value, and are 0: {}", unset.join(", "))
            }
        })
    }

    /// What is wrong with a kernel that shows some moving particles.
    fn misbehavior(&self, position: &str) -> Option<String> {
        let lost = self.non_finite - self.non_finite_before;
        Some(if lost > 0 && lost >= self.peak / 4 {
            "many particles have become NaN or infinite: look for a division by 0, `normalize` of a zero vector, \
             as between two particles at one point, or `sqrt` of a negative number"
                .to_owned()
        } else if self.latest & MOST_FAR != 0 {
            "most particles are over 10 km away, as when a force or a stiffness is too large for the step: raise `substeps`"
                .to_owned()
        } else if self.seen & (SAMPLED | MANY_MOVING) == SAMPLED {
            format!(
                "hardly any particle moves: check the `threads` of the pass that changes `{position}`, \
                 and the counts and members that it tests first"
            )
        } else if self.latest & MOST_HELD != 0 {
            format!(
                "most particles stay in place though they have a velocity, as when a pass puts `{position}` back \
                 in each step: check the values of its bounds"
            )
        } else {
            return None;
        })
    }
}

//! A [`FullKernel`] checked against its code, with every name resolved.

use mote_effect::{
    DepthConvention, Fault, FieldPath, FullKernel, Handedness, KERNEL_TEXTURE_PREFIX, MovedBy,
    Start,
};

use super::Full;
use super::aliases::Aliases;
use super::camera::is_of_camera;
use super::inputs::{BufferCount, Count, CountInput, CpuInput, StepValues};
use super::members::{Drawn, MemberLayout, StartValue};
use super::scatter::{ScatterPlan, ScatterRegion};
use crate::uniforms::UniformLayout;
use crate::{Language, Normalized, Row};

/// The texels along each side of the copy of the depth buffer that kernels read.
pub const DEPTH_SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// A plain buffer. Mote never resets its counter, if it has one.
    None,
    /// A dead list. It starts with every index, unless a reset pass fills it.
    Dead {
        starts_full: bool,
        /// Whether it is emptied in each step, before the first pass that adds to it.
        is_rebuilt: bool,
    },
    Alive,
    /// It holds every slot, and its counter is set to its length in each step.
    EverySlot,
}

/// The memory behind one or more of the kernel's buffer names.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    pub name: String,
    pub length: u32,
    /// With any guard elements.
    pub bytes: u64,
    /// The bytes before the elements, and those of each.
    pub header_bytes: u32,
    pub stride: u32,
    /// How many floats its first member has.
    pub channels: u32,
    /// In texels, if it is a texture.
    pub size: Option<[u32; 3]>,
    /// Whether it is the depth buffer, which the engine holds for all kernels.
    pub is_depth: bool,
    pub list: List,
    /// Whether it is double-buffered for ping-pong.
    pub is_doubled: bool,
    /// Whether it is zeroed before each substep, except in the first step.
    pub is_cleared: bool,
}

/// What one binding of a pass holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PassBinding {
    pub store: usize,
    pub is_counter: bool,
    /// Whether it is the back buffer of a ping-pong pair.
    pub is_spare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Threads(u32),
    Groups([u32; 3]),
    /// Threads along each axis.
    Grid([u32; 3]),
    Counted(Count),
}

impl Extent {
    /// The groups along each axis, unless they all lie along X.
    pub fn groups(self, group_size: [u32; 3]) -> Option<[u32; 3]> {
        match self {
            Self::Groups(groups) => Some(groups),
            Self::Grid(threads) => {
                Some(std::array::from_fn(|axis| threads[axis].div_ceil(group_size[axis])))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedPass {
    /// Its index among [`Kernel::entries`](crate::Kernel::entries).
    pub entry: usize,
    pub at_reset: bool,
    /// Whether it only fills textures that no pass reads, and so need only run in the last substep.
    pub only_displays: bool,
    pub extent: Extent,
    pub bindings: Vec<PassBinding>,
    /// The counters that are cleared before it.
    pub clears: Vec<PassBinding>,
    /// The ping-pong stores that are swapped after the pass.
    pub swaps: Vec<usize>,
    /// Those of them whose front buffer is first copied to their back buffer.
    pub copies: Vec<usize>,
    /// The textures that it writes, and whose values are then brought back into a range.
    pub clamps: Vec<(usize, Normalized)>,
    /// Words among the uniforms, each with the value that it takes from this pass on.
    pub constants: Vec<(usize, u32)>,
    /// The indices of the plan's sorts that follow it.
    pub sorts: Vec<usize>,
}

impl PlannedPass {
    pub fn is_spawn(&self) -> bool {
        self.extent == Extent::Counted(Count::Spawn)
    }
}

/// A [`Sort`](mote_effect::Sort) with its names resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedSort {
    pub key: MemberLayout,
    pub order: Option<MemberLayout>,
    pub starts: Option<MemberLayout>,
    /// The elements that are sorted, from the first.
    pub count: u32,
}

/// How to run a full kernel. It does not depend on the uniforms' values.
#[derive(Clone, Debug, PartialEq)]
pub struct ExecutionPlan {
    pub capacity: u32,
    pub stores: Vec<Store>,
    /// The reset passes come first.
    pub passes: Vec<PlannedPass>,
    /// How many times a step runs those that are neither reset nor spawn passes.
    pub substeps: u32,
    pub sorts: Vec<PlannedSort>,
    pub drawn: Drawn,
    pub start: Vec<StartValue>,
    /// Each name of a writable texture, with its store.
    pub textures: Vec<(String, usize)>,
    pub count_inputs: Vec<CountInput>,
    pub buffer_counts: Vec<BufferCount>,
    /// Whether the order of the GPU's threads can change the result.
    pub uses_counters: bool,
    /// Whether a pass works a new position out from the old one.
    pub moves_particles: bool,
    /// Whether Mote moves each particle by its velocity.
    pub integrates: bool,
    /// Whether a pass of each step gives dead particles a new life.
    pub revives: bool,
    /// What turns the velocity into m/s, and the timers into seconds.
    pub velocity_scale: f64,
    pub timer_scale: f64,
    pub handedness: Handedness,
    pub depth: DepthConvention,
    feeds: Vec<CpuInput>,
    scatter: ScatterPlan,
}

impl ExecutionPlan {
    /// Writes the inputs that the CPU knows among the kernel's packed rows.
    pub fn feed(&self, moment: &StepValues, rows: &mut [Row]) {
        self.feeds.iter().for_each(|feed| feed.write(moment, rows));
    }

    /// The words among the uniforms that change after a step's first substep, each with its new value.
    pub fn after_first_substep(&self) -> impl Iterator<Item = (usize, u32)> {
        self.feeds.iter().filter_map(|it| Some((it.first_word, it.after_first_substep()?)))
    }

    /// Where `Scattered` particles start, with these packed uniforms and the emitter at `origin`.
    pub fn scatter_region(&self, rows: &[Row], origin: [f32; 3]) -> ScatterRegion {
        let dimensions = self.drawn.sources[0].map_or(3, |position| position.width);
        self.scatter.region(rows, origin, self.capacity, dimensions, self.substeps)
    }

    /// Whether Mote gives birth to the particles, since no pass does.
    pub fn starts_particles(&self) -> bool {
        !self.takes_spawn_count() && self.start.iter().any(StartValue::is_position)
    }

    /// Whether a particle stays in one slot, as it does not in a buffer that is itself a list.
    pub fn keeps_slots(&self) -> bool {
        self.drawn.stores.first().is_none_or(|&store| self.stores[store].list != List::Alive)
    }

    /// The textures of floats that it writes, as a look names them.
    pub fn drawable_textures(&self) -> Vec<String> {
        let floats = self.textures.iter().filter(|(_, store)| self.stores[*store].channels > 0);
        floats.map(|(name, _)| format!("{KERNEL_TEXTURE_PREFIX}{name}")).collect()
    }

    pub fn has_spawn_pass(&self) -> bool {
        self.passes.iter().any(PlannedPass::is_spawn)
    }

    /// Whether what the kernel does depends on the view.
    pub fn uses_camera(&self) -> bool {
        self.stores.iter().any(|store| store.is_depth)
            || self.feeds.iter().any(|it| is_of_camera(&it.input))
    }

    /// Whether the kernel makes as many particles as the emission asks for.
    pub fn takes_spawn_count(&self) -> bool {
        let in_uniforms = self.count_inputs.iter().map(|input| input.count);
        let mut counts = in_uniforms.chain(self.buffer_counts.iter().map(|input| input.count));
        self.has_spawn_pass() || counts.any(|count| count == Count::Spawn)
    }
}

pub(super) fn field(name: &str) -> FieldPath {
    FieldPath::default().then(name)
}

pub(super) fn unknown(field: FieldPath, what: &str, name: &str, known: &[String]) -> Fault {
    let known =
        if known.is_empty() { "none".to_owned() } else { known[..known.len().min(24)].join(", ") };
    Fault::new(field, format!("the kernel has no {what} `{name}`; it has {known}"))
}

pub(super) struct Planner<'a> {
    pub full: &'a Full,
    /// With every guess made.
    pub settings: &'a FullKernel,
    pub stores: Vec<Store>,
    /// The store of each buffer.
    pub store_of: Vec<usize>,
    /// The buffers that are read and written.
    pub pairs: Vec<[usize; 2]>,
    pub sorts: Vec<PlannedSort>,
    /// The stores of the textures in `clamped`, each with its range.
    pub clamped: Vec<(usize, Normalized)>,
}

impl Full {
    pub(crate) fn plan(
        &self,
        given: &FullKernel,
        uniforms: &UniformLayout,
        language: Language,
    ) -> Result<ExecutionPlan, Fault> {
        let settings = &self.guess(given, uniforms);
        let mut planner = Planner {
            full: self,
            settings,
            stores: Vec::new(),
            store_of: Vec::new(),
            pairs: Vec::new(),
            sorts: Vec::new(),
            clamped: Vec::new(),
        };
        planner.lay_out_stores(language)?;
        let passes = planner.passes()?;
        let passes = planner.with_sort_stages(passes, uniforms);
        let drawn = planner.drawn()?;
        let start = planner.start(&drawn)?;
        planner.mark_lists_of_every_slot(&start);
        let textures = self
            .buffers
            .iter()
            .zip(&planner.store_of)
            .filter(|(it, _)| it.is_texture() && !it.is_depth);
        let textures = textures.map(|(texture, &store)| (texture.name.clone(), store)).collect();
        let (feeds, count_inputs) = planner.inputs(uniforms, language)?;
        let buffer_counts = planner.buffer_counts()?;
        let uses_counters =
            passes.iter().flat_map(|pass| &pass.bindings).any(|bound| bound.is_counter);
        let position = Aliases::position(settings);
        let moves_particles = self
            .flows(settings)
            .iter()
            .any(|(flow, is_birth)| !is_birth && position.are_advanced(flow));
        let integrates = settings.moved_by == Some(MovedBy::Velocity) && drawn.sources[1].is_some();
        // The region is worked out at each birth, so only a kernel that scatters has its formulas.
        let scatters = start.iter().any(|it| it.value == Start::Scattered);
        let scatter =
            if scatters { self.scatter_plan(settings, uniforms) } else { ScatterPlan::default() };
        Ok(ExecutionPlan {
            capacity: settings.capacity,
            stores: planner.stores,
            passes,
            substeps: settings.substeps.unwrap_or(1),
            sorts: planner.sorts,
            drawn,
            start,
            textures,
            count_inputs,
            buffer_counts,
            uses_counters,
            moves_particles: moves_particles || integrates,
            integrates,
            revives: self.revives(settings),
            velocity_scale: settings.particles.velocity_scale.unwrap_or(1.0),
            timer_scale: settings.particles.timer_scale.unwrap_or(1.0),
            handedness: settings.handedness.clone().unwrap_or(Handedness::Right),
            depth: settings.depth.clone().unwrap_or(DepthConvention::Reversed),
            feeds,
            scatter,
        })
    }
}

impl Planner<'_> {
    pub fn buffer(&self, name: &str, field: FieldPath) -> Result<usize, Fault> {
        let names = || self.full.buffer_names(|_| true);
        self.full
            .buffer_named(name)
            .ok_or_else(|| unknown(field, "buffer in use named", name, &names()))
    }

    /// The store of a list that has a counter under any of its names.
    pub(super) fn list(&self, name: &str, field: FieldPath) -> Result<usize, Fault> {
        let store = self.store_of[self.buffer(name, field.clone())?];
        let mut names = self.full.buffers.iter().zip(&self.store_of);
        let is_counted = names.any(|(buffer, &own)| own == store && buffer.has_counter);
        is_counted
            .then_some(store)
            .ok_or_else(|| Fault::new(field, format!("`{name}` has no counter")))
    }
}

/// The smallest grid with these sides that has a thread for each slot.
pub(super) fn grid_size(capacity: u32, width: Option<u32>, height: Option<u32>) -> [u32; 3] {
    let width = width.unwrap_or(capacity);
    let rows = capacity.div_ceil(width);
    let height = height.unwrap_or(rows);
    [width, height, rows.div_ceil(height)]
}

//! A running fluid's memory on the GPU. Only the gas, the velocity and the status last from step to step.

use std::sync::{
    Arc, Mutex, PoisonError, Weak,
    atomic::{AtomicU64, Ordering},
};

use glam::{UVec3, UVec4};
use wgpu::{Buffer, BufferUsages, Device, TextureView};

use super::records::{COARSEST_SIDE, STATUS_BYTES, SUMMED_LAYERS};
use crate::{
    compile::{GRID_FORMAT, Level},
    gpu::HeapData,
    gpu_util,
    transform::Transform,
};

const TEXEL_BYTES: u64 = 8;

/// A number that no other call has given.
pub fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// How many cells a grid has with its ghost cells.
pub fn padded_count(cells: UVec3) -> u64 {
    (cells + 2).as_u64vec3().element_product()
}

fn storage(device: &Device, label: &str, bytes: u64) -> Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    gpu_util::buffer(device, label, bytes, usage)
}

fn grid_texture(device: &Device, label: &str, cells: UVec3) -> TextureView {
    gpu_util::volume(device, label, (cells + 2).into(), GRID_FORMAT, 1)
}

/// The levels of the multigrid, each as its cells and its first word. There are at least two.
fn multigrid_levels(cells: UVec3) -> Vec<UVec4> {
    let mut levels = vec![cells.extend(0)];
    while let Some(&last) = levels.last()
        && (levels.len() < 2 || last.truncate().max_element() > COARSEST_SIDE)
    {
        let end = last.w + padded_count(last.truncate()) as u32;
        levels.push(((last.truncate() + 1) / 2).extend(end));
    }
    levels
}

/// What a step works in. Fluids of one size share it, since they take their steps in turn.
#[derive(Debug)]
pub struct Scratch {
    pub cells: UVec3,
    pub levels: Vec<UVec4>,
    pub displacements: TextureView,
    /// The texture of `displacements`, which advection has done with.
    pub wall_velocities: TextureView,
    pub curls: TextureView,
    /// The texture of `curls`, which advection has done with.
    pub forced_velocity: TextureView,
    pub advected_velocity: TextureView,
    pub advected_gas: TextureView,
    pub impulses: TextureView,
    /// Smoke, heat, and fuel with the push after it. Between steps only the push is not zero.
    pub deposits: [Buffer; 3],
    pub partial_sums: Buffer,
    pub pressure: Buffer,
    pub right_sides: Buffer,
}

impl Scratch {
    fn new(device: &Device, cells: UVec3) -> Self {
        let levels = multigrid_levels(cells);
        let level_words = levels.iter().map(|it| padded_count(it.truncate())).sum::<u64>();
        let (words, blocks) = (padded_count(cells), ((cells + 3) / 2).as_u64vec3());
        let groups = (cells.as_u64vec3() + 7) / 8;
        let sums = groups.x * groups.y * u64::from(cells.z.div_ceil(SUMMED_LAYERS));
        let texture = |label| grid_texture(device, label, cells);
        let (displacements, curls) = (texture("displacements"), texture("curls"));
        Self {
            wall_velocities: displacements.clone(),
            displacements,
            forced_velocity: curls.clone(),
            curls,
            advected_velocity: texture("advected velocity"),
            advected_gas: texture("advected gas"),
            impulses: texture("impulses"),
            deposits: [words, words, words + 4 * blocks.element_product()]
                .map(|words| storage(device, "deposits", words * 4)),
            partial_sums: storage(device, "partial sums of smoke", sums * 8),
            pressure: storage(device, "pressure", level_words * 4),
            right_sides: storage(device, "right-hand sides", level_words * 4),
            cells,
            levels,
        }
    }

    fn bytes(&self) -> u64 {
        let buffers = self.deposits.iter().chain([&self.pressure, &self.right_sides]);
        5 * TEXEL_BYTES * padded_count(self.cells) + buffers.map(Buffer::size).sum::<u64>()
    }
}

/// The scratch memory that some grid still holds.
#[derive(Debug, Default)]
pub struct ScratchCache(Vec<Weak<Scratch>>);

impl ScratchCache {
    fn get(&mut self, device: &Device, cells: UVec3) -> Arc<Scratch> {
        self.0.retain(|it| it.strong_count() > 0);
        let found = self.0.iter().filter_map(Weak::upgrade).find(|it| it.cells == cells);
        found.unwrap_or_else(|| {
            let scratch = Arc::new(Scratch::new(device, cells));
            self.0.push(Arc::downgrade(&scratch));
            scratch
        })
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().filter_map(Weak::upgrade).map(|it| it.bytes()).sum()
    }
}

/// All that decides which faces of a grid are blocked.
#[derive(Clone, Debug)]
pub struct WallInputs {
    pub to_effect: Transform,
    pub instance: Transform,
    pub closed_sides: u32,
    pub colliders: Arc<HeapData>,
    pub level: Option<Level>,
    /// Whether actors or shared colliders are among the walls, which then never count as the same.
    pub may_move: bool,
}

impl WallInputs {
    fn is_same(&self, other: &Self) -> bool {
        let placement = |it: &Self| (it.to_effect, it.instance, it.closed_sides);
        let level = |it: &Self| it.level.as_ref().map(|level| Arc::as_ptr(&level.0));
        placement(self) == placement(other)
            && Arc::ptr_eq(&self.colliders, &other.colliders)
            && level(self) == level(other)
            && !(self.may_move || other.may_move)
    }
}

/// A cache of a grid's blocked faces, which its checkpoints share.
#[derive(Debug)]
pub struct Walls {
    /// It tells the renderer that a restored grid is the one that it has drawn before.
    pub id: u64,
    pub words: Buffer,
    /// Those of the multigrid's coarse levels.
    pub stencils: Buffer,
    built_for: Mutex<Option<WallInputs>>,
}

impl Walls {
    /// Whether a level is among them.
    pub fn has_level(&self) -> bool {
        let built_for = self.built_for.lock().unwrap_or_else(PoisonError::into_inner);
        built_for.as_ref().is_some_and(|it| it.level.is_some())
    }

    /// Returns whether they must be built again, which the caller then does.
    pub fn update(&self, inputs: WallInputs) -> bool {
        let mut built_for = self.built_for.lock().unwrap_or_else(PoisonError::into_inner);
        let is_stale = built_for.as_ref().is_none_or(|it| !it.is_same(&inputs));
        *built_for = Some(inputs);
        is_stale
    }
}

/// Clones share its memory.
#[derive(Clone, Debug)]
pub struct Grid {
    pub gas: TextureView,
    pub velocity: TextureView,
    pub status: Buffer,
    pub walls: Arc<Walls>,
    pub scratch: Arc<Scratch>,
}

impl Grid {
    /// An empty grid.
    pub fn new(device: &Device, cells: UVec3, cache: &mut ScratchCache) -> Self {
        let scratch = cache.get(device, cells);
        let coarse_cells = scratch.pressure.size() / 4 - padded_count(cells);
        let walls = Walls {
            id: unique_number(),
            words: storage(device, "walls", padded_count(cells) * 4),
            stencils: storage(device, "stencils", coarse_cells * 16),
            built_for: Mutex::default(),
        };
        Self::over(device, Arc::new(walls), scratch)
    }

    fn over(device: &Device, walls: Arc<Walls>, scratch: Arc<Scratch>) -> Self {
        Self {
            gas: grid_texture(device, "gas", scratch.cells),
            velocity: grid_texture(device, "velocity", scratch.cells),
            status: storage(device, "fluid status", STATUS_BYTES),
            walls,
            scratch,
        }
    }

    pub fn cells(&self) -> UVec3 {
        self.scratch.cells
    }

    /// Records a copy of all that lasts from step to step.
    pub fn duplicate(&self, device: &Device, encoder: &mut wgpu::CommandEncoder) -> Self {
        let copy = Self::over(device, self.walls.clone(), self.scratch.clone());
        for (from, to) in [(&self.gas, &copy.gas), (&self.velocity, &copy.velocity)] {
            let (from, to) = (from.texture(), to.texture());
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
        }
        encoder.copy_buffer_to_buffer(&self.status, 0, &copy.status, 0, None);
        copy
    }

    /// The memory that a copy takes.
    pub fn state_bytes(&self) -> u64 {
        2 * TEXEL_BYTES * padded_count(self.cells())
    }

    pub fn wall_bytes(&self) -> u64 {
        self.walls.words.size() + self.walls.stencils.size()
    }
}

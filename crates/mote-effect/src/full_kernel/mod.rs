//! An emitter's use of a full kernel. What is left out here, `mote-kernel` guesses from the code.

mod conventions;
mod input;
mod start;

use std::collections::BTreeMap;

pub use self::conventions::{DepthConvention, FirstRow, Handedness, NormalEncoding};
pub use self::{input::Input, start::Start};
use crate::{KernelFile, KernelValue, Widget, choice, record};

/// The most slots in a full kernel's buffers.
const MOST_SLOTS: f64 = 10_000_000.0;

record! {
    /// A compute shader that replaces an emitter's whole simulation.
    pub struct FullKernel {
        /// Looked up beside the effect, then in the kernel folder, then among the built-in kernels.
        file: KernelFile = KernelFile::default() => widget(Widget::Custom),
        /// How many particles the buffers hold.
        capacity: u32 = 4096 => slider(1.0, 1_000_000.0).limits(1.0, MOST_SLOTS).before_compile(),
        /// The entry points to run, in order. With none, Mote guesses.
        passes: Vec<Pass> = Vec::new() => max_length(64).section("How it runs"),
        /// How many times the passes run in each step, each time for that share of it. A stiff fluid or cloth needs several.
        substeps: Option<u32> = None => slider(1.0, 16.0).limits(1.0, 256.0),
        /// Where the kernel keeps what is drawn.
        particles: Particles = Particles::default(),
        /// What moves the particles.
        moved_by: Option<MovedBy> = None,
        /// What Mote puts in a particle's members before the kernel first sees it. With a position here, Mote gives birth.
        start: Option<BTreeMap<String, Start>> = None,
        /// The uniforms that Mote fills, whole or by component, as in `clock.x`. It guesses for those that are neither here nor in `values`.
        inputs: BTreeMap<String, Input> = BTreeMap::new() => widget(Widget::Custom),
        /// The members of buffers that get a `SpawnCount`, `Spawned` or `Counter` before each pass that uses them.
        counts: Option<BTreeMap<String, Input>> = None,
        /// Every name of the one list of free slots. It starts full.
        dead_list: Option<Vec<String>> = None,
        /// The lists whose counters are cleared in each step.
        alive_lists: Option<Vec<String>> = None,
        /// The buffers that are zeroed before each step or substep. A dead list here is emptied before the first pass that adds to it.
        cleared: Option<Vec<String>> = None,
        /// The pairs of buffers that change places.
        ping_pong: Option<Vec<PingPong>> = None,
        /// The elements in each buffer that is not as long as the capacity.
        lengths: BTreeMap<String, u32> = BTreeMap::new() => limits(1.0, 1e9),
        /// The size of each texture that the kernel writes.
        sizes: BTreeMap<String, TextureSize> = BTreeMap::new(),
        /// The textures whose values are kept from 0 to 1 after each pass, or from -1 to 1 if they are declared `snorm`.
        clamped: Option<Vec<String>> = None,
        /// Macros that are defined before the file is read.
        defines: BTreeMap<String, String> = BTreeMap::new() => before_compile(),
        /// Which way the camera looks in its own space, for a kernel that reads its matrices.
        handedness: Option<Handedness> = None => section("How it sees the scene"),
        /// Which way depth runs, in the camera's projection and in the depth buffer.
        depth: Option<DepthConvention> = None,
        /// Where the scene's depth and normals have their first row, for a kernel that reads them.
        first_row: Option<FirstRow> = None,
        /// How the scene's normals are stored, for a kernel that reads them.
        normals: Option<NormalEncoding> = None,
        /// The kernel's other uniforms, by name. Those left out keep the kernel's defaults.
        values: BTreeMap<String, KernelValue> = BTreeMap::new() => widget(Widget::Custom).max_length(4096),
    }
}

impl FullKernel {
    /// What the compiled kernel is filed under: the file's name, with any other files and defines.
    pub fn compiled_name(&self) -> String {
        let defines = self.defines.iter().map(|(name, value)| format!("\n{name} {value}"));
        let files = self.other_files().into_iter().map(|(_, file)| format!("\n#{file}"));
        self.file.0.clone() + &files.chain(defines).collect::<String>()
    }

    /// The files besides its own that passes come from, each with the index of the first such pass.
    pub fn other_files(&self) -> Vec<(usize, &str)> {
        let mut files: Vec<(usize, &str)> = Vec::new();
        for (index, pass) in self.passes.iter().enumerate() {
            let file = pass.file.as_deref().filter(|file| **file != *self.file);
            let is_new = |file: &&str| files.iter().all(|(_, known)| known != file);
            files.extend(file.filter(is_new).map(|file| (index, file)));
        }
        files
    }
}

record! {
    /// One dispatch of an entry point.
    pub struct Pass {
        /// The file that has the entry point, if it is not the kernel's own. Buffers and uniforms of one name are shared.
        file: Option<KernelFile> = None,
        /// The entry point's name.
        entry: String = String::new(),
        /// How many threads run.
        threads: Threads = Threads::Capacity,
        /// When it runs.
        when: When = When::EachStep,
        /// The buffers that Mote sorts after it.
        sorts: Vec<Sort> = Vec::new() => max_length(4),
    }
}

record! {
    /// Sorts a buffer's elements by an integer, smallest first, as a neighbour search needs.
    pub struct Sort {
        /// The integer, as in `cells.z`. Whole elements of its buffer move.
        key: String = String::new(),
        /// Gets the place that each element had before the sort. An empty name means none.
        order: String = String::new(),
        /// Gets, at each key, the place of the first element with that key, or else the capacity. An empty name means none.
        starts: String = String::new(),
    }
}

choice! {
    /// How many threads a pass runs.
    pub enum Threads {
        /// One for each slot.
        Capacity,
        /// One for each particle that the emission asks for in this step.
        SpawnCount,
        /// One for each entry of a list.
        Counter {
            /// The list.
            of: String = String::new(),
        } as tuple,
        /// Always this many.
        Exactly {
            /// The number of threads.
            count: u32 = 1 => slider(1.0, 1024.0).limits(1.0, 1e9),
        } as tuple,
        /// One for each slot, in rows along X.
        Grid {
            /// The threads in a row. Without it, all are in one.
            width: Option<u32> = None => slider(1.0, 1024.0).limits(1.0, MOST_SLOTS),
            /// The rows in each slice along Z. Without it, all are in one.
            height: Option<u32> = None => slider(1.0, 1024.0).limits(1.0, MOST_SLOTS),
        },
        /// One for each texel of a texture that the kernel writes.
        Texels {
            /// The texture.
            of: String = String::new(),
        } as tuple,
        /// One for each element of a buffer.
        Elements {
            /// The buffer.
            of: String = String::new(),
        } as tuple,
        /// Whole groups in three dimensions, as `Dispatch` takes them.
        Groups {
            /// Groups along X.
            x: u32 = 1 => slider(1.0, 256.0).limits(1.0, 65535.0),
            /// Groups along Y.
            y: u32 = 1 => slider(1.0, 256.0).limits(1.0, 65535.0),
            /// Groups along Z.
            z: u32 = 1 => slider(1.0, 256.0).limits(1.0, 65535.0),
        },
    }
}

choice! {
    /// When a pass runs.
    pub enum When {
        /// In each step.
        EachStep,
        /// Once, when the buffers are new.
        AtReset,
    }
}

choice! {
    /// What moves a full kernel's particles.
    pub enum MovedBy {
        /// Only the kernel's passes.
        Passes,
        /// Mote adds the velocity times the step to each position, after the passes.
        Velocity,
    }
}

record! {
    /// The members that Mote draws. One that is left out is guessed, and an empty one is not used.
    pub struct Particles {
        /// The buffer with an element for each particle.
        buffer: Option<String> = None,
        /// Where the particle is, in the emitter's simulation space.
        position: Option<String> = None,
        /// Its velocity. Without it, Mote goes by how far the particle moved.
        velocity: Option<String> = None,
        /// The seconds that it has left, or a flag. It is alive while this is above 0.
        life: Option<String> = None,
        /// A flag that is set while it is dead.
        dead: Option<String> = None,
        /// The seconds since its birth. Without `life`, it is alive while this is below `lifetime`.
        age: Option<String> = None,
        /// The seconds from its birth to its death.
        lifetime: Option<String> = None,
        /// Multiplies the look's colour.
        color: Option<String> = None,
        /// Replaces the look's size.
        size: Option<String> = None,
        /// Turns the velocity, or else a `Speed` in `start`, into m/s. It is 60 for one that is added to the position as it is in each step.
        velocity_scale: Option<f64> = None => slider(1.0, 60.0).limits(1e-6, 1e6),
        /// Turns a float life, age or lifetime into seconds. It is 1/60 for one that counts steps.
        timer_scale: Option<f64> = None => slider(0.01, 1.0).limits(1e-6, 1e6),
    }
}

record! {
    /// Two names for one state. A pass that uses both reads the first and writes the second, and
    /// then they change places. A pass that uses one gets the latest state.
    pub struct PingPong {
        /// The buffer that holds the state before the pass.
        read: String = String::new(),
        /// The buffer that the pass writes the new state to.
        write: String = String::new(),
        /// Whether the state is copied to the second buffer before such a pass, so that what it does not write is kept.
        copy_first: bool = false,
    }
}

record! {
    /// The size of a texture that a full kernel writes.
    pub struct TextureSize {
        /// Texels along X.
        width: u32 = 256 => slider(1.0, 2048.0).limits(1.0, 8192.0),
        /// Texels along Y.
        height: u32 = 256 => slider(1.0, 2048.0).limits(1.0, 8192.0),
        /// Texels along Z.
        depth: u32 = 1 => slider(1.0, 256.0).limits(1.0, 2048.0),
    }
}

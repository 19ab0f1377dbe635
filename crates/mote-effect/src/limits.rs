//! The sizes past which input is refused. docs/effect-format.md states them for users.

/// Bytes in an effect or scene file.
pub const FILE_BYTES: u64 = 8 << 20;
/// Brackets open at once.
pub const NESTING: usize = 32;
/// Emitters in an effect.
pub const EMITTERS: usize = 4096;
/// Fluids in an effect, and sources in a fluid.
pub const FLUIDS: usize = 16;
pub const FLUID_SOURCES: usize = 32;
/// Instances in a scene.
pub const INSTANCES: usize = 50_000;
/// Keyframes in a track, and triggers in a placed copy of an effect.
pub const KEYFRAMES: usize = 4096;
/// Entries in any other list or map.
pub const LIST_LENGTH: usize = 256;
/// Bytes in a name or path.
pub const TEXT_BYTES: usize = 4096;
/// The size of any number that has no tighter limit, rates and counts among them.
pub const MAGNITUDE: f64 = 1e9;
/// Waves in a burst.
pub const WAVES: f64 = 10_000.0;
/// The shortest cycle of a repeating burst, in seconds.
pub const SHORTEST_PERIOD: f64 = 0.001;
/// Seconds of prewarm.
pub const PREWARM: f64 = 120.0;
/// Children for one event, or for one second of one parent's path.
pub const CHILDREN: f64 = 1e6;
/// Emitters in a chain of parents and children.
pub const GENERATIONS: usize = 16;

//! Point lights and the shadows of smoke.
//!
//! Compute passes list the particles that are lights or shadow casters, and cluster them in a grid that
//! any shader can look a point up in. Surfaces do that for each pixel. Blended quads, which may be hundreds
//! of layers deep, do it for a few samples each, in a light map.

mod gather;
mod light_map;
mod readback;

pub use gather::LightGatherer;
pub use light_map::LightMap;
pub use readback::LightReadback;

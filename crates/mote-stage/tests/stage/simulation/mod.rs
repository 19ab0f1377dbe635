//! The simulation's right values, read back from the GPU.

mod children;
mod collision;
mod emission;
pub mod fluids;
mod forces;
mod held;
mod inheritance;
mod kernels;
mod keyframes;
mod motion;
mod neighbors;
mod parameters;
mod paths;
mod placement;
mod pool;
mod precision;
pub mod rig;
mod seeking;
mod shapes;
mod thinning;
mod triggers;

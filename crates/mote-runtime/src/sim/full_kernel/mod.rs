//! The simulator for emitters whose whole simulation is an artist's compute shader.
//!
//! It owns its buffers while it plays. In each step the kernel's passes run, with a small
//! script between them that keeps their counters. Mote then gives any births of its own. An export pass copies what is drawn into
//! ordinary pool pages, where a particle's id is its slot.

mod buffers;
mod diagnosis;
mod layouts;
mod passes;
mod script;
mod state;
mod work;

pub(super) use state::FullKernelSimulator;

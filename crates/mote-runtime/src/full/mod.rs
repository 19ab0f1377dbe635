//! Full kernels: emitters whose whole simulation is an artist's compute shader.
//!
//! Such a run owns its buffers while it plays. In each step its passes run first, with a small
//! script between them that keeps their counters. An export pass then copies what is drawn into
//! ordinary pool pages, where a particle's id is its slot.

mod buffers;
mod run;
mod script;
mod step;

pub(crate) use buffers::{Buffers, TOTALS};
pub(crate) use run::{Cue, FullRun, Task};
pub(crate) use step::{FullStepper, Setting};

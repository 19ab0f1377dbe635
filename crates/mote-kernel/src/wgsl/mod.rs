//! WGSL as tokens and as naga's IR.

mod check;
mod items;
mod lanes;
mod writes;

pub(crate) use check::{Checked, SLOT, parse_alone};
pub use check::{explain, validate};
pub use items::{Item, ItemKind, items, reachable};
pub(crate) use lanes::{Lanes, constant_numbers, shortest};
pub(crate) use writes::visit;
pub use writes::{Write, writes};

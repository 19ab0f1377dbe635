//! WGSL as tokens and as naga's IR.

mod items;
mod lanes;
mod validate;
mod writes;

pub use items::{Item, ItemKind, items, reachable};
pub use lanes::Lanes;
pub(crate) use lanes::{constant_numbers, shortest};
pub(crate) use validate::parse_alone;
pub use validate::{explain, validate};
pub(crate) use writes::visit;
pub use writes::{Write, writes};

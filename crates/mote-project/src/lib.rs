//! A project: the folder that holds a team's effects and all that they use.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.
//!
//! [`Project::plan_move`] works out every file that a rename touches, and changes nothing.
//! [`MovePlan::apply`] then changes them all or none, with a journal that [`recover`] reads after a kill.

mod documents;
mod error;
mod journal;
mod mentions;
mod paths;
mod plan;
mod relocation;
mod root;
mod scan;

pub use error::MoveError;
pub use journal::{Recovered, recover};
pub use paths::real_path;
pub use plan::{MovePlan, Project};
pub use relocation::Relocation;
pub use root::find_root;
pub use scan::{Listing, scan};

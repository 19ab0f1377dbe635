//! Describes document types to the code that treats them all alike.

mod declare;
mod described;
mod hints;
mod path;
mod presentation;
mod reflection;

pub(crate) use described::describe;
pub use described::{Color, Described, Ranged};
pub use hints::{Hints, Widget};
pub use path::{FieldPath, Step};
pub use reflection::{ChoiceKind, Field, Kind, Record, RecordKind, Value};

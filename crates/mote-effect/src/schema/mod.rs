//! Describes document types to the code that treats them all alike.

mod declare;
mod described;
mod hints;
mod kind;
mod path;
mod value;

pub(crate) use described::describe;
pub use described::{Color, Described, Ranged};
pub use hints::{Hints, Widget};
pub use kind::{ChoiceKind, Field, Kind, RecordKind};
pub use path::{FieldPath, Step};
pub use value::{Record, Value};

//! Controls that know nothing of the document. Each fills the rectangle that it is given, so rows line up,
//! has an accessible name, and reports a change only when the user made one.

mod button;
pub mod color;
pub mod curve;
mod expression;
mod format;
pub mod gradient;
pub mod keys;
mod menu;
mod number;
mod number_each;
mod number_input;
mod paint;
mod row;
mod scroll;
pub mod table;
mod text;

pub use button::{IconButton, checkbox, primary_button, text_button};
pub use format::{counted, grouped, round_step, snapped, title};
pub use menu::{dropdown, menu_entry, one_of, or_none, search_dropdown, select};
pub use number::MIXED;
pub use number::{Number, compact};
pub use number_input::{Arity, NumberInput};
pub use paint::{paint_area, paint_caption, paint_diamond, paint_icon, paint_tag, paint_text};
pub use row::{Row, columns, heading, section, section_links, split_right};
pub use scroll::{empty_state, rows, scrolling, sectioned};
pub use text::{TextBox, search_box, start_typing};

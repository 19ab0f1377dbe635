//! How files and messages write a number.

/// The shortest text that reads back as the same number.
pub(crate) fn format_number(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-5..1e15).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

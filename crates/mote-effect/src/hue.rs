//! Hue shifts, and the colours and gradients that one reaches.

use crate::{FieldPath, Gradient, Kind, Value};

/// Turns a colour around the colour wheel, from red toward green, keeping its saturation and value.
pub(crate) fn shift_hue(rgb: &mut [f64], degrees: f64) {
    let &mut [red, green, blue] = rgb else { return };
    let high = red.max(green).max(blue);
    let chroma = high - red.min(green).min(blue);
    // An unchanged colour must stay exact, since an effect at its defaults is its file's own.
    if chroma <= 0.0 || degrees % 360.0 == 0.0 {
        return;
    }
    let sextant = match high {
        _ if high == red => (green - blue) / chroma,
        _ if high == green => 2.0 + (blue - red) / chroma,
        _ => 4.0 + (red - green) / chroma,
    };
    for (channel, offset) in rgb.iter_mut().zip([5.0, 3.0, 1.0]) {
        let place = (sextant + degrees / 60.0 + offset).rem_euclid(6.0);
        *channel = high - chroma * place.min(4.0 - place).clamp(0.0, 1.0);
    }
}

/// The colours and gradients in `value`, which is of `kind` and lies at `path`.
/// A kernel's uniforms are not among them, since only the kernel knows their kinds.
pub fn color_fields(kind: &Kind, value: &Value, path: &FieldPath) -> Vec<FieldPath> {
    let kind = if let Kind::Optional(kind) = kind { kind } else { kind };
    match (kind, value) {
        (_, Value::Absent) => Vec::new(),
        _ if *kind == Kind::Color || kind.is::<Gradient>() => vec![path.clone()],
        (_, Value::Record(record)) => {
            let inside = record.fields().flat_map(|(field, value)| {
                color_fields(&field.kind, value, &path.then(field.name.as_str()))
            });
            inside.collect()
        }
        _ => Vec::new(),
    }
}

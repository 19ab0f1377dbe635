//! Validates a value against its field's type and limits.

use crate::{
    Curve, Fault, Field, FieldPath, Gradient, Kind, Record, Value,
    kernel_use::kernel_value_records, limits, number::format_number,
};

/// Checks a value against a field's kind and limits. The fault's path starts inside the value.
pub fn check_field(field: &Field, value: &Value) -> Result<(), Fault> {
    check(field, &field.kind, value)
}

fn refuse(problem: String) -> Result<(), Fault> {
    Err(Fault::new(FieldPath::default(), problem))
}

fn check(field: &Field, kind: &Kind, value: &Value) -> Result<(), Fault> {
    match (kind, value) {
        (Kind::Optional(_), Value::Absent) | (Kind::Flag | Kind::Any, Value::Flag(_)) => Ok(()),
        (Kind::Optional(kind), _) => check(field, kind, value),
        (Kind::Integer, Value::Number(number)) if number.is_finite() && number.fract() != 0.0 => {
            refuse(format!("must be a whole number, not {number}"))
        }
        (Kind::Number | Kind::Integer | Kind::Any, Value::Number(number)) => {
            check_number(field, *number)
        }
        (_, Value::Numbers(numbers)) if holds_numbers(kind, numbers.len()) => {
            numbers.iter().try_for_each(|number| check_number(field, *number))?;
            match (kind, numbers.as_slice()) {
                (Kind::Ranged, [min, max]) if min > max => {
                    refuse(format!("the minimum, {min}, is above the maximum, {max}"))
                }
                _ => Ok(()),
            }
        }
        (Kind::Named(names), Value::Text(name)) if !names.contains(name) => {
            refuse(format!("must be one of {}, not {name:?}", names.join(", ")))
        }
        (
            Kind::Text
            | Kind::Named(_)
            | Kind::EmitterName
            | Kind::FluidName
            | Kind::File(_)
            | Kind::Any,
            Value::Text(text),
        ) => check_length(text.len(), limits::TEXT_BYTES, "bytes"),
        (Kind::List(kind), Value::List(list)) => {
            check_length(list.len(), field.max_length, "entries")?;
            list.iter().enumerate().try_for_each(|(index, value)| {
                check(field, kind, value).map_err(|fault| fault.inside(index))
            })
        }
        (Kind::Map(kind), Value::Map(map)) => {
            check_length(map.len(), field.max_length, "entries")?;
            map.iter().try_for_each(|(name, value)| {
                check(field, kind, value).map_err(|fault| fault.inside(name.as_str()))
            })
        }
        (_, Value::Record(record)) if holds_record(kind, record) => {
            record.fields().try_for_each(|(field, value)| {
                check_field(field, value).map_err(|fault| fault.inside(field.name.as_str()))
            })?;
            check_stops(record)
        }
        _ => refuse(format!("must be {}", kind.in_words())),
    }
}

fn holds_numbers(kind: &Kind, length: usize) -> bool {
    match kind {
        Kind::Ranged => length == 2,
        Kind::Vector(wanted) => length == *wanted,
        Kind::Color => length == 4,
        Kind::Key => length == 2 || length == 4,
        Kind::Any => length > 0,
        _ => false,
    }
}

fn holds_record(kind: &Kind, record: &Record) -> bool {
    match kind {
        Kind::Record(kind) => *kind == record.kind,
        Kind::Choice(choice) => choice.variants.contains(record.kind),
        Kind::Any => kernel_value_records().contains(&record.kind),
        _ => false,
    }
}

fn check_number(field: &Field, number: f64) -> Result<(), Fault> {
    let (low, high) = (*field.limits.start(), *field.limits.end());
    if !number.is_finite() {
        refuse(format!("must be a finite number, not {number}"))
    } else if number < low {
        refuse(format!("must be at least {}, not {}", format_number(low), format_number(number)))
    } else if number > high {
        refuse(format!("must be at most {}, not {}", format_number(high), format_number(number)))
    } else {
        Ok(())
    }
}

fn check_length(length: usize, limit: usize, unit: &str) -> Result<(), Fault> {
    if length > limit {
        return refuse(format!("has {length} {unit}, over the limit of {limit}"));
    }
    Ok(())
}

/// The keys of a curve and the stops of a gradient lie in order between 0 and 1.
fn check_stops(record: &Record) -> Result<(), Fault> {
    if ![Curve::record_kind(), Gradient::record_kind()].contains(&record.kind) {
        return Ok(());
    }
    for (field, value) in record.fields() {
        let Value::List(stops) = value else { continue };
        let mut earliest = 0.0;
        for (index, stop) in stops.iter().enumerate() {
            let Value::Numbers(stop) = stop else { continue };
            if !(earliest..=1.0).contains(&stop[0]) {
                let problem = format!("stands at {}, but must lie from {earliest} to 1", stop[0]);
                let path = FieldPath::default().then(field.name.as_str()).then(index);
                return Err(Fault::new(path, problem));
            }
            earliest = stop[0];
        }
    }
    Ok(())
}

impl Kind {
    /// What a person should write, as in "must be …".
    pub fn in_words(&self) -> String {
        match self {
            Self::Flag => "true or false".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::Integer => "a whole number".to_owned(),
            Self::Ranged => "a number or (min, max)".to_owned(),
            Self::Vector(length) => format!("{length} numbers in brackets"),
            Self::Color => "a colour, (red, green, blue, alpha)".to_owned(),
            Self::Key => "(at, value) or (at, value, slope in, slope out)".to_owned(),
            Self::Text => "text in quotes".to_owned(),
            Self::Named(names) => format!("one of {}, in quotes", names.join(", ")),
            Self::EmitterName => "an emitter's name in quotes".to_owned(),
            Self::FluidName => "a fluid's name in quotes".to_owned(),
            Self::File(_) => "a path in quotes".to_owned(),
            Self::Record(kind) => format!("{}(...)", kind.name),
            Self::Choice(choice) => format!("one of {}", choice.variant_names.join(", ")),
            Self::Optional(kind) => kind.in_words(),
            Self::List(_) => "a list in square brackets".to_owned(),
            Self::Map(_) => "a map in curly brackets".to_owned(),
            Self::Any => "a number, tuple, flag, text, Curve, Gradient or Texture".to_owned(),
        }
    }
}

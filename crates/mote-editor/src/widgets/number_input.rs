//! Interprets what is typed or pasted into a number box: one number, a range or a whole vector.

use std::ops::RangeInclusive;

use super::expression::{Target, evaluate};

/// What a box is a part of, which decides what else may be typed into it.
#[derive(Clone, Copy, PartialEq)]
pub enum Arity {
    Scalar,
    /// A minimum and a maximum.
    Range,
    /// This many components.
    Vector(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum NumberInput {
    One(f64),
    /// A range with its lesser end first, or every component of a vector.
    All(Vec<f64>),
}

/// The error is a message for the user.
pub fn parse(text: &str, arity: Arity, target: Target<'_>) -> Result<NumberInput, String> {
    let text = text.trim();
    let each = |parts: &[&str]| {
        parts.iter().map(|part| evaluate(part, target)).collect::<Result<Vec<_>, _>>()
    };
    let range = |ends: Vec<f64>| NumberInput::All(vec![ends[0].min(ends[1]), ends[0].max(ends[1])]);
    if let Some((first, second)) = text.split_once("..") {
        return match arity {
            // `1...2` would otherwise end at 0.2.
            Arity::Range => each(&[first, second.trim_start_matches('.')]).map(range),
            _ => Err("This field cannot be a range".to_owned()),
        };
    }
    let (inner, is_bracketed) = unbracketed(text);
    let one = evaluate(text, target);
    // One bare comma is a decimal or thousands separator, and so is one bare space before a group.
    let is_one_number = !is_bracketed
        && text.split([',', ' ']).count() == 2
        && (text.contains(',') || (one.is_ok() && !text.contains(['+', '-'])));
    let list = split_list(inner, arity, is_bracketed).filter(|_| !is_one_number);
    let Some(list) = list.and_then(|entries| each(&entries).ok()) else {
        let is_plain = |end: &str| end.trim().parse::<f64>().is_ok();
        let dashed =
            text.split_once(['-', '–']).filter(|(low, high)| is_plain(low) && is_plain(high));
        return match dashed {
            Some((low, high)) if arity == Arity::Range => {
                Err(format!("For a range, type {}..{}", low.trim(), high.trim()))
            }
            _ => one.map(NumberInput::One),
        };
    };
    match (arity, one) {
        (_, Ok(one)) if !is_bracketed => {
            Err(format!("That could be {one} or {} numbers: put a list in brackets", list.len()))
        }
        (Arity::Range, _) => Ok(range(list)),
        _ => Ok(NumberInput::All(list)),
    }
}

/// The text inside `(…)`, `[…]`, `{…}` or a constructor such as `vec3(…)`, and whether it had those.
pub fn unbracketed(text: &str) -> (&str, bool) {
    let is_named = text.starts_with(char::is_alphabetic);
    let unnamed = text.trim_start_matches(|it: char| is_named && it.is_alphanumeric());
    let inner =
        unnamed.strip_prefix(['(', '[', '{']).and_then(|it| it.strip_suffix([')', ']', '}']));
    inner.map_or((text, false), |inner| (inner.trim(), true))
}

/// The entries of a list that fills the field. Unreal's `X=` before each is dropped.
fn split_list(text: &str, arity: Arity, is_bracketed: bool) -> Option<Vec<&str>> {
    let length = match arity {
        Arity::Scalar => return None,
        Arity::Range => 2,
        Arity::Vector(length) => length,
    };
    // The first separator that is present is the list's, so `0,5; 1,5` has decimal commas.
    let separator = [";", "\t", ", ", " ", ","].into_iter().find(|it| text.contains(it))?;
    let entries = text.split(separator).map(str::trim).filter(|entry| !entry.is_empty());
    let unlabelled = |entry| match str::split_once(entry, '=') {
        Some((label, value)) if is_bracketed && label.chars().all(char::is_alphabetic) => value,
        _ => entry,
    };
    Some(entries.map(unlabelled).collect::<Vec<_>>()).filter(|entries| entries.len() == length)
}

/// The nearest value that the field can hold, and if that is another, a message that says why.
pub fn constrained(value: f64, whole: bool, limits: &RangeInclusive<f64>) -> (f64, Option<String>) {
    let rounded = if whole { value.round() } else { value };
    let held = rounded.max(*limits.start()).min(*limits.end());
    let message = if held < rounded {
        Some(format!("The most is {held}"))
    } else if held > rounded {
        Some(format!("The least is {held}"))
    } else {
        ((rounded - value).abs() > 1e-9).then(|| format!("Rounded to the whole number {held}"))
    };
    (held, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, arity: Arity) -> Result<NumberInput, String> {
        parse(text, arity, Target { current: 0.0, unit: "m", whole: false })
    }

    #[test]
    fn a_pasted_vector_fills_every_component() {
        for text in [
            "(1, -2.5, 3)",
            "1,-2.5,3",
            "[1 -2.5 3]",
            "1; -2,5; 3",
            "1\t-2.5\t3",
            "float3(1.0f, -2.5f, 3.0f)",
            "(X=1.000000,Y=-2.500000,Z=3.000000)",
        ] {
            let all = NumberInput::All(vec![1.0, -2.5, 3.0]);
            assert_eq!(read(text, Arity::Vector(3)), Ok(all), "{text}");
            assert!(read(text, Arity::Scalar).is_err(), "{text}");
        }
        for text in ["100,200,300", "10 200 300", "1 -2 -3", "(1, 2)", "1..2"] {
            assert!(read(text, Arity::Vector(3)).is_err(), "{text}");
        }
        assert_eq!(read("1 + 2", Arity::Vector(3)), Ok(NumberInput::One(3.0)));
        assert_eq!(read("1,5", Arity::Vector(2)), Ok(NumberInput::One(1.5)));
    }

    #[test]
    fn a_range_is_typed_with_dots_or_as_a_file_writes_it() {
        for text in ["1..5", "5..1", "1...5", "(1, 5)", "(1,5)", "1, 5"] {
            assert_eq!(read(text, Arity::Range), Ok(NumberInput::All(vec![1.0, 5.0])), "{text}");
        }
        assert_eq!(read("1,5", Arity::Range), Ok(NumberInput::One(1.5)));
        assert_eq!(read("1 000", Arity::Range), Ok(NumberInput::One(1000.0)));
        assert!(read("1-5", Arity::Range).unwrap_err().contains("1..5"));
        for arity in [Arity::Range, Arity::Vector(2), Arity::Vector(3)] {
            assert!(read("1,000", arity).unwrap_err().contains("could be 1000"));
        }
    }
}

//! Evaluates one typed number or sum. Text that could mean two values is refused.

/// Far more than anyone types, and few enough that nested brackets cannot exhaust the stack.
const MAX_CHARS: usize = 200;

/// Characters that only ever separate thousands.
const GROUP_SEPARATORS: [char; 7] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’', '_'];

/// A field's unit, another unit that may be typed into it, and how many of the first that is.
const CONVERSIONS: [(&str, &str, f64); 12] = [
    ("m", "mm", 0.001),
    ("m", "cm", 0.01),
    ("m", "km", 1000.0),
    ("s", "ms", 0.001),
    ("s", "min", 60.0),
    ("°", "deg", 1.0),
    ("°", "rad", 180.0 / std::f64::consts::PI),
    ("m/s", "km/h", 1.0 / 3.6),
    ("", "%", 0.01),
    ("alpha", "%", 0.01),
    ("at", "%", 0.01),
    ("×", "%", 0.01),
];

/// What the field that is typed into holds.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub current: f64,
    pub unit: &'a str,
    pub whole: bool,
}

/// Evaluates `+ - * / ^`, brackets and `pi`. A leading `+=`, `-=`, `*=` or `/=` works on the
/// current value. The error is a message for the user.
pub fn evaluate(text: &str, target: Target<'_>) -> Result<f64, String> {
    if text.chars().count() > MAX_CHARS {
        return Err("That is too long for a number".to_owned());
    }
    let normalized = text.trim().replace('−', "-");
    let normalized = match normalized.split_once('=') {
        Some((operator @ ("+" | "-" | "*" | "/"), operand)) => {
            format!("({:e}){operator}({operand})", target.current)
        }
        _ => normalized,
    };
    let mut parser = Parser { rest: &normalized, target, ambiguity: None };
    match (parser.sum().filter(|_| parser.rest.trim().is_empty()), parser.ambiguity) {
        (_, Some(ambiguity)) => Err(ambiguity),
        (Some(value), _) if value.is_finite() => Ok(value),
        (Some(_), _) => Err(format!("{} has no finite value", text.trim())),
        (None, _) => Err(format!("“{}” is not a number", text.trim())),
    }
}

struct Parser<'a> {
    rest: &'a str,
    target: Target<'a>,
    ambiguity: Option<String>,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            if self.take("+") {
                value += self.product()?;
            } else if self.take("-") {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.power()?;
        loop {
            if self.take("*") || self.take("×") {
                value *= self.power()?;
            } else if self.take("/") {
                value /= self.power()?;
            } else {
                return Some(value);
            }
        }
    }

    fn power(&mut self) -> Option<f64> {
        if self.take("-") {
            return Some(-self.power()?);
        }
        self.take("+");
        let base = self.atom()? * self.unit();
        Some(if self.take("^") { base.powf(self.power()?) } else { base })
    }

    fn atom(&mut self) -> Option<f64> {
        if self.take("(") {
            let value = self.sum()?;
            return self.take(")").then_some(value);
        }
        if self.take("pi") {
            return Some(std::f64::consts::PI);
        }
        let text = self.rest.trim_start();
        let is_part = |it: char| it.is_ascii_digit() || matches!(it, '.' | ',');
        let length = text.find(|it| !is_part(it) && !GROUP_SEPARATORS.contains(&it));
        let literal = text[..length.unwrap_or(text.len())].trim_end();
        self.rest = &text[literal.len()..];
        let exponent = self.exponent();
        let digits = self.plain_digits(literal, !exponent.is_empty())?;
        // A float of shader code.
        self.rest = self.rest.strip_prefix('f').unwrap_or(self.rest);
        format!("{digits}{exponent}").parse().ok()
    }

    /// Takes an `e-7`, if one is next.
    fn exponent(&mut self) -> String {
        let Some(signed) = self.rest.strip_prefix(['e', 'E']) else { return String::new() };
        let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
        let after = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        let length = if after.len() < digits.len() { self.rest.len() - after.len() } else { 0 };
        let exponent;
        (exponent, self.rest) = self.rest.split_at(length);
        exponent.to_owned()
    }

    /// The factor of the unit that is next, or 1.
    fn unit(&mut self) -> f64 {
        let own = self.target.unit;
        let others = CONVERSIONS.into_iter().filter(|(unit, ..)| *unit == own);
        for (name, factor) in others.map(|(_, name, factor)| (name, factor)).chain([(own, 1.0)]) {
            let after = self.rest.trim_start().strip_prefix(name);
            if let Some(after) =
                after.filter(|it| !it.trim_start().starts_with(char::is_alphanumeric))
            {
                self.rest = after;
                return factor;
            }
        }
        1.0
    }

    /// The literal with no thousands separators, and with a point for its decimal separator.
    fn plain_digits(&mut self, literal: &str, has_exponent: bool) -> Option<String> {
        let Some(last) = literal.rfind(['.', ',']) else { return ungrouped(literal) };
        let (integer, mark, fraction) =
            (&literal[..last], &literal[last..=last], &literal[last + 1..]);
        let is_digits = fraction.bytes().all(|it| it.is_ascii_digit());
        let as_decimal = ungrouped(integer).filter(|_| is_digits && !integer.contains(mark));
        let as_decimal = as_decimal.map(|integer| format!("{integer}.{fraction}"));
        match (as_decimal, ungrouped(literal).filter(|_| !has_exponent)) {
            // The editor writes 1,000 for a count, and 1.000 for a fraction.
            (Some(_), Some(grouped)) if self.target.whole && mark == "," => Some(grouped),
            (Some(decimal), Some(_)) if !self.target.whole && mark == "." => Some(decimal),
            (Some(decimal), Some(grouped)) => {
                let decimal: f64 = decimal.parse().ok()?;
                self.ambiguity =
                    Some(format!("{literal} could be {grouped} or {decimal}: type one of those"));
                None
            }
            (decimal, grouped) => decimal.or(grouped),
        }
    }
}

/// The digits of an integer whose separators, if it has any, are of one kind and stand between thousands.
fn ungrouped(integer: &str) -> Option<String> {
    let Some(separator) = integer.chars().find(|it| !it.is_ascii_digit()) else {
        return Some(integer.to_owned());
    };
    let groups: Vec<_> = integer.split(separator).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !integer.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    Some(groups.concat()).filter(|it| is_grouped && it.bytes().all(|it| it.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const METRES: Target<'_> = Target { current: 10.0, unit: "m", whole: false };
    const COUNT: Target<'_> = Target { current: 10.0, unit: "", whole: true };

    #[test]
    fn follows_the_rules_of_arithmetic() {
        for (text, value) in [
            ("2 + 3 * 4", 14.0),
            ("(2+3)*4", 20.0),
            ("8/2/2", 2.0),
            ("1-2-3", -4.0),
            ("-2^2", -4.0),
            ("2^-1", 0.5),
            ("1e-7", 1e-7),
            ("*=2+1", 30.0),
            ("-=4", 6.0),
            ("2 × 3", 6.0),
        ] {
            assert_eq!(evaluate(text, METRES), Ok(value), "{text}");
        }
    }

    #[test]
    fn reads_separators_that_have_one_meaning() {
        for (text, value) in [
            ("0,5", 0.5),
            ("1,5", 1.5),
            ("0,125", 0.125),
            ("1234,567", 1234.567),
            ("1.250", 1.25),
            (".5", 0.5),
            ("1 000", 1000.0),
            ("1\u{202f}000,5", 1000.5),
            ("1'000", 1000.0),
            ("1.000,5", 1000.5),
            ("1,000.5", 1000.5),
            ("1,000,000", 1e6),
            ("1.000.000", 1e6),
            ("1.5f", 1.5),
        ] {
            assert_eq!(evaluate(text, METRES), Ok(value), "{text}");
        }
        assert_eq!(evaluate("2 * 1,000", COUNT), Ok(2000.0));
    }

    #[test]
    fn refuses_separators_that_have_two() {
        for (text, target) in [("1,000", METRES), ("2+1,500", METRES), ("1.000", COUNT)] {
            assert!(evaluate(text, target).unwrap_err().contains("could be"), "{text}");
        }
    }

    #[test]
    fn converts_units_and_refuses_foreign_ones() {
        for (text, value) in [("5m", 5.0), ("5 mm", 0.005), ("1 m + 50cm", 1.5), ("2km", 2000.0)] {
            assert_eq!(evaluate(text, METRES), Ok(value), "{text}");
        }
        assert_eq!(evaluate("250ms", Target { unit: "s", ..METRES }), Ok(0.25));
        assert_eq!(evaluate("40 /s", Target { unit: "/s", ..METRES }), Ok(40.0));
        assert_eq!(evaluate("50%", Target { unit: "", ..METRES }), Ok(0.5));
        for text in ["5 s", "5 ms", "5 mmm", "5 ft", "5 m 20"] {
            assert!(evaluate(text, METRES).is_err(), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_finite_number() {
        let long = "(".repeat(10_000);
        for text in ["", ".", "1/0", "nan", "inf", "2+", "(1", "1 2", "1,2,3", "1, 5", "火", &long]
        {
            assert!(evaluate(text, METRES).is_err(), "{text}");
        }
    }
}

//! Sums typed into a number field.

/// Far more than anyone types, and little enough that nested brackets cannot exhaust the stack.
const MAX_CHARS: usize = 200;

/// Evaluates `+ - * / ^`, brackets and `pi`. A leading `+=`, `-=`, `*=` or `/=` works on `current`,
/// and a comma is a decimal point. Gives nothing for a mistake, or for a result that is not finite.
pub fn evaluate(text: &str, current: f64) -> Option<f64> {
    if text.chars().count() > MAX_CHARS {
        return None;
    }
    let text = text.trim().replace(',', ".").replace('−', "-").replace('×', "*");
    let text = match text.split_once('=') {
        Some((operator @ ("+" | "-" | "*" | "/"), operand)) => {
            format!("({current:e}){operator}({operand})")
        }
        _ => text,
    };
    let mut parser = Parser { rest: &text };
    let value = parser.sum()?;
    (parser.rest.trim().is_empty() && value.is_finite()).then_some(value)
}

struct Parser<'a> {
    rest: &'a str,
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
            if self.take("*") {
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
        let base = self.atom()?;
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
        let (value, end) =
            (1..=text.len()).rev().find_map(|end| Some((text.get(..end)?.parse().ok()?, end)))?;
        self.rest = &text[end..];
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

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
            ("0,5", 0.5),
            ("*=2+1", 30.0),
            ("-=4", 6.0),
        ] {
            assert_eq!(evaluate(text, 10.0), Some(value), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_finite_number() {
        for text in ["", "1/0", "nan", "inf", "2+", "(1", "1 2", "火", &"(".repeat(10_000)] {
            assert_eq!(evaluate(text, 1.0), None, "{text}");
        }
    }
}

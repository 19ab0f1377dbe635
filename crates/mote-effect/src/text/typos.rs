//! Names the cause of a syntax error that comes from the conventions of another language or locale.
//! The ron crate only says what it expected instead.

use super::tokens::{is_comment, tokens};

/// The tokens around a syntax error. Those past either end of the text are empty.
struct ErrorContext<'a> {
    /// Nearest first.
    before: [&'a str; 3],
    token: &'a str,
    next: &'a str,
    /// The innermost bracket that is open before `token`, and its offset.
    open: Option<(&'a str, usize)>,
}

/// The offset and cause of the error that ron reports at `offset`, if it is a known one.
pub(super) fn explain(text: &str, offset: usize) -> Option<(usize, String)> {
    if let Some(unclosed) = unclosed_quote(text, offset) {
        return Some((
            unclosed,
            "the text that starts here has no closing `\"` on its line".into(),
        ));
    }
    let mut code = tokens(text).filter(|span| {
        let token = &text[span.clone()];
        !is_comment(token)
            || (token.starts_with("/*") && span.end == text.len() && !token.ends_with("*/"))
    });
    let (mut before, mut open) = ([""; 3], Vec::new());
    let span = loop {
        let span = code.next().unwrap_or(text.len()..text.len());
        let token = &text[span.clone()];
        // ron reports a stray `/`, a single quote or a range only once it has read past it.
        if span.end > offset
            || token.is_empty()
            || token.starts_with(['/', '\''])
            || range_ends(token).is_some()
        {
            break span;
        }
        match token {
            "(" | "[" | "{" => open.push((token, span.start)),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
        before = [token, before[0], before[1]];
    };
    let next = code.next().map_or("", |span| &text[span]);
    let (token, open) = (&text[span.clone()], open.last().copied());
    let context = ErrorContext { before, token, next, open };
    let cause = context
        .number_cause()
        .or_else(|| context.bracket_cause(text))
        .or_else(|| context.punctuation_cause())?;
    Some((span.start, cause))
}

/// What to tell the user, if `text` starts with a marker that version control writes around a conflict.
pub fn explain_merge_marker(text: &str) -> Option<String> {
    let markers = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
    let marker = markers.into_iter().find(|marker| text.starts_with(marker))?;
    Some(format!(
        "`{marker}` is a merge conflict marker; keep one side of the conflict and delete its \
         `<<<<<<<`, `=======` and `>>>>>>>` lines"
    ))
}

/// A quote that is left open swallows the text up to the next one, where the error then shows.
fn unclosed_quote(text: &str, offset: usize) -> Option<usize> {
    let mut strings = tokens(text).take_while(|span| span.start <= offset);
    let unclosed = strings.find(|span| {
        let (token, rest) = (&text[span.clone()], &text[span.end..]);
        let ends_well = rest.trim_start().starts_with([',', ':', ')', ']', '}', '/']);
        token.starts_with('"') && token.contains('\n') && !ends_well
    });
    unclosed.map(|span| span.start)
}

fn is_number(token: &str) -> bool {
    token.parse::<f64>().is_ok() && token.contains(|it: char| it.is_ascii_digit())
}

/// The numbers of `1..2` or `1-2`.
fn range_ends(token: &str) -> Option<(&str, &str)> {
    let ends = token.split_once("..").or_else(|| token.rsplit_once('-'));
    ends.filter(|(low, high)| is_number(low) && is_number(high))
}

impl ErrorContext<'_> {
    fn number_cause(&self) -> Option<String> {
        let Self { before: [previous, second, third], token, next, .. } = *self;
        if is_number(token) && previous == "," && is_number(second) && third == ":" {
            return Some(format!(
                "`{second},{token}` is not one number; write decimals with a point and no thousands \
                 separator, and a range or vector in brackets"
            ));
        }
        let is_unit = token.chars().all(|it| it.is_alphabetic() || "%°".contains(it));
        if is_number(previous) && is_unit && !token.is_empty() && matches!(next, "," | ")" | "/") {
            return Some(format!(
                "a number takes no unit; write `{previous}` without `{token}`, in metres, seconds or degrees"
            ));
        }
        if is_number(previous) && matches!(token, "*" | "/" | "+" | "-") {
            return Some("a file cannot hold arithmetic; write the result".into());
        }
        if token.starts_with(['−', '–']) {
            return Some(format!("`{token}` is a typographic dash; write a minus sign as `-`"));
        }
        if is_number(token) || token.starts_with("0x") {
            return None;
        }
        let digits = token.trim_end_matches(char::is_alphabetic);
        if is_number(digits) {
            let suffix = &token[digits.len()..];
            return Some(format!(
                "a number takes no suffix or unit; write `{digits}` without `{suffix}`"
            ));
        }
        range_ends(token).map(|(low, high)| format!("write a range as `({low}, {high})`"))
    }

    fn bracket_cause(&self, text: &str) -> Option<String> {
        let (bracket, at) = self.open?;
        let closing = match bracket {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let line = text[..at].matches('\n').count() + 1;
        match self.token {
            "" => Some(format!("the file ends before the `{bracket}` on line {line} is closed")),
            ")" | "]" | "}" if self.token != closing => Some(format!(
                "expected `{closing}` to close the `{bracket}` on line {line}, but found `{}`",
                self.token
            )),
            _ => None,
        }
    }

    fn punctuation_cause(&self) -> Option<String> {
        let Self { before: [previous, ..], token, next, .. } = *self;
        let cause = match token {
            "=" => "write `:` between a field and its value, not `=`",
            ";" => "write `,` between entries, not `;`",
            "#" if previous == ":" => {
                "write a colour as `(red, green, blue)`, and start a comment with `//`"
            }
            "#" => "a comment starts with `//`, not `#`",
            "'" | "“" | "”" | "‘" | "’" | "„" => {
                "write text between straight double quotes, `\"`"
            }
            "{" if previous.is_empty() && next.starts_with('"') => {
                "this is JSON; an effect or a scene is RON, and starts with `Effect(` or `Scene(`"
            }
            _ if token.starts_with("/*") => "the comment that starts here has no closing `*/`",
            _ if self.open.is_none() && previous == ")" => {
                "this follows the last closing bracket; look above for one bracket too many"
            }
            _ => return None,
        };
        Some(cause.to_owned())
    }
}

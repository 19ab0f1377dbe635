//! Splits RON text into tokens. Any text is accepted, valid or not.

use std::ops::Range;

pub(super) fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

/// Splits a text into comments, strings, words and single marks.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        end = start + token_length(rest)?;
        Some(start..end)
    })
}

fn token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let in_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
    let raw_hashes = text.strip_prefix('r').and_then(|rest| {
        let hashes = rest.len() - rest.trim_start_matches('#').len();
        rest[hashes..].starts_with('"').then_some(hashes)
    });
    let length = if text.starts_with("//") {
        text.find('\n')
    } else if text.starts_with("/*") {
        block_comment_length(text.as_bytes())
    } else if let Some(hashes) = raw_hashes {
        let (opening, closing) = (hashes + 2, format!("\"{}", "#".repeat(hashes)));
        text[opening..].find(&closing).map(|inside| opening + inside + closing.len())
    } else if first == '"' {
        let mut escaped = false;
        let closing = text.bytes().skip(1).position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        closing.map(|inside| inside + 2)
    } else if in_word(first) {
        text.find(|c| !in_word(c))
    } else {
        Some(first.len_utf8())
    };
    Some(length.unwrap_or(text.len()))
}

fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut end) = (1, 2);
    while depth > 0 {
        match text.get(end..end + 2)? {
            b"/*" => (depth, end) = (depth + 1, end + 2),
            b"*/" => (depth, end) = (depth - 1, end + 2),
            _ => end += 1,
        }
    }
    Some(end)
}

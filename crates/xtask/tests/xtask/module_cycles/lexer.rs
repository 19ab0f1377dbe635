//! Splits Rust source into words and punctuation.

/// The tokens of `source`, without comments, strings and character literals. `::` is one token.
pub fn tokenize(source: &str) -> Vec<&str> {
    let (mut rest, mut tokens) = (source.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let length = comment_length(rest).or_else(|| literal_length(rest)).unwrap_or_else(|| {
            let word = rest.find(|c| !is_word_character(c)).unwrap_or(rest.len());
            let length = if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
            tokens.push(&rest[..length]);
            length
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let (mut depth, mut at) = (text.starts_with("/*").then_some(1)?, 2);
    while depth > 0 {
        (depth, at) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

/// The length of the string or character literal that `text` starts with. A lifetime is neither.
fn literal_length(text: &str) -> Option<usize> {
    if let Some(raw) = text.trim_start_matches(['b', 'c']).strip_prefix('r') {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let body = raw[hashes..].strip_prefix('"')?;
        let end = body.find(&format!("\"{}", &raw[..hashes]))?;
        return Some(text.len() - body.len() + end + 1 + hashes);
    }
    let is_character =
        text.starts_with("'\\") || (text.starts_with('\'') && text.chars().nth(2) == Some('\''));
    let quote = if is_character { '\'' } else { text.starts_with('"').then_some('"')? };
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (_, '\\') => drop(characters.next()),
            (at, character) if character == quote => return Some(at + 1),
            _ => {}
        }
    }
}

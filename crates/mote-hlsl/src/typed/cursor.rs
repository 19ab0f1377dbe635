//! Takes tokens off the front of a slice.

use mote_kernel::source::{Token, closing, is_at};

pub(super) const ASSIGNMENTS: [&str; 11] =
    ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

/// The next token, if it is `text`.
pub(super) fn take<'a>(rest: &mut &'a [Token], text: &str) -> Option<&'a Token> {
    is_at(rest, 0, text).then(|| rest.split_off_first())?
}

pub(super) fn take_name<'a>(rest: &mut &'a [Token]) -> Option<&'a Token> {
    rest.first()?.is_name().then(|| rest.split_off_first())?
}

/// The tokens for as long as they are among `words`.
pub(super) fn take_words<'a>(rest: &mut &'a [Token], words: &[&str]) -> &'a [Token] {
    let count = rest.iter().take_while(|token| words.contains(&&*token.text)).count();
    rest.split_off(..count).unwrap_or_default()
}

/// The tokens up to the first of `ends` that is outside all brackets.
pub(super) fn take_until<'a>(rest: &mut &'a [Token], ends: &[&str]) -> &'a [Token] {
    let mut depth = 0;
    let count = rest.iter().take_while(|token| {
        let is_end = depth == 0 && ends.contains(&&*token.text);
        depth += token.nesting();
        !is_end
    });
    rest.split_off(..count.count()).unwrap_or_default()
}

/// The opening bracket, what it encloses, and the closing one.
pub(super) fn take_brackets<'a>(
    rest: &mut &'a [Token],
    opener: &str,
) -> Option<(&'a Token, &'a [Token], &'a Token)> {
    let close = is_at(rest, 0, opener).then(|| closing(rest, 0))??;
    let [open, inside @ .., close] = rest.split_off(..=close)? else { return None };
    Some((open, inside, close))
}

/// The items of a list in angle brackets.
pub(super) fn take_angle_list(rest: &mut &[Token]) -> Option<Vec<Vec<Token>>> {
    is_at(rest, 0, "<").then_some(())?;
    let (mut items, mut item, mut angles, mut brackets) = (Vec::new(), Vec::new(), 1, 0);
    for (index, token) in rest.iter().enumerate().skip(1) {
        brackets += token.nesting();
        if brackets == 0 {
            angles += i32::from(token.is("<")) - i32::from(token.is(">"));
            angles -= 2 * i32::from(token.is(">>"));
        }
        if brackets < 0 || angles < 0 || token.is(";") {
            break;
        } else if angles == 0 {
            item.extend(token.is(">>").then(|| token.respelt(">")));
            items.extend((!item.is_empty()).then_some(item));
            *rest = &rest[index + 1..];
            return Some(items);
        } else if angles == 1 && brackets == 0 && token.is(",") {
            items.push(std::mem::take(&mut item));
        } else {
            item.push(token.clone());
        }
    }
    None
}

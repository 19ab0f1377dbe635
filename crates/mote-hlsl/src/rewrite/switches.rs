//! Brings each `switch` into the form that WGSL has: an integer selector, and no fall-through.

use mote_kernel::source::{Token, closing, is_at};

use super::scopes::statement_end;
use crate::prelude::hlsl;

pub(super) fn plain_switches(mut tokens: Vec<Token>) -> Vec<Token> {
    // From the last to the first, so that an inner switch is rewritten before it is copied.
    for index in (0..tokens.len()).rev() {
        let is_switch = tokens[index].is("switch") && is_at(&tokens, index + 1, "(");
        let Some(close) = is_switch.then(|| closing(&tokens, index + 1)).flatten() else {
            continue;
        };
        if let Some(end) = closing(&tokens, close + 1).filter(|_| is_at(&tokens, close + 1, "{")) {
            let cases = without_fall_through(&tokens[close + 2..end]);
            tokens.splice(close + 2..end, cases);
        }
        let origin = tokens[index].origin;
        tokens.splice(close..close, hlsl(")", origin));
        tokens.splice(index + 2..index + 2, hlsl("(int)(", origin));
    }
    tokens
}

/// Gives each case that runs on a copy of the statements that it runs into.
fn without_fall_through(body: &[Token]) -> Vec<Token> {
    let is_label = |at: usize| is_at(body, at, "case") || is_at(body, at, "default");
    let (mut cases, mut at) = (Vec::new(), 0);
    while at < body.len() {
        let start = at;
        while is_label(at) {
            at = (at..body.len()).find(|&it| body[it].is(":")).map_or(body.len(), |it| it + 1);
        }
        let first = at;
        while at < body.len() && !is_label(at) {
            at = statement_end(body, at);
        }
        cases.push((&body[start..first], &body[first..at]));
    }
    let mut rewritten = Vec::with_capacity(body.len());
    for (index, &(labels, statements)) in cases.iter().enumerate() {
        rewritten.extend([labels, statements].concat());
        for pair in cases[index..].windows(2).take_while(|pair| !always_leaves(pair[0].1)) {
            let origin = pair[1].0[0].origin;
            rewritten.extend([&hlsl("{", origin), pair[1].1, &hlsl("}", origin)].concat());
        }
        if let Some(last) = statements.last().filter(|_| !always_leaves(statements)) {
            rewritten.extend(hlsl("break;", last.origin));
        }
    }
    rewritten
}

fn always_leaves(statements: &[Token]) -> bool {
    let mut at = 0;
    while let Some(first) = statements.get(at) {
        let end = statement_end(statements, at);
        if ["break", "return", "continue"].contains(&&*first.text)
            || (first.is("{") && always_leaves(&statements[at + 1..end - 1]))
        {
            return true;
        }
        at = end;
    }
    false
}

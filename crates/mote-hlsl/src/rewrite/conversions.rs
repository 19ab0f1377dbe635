//! Repairs where a value changes its type.

use std::collections::{BTreeMap, BTreeSet};

use mote_kernel::source::{Token, TokenKind, closing, integer, is_at, split};

use super::expressions::{is_matrix_type, matrix_names, operand_end, value_end, variable_start};
use crate::declarations::declarations;
use crate::prelude::hlsl;

/// glslang crashes on `float3x3 m = a + b`. With a cast, [`scalars_cast_to_matrices`] mends it.
pub(super) fn scalars_declared_as_matrices(tokens: &[Token]) -> Vec<Token> {
    let matrices = matrix_names(tokens);
    wrap(tokens, |index| {
        let [.., ty, name, equals] = &tokens[..=index] else { return None };
        if !(is_float_matrix_type(ty) && name.is_name() && equals.is("=")) {
            return None;
        }
        let end = value_end(tokens, index + 1);
        may_be_computed_scalar(&tokens[index + 1..end], &matrices)
            .then(|| (hlsl(&format!("= ({})(", ty.text), equals.origin), end))
    })
}

/// Whether a value is neither plain numbers nor a list, and has no whole matrix in sight.
pub(crate) fn may_be_computed_scalar(value: &[Token], matrices: &BTreeSet<&str>) -> bool {
    let is_whole_matrix = |(index, token): (usize, &Token)| {
        let is_part = is_at(value, index + 1, "[") || is_at(value, index + 1, ".");
        is_matrix_type(token) || (matrices.contains(&*token.text) && !is_part)
    };
    value.iter().any(Token::is_name)
        && !is_at(value, 0, "{")
        && !value.iter().enumerate().any(is_whole_matrix)
}

fn is_float_matrix_type(ty: &Token) -> bool {
    is_matrix_type(ty) && ty.text.starts_with("float")
}

/// glslang makes NaN of `(float4x4)0`, and crashes on `(float4x4)(a + b)`. It does spread a scalar
/// rightly over a matrix that it is added to.
pub(super) fn scalars_cast_to_matrices(tokens: &[Token]) -> Vec<Token> {
    let matrices = matrix_names(tokens);
    let is_matrix = |token: &Token| is_matrix_type(token) || matrices.contains(&*token.text);
    wrap(tokens, |index| {
        let [.., open, ty, close] = &tokens[..=index] else { return None };
        if !(open.is("(") && is_float_matrix_type(ty) && close.is(")")) {
            return None;
        }
        let end = operand_end(tokens, index + 1);
        let may_be_scalar = end > index + 1 && !is_matrix(&tokens[end - 1]);
        may_be_scalar.then(|| (hlsl(&format!(")(({})0.0 +", ty.text), ty.origin), end))
    })
}

/// In `count *= 0.5`, glslang makes an integer of the `0.5` first. Written out as
/// `count = count * (0.5)`, only the result is rounded.
pub(super) fn integer_updates(tokens: &[Token]) -> Vec<Token> {
    let integers = integer_names(tokens);
    let is_integer = |token: &Token| match token.kind {
        TokenKind::Number => integer(&token.text).is_some(),
        TokenKind::Name => is_integer_type(token) || integers.contains(&*token.text),
        _ => true,
    };
    wrap(tokens, |index| {
        let token = &tokens[index];
        let operator =
            token.text.strip_suffix('=').filter(|it| ["+", "-", "*", "/", "%"].contains(it))?;
        let start = variable_start(&tokens[..index])?;
        let (variable, end) = (&tokens[start..index], value_end(tokens, index + 1));
        let mut depth = 0;
        let holds_integers = variable.iter().any(|part| {
            depth += part.nesting();
            depth == 0 && integers.contains(&*part.text)
        });
        let is_in_namespace = start > 0 && tokens[start - 1].is("::");
        if !holds_integers || is_in_namespace || tokens[index + 1..end].iter().all(is_integer) {
            return None;
        }
        let after = [token.respelt(operator), token.respelt("(")];
        Some(([&[token.respelt("=")], variable, &after].concat(), end))
    })
}

/// The same for `counts[i++] *= 0.5`, whose left side must be evaluated once. It is passed to a function.
pub(super) fn indexed_integer_updates(mut tokens: Vec<Token>) -> Vec<Token> {
    let integers: BTreeSet<String> = integer_names(&tokens).into_iter().map(Into::into).collect();
    for index in (1..tokens.len()).rev() {
        let operators = ["+=", "-=", "*=", "/="];
        let Some(operator) = operators.iter().position(|it| tokens[index].is(it)) else { continue };
        let (mut depth, end) = (0, value_end(&tokens, index + 1));
        let start = (1..index).rfind(|&at| {
            depth -= tokens[at].nesting();
            depth == 0 && tokens[at].is_name() && !tokens[at - 1].is(".")
        });
        let Some(start) = start.filter(|_| variable_start(&tokens[..index]).is_none()) else {
            continue;
        };
        let is_float = |it: &Token| it.kind == TokenKind::Number && integer(&it.text).is_none();
        let holds_integers =
            [start, index - 1].iter().any(|&at| integers.contains(&*tokens[at].text));
        let may_be_float = |it: &Token| {
            is_float(it) || (it.is_name() && !is_integer_type(it) && !integers.contains(&*it.text))
        };
        if holds_integers && tokens[index + 1..end].iter().any(may_be_float) {
            let origin = tokens[index].origin;
            // Adding 0 makes an integer of a `bool`, which would fit several of the overloads.
            tokens.splice(end..end, hlsl(") + 0)", origin));
            tokens.splice(index..=index, hlsl(&format!(", {operator}, ("), origin));
            tokens.splice(start..start, hlsl("mote_update(", origin));
        }
    }
    tokens
}

/// glslang folds `asuint(-3)` and `asint(4u)` as if the constant were a float. A cast keeps an integer's bits.
pub(super) fn bit_casts_of_integer_constants(mut tokens: Vec<Token>) -> Vec<Token> {
    let declared = tokens.windows(4).filter(|run| run[0].is("static") && run[1].is("const"));
    let constants: BTreeSet<_> = declared
        .filter(|run| run[2].is("int") || run[2].is("uint"))
        .map(|run| run[3].text.clone())
        .collect();
    for index in (0..tokens.len()).rev() {
        let name = tokens[index].clone();
        let is_call = (name.is("asint") || name.is("asuint")) && is_at(&tokens, index + 1, "(");
        let Some(close) = is_call.then(|| closing(&tokens, index + 1)).flatten() else { continue };
        let argument = &tokens[index + 2..close];
        let is_integer = |token: &Token| match token.kind {
            TokenKind::Number => integer(&token.text).is_some(),
            TokenKind::Name => is_integer_type(token) || constants.contains(&token.text),
            _ => true,
        };
        if argument.iter().all(is_integer) {
            let ty = argument.iter().find(|it| is_integer_type(it)).map_or("", |it| &it.text);
            let width = ty.trim_start_matches(char::is_alphabetic);
            tokens[index] = name.respelt(&format!("{}{width}", &name.text["as".len()..]));
        }
    }
    tokens
}

/// glslang finds `mul(v, 2)` ambiguous, and `mul(v, 2.0)` clear.
pub(super) fn whole_factors(mut tokens: Vec<Token>, declared: &BTreeSet<String>) -> Vec<Token> {
    for index in (0..tokens.len()).filter(|_| !declared.contains("mul")) {
        let is_call = tokens[index].is("mul") && is_at(&tokens, index + 1, "(");
        let Some(close) = is_call.then(|| closing(&tokens, index + 1)).flatten() else { continue };
        let place = match *split(&tokens[index + 2..close], ",") {
            [[first], _] if first.kind == TokenKind::Number => index + 2,
            [_, [_]] => close - 1,
            _ => continue,
        };
        if let Some(value) = integer(&tokens[place].text) {
            tokens[place] = tokens[place].respelt(&format!("{value}.0"));
        }
    }
    tokens
}

/// DirectX gives a scalar parameter the first component of a vector variable. glslang finds no such function.
pub(super) fn vectors_passed_as_scalars(tokens: &[Token]) -> Vec<Token> {
    let is_scalar = |ty: &str| ["float", "int", "uint"].contains(&ty);
    let is_vector = |ty: &Token| ty.text.strip_suffix(['2', '3', '4']).is_some_and(is_scalar);
    let declared = |run: &[Token]| is_vector(&run[0]).then_some(1 + usize::from(run[1].is(">")));
    // Variables, members, functions, and buffers and textures of vectors.
    let vectors: BTreeSet<&str> =
        tokens.windows(3).filter_map(|run| Some(&*run[declared(run)?].text)).collect();
    let may_be_vector = |argument: &[Token]| {
        let is_component =
            matches!(argument, [.., dot, axis] if dot.is(".") && axis.text.len() == 1);
        !is_component
            && argument
                .iter()
                .any(|it| is_vector(it) || (it.is_name() && vectors.contains(&*it.text)))
    };
    let (all, mut casts) = (declarations(tokens), BTreeMap::new());
    for function in all.iter().filter(|it| it.is_definition()) {
        let [name] = *function.names() else { continue };
        if all.iter().filter(|it| it.is_definition() && it.is_named(&name.text)).count() > 1 {
            continue;
        }
        let is_call = |&at: &usize| {
            let is_declared =
                tokens[at - 1].is_name() && !["return", "else"].contains(&&*tokens[at - 1].text);
            tokens[at].is(&name.text)
                && is_at(tokens, at + 1, "(")
                && !tokens[at - 1].is(".")
                && !is_declared
        };
        for call in (1..tokens.len()).filter(is_call) {
            let Some(close) = closing(tokens, call + 1) else { continue };
            let (arguments, mut at) = (split(&tokens[call + 2..close], ","), call + 2);
            for (parameter, argument) in function.parameters().into_iter().zip(arguments) {
                if let [modifiers @ .., ty, _] = parameter
                    && modifiers.iter().all(|it| it.is("in") || it.is("const"))
                    && is_scalar(&ty.text)
                    && may_be_vector(argument)
                {
                    casts.insert(
                        at,
                        (format!("({})({}", ty.text, tokens[at].text), at + argument.len()),
                    );
                }
                at += argument.len() + 1;
            }
        }
    }
    wrap(tokens, |index| {
        casts.get(&index).map(|(cast, end)| (hlsl(cast, tokens[index].origin), *end))
    })
}

/// Where `open` gives tokens and an end for an index, they replace the token there and a bracket closes at that end.
fn wrap(tokens: &[Token], open: impl Fn(usize) -> Option<(Vec<Token>, usize)>) -> Vec<Token> {
    let (mut rewritten, mut ends) = (Vec::with_capacity(tokens.len()), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match open(index) {
            Some((mut opening, end)) => {
                rewritten.append(&mut opening);
                ends.push(end);
            }
            None => rewritten.push(token.clone()),
        }
        while ends.pop_if(|end| *end == index + 1).is_some() {
            rewritten.append(&mut hlsl(")", token.origin));
        }
    }
    rewritten
}

fn is_integer_type(token: &Token) -> bool {
    ["int", "uint", "dword"].contains(&token.text.trim_end_matches(['1', '2', '3', '4']))
}

/// The names that are declared anywhere as integers, or as vectors or buffers of them.
fn integer_names(tokens: &[Token]) -> BTreeSet<&str> {
    // The depth of the declaration that a comma would continue.
    let (mut names, mut depth, mut list) = (BTreeSet::new(), 0, None);
    for (index, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        list = list.filter(|&list| depth >= list && !token.is(";") && !token.is("{"));
        let declares = is_integer_type(token) || (token.is(",") && list == Some(depth));
        let name = tokens.get(index + 1 + usize::from(is_at(tokens, index + 1, ">")));
        if let Some(name) = name.filter(|name| declares && name.is_name()) {
            names.insert(&*name.text);
            list = Some(depth);
        }
    }
    names
}

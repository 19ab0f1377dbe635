//! The values that flags take. Each error completes clap's "invalid value for …".

use mote_effect::Value;

fn numbers(text: &str) -> Option<Vec<f64>> {
    let bare = text.trim().trim_start_matches('(').trim_end_matches(')');
    bare.split(',').map(|it| it.trim().parse().ok().filter(|it: &f64| it.is_finite())).collect()
}

/// `--set NAME=VALUE`.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: Value,
}

pub fn setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    let value = match (value.trim().parse(), numbers(value)) {
        (Ok(flag), _) => Value::Flag(flag),
        (_, Some(numbers)) if numbers.len() == 1 => Value::Number(numbers[0]),
        (_, Some(numbers)) => Value::Numbers(numbers),
        _ => return Err("the value must be a number, numbers between commas, true or false".into()),
    };
    Ok(Setting { name: name.trim().to_owned(), value })
}

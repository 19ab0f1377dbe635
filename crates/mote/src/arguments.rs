//! The values that flags take. Each error completes clap's "invalid value for …".

use std::ops::Range;

use glam::{DVec3, DVec4, Vec3};
use mote_effect::{Value, limits};
use mote_playback::Trigger;
use mote_stage::Background;

/// The latest time that a command plays to, in seconds.
pub const MAX_SECONDS: f64 = 3600.0;

fn numbers(text: &str) -> Option<Vec<f64>> {
    let bare = text.trim().trim_start_matches('(').trim_end_matches(')');
    bare.split(',').map(|it| it.trim().parse().ok().filter(|it: &f64| it.is_finite())).collect()
}

/// `--set NAME=VALUE`.
#[derive(Clone)]
pub struct ParameterSetting {
    pub name: String,
    pub value: Value,
}

pub fn setting(text: &str) -> Result<ParameterSetting, String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    let value = match (value.trim().parse(), numbers(value)) {
        (Ok(flag), _) => Value::Flag(flag),
        (_, Some(numbers)) if numbers.len() == 1 => Value::Number(numbers[0]),
        (_, Some(numbers)) => Value::Numbers(numbers),
        _ => return Err("the value must be a number, numbers between commas, true or false".into()),
    };
    Ok(ParameterSetting { name: name.trim().to_owned(), value })
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.trim().parse().ok().filter(|it| (0.0..=MAX_SECONDS).contains(it));
    seconds.ok_or(format!("expected seconds, from 0 to {MAX_SECONDS}"))
}

pub fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = text.trim().parse().ok().filter(|it| (0.01..=10_000.0).contains(it));
    rate.ok_or("expected frames a second, from 0.01 to 10000".into())
}

pub fn number(text: &str) -> Result<f32, String> {
    text.trim().parse().ok().filter(|it: &f32| it.is_finite()).ok_or("expected a number".into())
}

pub fn point(text: &str) -> Result<Vec3, String> {
    match numbers(text).as_deref() {
        Some(&[x, y, z]) if x.abs().max(y.abs()).max(z.abs()) <= limits::MAGNITUDE => {
            Ok(DVec3::new(x, y, z).as_vec3())
        }
        _ => Err("expected X,Y,Z".into()),
    }
}

/// `WxH`, or one number for both.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let [width, height] = [width, height].map(|side| side.trim().parse().ok().filter(|it| *it > 0));
    width.zip(height).map(Into::into).ok_or("expected two whole numbers from 1, as in 8x4".into())
}

/// `A..B`, which stops before B, or `A..=B`.
pub fn frames(text: &str) -> Result<Range<u32>, String> {
    let range = text.split_once("..").and_then(|(first, last)| {
        let (last, past) = last.strip_prefix('=').map_or((last, 0), |last| (last, 1));
        Some(first.trim().parse().ok()?..last.trim().parse::<u32>().ok()?.checked_add(past)?)
    });
    let expected = "expected A..B, from frame A to just before B, or A..=B with B itself";
    range.filter(|range| !range.is_empty()).ok_or(expected.into())
}

/// `NAME@SECONDS`, then optionally a position, a normal and a colour, each after a colon. Any of those may be empty.
pub fn trigger(text: &str) -> Result<Trigger, String> {
    const FORM: &str = "expected NAME@SECONDS, or NAME@SECONDS:X,Y,Z:NX,NY,NZ:R,G,B";
    let (name, rest) = text.rsplit_once('@').ok_or(FORM)?;
    let mut parts = rest.split(':');
    let mut trigger = Trigger::new(name, seconds(parts.next().unwrap_or_default())?);
    let [position, normal, color] =
        [(); 3].map(|()| parts.next().filter(|it| !it.trim().is_empty()));
    if parts.next().is_some() {
        return Err(FORM.into());
    }
    let direction = |text| point(text).ok()?.try_normalize();
    let rgba = |text| match *numbers(text)? {
        ref all if all.iter().any(|it| !(0.0..=limits::MAGNITUDE).contains(it)) => None,
        [red, green, blue] => Some(DVec4::new(red, green, blue, 1.0).as_vec4()),
        [red, green, blue, alpha] => Some(DVec4::new(red, green, blue, alpha).as_vec4()),
        _ => None,
    };
    let payload = &mut trigger.payload;
    payload.position =
        position.map(|it| point(it).or(Err("expected the position as X,Y,Z"))).transpose()?;
    payload.normal = normal
        .map(|it| direction(it).ok_or("expected the normal as X,Y,Z, not all 0"))
        .transpose()?;
    payload.color = color
        .map(|it| rgba(it).ok_or("expected the colour as R,G,B or R,G,B,A, none below 0"))
        .transpose()?;
    Ok(trigger)
}

/// A colour, or `clear`.
pub fn background(text: &str) -> Result<Background, String> {
    match (text, point(text)) {
        ("clear", _) => Ok(Background::Clear),
        (_, Ok(color)) if color.min_element() >= 0.0 => Ok(Background::Flat(color)),
        _ => Err("expected R,G,B in linear light, or clear".into()),
    }
}

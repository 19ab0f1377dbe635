//! What a host program most likely put in a member that is not drawn: by its name, and else by its use.

use mote_effect::Start;
use naga::ScalarKind;

use super::{
    buffers::BufferMember,
    data_flow::DataFlow,
    names::{has_word, is_step_name, rank},
    roles::{COLOR, POSITION},
    tracer::Source,
};

pub(super) const ONE: Start = Start::Number { value: 1.0 };

/// A value that lets the kernel run, for a member of a buffer of settings, such as one for each species.
/// With 0 in any of these, nothing would be born or move.
pub(super) fn setting_by_name(name: &str, member: &BufferMember) -> Option<Start> {
    const SCALES: &str = "mass weight force strength rate radius range distance";
    (member.lanes.scalar == ScalarKind::Float && member.lanes.width == 1).then_some(())?;
    match name {
        _ if is_step_name(name) => Some(Start::Number { value: 1.0 / 60.0 }),
        _ if has_word(name, "speed") => Some(Start::Speed),
        _ if has_word(name, "lifetime lifespan") => Some(Start::Lifetime),
        _ => has_word(name, SCALES).then_some(ONE),
    }
}

/// For a member of each particle. `place` is what the position starts with.
pub(super) fn by_name(name: &str, member: &BufferMember, place: &Start) -> Option<Start> {
    let (is_float, width) = (member.lanes.scalar == ScalarKind::Float, member.lanes.width);
    Some(match (is_float, width) {
        // A particle that started at its goal would have no direction to it.
        _ if has_word(name, "target goal destination") => return None,
        (true, 2..) if has_word(name, POSITION) || has_word(name, "origin home") => place.clone(),
        (true, 2..) if has_word(name, "velocity vel") => Start::Velocity,
        (true, 2..) if has_word(name, "direction directions dir forward heading") => Start::Heading,
        (true, 4) if has_word(name, "rotation rot quaternion orientation") => {
            Start::Vector { x: 0.0, y: 0.0, z: 0.0, w: 1.0 }
        }
        (true, 1) if has_word(name, "angle heading") => Start::Angle,
        (true, 1) if has_word(name, "speed velocity") => Start::Speed,
        (true, 3..) if has_word(name, COLOR) => Start::Color,
        (true, _) if has_word(name, "size scale radius") => Start::Size,
        (true, 1) if has_word(name, "lifetime lifespan life") => Start::Lifetime,
        (true, 1) if has_word(name, "mass masses weight density") => ONE,
        (false, 1)
            if rank(name, "id idx index uuid particleid particleindex listindex").is_some() =>
        {
            Start::Index
        }
        _ if has_word(name, "seed seeds random rand rnd rng noise phase offset") => Start::Random,
        _ => return None,
    })
}

/// For a buffer that is looked up by position, such as a vector field.
pub(super) fn field_by_name(name: &str, member: &BufferMember) -> Option<Start> {
    const FIELDS: &str =
        "field flow force forces velocity velocities vel wind direction dir vector vectors";
    let is_vector = member.lanes.scalar == ScalarKind::Float && member.lanes.width > 1;
    (is_vector && has_word(name, FIELDS)).then_some(Start::Heading)
}

/// 1 for a float that divides, or that scales something and so would turn it off. `name` is that of the data flow.
pub(super) fn by_use(name: &str, may_scale: bool, flows: &[(&DataFlow, bool)]) -> Option<Start> {
    // With 1 in these, nothing would be left of a velocity.
    let may_scale = may_scale && !has_word(name, "drag friction resistance");
    let source = Source::Member(name.to_owned());
    let mut operands = flows.iter().map(|(flow, _)| &flow.operands);
    let needs_one = operands
        .any(|it| it.divisors.contains(&source) || (may_scale && it.factors.contains(&source)));
    let step = Start::Number { value: 1.0 / 60.0 };
    needs_one.then_some(if is_step_name(name) { step } else { ONE })
}

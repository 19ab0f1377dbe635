//! The WGSL that gives the members of a full kernel's particles their first values.

use mote_effect::Start;
use mote_kernel::full::{ExecutionPlan, MemberLayout, Sheet, StartValue};
use naga::ScalarKind;

/// The statement of `fill_members` for one member. `shaders/full/births.wgsl` has what it uses.
pub(super) fn statement(plan: &ExecutionPlan, start: &StartValue) -> String {
    let source = source_of(Some(start.member));
    let statement = match start.value {
        Start::Color => format!("set_member_color({source}, id, start.color)"),
        Start::Random => format!("set_random({source}, id, start.key)"),
        Start::Range { min, max } => {
            format!("set_in_range({source}, id, start.key, {}, {})", number(min), number(max))
        }
        _ => format!("set_member({source}, id, vec4f({}))", components(plan, start)),
    };
    let is_list = start.value == Start::Index && !plan.drawn.stores.contains(&start.member.store());
    let is_link =
        matches!(start.value, Start::Edge { .. } | Start::EdgeLength | Start::Triangle { .. });
    let when = match () {
        _ if start.is_initial_data => "!= FILL_BIRTHS",
        // A slot stays dead until Mote gives birth in it.
        _ if start.gives_life() && plan.starts_particles() => "== FILL_BIRTHS",
        // A list of slots, which a pass may have sorted since, is no part of the particle in the slot.
        _ if is_list || is_link => "== FILL_NEW_BUFFERS",
        _ => "!= FILL_INITIAL_DATA",
    };
    let length =
        start.member.stores.map(|it| plan.stores[it].length).into_iter().min().unwrap_or(0);
    format!("    if id < {length}u && dispatch.fill {when} {{ {statement}; }}\n")
}

/// The arguments of the `vec4f` that a member is set to.
fn components(plan: &ExecutionPlan, start: &StartValue) -> String {
    let is_flat = start.member.width == 2;
    let sheet = Sheet::among(plan.start.iter().map(|it| &it.value), plan.capacity);
    let sheet = sheet.map_or(String::new(), |it| {
        format!("Sheet({}u, {}u, {})", it.width, it.rows, number(it.spacing))
    });
    let text = match start.value {
        Start::Previous => {
            let position =
                plan.start.iter().find(|it| it.is_position() && it.value != Start::Previous);
            let now = position.map_or("start.position, 1.0".to_owned(), |it| components(plan, it));
            // Cloth starts at rest.
            let is_at_rest = position.is_some_and(|it| matches!(it.value, Start::Sheet { .. }));
            let seconds = if is_at_rest { "0.0" } else { "STEP_SECONDS / SUBSTEPS" };
            return format!("vec4f({now}) - vec4f(start.velocity * {seconds}, 0.0)");
        }
        Start::Spread { x, y, z } => {
            let size = [x, y, z].map(number).join(", ");
            return format!("shape_random(hash_u32(start.key)).xyz * vec3f({size}), 1.0");
        }
        Start::Sheet { width, spacing } => {
            return format!(
                "place_in_sheet(id, {}u, {}, {is_flat}), 1.0",
                width.max(1),
                number(spacing)
            );
        }
        Start::Edge { end } => {
            return format!(
                "vec4u(sheet_edge({sheet}, id).{}, 0u, 0u)",
                ["xy", "yx"][end.min(1) as usize]
            );
        }
        Start::EdgeLength => return format!("sheet_edge_length({sheet}, id)"),
        Start::Triangle { corner } => {
            return format!(
                "vec4u(sheet_triangle({sheet}, id).{}, 0u)",
                ["xyz", "yzx", "zxy"][corner.min(2) as usize]
            );
        }
        Start::Number { value } => return number(value),
        Start::Vector { x, y, z, w } => return [x, y, z, w].map(number).join(", "),
        Start::Position => "start.position, 1.0",
        Start::Scattered => "start.scattered, 1.0",
        Start::Velocity => "start.velocity / VELOCITY_SCALE, 0.0",
        Start::Heading if is_flat => {
            "direction_or(vec3f(start.heading.xy, 0.0), vec3f(0.0, 1.0, 0.0)), 0.0"
        }
        Start::Heading => "start.heading, 0.0",
        Start::Angle => "atan2(start.heading.y, start.heading.x + 1e-20)",
        Start::Speed if plan.drawn.sources[1].is_none() => "start.speed / VELOCITY_SCALE",
        Start::Speed => "start.speed",
        Start::Lifetime if start.member.scalar != ScalarKind::Float => {
            "ceil(start.lifetime * STEPS_PER_SECOND * SUBSTEPS - 1e-3)"
        }
        Start::Lifetime => "start.lifetime / TIMER_SCALE",
        Start::Time => "f32(emitters[dispatch.emitter].step) * STEP_SECONDS",
        Start::Size => "start.size",
        Start::Index => "f32(id)",
        Start::Capacity => "f32(CAPACITY)",
        // Each has a function of its own.
        Start::Color | Start::Random | Start::Range { .. } => "",
    };
    text.to_owned()
}

fn number(value: f64) -> String {
    format!("{:e}", value.clamp(-3e38, 3e38))
}

/// A member as a `Source` of `shaders/full/members.wgsl`.
pub(super) fn source_of(member: Option<MemberLayout>) -> String {
    let members = member.map_or(String::new(), |it| {
        let scalar = match it.scalar {
            ScalarKind::Float => "FLOAT",
            ScalarKind::Sint => "SIGNED",
            _ => "UNSIGNED",
        };
        let MemberLayout { stores: [x, y, z, w], first_word, stride, lane_stride, width, .. } = it;
        format!(
            "vec4u({x}, {y}, {z}, {w}), {first_word}, {stride}, {lane_stride}, {width}, {scalar}"
        )
    });
    format!("Source({members})")
}

//! What Mote says of a full kernel that shows particles but runs wrongly.

use mote_effect::FullKernel;

use crate::{
    compile,
    host::{MOVER, play},
};

const MOVE: &str = "dots[id.x].position += dots[id.x].velocity * deltaTime;";

fn diagnosis(source: &str) -> String {
    let mut play = play(source, "shape: Sphere(), speed: 2", "capacity: 64");
    play.at(0.6);
    let said = play.player.instances().next().unwrap().1.blank_emitters().next().map(|it| it.1);
    said.unwrap_or_default()
}

fn advice(source: &str, capacity: u32) -> Vec<String> {
    let settings = FullKernel { capacity, ..FullKernel::default() };
    compile("k.compute", source).advice(&settings).into_iter().map(|it| it.problem).collect()
}

#[test]
fn particles_that_are_lost_held_or_left_behind_are_told_apart() {
    let stop = "dots[id.x].position.y = min(dots[id.x].position.y, 2); dots[id.x].velocity = float3(0, 9, 0);";
    for (body, words) in [
        (
            format!("{MOVE} if (id.x < 32) dots[id.x].position *= log(deltaTime - 1);"),
            "many particles have become NaN",
        ),
        (format!("{MOVE} dots[id.x].velocity *= 2;"), "most particles are over 10 km away"),
        (format!("{MOVE} {stop}"), "most particles stay in place"),
        (format!("if (id.x < 2) {MOVE}"), "hardly any particle moves"),
    ] {
        let said = diagnosis(&MOVER.replace(MOVE, &body));
        assert!(said.starts_with(words), "{words}: {said}");
    }
    let comes_to_rest = format!("{MOVE} dots[id.x].velocity *= 0.3;");
    assert_eq!(diagnosis(&MOVER.replace(MOVE, &comes_to_rest)), "");
}

#[test]
fn a_list_of_particles_that_stand_still_is_told_so() {
    let source = |pace| {
        format!(
            "struct Dot {{ float3 position; }}; ConsumeStructuredBuffer<Dot> dotsIn; AppendStructuredBuffer<Dot> dotsOut; float pace = {pace};
            [numthreads(8, 1, 1)] void Init(uint id : SV_DispatchThreadID) {{ Dot d; d.position = id * 0.1; dotsOut.Append(d); }}
            [numthreads(8, 1, 1)] void Go() {{ Dot d = dotsIn.Consume(); d.position += pace; dotsOut.Append(d); }}"
        )
    };
    assert!(diagnosis(&source(0.0)).starts_with("no particle moves"));
    assert_eq!(diagnosis(&source(0.1)), "");
}

#[test]
fn a_texture_with_no_image_is_warned_of_where_it_moves_particles() {
    let source = |member: &str| {
        let body =
            format!("{MOVE} dots[id.x].{member} = field.SampleLevel(linearClamp, id.xx, 0).xyz;");
        let kernel = MOVER.replace(MOVE, &body).replace("velocity; }", "velocity; float3 color; }");
        format!("Texture2D field; SamplerState linearClamp; {kernel}")
    };
    assert!(advice(&source("velocity"), 64)[0].starts_with("`field` has no image"));
    assert_eq!(advice(&source("color"), 64), [""; 0]);
}

#[test]
fn particles_that_start_too_sparse_to_interact_are_told_what_capacity_would_do() {
    let source = "RWStructuredBuffer<float2> positions; RWTexture2D<float> canvas; uint particleCount; float reach = 2;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {
            for (uint i = 0; i < particleCount; i++) if (distance(positions[i], positions[id]) < reach) positions[id] += 1;
            canvas[positions[id]] = 1;
        }";
    // 256² texels, over the 4π within reach.
    assert!(
        advice(source, 256)[0]
            .contains("`reach` of each other: raise it, or the capacity to about 5216")
    );
    assert_eq!(advice(source, 1024), [""; 0]);
}

#[test]
fn a_result_that_the_next_pass_overwrites_is_warned_of() {
    let source = |second: &str| {
        format!(
            "RWStructuredBuffer<float> result; {MOVER}
            [numthreads(8, 1, 1)] void Height(uint id : SV_DispatchThreadID) {{ result[id] = dots[id].position.y; }}
            [numthreads(8, 1, 1)] void Climb(uint id : SV_DispatchThreadID) {{ result[id] {second} dots[id].velocity.y; }}"
        )
    };
    assert!(
        advice(&source("="), 64)[0].starts_with("`Climb` overwrites what `Height` put in `result`")
    );
    assert_eq!(advice(&source("+="), 64), [""; 0]);
}

#[test]
fn particles_of_the_default_size_that_spread_too_far_to_see_are_told_so() {
    let said = |fields: &str| {
        let mut play = play(MOVER, &format!("shape: Sphere(), {fields}"), "capacity: 64");
        play.at(0.6);
        play.player.instances().next().unwrap().1.blank_emitters().next().map(|it| it.1)
    };
    assert!(said("speed: 200").unwrap().starts_with("most particles are too small to see"));
    assert_eq!(said("speed: 200, look: Look(size: 0.11)"), None);
    assert_eq!(said("speed: 2, position: (500, 0, 0)"), None);
}

#[test]
fn agents_that_steer_by_a_texture_with_no_image_are_told_of_their_own_trail() {
    let body =
        format!("if (sensed[id.xx] > 0) dots[id.x].velocity *= -1; trail[id.xx] = 1; {MOVE}");
    let source = format!(
        "Texture2D<float> sensed; RWTexture2D<float> trail; {}",
        MOVER.replace(MOVE, &body)
    );
    let found = advice(&source, 64);
    assert!(
        found[0].starts_with("`sensed` has no image") && found[0].contains("with `trail`"),
        "{found:?}"
    );
}

#[test]
fn strands_whose_roots_stay_put_are_not_taken_for_still() {
    for points in [3, 5] {
        let source = MOVER.replace(MOVE, &format!("if (id.x % {points} != 0) {MOVE}"));
        let mut play = play(&source, "", &format!("capacity: {}", points * 1024));
        play.at(0.5);
        assert_eq!(play.player.instances().next().unwrap().1.blank_emitters().count(), 0);
    }
}

#[test]
fn particles_that_a_collision_kills_at_once_are_seen_to_move() {
    let source = crate::host::MORTAL.replace("GRAVITY", "0");
    let fields =
        "position: (0, 0.15, 0), rotation: (180, 0, 0), shape: Cone(angle: 1, radius: 0), speed: 6,
        emission: [Continuous(rate: 60)], collision: Collision(kill: true)";
    // The list of emitters is closed here, and the last bracket closes that of the colliders.
    let effect = format!("{}], colliders: [Plane()", crate::host::full(fields, "capacity: 8"));
    let mut play = crate::play::Play::new(&effect, &[("k.compute", &source)]);
    play.at(1.0);
    assert!(play.stats().hits > 50);
    assert_eq!(
        play.player.instances().next().unwrap().1.blank_emitters().next().map(|it| it.1),
        None
    );
}

#[test]
fn a_few_lost_particles_do_not_hide_a_life_that_rises() {
    let body = format!(
        "{MOVE} dots[id.x].life += deltaTime; if (id.x < 4) dots[id.x].position *= log(deltaTime - 1);"
    );
    let source = MOVER.replace(MOVE, &body).replace("velocity; }", "velocity; float life; }");
    let mut play =
        play(&source, "", r#"capacity: 64, particles: Particles(life: "life", age: "")"#);
    assert_eq!(play.at(0.6).len(), 60);
    let said = play.player.instances().next().unwrap().1.blank_emitters().next().unwrap().1;
    assert!(said.starts_with("every particle is new in each step, since `life`"), "{said}");
}

#[test]
fn a_constant_buffers_member_under_its_full_name_is_told_its_key() {
    let source = format!(
        "struct Box {{ float size; }}; ConstantBuffer<Box> box; {}",
        MOVER.replace("* deltaTime", "* box.size")
    );
    let values = [("box.size".to_owned(), mote_effect::Value::Number(1.0))].into();
    let faults = compile("k.compute", &source).pack(&values).faults;
    assert!(faults[0].problem.ends_with("write `size`"), "{faults:?}");
}

#[test]
fn an_effect_that_names_the_position_is_not_told_that_none_was_found() {
    let source =
        "RWStructuredBuffer<float> a, b; [numthreads(1, 1, 1)] void Go() { a[0] += 1; b[0] += 2; }";
    let warnings = |settings: &str| {
        let emitters = crate::host::full("", settings);
        let play = crate::play::Play::empty(&crate::play::GPU, &[("k.compute", source)]);
        play.read(&emitters).diagnostics.len()
    };
    assert_eq!(["", r#"particles: Particles(position: "a,b")"#].map(warnings), [1, 0]);
}

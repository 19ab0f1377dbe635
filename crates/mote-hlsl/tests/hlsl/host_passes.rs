//! Which passes a host program ran, and what it did between them.

use mote_effect::{FullKernel, MovedBy, Start, Threads};

use crate::{
    compile, compiler,
    host::{guessed, play},
    play::assert_near,
};

const DOTS: &str = "struct Dot { float3 position; float3 velocity; int alive; }; RWStructuredBuffer<Dot> dots; float dt;";

fn entry(name: &str, body: &str) -> String {
    format!("[numthreads(8, 1, 1)] void {name}(uint id : SV_DispatchThreadID) {{ {body}; }}\n")
}

fn passes(source: &str) -> Vec<String> {
    guessed(source).passes.into_iter().map(|it| it.entry).collect()
}

#[test]
fn of_two_passes_that_each_integrate_only_the_first_runs() {
    let mover = |name, velocity| {
        let body = "dots[id].position += dots[id].velocity * dt";
        entry(name, &format!("dots[id].velocity = float3({velocity}); {body}"))
    };
    let rise = format!("{DOTS}{}", mover("Rise", "0, 60, 0"));
    let source = format!("{rise}{}", mover("Blow", "60, 0, 0"));
    assert_near(play(&source, "", "capacity: 1").at(0.05)[0].position, [0.0, 3.0, 0.0]);
    let said = compiler().compile_source("k.compute", &source).diagnostics;
    assert!(said[0].message.starts_with("`Blow` does the same job as `Rise`"), "{said:?}");
    let other = r#"capacity: 1, passes: [Pass(entry: "Blow")]"#;
    assert_near(play(&source, "", other).at(0.05)[0].position, [3.0, 0.0, 0.0]);

    let nudge = entry("Nudge", "dots[id].position.x += dt");
    let bounce = mover("Collide", "0, -1, 0");
    assert_eq!(passes(&format!("{rise}{nudge}{bounce}")), ["Rise", "Nudge", "Collide"]);
}

#[test]
fn a_second_spawn_pass_and_one_that_kills_all_are_left_out() {
    let emit = |name, place| {
        let body = "uint slot = pool.Consume(); dots[slot].alive = 1";
        entry(name, &format!("{body}; dots[slot].position = {place}"))
    };
    let source = [
        format!("{DOTS} ConsumeStructuredBuffer<uint> pool; AppendStructuredBuffer<uint> freed;"),
        emit("EmitLine", "slot"),
        emit("EmitPoint", "7"),
        entry("Hide", "dots[id].alive = 0"),
        entry("Stop", "if (dots[id].alive == 1) { dots[id].alive = 0; freed.Append(id); }"),
        entry("Cull", "if (dots[id].position.x > 99) dots[id].alive = 0"),
    ]
    .concat();
    assert_eq!(passes(&source), ["EmitLine", "Cull"]);
    assert_eq!(play(&source, "emission: [Continuous(rate: 10)]", "capacity: 64").at(1.0).len(), 10);
}

#[test]
fn what_a_pass_does_not_write_to_a_back_buffer_is_kept() {
    let pair = "struct Dot { float3 position; float3 velocity; }; StructuredBuffer<Dot> dotsIn; RWStructuredBuffer<Dot> dotsOut;";
    let source = [
        pair.to_owned(),
        entry("Pull", "dotsOut[id].velocity = dotsIn[id].velocity + float3(0, 1, 0)"),
        entry("Move", "dotsOut[id].position = dotsIn[id].position + dotsIn[id].velocity"),
    ]
    .concat();
    let after_three_steps = |settings| play(&source, "speed: 0", settings).at(0.05)[0].position;
    assert_near(after_three_steps("capacity: 1"), [0.0, 6.0, 0.0]);
    let uncopied = r#"capacity: 1, ping_pong: [PingPong(read: "dotsIn", write: "dotsOut")]"#;
    assert_near(after_three_steps(uncopied), [0.0, 1.0, 0.0]);

    for (body, is_copied) in [
        ("Dot d = dotsIn[id]; d.position += d.velocity; dotsOut[id] = d", false),
        ("dotsOut[id].position = dotsIn[id].velocity; dotsOut[id].velocity = 1", false),
        (
            "Dot d = dotsIn[id]; if (d.position.y < 0) return; d.position += 1; dotsOut[id] = d",
            true,
        ),
        ("dotsOut[id].position = 2 * dotsIn[id].position - dotsOut[id].position", false),
    ] {
        let pairs = guessed(&format!("{pair}{}", entry("Go", body))).ping_pong.unwrap();
        assert_eq!(pairs[0].copy_first, is_copied, "{body}");
    }
}

#[test]
fn particles_whose_passes_only_change_the_velocity_are_moved_by_it() {
    let source = format!("{DOTS}{}", entry("Pull", "dots[id].velocity.y += 60"));
    assert_near(play(&source, "speed: 0", "capacity: 1").at(0.05)[0].position, [0.0, 6.0, 0.0]);
    let unmoved = FullKernel { moved_by: Some(MovedBy::Passes), ..FullKernel::default() };
    assert!(!compile("k.compute", &source).plan(&unmoved).unwrap().integrates);
    let moving = source.replace("+= 60", "+= 60; dots[id].position += dots[id].velocity");
    assert_eq!(guessed(&moving).moved_by, Some(MovedBy::Passes));
}

#[test]
fn a_pass_that_moves_one_fixed_slot_runs_once_and_opens_no_test() {
    let source = [
        "RWStructuredBuffer<float3> positions; RWStructuredBuffer<float4> stars; uint last;",
        &entry("Center", "positions[last] += 1").replace("(8,", "(1,"),
        &entry("Orbit", "if (stars[id].x > 0) positions[id] += 1"),
    ]
    .concat();
    let found = guessed(&source);
    assert_eq!(found.passes[0].threads, Threads::Exactly { count: 1 });
    assert_eq!(found.start.unwrap()["stars.x"], Start::Number { value: 1.0 });
}

#[test]
fn a_count_of_particles_from_a_first_one_is_not_the_capacity() {
    for (index, count) in
        [("bodies[id].first + i", Start::Number { value: 1.0 }), ("i", Start::Capacity)]
    {
        let body =
            format!("for (int i = 0; i < bodies[id].parts; i++) dots[{index}].position += 1");
        let bodies = "struct Body { int first; int parts; }; StructuredBuffer<Body> bodies;";
        let start = guessed(&format!("{DOTS}{bodies}{}", entry("Go", &body))).start.unwrap();
        assert_eq!(start["bodies.parts"], count);
    }
}

#[test]
fn a_pass_that_gathers_the_particles_into_a_volume_for_its_host_is_left_out() {
    let source = |sensed: &str| {
        format!(
            "RWTexture3D<float> densityMap; {}
            [numthreads(4, 4, 4)] void Gather(uint3 id : SV_DispatchThreadID) {{
                float sum = 0; for (uint i = 0; i < 64; i++) sum += distance(dots[i].position, id); densityMap[id] = sum;
            }}",
            crate::host::MOVER.replace("* deltaTime", sensed)
        )
    };
    let counts = ["* deltaTime", "* densityMap[dots[id.x].position]"]
        .map(|it| guessed(&source(it)).passes.len());
    assert_eq!(counts, [1, 2]);
}

#[test]
fn groups_of_one_row_cover_a_grid_that_is_stored_by_columns() {
    let source = "RWStructuredBuffer<float3> positions;
        [numthreads(64, 1, 1)] void Go(uint2 id : SV_DispatchThreadID) { positions[id.x * 8 + id.y] = float3(id, 1); }";
    let particles = crate::host::play(source, "", "capacity: 64").at(0.1);
    crate::play::assert_near(particles[29].position, [3.0, 5.0, 1.0]);
    // Here the kernel makes its own rows from X.
    let unfolded = source.replace("{ positions[", "{ id = uint2(id.x / 8, id.x % 8); positions[");
    let particles = crate::host::play(&unfolded, "", "capacity: 64").at(0.1);
    crate::play::assert_near(particles[29].position, [3.0, 5.0, 1.0]);
}

//! Steps that run their passes several times.

use mote_effect::{FullKernel, Pass};

use crate::{
    compile,
    host::{MORTAL, MOVER, guessed, play},
    host_start::kernel,
    play::assert_near,
};

const RISING: &str = "speed: 3, shape: Cone(angle: 0, radius: 0)";

/// A chain that starts stretched. Its springs are too stiff for a whole step.
const CHAIN: &str = "
    struct Dot { float3 position; float3 velocity; }; RWStructuredBuffer<Dot> dots; float dt; float spring = 20000;
    [numthreads(8, 1, 1)] void Init(uint id : SV_DispatchThreadID) { dots[id].position = float3(id, id % 2, 0); }
    [numthreads(8, 1, 1)] void Pull(uint id : SV_DispatchThreadID) {
        float3 force = dots[max(id, 1) - 1].position + dots[min(id + 1, 7)].position - 2 * dots[id].position;
        dots[id].velocity += force * spring * dt;
    }
    [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) { dots[id].position += dots[id].velocity * dt; }";

#[test]
fn each_substep_takes_its_share_of_the_step() {
    let falling = MORTAL.replace("GRAVITY", "10");
    for substeps in [1, 2, 8] {
        let settings = format!("capacity: 1, substeps: {substeps}");
        let mut play = play(&falling, "speed: 0, lifetime: 9", &settings);
        play.player.keep_checkpoints(1 << 24);
        let particles = play.at(1.0);
        // Semi-implicit Euler falls further than ½gt², by ½gt × dt.
        assert_near(particles[0].position, [0.0, -5.0 - 5.0 / (60.0 * substeps as f32), 0.0]);
        play.at(2.0);
        assert_eq!(play.at(1.0), particles);
    }
}

#[test]
fn a_kernel_that_counts_frames_still_moves_at_the_emitters_speed() {
    let source = kernel("float3 position; float3 velocity;", "d.position += d.velocity");
    assert_near(
        play(&source, RISING, "capacity: 1, substeps: 4").at(1.0)[0].position,
        [0.0, 3.0, 0.0],
    );
}

#[test]
fn births_are_made_once_in_a_step() {
    let dots =
        "struct Dot { float3 position; float life; }; RWStructuredBuffer<Dot> dots; float dt;";
    let with_spawn_pass = "ConsumeStructuredBuffer<uint> pool;
        [numthreads(1, 1, 1)] void Emit() { Dot d = { float3(0, 0, 0), 9 }; dots[pool.Consume()] = d; }
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) { if (dots[id].life > 0) dots[id].position.y += dt; }";
    let with_budget = "RWStructuredBuffer<uint> claims; uint spawnCount;
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {
            if (dots[id].life > 0) { dots[id].position.y += dt; return; }
            uint claim; InterlockedAdd(claims[0], 1, claim);
            if (claim < spawnCount) { Dot d = { float3(0, 0, 0), 9 }; dots[id] = d; }
        }";
    for passes in [with_spawn_pass, with_budget] {
        let emission = "emission: [Burst(count: 5)]";
        let mut play = play(&format!("{dots}{passes}"), emission, "capacity: 64, substeps: 3");
        assert_eq!(play.at(1.0).len(), 5, "{passes}");
        let emission = "emission: [Continuous(rate: 60)]";
        let counts = ["1", "3"].map(|it| {
            let settings = format!("capacity: 128, substeps: {it}");
            crate::host::play(&format!("{dots}{passes}"), emission, &settings).at(1.0).len()
        });
        assert!(counts[0] >= 60 && counts[0] == counts[1], "{counts:?} {passes}");
    }
}

#[test]
fn a_cleared_buffer_is_zeroed_before_each_substep() {
    let source = "RWStructuredBuffer<float3> forces;".to_owned()
        + &kernel("float3 position;", "forces[id].y += 2; d.position += forces[id] * dt");
    let mut play = play(
        &source,
        "",
        r#"capacity: 1, substeps: 4, cleared: ["forces"], start: {"position": Position}"#,
    );
    assert_near(play.at(1.0)[0].position, [0.0, 2.0, 0.0]);
}

#[test]
fn stiff_springs_get_the_substeps_that_keep_them_stable() {
    assert_eq!(guessed(CHAIN).substeps, Some(8));
    let stays_near = |settings| {
        let particles = play(CHAIN, "", settings).at(1.0);
        particles.iter().filter(|it| it.position.length() < 20.0).count()
    };
    assert_eq!(["capacity: 8", "capacity: 8, substeps: 1"].map(stays_near), [8, 0]);
}

#[test]
fn a_fluid_gets_substeps_unless_its_effect_sets_the_step_or_the_passes() {
    let fluid = kernel(
        "float3 position; float3 velocity; float density;",
        "float sum = 0; for (uint i = 0; i < 8; i++) sum += max(0, 1 - distance(d.position, dots[i].position));
        d.density = sum; d.velocity.y += d.density * dt; d.position += d.velocity * dt",
    );
    assert_eq!([&*fluid, MOVER].map(|it| guessed(it).substeps), [Some(4), Some(1)]);
    let listed = vec![Pass { entry: "Go".into(), ..Pass::default() }];
    let with_passes = FullKernel { passes: listed, ..FullKernel::default() };
    let inputs = [("dt".to_owned(), mote_effect::Input::Value)].into();
    let with_step = FullKernel { inputs, ..FullKernel::default() };
    let fluid = compile("k.compute", &fluid);
    assert_eq!([with_passes, with_step].map(|it| fluid.guessed(&it).substeps), [Some(1); 2]);
}

#[test]
fn a_pass_that_only_draws_runs_once_a_step() {
    for (store, calls) in [("canvas[id.xx] = 1", 1), ("canvas[id.xx] += 1", 4)] {
        let source = format!(
            "{MOVER} RWTexture2D<float> canvas;
            [numthreads(1, 1, 1)] void Show(uint id : SV_DispatchThreadID) {{ {store}; debug(id); }}"
        );
        let passes = r#"passes: [Pass(entry: "Go"), Pass(entry: "Show", threads: Exactly(1))]"#;
        let mut play = play(&source, "", &format!("capacity: 1, substeps: 4, {passes}"));
        play.at(0.1);
        assert_eq!(play.debugged()[0].1, calls, "{store}");
    }
}

#[test]
fn a_list_that_the_spawn_pass_starts_is_cleared_in_each_substep() {
    let source = "struct Dot { float3 position; float life; }; RWStructuredBuffer<Dot> dots; float dt; uint aliveCount;
        ConsumeStructuredBuffer<uint> pool; AppendStructuredBuffer<uint> alive;
        [numthreads(1, 1, 1)] void Emit() { uint id = pool.Consume(); Dot d = { float3(0, 0, 0), 9 }; dots[id] = d; alive.Append(id); }
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) { if (dots[id].life > 0) alive.Append(id); }
        [numthreads(8, 1, 1)] void Count(uint id : SV_DispatchThreadID) { dots[id].position.y = aliveCount; }";
    let settings = r#"capacity: 64, substeps: 4, inputs: {"aliveCount": Counter("alive")},
        passes: [Pass(entry: "Emit", threads: SpawnCount), Pass(entry: "Update"), Pass(entry: "Count")]"#;
    assert_eq!(play(source, "emission: [Burst(count: 3)]", settings).at(0.5)[0].position.y, 3.0);
}

#[test]
fn a_timer_that_counts_passes_lasts_as_long_with_any_substeps() {
    for (ty, substeps) in [("int", 1), ("int", 4), ("float", 4)] {
        let body = "if (d.life <= 0) return; d.life -= 1; d.position += d.velocity * dt";
        let source = kernel(&format!("float3 position; float3 velocity; {ty} life;"), body);
        let mut play = play(&source, "lifetime: 1", &format!("capacity: 1, substeps: {substeps}"));
        let particle = play.at(0.5).remove(0);
        assert!((particle.lifetime - 1.0).abs() < 0.02, "{ty} {substeps}: {particle:?}");
        assert_eq!([0.9, 1.1].map(|time| play.at(time).len()), [1, 0], "{ty} {substeps}");
    }
}

#[test]
fn only_the_first_substep_is_the_first_and_verlet_starts_at_the_emitters_speed() {
    let source = "bool isFirstFrame;".to_owned()
        + &kernel("float3 position;", "if (isFirstFrame) d.position.y += 1");
    assert_near(play(&source, "", "capacity: 1, substeps: 4").at(0.5)[0].position, [0.0, 1.0, 0.0]);
    let body = "float3 now = d.position; d.position += now - d.oldPosition; d.oldPosition = now";
    let source = kernel("float3 position; float3 oldPosition;", body);
    let settings =
        r#"capacity: 1, substeps: 4, start: {"position": Position, "oldPosition": Previous}"#;
    assert_near(play(&source, RISING, settings).at(0.25)[0].position, [0.0, 0.75, 0.0]);
}

#[test]
fn mote_moves_the_particles_in_each_substep_as_a_pass_would() {
    let source = CHAIN.replace("dots[id].position += dots[id].velocity * dt;", "");
    assert_eq!(guessed(&source).substeps, Some(8));
    let [by_mote, by_pass] = [&*source, CHAIN].map(|it| play(it, "", "capacity: 8").at(0.2));
    assert_eq!(by_mote.len(), 8);
    by_mote
        .iter()
        .zip(by_pass)
        .for_each(|(it, other)| assert_near(it.position, other.position.into()));
}

#[test]
fn where_mote_moves_them_a_spawn_passs_particles_start_alike_with_any_substeps() {
    let source = "struct Dot { float3 position; float3 velocity; float life; }; RWStructuredBuffer<Dot> dots; ConsumeStructuredBuffer<uint> pool; float dt;
        [numthreads(1, 1, 1)] void Emit() { Dot d = { float3(0, 0, 0), float3(6, 0, 0), 9 }; dots[pool.Consume()] = d; }
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) { dots[id].velocity.y -= dt * 1e-9; }";
    for substeps in [1, 2, 8] {
        let mut play = play(
            source,
            "emission: [Continuous(rate: 4)]",
            &format!("capacity: 4, substeps: {substeps}"),
        );
        let particles = play.at(0.9);
        assert!(particles.len() >= 3);
        particles.iter().for_each(|it| assert_near(it.position, [6.0 * it.age, 0.0, 0.0]));
    }
}

#[test]
fn a_flag_whose_zero_places_the_particles_is_zero_only_in_the_first_substep() {
    let body = "if (initialized == 0) d.position = float3(id + 1, 0, 0); else d.position.y += dt";
    let source = "float initialized;".to_owned() + &kernel("float3 position;", body);
    // One of the 120 substeps places it.
    assert_near(
        play(&source, "", "capacity: 2, substeps: 2").at(1.0)[1].position,
        [2.0, 119.0 / 120.0, 0.0],
    );
}

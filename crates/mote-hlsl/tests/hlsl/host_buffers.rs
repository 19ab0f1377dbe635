//! Lists, pairs, grids of threads and other buffers that a host program or another file's pass looked after.

use mote_effect::{FullKernel, Input, Start, Threads, When};

use crate::{
    compile, compiler,
    host::{MOVER, guessed, play},
    play::assert_near,
};

const DOTS: &str = "struct Dot { float3 position; float3 velocity; float life; }; RWStructuredBuffer<Dot> dots; float dt;
    bool advance(uint slot) { dots[slot].position += dots[slot].velocity * dt; dots[slot].life -= dt; return dots[slot].life > 0; }";

fn pairs(source: &str) -> Vec<[String; 2]> {
    guessed(source).ping_pong.unwrap().into_iter().map(|it| [it.read, it.write]).collect()
}

#[test]
fn a_list_of_the_living_that_another_file_filled_holds_every_slot() {
    for lists in [
        "ConsumeStructuredBuffer<uint> current; AppendStructuredBuffer<uint> next, dead;
        [numthreads(8, 1, 1)] void Go() { uint slot = current.Consume(); if (advance(slot)) next.Append(slot); else dead.Append(slot); }",
        "RWStructuredBuffer<uint> aliveIn, aliveOut; RWByteAddressBuffer counters;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {
            if (id >= counters.Load(4)) return;
            uint at, slot = aliveIn[id];
            if (advance(slot)) { counters.InterlockedAdd(8, 1, at); aliveOut[at] = slot; }
        }",
    ] {
        let fields = "lifetime: 0.55, emission: [Continuous(rate: 10)]";
        let particles = play(&format!("{DOTS}{lists}"), fields, "capacity: 8").at(2.0);
        assert_eq!(particles.len(), 6, "{lists}");
        // Each has been moved once in each step.
        for it in particles {
            assert!((it.position.length() - it.age).abs() < 0.02, "{it:?}");
        }
    }
}

#[test]
fn a_buffer_of_other_members_or_of_first_states_is_no_back_buffer() {
    let source = |other: &str, name: &str| {
        format!(
            "struct Dot {{ float3 position; float3 velocity; }}; struct Cell {{ float3 center; float3 velocity; }};
            RWStructuredBuffer<Dot> dots; StructuredBuffer<{other}> {name};
            [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{ dots[id].position += {name}[(uint)dots[id].position.x].velocity; }}"
        )
    };
    assert_eq!(pairs(&source("Dot", "earlier")), [["earlier", "dots"]]);
    assert_eq!(pairs(&source("Dot", "initialDots")).len(), 0);
    let with_field = source("Cell", "flow");
    assert_eq!(guessed(&with_field).start.unwrap()["flow.velocity"], Start::Heading);
    let said = compiler().compile_source("k.compute", &with_field).diagnostics;
    assert!(
        said[0].message.starts_with("no entry point writes `flow`, so Mote guesses"),
        "{said:?}"
    );
}

#[test]
fn a_blurred_trail_is_copied_back_and_is_cleared_only_once() {
    let source = "RWStructuredBuffer<float2> positions; RWTexture2D<float> trail, smooth, shown;
        [numthreads(8, 8, 1)] void Wipe(uint2 id : SV_DispatchThreadID) { trail[id] = 0; }
        [numthreads(8, 1, 1)] void Walk(uint id : SV_DispatchThreadID) { positions[id] += trail[positions[id]]; trail[positions[id]] = 1; }
        [numthreads(8, 8, 1)] void Blur(uint2 id : SV_DispatchThreadID) { smooth[id] = (trail[id] + trail[id + 1]) / 2; }
        [numthreads(8, 8, 1)] void Show(uint2 id : SV_DispatchThreadID) { shown[id] = trail[id] * 2; }";
    assert_eq!(pairs(source), [["trail", "smooth"]]);
    assert_eq!(guessed(source).passes[0].when, When::AtReset);
}

#[test]
fn a_sum_of_forces_that_no_pass_sets_back_is_cleared_in_each_step() {
    let source = "RWStructuredBuffer<float3> positions, forces;
        [numthreads(8, 1, 1)] void Pull(uint id : SV_DispatchThreadID) { forces[id] += float3(0, 2, 0); }
        [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) { positions[id] += forces[id]; }";
    assert_near(play(source, "", "capacity: 1").at(0.05)[0].position, [0.0, 6.0, 0.0]);
    assert_near(
        play(source, "", "capacity: 1, cleared: []").at(0.05)[0].position,
        [0.0, 12.0, 0.0],
    );
    let damped = source.replace("+= forces[id];", "+= forces[id]; forces[id] *= 0.5;");
    assert_eq!(guessed(&damped).cleared.unwrap().len(), 0);
}

#[test]
fn a_stride_is_read_from_the_index_alone_whatever_its_factors() {
    let source = |index: &str| {
        format!(
            "RWStructuredBuffer<float3> positions; uint groups, wide = 4, other;
            [numthreads(4, 2, 1)] void Go(uint3 id : SV_DispatchThreadID) {{
                uint seed = id.y * 977; positions[{index}] = float3(id.xy, groups + seed * 0);
            }}"
        )
    };
    let by_groups = source("id.x + id.y * groups * 4");
    assert_eq!(guessed(&by_groups).inputs["groups"], Input::GroupCount { of: "Go".into() });
    assert_near(play(&by_groups, "", "capacity: 64").at(0.1)[43].position, [3.0, 5.0, 2.0]);
    for (index, width) in [
        ("id.x + 3 * wide * id.y", 12),
        ("id.x * wide + id.y", 16),
        ("id.x + id.y * (other / 2)", 64),
    ] {
        let threads = guessed(&source(index)).passes.remove(0).threads;
        assert_eq!(threads, Threads::Grid { width: Some(width), height: None }, "{index}");
    }
}

#[test]
fn a_uniform_that_stays_zero_is_warned_of_where_it_divides_strides_or_bounds() {
    for (statement, usage) in [
        ("dots[id.x].velocity /= knob", "and the code divides by it"),
        ("dots[id.x + id.y * knob * 3].velocity = 1", "and it is the stride of an index"),
        (
            "for (uint i = 0; i < knob; i++) dots[id.x].velocity += dots[id.x + i * 2].velocity",
            "and it bounds a loop",
        ),
    ] {
        let source =
            format!("uint knob; {}", MOVER.replace("{ dots[", &format!("{{ {statement}; dots[")));
        let advice = compile("k.compute", &source).advice(&FullKernel::default());
        assert!(advice[0].problem.starts_with(&format!("`knob` stays 0, {usage}:")), "{advice:?}");
    }
}

#[test]
fn an_emit_pass_that_fills_its_own_slot_does_not_run_over_the_spawn_count() {
    let schedule = |condition: &str| {
        let source = format!(
            "{DOTS} uint emitCount;
            [numthreads(8, 1, 1)] void Emit(uint id : SV_DispatchThreadID) {{ if ({condition}) {{ dots[id].position = dots[id].velocity; dots[id].life = 1; }} }}
            [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {{ advance(id); }}"
        );
        let pass = guessed(&source).passes.remove(0);
        (pass.threads, pass.when)
    };
    assert_eq!(schedule("id < 1000"), (Threads::Capacity, When::AtReset));
    assert_eq!(schedule("dots[id].life <= 0"), (Threads::Capacity, When::EachStep));
    assert_eq!(schedule("id < emitCount"), (Threads::SpawnCount, When::EachStep));
}

#[test]
fn a_chance_that_a_hash_of_the_id_is_compared_with_is_no_count() {
    let test = "if (frac(sin(id.x)) < chance || id.x * 2 + 1 < limit) dots[";
    let source = format!(
        "float chance, limit; uint time; {}",
        MOVER.replace("{ dots[", &format!("{{ {test}"))
    );
    let inputs = guessed(&source).inputs;
    let found = ["chance", "limit", "time"].map(|name| inputs.get(name));
    assert_eq!(found, [None, Some(&Input::Capacity), Some(&Input::StepNumber)]);
}

#[test]
fn a_texture_is_as_large_as_the_uniforms_that_index_it_say() {
    let source = "RWStructuredBuffer<float2> positions; RWTexture2D<float> trail; float2 trailDimension = float2(40, 30);
        [numthreads(8, 1, 1)] void Walk(uint id : SV_DispatchThreadID) { trail[positions[id] * trailDimension.xy] = 1; }";
    let size = guessed(source).sizes.remove("trail").unwrap();
    assert_eq!([size.width, size.height], [40, 30]);
}

#[test]
fn a_volume_in_a_buffer_has_a_cell_for_each_thread_of_its_own_pass() {
    let source = "RWStructuredBuffer<float3> positions; RWStructuredBuffer<float> scent; uint side = 12;
        [numthreads(8, 1, 1)] void Walk(uint id : SV_DispatchThreadID) { positions[id] += scent[positions[id].x]; }
        [numthreads(4, 4, 2)] void Fade(uint3 id : SV_DispatchThreadID) { scent[id.x + (id.y + id.z * side) * side] *= 0.9; }";
    let settings = guessed(source);
    assert_eq!(settings.passes[1].threads, Threads::Groups { x: 3, y: 3, z: 6 });
    assert_eq!(settings.lengths["scent"], 1728);
}

#[test]
fn a_budget_of_births_in_a_buffer_gets_the_spawn_count() {
    let source = |claim: &str| {
        format!(
            "struct Dot {{ float3 position; int active; }}; RWStructuredBuffer<Dot> dots;
            struct Shared {{ int left; }}; RWStructuredBuffer<Shared> common;
            [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{
                if (dots[id].active) return;
                int seen; {claim};
                if (seen > 0) {{ dots[id].active = 1; dots[id].position = id; }}
            }}"
        )
    };
    let taken = source("InterlockedAdd(common[0].left, -1, seen)");
    assert_eq!(play(&taken, "emission: [Continuous(rate: 10)]", "capacity: 64").at(1.0).len(), 10);
    let exchanged = source(
        "int was = common[0].left; InterlockedCompareExchange(common[0].left, was, was - 1, seen)",
    );
    assert_eq!(guessed(&exchanged).counts.unwrap()["common.left"], Input::SpawnCount);
    assert_eq!(guessed(&taken.replace("-1", "1")).counts.unwrap().len(), 0);
}

#[test]
fn a_buffer_beside_a_consumed_list_gets_its_counter() {
    let source = "struct Dot { float3 position; }; ConsumeStructuredBuffer<Dot> dotsIn; AppendStructuredBuffer<Dot> dotsOut;
        StructuredBuffer<uint> counter;
        [numthreads(8, 1, 1)] void Go() { Dot d = dotsIn.Consume(); d.position.y += counter[0]; dotsOut.Append(d); }";
    let found = play(source, "emission: [Burst(count: 3)]", "capacity: 8").at(0.05);
    assert!(found.iter().map(|it| it.position.y).eq([9.0; 3]), "{found:?}");
}

#[test]
fn a_pass_that_would_wipe_a_grid_before_its_use_runs_before_it_is_filled() {
    let pass = |name: &str| {
        let body = match name {
            "Fill" => "InterlockedAdd(grid[positions[id].x], 1)",
            "Wipe" => "grid[id] = 0",
            _ => "positions[id].y += grid[positions[id].x]",
        };
        format!("[numthreads(8, 1, 1)] void {name}(uint id : SV_DispatchThreadID) {{ {body}; }}")
    };
    for (written, run) in [
        (["Fill", "Wipe", "Use"], ["Wipe", "Fill", "Use"]),
        (["Fill", "Use", "Wipe"], ["Fill", "Use", "Wipe"]),
    ] {
        let source = format!(
            "RWStructuredBuffer<float3> positions; RWStructuredBuffer<uint> grid; {}",
            written.map(pass).concat()
        );
        assert!(guessed(&source).passes.iter().map(|it| &it.entry).eq(run), "{written:?}");
    }
}

#[test]
fn a_count_in_a_buffer_of_integers_admits_every_thread() {
    let source = "Buffer<uint> counter; StructuredBuffer<float3> restPos; RWStructuredBuffer<float3> newPos;
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) { if (id < counter[0]) newPos[id] = restPos[id] + 5; }";
    let particles = play(source, "", "capacity: 8").at(0.1);
    assert_eq!(particles.iter().filter(|it| it.position.x > 3.0).count(), 8);
}

#[test]
fn the_last_and_the_present_positions_each_pair_with_their_own_twin() {
    let source = "StructuredBuffer<float3> positionPrevRO, positionRO; RWStructuredBuffer<float3> positionPrevRW, positionRW;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {
            positionRW[id] = positionRO[id] * 2 - positionPrevRO[id]; positionPrevRW[id] = positionRO[id];
        }";
    for pair in guessed(source).ping_pong.unwrap() {
        assert_eq!(pair.read.replace("RO", "RW"), pair.write);
    }
}

#[test]
fn a_prediction_that_only_another_file_would_copy_back_is_the_next_state() {
    let source = |change: &str| {
        format!(
            "StructuredBuffer<float3> positions; RWStructuredBuffer<float3> predictedPositions; float dt;
            [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{ predictedPositions[id] = positions[id] + float3(0, {change}, 0); }}"
        )
    };
    assert_near(play(&source("dt"), "", "capacity: 1").at(1.0)[0].position, [0.0, 1.0, 0.0]);
    // With no step in it, it is an offset from fixed points.
    assert_eq!(guessed(&source("2")).ping_pong, Some(Vec::new()));
}

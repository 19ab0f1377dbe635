//! Counters that a host program reset or bounded, and buffers that it made longer than the capacity.

use mote_effect::{FullKernel, Value};

use crate::{
    compile,
    host::{guessed, play},
    host_start::kernel,
    play::assert_near,
};

#[test]
fn threads_claim_as_many_births_as_the_emission_asks_for() {
    for (declarations, claim) in [
        ("int budget;", "InterlockedAdd(tickets[0], 1, ticket); if (ticket >= budget) return"),
        ("", "InterlockedAdd(tickets[0], -1, ticket); if (ticket <= 0) return"),
    ] {
        for (members, is_free, birth) in [
            ("bool alive;", "!d.alive", "d.alive = true"),
            ("float age;", "d.age == 0", "d.age = dt"),
        ] {
            if members.contains("age") && !declarations.is_empty() {
                continue;
            }
            let aging = if members.contains("age") { "d.age += dt;" } else { "" };
            let source = format!("RWStructuredBuffer<int> tickets; {declarations}")
                + &kernel(
                    &format!("float3 position; {members}"),
                    &format!(
                        "if ({is_free}) {{ int ticket; {claim}; d.position = id; {birth}; }} else {{ d.position.y += dt; {aging} }}"
                    ),
                );
            let alive =
                play(&source, "emission: [Continuous(rate: 120)]", "capacity: 256").at(1.0).len();
            assert!((118..=122).contains(&alive), "{claim}, {members}: {alive}");
        }
    }
}

#[test]
fn a_counter_is_cleared_if_it_hands_out_one_steps_places() {
    let cleared = |body: &str| {
        let source = format!(
            "struct Dot {{ float3 position; }}; StructuredBuffer<Dot> dotsIn; RWStructuredBuffer<Dot> dotsOut;
            RWStructuredBuffer<uint> count, history; uint total = 100;
            [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{
                Dot d = dotsIn[id]; d.position.y += 1; uint place; InterlockedAdd(count[0], 1, place); {body};
            }}"
        );
        guessed(&source).cleared.unwrap()
    };
    assert_eq!(cleared("dotsOut[place] = d"), ["count"]);
    assert_eq!(cleared("dotsOut[id] = d; history[place % 64] = id"), [""; 0]);
    assert_eq!(cleared("dotsOut[id] = d"), [""; 0]);
    assert_eq!(cleared("d.position.x = place; dotsOut[id] = d"), [""; 0]);
    assert_eq!(cleared("if (place < total) d.position.x = 1; dotsOut[id] = d"), [""; 0]);
    assert_eq!(
        cleared(
            "InterlockedAdd(history[d.position.y], 1); d.position.x = history[0]; dotsOut[id] = d"
        ),
        [""; 0]
    );
}

#[test]
fn a_buffer_has_room_for_a_run_of_elements_for_each_particle() {
    let source = "RWStructuredBuffer<float> history; uint perDot;".to_owned()
        + &kernel(
            "float3 position;",
            "history[id * perDot * 2 + 5] += 1; d.position = history[id * perDot * 2 + 5]",
        );
    assert_near(
        play(&source, "", r#"capacity: 64, start: {}, values: {"perDot": 3}"#).at(1.0)[63].position,
        [60.0; 3],
    );
}

#[test]
fn a_grid_has_room_for_each_cells_list_unless_the_code_asks_its_length() {
    let length = |measure: &str, side: f64| {
        let source = "RWStructuredBuffer<uint> lists; uint side;".to_owned()
            + &kernel(
                "float3 position;",
                &format!(
                    "uint3 cell = d.position; lists[(cell.x + side * (cell.y + side * cell.z)) * 8] = id; d.position += dt; {measure}"
                ),
            );
        let values = [("side".to_owned(), Value::Number(side))].into();
        let settings =
            compile("k.compute", &source).guessed(&FullKernel { values, ..FullKernel::default() });
        settings.lengths.get("lists").copied()
    };
    assert_eq!(length("", 20.0), Some(2 * 8 * 20 * 20 * 20));
    assert_eq!(length("", 0.0), None);
    assert_eq!(
        length(
            "uint count, stride; lists.GetDimensions(count, stride); d.position.x += count",
            20.0
        ),
        None
    );
}

#[test]
fn a_list_that_is_only_passed_on_gets_its_particles_from_mote() {
    let source = "struct Dot { float3 position; float life; }; ConsumeStructuredBuffer<Dot> dotsIn; AppendStructuredBuffer<Dot> dotsOut; float dt, span = 1;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {
            Dot d = dotsIn.Consume(); d.life -= dt; d.position.y += dt;
            if (d.life <= 0) { d.position = id; d.life = span; }
            dotsOut.Append(d);
        }";
    assert_eq!(play(source, "", "capacity: 16").at(0.5).len(), 16);
}

#[test]
fn particles_may_be_numbered_along_z() {
    let source = "RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 16)] void Go(uint3 id : SV_DispatchThreadID) { positions[id.z] = id.z; }";
    assert_near(play(source, "", "capacity: 64").at(0.1)[63].position, [63.0; 3]);
}

fn pool(group: &str, update: &str) -> String {
    format!(
        "struct Dot {{ float3 position; float life; }}; RWStructuredBuffer<Dot> dots; float dt;
        ConsumeStructuredBuffer<uint> free; AppendStructuredBuffer<uint> dead;
        [numthreads({group})] void Emit() {{ Dot d; d.position = random(); d.life = 0.5; dots[free.Consume()] = d; }}
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {{ Dot d = dots[id]; {update}; dots[id] = d; }}"
    )
}

const AGES: &str = "d.life -= dt; d.position.y += dt; if (d.life <= 0) dead.Append(id)";

#[test]
fn no_birth_is_lost_to_a_pass_that_frees_the_dead_again_in_each_step() {
    for (update, is_rebuilt) in [
        (AGES.to_owned(), true),
        (format!("if (d.life <= 0) return; {AGES}"), false),
        (
            format!(
                "if (d.life * d.life <= d.life * abs(d.life) && d.life > dt * 1e-9) {{ {AGES}; }}"
            ),
            false,
        ),
    ] {
        let source = pool("8, 1, 1", &update);
        assert_eq!(guessed(&source).cleared.unwrap() == ["dead"], is_rebuilt, "{update}");
        let alive =
            play(&source, "emission: [Continuous(rate: 240)]", "capacity: 160").at(3.0).len();
        assert!((116..=124).contains(&alive), "{update}: {alive}");
    }
}

#[test]
fn a_spawn_pass_with_rows_of_threads_makes_only_what_is_asked() {
    let source = pool("8, 8, 1", &format!("if (d.life <= 0) return; {AGES}"));
    assert_eq!(play(&source, "emission: [Burst(count: 11)]", "capacity: 256").at(0.1).len(), 11);
}

#[test]
fn the_counts_of_a_grid_are_cleared_and_its_pass_covers_a_product_of_sides() {
    let counting = "RWStructuredBuffer<uint2> cells; uint across = 5, down = 7;".to_owned()
        + &kernel(
            "float3 position;",
            "InterlockedAdd(cells[(uint)d.position.x].y, 1); for (uint i = 0; i < cells[0].y; i++) d.position.y += 1",
        );
    assert_eq!(guessed(&counting).cleared.unwrap(), ["cells"]);
    let clearing = counting
        + "[numthreads(8, 1, 1)] void Wipe(uint id : SV_DispatchThreadID) { if (id < across * down) cells[id] = 0; }";
    let found = guessed(&clearing);
    assert_eq!((found.lengths["cells"], found.cleared.unwrap().len()), (35, 0));
}

#[test]
fn survivors_that_are_appended_by_a_counter_make_a_pair_of_lists() {
    let source = "struct Dot { float3 position; float3 forward; float life; }; RWStructuredBuffer<Dot> inputs, outputs; float2 time; float lastTimestep;
        [numthreads(1, 1, 1)] void Emit() { Dot d = { float3(0, 0, 0), float3(0, 2, 0), 1 }; outputs[outputs.IncrementCounter()] = d; }
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {
            Dot d = inputs[id];
            d.life -= lastTimestep; d.position += d.forward * time.x;
            if (d.life <= 0) inputs[id] = d; else outputs[outputs.IncrementCounter()] = d;
        }";
    let mut play = play(source, "emission: [Burst(count: 5)]", "capacity: 64");
    let particles = play.at(0.5);
    assert_eq!((particles.len(), play.at(1.1).len()), (5, 0));
    assert_near(particles[0].position, [0.0, 1.0, 0.0]);
}

#[test]
fn a_buffer_that_is_named_for_a_lists_count_is_that_lists_counter() {
    let source = "struct Dot { float3 position; float age; float lifetime; }; RWStructuredBuffer<Dot> dots; float dt; uint emitCount;
        RWStructuredBuffer<uint> freeIndices, freeCount, prevAliveIndices, prevAliveCount, currAliveIndices;
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {
            if (id >= prevAliveCount[0]) return;
            uint slot = prevAliveIndices[id]; dots[slot].age += dt; dots[slot].position.y += dt;
            if (dots[slot].age >= dots[slot].lifetime) freeIndices[freeIndices.IncrementCounter()] = slot;
            else currAliveIndices[currAliveIndices.IncrementCounter()] = slot;
        }
        [numthreads(1, 1, 1)] void Emit(uint id : SV_DispatchThreadID) {
            if (id >= emitCount || freeCount[0] == 0) return;
            uint slot = freeIndices[freeIndices.DecrementCounter()]; Dot d = { float3(0, 0, 0), 0, 1 }; dots[slot] = d;
            currAliveIndices[currAliveIndices.IncrementCounter()] = slot;
        }";
    let mut play = play(source, "emission: [Burst(count: 5)]", "capacity: 16");
    let particles = play.at(0.5);
    assert_eq!(particles.len(), 5);
    particles.iter().for_each(|it| crate::play::assert_near(it.position, [0.0, 0.5, 0.0]));
    assert_eq!(play.at(1.1), []);
}

#[test]
fn lists_are_told_apart_by_names_with_no_capitals() {
    let source = "struct Dot { float3 position; float3 direction; float life; }; RWStructuredBuffer<Dot> dots; float dt;
        AppendStructuredBuffer<uint> deadlist, appendalivelist; ConsumeStructuredBuffer<uint> consumealivelist;
        [numthreads(1, 1, 1)] void Main() {
            uint slot = consumealivelist.Consume(); Dot d = dots[slot];
            d.life -= dt; d.position = lerp(d.position, d.position + d.direction, dt); dots[slot] = d;
            if (d.life < 0) deadlist.Append(slot); else appendalivelist.Append(slot);
        }";
    let particles =
        play(source, "emission: [Burst(count: 3)], shape: Sphere(radius: 0)", "capacity: 8")
            .at(0.5);
    assert_eq!(particles.len(), 3);
    assert!(particles.iter().all(|it| (it.position.length() - 0.5).abs() < 0.01), "{particles:?}");
}

#[test]
fn a_dead_list_is_kept_where_a_flag_of_the_dead_guards_the_freeing() {
    let source = "struct Dot { float3 position; float age; int disable; }; RWStructuredBuffer<Dot> dots; float dt;
        AppendStructuredBuffer<uint> dead; ConsumeStructuredBuffer<uint> pool;
        [numthreads(8, 1, 1)] void Init(uint id : SV_DispatchThreadID) { dots[id].disable = 1; dead.Append(id); }
        [numthreads(1, 1, 1)] void Emit() { dots[pool.Consume()] = (Dot)0; }
        [numthreads(8, 1, 1)] void Update(uint id : SV_DispatchThreadID) {
            dots[id].age += dt; dots[id].position.y += dt;
            if (dots[id].disable == 0 && dots[id].age > 2) { dots[id].disable = 1; dead.Append(id); }
        }";
    assert_eq!(play(source, "emission: [Continuous(rate: 10)]", "capacity: 64").at(1.0).len(), 10);
}

//! The sorts that a host program ran between the passes of a neighbour search.

use mote_effect::{FullKernel, Input, Sort, Threads};

use crate::{
    compile, compiler,
    host::{guessed, play},
};

/// Slot `i` is in cell `i * 3 % 5`, and `Count` puts the number of particles in its cell in its Y.
const DOTS: &str = "RWStructuredBuffer<float3> positions; uint count;
    uint cell_of(uint slot) { return (uint)positions[slot].x * 3 % 5; }
    [numthreads(4, 1, 1)] void Init(uint id : SV_DispatchThreadID) { positions[id] = float3(id, 0, 0); }";

/// The Y of each particle in the first step that runs every pass.
fn heights(passes: &str, capacity: u32) -> Vec<f32> {
    let mut play = play(&format!("{DOTS}{passes}"), "", &format!("capacity: {capacity}"));
    play.at(1.0 / 60.0).iter().map(|it| it.position.y).collect()
}

#[test]
fn keys_that_are_looked_up_from_a_table_of_starts_are_sorted() {
    let passes = "RWStructuredBuffer<uint2> entries; RWStructuredBuffer<uint> firsts;
        [numthreads(4, 1, 1)] void Count(uint id : SV_DispatchThreadID) {
            uint cell = cell_of(id);
            float sum = 0;
            for (uint at = firsts[cell]; at < count; at++) {
                if (entries[at].y != cell) break;
                sum += entries[at].x;
            }
            positions[id].y = sum;
        }
        [numthreads(4, 1, 1)] void Hash(uint id : SV_DispatchThreadID) { entries[id] = uint2(id, cell_of(id)); }";
    let settings = guessed(&format!("{DOTS}{passes}"));
    assert!(settings.passes.iter().map(|it| &it.entry).eq(["Init", "Hash", "Count"]));
    let sort = Sort { key: "entries.y".into(), order: String::new(), starts: "firsts".into() };
    assert_eq!(settings.passes[1].sorts, [sort]);
    // The sum of the slots that are equal modulo 5.
    assert_eq!(heights(passes, 11), [15.0, 7.0, 9.0, 11.0, 13.0, 15.0, 7.0, 9.0, 11.0, 13.0, 15.0]);
}

#[test]
fn keys_whose_runs_a_pass_marks_are_sorted_with_their_order() {
    let passes = "RWStructuredBuffer<uint> keys, firsts; StructuredBuffer<uint> order;
        [numthreads(4, 1, 1)] void Hash(uint id : SV_DispatchThreadID) { keys[id] = cell_of(id); }
        [numthreads(4, 1, 1)] void Mark(uint id : SV_DispatchThreadID) { if (id > 0 && keys[id] != keys[id - 1]) firsts[keys[id]] = id; }
        [numthreads(4, 1, 1)] void Rank(uint id : SV_DispatchThreadID) { positions[order[id]].y = id * 10 + firsts[keys[id]]; }";
    assert_eq!(heights(passes, 5), [0.0, 33.0, 11.0, 44.0, 22.0]);
}

#[test]
fn a_kernels_own_bitonic_stage_runs_for_each_size_and_stride() {
    let passes = "RWStructuredBuffer<uint> slots; uint a, b;
        [numthreads(4, 1, 1)] void Rank(uint id : SV_DispatchThreadID) { positions[slots[id]].y = id; }
        [numthreads(4, 1, 1)] void Exchange(uint id : SV_DispatchThreadID) {
            uint other = id ^ a, mine = slots[id], theirs = slots[other];
            if (other > id && (positions[mine].x < positions[theirs].x) == ((id & b) == 0)) { slots[id] = theirs; slots[other] = mine; }
        }";
    let source = format!("{DOTS}{passes}");
    let inputs = guessed(&source).inputs;
    assert_eq!((&inputs["a"], &inputs["b"]), (&Input::SortStride, &Input::SortSize));
    let ranks = play(&source, "", "capacity: 8").at(0.1);
    assert!(ranks.iter().map(|it| it.position.y).eq((0..8).rev().map(|it| it as f32)), "{ranks:?}");
    let uneven = FullKernel { capacity: 12, ..FullKernel::default() };
    let advice = compile("k.compute", &source).advice(&uneven);
    assert_eq!(
        advice[0].to_string(),
        "capacity: its bitonic sort needs a power of two, such as 16"
    );
}

#[test]
fn a_stage_of_a_sort_that_mote_cannot_tell_is_left_out_with_a_warning() {
    let source = format!(
        "{DOTS} uint level;
        [numthreads(4, 1, 1)] void SortStage(uint id : SV_DispatchThreadID) {{ positions[id] = positions[id + level]; }}"
    );
    assert_eq!(guessed(&source).passes.len(), 1);
    let said = compiler().compile_source("k.compute", &source).diagnostics;
    assert!(said[0].message.starts_with("`SortStage` is one stage of a sort"), "{said:?}");
}

#[test]
fn a_sort_that_names_no_integer_or_one_buffer_twice_is_refused() {
    let source = format!(
        "{DOTS} RWStructuredBuffer<uint> keys;
        [numthreads(4, 1, 1)] void Hash(uint id : SV_DispatchThreadID) {{ keys[id] = cell_of(id); }}"
    );
    let kernel = compile("k.compute", &source);
    for (key, order, message) in [
        ("positions.x", "", "key: the kernel has no integer named `positions.x`; it has none"),
        ("keys", "keys", "order: a buffer can stand only once in a sort"),
    ] {
        let mut settings = guessed(&source);
        settings.passes[1].sorts =
            vec![Sort { key: key.into(), order: order.into(), ..Sort::default() }];
        let fault = kernel.plan(&settings).unwrap_err();
        assert_eq!(fault.to_string(), format!("passes[1].sorts[0].{message}"));
    }
}

#[test]
fn a_grid_of_cells_is_as_long_as_the_pass_that_clears_it() {
    let source = format!(
        "{DOTS} RWStructuredBuffer<uint> grid; uint cells = 1000;
        [numthreads(4, 1, 1)] void Empty(uint id : SV_DispatchThreadID) {{ if (id < cells) grid[id] = 0; }}
        [numthreads(4, 1, 1)] void Tally(uint id : SV_DispatchThreadID) {{ InterlockedAdd(grid[cell_of(id) * 200], 1); }}
        [numthreads(4, 1, 1)] void Look(uint id : SV_DispatchThreadID) {{ positions[id].y = grid[cell_of(id) * 200]; }}"
    );
    let settings = guessed(&source);
    assert_eq!(settings.passes[1].threads, Threads::Exactly { count: 1000 });
    let found = play(&source, "", "capacity: 7").at(0.1);
    assert!(
        found.iter().map(|it| it.position.y).eq([2.0, 2.0, 1.0, 1.0, 1.0, 2.0, 2.0]),
        "{found:?}"
    );
}

#[test]
fn what_the_last_pass_keeps_for_the_next_step_does_not_reorder_the_passes() {
    let source = "RWStructuredBuffer<float3> positions, before; RWStructuredBuffer<uint> keys, firsts;
        [numthreads(4, 1, 1)] void Hash(uint id : SV_DispatchThreadID) { keys[id] = before[id].x; }
        [numthreads(4, 1, 1)] void Mark(uint id : SV_DispatchThreadID) { if (keys[id] != keys[id - 1]) firsts[keys[id]] = id; }
        [numthreads(4, 1, 1)] void Move(uint id : SV_DispatchThreadID) { positions[id] += firsts[id]; before[id] = positions[id]; }";
    let passes = guessed(source).passes;
    assert!(passes.iter().map(|it| (&*it.entry, it.sorts.len())).eq([
        ("Hash", 1),
        ("Mark", 0),
        ("Move", 0)
    ]));
}

#[test]
fn a_list_that_the_keys_pass_only_numbers_gets_the_order() {
    let source = "RWStructuredBuffer<float3> positions, sorted; RWStructuredBuffer<uint> keys, slots, starts;
        [numthreads(8, 1, 1)] void Hash(uint id : SV_DispatchThreadID) { keys[id] = (uint)positions[id].x; slots[id] = id; }
        [numthreads(8, 1, 1)] void Reorder(uint id : SV_DispatchThreadID) { sorted[id] = positions[slots[id]]; }
        [numthreads(8, 1, 1)] void Push(uint id : SV_DispatchThreadID) {
            uint key = (uint)positions[id].x;
            for (uint i = starts[key]; i < 64 && keys[i] == key; i++) positions[id] += sorted[i] * 0.01;
        }";
    let sort = crate::host::guessed(source).passes[0].sorts[0].clone();
    assert_eq!([sort.key, sort.order, sort.starts], ["keys", "slots", "starts"]);
}

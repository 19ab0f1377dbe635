//! Cloth whose host program listed its springs or triangles, or took many small steps.

use std::collections::BTreeSet;

use glam::Vec3;
use mote_effect::{FullKernel, Input, Start, Threads, Value};

use crate::{
    compile,
    host::{full, guessed, play},
    play::{GPU, Play},
};

/// It hangs from its first row.
const HANGING: &str = "
    struct Link { int a; int b; float restLength; }; StructuredBuffer<Link> links; uint numLinks;
    struct Dot { float3 position; float3 velocity; float3 force; }; RWStructuredBuffer<Dot> dots; float dt;
    [numthreads(1, 1, 1)] void Pull() {
        for (uint i = 0; i < numLinks; i++) {
            float3 apart = dots[links[i].b].position - dots[links[i].a].position;
            float3 force = normalize(apart) * (length(apart) - links[i].restLength) * 8000;
            dots[links[i].a].force += force; dots[links[i].b].force -= force;
        }
    }
    [numthreads(8, 1, 1)] void Move(uint id : SV_DispatchThreadID) {
        if (id >= 8) dots[id].velocity += (dots[id].force - dots[id].velocity * 3 - float3(0, 10, 0)) * dt;
        dots[id].position += dots[id].velocity * dt; dots[id].force = 0;
    }";

/// Springs between the neighbours in rows of 8. Its step and its stiffness are `STEP` and `spring.stiffness`.
const GRID: &str = "
    struct Spring { float stiffness; float restLength; }; Spring spring;
    RWStructuredBuffer<float3> positions, velocities;
    float3 pull(uint from, uint to, Spring own) {
        float3 apart = positions[to] - positions[from];
        return normalize(apart) * (length(apart) - own.restLength) * own.stiffness;
    }
    [numthreads(8, 8, 1)] void Go(uint2 at : SV_DispatchThreadID) {
        uint id = at.x + at.y * 8;
        if (at.x > 0) velocities[id] += pull(id, id - 1, spring) * STEP;
        positions[id] += velocities[id] * STEP;
    }";

#[test]
fn cloth_with_a_list_of_springs_hangs_together() {
    let guess = guessed(HANGING);
    assert_eq!(guess.inputs["numLinks"], Input::ElementCount { of: "links".into() });
    assert_eq!(guess.start.unwrap()["position"], Start::Sheet { width: 8, spacing: 0.25 });
    let particles = play(HANGING, "", "capacity: 64").at(5.0);
    assert_eq!(particles.len(), 64);
    for particle in particles {
        let (column, row) = ((particle.id % 8) as f32, (particle.id / 8) as f32);
        let hanging = Vec3::new(column, -row, 0.0) * 0.25;
        assert!(particle.position.distance(hanging) < 0.15, "{particle:?}");
    }
}

#[test]
fn a_sheets_lists_have_each_edge_and_triangle_once() {
    let source = "RWStructuredBuffer<float3> positions, shown; StructuredBuffer<uint2> edges; StructuredBuffer<float> lengths; StructuredBuffer<uint3> triangles;
        uint kind;
        [numthreads(1, 1, 1)] void Show(uint id : SV_DispatchThreadID) {
            shown[id] = kind == 0 ? float3(edges[id], lengths[id]) : triangles[id]; positions[id] += 0;
        }";
    for width in [1, 2, 3, 7, 20, 30] {
        let listed = |kind: u32| {
            let settings = format!(
                r#"capacity: 20, values: {{"kind": {kind}}}, particles: Particles(buffer: "shown", position: "shown"), ping_pong: [],
                lengths: {{"shown": 99, "edges": 99, "lengths": 99, "triangles": 99}}, passes: [Pass(entry: "Show")],
                start: {{"positions": Sheet(width: {width}, spacing: 2), "edges": Edge(0), "lengths": EdgeLength, "triangles": Triangle(0)}}"#
            );
            play(source, "", &settings)
                .at(0.1)
                .into_iter()
                .map(|it| it.position)
                .collect::<Vec<_>>()
        };
        let (width, rows) = (width.min(20), 20 / width.min(20));
        let place =
            |slot: f32| Vec3::new((slot as u32 % width) as f32, 0.0, (slot as u32 / width) as f32);
        let edges = listed(0);
        for edge in &edges {
            let apart = place(edge.x) - place(edge.y);
            assert!(
                apart.abs().max_element() == 1.0 && edge.max_element() < 20.0,
                "{width}: {edge}"
            );
            assert!((apart.length() * 2.0 - edge.z).abs() < 1e-5, "{width}: {edge}");
        }
        let distinct = |all: &[Vec3]| {
            all.iter().map(|it| it.as_uvec3().to_array()).collect::<BTreeSet<_>>().len() as u32
        };
        let quads = (width - 1) * (rows - 1);
        assert_eq!(distinct(&edges), ((width - 1) * rows + width * (rows - 1) + 2 * quads).min(20));
        if quads > 0 {
            let triangles = listed(1);
            assert_eq!(distinct(&triangles), (2 * quads).min(20));
            for [a, b, c] in triangles.iter().map(|it| it.to_array().map(place)) {
                assert_eq!((b - a).cross(c - a), Vec3::Y, "{width}");
            }
        }
    }
}

#[test]
fn a_pass_over_the_triangles_gets_a_thread_for_each() {
    let source = format!(
        "float dt; {} StructuredBuffer<uint3> faces; uint faceCount;
        [numthreads(8, 1, 1)] void Wind(uint id : SV_DispatchThreadID) {{
            if (id < faceCount) velocities[faces[id].x] += cross(positions[faces[id].y], positions[faces[id].z]);
        }}",
        GRID.replace("STEP", "dt")
    );
    let guess = with_values(&source, 100.0);
    assert_eq!(guess.passes[1].threads, Threads::Elements { of: "faces".into() });
    assert_eq!(guess.inputs["faceCount"], Input::ElementCount { of: "faces".into() });
    assert_eq!(guess.start.unwrap()["faces"], Start::Triangle { corner: 0 });
}

fn with_values(source: &str, stiffness: f64) -> FullKernel {
    let values = [("spring.stiffness", stiffness), ("spring.restLength", 0.5)];
    let values = values.map(|(name, value)| (name.to_owned(), Value::Number(value))).into();
    compile("k.compute", source).guessed(&FullKernel {
        capacity: 64,
        values,
        ..FullKernel::default()
    })
}

#[test]
fn the_substeps_suit_the_stiffness_or_the_step_in_the_code() {
    let with_step = format!("float dt; {}", GRID.replace("STEP", "dt"));
    let counts = [100.0, 1e6, 1e12].map(|it| with_values(&with_step, it).substeps.unwrap());
    assert_eq!(counts, [8, 64, 256]);
    let explicit = with_step.replace(
        "+= velocities[id] * dt",
        "+= velocities[id] * dt + 0.5 * pull(id, 0, spring) * dt * dt",
    );
    assert_eq!([&with_step, &explicit].map(|it| with_values(it, 1e4).substeps.unwrap()), [8, 64]);
    let counts = ["0.016", "0.001", "1e-6"]
        .map(|it| with_values(&GRID.replace("STEP", it), 100.0).substeps.unwrap());
    assert_eq!(counts, [1, 17, 256]);
}

#[test]
fn a_chain_whose_points_gather_their_links_swings_without_stretching() {
    let source = "struct Link { int a; int b; float length; }; StructuredBuffer<Link> links; int linkCount; float dt;
        struct Node { float3 position; float3 previous; }; StructuredBuffer<Node> nodesRead; RWStructuredBuffer<Node> nodes;
        [numthreads(8, 1, 1)] void Step(uint id : SV_DispatchThreadID) {
            Node n = nodes[id]; float3 now = n.position;
            if (id > 0) n.position += (now - n.previous) * 0.99 - float3(0, 10, 0) * dt * dt;
            n.previous = now; nodes[id] = n;
        }
        [numthreads(8, 1, 1)] void Solve(int id : SV_DispatchThreadID) {
            Node n = nodesRead[id];
            for (int i = 0; i < linkCount && id > 0; i++) {
                Link link = links[i]; float3 apart = nodesRead[link.a].position - nodesRead[link.b].position;
                n.position += apart * (1 - link.length / length(apart)) * 0.5 * ((link.b == id) - (link.a == id));
            }
            nodes[id] = n;
        }";
    let end = play(source, "", "capacity: 8").at(3.0)[7].position;
    assert!(end.abs_diff_eq(Vec3::NEG_Y * 0.35, 0.02), "{end}");
}

#[test]
fn edges_with_no_sheet_or_in_the_wrong_type_are_refused() {
    for (start, words) in [
        (r#""position": Position, "links.a": Edge(0)"#, "`Sheet`"),
        (r#""position": Sheet(), "links.a": EdgeLength"#, "needs a float"),
        (r#""position": Sheet(), "links.restLength": Triangle(0)"#, "needs an integer"),
    ] {
        let emitters = full("", &format!("start: {{{start}}}"));
        let loaded = Play::empty(&GPU, &[("k.compute", HANGING)]).read(&emitters);
        assert!(loaded.faults[0].1.problem.contains(words), "{:?}", loaded.faults);
    }
}

#[test]
fn saved_guesses_fit_another_capacity() {
    let kernel = compile("k.compute", HANGING);
    let plan = kernel.plan(&FullKernel { capacity: 16, ..guessed(HANGING) }).unwrap();
    // Two rows of 8 have 14 edges along them, 8 across and 14 diagonals.
    assert_eq!(plan.stores.iter().find(|it| it.name == "links").unwrap().length, 36);
}

#[test]
fn a_springs_own_stiffness_holds_and_it_never_breaks() {
    let source = HANGING
        .replace("float restLength;", "float restLength, stiffness, breakDistance;")
        .replace("* 8000;", "* links[i].stiffness * (length(apart) < links[i].breakDistance);");
    let corner = play(&source, "", "capacity: 64").at(5.0)[63].position;
    assert!(corner.distance(Vec3::new(1.75, -1.75, 0.0)) < 0.15, "{corner}");
}

//! The first state that Mote gives to members, by how the code uses them.

use std::collections::BTreeMap;

use glam::Vec3;
use mote_effect::{FullKernel, Input, Start};

use crate::{
    compile,
    host::{MOVER, guessed, play},
    play::assert_near,
};

/// One pass over `Dot`s with these members, which runs `body` on a copy named `d`.
pub fn kernel(members: &str, body: &str) -> String {
    format!(
        "struct Dot {{ {members} }}; RWStructuredBuffer<Dot> dots; float dt;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{ Dot d = dots[id]; {body}; dots[id] = d; }}"
    )
}

fn start(members: &str, body: &str) -> BTreeMap<String, Start> {
    guessed(&kernel(members, body)).start.unwrap()
}

fn number(value: f64) -> Start {
    Start::Number { value }
}

#[test]
fn a_position_is_found_in_either_translation_of_a_matrix() {
    let fields = "position: (1, 2, 3), speed: 0, shape: Sphere(radius: 0)";
    for (ty, moved, name) in [
        ("float4x4", "d.world[1][3] += d.world[1][1] * dt", "world._m03_m13_m23"),
        ("float4x4", "d.world[3].y += d.world[3][3] * dt", "world._m30_m31_m32"),
        ("float3x4", "d.world._m13 += d.world._m22 * dt", "world._m03_m13_m23"),
    ] {
        let source = kernel(&format!("float4 tint; {ty} world;"), moved);
        assert_eq!(guessed(&source).particles.position.unwrap(), name);
        assert_near(play(&source, fields, "capacity: 1").at(1.0)[0].position, [1.0, 3.0, 3.0]);
    }
    let bare = "RWStructuredBuffer<float4x4> instances;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) { instances[id] = float4x4(1, 0, 0, id, 0, 1, 0, 5, 0, 0, 1, 6, 0, 0, 0, 1); }";
    assert_near(play(bare, "", "capacity: 4").at(0.1)[3].position, [3.0, 5.0, 6.0]);
}

#[test]
fn a_member_that_must_pass_a_test_for_the_particle_to_move_starts_so() {
    let moves = "d.position += d.velocity * dt";
    for (member, body, name, value) in [
        ("int state;", format!("if (d.state != 2) return; {moves}"), "state", 2.0),
        ("bool awake;", format!("if (d.awake && dt > 0) {moves}"), "awake", 1.0),
        ("float3 info;", format!("if (d.info.z > 4) {{ {moves}; d.info.z -= 1; }}"), "info.z", 5.0),
    ] {
        let found = start(&format!("float3 position; float3 velocity; {member}"), &body);
        assert_eq!(found.get(name), Some(&number(value)), "{body}");
    }
    let free = start(
        "float3 position; float3 velocity; int pinned;",
        &format!("if (d.pinned == 0) {moves}"),
    );
    assert_eq!(free.get("pinned"), None);
}

#[test]
fn a_kernel_that_only_hides_its_dead_is_given_a_size_a_colour_and_births() {
    let source = kernel(
        "float3 translate; float3 velocity; float scale; float4 color; float timer; float span;",
        "if (d.color.a == 0) return;
        d.translate += d.velocity * dt; d.timer += dt; d.color.a = saturate(1 - d.timer / d.span);
        if (d.color.a == 0) d.scale = 0",
    );
    let fields = "lifetime: 1, emission: [Burst(count: 2)], look: Look(size: 0.25)";
    let found = play(&source, fields, "capacity: 8").at(0.75);
    assert_eq!(found.len(), 2);
    assert_near(
        Vec3::new(found[0].position.length(), found[0].color.unwrap()[3], found[0].lifetime),
        [0.75, 0.25, 1.0],
    );
    assert_eq!(guessed(&source).start.unwrap()["scale"], Start::Size);
}

#[test]
fn a_life_that_is_only_ended_or_a_position_carried_across_passes_is_no_respawn() {
    let ended = start(
        "float3 position; float3 velocity; float life;",
        "d.velocity = sin(d.position); d.position += d.velocity; d.life -= dt; if (d.life < 0) d.life = 0",
    );
    assert!(ended.keys().eq(["life", "position", "velocity"]), "{ended:?}");
    let predicted = "RWStructuredBuffer<float3> positions, predicted;
        [numthreads(8, 1, 1)] void Predict(uint id : SV_DispatchThreadID) { predicted[id] = positions[id] + 1; }
        [numthreads(8, 1, 1)] void Accept(uint id : SV_DispatchThreadID) { positions[id] = predicted[id]; }";
    assert_eq!(guessed(predicted).start.unwrap()["positions"], Start::Position);
}

#[test]
fn timers_are_found_among_a_vectors_components_and_behind_a_variable() {
    let found = guessed(&kernel(
        "float3 position; float2 life;",
        "d.life.x += dt; d.position += d.life.x < d.life.y",
    ))
    .particles;
    assert_eq!([found.age, found.lifetime].map(Option::unwrap), ["life.x", "life.y"]);
    let counted = "float left = d.age; left -= dt; if (left < 0) left = d.position.x; d.age = left";
    assert_eq!(
        guessed(&kernel("float3 position; float age;", counted)).particles.life.unwrap(),
        "age"
    );
}

#[test]
fn constants_that_divide_or_scale_start_at_one_and_others_that_move_it_are_warned_of() {
    let source = kernel(
        "float3 position; float4 velocity; float grip; float drag; float3 push;",
        "d.velocity.xyz += d.push / d.velocity.w - d.velocity.xyz * d.drag; d.position += d.velocity.xyz * d.grip",
    );
    let found = guessed(&source).start.unwrap();
    assert_eq!([&found["grip"], &found["velocity.w"]], [&number(1.0); 2]);
    let advice = compile("k.compute", &source).advice(&FullKernel::default());
    assert!(advice[0].problem.ends_with("so they stay 0: `drag`, `push`"), "{advice:?}");
}

#[test]
fn a_reset_pass_sees_what_the_host_filled() {
    let source = format!(
        "{} [numthreads(8, 1, 1)] void Init(uint id : SV_DispatchThreadID) {{ dots[id].position = dots[id].home * 2; }}",
        kernel("float3 position; float3 home;", "d.position.y += dt")
    );
    assert_near(
        play(&source, "position: (1, 2, 3)", "capacity: 1").at(1.0)[0].position,
        [2.0, 5.0, 6.0],
    );
}

#[test]
fn verlet_integration_starts_at_the_emitters_speed() {
    let source = kernel(
        "float3 position; float3 oldPosition;",
        "float3 next = d.position + (d.position - d.oldPosition); d.oldPosition = d.position; d.position = next",
    );
    let found = play(&source, "speed: 2", "capacity: 4").at(1.0);
    assert!(
        found.len() == 4 && found.iter().all(|it| (it.position.length() - 2.0).abs() < 1e-3),
        "{found:?}"
    );
}

#[test]
fn cloth_starts_as_a_sheet_at_its_rest_length() {
    let source = format!(
        "uint n; float near = 0.5, far = 0.7;
        float3 pull(float3 a, float3 b, float rest) {{ return (b - a) * (length(b - a) - rest) * 0; }} {}",
        kernel(
            "float3 position; float3 velocity;",
            "if (id / n > 0) d.velocity += pull(d.position, dots[id - n].position, near) + pull(d.position, dots[id - n + 1].position, far);
            d.position += d.velocity * dt"
        )
    );
    let found = play(&source, "position: (0, 2, 0)", r#"capacity: 12, values: {"n": 4}"#).at(0.5);
    assert_near(found[7].position, [1.5, 2.0, 0.5]);
}

#[test]
fn agents_spread_over_the_texture_that_they_walk_with_a_heading_and_a_species() {
    let source = |texel: &str| {
        format!(
            "RWTexture2D<float4> trail; uint width = 16, height = 4, numSpecies = 3;
            struct Kind {{ float sensorAngle, sensorOffset; int4 mask; }}; StructuredBuffer<Kind> kinds; {}",
            kernel(
                "float2 position; float turn; uint species;",
                &format!(
                    "Kind kind = kinds[d.species];
                    d.turn += trail[{texel}].x * radians(kind.sensorAngle) + kind.sensorOffset;
                    d.position += float2(cos(d.turn), sin(d.turn)) * dt; trail[{texel}] = kind.mask; debug(d.species)"
                )
            )
        )
    };
    let wanted = [
        ("kinds.mask", number(1.0)),
        ("kinds.sensorAngle", number(30.0)),
        ("kinds.sensorOffset", number(9.0)),
        ("position", Start::Spread { x: 16.0, y: 4.0, z: 0.0 }),
        ("species", Start::Range { min: 0.0, max: 3.0 }),
        ("turn", Start::Angle),
    ];
    assert_eq!(
        guessed(&source("d.position")).start.unwrap(),
        wanted.map(|(name, it)| (name.to_owned(), it)).into()
    );
    for texel in ["d.position * width", "d.position + width / 2"] {
        assert!(
            !matches!(guessed(&source(texel)).start.unwrap()["position"], Start::Spread { .. }),
            "{texel}"
        );
    }
    let mut play = play(&source("d.position"), "", "capacity: 512");
    let places = play.at(0.0).into_iter().map(|it| it.position);
    assert_eq!(places.fold(Vec3::ZERO, Vec3::max).ceil(), Vec3::new(16.0, 4.0, 0.0));
    play.at(0.1);
    let (_, _, lowest, highest) = play.debugged().remove(0);
    assert_eq!((lowest, highest), (vec![0.0], vec![2.0]));
}

#[test]
fn a_table_of_attractions_gets_random_weights() {
    let source = format!(
        "StructuredBuffer<float> rules; {}",
        kernel("float3 position; uint kind;", "d.position += rules[d.kind]")
    );
    assert_eq!(guessed(&source).start.unwrap()["rules"], Start::Range { min: -1.0, max: 1.0 });
}

#[test]
fn particles_that_all_turn_to_nan_after_a_few_steps_are_told_so() {
    let source = MOVER.replace("* deltaTime;", "* deltaTime; dots[id.x].velocity *= 1e10;");
    let mut play = play(&source, "", "capacity: 8");
    play.at(0.5);
    let said = play.player.instances().next().unwrap().1.blank_emitters().next().map(|it| it.1);
    assert!(said.unwrap().starts_with("every particle is NaN"));
}

#[test]
fn a_colour_whose_alpha_stays_zero_is_drawn_opaque() {
    for (body, name) in [
        ("d.color = float4(d.position, 0)", "color.xyz"),
        ("d.color.rg = d.position.xy", "color.xyz"),
        ("d.color = float4(d.position, dt)", "color"),
        ("if (dt > 1) d.color = 0", "color"),
    ] {
        let found = guessed(&kernel("float3 position; float4 color;", body)).particles;
        assert_eq!(found.color.unwrap(), name, "{body}");
    }
}

#[test]
fn a_vector_that_is_steered_and_moved_along_is_a_heading() {
    let found = start(
        "float3 pos; float3 rot; float3 flockPos; float reach;",
        "if (length(d.flockPos - d.pos) > d.reach) d.rot = lerp(d.rot, d.flockPos - d.pos, dt); d.pos += d.rot * dt",
    );
    let wanted = [("pos", Start::Scattered), ("reach", number(1.0)), ("rot", Start::Heading)];
    assert_eq!(found, wanted.map(|(name, it)| (name.to_owned(), it)).into());
}

#[test]
fn separate_floats_for_each_axis_make_a_position_and_a_velocity() {
    let source =
        kernel("float mass, x, y, velocityX, velocityY;", "d.x += d.velocityX * dt; d.y += 2 * dt");
    let settings = guessed(&source);
    assert!(settings.start.unwrap().keys().eq(["velocityX,velocityY", "x,y"]));
    let found = play(&source, "position: (1, 2, 3), speed: 0", "capacity: 1").at(1.0);
    assert_near(found[0].position, [1.0, 4.0, 0.0]);
}

#[test]
fn an_integer_that_indexes_a_table_is_a_kind_whatever_its_name() {
    let source = format!(
        "StructuredBuffer<float> pulls; int n = 5; {}",
        kernel("float3 position; int color;", "d.position += pulls[d.color * n + dots[0].color]")
    );
    let settings = guessed(&source);
    assert_eq!(settings.particles.color.unwrap(), "");
    assert_eq!(settings.start.unwrap()["color"], Start::Range { min: 0.0, max: 5.0 });
}

#[test]
fn a_position_that_is_worked_out_from_anchors_gets_anchors_that_differ() {
    let found =
        start("float3 position; float3 restPos;", "d.position = d.restPos + float3(0, dt, 0)");
    assert_eq!(found["restPos"], Start::Scattered);
    let found =
        start("float3 position; float3 from; float3 to;", "d.position = lerp(d.from, d.to, dt)");
    assert_eq!(
        [&found["from"], &found["to"]],
        [&Start::Scattered, &Start::Range { min: -1.0, max: 1.0 }]
    );
}

#[test]
fn the_emitters_shape_stands_in_for_a_mesh_that_particles_are_drawn_to() {
    let source = "struct Vertex { float3 place; float2 uv; }; StructuredBuffer<Vertex> vertices; uint numVerts;".to_owned()
        + &kernel("float3 position;", "d.position = lerp(d.position, vertices[id * 7 % numVerts].place, 0.5)");
    let particles =
        play(&source, "shape: Sphere(radius: 3, surface: true)", "capacity: 64").at(1.0);
    assert!(particles.iter().all(|it| (it.position.length() - 3.0).abs() < 1e-3), "{particles:?}");
    assert!(particles[0].position.distance(particles[1].position) > 0.01);
}

#[test]
fn a_reset_pass_keeps_the_place_that_it_gives_even_if_all_get_the_same() {
    let reset = "[numthreads(8, 1, 1)] void Init(uint id : SV_DispatchThreadID) { dots[id].position = 1; dots[id].velocity = 0; }";
    assert_near(play(&format!("{MOVER}{reset}"), "", "capacity: 2").at(0.5)[1].position, [1.0; 3]);
}

#[test]
fn a_permutation_table_is_random_and_an_integer_offset_is_not() {
    let source = "StructuredBuffer<int> _P;".to_owned()
        + &kernel(
            "float3 position; uint offset;",
            "d.position.y += _P[_P[(int)d.position.x & 255] + d.offset] * dt",
        );
    let found = guessed(&source).start.unwrap();
    assert_eq!((&found["_P"], found.get("offset")), (&Start::Range { min: 0.0, max: 256.0 }, None));
}

#[test]
fn cloth_may_have_its_row_and_its_rest_lengths_in_vectors_or_constants() {
    for (length, spacing) in [("rest[id % 2]", 0.5), ("0.25", 0.25)] {
        let body = format!(
            "uint next = (id / 8 + 1) * size.x + id % 8; float3 r = dots[next].position - d.position;
            d.velocity += r * (length(r) - {length}); d.position += d.velocity * dt"
        );
        let source = "int2 size = int2(8, 8); float2 rest = float2(0.5, 0.7);".to_owned()
            + &kernel("float3 position; float3 velocity;", &body);
        assert_eq!(guessed(&source).start.unwrap()["position"], Start::Sheet { width: 8, spacing });
    }
}

#[test]
fn a_setting_is_filled_though_a_particle_has_a_member_of_its_name() {
    let source = "struct Module { float radius; }; StructuredBuffer<Module> modules;".to_owned()
        + &kernel(
            "float3 position; float3 velocity; float radius;",
            "d.radius = dt; d.position += d.velocity * modules[0].radius",
        );
    assert_eq!(guessed(&source).start.unwrap()["modules.radius"], number(1.0));
}

#[test]
fn a_factor_that_the_passes_only_scale_starts_at_one() {
    let body = "d.position.y += d.pace * 2; d.pace *= 0.9";
    assert_eq!(start("float3 position; float pace;", body)["pace"], number(1.0));
    assert!(!start("float3 position; float pace;", &body.replace("*=", "+=")).contains_key("pace"));
}

#[test]
fn the_steps_reciprocal_and_square_are_inputs_and_padding_is_none() {
    let source = "float invDt, dtSq, padding_dt;".to_owned()
        + &kernel("float3 position;", "d.position += float3(invDt * dt, dtSq * 3600, 0)");
    assert!(!guessed(&source).inputs.contains_key("padding_dt"));
    for (name, input) in [
        ("_OneOverDt", Input::InverseStep),
        ("_RcpDeltaTime", Input::InverseStep),
        ("g_InverseTimeStep", Input::InverseStep),
        ("_SqrDt", Input::StepSquared),
        ("deltaTime2", Input::StepSquared),
    ] {
        assert_eq!(guessed(&source.replace("invDt", name)).inputs[name], input);
    }
    let settings = "capacity: 1, substeps: 2, start: {}";
    assert_near(play(&source, "", settings).at(0.1)[0].position, [12.0, 3.0, 0.0]);
}

#[test]
fn the_resolution_of_a_noise_texture_is_that_of_the_one_that_mote_gives() {
    let source = "Texture2D noiseTex; float2 noiseResolution; RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Go() { float2 size; noiseTex.GetDimensions(size.x, size.y); positions[0].xy = size / noiseResolution; }";
    assert_near(play(source, "", "capacity: 1, start: {}").at(0.1)[0].position, [1.0, 1.0, 0.0]);
}

#[test]
fn particles_whose_members_would_not_part_them_are_scattered() {
    let place = |members, body| start(members, body)["position"].clone();
    let falling = "d.position.y -= d.speed * dt";
    assert_eq!(place("float3 position; float speed;", falling), Start::Scattered);
    assert_eq!(
        place("float3 position; float3 velocity;", "d.position += d.velocity * dt"),
        Start::Position
    );
    assert_eq!(
        place("float3 position; float speed; float life;", &format!("{falling}; d.life -= dt")),
        Start::Position
    );
}

#[test]
fn an_elapsed_time_in_a_waves_phase_is_the_clock() {
    let input = |body: &str| {
        guessed(&format!(
            "float elapsedTime; {}",
            kernel("float3 position; float3 velocity;", body).replace("float dt;", "")
        ))
        .inputs["elapsedTime"]
            .clone()
    };
    assert_eq!(
        input("d.position = float3(d.position.x, sin(d.position.x * 2 + elapsedTime * 3), 0)"),
        Input::Time
    );
    assert_eq!(
        input("d.position += d.velocity * elapsedTime; d.velocity = sin(d.position)"),
        Input::Step
    );
}

#[test]
fn a_quaternion_with_no_value_turns_nothing() {
    let source = "float4 emitterRotation;".to_owned()
        + &kernel("float3 position;", "d.position = emitterRotation.xyw");
    assert_near(play(&source, "", "capacity: 1").at(0.1)[0].position, [0.0, 0.0, 1.0]);
}

#[test]
fn a_buffer_of_old_particles_gives_verlet_integration_the_emitters_speed() {
    let source = "struct Dot { float3 position; }; RWStructuredBuffer<Dot> particles, oldParticles;
        [numthreads(1, 1, 1)] void Go(uint id : SV_DispatchThreadID) {
            Dot d = particles[id], old = oldParticles[id]; oldParticles[id] = d;
            d.position += d.position - old.position; particles[id] = d;
        }";
    let fields = "speed: 3, shape: Cone(angle: 0, radius: 0)";
    assert_near(play(source, fields, "capacity: 1").at(1.0)[0].position, [0.0, 3.0, 0.0]);
}

#[test]
fn a_deformer_keeps_its_source_and_draws_its_output() {
    let source = "StructuredBuffer<float4> sourceBuffer; RWStructuredBuffer<float4> outputBuffer; float time;
        [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) { float4 at = sourceBuffer[id]; at.y += sin(time); outputBuffer[id] = at; }";
    let mut play = play(source, "", "capacity: 8");
    let [first, second] = [0.5, 1.0].map(|time| play.at(time));
    assert!(first[0].position != first[1].position);
    assert_near(second[3].position - first[3].position, [0.0, 1f32.sin() - 0.5f32.sin(), 0.0]);
}

//! Kernels that count time in frames, and uniforms whose names say nothing.

use mote_effect::Input;

use crate::{
    host::{full, guessed, play},
    host_start::kernel,
    play::{Play, assert_near},
};

const RISING: &str = "speed: 3, shape: Cone(angle: 0, radius: 0)";

#[test]
fn a_velocity_in_any_unit_moves_at_the_emitters_speed() {
    for (moved, scale) in [
        ("d.velocity", 60.0),
        ("0.1 * d.velocity", 6.0),
        ("d.velocity * dt", 1.0),
        ("d.velocity / 60", 1.0),
    ] {
        let source = kernel("float3 position; float3 velocity;", &format!("d.position += {moved}"));
        assert_eq!(guessed(&source).particles.velocity_scale, Some(scale), "{moved}");
        let particle = play(&source, RISING, "capacity: 1").at(1.0).remove(0);
        assert_near(particle.position, [0.0, 3.0, 0.0]);
        assert_near(particle.velocity, [0.0, 3.0, 0.0]);
    }
}

#[test]
fn a_bounce_is_written_back_in_the_kernels_unit() {
    let source = kernel("float3 position; float3 velocity;", "d.position += d.velocity");
    let falling = "position: (0, 1, 0), rotation: (180, 0, 0), collision: Collision(bounce: 1)";
    let emitter = full(&format!("{RISING}, {falling}"), "capacity: 1");
    // The list of emitters is closed here, and the last bracket closes that of the colliders.
    let mut play =
        Play::new(&format!("{emitter}], colliders: [Plane()"), &[("k.compute", &source)]);
    assert_near(play.at(1.0)[0].velocity, [0.0, 3.0, 0.0]);
}

#[test]
fn a_timer_in_any_unit_lasts_for_the_emitters_lifetime() {
    for (members, tick) in [
        ("float life;", "d.life -= 1"),
        ("float life;", "d.life -= 0.125"),
        ("float age; float lifetime;", "d.age += 1"),
        ("uint frames; uint duration;", "if (d.frames >= d.duration) return; d.frames++"),
    ] {
        let source = kernel(
            &format!("float3 position; float3 velocity; {members}"),
            &format!("d.position += d.velocity * dt; {tick}"),
        );
        let mut play = play(&source, "lifetime: 2, emission: [Burst(count: 1)]", "capacity: 1");
        let particle = play.at(1.5).remove(0);
        assert!(
            (particle.age - 1.5).abs() < 1e-3 && (particle.lifetime - 2.0).abs() < 1e-3,
            "{tick}: {particle:?}"
        );
        assert_eq!(play.at(2.1), [], "{tick}");
    }
}

#[test]
fn a_uniform_is_known_by_the_variable_that_it_is_copied_to() {
    let source = "float4 g_vec4_0; float2 _DT; float randomNumber, randomSpeed;".to_owned()
        + &kernel(
            "float3 position;",
            "float accTime = g_vec4_0.y; float weight = g_vec4_0.z;
            d.position += sin(accTime + randomNumber) * weight * randomSpeed * _DT.x",
        );
    let wanted = [
        ("_DT.x", Input::Step),
        ("dt", Input::Step),
        ("g_vec4_0.y", Input::Time),
        ("randomNumber", Input::Random),
    ];
    assert_eq!(
        guessed(&source).inputs,
        wanted.map(|(name, input)| (name.to_owned(), input)).into()
    );
}

#[test]
fn a_flag_that_resets_the_particles_is_set_for_one_step() {
    let source = "bool reset;".to_owned()
        + &kernel("float3 position;", "if (reset) d.position = id; else d.position.y += 1");
    let mut play = play(&source, "", "capacity: 4");
    play.player.keep_checkpoints(1 << 24);
    assert_near(play.at(1.0)[3].position, [3.0, 62.0, 3.0]);
    assert_near(play.at(0.5)[3].position, [3.0, 32.0, 3.0]);
}

#[test]
fn a_speed_along_a_direction_may_be_in_units_a_step() {
    let source = kernel(
        "float3 position; float3 direction; float speed;",
        "d.position += d.speed * d.direction",
    );
    assert_near(play(&source, RISING, "capacity: 1").at(1.0)[0].position, [0.0, 3.0, 0.0]);
}

#[test]
fn a_step_is_packed_into_a_vector_that_the_effect_gives_with_a_0_there() {
    let source = "float4 forces;".to_owned()
        + &kernel(
            "float3 position; float3 velocity;",
            "float deltaTime = forces.w; d.position += forces.xyz * deltaTime",
        );
    let at = |w| {
        play(
            &source,
            "shape: Sphere(radius: 0)",
            &format!(r#"capacity: 1, values: {{"forces": (0, 2, 0, {w})}}"#),
        )
        .at(1.0)
    };
    assert_near(at(0)[0].position, [0.0, 2.0, 0.0]);
    assert_near(at(1)[0].position, [0.0, 120.0, 0.0]);
}

#[test]
fn a_life_that_rises_by_way_of_a_variable_is_an_age() {
    let body = "float life = d.remainingLife + clock.x; d.remainingLife = life > 2 ? 0 : life; d.position += d.velocity";
    let found = guessed(
        &("float4 clock;".to_owned()
            + &kernel("float3 position; float3 velocity; float remainingLife;", body)),
    )
    .particles;
    assert_eq!([found.life, found.age].map(Option::unwrap), ["", "remainingLife"]);
}

#[test]
fn what_the_id_must_stay_below_is_the_capacity_however_else_it_is_used() {
    for (uniforms, test, names) in [
        (
            "uint elements;",
            "if (elements <= id) return; d.position.x = id / elements",
            &["elements"][..],
        ),
        ("int active;", "uint last = active; if (id >= last) return", &["active"]),
        (
            "uint across, down;",
            "if (any(uint2(id, id) >= uint2(across, down))) return",
            &["across", "down"],
        ),
    ] {
        let inputs = guessed(
            &(uniforms.to_owned()
                + &kernel("float3 position;", &format!("{test}; d.position.y += dt"))),
        )
        .inputs;
        assert!(
            names.iter().all(|name| inputs.get(*name) == Some(&Input::Capacity)),
            "{test}: {inputs:?}"
        );
    }
}

#[test]
fn an_elapsed_time_is_the_step_only_if_it_adds_up() {
    let input = |body| {
        let source = format!(
            "RWStructuredBuffer<float3> positions; float elapsedTime; float4 timing;
            [numthreads(8, 1, 1)] void Go(uint id : SV_DispatchThreadID) {{ {body}; }}"
        );
        guessed(&source).inputs
    };
    assert_eq!(input("positions[id].y += elapsedTime")["elapsedTime"], Input::Step);
    assert_eq!(input("positions[id].y = sin(id + elapsedTime)")["elapsedTime"], Input::Time);
    assert_eq!(input("float dt = max(timing.z, 0); positions[id] += dt")["timing.z"], Input::Step);
}

#[test]
fn a_time_of_birth_is_the_clock_at_each_birth() {
    let source = "float time;".to_owned()
        + &kernel(
            "float3 position; float spawnTime;",
            "d.position.x += 0; d.position.y = time - d.spawnTime + d.position.x",
        );
    let particles = play(
        &source,
        "shape: Sphere(radius: 0), start: 2, emission: [Burst(count: 1)]",
        "capacity: 1",
    )
    .at(2.5);
    assert_near(particles[0].position, [0.0, 0.5, 0.0]);
}

#[test]
fn a_name_that_only_suggests_a_clock_or_a_count_is_settled_by_its_use() {
    let moved = "d.position += d.velocity";
    for (uniform, body, input) in [
        ("float currTime", "d.position.y = sin(currTime)", Some(("currTime", Input::Time))),
        ("float riseTime", "d.position.y += 1 / riseTime", None),
        ("float riseTime", "if (d.position.y < riseTime) d.position.y++", None),
        (
            "float3 psTime",
            "d.position.x += d.velocity.y * d.velocity.z * psTime.y",
            Some(("psTime.y", Input::Step)),
        ),
        (
            "float previousElapsedTime",
            &format!("{moved} / previousElapsedTime"),
            Some(("previousElapsedTime", Input::Step)),
        ),
        (
            "uint numEntries",
            "d.position += dots[(id + 1) % numEntries].velocity",
            Some(("numEntries", Input::Capacity)),
        ),
        ("uint numColumns", "d.position += dots[id % numColumns].velocity", None),
        (
            "int starAmount",
            "for (int i = 0; i < 0.5 * starAmount; i++) d.position += dots[i].velocity",
            Some(("starAmount", Input::Capacity)),
        ),
    ] {
        let source = kernel("float3 position; float3 velocity;", body).replace("float dt", uniform);
        let wanted = input.map(|(name, input)| (name.to_owned(), input));
        assert_eq!(Vec::from_iter(guessed(&source).inputs), Vec::from_iter(wanted), "{body}");
    }
}

#[test]
fn a_loop_over_tiles_gets_the_number_of_groups() {
    let body = "for (uint tile = 0; tile < param.y; tile++) d.position.y += dt + dots[tile * 8 + id % 8].position.x";
    let source = "uint4 param;".to_owned() + &kernel("float3 position;", body);
    let mut play = play(&source, "", r#"capacity: 20, start: {"position": Position}"#);
    assert_near(play.at(1.0)[0].position, [0.0, 3.0, 0.0]);
}

#[test]
fn a_count_of_pins_is_not_the_capacity_and_an_array_of_emitters_has_no_spawn_count() {
    let source = "uint numPinConstraints; struct Emitter { uint emitCount; float speed; }; Emitter emitters[2];".to_owned()
        + &kernel("float3 position;", "if (id >= numPinConstraints) d.position.y += emitters[id % 2].speed");
    assert_eq!(guessed(&source).inputs.into_keys().collect::<Vec<_>>(), ["dt"]);
}

#[test]
fn a_vector_that_is_named_for_a_time_in_its_last_component_gets_the_clock() {
    let source = "float4 centerAndTime; RWStructuredBuffer<float3> positions;
        [numthreads(1, 1, 1)] void Go() { positions[0] = centerAndTime.xyz * centerAndTime.w; }";
    let mut play = play(source, "", r#"capacity: 1, values: {"centerAndTime": (1, 2, 3, 0)}"#);
    assert_near(play.at(2.0)[0].position, [2.0, 4.0, 6.0]);
}

#[test]
fn an_effect_may_give_a_kernel_4096_values_and_no_more() {
    let read = |count: usize| {
        let values: String = (0..count).map(|it| format!("\"table[{it}]\": 1,")).collect();
        let emitter = crate::host::full("", &format!("values: {{{values}}}"));
        mote_effect::Effect::from_ron(&format!("Effect(version: 1, emitters: [{emitter}])"))
    };
    assert!(read(4096).is_ok());
    assert!(format!("{:#}", read(4097).unwrap_err()).contains("4096"));
}

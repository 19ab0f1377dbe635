//! Full kernels on the GPU.

use glam::Vec3;
use mote_kernel::{KernelKind, Language, template};

use crate::{
    play::{GPU, Play, assert_near},
    sample,
};

fn emitter(fields: &str, file: &str, settings: &str) -> String {
    format!("Emitter(full_kernel: FullKernel(file: {file:?}, {settings}), {fields})")
}

fn play_sample(name: &str, fields: &str, settings: &str) -> Play {
    Play::new(&emitter(fields, name, settings), &[(name, &sample(name))])
}

/// Each slot rises at `_Speed` for ever, from an X that is its id.
const RISING: &str = "
    struct P { float3 pos; };
    RWStructuredBuffer<P> _Particles; float _DeltaTime; float _Speed = 1;
    [numthreads(GROUP, 1, 1)] void Move(uint3 id : SV_DispatchThreadID) {
        _Particles[id.x].pos += float3(0, _Speed * _DeltaTime, 0);
        _Particles[id.x].pos.x = id.x;
    }";

fn rising(settings: &str) -> String {
    emitter("", "rising.hlsl", &format!(r#"defines: {{"GROUP": "1024"}}, {settings}"#))
}

#[test]
fn the_settings_of_the_interface_run_as_written() {
    let source = "
        #pragma kernel Emit
        #pragma kernel Move
        struct Spark { float3 pos; float3 vel; float life; uint seed; };
        RWStructuredBuffer<Spark> _Sparks; AppendStructuredBuffer<uint> _Dead; ConsumeStructuredBuffer<uint> _Free;
        float _DeltaTime, _Speed; uint _Capacity, _Spawn;
        [numthreads(64, 1, 1)] void Emit(uint3 id : SV_DispatchThreadID) {
            if (id.x < _Spawn) { Spark s = { float3(0, 0, 0), float3(0, _Speed, 0), 0.99, 0 }; _Sparks[_Free.Consume()] = s; }
        }
        [numthreads(64, 1, 1)] void Move(uint3 id : SV_DispatchThreadID) {
            if (id.x >= _Capacity || _Sparks[id.x].life <= 0) return;
            _Sparks[id.x].pos += _Sparks[id.x].vel * _DeltaTime;
            _Sparks[id.x].life -= _DeltaTime;
            if (_Sparks[id.x].life <= 0) _Dead.Append(id.x);
        }";
    let settings = r#"capacity: 100, passes: [Pass(entry: "Emit", threads: SpawnCount), Pass(entry: "Move", threads: Capacity)],
        particles: Particles(buffer: "_Sparks", position: "pos", life: "life"),
        inputs: {"_DeltaTime": Step, "_Capacity": Capacity, "_Spawn": SpawnCount}, dead_list: ["_Dead", "_Free"], values: {"_Speed": 2}"#;
    let mut play = Play::new(
        &emitter("emission: [Burst(count: 130)]", "sparks.compute", settings),
        &[("sparks.compute", source)],
    );
    assert!(
        play.at(0.0).iter().map(|it| (it.id, it.position)).eq((0..100).map(|id| (id, Vec3::ZERO)))
    );
    let particle = &play.at(0.5)[99];
    assert_near(particle.position, [0.0, 1.0, 0.0]);
    assert_near(Vec3::new(particle.age, particle.lifetime, particle.velocity.y), [0.5, 0.99, 2.0]);
    let stats = play.stats();
    assert_eq!((stats.spawned, stats.dropped, stats.alive, stats.reserved), (100, 30, 100, 128));

    // Once it is empty and its emission is over, it holds nothing.
    play.at(2.0);
    let stats = play.stats();
    assert_eq!((stats.spawned, stats.alive, stats.reserved, stats.bytes), (100, 0, 0, 0));
    assert!(play.player.instances().next().unwrap().1.is_finished());
}

#[test]
fn after_ten_thousand_steps_alive_and_dead_are_the_capacity() {
    // The example, with one more pass that reads the dead list's counter.
    let source = "#include \"fountain.compute\"\nuint _DeadCount;\n[numthreads(1, 1, 1)] void Count() { debug(_DeadCount); }";
    let fields = "emission: [Continuous(rate: 200), Burst(count: 900, period: 7, repeat: Forever)]";
    let mut play =
        Play::new(&emitter(fields, "counted.hlsl", "capacity: 1000"), &[("counted.hlsl", source)]);
    let alive = play.at(10_000.0 / 60.0).len() as u64;
    let (stats, dead) = (play.stats(), play.debugged()[0].3[0] as u64);
    assert!(alive > 100 && dead > 100 && stats.dropped > 0 && stats.peak > 990, "{stats:?}");
    assert_eq!((alive + dead, stats.alive), (1000, alive));
    assert_eq!(stats.spawned + stats.dropped, 33_333 + 24 * 900);
}

#[test]
fn taking_from_an_empty_list_or_adding_to_a_full_one_leaves_its_counter_in_range() {
    let source = "
        RWStructuredBuffer<float3> positions; ConsumeStructuredBuffer<uint> free; AppendStructuredBuffer<uint> dead; uint deadCount;
        [numthreads(8, 1, 1)] void Take() { positions[free.Consume()].y = 1; }
        [numthreads(8, 1, 1)] void Give(uint id : SV_DispatchThreadID) { debug(deadCount); dead.Append(id); }
        [numthreads(1, 1, 1)] void Look() { debug(deadCount); }";
    let settings = r#"capacity: 10, passes: [Pass(entry: "Take", threads: Exactly(25)), Pass(entry: "Give", threads: Exactly(15)), Pass(entry: "Look")]"#;
    let mut play = Play::new(&emitter("", "test.hlsl", settings), &[("test.hlsl", source)]);
    play.at(0.1);
    assert_eq!(
        play.debugged().iter().map(|(_, calls, _, max)| (*calls, max[0])).collect::<Vec<_>>(),
        [(15, 0.0), (10, 10.0)]
    );
}

#[test]
fn a_unity_pool_fills_its_own_dead_list() {
    let mut play = play_sample(
        "pool.compute",
        "position: (1, 2, 3), emission: [Continuous(rate: 60)], look: Look(color: (2, 2, 2, 1))",
        "capacity: 37",
    );
    let particles = play.at(3.0);
    assert!((29..=30).contains(&particles.len()), "{}", particles.len());
    assert_eq!((play.stats().spawned, play.stats().dropped), (180, 0));
    for particle in particles {
        assert_near(particle.position - particle.velocity * particle.age, [1.0, 2.0, 3.0]);
        assert_eq!(
            (particle.color, particle.size, particle.lifetime),
            (Some([2.0, 1.0, 0.5, 1.0]), Some(0.2), 0.5)
        );
    }
}

#[test]
fn a_pair_of_lists_carries_the_living_from_step_to_step() {
    let mut play = play_sample(
        "storm.hlsl",
        "position: (1, 2, 3), emission: [Continuous(rate: 180)]",
        "capacity: 500",
    );
    let particles = play.at(2.5);
    assert_eq!(particles.len(), 59 * 3);
    for particle in particles {
        assert_near(particle.position - particle.velocity * particle.age, [1.0, 2.0, 3.0]);
    }
}

#[test]
fn bodies_in_shared_memory_move_as_on_the_cpu() {
    let mut places: Vec<Vec3> =
        (0..128u32).map(|id| glam::uvec3(id % 8, id / 8 % 4, id / 32).as_vec3()).collect();
    let mut speeds = vec![Vec3::ZERO; 128];
    for _ in 0..15 {
        for (speed, place) in speeds.iter_mut().zip(&places) {
            let pull = |other: &Vec3| {
                (*other - *place) * 0.05 / (other.distance_squared(*place) + 0.01).powf(1.5)
            };
            *speed += places.iter().map(pull).sum::<Vec3>() / 60.0;
        }
        places.iter_mut().zip(&speeds).for_each(|(place, speed)| *place += *speed / 60.0);
    }
    let particles = play_sample("bodies.hlsl", "", "capacity: 128").at(0.25);
    assert!(particles.len() == 128 && places[0].length() > 0.01);
    particles
        .iter()
        .zip(places)
        .for_each(|(particle, place)| assert_near(particle.position, place.to_array()));
}

#[test]
fn an_alive_list_is_cleared_in_each_step_and_sizes_a_pass() {
    let particles =
        play_sample("arrays.compute", "emission: [Continuous(rate: 120)]", "capacity: 100").at(2.0);
    assert_eq!(particles.len(), 60);
    for particle in particles {
        assert_near(Vec3::from_slice(&particle.color.unwrap()[..3]) * 255.0, [60.0, 0.0, 0.0]);
    }
}

#[test]
fn the_templates_give_the_same_particles_in_both_languages() {
    let [wgsl, hlsl] =
        [("new.wgsl", Language::Wgsl), ("new.hlsl", Language::Hlsl)].map(|(name, language)| {
            let fields = "rotation: (0, 0, 90), emission: [Continuous(rate: 60)]";
            Play::new(&emitter(fields, name, ""), &[(name, template(language, KernelKind::Full))])
                .at(0.75)
        });
    assert_eq!((wgsl.len(), hlsl.len()), (45, 45));
    assert!(wgsl[0].position.x < -3.0, "{:?}", wgsl[0]);
    wgsl.iter().zip(hlsl).for_each(|(a, b)| assert_near(a.position, b.position.to_array()));
}

#[test]
fn the_emitters_transform_reaches_the_kernel_in_each_form() {
    let source = "RWStructuredBuffer<float3> positions; float4x4 localToWorld, world, worldToLocal;
        [numthreads(1, 1, 1)] void Place() {
            float4 at = float4(1, 0, 0, 1);
            positions[0] = mul(localToWorld, at).xyz;
            positions[1] = mul(at, world).xyz;
            positions[2] = from_emitter(at.xyz);
            positions[3] = mul(worldToLocal, float4(positions[0], 1)).xyz;
        }";
    let fields = "position: (1, 2, 3), rotation: (0, 0, 90), scale: (5, 1, 1)";
    let particles =
        Play::new(&emitter(fields, "test.hlsl", "capacity: 4"), &[("test.hlsl", source)]).at(0.1);
    particles[..3].iter().for_each(|it| assert_near(it.position, [1.0, 7.0, 3.0]));
    assert_near(particles[3].position, [1.0, 0.0, 0.0]);
}

#[test]
fn exactly_the_capacity_moves_at_any_size() {
    let mut play = Play::new(&rising(""), &[("rising.hlsl", RISING)]);
    for capacity in [1, 63, 64, 65, 257, 7328] {
        play.load(&rising(&format!("capacity: {capacity}"))).unwrap();
        let particles = play.at(0.5);
        assert_eq!((particles.len(), play.stats().alive), (capacity, capacity as u64));
        particles.iter().for_each(|it| assert_near(it.position, [it.id as f32, 0.5, 0.0]));
    }
}

#[test]
fn a_pass_past_65535_groups_sees_each_id_once() {
    let settings = r#"capacity: 140000, defines: {"GROUP": "1"}, values: {"_Speed": 60}"#;
    let particles =
        Play::new(&emitter("", "rising.hlsl", settings), &[("rising.hlsl", RISING)]).at(1.0 / 60.0);
    assert_eq!(particles.len(), 140_000);
    particles.iter().for_each(|it| assert_near(it.position, [it.id as f32, 1.0, 0.0]));
}

#[test]
fn groups_in_three_dimensions_get_their_ids() {
    let source = "RWStructuredBuffer<float3> positions;
        [numthreads(2, 2, 1)] void Fill(uint3 id : SV_DispatchThreadID) { positions[id.x + 4 * id.y + 24 * id.z] = id; }";
    let settings = r#"capacity: 48, passes: [Pass(entry: "Fill", threads: Groups(x: 2, y: 3, z: 2), when: AtReset)]"#;
    let particles =
        Play::new(&emitter("", "test.hlsl", settings), &[("test.hlsl", source)]).at(0.0);
    assert!(particles.iter().map(|it| it.position.as_uvec3()).eq((0..48).map(|id| glam::uvec3(
        id % 4,
        id / 4 % 6,
        id / 24
    ))));
}

#[test]
fn a_new_value_or_new_code_keeps_the_particles_and_a_new_capacity_starts_again() {
    let mut play = Play::new(&rising("capacity: 2"), &[("rising.hlsl", RISING)]);
    play.at(1.0);
    play.load(&rising(r#"capacity: 2, values: {"_Speed": 3}"#)).unwrap();
    assert_near(play.after(1.0)[1].position, [1.0, 4.0, 0.0]);
    play.write("rising.hlsl", &RISING.replace("x = id.x", "x = 5"));
    play.load(&rising("capacity: 2")).unwrap();
    assert_near(play.after(1.0)[1].position, [5.0, 5.0, 0.0]);
    play.load(&rising("capacity: 3")).unwrap();
    assert_near(play.after(1.0)[2].position, [5.0, 59.0 / 60.0, 0.0]);
}

#[test]
fn a_seek_from_a_checkpoint_gives_what_playing_gave() {
    let mut play = Play::new(
        &emitter("", "attractor.compute", r#"capacity: 300, values: {"_Lifetime": 1}"#),
        &[],
    );
    play.player.keep_checkpoints(1 << 26);
    let played = play.at(3.3);
    assert!(
        played.len() == 300 && play.stats().spawned > 1000 && play.player.checkpoint_bytes() > 0
    );
    for _ in 0..2 {
        play.at(5.0);
        assert_eq!(play.at(3.3), played);
    }
}

#[test]
fn a_kernel_that_makes_its_own_particles_keeps_to_its_start_and_duration() {
    let settings = r#"capacity: 100, values: {"_Lifetime": 1}"#;
    let mut play = Play::new(&emitter("start: 1, duration: 2", "attractor.compute", settings), &[]);
    assert_eq!((play.at(0.5).len(), play.stats().bytes), (0, 0));
    assert_eq!(play.at(2.9).len(), 100);
    assert!((1..100).contains(&play.at(3.3).len()));
    assert_eq!((play.at(4.5).len(), play.stats().bytes), (0, 0));
}

#[test]
fn a_sleeping_kernel_wakes_for_the_next_burst_and_its_deaths_give_children() {
    let parent = emitter(
        r#"name: "a", emission: [Burst(count: 20, period: 5, repeat: Forever)]"#,
        "pool.compute",
        "capacity: 64",
    );
    let child =
        r#"Emitter(name: "b", speed: 0, lifetime: 100, emission: [OnDeath(of: "a", count: 2)])"#;
    let mut play =
        Play::new(&format!("{parent}, {child}"), &[("pool.compute", &sample("pool.compute"))]);
    let children = play.all_at(4.0).remove(1);
    assert_eq!((children.len(), play.stats().bytes), (40, 0));
    assert!(children.iter().all(|it| (it.position.y - 1.0).abs() < 0.05), "{:?}", children[0]);
    assert_eq!((play.at(5.2).len(), play.stats().spawned), (20, 40));
}

#[test]
fn a_kernel_that_starts_in_a_full_pool_is_drawn_once_there_is_room() {
    let hog = r#"Emitter(name: "hog", emission: [Burst(count: 192)], lifetime: 1)"#;
    let late = rising("capacity: 200").replacen("Emitter(", "Emitter(start: 0.5, ", 1);
    let mut play = Play::new(&format!("{late}, {hog}"), &[("rising.hlsl", RISING)]);
    let mut budget = mote_runtime::Budget::default();
    budget.particles = Some(256);
    play.player.set_budget(budget);
    assert_eq!((play.at(0.75).len(), play.stats().dropped), (64, 136));
    let particles = play.at(2.0);
    assert_eq!(particles.len(), 200);
    particles.iter().for_each(|it| assert_near(it.position, [it.id as f32, 1.5, 0.0]));
}

#[test]
fn a_particle_that_is_not_finite_is_counted_once_and_not_drawn() {
    let source = RISING.replace("x = id.x", "x = id.x == 3 ? asfloat(0x7fc00000 + id.x) : 0");
    let mut play = Play::new(&rising("capacity: 10"), &[("rising.hlsl", &source)]);
    assert_eq!((play.at(1.0).len(), play.stats().non_finite), (9, 1));
}

#[test]
fn what_the_gpu_cannot_hold_is_a_clear_error() {
    let mut play = Play::empty(&GPU.baseline().unwrap(), &[("rising.hlsl", RISING)]);
    let mut refusal = |emitter: &str| play.load(emitter).unwrap_err().to_string();
    assert!(
        refusal(&rising("")).ends_with(
            "`Move` in rising.hlsl needs 1024 threads in a group, and this GPU allows 256"
        )
    );
    assert!(
        refusal(&emitter("emission: [Burst()]", "fountain.compute", "capacity: 10000000"))
            .ends_with("lower the capacity to 4194302 or less")
    );
    play.load(&emitter("emission: [Burst(count: 5)]", "fountain.compute", "")).unwrap();
    assert_eq!(play.at(0.5).len(), 5);
}

// A fountain that runs its own simulation.

// Mote makes the buffers, runs the entry points in order, and draws the members that it finds by
// their names. The inspector shows what it guessed.

struct Particle {
    position: vec3f,
    life: f32, // Alive while above 0. Buffers start zeroed.
    velocity: vec3f,
}

var<storage, read_write> particles: array<Particle>;

// The list of free slots, which starts full. A list's counter is named after it.
var<storage, read_write> dead: array<u32>;
var<storage, read_write> dead_count: atomic<u32>;

struct Params {
    delta_time: f32, // Mote fills this.
    speed: f32,      // @range(0, 20) @default(5) @unit(m/s) How fast particles leave.
    gravity: f32,    // @range(0, 20) @default(9.8) @unit(m/s²) How hard they are pulled down.
}
var<uniform> params: Params;

// One thread for each particle that the emitter's emission asks for.
@compute @workgroup_size(64)
fn emit() {
    var p: Particle;
    p.position = emitter_position();
    p.velocity = from_emitter_vector(random_in_cone(vec3f(0.0, 1.0, 0.0), 15.0)) * params.speed;
    p.life = random_range(0.8, 1.2);
    particles[dead[atomicSub(&dead_count, 1u) - 1u]] = p;
}

// One thread for each slot.
@compute @workgroup_size(256)
fn update(@builtin(global_invocation_id) id: vec3u) {
    var p = particles[id.x];
    if p.life <= 0.0 {
        return;
    }
    p.velocity.y -= params.gravity * params.delta_time;
    p.position += p.velocity * params.delta_time;
    p.life -= params.delta_time;
    particles[id.x] = p;
    if p.life <= 0.0 {
        dead[atomicAdd(&dead_count, 1u)] = id.x;
    }
}

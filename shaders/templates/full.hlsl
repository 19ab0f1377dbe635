// A fountain that runs its own simulation.

// Mote makes the buffers, runs the entry points in order, and draws the members that it finds by
// their names. The inspector shows what it guessed.

#pragma kernel Emit
#pragma kernel Update

struct Particle {
    float3 position;
    float life; // Alive while above 0. Buffers start zeroed.
    float3 velocity;
};

RWStructuredBuffer<Particle> particles;

// Two names for the one list of free slots, which starts full.
ConsumeStructuredBuffer<uint> freeSlots;
AppendStructuredBuffer<uint> deadSlots;

float deltaTime;     // Mote fills this.
float speed = 5;     // @range(0, 20) @unit(m/s) How fast particles leave.
float gravity = 9.8; // @range(0, 20) @unit(m/s²) How hard they are pulled down.

// One thread for each particle that the emitter's emission asks for.
[numthreads(64, 1, 1)]
void Emit() {
    Particle p;
    p.position = emitter_position();
    p.velocity = from_emitter_vector(random_in_cone(float3(0, 1, 0), 15)) * speed;
    p.life = random_range(0.8, 1.2);
    particles[freeSlots.Consume()] = p;
}

// One thread for each slot.
[numthreads(256, 1, 1)]
void Update(uint3 id : SV_DispatchThreadID) {
    Particle p = particles[id.x];
    if (p.life <= 0) return;

    p.velocity.y -= gravity * deltaTime;
    p.position += p.velocity * deltaTime;
    p.life -= deltaTime;
    particles[id.x] = p;
    if (p.life <= 0) deadSlots.Append(id.x);
}

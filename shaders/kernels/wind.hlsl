// Pushes particles along with a wind whose gusts sweep through them.

cbuffer Params {
    float strength = 4;                 // @range(0, 20) @unit(m/s²) How hard the wind pushes.
    float3 direction = float3(1, 0, 0); // Where it blows to.
    float gustiness = 0.6;              // @range(0, 2) How much the push varies from gust to lull.
    float gust_size = 3;                // @range(0.1, 20) @unit(m) How far one gust reaches.
    float gust_speed = 4;               // @range(0, 20) @unit(m/s) How fast the gusts travel.
};

void update(inout Particle p, Context ctx) {
    float3 heading = safe_normalize(direction);
    float3 gust = perlin_noise3((p.position - heading * gust_speed * ctx.time) / max(gust_size, 0.01));

    // A gust mostly strengthens or weakens the wind, and turns it a little.
    float along = dot(gust, heading);
    float3 push = heading + gustiness * (1.5 * along * heading + 0.5 * gust);
    p.velocity += push * strength * ctx.dt;
}

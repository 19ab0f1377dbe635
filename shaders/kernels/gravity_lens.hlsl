// A black hole, whose gravity bends the light of its disc over its top. Use it on a sprite, with the Premultiplied blend.

cbuffer Params {
    float radius = 0.3;     // @range(0.05, 2) @unit(m) The event horizon. The sprite must be 18 times this size.
    Gradient glow;          // @default((0, 0.25, 0.01, 0.03), (0.3, 1.3, 0.16, 0.03), (0.65, 4, 1.5, 0.35), (1, 9, 7, 5)) From the disc's rim to its inner edge.
    float spin = 50;        // @range(-180, 180) @unit(°/s) How fast the disc turns.
    float streaks = 9;      // @range(2, 24) How fine its bands are.
    float beaming = 0.45;   // @range(0, 1) How much brighter the side that comes toward the camera is.
};

// Lengths from here on are in radii of the horizon, in the emitter's own space.
static const float INNER = 2.4;
static const float OUTER = 7.5;
static const int STEPS = 80;

// The disc's premultiplied colour where a ray crosses it.
float4 disc(float3 at, float3 heading, float time) {
    float reach = length(at);
    float inward = remap(reach, OUTER, INNER, 0, 1);
    // A fixed twist gives trailing arms, which do not wind tighter as the disc turns.
    float3 turned = rotate_around(at / reach, float3(0, 1, 0), log(reach) * 140 - spin * time);
    float gas = fractal_noise(float3(turned.xz * 1.1, log(reach) * streaks + time * 0.5), 3) * 1.1 + 0.5;
    float approach = dot(cross(float3(0, 1, 0), at / reach), -heading) * sign(spin) * beaming;
    float density = saturate(gas + inward - 0.15) * smoothstep(0, 0.2, inward) * smoothstep(INNER - 0.5, INNER + 0.15, reach);
    float heat = (0.12 + 0.88 * inward * inward) * (0.3 + 0.9 * gas) * (1 + 0.5 * approach);
    return float4(sample_gradient(glow, heat).rgb * (1 + approach), 1) * density;
}

float4 shade(Surface s) {
    float3 heading = -normalize(to_emitter_vector(s.to_camera));
    float3 at = to_emitter_vector(s.position - s.center) / radius - heading * (OUTER + 1);
    float3 momentum = cross(at, heading);
    float bend = 1.5 * dot(momentum, momentum);

    // Follows the ray back from the camera, along its path in Schwarzschild's geometry.
    float4 sum = 0;
    for (int i = 0; i < STEPS; i++) {
        float reach = length(at);
        if (reach < 1) {
            sum.a = 1;
            break;
        }
        if (reach > OUTER + 1 && dot(at, heading) > 0) break;
        float stride = 0.085 * reach;
        heading -= at * (bend * stride / pow(reach, 5));
        float3 next = at + heading * stride;
        if (at.y * next.y < 0) {
            sum += disc(lerp(at, next, at.y / (at.y - next.y)), normalize(heading), s.time) * (1 - sum.a);
        }
        at = next;
    }
    return sum * float4(s.particle_color.rgb, 1) * s.particle_color.a;
}

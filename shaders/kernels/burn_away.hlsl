// A material that chars an actor and cuts it away over its particle's life. burn_fuse.hlsl sheds ash at the same edge.

#include "include/burn.hlsli"

cbuffer Params {
    bool heat_only = false;   // Draws just the hot edge, for an unlit shell over the body.
    float char_width = 0.13;  // @range(0.01, 0.5) How long before it goes the surface blackens, as a share of the life.
    float heat_width = 0.05;  // @range(0.005, 0.2) How long before it goes the surface glows.
    float sheen = 2.5;        // @range(0, 8) How much the surface mirrors a bright sky, as polished armour does.
};

float4 shade(Surface s) {
    float left = burn_moment(s.rest_position) - s.life;
    clip(left);
    if (heat_only) {
        // Veins run ahead of the front.
        float vein = saturate(1 - 7 * abs(perlin_noise(s.rest_position * 22)));
        float heat = saturate(1 - left / (heat_width * (0.4 + 1.3 * vein)));
        return float4(blackbody(1000 + 1500 * heat * heat) * s.particle_color.rgb, heat * heat * heat);
    }
    float charred = 1 - smoothstep(0.3 * char_width, char_width, left);
    float sky = smoothstep(0.05, 0.9, reflect(-s.to_camera, s.shading_normal).y);
    float polish = 0.4 + sheen * (0.6 * sky + fresnel(s, 4));
    return float4(lerp(s.color.rgb * polish, 0.012, charred), 1);
}

// The order in which a character burns away.
#pragma once

static const float BURN_HEIGHT = 1.9;
static const float BURN_RAGGEDNESS = 0.26;

// The share of the burn at which a point of the model's rest pose is gone: from the top down, with a ragged front.
float burn_moment(float3 rest_position) {
    float drop = BURN_HEIGHT - rest_position.y + BURN_RAGGEDNESS * fractal_noise(rest_position * 5, 3);
    return clamp(remap(drop, -0.2, BURN_HEIGHT + 0.2, 0.1, 1), 0.1, 0.99);
}

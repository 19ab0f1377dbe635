// Stands in for the Unity package jp.keijiro.noiseshader. Each function is Mote's Perlin noise, so it has
// the same range and feature size as the package's, but another pattern.
#pragma once

float ClassicNoise(float3 p) { return perlin_noise(p); }
float ClassicNoise(float2 p) { return perlin_noise(float3(p, 0.5)); }
float SimplexNoise(float3 p) { return ClassicNoise(p); }
float SimplexNoise(float2 p) { return ClassicNoise(p); }

// The gradient, by central differences, and last the noise itself.
float4 SimplexNoiseGrad(float3 p) {
    const float2 h = float2(0.01, 0);
    float3 ahead = float3(SimplexNoise(p + h.xyy), SimplexNoise(p + h.yxy), SimplexNoise(p + h.yyx));
    float3 behind = float3(SimplexNoise(p - h.xyy), SimplexNoise(p - h.yxy), SimplexNoise(p - h.yyx));
    return float4((ahead - behind) / (2 * h.x), SimplexNoise(p));
}
float3 SimplexNoiseGrad(float2 p) { return SimplexNoiseGrad(float3(p, 0.5)).xyw; }

// Stands in for Color.hlsl of Unity's render pipelines.
#pragma once

#include "Common.hlsli"

float Luminance(float3 rgb) { return dot(rgb, float3(0.2126, 0.7152, 0.0722)); }
float Luminance(float4 rgba) { return Luminance(rgba.rgb); }

float3 SRGBToLinear(float3 c) { return c <= 0.04045 ? c / 12.92 : pow(abs(c + 0.055) / 1.055, 2.4); }
float3 LinearToSRGB(float3 c) { return c <= 0.0031308 ? c * 12.92 : 1.055 * pow(abs(c), 1 / 2.4) - 0.055; }
float4 SRGBToLinear(float4 c) { return float4(SRGBToLinear(c.rgb), c.a); }
float4 LinearToSRGB(float4 c) { return float4(LinearToSRGB(c.rgb), c.a); }
float SRGBToLinear(float c) { return SRGBToLinear(c.xxx).x; }
float LinearToSRGB(float c) { return LinearToSRGB(c.xxx).x; }

float3 HsvToRgb(float3 hsv) {
    float3 sector = frac(hsv.x + float3(5, 3, 1) / 6) * 6;
    return hsv.z * (1 - hsv.y * saturate(min(sector, 4 - sector)));
}

float3 RgbToHsv(float3 c) {
    float high = Max3(c.r, c.g, c.b);
    float range = high - Min3(c.r, c.g, c.b);
    float3 sectors = (c.gbr - c.brg) / max(range, 1e-10) + float3(6, 2, 4);
    float sector = high == c.r ? sectors.r : high == c.g ? sectors.g : sectors.b;
    return float3(frac(sector / 6), range / max(high, 1e-10), high);
}

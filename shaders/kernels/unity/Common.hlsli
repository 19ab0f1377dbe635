// Stands in for Common.hlsl of Unity's render pipelines, with what compute shaders take from it.
#pragma once

#include "Platform.hlsli"
#include "Random.hlsli"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real3x3 float3x3
#define real3x4 float3x4
#define real4x4 float4x4

#define PI 3.14159265358979
#define TWO_PI (2 * PI)
#define FOUR_PI (4 * PI)
#define HALF_PI (PI / 2)
#define INV_PI (1 / PI)
#define INV_TWO_PI (1 / TWO_PI)
#define INV_FOUR_PI (1 / FOUR_PI)
#define INV_HALF_PI (2 / PI)
#define LOG2_E 1.44269504088896
#define INV_SQRT2 0.70710678118655

#define FLT_INF asfloat(0x7f800000)
#define FLT_EPS 5.9604645e-8
#define FLT_MIN 1.1754944e-38
#define FLT_MAX 3.4028234e+38
#define HALF_EPS 0.00048828125
#define HALF_MIN 0.00006103515625
#define HALF_MAX 65504.0
#define REAL_EPS FLT_EPS
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffffu

#define ZERO_INITIALIZE(type, name) name = (type)0;

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_X(name) Texture2D name
#define TEXTURE2D_X_FLOAT(name) Texture2D name
#define TEXTURE3D(name) Texture3D name
#define TEXTURE3D_FLOAT(name) Texture3D name
#define TEXTURE3D_HALF(name) Texture3D name
#define RW_TEXTURE2D(type, name) RWTexture2D<type> name
#define RW_TEXTURE2D_X(type, name) RWTexture2D<type> name
#define RW_TEXTURE3D(type, name) RWTexture3D<type> name
#define TEXTURE2D_SHADOW(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP(name) SamplerComparisonState name
#define SAMPLE_TEXTURE2D_SHADOW(texture, filter, at) texture.SampleCmpLevelZero(filter, (at).xy, (at).z)
#define TEXTURE2D_PARAM(texture, filter) Texture2D texture, SamplerState filter
#define TEXTURE3D_PARAM(texture, filter) Texture3D texture, SamplerState filter
#define TEXTURE2D_ARGS(texture, filter) texture, filter
#define TEXTURE3D_ARGS(texture, filter) texture, filter
#define COORD_TEXTURE2D_X(at) at
#define SAMPLE_TEXTURE2D(texture, filter, at) texture.SampleLevel(filter, at, 0)
#define SAMPLE_TEXTURE3D(texture, filter, at) texture.SampleLevel(filter, at, 0)
#define SAMPLE_TEXTURE2D_LOD(texture, filter, at, level) texture.SampleLevel(filter, at, level)
#define SAMPLE_TEXTURE2D_X_LOD(texture, filter, at, level) texture.SampleLevel(filter, at, level)
#define SAMPLE_TEXTURE3D_LOD(texture, filter, at, level) texture.SampleLevel(filter, at, level)
#define SAMPLE_DEPTH_TEXTURE_LOD(texture, filter, at, level) texture.SampleLevel(filter, at, level).r
#define LOAD_TEXTURE2D(texture, at) texture.Load(int3(at, 0))
#define LOAD_TEXTURE2D_X(texture, at) texture.Load(int3(at, 0))
#define LOAD_TEXTURE3D(texture, at) texture.Load(int4(at, 0))
#define LOAD_TEXTURE2D_LOD(texture, at, level) texture.Load(int3(at, level))
#define LOAD_TEXTURE3D_LOD(texture, at, level) texture.Load(int4(at, level))

#define MOTE_FOR_NUMBERS(T) \
    T Sq(T x) { return x * x; } \
    T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
    T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
    void Swap(inout T a, inout T b) { T first = a; a = b; b = first; }
#define MOTE_FOR_FLOATS(T) \
    MOTE_FOR_NUMBERS(T) \
    T PositivePow(T base, T power) { return pow(abs(base), power); } \
    T SafePositivePow(T base, T power) { return pow(max(abs(base), FLT_EPS), power); } \
    T Remap(T from_low, T from_high, T to_low, T to_high, T x) { return lerp(to_low, to_high, (x - from_low) / (from_high - from_low)); } \
    bool AnyIsNaN(T x) { return any(isnan(x)); } \
    bool AnyIsInf(T x) { return any(isinf(x)); }

MOTE_FOR_NUMBERS(int)
MOTE_FOR_NUMBERS(uint)
MOTE_FOR_FLOATS(float)
MOTE_FOR_FLOATS(float2)
MOTE_FOR_FLOATS(float3)
MOTE_FOR_FLOATS(float4)

bool IsNaN(float x) { return isnan(x); }
bool IsInf(float x) { return isinf(x); }
bool IsFinite(float x) { return isfinite(x); }
bool IsPower2(uint x) { return (x & (x - 1)) == 0; }
float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Length2(float3 v) { return dot(v, v); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }
float SafeDiv(float a, float b) { return a == b ? 1 : a / b; }
float SafeSqrt(float x) { return sqrt(max(x, 0)); }
float Pow4(float x) { return Sq(x * x); }
float FastSign(float x) { return x < 0 ? -1 : 1; }
float CopySign(float x, float from) { return abs(x) * FastSign(from); }
float FastACos(float x) { return acos(x); }
float FastASin(float x) { return asin(x); }
float FastATan(float x) { return atan(x); }
float FastAtan2(float y, float x) { return atan2(y, x); }
float SinFromCos(float cosine) { return SafeSqrt(1 - cosine * cosine); }
float Smoothstep01(float x) { return x * x * (3 - 2 * x); }
float RangeRemap(float low, float high, float x) { return saturate((x - low) / (high - low)); }
float Remap01(float x, float inverse_length, float scaled_start) { return saturate(x * inverse_length - scaled_start); }
float3 Orthonormalize(float3 tangent, float3 normal) { return normalize(tangent - normal * dot(tangent, normal)); }
uint BitFieldExtract(uint bits, uint offset, uint count) { return bits >> offset & ((1u << count) - 1); }
bool IsBitSet(uint bits, uint offset) { return (bits >> offset & 1) != 0; }
bool HasFlag(uint bits, uint flag) { return (bits & flag) != 0; }

float3 ComputeWorldSpacePosition(float2 uv, float depth, float4x4 clip_to_world) {
    float4 position = mul(clip_to_world, float4(uv * 2 - 1, depth, 1));
    return position.xyz / position.w;
}

// UnityCG.cginc has macros of these names.
#ifndef LinearEyeDepth
float Linear01Depth(float depth, float4 params) { return 1 / (params.x * depth + params.y); }
float LinearEyeDepth(float depth, float4 params) { return 1 / (params.z * depth + params.w); }
float LinearEyeDepth(float3 position, float4x4 view) { return abs(mul(view, float4(position, 1)).z); }
#endif

// Texture coordinates and depth from a position, and back.
float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 to_clip) {
    float4 clip = mul(to_clip, float4(position, 1));
    return clip.xyz / clip.w * float3(0.5, 0.5, 1) + float3(0.5, 0.5, 0);
}
float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 to_clip) {
    return ComputeNormalizedDeviceCoordinatesWithZ(position, to_clip).xy;
}
float3 ComputeWorldSpacePosition(float2 uv, float depth, float4x4 from_clip) {
    float4 position = mul(from_clip, float4(uv * 2 - 1, depth, 1));
    return position.xyz / position.w;
}

// Stands in for Unreal's /Engine/Private/Common.ush, with the arithmetic that compute shaders commonly take from it.
#pragma once
#include "Platform.hlsli"

static const float PI = 3.14159265;

#define MOTE_UNREAL_OVERLOADS(T) \
    T Square(T x) { return x * x; } \
    T Pow2(T x) { return x * x; } \
    T Pow3(T x) { return x * x * x; } \
    T Pow4(T x) { return Pow2(x * x); } \
    T Pow5(T x) { return Pow4(x) * x; }

MOTE_UNREAL_OVERLOADS(float)
MOTE_UNREAL_OVERLOADS(float2)
MOTE_UNREAL_OVERLOADS(float3)
MOTE_UNREAL_OVERLOADS(float4)

float length2(float2 v) { return dot(v, v); }
float length2(float3 v) { return dot(v, v); }
float length2(float4 v) { return dot(v, v); }

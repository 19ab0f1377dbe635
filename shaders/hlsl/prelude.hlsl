// Intrinsics that glslang gets wrong or that naga cannot read, written in ones that both get right.
// A kernel gets only those that it uses and does not declare for itself.

// glslang folds a remainder of float constants wrongly. Adding this variable stops it folding.
static int mote_zero = 0;
// Marks the right side of a product of matrices that is by component.
static int mote_one = 1;
static uint mote_ignored;
// Holds a value that is being assigned to several elements of a matrix.
static float4 mote_elements;

#define fmod(x, y) (((x) * 1.0 + mote_zero) % (y))
#define isnan(x) ((asuint((x) * 1.0) & 0x7fffffffu) > 0x7f800000u)
#define isinf(x) ((asuint((x) * 1.0) & 0x7fffffffu) == 0x7f800000u)
#define isfinite(x) ((asuint((x) * 1.0) & 0x7fffffffu) < 0x7f800000u)
#define ldexp(x, exponent) ((x) * exp2((exponent) * 1.0))
#define mad(a, b, c) ((a) * (b) + (c))
#define select(condition, accept, reject) ((condition) ? (accept) : (reject))
#define sign(x) mote_sign(x)
#define sincos(angle, sine, cosine) mote_sincos(angle, sine, cosine)
#define modf(x, whole) mote_modf(x, whole)
#define frexp(x, exponent) mote_frexp(x, exponent)
#define InterlockedCompareStore(place, old, new) InterlockedCompareExchange(place, old, new, mote_ignored)
#define lit(facing, glint, sharpness) mote_lit(facing, glint, sharpness)
#define Buffer StructuredBuffer
#define RWBuffer RWStructuredBuffer

// Unity gives these to every compute shader.
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define _SinTime sin(((float4)_Time).y * float4(0.125, 0.25, 0.5, 1))
#define _CosTime cos(((float4)_Time).y * float4(0.125, 0.25, 0.5, 1))

// DirectX 9's textures bring their own samplers.
SamplerState mote_sampler;
#define sampler2D Texture2D
#define sampler3D Texture3D
#define tex2D(texture, at) texture.SampleLevel(mote_sampler, (float2)(at), 0)
#define tex3D(texture, at) texture.SampleLevel(mote_sampler, (float3)(at), 0)
#define tex2Dlod(texture, at) texture.SampleLevel(mote_sampler, (at).xy, (at).w)
#define tex3Dlod(texture, at) texture.SampleLevel(mote_sampler, (at).xyz, (at).w)

// The index of a texel in a texture that has been lowered to a buffer. Outside the texture it is past the end.
uint mote_texel(const int3 at, const uint3 size) {
    return all((uint3)at < size) ? (at.z * size.y + at.y) * size.x + at.x : 0xffffffffu;
}
uint mote_flipped_texel(const int3 at, const uint3 size) {
    return all((uint3)at < size) ? (size.y - 1 - at.y) * size.x + at.x : 0xffffffffu;
}

float4 mote_lit(const float facing, const float glint, const float sharpness) {
    return float4(1, max(facing, 0), facing < 0 || glint < 0 ? 0 : pow(glint, sharpness), 1);
}

// `x += y`, `x -= y`, `x *= y` or `x /= y`, with `y` in its own type.
#define MOTE_UPDATE_WITH(T, Y) \
    void mote_update(inout T x, const int op, const Y y) { x = op == 0 ? x + y : op == 1 ? x - y : op == 2 ? x * y : x / y; }

#define MOTE_OVERLOADS(F, I, U) \
    I mote_sign(const F x) { return (I)(x > 0) - (I)(x < 0); } \
    I mote_sign(const I x) { return (I)(x > 0) - (I)(x < 0); } \
    I mote_sign(const U x) { return (I)(x > 0u); } \
    void mote_sincos(const F angle, out F sine, out F cosine) { sine = sin(angle); cosine = cos(angle); } \
    MOTE_UPDATE_WITH(F, F) MOTE_UPDATE_WITH(I, F) MOTE_UPDATE_WITH(U, F) \
    MOTE_UPDATE_WITH(F, I) MOTE_UPDATE_WITH(I, I) MOTE_UPDATE_WITH(U, I) \
    MOTE_UPDATE_WITH(F, U) MOTE_UPDATE_WITH(I, U) MOTE_UPDATE_WITH(U, U) \
    F mote_modf(const F x, out F whole) { whole = trunc(x); return x - trunc(x); } \
    F mote_frexp(const F x, out F exponent) { \
        U bits = asuint(x); \
        exponent = x == 0 ? (F)0 : (F)((bits >> 23) & 0xffu) - 126; \
        return x == 0 ? (F)0 : asfloat((bits & 0x807fffffu) | 0x3f000000u); \
    } \
    void mote_debug(const int site, const F value) {} \
    void mote_debug(const int site, const I value) {} \
    void mote_debug(const int site, const U value) {}

MOTE_OVERLOADS(float, int, uint)
MOTE_OVERLOADS(float2, int2, uint2)
MOTE_OVERLOADS(float3, int3, uint3)
MOTE_OVERLOADS(float4, int4, uint4)

// Intrinsics that glslang gets wrong or that naga cannot read, written in ones that both get right.
// A kernel gets only those that it uses and does not declare for itself.

// Adding this variable to a constant stops glslang from folding an operation that it would get wrong.
static int mote_zero = 0;
static uint mote_ignored;
// Holds a value that is being assigned to several elements of a matrix.
static float4 mote_elements;

#define fmod(x, y) ((x) * 1.0 % (y))
#define isnan(x) ((asuint((x) * 1.0) & 0x7fffffffu) > 0x7f800000u)
#define isinf(x) ((asuint((x) * 1.0) & 0x7fffffffu) == 0x7f800000u)
#define isfinite(x) ((asuint((x) * 1.0) & 0x7fffffffu) < 0x7f800000u)
#define ldexp(x, exponent) ((x) * exp2((exponent) * 1.0))
#define mad(a, b, c) ((a) * (b) + (c))
#define select(condition, accept, reject) ((condition) ? (accept) : (reject))
#define and(a, b) ((a) && (b))
#define or(a, b) ((a) || (b))
#define NonUniformResourceIndex(index) index
#define sign(x) mote_sign(x)
#define sincos(angle, sine, cosine) mote_sincos(angle, sine, cosine)
#define modf(x, whole) mote_modf(x, whole)
#define frexp(x, exponent) mote_frexp(x, exponent)
#define InterlockedCompareStore(place, old, new) InterlockedCompareExchange(place, old, new, mote_ignored)
#define lit(facing, glint, sharpness) mote_lit(facing, glint, sharpness)
#define printf(...) mote_printf()
#define texture2D Texture2D
#define texture3D Texture3D
#define Buffer StructuredBuffer
#define RWBuffer RWStructuredBuffer

// Each thread is a wave of its own, since WGSL has no waves on every GPU.
#define WaveGetLaneCount() mote_wave(1u)
#define WaveGetLaneIndex() mote_wave(0u)
#define WaveIsFirstLane() (mote_wave(0u) == 0u)
#define WaveActiveAnyTrue(flag) (mote_wave((uint)(bool)(flag)) != 0u)
#define WaveActiveAllTrue(flag) WaveActiveAnyTrue(flag)
#define WaveActiveAllEqual(x) (WavePrefixSum(x) == 0)
#define WaveActiveBallot(flag) uint4(WaveActiveCountBits(flag), 0, 0, 0)
#define WaveActiveCountBits(flag) mote_wave((uint)(bool)(flag))
#define WaveActiveSum(x) mote_wave(x)
#define WaveActiveProduct(x) mote_wave(x)
#define WaveActiveMin(x) mote_wave(x)
#define WaveActiveMax(x) mote_wave(x)
#define WaveActiveBitAnd(x) mote_wave(x)
#define WaveActiveBitOr(x) mote_wave(x)
#define WaveActiveBitXor(x) mote_wave(x)
#define WaveReadLaneFirst(x) mote_wave(x)
#define WaveReadLaneAt(x, lane) ((lane), mote_wave(x))
#define WavePrefixCountBits(flag) (WaveActiveCountBits(flag) * 0u)
#define WavePrefixSum(x) (mote_wave(x) * 0)
#define WavePrefixProduct(x) (WavePrefixSum(x) + 1)

// Unity gives these to every compute shader.
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define _SinTime sin(((float4)_Time).y * float4(0.125, 0.25, 0.5, 1))
#define _CosTime cos(((float4)_Time).y * float4(0.125, 0.25, 0.5, 1))

// DirectX 9's textures bring their own samplers. `tex2Dlod` and `tex3Dlod` are in the lowering.
SamplerState mote_sampler;
#define sampler2D Texture2D
#define sampler3D Texture3D
#define samplerCUBE TextureCube
#define tex2D(texture, at) texture.SampleLevel(mote_sampler, (float2)(at), 0)
#define tex3D(texture, at) texture.SampleLevel(mote_sampler, (float3)(at), 0)

// The index of a texel in a texture that has been lowered to a buffer. Outside the texture it is past the end.
uint mote_texel(const int3 at, const uint3 size) {
    return all((uint3)at < size) ? (at.z * size.y + at.y) * size.x + at.x : 0xffffffffu;
}
uint mote_scene_texel(const int3 at, const uint3 size, const uint starts_at_bottom) {
    return all((uint3)at < size) ? (starts_at_bottom != 0 ? size.y - 1 - at.y : at.y) * size.x + at.x : 0xffffffffu;
}

// The texel that a sampler reads for one that may be outside the texture.
int3 mote_addressed(const int3 texel, const int3 size, const bool clamps, const bool mirrors) {
    int3 period = mirrors ? 2 * size : size;
    int3 wrapped = texel - period * (int3)floor((texel + 0.5) / period);
    wrapped = wrapped < size ? wrapped : period - 1 - wrapped;
    return clamps ? clamp(texel, 0, size - 1) : wrapped;
}

void mote_printf() {}

float4 mote_lit(const float facing, const float glint, const float sharpness) {
    return float4(1, max(facing, 0), facing < 0 || glint < 0 ? 0 : pow(glint, sharpness), 1);
}

// A place in a texture array, as one in the volume that holds its slices.
float3 mote_slice_place(const float3 at, const uint3 size) {
    return float3(at.xy, (clamp(round(at.z), 0, size.z - 1.0) + 0.5) / size.z);
}

// A direction, as a place in the volume that holds a cube's faces in the order +X, -X, +Y, -Y, +Z, -Z.
float3 mote_cube_place(const float3 to, const uint3 size) {
    float3 reach = abs(to);
    float3 at = reach.z >= max(reach.x, reach.y) ? float3(float2(to.z < 0 ? -to.x : to.x, -to.y) / reach.z, to.z < 0 ? 5 : 4)
        : reach.y >= reach.x ? float3(float2(to.x, to.y < 0 ? -to.z : to.z) / reach.y, to.y < 0 ? 3 : 2)
        : float3(float2(to.x < 0 ? to.z : -to.z, -to.y) / reach.x, to.x < 0 ? 1 : 0);
    float2 edge = 0.5 / size.xy;
    return float3(clamp(at.xy * 0.5 + 0.5, edge, 1 - edge), (min(at.z, size.z - 1.0) + 0.5) / size.z);
}

#define MOTE_OVERLOADS(F, I, U) \
    I mote_sign(const F x) { return (I)(x > 0) - (I)(x < 0); } \
    I mote_sign(const I x) { return (I)(x > 0) - (I)(x < 0); } \
    I mote_sign(const U x) { return (I)(x > 0u); } \
    void mote_sincos(const F angle, out F sine, out F cosine) { sine = sin(angle); cosine = cos(angle); } \
    F mote_modf(const F x, out F whole) { whole = trunc(x); return x - trunc(x); } \
    F mote_frexp(const F x, out F exponent) { \
        U bits = asuint(x); \
        exponent = x == 0 ? (F)0 : (F)((bits >> 23) & 0xffu) - 126; \
        return x == 0 ? (F)0 : asfloat((bits & 0x807fffffu) | 0x3f000000u); \
    } \
    F mote_wave(const F x) { return x; } \
    I mote_wave(const I x) { return x; } \
    U mote_wave(const U x) { return x; } \
    void mote_debug(const int site, const F value) {} \
    void mote_debug(const int site, const I value) {} \
    void mote_debug(const int site, const U value) {}

MOTE_OVERLOADS(float, int, uint)
MOTE_OVERLOADS(float2, int2, uint2)
MOTE_OVERLOADS(float3, int3, uint3)
MOTE_OVERLOADS(float4, int4, uint4)

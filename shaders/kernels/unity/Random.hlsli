// Stands in for Random.hlsl of Unity's render pipelines. The numbers are as even as Unity's, but not the same ones.
#pragma once

uint JenkinsHash(uint x) {
    x = (x ^ x >> 16) * 0x21f0aaadu + 0x9e3779b9u;
    x = (x ^ x >> 15) * 0x735a2d97u;
    return x ^ x >> 15;
}
uint JenkinsHash(uint2 v) { return JenkinsHash(v.x ^ JenkinsHash(v.y)); }
uint JenkinsHash(uint3 v) { return JenkinsHash(v.x ^ JenkinsHash(v.yz)); }
uint JenkinsHash(uint4 v) { return JenkinsHash(v.x ^ JenkinsHash(v.yzw)); }

float ConstructFloat(uint bits) { return (bits & 0x7fffffu) / 8388608.0; }
float Hash(uint x) { return ConstructFloat(JenkinsHash(x)); }
float GenerateHashedRandomFloat(uint x) { return Hash(x); }
float GenerateHashedRandomFloat(uint2 v) { return ConstructFloat(JenkinsHash(v)); }
float GenerateHashedRandomFloat(uint3 v) { return ConstructFloat(JenkinsHash(v)); }
float GenerateHashedRandomFloat(uint4 v) { return ConstructFloat(JenkinsHash(v)); }

uint XorShift(inout uint state) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

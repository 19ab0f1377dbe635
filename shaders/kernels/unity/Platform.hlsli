// The macros that Unity defines for a graphics API, as it does for DirectX 11.
#pragma once

#define UNITY_REVERSED_Z 1

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(count) [unroll]
#define UNITY_LOOP [loop]
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;

#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_SAMPLE_TEX2D(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEX3D(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEX2D_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
#define UNITY_SAMPLE_TEX3D_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_P unity_CameraProjection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_I_P unity_CameraInvProjection
#define UNITY_MATRIX_I_VP unity_MatrixInvVP

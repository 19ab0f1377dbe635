// The macros that Unity defines for a graphics API, as it does for DirectX 11.
#pragma once

#define SHADER_API_D3D11 1
#define SHADER_TARGET 50
#define UNITY_REVERSED_Z 1

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(count) [unroll]
#define UNITY_LOOP [loop]
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_VP unity_MatrixVP

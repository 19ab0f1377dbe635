// The uniforms that Unity declares for every shader. A full kernel gets those that it uses.

float4 _Time;
float4 unity_DeltaTime;
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float3 _WorldSpaceCameraPos;
float4x4 unity_MatrixV;
float4x4 unity_MatrixVP;
float4x4 unity_MatrixInvV;
float4x4 unity_MatrixInvVP;
float4x4 unity_CameraToWorld;
float4x4 unity_WorldToCamera;
float4x4 unity_CameraProjection;
float4x4 unity_CameraInvProjection;
float4 _ScreenParams;
float4 _ProjectionParams;
float4 _ZBufferParams;

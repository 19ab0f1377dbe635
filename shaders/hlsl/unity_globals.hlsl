// The uniforms that Unity declares for every shader. A full kernel gets those that it uses.

float4 _Time;
float4 unity_DeltaTime;
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float3 _WorldSpaceCameraPos;
float4x4 unity_MatrixV;
float4x4 unity_MatrixVP;

// Stands in for DeclareDepthTexture.hlsl and DeclareNormalsTexture.hlsl of Unity's Universal Render Pipeline.
#pragma once

Texture2D<float> _CameraDepthTexture;
Texture2D<float3> _CameraNormalsTexture;
SamplerState mote_scene_point_clamp;

float SampleSceneDepth(float2 uv) { return _CameraDepthTexture.SampleLevel(mote_scene_point_clamp, uv, 0); }
float LoadSceneDepth(uint2 texel) { return _CameraDepthTexture[texel]; }
float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.SampleLevel(mote_scene_point_clamp, uv, 0); }
float3 LoadSceneNormals(uint2 texel) { return _CameraNormalsTexture[texel]; }

// Stands in for Unreal's /Engine/Public/Platform.ush, which its compute shaders must include.
#pragma once

#define UNROLL [unroll]
#define UNROLL_N(count) [unroll(count)]
#define LOOP [loop]
#define BRANCH [branch]
#define FLATTEN [flatten]
#define ALLOW_UAV_CONDITION

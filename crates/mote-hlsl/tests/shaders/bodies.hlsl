// DirectX 11 gravity between all pairs, a tile at a time through shared memory.

#define blocksize 64
static float softeningSquared = 0.1f * 0.1f;
groupshared float4 sharedPos[blocksize];

cbuffer cbCS : register( b0 )
{
    uint  g_numBodies;
    float g_timeStep;
};

struct PosVelo
{
    float4 pos;
    float4 velo;
};

StructuredBuffer<PosVelo>   oldPosVelo;
RWStructuredBuffer<PosVelo> newPosVelo;

void Interact( inout float3 ai, float4 bj, float4 bi )
{
    float3 r = bj.xyz - bi.xyz;
    float invDist = rsqrt( dot( r, r ) + softeningSquared );
    ai += r * ( bj.w * invDist * invDist * invDist );
}

[numthreads(blocksize, 1, 1)]
void InitBodies( uint3 DTid : SV_DispatchThreadID )
{
    newPosVelo[DTid.x].pos = float4( DTid.x % 8, DTid.x / 8 % 4, DTid.x / 32, 0.05 );
}

[numthreads(blocksize, 1, 1)]
void CSMain( uint3 Gid : SV_GroupID, uint3 DTid : SV_DispatchThreadID, uint3 GTid : SV_GroupThreadID, uint GI : SV_GroupIndex )
{
    float4 pos = oldPosVelo[DTid.x].pos;
    float4 vel = oldPosVelo[DTid.x].velo;
    float3 accel = 0;

    [loop]
    for( uint tile = 0 ; tile < g_numBodies / blocksize ; tile++ )
    {
        sharedPos[GI] = oldPosVelo[tile * blocksize + GI].pos;
        GroupMemoryBarrierWithGroupSync();

        [unroll]
        for( uint counter = 0; counter < blocksize; counter++ )
            Interact( accel, sharedPos[counter], pos );
        GroupMemoryBarrierWithGroupSync();
    }

    vel.xyz += accel.xyz * g_timeStep;
    pos.xyz += vel.xyz * g_timeStep;
    if ( DTid.x < g_numBodies )
    {
        newPosVelo[DTid.x].pos = pos;
        newPosVelo[DTid.x].velo = float4( vel.xyz, length( accel ) );
    }
}

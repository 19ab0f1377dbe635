// DirectX 11 with no dead list: the living are consumed from one buffer and appended to the other.

struct Particle
{
    float3 position;
    float3 velocity;
    float  time;
};

AppendStructuredBuffer<Particle>  NewState     : register( u0 );
ConsumeStructuredBuffer<Particle> CurrentState : register( u1 );

cbuffer SimulationParameters : register( b0 )
{
    row_major matrix g_mWorld : packoffset( c0 );
    float4 RandomVector       : packoffset( c4 );
    float  g_fElapsedTime     : packoffset( c5.x );
};

static const float3 direction[4] =
{
    normalize( float3(  1.0f, 1.0f,  1.0f ) ),
    normalize( float3( -1.0f, 1.0f,  1.0f ) ),
    normalize( float3( -1.0f, 1.0f, -1.0f ) ),
    normalize( float3(  1.0f, 1.0f, -1.0f ) ),
};

Particle Born( uint index )
{
    Particle p;
    p.position = mul( float4( 0, 0, 0, 1 ), g_mWorld ).xyz;
    p.velocity = reflect( direction[index % 4], normalize( RandomVector.xyz + 0.1f ) ) * 5.0f;
    p.time = 0.0f;
    return p;
}

[numthreads( 8, 1, 1 )]
void CSInsert( uint3 GroupThreadID : SV_GroupThreadID )
{
    NewState.Append( Born( GroupThreadID.x ) );
}

[numthreads( 128, 1, 1 )]
void CSUpdate( uint3 DispatchThreadID : SV_DispatchThreadID )
{
    Particle p = CurrentState.Consume();
    p.position += p.velocity * g_fElapsedTime;
    p.time = p.time + g_fElapsedTime;
    if ( p.time < 0.99f )
    {
        NewState.Append( p );
    }
}

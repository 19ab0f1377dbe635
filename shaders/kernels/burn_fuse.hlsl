// Makes a particle that is stuck to a skin die just as burn_away.hlsl cuts its spot away.

#include "include/burn.hlsli"

void spawn(inout Particle p, Context ctx) {
    p.lifetime *= burn_moment(skin_rest_position());
}

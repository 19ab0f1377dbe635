
// A discarded pixel runs on, so that the pixels around it keep their derivatives.
static bool mote_discarded;
#define discard (mote_discarded = true)
#define clip(x) (mote_discarded = any((x) < 0) || mote_discarded)

// A pixel has neighbours, so here this chooses a mip level.
#define tex2D(texture, at) texture.Sample(mote_sampler, (float2)(at))

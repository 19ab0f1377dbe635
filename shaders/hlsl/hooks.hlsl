// The entry point of a hook kernel. glslang puts the initialisers of `static` variables in the
// entry point, so the engine cannot call the hooks directly.

static Particle mote_particle;
static Context mote_context;
static bool mote_spawning;

[numthreads(1, 1, 1)]
void mote_hooks() {
    if (mote_spawning) {
        MOTE_SPAWN(mote_particle, mote_context);
    } else {
        MOTE_UPDATE(mote_particle, mote_context);
    }
}

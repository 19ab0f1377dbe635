// The hooks of a kernel that is translated from HLSL. They call the entry point of hooks.hlsl.

fn spawn(p: ptr<function, Particle>, ctx: Context) {
    call_hook(p, ctx, true);
}

fn update(p: ptr<function, Particle>, ctx: Context) {
    call_hook(p, ctx, false);
}

fn call_hook(p: ptr<function, Particle>, ctx: Context, spawning: bool) {
    g_mote_particle = *p;
    g_mote_context = ctx;
    g_mote_spawning = spawning;
    f_mote_entry();
    *p = g_mote_particle;
}

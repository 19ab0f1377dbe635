// The entry point of a material kernel. glslang puts the initialisers of `static` variables there, and
// leaves out what it does not call. Its two calls are removed after translation.

static Surface mote_surface;
static float4 mote_color;

void mote_shade() {
    mote_discarded = false;
    mote_color = shade(mote_surface);
}

static Vertex mote_vertex;

void mote_displace() {
    displace(mote_vertex);
}

void mote_material() {
    mote_shade();
    mote_displace();
}

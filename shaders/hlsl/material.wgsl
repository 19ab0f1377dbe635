// The functions of a material kernel that is translated from HLSL. They call those of material.hlsl.

fn shade(s: Surface) -> vec4f {
    f_mote_entry();
    g_mote_surface = s;
    f_mote_shade();
    if g_mote_discarded {
        discard;
    }
    return g_mote_color;
}

fn displace(v: ptr<function, Vertex>) {
    f_mote_entry();
    g_mote_vertex = *v;
    f_mote_displace();
    *v = g_mote_vertex;
}

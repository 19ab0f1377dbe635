// Calls the linked material kernels, through `hooks_shade` and `hooks_displace`, which switch on a material's kernel.
//
// Kernels work in world space and with straight alpha. The colour in the edges of their quads is only
// the fade: see `premultiply`.

// For motion vectors, a vertex is displaced again this many seconds later.
const DISPLACE_AHEAD = 0.25 * STEP_SECONDS;

// The `depth_behind` of a pixel with nothing behind it, in metres.
const OPEN_DEPTH = 1e6;

fn unpack_color(packed: vec2u) -> vec4f {
    return vec4(unpack2x16float(packed.x), unpack2x16float(packed.y));
}

// Readies the `host_` functions. Only on a strip does the second edge differ from the header's.
fn begin_material(surface: Surface) {
    host_surface = surface;
    host_is_discarded = false;
    let first = first_material_extra_of(surface.quad);
    var times = header.clocks.xyz;
    var color = unpack_color(header.color_length_emitter.xy);
    var id = header.numbers.z;
    var slots = work[first].xx;
    if uses(surface, FEATURE_STRIP) {
        let near = work[first];
        let far = work[first + 1u];
        let lives = work[first + 3u];
        times += (bitcast<vec3f>(vec3(far.zw, lives.y)) - bitcast<vec3f>(vec3(near.zw, lives.x))) * surface.along;
        id += select(0u, far.y - near.y, surface.along > 0.5);
        slots.y = far.x;
        let far_color = unpack_color(work[first + 2u].zw);
        let change = far_color - unpack_color(work[first + 2u].xy);
        let alpha = color.a + change.a * surface.along;
        // Weighting by alpha mixes them as premultiplied colours are mixed.
        let weight = select(far_color.a * surface.along / max(alpha, 1e-9), surface.along, alpha <= 0.0 || host_is_premultiplied());
        color = vec4(color.rgb + change.rgb * weight, alpha);
    }
    host_inputs = MaterialInputs(slots, id, header.color_length_emitter.w, times.x, times.y, times.z, color);
}

fn direction_in_world(view: vec3f) -> vec3f {
    return (vec4(view, 0.0) * params.world_to_view).xyz;
}

fn point_in_world(view: vec3f) -> vec3f {
    return direction_in_world(view - params.world_to_view[3].xyz) + view_origin();
}

// A mesh's origin, a sprite's or decal's middle, or the middle of a strip's width.
fn center_in_world(surface: Surface) -> vec3f {
    let edges = &quads[surface.quad].edges;
    let along = select(0.5, surface.along, uses(surface, FEATURE_STRIP));
    return point_in_world(mix(edges[0].middle, edges[1].middle, select(along, 0.0, uses(surface, FEATURE_MESH | FEATURE_DECAL))));
}

// `standard_color`, with straight alpha and no fade.
fn look_color(surface: Surface, look: LookSample, vertex_color: vec4f) -> vec4f {
    let coverage = vertex_color.a * look.coverage;
    let factor = vec4(vertex_color.rgb * select(1.0, coverage, host_is_premultiplied()), coverage);
    return host_inputs.color * straight_texel(surface, look.texel) * factor;
}

fn kernel_surface(surface: Surface, look: LookSample, bump: Bump) -> hook_Surface {
    var s: hook_Surface;
    s.vertex_color = select(vec4(1.0), surface.vertex_color, uses(surface, FEATURE_MESH));
    s.color = look_color(surface, look, s.vertex_color);
    s.depth_behind = OPEN_DEPTH;
    if uses(surface, FEATURE_DEPTH_BEHIND) && params.has_depth != 0u {
        s.depth_behind = clamp(depth_behind(surface), 0.0, OPEN_DEPTH);
    }
    s.uv = surface.uv;
    s.position = point_in_world(surface.position);
    s.normal = direction_in_world(direction_or(surface.normal, vec3(0.0, 0.0, 1.0)));
    s.to_camera = direction_in_world(toward_camera(surface.position));
    s.age = host_inputs.age;
    s.lifetime = host_inputs.lifetime;
    s.id = host_inputs.id;
    s.time = header.clocks.w;
    s.life = host_inputs.life;
    s.particle_color = host_inputs.color;
    s.shading_normal = direction_in_world(shading_normal(surface, bump));
    s.center = center_in_world(surface);
    s.screen_uv = (vec2f(surface.pixel) + 0.5) / params.target_size;
    s.rest_position = surface.rest_position;
    return s;
}

fn surface_color(surface: Surface, uvs: vec4f, bump: Bump) -> vec4f {
    var look: LookSample;
    if !uses(surface, FEATURE_KERNEL) || uses(surface, FEATURE_READS_COLOR) {
        look = sample_look(surface, uvs);
    }
    if !uses(surface, FEATURE_KERNEL) {
        return standard_color(surface, look);
    }
    begin_material(surface);
    let shaded = hooks_shade(header.numbers.y, kernel_surface(surface, look, bump));
    // A pixel with no number would spread over the whole image through the bloom.
    let is_positive = bitcast<vec4u>(shaded) <= vec4(0x7f800000u);
    let color = min(select(vec4(0.0), shaded, is_positive), vec4(vec3(LARGEST_HALF), 1.0));
    let is_additive = materials[surface.material].blend == BLEND_ADDITIVE && SHOW == SHOW_COLOR;
    let light = color.rgb * select(color.a, 1.0, host_is_premultiplied());
    return vec4(light, select(color.a, 0.0, is_additive)) * select(surface.color.a, 0.0, host_is_discarded);
}

fn displaced(quad: u32, features: u32, end: u32, vertex: Vertex) -> Vertex {
    load_header(quad, features);
    if !has(features, FEATURE_DISPLACE) {
        return vertex;
    }
    var surface: Surface;
    surface.quad = quad;
    surface.material = quads[quad].material_and_sharpness & MATERIAL_MASK;
    surface.features = features;
    surface.state = quads[quad].state;
    surface.sharpness = vec2(1.0);
    surface.along = f32(end);
    begin_material(surface);

    var v: hook_Vertex;
    v.position = point_in_world(vertex.position);
    v.normal = direction_in_world(vertex.normal);
    v.uv = vertex.coordinates.xy;
    v.vertex_color = vertex.color;
    if has(features, FEATURE_STRIP) {
        v.uv.y = saturate(0.5 + 0.5 * vertex.coordinates.y / max(vertex.coordinates.z, 1e-9));
        v.vertex_color = vec4(1.0);
    }
    v.age = host_inputs.age;
    v.lifetime = host_inputs.lifetime;
    v.id = host_inputs.id;
    v.time = header.clocks.w;
    v.life = host_inputs.life;
    v.center = center_in_world(surface);

    var moved = vertex;
    var first_offset: vec3f;
    // A loop, so that the kernels are inlined once.
    for (var nth = 0u; nth <= u32(SHOW == SHOW_MOTION); nth++) {
        var own = v;
        let clocks = header.clocks;
        if nth == 1u {
            own = vertex_ahead(quad, features, vertex.weights, v);
        }
        let before = own.position;
        hooks_displace(header.numbers.y, &own);
        header.clocks = clocks;
        // Adding only the change keeps the precision that the view's own origin gives.
        let offset = direction_in_view(own.position - before);
        if nth == 0u {
            first_offset = offset;
            moved.position += offset;
            moved.normal = direction_in_view(own.normal);
        } else {
            moved.added_velocity += (offset - first_offset) / DISPLACE_AHEAD;
        }
    }
    return moved;
}

// A kernel's vertex `DISPLACE_AHEAD` later. It also moves on the clocks that the `host_` functions read.
fn vertex_ahead(quad: u32, features: u32, weights: vec4f, v: hook_Vertex) -> hook_Vertex {
    let center_weights = weights * select(vec4(1.0, 0.0, 0.0, 0.0), vec4(1.0, 0.0, 1.0, 0.0), has(features, FEATURE_STRIP));
    // The life of a held particle stands still, and so falls behind its age.
    let is_held = abs(v.life * v.lifetime - v.age) > 1e-3 * v.lifetime;
    var ahead = v;
    ahead.position += direction_in_world(vertex_velocity(quad, weights)) * DISPLACE_AHEAD;
    ahead.center += direction_in_world(vertex_velocity(quad, center_weights)) * DISPLACE_AHEAD;
    ahead.age += DISPLACE_AHEAD;
    ahead.life += select(DISPLACE_AHEAD / max(v.lifetime, 1e-9), 0.0, is_held);
    ahead.time += DISPLACE_AHEAD;
    host_inputs.age = ahead.age;
    host_inputs.life = ahead.life;
    header.clocks.w = ahead.time;
    return ahead;
}

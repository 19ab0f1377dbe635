// Places the corners of sprites, strips and meshes, and hands their material to `material.wgsl`.

// Each level of detail adds to the one before, and draws what that one can exactly as it does.
const DETAIL_SHADED = 2u;
const DETAIL_FULL = 3u;
override DETAIL: u32;

// A surface's flags are its look's, then its sharpness from bit 17, then these.
const SHARPNESS_SHIFT = 3u;
const IS_STRIP = 1u << 29u;
const IS_MESH = 1u << 30u;
const IS_FLAT = 1u << 31u;

struct Surface {
    @builtin(position) clip: vec4f,
    // In a view of motion or of geometry, it carries that in place of the colour.
    @location(0) color: vec4f,
    // The texture coordinate with its v multiplied by z, so that a tapering strip's picture does
    // not kink along its diagonal.
    @location(1) place: vec3f,
    @location(2) position_and_erosion: vec4f,
    @location(3) normal_and_light: vec4f,
    @location(4) @interpolate(flat) flags: u32,
    // The origins of this frame's cell and the next one's; then the cell's size, layer and top level.
    @location(5) @interpolate(flat) texture_cells: vec4f,
    @location(6) @interpolate(flat) texture_sheet: vec4f,
    @location(7) @interpolate(flat) normal_cells: vec4f,
    @location(8) @interpolate(flat) normal_sheet: vec4f,
    @location(9) @interpolate(flat) noise_origin_and_scroll: vec4f,
    @location(10) @interpolate(flat) noise_sheet: vec4f,
    // The scroll, the fade into the next frame, and the strength of the motion vectors.
    @location(11) @interpolate(flat) scroll_and_fade: vec4f,
    // The soft edge, translucency, erosion's softness and the blend's amount.
    @location(12) @interpolate(flat) settings: vec4f,
    @location(13) @interpolate(flat) motion_cells: vec4f,
    @location(14) @interpolate(flat) motion_sheet: vec4f,
}

struct Corner {
    position: vec3f,
    normal: vec3f,
    place: vec3f,
    // Each is 0 along one side of the quad or triangle.
    from_sides: vec4f,
}

fn quad_corner(quad: u32, form: u32, end: u32, side: f32) -> Corner {
    let edge = quads[quad].edges[end];
    let position = edge.middle + edge.half_width * (side * 2.0 - 1.0);
    let lengthwise = quads[quad].edges[1].middle - quads[quad].edges[0].middle;
    let normal = direction_or(cross(edge.half_width, lengthwise), vec3(0.0, 0.0, 1.0));
    let from_sides = vec4(side, 1.0 - side, f32(end), 1.0 - f32(end));
    if form >= FORM_RIBBON {
        let width = max(length(edge.half_width), 1e-9);
        return Corner(position, normal, vec3(quads[quad].along[end], side * width, width), from_sides);
    }
    return Corner(position, normal, vec3(side, 1.0 - f32(end), 1.0), from_sides);
}

// Triangles past the model's last collapse to a point.
fn mesh_corner(quad: u32, look: u32, corner: u32) -> Corner {
    let edges = quads[quad].edges;
    let axes = mat3x3(edges[0].half_width, edges[1].middle, edges[1].half_width);
    let vertex = min(u32(quads[quad].along.x) * 3u + corner, looks[look].triangles * 3u - 1u);
    let position = table_at(looks[look].first_vertex + vertex * 2u);
    let normal = table_at(looks[look].first_vertex + vertex * 2u + 1u);
    let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let facing = direction_or(cofactors * normal.xyz / max(dot(axes[0], axes[0]), 1e-30), vec3(0.0, 0.0, 1.0));
    let from_sides = vec4f(vec4(vertex % 3u) == vec4(0u, 1u, 2u, 2u));
    return Corner(edges[0].middle + axes * position.xyz, facing, vec3(position.w, normal.w, 1.0), from_sides);
}

fn look_of(quad: u32) -> u32 {
    return quads[quad].look_and_sharpness & LOOK_MASK;
}

// In views a second, right and down. `with_motion` in `gather.wgsl` has filled the quad in.
fn screen_velocity(quad: u32, middle_velocity: vec3f, corner: Corner) -> vec2f {
    let growth_and_spin = unpack2x16float(quads[quad].light);
    let offset = corner.position - (quads[quad].edges[0].middle + quads[quad].edges[1].middle) * 0.5;
    let velocity = middle_velocity + offset * growth_and_spin.x + cross(corner.normal, offset) * growth_and_spin.y;
    let clip = job.projection * vec4(corner.position, 1.0);
    let change = job.projection * vec4(velocity, 0.0);
    let w = max(clip.w, 1e-6);
    return (change.xy - clip.xy * (change.w / w)) * vec2(0.5, -0.5) / w;
}

fn surface_at(quad: u32, end: u32, corner: Corner) -> Surface {
    let look = &looks[look_of(quad)];
    let frames = frame_pair(look_of(quad), quads[quad].frame);
    var out: Surface;
    out.clip = job.projection * vec4(corner.position, 1.0);
    out.color = color_of(quads[quad].edges[end]);
    out.place = corner.place;
    out.flags = (look.flags & ~SPLATS)
        | ((quads[quad].look_and_sharpness & ~LOOK_MASK) >> SHARPNESS_SHIFT)
        | select(0u, IS_STRIP, look.form == FORM_RIBBON || look.form == FORM_TRAIL)
        | select(0u, IS_MESH, look.form == FORM_MESH)
        | select(0u, IS_FLAT, look.form == FORM_FLAT || look.form == FORM_SURFACE);
    out.texture_cells = cells_of(look.texture, look.columns, frames);
    out.texture_sheet = sizes_of(look.texture);
    out.scroll_and_fade = vec4(unpack2x16unorm(quads[quad].scroll), fract(quads[quad].frame), look.motion_strength);
    if DETAIL >= DETAIL_SHADED {
        out.position_and_erosion = vec4(corner.position, unpack2x16unorm(quads[quad].erosion)[end]);
        out.normal_and_light = vec4(corner.normal, unpack2x16unorm(quads[quad].light)[end]);
        out.settings = vec4(look.soft_edge * job.has_depth, look.translucency, look.erosion_softness, look.blend_amount);
    }
    if DETAIL >= DETAIL_FULL {
        out.normal_cells = cells_of(look.normal_map, look.columns, frames);
        out.normal_sheet = sizes_of(look.normal_map);
        out.noise_origin_and_scroll = vec4(look.noise.origin, unpack2x16unorm(quads[quad].noise_scroll));
        out.noise_sheet = sizes_of(look.noise);
        out.motion_cells = cells_of(look.motion, look.columns, frames);
        out.motion_sheet = sizes_of(look.motion);
        if job.show == SHOW_MOTION {
            out.color = vec4(screen_velocity(quad, out.color.xyz, corner), 0.0, out.color.a);
        } else if job.show == SHOW_OVERDRAW || job.show == SHOW_WIREFRAME {
            out.color = corner.from_sides;
        }
    }
    return out;
}

@vertex
fn place_quad(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Surface {
    let quad = instance * QUADS_PER_INSTANCE + vertex / 4u;
    let look = look_of(quad);
    let form = looks[look].form;
    let end = (vertex >> 1u) & 1u;
    if DETAIL >= DETAIL_SHADED && form == FORM_MESH {
        return surface_at(quad, end, mesh_corner(quad, look, min(vertex % 4u, 2u)));
    }
    return surface_at(quad, end, quad_corner(quad, form, end, f32(vertex & 1u)));
}

@vertex
fn place_mesh(@builtin(vertex_index) vertex: u32) -> Surface {
    let quad = vertex / (SOLID_TRIANGLES * 3u);
    return surface_at(quad, 0u, mesh_corner(quad, look_of(quad), vertex % (SOLID_TRIANGLES * 3u)));
}

// Where in its emitter's shape a particle is born, and which way it heads.

const SHAPE_POINT = 0u;
const SHAPE_BALL = 1u;
const SHAPE_CONE = 2u;
const SHAPE_BOX = 3u;
const SHAPE_RING = 4u;
const SHAPE_TORUS = 5u;
const SHAPE_MESH = 6u;
// path.wgsl places these two.
const SHAPE_SEGMENT = 16u;
const SHAPE_PATH = 17u;
/// actor_births.wgsl places these births.
const SHAPE_SKIN = 18u;

const FULL_TURN = 6.283185307;

struct Placement {
    position: vec3f,
    heading: vec3f,
}

/// A point of the unit circle on the XZ plane, turning about +Y from +X.
fn around_y(turns: f32) -> vec3f {
    // GPUs' sines are only roughly of unit length together.
    return normalize(vec3f(cos(turns * FULL_TURN), 0.0, -sin(turns * FULL_TURN)));
}

/// Evenly over the top of the unit sphere, down to `drop` below its pole.
fn heading_in_cap(drop: f32, random: vec2f) -> vec3f {
    let below = drop * random.x;
    return around_y(random.y) * sqrt(max(below * (2.0 - below), 0.0)) + vec3f(0.0, 1.0 - below, 0.0);
}

fn place_in_box(size: vec3f, scale: vec3f, on_surface: bool, random: vec4f) -> vec3f {
    var unit = random.xyz - 0.5;
    if on_surface {
        let areas = size.yzx * size.zxy * abs(scale.yzx * scale.zxy);
        let pick = random.w * (areas.x + areas.y + areas.z);
        let past = vec2(pick >= areas.x, pick >= areas.x + areas.y);
        let axis = vec3(!past.x, past.x && !past.y, past.y);
        unit = select(unit, select(vec3f(-0.5), vec3f(0.5), unit >= vec3f(0.0)), axis);
    }
    return unit * size;
}

fn place_in_torus(radius: f32, tube: f32, on_surface: bool, random: vec4f) -> Placement {
    var section = around_y(random.x).xz;
    let depth = tube * select(sqrt(random.y), 1.0, on_surface);
    // The outer side of the tube is the roomier, so some points of the inner side cross over.
    if random.z * 2.0 * radius > radius + section.x * depth {
        section.x = -section.x;
    }
    let outward = around_y(random.w);
    let heading = outward * section.x + vec3f(0.0, section.y, 0.0);
    return Placement(outward * radius + heading * depth, heading);
}

/// The heap has (the number of triangles, their address), and then, four in a row, each triangle's
/// share of the area together with all before it.
fn place_on_mesh(mesh: u32, random: vec3f) -> Placement {
    let triangles = heap[mesh].x;
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(triangles); stride > 0u; stride >>= 1u) {
        let last = found + stride - 1u;
        if last + 1u < triangles && heap_values(mesh + 1u + last / 4u)[last % 4u] <= random.z {
            found = last + 1u;
        }
    }
    let first = heap[mesh].y + found * 3u;
    let corner = heap_values(first).xyz;
    let edges = mat2x3f(heap_values(first + 1u).xyz - corner, heap_values(first + 2u).xyz - corner);
    let weights = select(random.xy, 1.0 - random.xy, random.x + random.y > 1.0);
    return Placement(corner + edges * weights, cross(edges[0], edges[1]));
}

/// Stretching grows some triangles more than others, so a pick is kept by how much its own has grown.
fn place_on_stretched_mesh(mesh: u32, scale: vec3f, key: u32) -> Placement {
    // An area, as a vector along the normal, stretches by these.
    let growth = scale.yzx * scale.zxy * select(1.0, -1.0, scale.x * scale.y * scale.z < 0.0);
    let max_growth = max(abs(growth.x), max(abs(growth.y), abs(growth.z)));
    var placement: Placement;
    for (var attempt = 0u; attempt < 32u; attempt++) {
        let random = shape_random(hash_u32(key + attempt));
        placement = place_on_mesh(mesh, random.xyz);
        let normal = direction_or(placement.heading, vec3f(0.0, 1.0, 0.0));
        placement.heading = direction_or(normal * growth, normal);
        if random.w * max_growth <= length(normal * growth) {
            break;
        }
    }
    return placement;
}

fn shape_random(key: u32) -> vec4f {
    return vec4f(
        keyed_random(key, CHANNEL_SHAPE),
        keyed_random(key, CHANNEL_SHAPE + 1u),
        keyed_random(key, CHANNEL_SHAPE + 2u),
        keyed_random(key, CHANNEL_SHAPE + 3u),
    );
}

fn place_in_shape(emitter: u32, key: u32) -> Placement {
    let settings = &emitters[emitter].settings;
    let random = shape_random(key);
    let size = settings.shape_size;
    let scale = settings.shape_scale;
    let on_surface = (settings.flags & SETTINGS_SURFACE_ONLY) != 0u;
    if EXTENDED && (settings.shape == SHAPE_SEGMENT || settings.shape == SHAPE_PATH) {
        return place_along_line(emitter, random);
    }
    var placement = Placement(vec3f(0.0), vec3f(0.0, 1.0, 0.0));
    switch settings.shape {
        case SHAPE_POINT, SHAPE_SKIN: {
            placement.heading = heading_in_cap(2.0, random.xy);
        }
        // (radius, drop of the cap)
        case SHAPE_BALL: {
            placement.heading = heading_in_cap(size.y, random.xy);
            let depth = select(pow(max(random.z, 1e-12), 1.0 / 3.0), 1.0, on_surface);
            placement.position = placement.heading * (size.x * depth);
        }
        // (radius, drop of the cap)
        case SHAPE_CONE: {
            placement.heading = heading_in_cap(size.y, random.xy);
            placement.position = around_y(random.w) * (size.x * sqrt(random.z));
        }
        case SHAPE_BOX: {
            placement.position = place_in_box(size.xyz, scale, on_surface, random);
        }
        // (radius, width, arc in degrees)
        case SHAPE_RING: {
            let radii = max(size.x + vec2f(-0.5, 0.5) * size.y, vec2f(0.0));
            placement.heading = around_y(random.x * (size.z / 360.0));
            placement.position = placement.heading * sqrt(mix(radii.x * radii.x, radii.y * radii.y, random.y));
        }
        // (radius, tube radius)
        case SHAPE_TORUS: {
            placement = place_in_torus(size.x, size.y, on_surface, random);
        }
        case SHAPE_MESH, default: {
            if EXTENDED {
                placement = place_on_stretched_mesh(settings.shape_mesh, scale, key);
            }
        }
    }
    placement.position *= scale;
    // A mirrored shape has mirrored headings. A mesh's normals have already been transformed.
    placement.heading *= select(vec3f(1.0), vec3f(-1.0), (scale < vec3f(0.0)) & vec3(settings.shape != SHAPE_MESH));
    return placement;
}

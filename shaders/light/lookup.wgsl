// Sums the lights and the shadows of grid.wgsl at a point.

// Walks the sources of one cluster, in the order of their indices.
struct ClusterWalk {
    rows: vec3u,
    next_column: u32,
    columns: u32,
    // The bits that are still to be visited, and the index of the first bit of `words.x`.
    words: vec4u,
    first: u32,
}

const NO_SOURCE = 0xffffffffu;

fn source_count(section: u32) -> u32 {
    return textureLoad(light_grid, count_texel(section), 0).x;
}

// The rows of the three slabs that hold a point.
fn cluster_rows(section: u32, position: vec3f) -> vec3u {
    return slabs_at(position) + vec3(0u, 1u, 2u) * AXIS_SLABS + section * SECTION_ROWS;
}

fn cluster_mask(rows: vec3u, column: u32) -> vec4u {
    return textureLoad(light_grid, vec2(column, rows.x), 0) & textureLoad(light_grid, vec2(column, rows.y), 0) & textureLoad(light_grid, vec2(column, rows.z), 0);
}

fn walk_cluster(section: u32, position: vec3f) -> ClusterWalk {
    return ClusterWalk(cluster_rows(section, position), 0u, (source_count(section) + MASK_BITS - 1u) / MASK_BITS, vec4(0u), 0u);
}

fn next_source(walk: ptr<function, ClusterWalk>) -> u32 {
    while walk.words.x == 0u {
        if any(walk.words != vec4(0u)) {
            walk.words = vec4(walk.words.yzw, 0u);
            walk.first += 32u;
        } else if walk.next_column < walk.columns {
            walk.words = cluster_mask(walk.rows, walk.next_column);
            walk.first = walk.next_column * MASK_BITS;
            walk.next_column += 1u;
        } else {
            return NO_SOURCE;
        }
    }
    let bit = firstTrailingBit(walk.words.x);
    walk.words.x &= walk.words.x - 1u;
    return walk.first + bit;
}

fn load_source(section: u32, index: u32) -> LightSource {
    let texel = source_texel(section, index);
    let place = bitcast<vec4f>(textureLoad(light_grid, texel, 0));
    let light = bitcast<vec4f>(textureLoad(light_grid, texel + vec2(1u, 0u), 0));
    return LightSource(place.xyz, place.w, light.xyz, light.w);
}

struct PointLighting {
    // What a white surface would give back if it faced every light.
    total: vec3f,
    // The mean of the unit vectors toward the lights, by their brightness. It is shorter the more they disagree.
    direction: vec3f,
    // What a white surface with the given normal gives back.
    diffuse: vec3f,
    // The mean of one over the lights' distances, by their brightness.
    nearness: f32,
}

// The inverse square of a distance, levelled off within the light's radius and faded out at its range.
fn light_falloff(source: LightSource, squared_distance: f32, blur: f32) -> f32 {
    let reach = squared_distance / (source.range * source.range);
    let window = saturate(1.0 - reach * reach * reach);
    let radius = max(source.radius, blur);
    return window * window * inverseSqrt(squared_distance * squared_distance + radius * radius * radius * radius + 1e-12);
}

// Adds to all but `diffuse`, and returns the light and the unit vector toward it. It counts as at least `blur` metres in radius.
fn add_point_light(sum: ptr<function, PointLighting>, source: LightSource, position: vec3f, blur: f32) -> mat2x3f {
    let offset = source.position - position;
    let squared = dot(offset, offset);
    let light = source.color * light_falloff(source, squared, blur);
    let inverse_distance = inverseSqrt(squared + 1e-12);
    let weight = inverse_distance * luminance_of(light);
    sum.total += light;
    sum.direction += offset * weight;
    sum.nearness += weight;
    return mat2x3(light, offset * inverse_distance);
}

// Turns the sums of `add_point_light` into means.
fn averaged_lighting(sum: PointLighting) -> PointLighting {
    let brightness = max(luminance_of(sum.total), 1e-20);
    return PointLighting(sum.total, sum.direction / brightness, sum.diffuse, sum.nearness / brightness);
}

// `wrap` lets light reach around the surface.
fn sum_point_lights(position: vec3f, normal: vec3f, wrap: f32) -> PointLighting {
    var sum: PointLighting;
    var walk = walk_cluster(SECTION_LIGHTS, position);
    for (var index = next_source(&walk); index != NO_SOURCE; index = next_source(&walk)) {
        let added = add_point_light(&sum, load_source(SECTION_LIGHTS, index), position, 0.0);
        sum.diffuse += added[0] * max(dot(normal, added[1]) + wrap, 0.0);
    }
    sum.diffuse /= 1.0 + wrap;
    return averaged_lighting(sum);
}

// A caster's optical depth from a point in sun space toward the sun. Its density falls as 1 - r².
fn caster_depth(caster: LightSource, point: vec3f) -> f32 {
    let local = (point - caster.position) / caster.range;
    let squared = saturate(1.0 - dot(local.xy, local.xy));
    let half_chord = sqrt(squared);
    let entry = clamp(local.z, -half_chord, half_chord);
    return caster.color.x * (squared * (0.5 * half_chord - 0.75 * entry) + 0.25 * entry * entry * entry);
}

// The share of sunlight that reaches a point past the casters.
fn caster_transmittance(position: vec3f, to_sun: vec3f) -> f32 {
    let point = in_sun_space(position, to_sun);
    var optical_depth = 0.0;
    var walk = walk_cluster(SECTION_CASTERS, point);
    for (var index = next_source(&walk); index != NO_SOURCE; index = next_source(&walk)) {
        optical_depth += caster_depth(load_source(SECTION_CASTERS, index), point);
    }
    return exp(-optical_depth);
}

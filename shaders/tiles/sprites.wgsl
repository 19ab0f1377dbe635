// Rasterises sprites. A sprite is a flat parallelogram, so one matrix takes a pixel to its point on it.

// A quad as a tile keeps it in workgroup memory. One with corners fills in only its three numbers.
struct TileQuad {
    // Each is dotted with (x, y, 1), for a pixel within the workgroup. The first two results over the third
    // run from -1 to 1 across the sprite, rightward and upward.
    to_right: vec3f,
    red_green: u32,
    to_up: vec3f,
    blue_alpha: u32,
    to_divisor: vec3f,
    material_and_sharpness: u32,
    // In view space.
    center: vec3f,
    features: u32,
    right: vec3f,
    inverse_right_length: f32,
    up: vec3f,
    inverse_up_length: f32,
    // On the side that is seen. `facing` is -1 if that is the back.
    seen_normal: vec3f,
    index: u32,
    state: MaterialState,
    facing: f32,
}

// `origin` is the centre of the workgroup's first pixel.
fn tile_quad(index: u32, origin: vec2f) -> TileQuad {
    let quad = quads[index];
    var out: TileQuad;
    out.index = index;
    out.material_and_sharpness = quad.material_and_sharpness;
    out.features = features_of(index);
    out.red_green = quad.edges[0].red_green;
    out.blue_alpha = quad.edges[0].blue_alpha;
    out.state = quad.state;
    out.right = quad.edges[0].half_width;
    out.up = (quad.edges[1].middle - quad.edges[0].middle) * 0.5;
    out.center = quad.edges[0].middle + out.up;

    let right = from_tile(vec4(out.right, 0.0), origin);
    let up = from_tile(vec4(out.up, 0.0), origin);
    let center = from_tile(vec4(out.center, 1.0), origin);
    // Pixels run down, so the determinant is negative for a sprite that is seen from its front.
    out.facing = -sign(dot(right, cross(up, center)));
    out.to_right = cross(center, up) * out.facing;
    out.to_up = cross(right, center) * out.facing;
    out.to_divisor = cross(up, right) * out.facing;
    if has(FEATURES, FEATURE_LIGHT) {
        out.inverse_right_length = inverseSqrt(max(dot(out.right, out.right), 1e-30));
        out.inverse_up_length = inverseSqrt(max(dot(out.up, out.up), 1e-30));
        out.seen_normal = direction_or(cross(out.right, out.up), vec3(0.0, 0.0, 1.0)) * out.facing;
    }
    return out;
}

fn from_tile(view: vec4f, origin: vec2f) -> vec3f {
    let at = homogeneous_pixel(params.projection * view);
    return vec3(at.xy - origin * at.z, at.z);
}

// Whether a linear function of (x, y, 1) is negative at all the workgroup's pixels.
fn excludes_tile(plane: vec3f) -> bool {
    return plane.z + f32(GROUP_PIXELS - 1u) * (max(plane.x, 0.0) + max(plane.y, 0.0)) < 0.0;
}

fn sprite_misses_tile(sprite: TileQuad) -> bool {
    let divisor = sprite.to_divisor * 1.0001;
    return excludes_tile(divisor + sprite.to_right) || excludes_tile(divisor - sprite.to_right) || excludes_tile(divisor + sprite.to_up) || excludes_tile(divisor - sprite.to_up);
}

// Where a pixel is on a sprite, from -1 to 1, and how its UV changes there.
struct SpritePoint {
    at: vec2f,
    gradients: UvGradients,
}

const TO_UV = vec2(0.5, -0.5);

fn sprite_point(sprite: TileQuad, within: vec2f, divisor: f32) -> SpritePoint {
    let scale = 1.0 / divisor;
    let at = vec2(dot(sprite.to_right.xy, within) + sprite.to_right.z, dot(sprite.to_up.xy, within) + sprite.to_up.z) * scale;
    let ddx = (vec2(sprite.to_right.x, sprite.to_up.x) - at * sprite.to_divisor.x) * scale;
    let ddy = (vec2(sprite.to_right.y, sprite.to_up.y) - at * sprite.to_divisor.y) * scale;
    return SpritePoint(at, UvGradients(ddx * TO_UV, ddy * TO_UV));
}

// The constants are taken at the centre of the workgroup's pixels. If that is past the sprite's horizon, they are taken short of it.
fn sprite_constants(sprite: TileQuad) -> QuadConstants {
    let center = vec2(0.5 * f32(GROUP_PIXELS - 1u));
    let slopes = sprite.to_divisor.xy;
    let divisor = max(dot(slopes, center) + sprite.to_divisor.z, abs(slopes.x) + abs(slopes.y));
    var surface: Surface;
    surface.material = sprite.material_and_sharpness & MATERIAL_MASK;
    surface.features = sprite.features;
    surface.state = sprite.state;
    surface.gradients = sprite_point(sprite, center, divisor).gradients;
    return quad_constants(surface);
}

// One pixel of one quad.
struct Sample {
    surface: Surface,
    // False where the surface is extrapolated past the quad's edge.
    is_covered: bool,
}

// `within` is the pixel's place in its workgroup.
fn sprite_sample(sprite: TileQuad, within: vec2f, pixel: vec2u) -> Sample {
    let divisor = dot(sprite.to_divisor.xy, within) + sprite.to_divisor.z;
    let point = sprite_point(sprite, within, divisor);
    let at = point.at;

    var surface: Surface;
    surface.quad = sprite.index;
    surface.material = sprite.material_and_sharpness & MATERIAL_MASK;
    surface.features = sprite.features;
    surface.state = sprite.state;
    surface.sharpness = unpack_sharpness(sprite.material_and_sharpness);
    surface.along = at.y * 0.5 + 0.5;
    surface.color = vec4(unpack2x16float(sprite.red_green), unpack2x16float(sprite.blue_alpha));
    surface.uv = at * TO_UV + 0.5;
    surface.gradients = point.gradients;
    surface.position = sprite.center + sprite.right * at.x + sprite.up * at.y;
    surface.normal = sprite.seen_normal * sprite.facing;
    surface.tangent_frame = mat3x3(sprite.right * sprite.inverse_right_length, sprite.up * sprite.inverse_up_length, sprite.seen_normal);
    surface.pixel = pixel;
    // As in a rasteriser, an upright sprite has the pixels on its top and left edges.
    let corner = at * vec2(1.0, -1.0) + 1e-6;
    return Sample(surface, divisor > 0.0 && all(corner >= vec2(-1.0)) && all(corner < vec2(1.0)));
}

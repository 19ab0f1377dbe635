// Builds the quad of a sprite.

// A sprite that lies on a surface is moved this fraction of the way to the camera. That prevents
// z-fighting and leaves its projection unchanged.
const DEPTH_BIAS = 0.002;

// A sprite's unit right and up in view space, before it is rotated.
fn sprite_axes(drawable: Drawable, particle: DrawnParticle, to_camera: vec3f) -> mat2x3f {
    let form = materials[drawable.material].form;
    let axis = materials[drawable.material].axis;
    if form == FORM_FLAT {
        let basis = basis_from_up(axis);
        return mat2x3(direction_in_view(rotate_by(drawable.rotation, basis[0])), direction_in_view(rotate_by(drawable.rotation, -basis[2])));
    }
    if form == FORM_SURFACE {
        let basis = basis_from_up(particle_normal(particle.slot));
        return mat2x3(direction_in_view(basis[0]), direction_in_view(-basis[2]));
    }
    if form == FORM_AXIS {
        let up = direction_in_view(rotate_by(drawable.rotation, axis));
        return mat2x3(direction_or(cross(up, to_camera), vec3(1.0, 0.0, 0.0)), up);
    }
    if form == FORM_STRETCHED {
        let right = direction_or(cross(direction_in_view(particle.heading), to_camera), vec3(1.0, 0.0, 0.0));
        return mat2x3(right, cross(to_camera, right));
    }
    return mat2x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0);
}

// A small untextured sprite shows only the bright middle of `soft_profile`. This factor keeps its
// total light: the whole profile's mean over the mean of the part shown. The last term of that mean
// approximates the corners outside the circle, to within a hundredth.
fn dot_brightness(sharpness: vec2f) -> f32 {
    const PROFILE_MEAN = 0.2618;
    let squares = sharpness * sharpness;
    let sum = squares.x + squares.y;
    let outside = max(sum - 1.0, 0.0);
    let mean = 1.0 - sum * (2.0 / 3.0) + dot(squares, squares) / 5.0 + squares.x * squares.y * (2.0 / 9.0) - 0.0271 * outside * outside * outside;
    return PROFILE_MEAN / mean;
}

fn sprite_primitive(drawable: Drawable, particle: DrawnParticle) -> Primitive {
    let material = &materials[drawable.material];
    let form = material.form;
    let position = point_in_view(particle.position);
    let axes = sprite_axes(drawable, particle, toward_camera(position));

    let pixel = pixel_size_at(position);
    let width = particle_size(drawable, particle);
    var signed_size = vec2(width, abs(width) * material.aspect);
    var tilted = axes;
    if has_local_transform(drawable) {
        let local = local_transform(drawable, particle);
        let basis = mat3x3(axes[0], axes[1], cross(axes[0], axes[1])) * local.rotation;
        signed_size *= local.scale.xy;
        tilted = mat2x3(basis[0], basis[1]);
    }
    let size = abs(signed_size);
    let drawn_size = max(size, vec2(pixel * material.min_pixels));
    // A negative size mirrors the sprite left to right, and a negative aspect top to bottom.
    let half_size = drawn_size * select(vec2(0.5), vec2(-0.5), signed_size < vec2(0.0));
    let angle = particle_angle(drawable, particle);
    let turn = vec2(cos(angle), sin(angle));
    var right = tilted * turn * half_size.x;
    var up = tilted * vec2(-turn.y, turn.x) * half_size.y;
    var center = position - 2.0 * (right * material.pivot.x + up * material.pivot.y);

    // A streak reaches back along the velocity, never past the particle's birth. Each side of the
    // sprite is stretched in proportion to how far it points that way.
    let streak = direction_in_view(particle.velocity) * select(0.0, min(material.seconds, particle.age), form == FORM_STRETCHED);
    let alignment = vec2(dot(right, axes[1]), dot(up, axes[1]));
    let weights = alignment / max(abs(alignment.x) + abs(alignment.y), 1e-20);
    right += streak * (0.5 * weights.x);
    up += streak * (0.5 * weights.y);
    center -= streak * 0.5;
    let stretch = abs(weights * dot(streak, axes[1]));
    let coverage = (size + stretch) / max(drawn_size + stretch, vec2(1e-20));

    if form == FORM_FLAT || form == FORM_SURFACE {
        let nearer = 1.0 - DEPTH_BIAS * params.perspective;
        center = center * nearer + vec3(0.0, 0.0, pixel * (1.0 - params.perspective));
        right *= nearer;
        up *= nearer;
    }

    var quad: Quad;
    quad.material_and_sharpness = pack_material_and_sharpness(drawable.material, (drawn_size + stretch) / pixel);
    quad.state = particle_material_state(drawable.material, particle);
    let is_dot = !has(material.features, FEATURE_TEXTURE | FEATURE_SIX_WAY) && material.blend != BLEND_CUTOUT;
    let brightness = select(1.0, dot_brightness(unpack_sharpness(quad.material_and_sharpness)), is_dot);
    let color = premultiply(drawable.material, particle_color(drawable, particle), position, coverage.x * coverage.y * brightness);
    quad.edges = array(make_edge(center - up, right, color), make_edge(center + up, right, color));
    let visible = particle.alive && all(size > vec2(0.0)) && any(color > vec4(0.0));
    return Primitive(quad, visible, center, length(right) + length(up), position.z);
}

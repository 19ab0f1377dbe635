// A particle as one quad.

// A sprite that lies on a surface comes this share of the way to the eye, which leaves its picture
// as it is and keeps the surface from fighting it for depth.
const LIFT = 0.002;

// The unit right and up of a sprite before it is turned.
fn sprite_axes(drawable: Drawable, particle: Shown, to_eye: vec3f) -> mat2x3f {
    let form = looks[drawable.look].form;
    let own_axis = looks[drawable.look].axis;
    if form == FORM_FLAT {
        let axes = axes_about(own_axis);
        return mat2x3(direction_in_view(rotate_by(drawable.rotation, axes[0])), direction_in_view(rotate_by(drawable.rotation, -axes[2])));
    }
    if form == FORM_SURFACE {
        let axes = axes_about(particle_normal(particle.slot));
        return mat2x3(direction_in_view(axes[0]), direction_in_view(-axes[2]));
    }
    if form == FORM_AXIS {
        let up = direction_in_view(rotate_by(drawable.rotation, own_axis));
        return mat2x3(direction_or(cross(up, to_eye), vec3(1.0, 0.0, 0.0)), up);
    }
    if form == FORM_STRETCHED {
        let right = direction_or(cross(direction_in_view(particle.velocity), to_eye), vec3(1.0, 0.0, 0.0));
        return mat2x3(right, cross(to_eye, right));
    }
    return mat2x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0);
}

// The whole soft profile's average over a square, over the average of the part that a sprite shows.
// The last term stands in for the corners outside the circle, to within a hundredth.
fn dot_dimming(sharpness: vec2f) -> f32 {
    const DOT_MEAN = 0.2618;
    let squares = sharpness * sharpness;
    let sum = squares.x + squares.y;
    let outside = max(sum - 1.0, 0.0);
    let mean = 1.0 - sum * (2.0 / 3.0) + dot(squares, squares) / 5.0 + squares.x * squares.y * (2.0 / 9.0) - 0.0271 * outside * outside * outside;
    return DOT_MEAN / mean;
}

fn sprite_piece(drawable: Drawable, particle: Shown) -> Piece {
    let look = drawable.look;
    let form = looks[look].form;
    let position = point_in_view(particle.position);
    let axes = sprite_axes(drawable, particle, toward_eye(position));

    let pixel = pixel_at(position);
    let size = size_now(look, particle) * vec2(1.0, looks[look].aspect);
    let drawn = max(size, vec2(pixel * looks[look].min_pixels));
    let angle = angle_now(look, particle);
    let turn = vec2(cos(angle), sin(angle));
    var right = axes * turn * (drawn.x * 0.5);
    var up = axes * vec2(-turn.y, turn.x) * (drawn.y * 0.5);
    var center = position - 2.0 * (right * looks[look].pivot.x + up * looks[look].pivot.y);

    // A streak reaches back along the path, never past the particle's birth.
    let streak = direction_in_view(particle.velocity) * select(0.0, min(looks[look].seconds, particle.age), form == FORM_STRETCHED);
    let leaning = vec2(dot(right, axes[1]), dot(up, axes[1]));
    let shares = leaning / max(abs(leaning.x) + abs(leaning.y), 1e-20);
    right += streak * (0.5 * shares.x);
    up += streak * (0.5 * shares.y);
    center -= streak * 0.5;
    let seen_streak = abs(shares * dot(streak, axes[1]));
    let kept = (size + seen_streak) / max(drawn + seen_streak, vec2(1e-20));

    if form == FORM_FLAT || form == FORM_SURFACE {
        let nearer = 1.0 - LIFT * job.perspective;
        center = center * nearer + vec3(0.0, 0.0, pixel * (1.0 - job.perspective));
        right *= nearer;
        up *= nearer;
    }

    var quad = dressed(look, particle.age, particle.lifetime, particle.key, vec2(life_share(particle)), (drawn + seen_streak) / pixel);
    let dimming = select(dot_dimming(sharpness_of(quad.look_and_sharpness)), 1.0, has(looks[look].flags, TEXTURED | CUTOUT));
    let color = premultiplied(look, color_now(look, particle), position, kept.x * kept.y * dimming);
    quad.edges = array(edge(center - up, right, color), edge(center + up, right, color));
    let shows = particle.shows && all(size > vec2(0.0)) && any(color > vec4(0.0));
    return Piece(quad, shows, center, length(right) + length(up), position.z);
}

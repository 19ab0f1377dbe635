// A particle as a model, a few triangles at a time.

const FACING_TUMBLE = 0u;
const FACING_UPRIGHT = 1u;
const FACING_VELOCITY = 2u;
const FACING_SURFACE = 3u;

fn any_direction(key: u32, channel: u32) -> vec3f {
    let height = keyed_random(key, channel) * 2.0 - 1.0;
    let angle = keyed_random(key, channel + 1u) * FULL_TURN;
    return vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height);
}

fn turned_axes(rotation: vec4f, axes: mat3x3f) -> mat3x3f {
    return mat3x3(rotate_by(rotation, axes[0]), rotate_by(rotation, axes[1]), rotate_by(rotation, axes[2]));
}

fn rotation_about(axis: vec3f, angle: f32) -> vec4f {
    return vec4(axis * sin(angle * 0.5), cos(angle * 0.5));
}

// The model's unit axes in the world.
fn mesh_axes(drawable: Drawable, particle: Shown) -> mat3x3f {
    let facing = looks[drawable.look].mesh_facing;
    let up = vec3(0.0, 1.0, 0.0);
    var axes = turned_axes(drawable.rotation, axes_about(up));
    if facing != FACING_UPRIGHT {
        axes = axes_about(direction_or(select(particle.velocity, particle_normal(particle.slot), facing == FACING_SURFACE), up));
    }
    var spin_axis = axes[1];
    if facing == FACING_TUMBLE {
        let pose = any_direction(particle.key, CHANNEL_POSE);
        axes = turned_axes(rotation_about(pose, keyed_random(particle.key, CHANNEL_TWIST) * FULL_TURN), axes_about(pose));
        spin_axis = any_direction(particle.key, CHANNEL_TUMBLE);
    }
    return turned_axes(rotation_about(spin_axis, angle_now(drawable.look, particle)), axes);
}

fn mesh_piece(drawable: Drawable, particle: Shown, index: u32) -> Piece {
    let look = drawable.look;
    let size = size_now(look, particle);
    let unit_axes = mesh_axes(drawable, particle);
    let axes = mat3x3(
        direction_in_view(unit_axes[0]) * size,
        direction_in_view(unit_axes[1]) * (size * looks[look].aspect),
        direction_in_view(unit_axes[2]) * size,
    );
    let position = point_in_view(particle.position);
    let origin = position - axes * vec3(looks[look].pivot, 0.0);
    let triangle = index * select(1u, SOLID_TRIANGLES, has(looks[look].flags, CUTOUT));
    let vertex = looks[look].first_vertex + triangle * 6u;
    let middle = (table_at(vertex).xyz + table_at(vertex + 2u).xyz + table_at(vertex + 4u).xyz) / 3.0;

    let color = premultiplied(look, color_now(look, particle), position, 1.0);
    var quad = dressed(look, particle.age, particle.lifetime, particle.key, vec2(life_share(particle)), vec2(0.0));
    quad.edges = array(edge(origin, axes[0], color), edge(axes[1], axes[2], color));
    quad.along.x = f32(triangle);
    // A mesh's look keeps the model's radius where others keep an axis.
    let radius = looks[look].axis.x * size * max(looks[look].aspect, 1.0);
    let shows = particle.shows && triangle < looks[look].triangles && size > 0.0 && any(color > vec4(0.0));
    return Piece(quad, shows, origin, radius, (origin + axes * middle).z);
}

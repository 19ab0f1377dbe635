// A particle's scale and rotation on three axes, from its look and its hook kernels.

// The first of three random channels for each axis.
const CHANNEL_AXES = 64u;

struct LocalTransform {
    scale: vec3f,
    rotation: mat3x3f,
}

// The scale along one axis, and the degrees about it.
fn sample_axis(axis: AxisMotion, particle: DrawnParticle, channel: u32) -> vec2f {
    let life = normalized_age(particle);
    let scale = keyed_range(axis.size, particle.key, channel) * sample_curve(axis.size_curve, life).x;
    let spun = keyed_range(axis.spin, particle.key, channel + 1u) * particle.age;
    return vec2(scale, keyed_range(axis.angle, particle.key, channel + 2u) + spun + sample_curve(axis.angle_curve, life).x);
}

// About X, then Y, then Z.
fn euler_rotation(degrees: vec3f) -> mat3x3f {
    let turns = degrees / 360.0;
    let s = sin((turns - round(turns)) * FULL_TURN);
    let c = cos((turns - round(turns)) * FULL_TURN);
    return mat3x3(
        vec3(c.y * c.z, c.y * s.z, -s.y),
        vec3(s.x * s.y * c.z - c.x * s.z, s.x * s.y * s.z + c.x * c.z, s.x * c.y),
        vec3(c.x * s.y * c.z + s.x * s.z, c.x * s.y * s.z - s.x * c.z, c.x * c.y),
    );
}

fn has_local_transform(drawable: Drawable) -> bool {
    return HAS_EXTRAS && (has(materials[drawable.material].options, OPTION_AXES) || has_extra_settings(drawable.emitter));
}

fn local_transform(drawable: Drawable, particle: DrawnParticle) -> LocalTransform {
    if !has_local_transform(drawable) {
        return LocalTransform(vec3(1.0), mat3x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0));
    }
    var scale = stored_scale(particle.slot);
    var degrees = stored_rotation_and_frame(particle.slot).xyz;
    if has(materials[drawable.material].options, OPTION_AXES) {
        let axes = &materials[drawable.material].axes;
        let x = sample_axis(axes.x, particle, CHANNEL_AXES);
        let y = sample_axis(axes.y, particle, CHANNEL_AXES + 3u);
        let z = sample_axis(axes.z, particle, CHANNEL_AXES + 6u);
        scale *= vec3(x.x, y.x, z.x);
        degrees += vec3(x.y, y.y, z.y);
    }
    return LocalTransform(scale, euler_rotation(degrees));
}

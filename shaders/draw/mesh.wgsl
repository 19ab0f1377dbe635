// Builds the quads of a mesh particle. Each holds the model's transform, and names a few of its triangles.

const HAS_MESHES = true;
// Whether the shader allows for `FEATURE_EXTRAS`.
const HAS_EXTRAS = true;

const FACING_TUMBLE = 0u;
const FACING_UPRIGHT = 1u;
const FACING_VELOCITY = 2u;
const FACING_SURFACE = 3u;
const FACING_CAMERA = 4u;
const FACING_ACTOR = 5u;

fn random_direction(key: u32, channel: u32) -> vec3f {
    let height = keyed_random(key, channel) * 2.0 - 1.0;
    let angle = keyed_random(key, channel + 1u) * FULL_TURN;
    return vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height);
}

fn rotate_basis(rotation: vec4f, basis: mat3x3f) -> mat3x3f {
    return mat3x3(rotate_by(rotation, basis[0]), rotate_by(rotation, basis[1]), rotate_by(rotation, basis[2]));
}

fn axis_angle(axis: vec3f, angle: f32) -> vec4f {
    return vec4(axis * sin(angle * 0.5), cos(angle * 0.5));
}

// The model's unit axes in the world.
fn mesh_basis(drawable: Drawable, particle: DrawnParticle, tilt: mat3x3f) -> mat3x3f {
    let facing = materials[drawable.material].mesh_facing;
    let up = vec3(0.0, 1.0, 0.0);
    var basis = rotate_basis(drawable.rotation, basis_from_up(up));
    if facing == FACING_CAMERA {
        let view_axes = transpose(params.world_to_view);
        basis = mat3x3(view_axes[0].xyz, view_axes[2].xyz, -view_axes[1].xyz);
    } else if facing != FACING_UPRIGHT {
        basis = basis_from_up(direction_or(select(particle.heading, particle_normal(particle.slot), facing == FACING_SURFACE), up));
    }
    var spin_axis = basis * tilt[1];
    if facing == FACING_TUMBLE {
        let direction = random_direction(particle.key, CHANNEL_POSE);
        basis = rotate_basis(axis_angle(direction, keyed_random(particle.key, CHANNEL_TWIST) * FULL_TURN), basis_from_up(direction));
        spin_axis = random_direction(particle.key, CHANNEL_TUMBLE);
    }
    return rotate_basis(axis_angle(spin_axis, particle_angle(drawable, particle)), basis * tilt);
}

fn mesh_primitive(drawable: Drawable, particle: DrawnParticle, part: u32) -> Primitive {
    let material = &materials[drawable.material];
    if material.mesh_facing == FACING_ACTOR {
        return actor_primitive(drawable, particle, part);
    }
    let signed_size = particle_size(drawable, particle);
    let local = local_transform(drawable, particle);
    let basis = mesh_basis(drawable, particle, local.rotation);
    // A negative size mirrors the model's X, and a negative aspect its Y.
    let sides = vec3(signed_size, abs(signed_size) * vec2(material.aspect, 1.0)) * local.scale;
    let size = max(abs(sides.x), max(abs(sides.y), abs(sides.z)));
    let axes = mat3x3(direction_in_view(basis[0]) * sides.x, direction_in_view(basis[1]) * sides.y, direction_in_view(basis[2]) * sides.z);
    let position = point_in_view(particle.position);
    let origin = position - axes * vec3(material.pivot, 0.0);
    let triangle = part * select(1u, OPAQUE_TRIANGLES, material.blend == BLEND_CUTOUT);
    var centroid = vec3(0.0);
    for (var corner = 0u; corner < 3u; corner++) {
        centroid += bitcast<vec3f>(mesh_vertex_texel(material.first_vertex + triangle * 3u + corner, 0u).xyz) / 3.0;
    }

    let color = premultiply(drawable.material, particle_color(drawable, particle), position, 1.0);
    let edges = array(make_edge(origin, axes[0], color), make_edge(axes[1], axes[2], color));
    let quad = Quad(edges, vec2(f32(triangle), 0.0), drawable.material, particle_material_state(drawable.material, particle));
    let radius = material.mesh_radius * size;
    let visible = particle.alive && triangle < material.triangles && size > 0.0 && any(color > vec4(0.0));
    return Primitive(quad, visible, origin, radius, (origin + axes * centroid).z);
}

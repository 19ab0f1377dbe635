// Births on an actor's skin, and at its nodes.

/// A spot on a skin, which keeps to it in any pose.
struct SkinPoint {
    triangle: u32,
    /// Those of the triangle's second and third corners.
    weights: vec2f,
}

/// A `SkinPoint` in the current step, in simulation space.
struct SkinSample {
    position: vec3f,
    velocity: vec3f,
    /// In the world.
    normal: vec3f,
}

/// What this thread's birth has found, for the streams that keep it. The span is half of a blade, in the world.
var<private> born_on: SkinPoint;
var<private> born_half_span: vec3f;

fn actor_random(key: u32) -> vec4f {
    return shape_random(hash_u32(key ^ 0x5bd1e995u));
}

/// The first of `count` rising totals, four in a row, that is above `share` of the last.
fn search_totals(address: u32, count: u32, share: f32) -> u32 {
    let wanted = min(share, 0.9999995) * heap_values(address + (count - 1u) / 4u)[(count - 1u) % 4u];
    var found = 0u;
    for (var stride = 1u << firstLeadingBit(count); stride > 0u; stride >>= 1u) {
        let last = found + stride - 1u;
        if last + 1u < count && heap_values(address + last / 4u)[last % 4u] <= wanted {
            found = last + 1u;
        }
    }
    return found;
}

fn pick_triangle(skin: Skin, areas: u32, random: vec2f) -> u32 {
    let blocks = area_blocks(skin);
    let wanted = min(random.x, 0.9999995) * heap_values(areas + blocks - 1u).y;
    var block = 0u;
    for (var stride = 1u << firstLeadingBit(blocks); stride > 0u; stride >>= 1u) {
        if block + stride < blocks && heap_values(areas + block + stride - 1u).y <= wanted {
            block += stride;
        }
    }
    let first = block * AREA_BLOCK_TRIANGLES;
    return first + search_totals(areas + blocks + first / 4u, min(skin.triangle_count - first, AREA_BLOCK_TRIANGLES), random.y);
}

/// A masked triangle's cells are the lower halves of a grid of squares. Those past the diagonal fold back over it.
fn pick_in_triangle(mask: u32, triangle: u32, random: vec3f) -> vec2f {
    let even = select(random.xy, 1.0 - random.xy, random.x + random.y > 1.0);
    let row = heap[select(0u, mask + triangle, mask != 0u)];
    let side = row.y;
    if side <= 1u {
        return even;
    }
    let cell = search_totals(mask + row.z, side * side, random.z);
    let square = vec2u(cell % side, cell / side);
    let place = (vec2f(square) + even) / f32(side);
    return select(1.0 - place, place, square.x + square.y < side);
}

fn corner_weights(point: SkinPoint) -> vec3f {
    return vec3f(1.0 - point.weights.x - point.weights.y, point.weights);
}

fn skin_of(binding: ActorBinding) -> Skin {
    return load_skin(load_posed_actor(binding.posed).skin);
}

/// Its vertices and its part. A model that is saved anew may have lost the triangle.
fn triangle_of(skin: Skin, point: SkinPoint) -> vec4u {
    return heap[skin.triangles + min(point.triangle, max(skin.triangle_count, 1u) - 1u)];
}

fn skin_rows(skin: Skin, point: SkinPoint, row: u32) -> vec3u {
    return skin_vertex(skin, 0u) + triangle_of(skin, point).xyz * SKIN_VERTEX_ROWS + row;
}

fn skin_uv_at(skin: Skin, point: SkinPoint) -> vec2f {
    let rows = skin_rows(skin, point, 3u);
    return mat3x2f(heap_values(rows.x).xy, heap_values(rows.y).xy, heap_values(rows.z).xy) * corner_weights(point);
}

/// `at` is a fraction of the step.
fn sample_skin(emitter: u32, binding: ActorBinding, point: SkinPoint, at: f32) -> SkinSample {
    let own = &emitters[emitter];
    let vertices = triangle_of(skin_of(binding), point).xyz;
    let weights = corner_weights(point);
    let origin = load_posed_actor(binding.posed).origin - own.anchor;
    let radius = select(0.0, own.settings.collision_radius, own.settings.colliders != 0u);
    var positions: mat2x3f;
    var normals: mat2x3f;
    for (var end = 0u; end < 2u; end++) {
        let rows = posed_rows(binding.posed, vertices, end);
        let corners = vectors_at(rows);
        let stored = mat3x3f(unpack_skin_normal(heap[rows.x].w), unpack_skin_normal(heap[rows.y].w), unpack_skin_normal(heap[rows.z].w));
        normals[end] = direction_or(stored * weights, direction_or(area_vector(corners), vec3f(0.0, 1.0, 0.0)));
        positions[end] = origin + corners * weights + normals[end] * ((binding.offset + radius) * own.pose.scale);
    }
    if is_local(emitter) {
        positions = mat2x3f(point_from_world(own.start_pose, positions[0]), point_from_world(own.pose, positions[1]));
    }
    let travel = positions[1] - positions[0];
    return SkinSample(positions[1] - travel * (1.0 - at), travel * STEPS_PER_SECOND, direction_or(mix(normals[0], normals[1], at), normals[1]));
}

fn leaving_velocity(emitter: u32, key: u32, spot: SkinSample) -> vec3f {
    let settings = &emitters[emitter].settings;
    let speed = keyed_range(settings.speed, key, CHANNEL_SPEED);
    return world_axes_in_simulation_space(emitter, spot.normal) * speed + spot.velocity * settings.inherit_velocity;
}

/// Linear, with the alpha of 1. `color_data` in mote-runtime's rig/gpu_data.rs builds the table.
fn skin_color_at(colors: u32, skin: Skin, point: SkinPoint) -> vec4f {
    let triangle = triangle_of(skin, point);
    let painted = mat3x4f(skin_vertex_color(skin, triangle.x), skin_vertex_color(skin, triangle.y), skin_vertex_color(skin, triangle.z));
    var color = (painted * corner_weights(point) * heap_values(colors + triangle.w * 2u)).rgb;
    let image = heap[colors + triangle.w * 2u + 1u];
    if image.x != 0u {
        let uv = skin_uv_at(skin, point);
        let wrap = vec2u(image.w & 0xffffu, image.w >> 16u);
        let mirrored = 1.0 - abs(fract(uv * 0.5) * 2.0 - 1.0);
        let place = select(select(fract(uv), mirrored, wrap == vec2u(1u)), saturate(uv), wrap == vec2u(2u));
        let texel = min(vec2u(place * vec2f(image.yz)), image.yz - 1u);
        let index = texel.y * image.y + texel.x;
        let stored = unpack4x8unorm(heap[image.x + index / 4u][index % 4u]).rgb;
        color *= select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
    }
    return vec4f(color, 1.0);
}

/// `origin` gives the time, and what a child inherits besides its place.
fn birth_on_skin(origin: Newborn, is_child: bool, emitter: u32, key: u32) -> Newborn {
    let binding = actor_binding(emitters[emitter].actors);
    let skin = skin_of(binding);
    let triangle = pick_triangle(skin, binding.areas, actor_random(key).xy);
    born_on = SkinPoint(triangle, pick_in_triangle(binding.mask, triangle, shape_random(key).xyz));
    let spot = sample_skin(emitter, binding, born_on, saturate(1.0 - origin.age));
    var born = origin;
    born.position = spot.position;
    born.velocity = leaving_velocity(emitter, key, spot);
    if is_child {
        born.velocity += vector_from_world(simulation_space(emitter), origin.velocity);
    }
    born.normal = spot.normal;
    born.from_parent = vec3f(0.0);
    if binding.colors != 0u {
        born.tint *= skin_color_at(binding.colors, skin, born_on);
    }
    return born;
}

/// Moves a birth to where the emitter's node was at that very time. `pose` then turns its shape.
fn move_to_node(origin: ptr<function, Newborn>, pose: ptr<function, Pose>, emitter: u32, key: u32) {
    let own = &emitters[emitter];
    if !is_attached(own.actors) {
        return;
    }
    let along = select(0.5, actor_random(key).z, (heap[own.actors].x & ACTOR_SPREADS) != 0u);
    let at = saturate(1.0 - origin.age) * f32(NODE_SEGMENTS);
    let segment = min(u32(at), NODE_SEGMENTS - 1u);
    var poses: array<Pose, 2>;
    var spans: mat2x3f;
    let last_place = Pose(own.settings.position, 1.0, own.settings.rotation);
    let first_place = pose_before_keyframes(last_place, own.settings.flags, own.block);
    for (var end = 0u; end < 2u; end++) {
        let fraction = f32(segment + end) / f32(NODE_SEGMENTS);
        let instance = blend_poses(own.instance_start_pose, own.instance_pose, fraction);
        let node = node_pose(own.actors + STEP_NODES_ROW + (segment + end) * NODE_ROWS);
        poses[end] = pose_on_node(instance, node, blend_poses(first_place, last_place, fraction));
        spans[end] = vector_to_world(instance, node.span);
    }
    let span = mix(spans[0], spans[1], at - f32(segment));
    *pose = blend_poses(poses[0], poses[1], at - f32(segment));
    if is_local(emitter) {
        origin.position = vector_from_world(*pose, span * along);
        return;
    }
    let travel = poses[1].translation - poses[0].translation + (spans[1] - spans[0]) * along;
    origin.position = pose.translation + span * along;
    origin.velocity = travel * (f32(NODE_SEGMENTS) * STEPS_PER_SECOND * own.settings.inherit_velocity);
    born_half_span = 0.5 * span;
}

// Segments of ribbons and trails.

// Ribbons are measured in whole units, so that their sums are exact.
const UNITS_PER_METRE = 4096.0;

// A point on a strip's spine.
struct Joint {
    position: vec3f,
    width: f32,
    color: vec4f,
    // From 0 at the head to 1 at the tail.
    along: f32,
    metres: f32,
}

struct Rib {
    edge: Edge,
    shows: bool,
    pixels_wide: f32,
}

// Segments that meet at a joint give it the same `heading`, so they share its edge exactly.
fn rib(look: u32, joint: Joint, heading: vec3f, normal: vec3f) -> Rib {
    let facing = direction_or(normal, toward_eye(joint.position));
    let across = direction_or(cross(heading, facing), vec3(0.0, 1.0, 0.0));
    let width = max(joint.width * curve_at(looks[look].width_along_curve, joint.along).x, 0.0);
    let pixel = pixel_at(joint.position);
    let drawn = max(width, pixel * looks[look].min_pixels);
    let tinted = joint.color * curve_at(looks[look].color_along_curve, joint.along);
    let color = premultiplied(look, tinted, joint.position, select(1.0, width / drawn, drawn > width));
    return Rib(edge(joint.position, across * (drawn * 0.5), color), any(color > vec4(0.0)), drawn / pixel);
}

// The segment from `newer` to `older`, whose neighbours on the spine are `before` and `after`.
struct Segment {
    before: vec3f,
    newer: Joint,
    older: Joint,
    after: vec3f,
    // What its material follows.
    age: f32,
    lifetime: f32,
    key: u32,
    lives: vec2f,
    shows: bool,
}

fn segment_piece(drawable: Drawable, segment: Segment) -> Piece {
    let look = drawable.look;
    let normal = direction_in_view(rotate_by(drawable.rotation, looks[look].axis));
    let overall = segment.before - segment.after;
    let first = rib(look, segment.newer, direction_or(segment.before - segment.older.position, overall), normal);
    let second = rib(look, segment.older, direction_or(segment.newer.position - segment.after, overall), normal);

    var quad = dressed(look, segment.age, segment.lifetime, segment.key, segment.lives, vec2(max(first.pixels_wide, second.pixels_wide)));
    quad.edges = array(first.edge, second.edge);
    let tiles = vec2(segment.newer.metres, segment.older.metres) * looks[look].tiling;
    quad.along = select(vec2(segment.newer.along, segment.older.along), tiles - floor(tiles.x), looks[look].tiling > 0.0);

    let center = (segment.newer.position + segment.older.position) * 0.5;
    let half_length = distance(center, segment.newer.position);
    let radius = half_length + max(length(first.edge.half_width), length(second.edge.half_width));
    return Piece(quad, segment.shows && half_length > 0.0 && (first.shows || second.shows), center, radius, center.z);
}

// A ribbon's points are its count and length, then each living particle's slot and distance from the tail.
fn ribbon_segment(drawable: Drawable, index: u32) -> Segment {
    let header = work[drawable.first_point];
    let last = max(header.x, 1u) - 1u;
    let points = drawable.first_point + 1u + min(vec4(max(index, 1u) - 1u, index, index + 1u, index + 2u), vec4(last));
    let older = in_slot(drawable, work[points.y].x);
    let newer = in_slot(drawable, work[points.z].x);
    let units = vec2f(header.y - vec2(work[points.z].y, work[points.y].y));
    let along = units / f32(max(header.y, 1u));
    let metres = units / UNITS_PER_METRE;
    let look = drawable.look;
    let time = (f32(runs[drawable.run].step) - runs[drawable.run].look_back) * STEP_SECONDS;
    let before = in_slot(drawable, work[points.w].x).position;
    let after = in_slot(drawable, work[points.x].x).position;
    let breaks = vec3(distance(before, newer.position), distance(newer.position, older.position), distance(older.position, after)) > vec3(looks[look].break_length);
    return Segment(
        point_in_view(select(before, newer.position, breaks.x)),
        Joint(point_in_view(newer.position), size_now(look, newer), color_now(look, newer), along.x, metres.x),
        Joint(point_in_view(older.position), size_now(look, older), color_now(look, older), along.y, metres.y),
        point_in_view(select(after, older.position, breaks.z)),
        // The whole ribbon scrolls and plays as one, on the effect's clock.
        time,
        time / max(life_share(newer), 1e-6),
        0u,
        vec2(life_share(newer), life_share(older)),
        index < last && !breaks.y,
    );
}

// Point 0 is the particle and the rest are its history, as a place in the world and an age.
fn trail_point(particle: Shown, index: u32) -> vec4f {
    let run = particle.slot.run;
    let emitter = &emitters[runs[run].emitter];
    let samples = max(emitter.trail_samples, 1u);
    let newest = (max(runs[run].step, 1u) - 1u) / max(emitter.trail_stride, 1u);
    let past = stream_values(particle.slot, emitter.trail_stream + (newest + samples + 1u - min(index, samples - 1u)) % samples);
    let now = index == 0u || !is_stored(run, emitter.trail_stream);
    return select(vec4(point_to_world(simulation_space(run), past.xyz), past.w), vec4(particle.position, particle.age), now);
}

// Pulls `older` toward `newer` until it is no older than `oldest`.
fn cut_at(newer: vec4f, older: vec4f, oldest: f32) -> vec4f {
    return mix(newer, older, saturate((newer.w - oldest) / max(newer.w - older.w, 1e-9)));
}

fn trail_segment(drawable: Drawable, particle: Shown, index: u32) -> Segment {
    let look = drawable.look;
    let span = min(looks[look].seconds, particle.age);
    let oldest = particle.age - span;
    let newer = trail_point(particle, index);
    let older = cut_at(newer, trail_point(particle, index + 1u), oldest);
    let after = cut_at(older, trail_point(particle, index + 2u), oldest);

    let before = trail_point(particle, max(index, 1u) - 1u).xyz;
    var metres = 0.0;
    var walked = newer.xyz;
    for (var back = select(0u, index, looks[look].tiling > 0.0); back > 0u; back--) {
        let next = trail_point(particle, back - 1u).xyz;
        metres += distance(walked, next);
        walked = next;
    }

    let width = size_now(look, particle) * looks[look].trail_width;
    let own = color_now(look, particle);
    let color = select(own, vec4(1.0, 1.0, 1.0, own.a), has(looks[look].flags, OWN_COLOR));
    let along = (particle.age - vec2(newer.w, older.w)) / max(span, 1e-9);
    return Segment(
        point_in_view(before),
        Joint(point_in_view(newer.xyz), width, color, along.x, metres),
        Joint(point_in_view(older.xyz), width, color, along.y, metres + distance(newer.xyz, older.xyz)),
        point_in_view(after.xyz),
        particle.age,
        particle.lifetime,
        particle.key,
        vec2(life_share(particle)),
        particle.shows && older.w < newer.w && newer.w <= particle.age,
    );
}

var<workgroup> living: array<vec3f, THREADS>;

// Lists each ribbon's living particles and how far along it they are. One workgroup takes one drawable.
@compute @workgroup_size(THREADS)
fn measure_ribbons(invocation: Invocation) {
    let thread = invocation.local;
    let index = group_index(invocation);
    let drawable = load_drawable(min(index, job.drawables - 1u));
    if thread == 0u {
        addends[0] = select(0u, drawable.slots, index < job.drawables && looks[drawable.look].form == FORM_RIBBON);
    }
    let slots = workgroupUniformLoad(&addends[0]);
    var total = vec2(0u);
    var previous = vec3(0.0);
    for (var first = 0u; first < slots; first += THREADS) {
        let slot = first + thread;
        let particle = in_slot(drawable, min(slot, slots - 1u));
        let lives = slot < slots && particle.shows;
        let ranks = sums(thread, u32(lives));
        if lives {
            living[ranks.x] = particle.position;
        }
        workgroupBarrier();
        let behind = select(living[max(ranks.x, 1u) - 1u], previous, ranks.x == 0u);
        previous = select(living[max(ranks.y, 1u) - 1u], previous, ranks.y == 0u);
        let units = select(0u, u32(distance(behind, particle.position) * UNITS_PER_METRE + 0.5), lives && total.x + ranks.x > 0u);
        let lengths = sums(thread, units);
        if lives {
            work[drawable.first_point + 1u + total.x + ranks.x] = vec4(slot, total.y + lengths.x + units, 0u, 0u);
        }
        total += vec2(ranks.y, lengths.y);
    }
    if thread == 0u && slots > 0u {
        work[drawable.first_point] = vec4(total, 0u, 0u);
        if total.x == 0u {
            work[drawable.first_point + 1u] = vec4(0u);
        }
    }
}

// Builds the segments of ribbons, trails and beams. A strip's spine is a polyline whose point 0 is the head.

const HAS_STRIPS = true;

// One segment of a spine, with what is needed to read the rest of that spine.
struct Segment {
    drawable: Drawable,
    is_ribbon: bool,
    // The point at the segment's newer end, and the last point of the spine.
    newer: i32,
    last: i32,
    // For a trail or a beam.
    particle: DrawnParticle,
    is_beam: bool,
    branch: Branch,
    // The rest is for a trail.
    // The number of the trail sample that is point 1.
    first_sample: u32,
    // The particle's age at the tail.
    tail_age: f32,
}

struct SpinePoint {
    // In world space.
    position: vec3f,
    // Whether a segment joins it to the next newer point.
    linked: bool,
    // On a trail, the particle's age there. See also `beam_point`.
    age: f32,
}

// Parts are numbered in drawing order, from the tail.
fn find_segment(drawable: Drawable, particle: DrawnParticle, part: u32) -> Segment {
    let material = &materials[drawable.material];
    var segment = Segment(drawable, material.form == FORM_RIBBON, 0, 0, particle, HAS_BEAMS && material.form == FORM_BEAM, Branch(), 0u, 0.0);
    if segment.is_beam {
        segment.branch = find_branch(drawable, particle, part);
        segment.newer = segment.branch.segment;
        segment.last = segment.branch.segments;
    } else if segment.is_ribbon {
        segment.last = i32(work[ribbon_header(drawable)].x) - 1;
        segment.newer = select(segment.last - 1 - i32(part), i32(part), material.order == ORDER_OLDEST_IN_FRONT);
    } else if is_stored(drawable.emitter, emitters[drawable.emitter].settings.trail_stream) {
        // A recent teleport's arrival is one more point. The gap behind it takes no quad.
        let arrivals = u32(has_pending_arrival(particle.slot));
        let from_head = material.quads_per_particle - 1u - part;
        segment.newer = i32(from_head + select(arrivals, 0u, from_head == 0u));
        segment.last = i32(material.quads_per_particle + arrivals);
        segment.first_sample = newest_trail_sample(drawable.emitter) + arrivals;
        segment.tail_age = particle.age - min(material.seconds, particle.age);
    }
    return segment;
}

fn ribbon_entry(segment: Segment, point: i32) -> u32 {
    return ribbon_point_entry(segment.drawable, u32(max(segment.last - max(point, 0), 0)));
}

// A trail's point in world space, before the trail is cut to its length.
fn trail_point(segment: Segment, point: i32) -> TrailSample {
    if point <= 0 {
        return TrailSample(segment.particle.position, segment.particle.age, false);
    }
    var stored = trail_sample(segment.particle.slot, segment.first_sample + 1u - u32(point));
    stored.position = point_to_world(simulation_space(segment.drawable.emitter), stored.position);
    return stored;
}

fn spine_point(segment: Segment, point: i32) -> SpinePoint {
    if segment.is_beam {
        return beam_point(segment, point);
    }
    let has_newer = point > 0 && point <= segment.last;
    if segment.is_ribbon {
        let position = bitcast<vec3f>(work[ribbon_entry(segment, point)].xyz);
        return SpinePoint(position, has_newer && work[ribbon_entry(segment, point - 1) + 1u].y == 0u, 0.0);
    }
    let newer = trail_point(segment, min(point, segment.last) - 1);
    let own = trail_point(segment, min(point, segment.last));
    let linked = has_newer && !newer.follows_gap && newer.age > segment.tail_age;
    if linked && own.age < segment.tail_age {
        let kept = (newer.age - segment.tail_age) / (newer.age - own.age);
        return SpinePoint(mix(newer.position, own.position, kept), true, segment.tail_age);
    }
    return SpinePoint(own.position, linked, own.age);
}

// The particle whose size and colour a strip has at a point.
fn particle_at(segment: Segment, point: i32) -> DrawnParticle {
    if segment.is_ribbon {
        return load_particle(segment.drawable, work[ribbon_entry(segment, point)].w);
    }
    return segment.particle;
}

// From 0 at the head to 1 at the tail.
fn fraction_along(segment: Segment, point: i32, age: f32) -> f32 {
    if segment.is_beam {
        return along_beam(segment.branch, age);
    }
    if segment.is_ribbon {
        let whole = work[ribbon_header(segment.drawable)].y;
        return f32(whole - work[ribbon_entry(segment, point) + 1u].x) / f32(max(whole, 1u));
    }
    return (segment.particle.age - age) / max(segment.particle.age - segment.tail_age, 1e-9);
}

// What multiplies a strip's width and alpha at a point, besides its curves.
fn strip_taper(segment: Segment, age: f32) -> vec2f {
    return select(vec2(1.0), beam_taper(segment.branch, age), segment.is_beam);
}

// The distance along the spine from the head to the segment, without gaps.
fn metres_from_head(segment: Segment) -> f32 {
    if segment.is_ribbon {
        return f32(work[ribbon_header(segment.drawable)].y - work[ribbon_entry(segment, segment.newer) + 1u].x) / UNITS_PER_METRE;
    }
    var metres = 0.0;
    var newer = trail_point(segment, 0);
    for (var point = 1; point <= segment.newer; point++) {
        let older = trail_point(segment, point);
        metres += select(distance(newer.position, older.position), 0.0, newer.follows_gap);
        newer = older;
    }
    return metres;
}

// Each edge of the quad holds only its spine point, and in `half_width` the half width to draw and the
// signed width. That is enough to cull and sort it. `join_segment` then gives it its shape.
fn strip_primitive(drawable: Drawable, particle: DrawnParticle, part: u32) -> Primitive {
    let material = &materials[drawable.material];
    let segment = find_segment(drawable, particle, part);
    if segment.newer < 0 || segment.newer >= segment.last || !(segment.is_ribbon || particle.alive) {
        return Primitive();
    }
    var quad: Quad;
    var ages: vec2f;
    var normalized_ages: vec2f;
    var linked = false;
    var has_color = false;
    var pixels = 0.0;
    for (var end = 0; end < 2; end++) {
        let point = spine_point(segment, segment.newer + end);
        let source = particle_at(segment, segment.newer + end);
        let position = point_in_view(point.position);
        let along = fraction_along(segment, segment.newer + end, point.age);
        let taper = strip_taper(segment, point.age);
        let width = strip_size(segment, source) * material.trail_width * taper.x * sample_curve(material.strip_width_curve, along).x;
        let pixel = pixel_size_at(position);
        let drawn_width = max(abs(width), pixel * material.min_pixels);
        var tint = particle_color(drawable, source);
        tint = select(tint, vec4(1.0, 1.0, 1.0, tint.a), has(material.options, OPTION_WHITE_TRAIL));
        let coverage = select(1.0, abs(width) / drawn_width, drawn_width > abs(width));
        let color = premultiply(drawable.material, tint * sample_curve(material.strip_color_curve, along), position, coverage * taper.y);
        quad.edges[end] = make_edge(position, vec3(drawn_width * 0.5, width, 0.0), color);
        quad.u[end] = along;
        ages[end] = point.age;
        normalized_ages[end] = normalized_age(source);
        linked = point.linked;
        has_color |= any(color > vec4(0.0));
        pixels = max(pixels, drawn_width / pixel);
    }
    let segment_length = distance(quad.edges[0].middle, quad.edges[1].middle);
    if material.tiling > 0.0 && segment.is_beam {
        let repeats = vec2(beam_metres(segment.branch, ages.x), beam_metres(segment.branch, ages.y)) * material.tiling;
        quad.u = repeats - floor(repeats.x);
    } else if material.tiling > 0.0 {
        quad.u = fract(metres_from_head(segment) * material.tiling) + vec2(0.0, segment_length * material.tiling);
    }
    quad.material_and_sharpness = pack_material_and_sharpness(drawable.material, vec2(pixels));
    // A whole ribbon scrolls and plays as one, on the effect's clock.
    let time = (f32(emitters[drawable.emitter].step) - emitters[drawable.emitter].look_back) * STEP_SECONDS;
    let clock = select(vec2(particle.age, particle.lifetime), vec2(time, time / max(normalized_ages.x, 1e-6)), segment.is_ribbon);
    quad.state = material_state(drawable.material, clock.x, clock.y, select(particle.key, 0u, segment.is_ribbon), normalized_ages);

    let center = (quad.edges[0].middle + quad.edges[1].middle) * 0.5;
    let radius = segment_length * 0.5 + max(quad.edges[0].half_width.x, quad.edges[1].half_width.x);
    // A kernel can set a particle's age back, which leaves samples out of order.
    let in_order = segment.is_ribbon || segment.is_beam || (ages.y < ages.x && ages.x <= particle.age + 1e-5);
    return Primitive(quad, linked && in_order && has_color && segment_length > 0.0, center, radius, center.z);
}

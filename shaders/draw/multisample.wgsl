// Takes a multisampled view to single-sample targets, where particles are blended, and back.
//
// Each pixel is blended once, against the depth of its first sample. Where an edge of the scene crosses a pixel, its other
// samples lie at another depth. They take the particles of the neighbouring pixel whose depth is closest to theirs, so that
// the edge stays antialiased. This is nearest-depth upsampling.

@group(0) @binding(0) var depth_samples: texture_depth_multisampled_2d;
// The mean of each pixel's samples, before the particles.
@group(0) @binding(1) var background: texture_2d<f32>;
// The same with the particles over it, and their coverage in alpha.
@group(0) @binding(2) var blended: texture_2d<f32>;
@group(0) @binding(3) var displacements: texture_2d<f32>;

fn background_at(pixel: vec2i) -> vec4f {
    return nearest_half(vec4(textureLoad(background, pixel, 0).rgb, 0.0));
}

struct ResolvedPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn resolve_samples(@builtin(position) position: vec4f) -> ResolvedPixel {
    let pixel = vec2i(position.xy);
    return ResolvedPixel(background_at(pixel), textureLoad(depth_samples, pixel, 0));
}

struct CompositeVertex {
    @builtin(position) position: vec4f,
    // Instance 0 covers the samples on the first sample's surface, and instance 1 the others.
    @location(0) @interpolate(flat) instance: u32,
}

@vertex
fn composite_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> CompositeVertex {
    return CompositeVertex(vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0), instance);
}

// Mirrored at the borders of the view.
fn neighbor(pixel: vec2i, offset: vec2i) -> vec2i {
    let last = vec2i(textureDimensions(depth_samples)) - 1;
    return max(last - abs(last - abs(pixel + offset)), vec2(0));
}

// The change of depth over one pixel, on the side that has no edge.
fn depth_slope(pixel: vec2i, depth: f32, axis: vec2i) -> f32 {
    let before = textureLoad(depth_samples, neighbor(pixel, -axis), 0);
    let after = textureLoad(depth_samples, neighbor(pixel, axis), 0);
    return min(abs(before - depth), abs(after - depth));
}

// A bit for each sample that is not on the surface of the first.
fn samples_past_edge(pixel: vec2i) -> u32 {
    let depth = textureLoad(depth_samples, pixel, 0);
    let slope = depth_slope(pixel, depth, vec2(1, 0)) + depth_slope(pixel, depth, vec2(0, 1));
    // Something one pixel wide has an edge on both sides, so the slope is capped at about a tenth of the distance.
    let tolerance = min(slope * 1.05, 0.1 * min(depth, 1.0 - depth)) + 2e-6 * depth;
    var mask = 0u;
    for (var index = 1u; index < textureNumSamples(depth_samples); index++) {
        mask |= u32(abs(textureLoad(depth_samples, pixel, index) - depth) > tolerance) << index;
    }
    return mask;
}

// The pixel nearby whose depth is closest to the mean of the samples in `mask`.
fn closest_in_depth(pixel: vec2i, mask: u32) -> vec2i {
    var wanted = 0.0;
    for (var index = 1u; index < textureNumSamples(depth_samples); index++) {
        wanted += textureLoad(depth_samples, pixel, index) * f32((mask >> index) & 1u);
    }
    wanted /= f32(countOneBits(mask));
    var best = pixel;
    var least = abs(textureLoad(depth_samples, pixel, 0) - wanted);
    for (var index = 0; index < 9; index++) {
        // The sides come before the corners, and so win a tie.
        let cell = (index * 2 + 1) % 9;
        let candidate = neighbor(pixel, vec2(cell % 3, cell / 3) - 1);
        let error = abs(textureLoad(depth_samples, candidate, 0) - wanted);
        if error < least {
            best = candidate;
            least = error;
        }
    }
    return best;
}

// The premultiplied colour that, blended over a pixel's background, gives what the particles made of it.
fn layer_at(pixel: vec2i) -> vec4f {
    let before = background_at(pixel).rgb;
    let after = textureLoad(blended, pixel, 0);
    // Multiplying and distortion darken without coverage, and a fixed-point target cannot blend a negative colour.
    let kept = select(vec3(1.0), after.rgb / before, before > vec3(0.0));
    let transmittance = saturate(min(min(1.0 - after.a, kept.r), min(kept.g, kept.b)));
    let layer = vec4(after.rgb - before * transmittance, 1.0 - transmittance);
    return select(layer, vec4(0.0), all(after == vec4(before, 0.0)));
}

struct CompositedSamples {
    @location(0) layer: vec4f,
    @builtin(sample_mask) mask: u32,
}

@fragment
fn composite_samples(in: CompositeVertex) -> CompositedSamples {
    let pixel = vec2i(in.position.xy);
    // A distorted pixel shows another place, so the edge in its depth is not in its colour.
    let displacement = textureLoad(displacements, min(pixel, vec2i(textureDimensions(displacements)) - 1), 0).xy;
    var mask = 0u;
    if all(displacement == vec2(0.0)) {
        mask = samples_past_edge(pixel);
    }
    var layer = vec4(0.0);
    if in.instance == 0u {
        layer = layer_at(pixel);
        mask = ~mask;
    } else if mask != 0u {
        layer = layer_at(closest_in_depth(pixel, mask));
    }
    if all(layer == vec4(0.0)) {
        discard;
    }
    return CompositedSamples(layer, mask);
}

// `cull` finds the items that show, and `build` turns them into quads once they are in order.

// `cull` writes the one and `build` the other.
@group(2) @binding(1) var<storage, read_write> keys: array<u32>;
@group(2) @binding(1) var<storage, read_write> quads: array<Quad>;

@compute @workgroup_size(THREADS)
fn cull(invocation: Invocation) {
    let item = thread_index(invocation);
    let tile = item / TILE;
    let index = drawable_of(tile);
    let drawable = load_drawable(index);
    var wanted = tile < job.tiles;
    let mine = wanted && !splats(drawable);
    if wanted && !mine {
        // `splat` has marked what it leaves, which lacks only its keys.
        wanted = job.sorted != 0u && has(work[tile_start(tile)][item % TILE / 32u], 1u << (item % 32u));
    }
    var is_quad = false;
    if wanted {
        let piece = piece_of(drawable, item);
        is_quad = in_view(piece);
        if job.sorted != 0u {
            keys[item] = sort_key(drawable, piece);
        }
    }
    mark_tile(item, index, mine, is_quad);
}

// Puts a particle's velocity in place of its quad's colours, and a sprite's rates of growth and spin
// in place of its light. Strips count as standing still.
fn with_motion(still: Quad, drawable: Drawable, item: u32) -> Quad {
    let look = drawable.look;
    let form = looks[look].form;
    let now = in_slot(drawable, slot_and_piece(drawable, item).x);
    var soon = now;
    soon.age += STEP_SECONDS;
    let turns = (angle_now(look, soon) - angle_now(look, now)) / FULL_TURN;
    let change = vec2(size_now(look, soon) / max(size_now(look, now), 1e-20) - 1.0, (turns - round(turns)) * FULL_TURN);
    let velocity = select(vec3(0.0), direction_in_view(now.velocity), form != FORM_RIBBON && form != FORM_TRAIL);
    var quad = still;
    quad.light = select(0u, pack2x16float(min(change * STEPS_PER_SECOND, vec2(LARGEST_HALF))), form < FORM_RIBBON);
    for (var end = 0u; end < 2u; end++) {
        let old = quad.edges[end];
        quad.edges[end] = edge(old.middle, old.half_width, vec4(velocity, color_of(old).a));
    }
    return quad;
}

// A workgroup fills one instance of the draw, with empty quads past the last item.
@compute @workgroup_size(THREADS)
fn build(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = work[0].x;
    let first = job.first_quad + group.x * THREADS;
    if first >= count {
        return;
    }
    var quad: Quad;
    if first + thread < count {
        let item = work[job.first_staged + (group.x * THREADS + thread) / 4u][thread % 4u];
        let drawable = load_drawable(work[tile_start(item / TILE)].w);
        quad = piece_of(drawable, item).quad;
        if STRIPS_AND_MESHES && job.show == SHOW_MOTION {
            quad = with_motion(quad, drawable, item);
        }
    }
    quads[group.x * THREADS + thread] = quad;
}

// Finds what an item is, whether it is in view and where it sorts.

// Off where a queue has only sprites, which leaves a much smaller shader.
override STRIPS_AND_MESHES: bool;

@group(0) @binding(0) var<storage> pool: array<vec4u>;
@group(0) @binding(1) var<storage> pages: array<Page>;
@group(0) @binding(2) var<storage> runs: array<Run>;
@group(0) @binding(3) var<storage> emitters: array<Emitter>;
@group(0) @binding(4) var<storage> heap: array<vec4u>;

// The slot that an item belongs to, and which of that particle's pieces it is.
fn slot_and_piece(drawable: Drawable, item: u32) -> vec2u {
    let pieces = select(1u, looks[drawable.look].pieces, STRIPS_AND_MESHES);
    var index = item - drawable.first_tile * TILE;
    if has(looks[drawable.look].flags, NEWEST_FIRST) {
        index = drawable.slots * pieces - 1u - index;
    }
    return vec2(index / pieces, index % pieces);
}

fn piece_of(drawable: Drawable, item: u32) -> Piece {
    let look = drawable.look;
    let place = slot_and_piece(drawable, item);
    let particle = in_slot(drawable, place.x);
    if STRIPS_AND_MESHES {
        let form = looks[look].form;
        if form == FORM_MESH {
            return mesh_piece(drawable, particle, place.y);
        }
        if form >= FORM_RIBBON {
            var segment: Segment;
            if form == FORM_RIBBON {
                segment = ribbon_segment(drawable, place.x);
            } else {
                segment = trail_segment(drawable, particle, looks[look].pieces - 1u - place.y);
            }
            return segment_piece(drawable, segment);
        }
    }
    return sprite_piece(drawable, particle);
}

fn drawable_of(tile: u32) -> u32 {
    var low = 0u;
    var high = job.drawables;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if work[drawable_start(middle)].x <= tile {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// False for anything that is not finite, too.
fn in_view(piece: Piece) -> bool {
    let clip = job.projection * vec4(piece.center, 1.0);
    return piece.shows && all(abs(clip.xy) <= clip.w + piece.radius * job.reach) && piece.radius < 1e18;
}

// Rises with the layer, then toward the eye. A float's own bits keep its full precision from a
// quarter of a millimetre to a thousand kilometres.
fn sort_key(drawable: Drawable, piece: Piece) -> u32 {
    let by_age = has(looks[drawable.look].flags, BY_AGE);
    let z = select(piece.z, point_in_view(runs[drawable.run].pose.translation).z, by_age);
    let nearest = 1.0 / 4096.0;
    let depth = bitcast<u32>(clamp(-z, nearest, 1e6)) - bitcast<u32>(nearest);
    return (drawable.layer_rank << (32u - job.layer_bits)) | ((0x0fffffffu - depth) >> (job.layer_bits - 4u));
}

// Whether `splat.wgsl` has the first pick of a drawable's particles.
fn splats(drawable: Drawable) -> bool {
    return job.splat_pixels > 0.0 && has(looks[drawable.look].flags, SPLATS);
}

var<workgroup> visible: array<atomic<u32>, THREADS / 32u>;

// Notes which of a tile's items become quads. A whole workgroup calls it; a tile that is not `mine` is left alone.
fn mark_tile(item: u32, drawable: u32, mine: bool, is_quad: bool) {
    let word = item % THREADS / 32u;
    if item % 32u == 0u {
        atomicStore(&visible[word], 0u);
    }
    workgroupBarrier();
    if is_quad {
        atomicOr(&visible[word], 1u << (item % 32u));
    }
    workgroupBarrier();
    if item % TILE == 0u && mine {
        work[tile_start(item / TILE)] = vec4(atomicLoad(&visible[word]), atomicLoad(&visible[word + 1u]), 0u, drawable);
    }
}

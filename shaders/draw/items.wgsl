// From an item's number to its primitive, its visibility and its sort key.

// The particle that an item belongs to, and which of that particle's quads it is.
struct Item {
    particle: DrawnParticle,
    part: u32,
}

// A drawable's `offset` counts the clusters of its emitter that come before its own. With the oldest
// in front, items run backwards from there. A ribbon's parts are its segments, whatever their slots.
fn locate_item(drawable: Drawable, item: u32) -> Item {
    let material = &materials[drawable.material];
    let within = item - drawable.first_cluster * CLUSTER_ITEMS;
    if HAS_STRIPS && material.form == FORM_RIBBON {
        return Item(DrawnParticle(), within);
    }
    let start = drawable.offset * CLUSTER_ITEMS;
    let index = select(start + within, start - 1u - within, material.order == ORDER_OLDEST_IN_FRONT);
    let parts = select(1u, material.quads_per_particle, HAS_MESHES);
    return Item(load_particle(drawable, index / parts), index % parts);
}

fn is_strip(drawable: Drawable) -> bool {
    return HAS_STRIPS && has(materials[drawable.material].features, FEATURE_STRIP);
}

fn particle_primitive(drawable: Drawable, particle: DrawnParticle, part: u32) -> Primitive {
    if HAS_MESHES && materials[drawable.material].form == FORM_MESH {
        return mesh_primitive(drawable, particle, part);
    }
    if HAS_MESHES && materials[drawable.material].form == FORM_DECAL {
        return decal_primitive(drawable, particle);
    }
    return sprite_primitive(drawable, particle);
}

fn item_primitive(drawable: Drawable, item: Item) -> Primitive {
    var primitive: Primitive;
    if is_strip(drawable) {
        primitive = strip_primitive(drawable, item.particle, item.part);
    } else {
        primitive = particle_primitive(drawable, item.particle, item.part);
    }
    if HAS_MESHES && has(materials[drawable.material].features, FEATURE_DISPLACE) {
        primitive.radius += UNBOUNDED_RADIUS;
    }
    return primitive;
}

fn find_drawable(cluster: u32) -> u32 {
    var low = 0u;
    var high = params.drawable_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if work[drawable_entry(middle)].x <= cluster {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// Also false for a primitive that is not finite.
fn is_in_frustum(primitive: Primitive) -> bool {
    let clip = params.projection * vec4(primitive.center, 1.0);
    return primitive.visible && all(abs(clip.xy) <= clip.w + primitive.radius * params.frustum_margin) && primitive.radius < 1e18;
}

// Rises with the layer, then toward the camera. Using a float's own bits keeps its full precision
// from a quarter of a millimetre to a thousand kilometres.
fn sort_key(drawable: Drawable, primitive: Primitive) -> u32 {
    let by_age = materials[drawable.material].order != ORDER_DEPTH && materials[drawable.material].form != FORM_DECAL;
    let z = select(primitive.sort_z, point_in_view(emitters[drawable.emitter].pose.translation).z, by_age);
    let nearest = 1.0 / 4096.0;
    let depth = bitcast<u32>(clamp(-z, nearest, 1e6)) - bitcast<u32>(nearest);
    return (drawable.layer_rank << (32u - params.layer_bits)) | ((0x0fffffffu - depth) >> (params.layer_bits - 4u));
}

// Whether splat.wgsl culls this drawable, and draws its small particles.
fn is_splatted(drawable: Drawable) -> bool {
    return params.splat_pixels > 0.0 && has(materials[drawable.material].options, OPTION_SPLAT);
}

var<workgroup> visibility_bits: array<atomic<u32>, THREADS / 32u>;

// Records which of a cluster's items become quads, if `owns_cluster`. Every thread of the workgroup must call it.
fn write_visibility(item: u32, drawable: u32, owns_cluster: bool, is_quad: bool) {
    let word = item % THREADS / 32u;
    if item % 32u == 0u {
        atomicStore(&visibility_bits[word], 0u);
    }
    workgroupBarrier();
    if is_quad {
        atomicOr(&visibility_bits[word], 1u << (item % 32u));
    }
    workgroupBarrier();
    if item % CLUSTER_ITEMS == 0u && owns_cluster {
        work[cluster_entry(item / CLUSTER_ITEMS)] = vec4(atomicLoad(&visibility_bits[word]), atomicLoad(&visibility_bits[word + 1u]), 0u, drawable);
    }
}

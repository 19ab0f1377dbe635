// Finds the particles of the dispatched emitter in a fluid's grid.

@group(1) @binding(0) var<storage, read_write> pool: array<vec4u>;
@group(1) @binding(1) var<storage> pages: array<Page>;
@group(1) @binding(2) var<storage> emitters: array<EmitterInstance>;
@group(1) @binding(3) var<storage> heap: array<vec4u>;

fn dispatched_page(slot_number: u32) -> Page {
    return pages[emitters[dispatch.emitter].first_page + slot_number / PAGE_SLOTS];
}

fn dispatched_slots() -> u32 {
    return emitters[dispatch.emitter].page_count * PAGE_SLOTS;
}

// From cell coordinates to the emitter's world space.
fn grid_pose() -> Pose {
    return compose(emitters[dispatch.emitter].instance_pose, fluid.to_effect);
}

// A workgroup takes one tile, and each of its subgroups goes through a round at its own pace.

const GROUP_PIXELS = TILE_PIXELS;

// Puts no limit on a run. four_tiles.wgsl describes it.
fn begin_run(large: u32) -> u32 {
    return 0xffffffffu;
}

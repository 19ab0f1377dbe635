// A workgroup takes one tile, and each of its subgroups goes through a round at its own pace.

const GROUP_PIXELS = TILE_PIXELS;

fn begin_run(large: u32) -> u32 {
    return 0xffffffffu;
}

// With no material kernel, nothing takes a derivative, and each pixel goes its own way.

const BLOCK_SIDE = 1u;

fn begin_block(within: vec2u) {}

fn any_in_block(condition: bool) -> bool {
    return condition;
}

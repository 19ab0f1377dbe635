@group(0) @binding(0) var<uniform> world_to_clip: mat4x4f;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn place(@location(0) position: vec3f) -> Surface {
    return Surface(world_to_clip * vec4(position, 1.0), position);
}

@fragment
fn shade(in: Surface) -> @location(0) vec4f {
    let tile = floor(in.position.x) + floor(in.position.z);
    let grey = 0.02 + 0.02 * fract(tile / 2.0) + 0.03 * in.position.y;
    return vec4(vec3(grey), 1.0);
}

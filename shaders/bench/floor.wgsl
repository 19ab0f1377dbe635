// The least that any simulation must do: read and write 32 bytes for each particle.

@group(0) @binding(0) var<storage, read_write> rows: array<vec4f>;

@compute @workgroup_size(256)
fn touch(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let particle = thread.y * groups.x * 256u + thread.x;
    let place = particle / 64u * 128u + particle % 64u;
    if place + 64u < arrayLength(&rows) {
        let motion = rows[place + 64u] + vec4f(0.001, -0.002, 0.003, 0.004) * f32(particle % 1021u);
        rows[place] += motion;
        rows[place + 64u] = motion;
    }
}

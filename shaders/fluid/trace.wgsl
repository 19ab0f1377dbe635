// Traces the flow one step back from each cell, and measures its curl.

@group(1) @binding(0) var<storage> walls: array<u32>;
@group(1) @binding(1) var velocity: texture_3d<f32>;
@group(1) @binding(2) var gas: texture_3d<f32>;
// In cells, from each cell's centre to where its gas was a step ago. Its `w` is 1 if there was any.
@group(1) @binding(3) var displacements: texture_storage_3d<rgba16float, write>;
// The curl times a cell's side, and its length.
@group(1) @binding(4) var curls: texture_storage_3d<rgba16float, write>;

// How the velocity along `axis`, at the centres of cells, changes from cell to cell along `across`.
fn shear(center: vec3f, axis: vec3u, across: vec3u) -> f32 {
    let at = center + 0.5 * vec3f(axis);
    let change = sample_grid(velocity, at + vec3f(across)) - sample_grid(velocity, at - vec3f(across));
    return 0.5 * dot(change.xyz, vec3f(axis));
}

@compute @workgroup_size(8, 4, 4)
fn trace_fluid(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= padded_cells()) {
        return;
    }
    let center = vec3f(cell) + 0.5;
    let back = -STEP_SECONDS / fluid.to_effect.scale;
    let start = point_to_world(fluid.to_previous, center);
    let middle = start + 0.5 * back * sample_velocity(velocity, start);
    let displacement = nearest_half(vec4(start - center + back * sample_velocity(velocity, middle), 0.0));
    let has_gas = is_interior(cell) && any(gas_at(gas, depart(cell, displacement.xyz)) > vec4(0.0));
    textureStore(displacements, cell, vec4(displacement.xyz, f32(has_gas)));

    var curl = vec3(0.0);
    if fluid.vorticity > 0.0 && has_gas {
        curl = vec3(
            shear(start, Z, Y) - shear(start, Y, Z),
            shear(start, X, Z) - shear(start, Z, X),
            shear(start, Y, X) - shear(start, X, Y),
        );
    }
    textureStore(curls, cell, nearest_half(vec4(curl, length(curl))));
}

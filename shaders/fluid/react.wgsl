// Adds the sources to the gas, burns it and fades it. Applies the forces to the velocity.

@group(1) @binding(0) var<storage> walls: array<u32>;
@group(1) @binding(1) var<storage> status: FluidStatus;
// Each deposit is zero again once it has been taken.
@group(1) @binding(2) var<storage, read_write> smoke_deposits: array<u32>;
@group(1) @binding(3) var<storage, read_write> heat_deposits: array<u32>;
@group(1) @binding(4) var<storage, read_write> fuel_and_push: array<u32>;
@group(1) @binding(5) var advected_velocity: texture_3d<f32>;
@group(1) @binding(6) var advected_gas: texture_3d<f32>;
@group(1) @binding(7) var impulses: texture_3d<f32>;
// As moving_walls.wgsl leaves them.
@group(1) @binding(8) var wall_velocities: texture_3d<f32>;
@group(1) @binding(9) var gas: texture_storage_3d<rgba16float, write>;
// Its `w` is the share by which burning swells the cell in this step.
@group(1) @binding(10) var forced_velocity: texture_storage_3d<rgba16float, write>;

const MAX_SWELLING = 0.5;

fn take_deposits(cell: vec3u) -> vec3f {
    let index = cell_index(cell);
    let units = vec3(smoke_deposits[index], heat_deposits[index], fuel_and_push[index]);
    if any(units != vec3(0u)) {
        smoke_deposits[index] = 0u;
        heat_deposits[index] = 0u;
        fuel_and_push[index] = 0u;
    }
    return vec3f(units) * fluid.deposit_units;
}

fn pushed(cell: vec3u, faces: vec3f) -> vec3f {
    let index = push_index(cell);
    let weight = f32(fuel_and_push[index + 3u]);
    if weight == 0.0 {
        return faces;
    }
    let sum = vec3f(bitcast<vec3i>(vec3(fuel_and_push[index], fuel_and_push[index + 1u], fuel_and_push[index + 2u])));
    return mix(sum / weight * max_speed(), faces, exp(-weight / (8.0 * PUSH_UNITS)));
}

fn forced_faces(cell: vec3u) -> vec3f {
    var faces = select(textureLoad(advected_velocity, cell, 0).xyz, fluid.wind, status.is_starting != 0u);
    // The box has turned under the gas.
    faces = unrotate_by(fluid.to_previous.rotation, faces);
    let below = vec3(load_below(impulses, cell, X).x, load_below(impulses, cell, Y).y, load_below(impulses, cell, Z).z);
    faces += 0.5 * (textureLoad(impulses, cell, 0).xyz + below);
    faces += (fluid.wind - faces) * fluid.drag;
    if has_flag(FLUID_HAS_PUSH) {
        faces = pushed(cell, faces);
    }
    faces = select(fluid.wind, faces, real_faces(cell));
    if has_flag(FLUID_HAS_WALLS) {
        let is_blocked = (vec3(walls[cell_index(cell)]) & LOW_FACES) != vec3(0u);
        var wall_velocity = vec3(0.0);
        if has_flag(FLUID_HAS_MOVING_WALLS) && any(is_blocked) {
            wall_velocity = textureLoad(wall_velocities, cell, 0).xyz;
        }
        faces = select(faces, wall_velocity, is_blocked);
    }
    return faces;
}

@compute @workgroup_size(8, 4, 4)
fn react_fluid(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= padded_cells()) {
        return;
    }
    var here = vec4(0.0);
    var swelling = 0.0;
    if is_interior(cell) {
        here = textureLoad(advected_gas, cell, 0) * vec4(status.smoke_scale, 1.0, 1.0, 1.0) * fluid.kept;
        here += vec4(take_deposits(cell), 0.0);
    }
    if any(here > vec4(0.0)) {
        let lit = saturate((here.y - fluid.ignition) / (0.25 * fluid.ignition + 1e-6) + f32(fluid.ignition == 0.0));
        let burned = here.z * fluid.burn_share * lit;
        here += burned * vec4(fluid.burn_smoke, fluid.burn_heat, -1.0, 1.0);
        here = dithered_half(here * status.fade, cell, 1u);
        swelling = min(burned * fluid.expansion, MAX_SWELLING);
    }
    textureStore(gas, cell, here);
    // A fluid that has ended is as still as a new one, so it does not matter when the CPU frees it.
    let forced = vec4(clamp(forced_faces(cell), vec3(-max_speed()), vec3(max_speed())), swelling);
    textureStore(forced_velocity, cell, dithered_half(forced * f32(status.steps_left > 0u), cell, 2u));
}

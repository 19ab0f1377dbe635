// Semi-Lagrangian advection of the gas and the velocity, with cubic filtering. It also works out the forces on each cell.

@group(1) @binding(0) var<storage> walls: array<u32>;
// Its `w` is the share by which burning swelled the cell in the last step.
@group(1) @binding(1) var velocity: texture_3d<f32>;
@group(1) @binding(2) var gas: texture_3d<f32>;
@group(1) @binding(3) var displacements: texture_3d<f32>;
@group(1) @binding(4) var curls: texture_3d<f32>;
@group(1) @binding(5) var advected_velocity: texture_storage_3d<rgba16float, write>;
@group(1) @binding(6) var advected_gas: texture_storage_3d<rgba16float, write>;
// The change of velocity at the cell's centre, and the part of its old smoke that is still in the box.
@group(1) @binding(7) var impulses: texture_storage_3d<rgba16float, write>;

// Vorticity and turbulence are at half strength where the channels of gas add up to this.
const FAINT_GAS = 0.03;

// Air that comes in from outside the box has the wind's velocity.
fn carried_face(cell: vec3u, axis: vec3u, displacement: vec3f) -> f32 {
    let texel = vec3f(cell) + 0.5 + 0.5 * (displacement + load_below(displacements, cell, axis).xyz);
    let face = texel - 0.5 * vec3f(axis);
    let outside = max(1.0 - face, face - vec3f(fluid.cells + 1u));
    let carried = mix(sample_grid(velocity, texel + max(1.0 - face, vec3(0.0)) * vec3f(axis)).xyz, fluid.wind, saturate(largest(outside)));
    return dot(carried, vec3f(axis));
}

fn carried_faces(cell: vec3u, displacement: vec3f) -> vec3f {
    let faces = vec3(carried_face(cell, X, displacement), carried_face(cell, Y, displacement), carried_face(cell, Z, displacement));
    let at = vec3f(cell) + 0.5 + displacement;
    if any(at < vec3(2.5)) || any(at > vec3f(fluid.cells) - 0.5) {
        return faces;
    }
    return faces + cubic_correction(velocity, Departure(at, true)).xyz;
}

// The share of a cell's gas that is inside the box when it arrives here. None of it is beyond a wall.
fn share_inside(arrival: Departure) -> f32 {
    var at = arrival.at;
    if !arrival.is_clear {
        let word = vec3(walls[cell_index(vec3u(at))]);
        at = select(at, max(at, floor(at) + 0.5), (word & LOW_FACES) != vec3(0u));
        at = select(at, min(at, floor(at) + 0.5), (word & HIGH_FACES) != vec3(0u));
    }
    let shares = saturate(min(at - 0.5, vec3f(padded_cells()) - 0.5 - at));
    return shares.x * shares.y * shares.z;
}

// Where a cell's gas goes in this step.
fn arrival_of(cell: vec3u) -> Departure {
    let guess = vec3f(cell) + 0.5 - textureLoad(displacements, cell, 0).xyz;
    return depart(cell, -sample_grid(displacements, guess).xyz);
}

// Vorticity confinement: it pushes gas around the places where the curl is strongest.
fn confinement(cell: vec3u) -> vec3f {
    let slope = vec3(
        textureLoad(curls, cell + X, 0).w - textureLoad(curls, cell - X, 0).w,
        textureLoad(curls, cell + Y, 0).w - textureLoad(curls, cell - Y, 0).w,
        textureLoad(curls, cell + Z, 0).w - textureLoad(curls, cell - Z, 0).w,
    );
    let curl = textureLoad(curls, cell, 0);
    // A slope that is slight beside the curl has no direction worth following.
    return cross(slope / (length(slope) + 0.1 * curl.w + 1e-6), curl.xyz) * fluid.vorticity;
}

fn turbulence(center: vec3f) -> vec3f {
    let at = center * fluid.noise_frequency;
    let finer = perlin_noise3(at * 2.3 - fluid.noise_offset.yzx * 1.7);
    return (perlin_noise3(at + fluid.noise_offset) + 0.7 * finer) * (2.0 * fluid.turbulence);
}

fn acceleration(cell: vec3u, here: vec4f) -> vec3f {
    var swirl = vec3(0.0);
    if fluid.vorticity > 0.0 {
        swirl += confinement(cell);
    }
    if fluid.turbulence > 0.0 {
        swirl += turbulence(vec3f(cell) - 0.5);
    }
    let amount = dot(here, vec4(1.0));
    return fluid.up * (fluid.buoyancy * here.y - fluid.weight * here.x) + swirl * (amount / (amount + FAINT_GAS));
}

@compute @workgroup_size(8, 4, 4)
fn advect_fluid(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= padded_cells()) {
        return;
    }
    let traced = textureLoad(displacements, cell, 0);
    textureStore(advected_velocity, cell, nearest_half(vec4(carried_faces(cell, traced.xyz), 0.0)));

    var advected = vec4(0.0);
    var impulse = vec3(0.0);
    if traced.w > 0.0 {
        let departure = depart(cell, traced.xyz);
        let around = surroundings(gas, departure);
        advected = clamp(around.value + cubic_correction(gas, departure), around.low, around.high);
        let thinned = exp(-textureLoad(velocity, cell, 0).w);
        advected = dithered_half(advected * vec4(thinned, 1.0, thinned, 1.0), cell, 0u);
        impulse = acceleration(cell, advected) * STEP_SECONDS;
    }
    var staying = textureLoad(gas, cell, 0).x;
    if staying > 0.0 {
        staying *= share_inside(arrival_of(cell));
    }
    textureStore(advected_gas, cell, advected);
    textureStore(impulses, cell, nearest_half(vec4(impulse, staying)));
}

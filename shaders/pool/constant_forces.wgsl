// Gravity, drag and wind without a curve are the same for every particle, so they are summed once a step.

/// The acceleration and the drag of the first `count` forces at `forces`.
fn sum_constant_forces(forces: u32, count: u32) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < count; index++) {
        let address = forces + index * FORCE_ROWS;
        switch heap[address].x {
            case FORCE_GRAVITY: {
                let force = load_gravity_force(address, 0.0);
                sum += vec4f(force.acceleration * force.over_life, 0.0);
            }
            case FORCE_DRAG: {
                let force = load_drag_force(address, 0.0);
                sum.w += force.rate * max(force.over_life, 0.0);
            }
            case FORCE_WIND: {
                let force = load_wind_force(address, 0.0);
                sum += vec4f(force.velocity, 1.0) * (force.rate * max(force.over_life, 0.0));
            }
            default: {}
        }
    }
    return sum;
}

// Moves a full kernel's particles by their velocity between two substeps. The export makes the last substep's move.

@compute @workgroup_size(GROUP_THREADS)
fn integrate(invocation: Invocation) {
    let id = thread_index(invocation);
    if id < CAPACITY && member_lane(LIFE, id, 0u, 1.0) > 0.0 && member_lane(DEAD, id, 0u, 0.0) == 0.0 {
        set_member_vector(POSITION, id, member_vector(POSITION, id) + member_velocity(id) * STEP_SECONDS / SUBSTEPS);
    }
}

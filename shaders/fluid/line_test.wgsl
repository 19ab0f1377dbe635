// Tests lines in a fluid's grid against the obstacles, as the step leaves them. The includer gives `first_actor`.

// The fraction of a line, in cell coordinates, at which it first meets a surface. Above 1 it meets none.
fn first_obstacle(start: vec3f, end: vec3f) -> f32 {
    let first = cell_to_colliders(start);
    let last = cell_to_colliders(end);
    let sweep = Sweep(first, last - first, 0.0, max(skin_at(first), skin_at(last)));
    let lists = obstacle_lists();
    var earliest = 2.0;
    for (var list = 0u; list < 4u; list++) {
        for (var index = 0u; index < heap[lists[list]].x; index++) {
            let obstacle = nth_obstacle(sweep, lists, list, index);
            if obstacle.address == 0u {
                continue;
            }
            if heap[obstacle.address].x == COLLIDER_ACTOR {
                earliest = min(earliest, first_actor(sweep, heap[obstacle.address].y));
            } else {
                earliest = min(earliest, sweep_collider(sweep, obstacle.frame, obstacle.address).at);
            }
        }
    }
    return earliest;
}

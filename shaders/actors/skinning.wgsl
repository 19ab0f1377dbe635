// Morphs and skins one vertex, as glTF specifies.
//
// A palette is in `uploaded`. It has three rows for each joint's matrix, and then the morph weights, four in a row.

/// A job is (its first workgroup, its skin, its two palettes), (where its vertices go, its number of joints),
/// and for a step the two rows of its `PosedActor`.
const POSE_JOB_ROWS = 4u;

struct PosedVertex {
    position: vec3f,
    /// Zero where the model has none.
    normal: vec3f,
}

fn pose_vertex(skin: Skin, vertex: u32, palette: u32, joint_count: u32) -> PosedVertex {
    let address = skin_vertex(skin, vertex);
    let influences = skin.address + heap[address].w;
    let influence_count = heap[address + 1u].w;
    var position = heap_values(address).xyz;
    var normal = heap_values(address + 1u).xyz;
    let displacements = influences + (influence_count + 1u) / 2u;
    for (var index = 0u; index < heap[address + 2u].w; index++) {
        let row = displacements + index * 2u;
        let morph = heap[row].w;
        let weight = bitcast<f32>(uploaded[palette + joint_count * 3u + morph / 4u][morph % 4u]);
        position += heap_values(row).xyz * weight;
        normal += heap_values(row + 1u).xyz * weight;
    }

    var rows = mat3x4f();
    for (var index = 0u; index < influence_count; index++) {
        let pair = heap[influences + index / 2u];
        let influence = select(pair.xy, pair.zw, index % 2u == 1u);
        let joint = palette + influence.x * 3u;
        let matrix = mat3x4f(bitcast<vec4f>(uploaded[joint]), bitcast<vec4f>(uploaded[joint + 1u]), bitcast<vec4f>(uploaded[joint + 2u]));
        rows += matrix * bitcast<f32>(influence.y);
    }
    // The inverse transpose, up to its scale. Dividing first keeps a tiny model's cofactors within a float's range.
    let linear = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * (1.0 / max(length(rows[0].xyz) + length(rows[1].xyz), 1e-20));
    let cofactors = mat3x3f(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    let handedness = select(1.0, -1.0, dot(linear[0], cofactors[0]) < 0.0);
    return PosedVertex(vec4f(position, 1.0) * rows, direction_or(normal * cofactors * handedness, vec3f(0.0)));
}

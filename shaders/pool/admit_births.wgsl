// Numbers an emitter's births. The including shader binds `births` and `counters`.

/// Admits the births of `count` sources from `first`, as far as `room` goes, and counts the rest as
/// dropped. Returns how many were admitted.
fn admit_births(row: u32, first: u32, count: u32, room: u32) -> u32 {
    var born = 0u;
    for (var source = first; source < first + count; source++) {
        let wanted = births[source].count;
        let admitted = min(select(wanted.x, 0xffffffffu, wanted.y != 0u), room - born);
        born += admitted;
        births[source].end = born;
        let dropped = vec2u(wanted.x - admitted, wanted.y - u32(wanted.x < admitted));
        if any(dropped != vec2u(0u)) {
            counters[row].dropped = add_wide(counters[row].dropped, dropped);
        }
    }
    return born;
}

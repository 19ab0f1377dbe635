// Gives ids to the births that each run asks for, as far as it has slots. A thread takes a run.

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read_write> runs: array<Run>;
@group(0) @binding(2) var<storage, read_write> births: array<Births>;
@group(0) @binding(3) var<storage, read_write> tallies: array<Tally>;
/// The report starts with a tally for each run, to which the census adds.
@group(0) @binding(4) var<storage, read_write> report: array<Tally>;

@compute @workgroup_size(GROUP_THREADS)
fn admit(invocation: Invocation) {
    if thread_index(invocation) >= batch.count {
        return;
    }
    let run = batch.first + thread_index(invocation);
    var tally: Tally;
    if (runs[run].flags & RUN_FRESH) == 0u {
        tally = tallies[runs[run].tally];
    }
    let room = runs[run].id_limit - tally.spawned;
    var born = 0u;
    for (var source = 0u; source < runs[run].births_count; source++) {
        let index = runs[run].first_births + source;
        let admitted = min(births[index].count, room - born);
        tally.dropped += births[index].count - admitted;
        born += admitted;
        births[index].end = born;
    }
    runs[run].first_born = tally.spawned;
    runs[run].born = born;
    tally.spawned += born;
    tallies[runs[run].tally] = tally;
    report[run] = tally;
}

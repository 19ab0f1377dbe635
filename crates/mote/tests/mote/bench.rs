//! What `mote bench` reports. No test depends on how long anything takes.

use serde_json::Value;

use crate::project::{Project, emitter};

#[test]
fn a_users_burst_is_played_again_and_again_and_reported_with_the_scenarios_keys() {
    let project = Project::new();
    project.write(
        "a.ron",
        emitter("emission: [Burst(count: 7)], lifetime: 0.5, look: Look(form: Hidden)"),
    );
    let figures: Value = serde_json::from_str(&project.run("bench a.ron --frames 5", 0).0).unwrap();
    for key in
        ["adapter", "wall_ms_median", "wall_ms_p95", "cpu_ms_median", "reserved", "gpu_bytes"]
    {
        assert!(!figures[key].is_null(), "{key} in {figures}");
    }
    assert_eq!(figures["scenario"], "a.ron");
    assert_eq!(
        ["particles", "alive", "emitters", "frames"].map(|key| figures[key].as_u64().unwrap()),
        [7, 7, 1, 5]
    );
}

#[test]
fn what_cannot_be_timed_is_refused_with_its_cause() {
    let project = Project::new();
    project.write("a.ron", emitter(""));
    project.expect("bench missing.ron", 1, &["missing.ron"]);
    project.expect("bench simulat", 2, &["give a file, or one of these"]);
    project.expect("bench a.ron --particles 5", 2, &["--particles"]);
    project.run("bench empty --serial", 2);
}

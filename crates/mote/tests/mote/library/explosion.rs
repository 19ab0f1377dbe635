use mote_effect::Force;

use super::{Set, edited, facing, placed, shipped};
use crate::{
    bake::{bake, difference, margin},
    project::Project,
};

#[test]
fn paused_a_change_of_drag_gives_the_frame_that_a_fresh_start_would() {
    let camera = facing([0.0, 2.0, 12.0], [0.0, 2.0, 0.0]);
    let dragging = edited(shipped("explosion"), |emitter| {
        for force in &mut emitter.forces {
            if let Force::Drag { rate, .. } = force {
                *rate *= 4.0;
            }
        }
    });
    let mut set = Set::playing(&shipped("explosion"));
    set.seek(0.12);
    let before = set.render(&camera);
    set.0.player.load(&dragging).unwrap();
    set.seek(0.12);
    let after = set.render(&camera);
    drop(set);

    let mut fresh = Set::playing(&dragging);
    fresh.seek(0.0);
    fresh.seek(0.12);
    assert!(after == fresh.render(&camera));
    assert!(difference(&after, &before) > 0.1);
}

#[test]
fn thirty_overlapping_copies_cut_nothing_off() {
    let starts = (0..30).map(|index| format!("start: {}", f64::from(index) / 60.0));
    let mut set = Set::playing(&placed("explosion", starts));
    set.seek(0.58);
    let sparks: Vec<_> = set.stats("sparks").iter().map(|it| it.alive).collect();
    assert_eq!(sparks, [300; 30]);
    set.seek(1.5);
    assert!(set.stats("debris smoke").iter().all(|it| it.alive > 100));
    assert!(set.all_stats().iter().all(|it| it.spawned > 0 && it.dropped == 0));
}

#[test]
fn fire_and_smoke_interleave() {
    let [behind, among, in_front] = [-1, 0, 1].map(|layer| {
        let mut set = Set::playing(&edited(shipped("explosion"), |emitter| match &*emitter.name {
            "smoke" => emitter.look.layer = layer,
            name => emitter.enabled = name == "fireball",
        }));
        set.seek(0.6);
        set.render(&facing([0.0, 2.0, 9.0], [0.0, 2.0, 0.0]))
    });
    assert!(difference(&among, &behind) > 0.02, "no smoke is in front of fire");
    assert!(difference(&among, &in_front) > 0.02, "no fire is in front of smoke");
}

#[test]
fn no_cell_of_its_fitted_sheet_is_clipped() {
    assert!(margin(&bake(&Project::new(), "builtin:explosion.ron --grid 8x8")) >= 1);
}

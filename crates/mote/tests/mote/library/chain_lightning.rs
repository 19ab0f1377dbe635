//! Chain lightning joins two points that move.

use glam::Vec3;

use super::{Set, facing, placed, shipped};

#[test]
fn it_follows_both_ends_with_a_flash_at_each_and_needs_no_kernel() {
    let bundle = shipped("chain_lightning");
    assert!(bundle.effects.values().all(|it| it.resources.kernels.is_empty()));
    let moving = r#"overrides: {"Start": (-3, 20, 0)}, keyframes: {"overrides.End": Track(keys: [
        Keyframe(time: 0.3, value: (-3, 26, 0)), Keyframe(time: 0.6, value: (3, 20, 0))])}"#;
    let mut set = Set::playing(&placed("chain_lightning", [moving.to_owned()]));
    set.seek(1.0);
    let ends = [-3.0, 3.0].map(|x| Vec3::new(x, 20.0, 0.0));
    assert_eq!(set.particles("bolt")[0][0].position, ends[1]);
    let flashes = set.particles("flashes").remove(0);
    let at = |end: Vec3| flashes.iter().filter(|it| it.position.distance(end) < 1e-3).count();
    assert!(ends.iter().all(|end| at(*end) > 0) && at(ends[0]) + at(ends[1]) == flashes.len());

    // The ends are 96 pixels apart, and the core leaves no column between them dark.
    let image = set.render(&facing([0.0, 20.0, 9.657], [0.0, 20.0, 0.0]));
    for x in 16..112 {
        let light: f32 = (44..84).map(|y| image.get_pixel(x, y)[2]).sum();
        assert!(light > 3.0, "{light} in column {x}");
    }
}

use glam::Vec3;
use mote_effect::Force;
use mote_runtime::authoring::Particle;

use super::{Set, edited, shipped};

/// The top of the shelter's roof, which is 2 cm thick, over a point.
fn roof_height(at: Vec3) -> f32 {
    3.5 - 0.9 * at.z.abs() / 2.2
}

fn is_within_eaves(particle: &&Particle) -> bool {
    particle.position.x.abs() < 2.99 && particle.position.z.abs() < 2.19
}

#[test]
fn at_60_metres_a_second_it_is_dry_under_the_roof_and_ripples_lie_on_it() {
    // Straight down and all on the shelter, so that nothing comes in from the side.
    let downpour = edited(shipped("rain"), |emitter| {
        if emitter.name == "drops" {
            (emitter.speed.min, emitter.speed.max) = (60.0, 60.0);
            (emitter.position, emitter.scale) = ([0.0, 12.0, 0.0], [0.149, 1.0, 0.109]);
            for force in &mut emitter.forces {
                if let Force::Wind { rate, .. } = force {
                    *rate = 0.0;
                }
            }
        }
    });
    let mut set = Set::playing(&downpour);
    set.seek(0.7);
    let drops = set.stats("drops")[0];
    assert!(drops.hits > 100_000 && drops.spawned == drops.hits + drops.alive, "{drops:?}");
    let falling = set.particles("drops").swap_remove(0);
    assert!(falling.iter().all(|it| it.position.y > roof_height(it.position) - 1e-3));
    let ripples = set.particles("ripples").swap_remove(0);
    assert!(ripples.iter().filter(is_within_eaves).count() > 4000);
    for ripple in ripples {
        assert!((ripple.position.y - roof_height(ripple.position)).abs() < 0.01, "{ripple:?}");
    }
}

#[test]
fn it_rains_50_000_drops_a_second_and_one_hit_in_five_ripples() {
    let mut set = Set::playing(&shipped("rain"));
    set.seek(0.0);
    let [drops, droplets, ripples] = ["drops", "droplets", "ripples"].map(|it| set.stats(it)[0]);
    assert_eq!(drops.spawned, 75_000, "it is prewarmed for 1.5 s");
    assert!(drops.hits > 25_000);
    assert!((droplets.spawned as f64 / drops.hits as f64 - 2.0).abs() < 0.06);
    assert!((ripples.spawned as f64 / drops.hits as f64 - 0.2).abs() < 0.015);

    let ripples = set.particles("ripples").swap_remove(0);
    let on_paving: Vec<_> =
        ripples.iter().filter(|it| it.position.x > 8.0 && it.position.z > 0.0).collect();
    assert!(on_paving.len() > 300 && on_paving.iter().all(|it| it.position.y.abs() < 0.01));
    let in_the_shelter = |it: &&Particle| {
        it.position.y < 2.5 && it.position.x.abs() < 2.0 && it.position.z.abs() < 1.5
    };
    assert_eq!(ripples.iter().filter(in_the_shelter).count(), 0, "the wind blows rain in");
}

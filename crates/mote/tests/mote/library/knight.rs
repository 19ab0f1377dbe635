use std::sync::Arc;

use glam::Vec3;
use mote_effect::{Form, Look};
use mote_runtime::authoring::Particle;
use mote_stage::StageSettings;

use super::{Set, cold, edited, facing, shipped};

fn highest<'a>(particles: impl IntoIterator<Item = &'a Particle>) -> f32 {
    particles.into_iter().map(|it| it.position.y).fold(f32::MIN, f32::max)
}

/// The heights of the top of the drawn body, of the particles on its skin, and of the newest ash.
fn dissolve_tops(clip: Option<&str>, time: f64) -> [f32; 3] {
    let mut bundle = edited(shipped("dissolve"), |it| match it.name.as_str() {
        "body" => it.look.light = None,
        _ => it.look = Look { form: Form::Hidden, ..Look::default() },
    });
    for prepared in bundle.effects.values_mut() {
        Arc::make_mut(&mut prepared.effect).actors[0].clip = clip.map(Into::into);
    }
    let mut set = Set::playing(&bundle);
    set.seek(time);
    let (skin, ash) = (highest(&set.particles("fuses")[0]), set.particles("ash").remove(0));
    let image = set.render(&facing([3.0, skin, 0.0], [0.0, skin, 0.0]));
    let row = image.enumerate_pixels().find(|it| it.2.0[0] > 0.0).unwrap().1;
    let body = skin + (1.0 - row as f32 / 64.0) * 3.0 * 22.5_f32.to_radians().tan();
    [body, skin, highest(ash.iter().filter(|it| it.age < 0.05))]
}

#[test]
fn the_dissolve_burns_from_the_top_and_sheds_ash_at_its_edge() {
    // While it runs, its top may be the raised sword, which is not yet burning.
    let [body, skin, _] = dissolve_tops(Some("Run"), 1.5);
    assert!((body - skin).abs() < 0.08, "{body} and {skin}");
    let mut last_top = 1.9;
    for time in [1.2, 2.0, 2.8] {
        let tops = dissolve_tops(None, time);
        assert!(tops.iter().all(|it| (it - tops[0]).abs() < 0.08), "{tops:?} at {time} s");
        assert!(tops[0] < last_top - 0.2, "{tops:?} after {last_top}");
        last_top = tops[0];
    }
}

#[test]
fn the_torchs_flames_light_the_room_and_flicker() {
    let mut dark = StageSettings { level: true, ..StageSettings::raw() };
    (dark.lighting.sun, dark.lighting.ambient) = (Vec3::ZERO, Vec3::ZERO);
    let light_in_each_frame = |has_lights: bool| {
        let mut bundle = edited(cold(shipped("torch")), |it| {
            it.look.form = Form::Hidden;
            it.look.point_light = it.look.point_light.take().filter(|_| has_lights);
        });
        for prepared in bundle.effects.values_mut() {
            Arc::make_mut(&mut prepared.effect).actors[0].speed = 0.0;
        }
        let mut set = Set::playing(&bundle);
        [1.0, 1.1, 1.2, 1.3, 1.4, 1.5].map(|time| {
            set.seek(time);
            let camera = facing([3.0, 1.2, 3.0], [0.0, 1.0, 0.0]);
            set.0.render(&camera, &dark, [64; 2]).unwrap();
            set.0.read_linear().unwrap().pixels().map(|it| it.0[0]).sum::<f32>()
        })
    };
    let (unlit, lit) = (light_in_each_frame(false), light_in_each_frame(true));
    let mut added = lit.map(|it| it - unlit[0]);
    added.sort_by(f32::total_cmp);
    assert!(added[0] > 10.0 + unlit[0] && added[5] > 1.1 * added[0], "{lit:?} and {unlit:?}");
}

#[test]
fn at_30_frames_a_second_the_torchs_smoke_has_no_clumps() {
    let still = |it: &mut mote_effect::Emitter| {
        (it.speed, it.inherit_velocity) = (mote_effect::Ranged::exactly(0.0), 0.0);
        it.forces.clear();
    };
    let mut set = Set::playing(&edited(cold(shipped("torch")), still));
    set.play(30);
    let smoke = set.particles("smoke").remove(0);
    let gaps: Vec<_> = smoke.windows(2).map(|it| it[0].position.distance(it[1].position)).collect();
    assert!(
        gaps.len() > 30 && gaps.windows(2).all(|it| (it[1] / it[0] - 1.0).abs() < 0.2),
        "{gaps:?}"
    );
}

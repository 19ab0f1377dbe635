//! A parameter that is set in place gives the particles that a document with that value gives.

use std::sync::Arc;

use mote_effect::Value;
use mote_runtime::Pack;

use super::rig::*;

const EMITTER: &str = r#"emission: [Continuous(rate: 40), Burst(count: 5)], shape: Cone(angle: 20, radius: 0.3),
    position: (0, 1, 0), rotation: (10, 0, 20), lifetime: (0.3, 0.6), speed: (1, 2),
    forces: [Gravity(), Drag(), CurlNoise(), Vortex(axis: (1, 1, 0)), Spring()], collision: Collision(radius: 0.7),
    kernels: [Kernel(file: "k.wgsl")], look: Look(size: 0.2, trail: Trail())"#;
const KERNEL: &[u8] = b"struct Settings { push: f32 }
    var<uniform> settings: Settings;
    fn update(p: ptr<function, Particle>, ctx: Context) { p.velocity.x += settings.push * ctx.dt; }";

#[test]
fn a_parameter_set_on_one_instance_matches_an_edit_and_leaves_the_others_alone() {
    let fields = [
        "emission[0].rate",
        "emission[1].count",
        "shape.angle",
        "shape.radius",
        "position[1]",
        "rotation",
        "scale",
        "lifetime",
        "speed",
        "forces[0].acceleration",
        "forces[1].rate",
        "forces[2].strength",
        "forces[3].axis[0]",
        "forces[4].radius",
        "collision.radius",
        "kernels[0].values.push",
        "look.size",
        "look.aspect",
    ];
    for field in fields {
        let parameter = format!(
            r#"Parameter(name: "P", value: Number(default: 0, max: 3), drives: [Drive(field: "{field}", how: Add)])"#
        );
        let text = format!("parameters: [{parameter}], colliders: [Plane()], {}", one(EMITTER));
        let bundle = bundle_with(&text, &[("k.wgsl", KERNEL)]);
        let mut edited = bundle.clone();
        for prepared in edited.effects.values_mut() {
            let mut effect =
                prepared.driven(&[("P".to_owned(), Value::Number(2.0))].into()).into_owned();
            effect.parameters.clear();
            prepared.effect = Arc::new(effect);
        }
        let mut game = Game::new();
        let [effect, edited] =
            [bundle, edited].map(|it| game.engine.load(&Pack::from(it)).unwrap());
        let ids = [&effect, &edited, &effect].map(|effect| game.spawn(effect));
        ids.into_iter().for_each(|id| game.instance(id).set_seed(1));
        game.engine.set_parameter(ids[0], "P", 2.0).unwrap();
        game.frame(0.25);
        let [set, edited, untouched] = ids.map(|id| game.particles(id));
        assert_eq!(set, edited, "{field}");
        assert_ne!(set, untouched, "{field}");
    }
}

//! Fire, and what it leaves behind.

use glam::{FloatExt, IVec3, Vec2, Vec3, Vec4};

use super::cloud::Cloud;
use crate::{
    math::{bell, saturating, smooth},
    noise::{ENDLESS, cells, fractal, fractal3, tiling},
    sheet::{Paint, Sheet, Texel},
};

/// A ball of fire that crusts over with soot. It is drawn for a colour of about 10.
pub const FIREBALL: Sheet = Sheet { cell: [256; 2], grid: [5, 5], paint: Paint::Color(fireball) };
/// A loop of a licking flame, twice as tall as it is wide.
pub const FLAME: Sheet = Sheet { cell: [128, 256], grid: [8, 4], paint: Paint::Shaded(flame) };
/// Four jets of burning gas, from the cell's foot.
pub const BLAST: Sheet = Sheet { cell: [128, 256], grid: [4, 1], paint: Paint::Shaded(blast) };
pub const SCORCH: Sheet = Sheet::single(256, Paint::Mask(scorch));
/// The surface of `hearth.glb`: a charred log with pale cracks in the upper half, and a stone in the lower.
pub const HEARTH: Sheet = Sheet::single(256, Paint::Shaded(hearth));

/// The light of gas at a heat from 0 to 1: dull red, then orange, then pale yellow.
fn incandescence(heat: f32) -> Vec3 {
    let heat = heat.clamp(0.0, 1.0);
    heat.powf(2.6) * Vec3::new(1.0, 0.04 + 0.46 * heat.powf(1.7), 0.004 + 0.13 * heat.powi(4))
}

fn fireball(texel: Texel) -> Vec4 {
    const SOOT: Vec3 = Vec3::new(0.0075, 0.0066, 0.0062);
    let age = texel.phase;
    let cloud =
        Cloud { seed: 3.4, age, bulges: 2.1, softness: [0.05, 0.16], density: [42.0, 18.0] };
    let fuel = 1.0 - age.powf(0.8);
    cloud.march(texel.at, SOOT * 0.5 + incandescence(0.6 * fuel * fuel), |gas| {
        // The bulges cool first, and the fire shows longest in the creases between them.
        let exposure = gas.relief.dot(Vec3::new(0.28, 0.4, 0.32));
        let rim = smooth(0.25, 0.85, gas.point.truncate().length());
        let heat = 0.95 * fuel + 0.92 + 1.2 * gas.depth - 1.6 * exposure - 0.12 * rim;
        let light = 0.55 + 0.45 * cloud.normal(gas).dot(Vec3::new(0.0, 0.6, 0.8));
        incandescence(heat * smooth(0.0, 0.3, fuel)) + SOOT * light * 0.15.lerp(1.0, gas.openness())
    })
}

/// Splits light between grey and alpha, so that an erosion takes the dim parts first.
fn burning(light: f32) -> Vec2 {
    let light = light.clamp(0.0, 1.0);
    Vec2::new(light.powf(0.55), light.powf(0.45))
}

/// Fuel burns in a thin sheet where it meets the air, and rising eddies fold and tear that sheet.
fn flame(texel: Texel) -> Vec2 {
    const STEPS: u32 = 36;
    const PERIOD: IVec3 = IVec3::new(ENDLESS, 3, ENDLESS);
    let height = texel.at.y * 0.5 + 0.5;
    // Eddies lengthen as the gas speeds up.
    let risen = 3.3 * (height + 0.05).powf(0.8) - texel.phase * PERIOD.y as f32;
    let girth = 0.66 * smooth(-0.08, 0.26, height).sqrt() * (1.0 - height);
    let sway = 0.5 * height * tiling(Vec3::new(0.5, risen, 4.2), PERIOD, 1);
    let glow = |step: u32| {
        let across = Vec2::new(texel.at.x + sway, (step as f32 + 0.5) / STEPS as f32 * 1.6 - 0.8);
        let place = Vec3::new(across.x * 2.3, risen, across.y * 2.0);
        let curl = tiling(place * Vec3::new(0.8, 2.0, 0.8) + 9.0, PERIOD * 2, 1);
        let eddy = tiling(place + Vec3::new(0.55, 0.25, 0.0) * curl, PERIOD, 3);
        let fuel = girth + eddy * (0.2 + 0.62 * height) - across.length() - 0.06 * height;
        (bell(fuel - 0.03, 0.035) + 0.2 * smooth(0.0, 0.25, fuel)) * (1.25 - height)
    };
    let light = saturating((0..STEPS).map(glow).sum::<f32>() * 2.6 / STEPS as f32);
    let within = smooth(0.01, 0.22, height)
        * smooth(0.99, 0.8, height)
        * smooth(0.98, 0.8, texel.at.x.abs());
    burning((light * within).powf(1.5) * 2.1 - 0.001)
}

fn blast(texel: Texel) -> Vec2 {
    let along = texel.at.y * 0.5 + 0.5;
    let fanned =
        Vec3::new(texel.at.x / (0.25 + along) * 2.6, along * 3.5, 7.7 * texel.frame as f32);
    let tatters = fractal(fanned + 0.35 * fractal3(texel.in_noise(Vec2::new(3.0, 6.0)), 2), 4);
    let girth = 0.08 + 2.9 * along.powf(0.9) * (1.0 - along).powf(1.1);
    let fuel = 1.0 - texel.at.x.abs() / girth + tatters * (0.25 + 0.8 * along) - 0.55 * along;
    let within =
        smooth(0.0, 0.04, along) * smooth(0.99, 0.8, along) * smooth(0.98, 0.8, texel.at.x.abs());
    burning(smooth(-0.1, 1.15, fuel).powi(2) * within)
}

fn scorch(texel: Texel) -> f32 {
    let radius = texel.at.length();
    let rays = fractal((texel.at.normalize_or_zero() * 4.5).extend(radius * 0.9), 4);
    let grit = fractal(texel.in_noise(Vec2::splat(9.0)), 3);
    smooth(0.85, 0.15, radius + 0.33 * rays * radius.sqrt() + 0.1 * grit) * texel.round_fade(0.8)
}

fn hearth(texel: Texel) -> Vec2 {
    let heat = texel.at.x * 0.5 + 0.5;
    let grain = 1.0 + 0.7 * fractal(texel.in_noise(Vec2::new(7.0, 22.0)), 3);
    if texel.at.y < 0.0 {
        return Vec2::new((0.2 - 0.13 * heat) * grain, 1.0);
    }
    let place = texel.in_noise(Vec2::new(5.5, 8.0));
    let [first, second] = cells(place, IVec3::new(ENDLESS, 8, ENDLESS));
    let cracks =
        bell(second - first, 0.09) * smooth(0.2, 0.8, heat + 0.4 * fractal(place * 0.5, 2));
    Vec2::new((0.06 - 0.05 * heat) * grain + 0.75 * cracks, 1.0)
}

//! A billowing ball of gas, and rays marched through it. Smoke and fireballs are both made of it.

use glam::{FloatExt, Vec2, Vec3, Vec4};

use crate::{
    math::{saturating, smooth},
    noise::billows,
};

pub struct Cloud {
    /// Picks the pattern of bulges.
    pub seed: f32,
    /// From 0, tight and dense, to 1, spread out and thin.
    pub age: f32,
    /// How many of the largest bulges lie along a radius.
    pub bulges: f32,
    /// The depth over which the gas thickens, at age 0 and at 1.
    pub softness: [f32; 2],
    /// The light lost in a unit of thick gas, at age 0 and at 1.
    pub density: [f32; 2],
}

/// The gas at a point.
pub struct Gas {
    pub point: Vec3,
    /// How far inside the surface it is.
    pub depth: f32,
    /// About 1 on top of a bulge and 0 in a crease, for the large, middling and small bulges.
    pub relief: Vec3,
}

impl Cloud {
    pub fn gas(&self, point: Vec3) -> Gas {
        // The pattern swells with the ball, and finer layers roll outward over it.
        let growth = 0.9.lerp(1.03, 1.0 - (1.0 - self.age).powi(2));
        let place = point / growth;
        let drift = Vec3::new(self.seed, -0.25 * self.age, -0.5 * self.age);
        let large = billows(place * self.bulges + drift);
        let rolled = place * (1.0 - 0.22 * self.age) * self.bulges + 0.12 * large;
        let middling = billows(rolled * 2.3 + drift * 1.5 + 1.7);
        let small = billows(rolled * 5.3 + drift * 2.0 + 0.25 * middling + 3.1);
        let grain = billows(rolled * 11.9 + drift * 3.0 + 0.3 * small);
        let fraying = 1.0 + 0.9 * self.age;
        let detail = 0.13 * (middling - 0.7) + 0.06 * (small - 0.7) + 0.026 * (grain - 0.7);
        let depth = 0.49 + 0.36 * large + fraying * detail - place.length();
        Gas { point, depth, relief: Vec3::new(large, middling, 0.65 * small + 0.35 * grain) }
    }

    pub fn normal(&self, gas: &Gas) -> Vec3 {
        // Light scatters within the gas, which hides the finest slopes. With them, it would look like stone.
        const BLUR: f32 = 0.05;
        let slope = |axis: Vec3| {
            let depth = |reach: f32| self.gas(gas.point + axis * reach).depth;
            depth(-BLUR) - depth(BLUR)
        };
        Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Z)
    }

    /// The share of the light from a direction that reaches a point. A second, weaker extinction stands in for multiple scattering.
    pub fn light_at(&self, point: Vec3, to_light: Vec3) -> f32 {
        let [softness, density] = [self.softness, self.density].map(|[a, b]| a.lerp(b, self.age));
        let (mut optical_depth, mut travelled, mut step) = (0.0, 0.0, 0.03);
        while (point + to_light * travelled).length() < 1.0 {
            let gas = self.gas(point + to_light * (travelled + 0.5 * step));
            optical_depth += smooth(0.0, softness, gas.depth) * density * step;
            (travelled, step) = (travelled + step, step * 1.25);
        }
        0.65 * (-0.7 * optical_depth).exp() + 0.35 * (-0.14 * optical_depth).exp()
    }

    /// The mean of `shade` over the gas that is seen at a place, and the opacity there.
    pub fn march(&self, at: Vec2, empty: Vec3, shade: impl Fn(&Gas) -> Vec3) -> Vec4 {
        const STEP: f32 = 0.014;
        let [softness, density] = [self.softness, self.density].map(|[a, b]| a.lerp(b, self.age));
        let front = (1.0 - at.length_squared()).max(0.0).sqrt();
        let (mut sum, mut clear, mut z) = (Vec3::ZERO, 1.0, front);
        while z > -front && clear > 0.004 {
            let gas = self.gas(at.extend(z));
            // Whole steps keep neighbouring rays on the same planes, which leaves no contours.
            z -= STEP * (-0.35 * gas.depth / STEP).floor().max(1.0);
            if gas.depth > 0.0 {
                let stopped = clear * saturating(smooth(0.0, softness, gas.depth) * density * STEP);
                sum += stopped * shade(&gas);
                clear -= stopped;
            }
        }
        // A trace of `empty` colours the texels that no gas covers.
        let mean = (sum + empty * 1e-3) / (1.0 - clear + 1e-3);
        mean.extend((1.0 - clear) / 0.996 * smooth(0.99, 0.88, at.length()))
    }
}

impl Gas {
    /// The share of the sky that reaches here past the bulges around.
    pub fn openness(&self) -> f32 {
        smooth(0.15, 0.95, self.relief.dot(Vec3::new(0.42, 0.36, 0.22)))
    }
}

//! A fluid's look, with the colours of its flames as a table.

use glam::{DMat3, DVec3};
use half::f16;
use mote_effect::{FlameColor, FluidLook};

use super::records::RAMP_TEXELS;

/// A blackbody's light grows with this power of the way from the faintest flame to the hottest.
/// Planck's law itself is far steeper, and would leave only the very hottest to be seen.
const BLACKBODY_CONTRAST: i32 = 3;

#[derive(Debug)]
pub(crate) struct VolumeLook {
    pub(super) settings: FluidLook,
    /// The light of a metre of flame, as the bits of half floats.
    pub(super) ramp: Vec<[u16; 4]>,
}

impl VolumeLook {
    pub fn new(look: &FluidLook) -> Self {
        let light = |texel: u32| {
            let at = f64::from(texel) / f64::from(RAMP_TEXELS - 1);
            let color = match &look.flame {
                FlameColor::Blackbody { coolest, hottest } => {
                    blackbody(coolest + (hottest - coolest) * at) * at.powi(BLACKBODY_CONTRAST)
                }
                FlameColor::Gradient { colors } => {
                    let [red, green, blue, alpha] = colors.sample(at);
                    // Gas with no flame gives no light, and the faintest must not stand out from it.
                    DVec3::new(red, green, blue) * alpha * (at * 16.0).min(1.0)
                }
            };
            let held = (color * look.brightness).min(DVec3::splat(f16::MAX.into()));
            held.extend(1.0).to_array().map(|it| f16::from_f64(it).to_bits())
        };
        Self { settings: look.clone(), ramp: (0..RAMP_TEXELS).map(light).collect() }
    }
}

/// The CIE 1931 observer at a wavelength in nanometres, by the fit of Wyman, Sloan and Shirley (2013).
fn observer(wavelength: f64) -> DVec3 {
    let lobe = |peak: f64, below: f64, above: f64| {
        let offset = (wavelength - peak) * if wavelength < peak { below } else { above };
        (-0.5 * offset * offset).exp()
    };
    DVec3::new(
        0.362 * lobe(442.0, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323)
            - 0.065 * lobe(501.1, 0.0490, 0.0382),
        0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
        1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725),
    )
}

/// The colour of a blackbody in linear sRGB, with its largest channel at 1.
fn blackbody(kelvin: f64) -> DVec3 {
    /// Planck's second radiation constant, in nanometre kelvins.
    const SECOND_CONSTANT: f64 = 1.438_777e7;
    const XYZ_TO_SRGB: DMat3 = DMat3::from_cols_array(&[
        3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570,
    ]);
    let radiance =
        |wavelength: f64| wavelength.powi(-5) / (SECOND_CONSTANT / (wavelength * kelvin)).exp_m1();
    let wavelengths = (380..=780).step_by(10).map(f64::from);
    let xyz: DVec3 = wavelengths.map(|it| observer(it) * radiance(it)).sum();
    let color = (XYZ_TO_SRGB * xyz).max(DVec3::ZERO);
    color / color.max_element()
}

#[test]
fn a_blackbody_goes_from_red_through_white_to_blue() {
    // Illuminant A is a blackbody at 2,856 K, with the chromaticity (0.4476, 0.4074).
    assert!(blackbody(2856.0).abs_diff_eq(DVec3::new(1.0, 0.448, 0.126), 0.015));
    assert!(blackbody(6500.0).min_element() > 0.92);
    assert!(blackbody(1000.0).y < 0.06 && blackbody(20_000.0).x < 0.5);
}

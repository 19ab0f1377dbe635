//! Compiles a beam's form into its material.

use glam::{DVec3, Vec2};
use mote_effect::{Form, Ranged};

use super::{
    curves::CurveSource,
    material::CompiledMaterial,
    records::{Beam, FEATURE_BEAM, FORM_BEAM},
};

impl CompiledMaterial {
    /// Any other form is left alone.
    pub(super) fn set_beam(&mut self, form: &Form) {
        let Form::Beam { relative, scatter, bend, segments, reach_over_life, noise, forks, .. } =
            form
        else {
            return;
        };
        let range = |range: Ranged| Vec2::new(range.min as f32, range.max as f32);
        let (octaves, noise) =
            (noise.as_ref().map_or(0, |it| it.octaves), noise.clone().unwrap_or_default());
        let (count, forks) =
            (forks.as_ref().map_or(0, |it| it.count), forks.clone().unwrap_or_default());
        let record = &mut self.record;
        record.beam = Beam {
            bend: DVec3::from(*bend).as_vec3(),
            scatter: *scatter as f32,
            amplitude: noise.amplitude as f32,
            frequency: noise.size.recip() as f32,
            roughness: noise.roughness as f32,
            smoothness: noise.smoothness as f32,
            strikes: noise.strikes as f32,
            writhe: noise.writhe as f32,
            scroll: noise.scroll as f32,
            octaves,
            fork_length: range(forks.length),
            fork_angle: range(forks.angle).map(f32::to_radians),
            fork_width: forks.width as f32,
            fork_opacity: forks.opacity as f32,
            reach_curve: Default::default(),
            segments: *segments,
            fork_segments: forks.segments,
            twigs: forks.twigs,
            is_relative: (*relative).into(),
        };
        record.quads_per_particle = segments + count * (forks.twigs + 1) * forks.segments;
        (record.form, record.features) = (FORM_BEAM, record.features | FEATURE_BEAM);
        self.set_curve(|it| &mut it.beam.reach_curve, reach_over_life, CurveSource::Curve);
    }
}

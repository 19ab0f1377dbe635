//! Compiles a look's size and rotation on three axes.

use glam::Vec2;
use mote_effect::{Curve, Look, Ranged};

use super::{
    curves::CurveSource,
    material::{CompiledMaterial, Field},
    records::{CurveRef, FEATURE_EXTRAS, OPTION_AXES},
};

impl CompiledMaterial {
    pub(super) fn set_axes(&mut self, look: &Look) {
        if look.size_by_axis.is_none() && look.rotation_by_axis.is_none() {
            return;
        }
        let size = look.size_by_axis.clone().unwrap_or_default();
        let turn = look.rotation_by_axis.clone().unwrap_or_default();
        let range = |it: Ranged| Vec2::new(it.min as f32, it.max as f32);
        self.record.options |= OPTION_AXES;
        self.record.features |= FEATURE_EXTRAS;
        let axes = &mut self.record.axes;
        for (axis, size, angle, spin) in [
            (&mut axes.x, size.x, turn.x, turn.x_spin),
            (&mut axes.y, size.y, turn.y, turn.y_spin),
            (&mut axes.z, size.z, turn.z, turn.z_spin),
        ] {
            (axis.size, axis.angle, axis.spin) = (range(size), range(angle), range(spin));
        }
        let curves: [(Field<CurveRef>, &Curve); 6] = [
            (|it| &mut it.axes.x.size_curve, &size.x_over_life),
            (|it| &mut it.axes.y.size_curve, &size.y_over_life),
            (|it| &mut it.axes.z.size_curve, &size.z_over_life),
            (|it| &mut it.axes.x.angle_curve, &turn.x_over_life),
            (|it| &mut it.axes.y.angle_curve, &turn.y_over_life),
            (|it| &mut it.axes.z.angle_curve, &turn.z_over_life),
        ];
        for (field, curve) in curves {
            self.set_curve(field, curve, CurveSource::Curve);
        }
    }
}

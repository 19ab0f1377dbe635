//! From Bevy's types to Mote's. The two use different releases of glam.

use bevy::prelude::*;
use mote_runtime::{ParameterValue, glam};

/// What a parameter can be set to: a number, a `bool`, a `Vec3` or a colour.
pub trait IntoParameter {
    /// The runtime's form of it.
    fn into_parameter(self) -> ParameterValue;
}

macro_rules! into_parameter {
    ($($type:ty => $convert:expr),* $(,)?) => {$(
        impl IntoParameter for $type {
            fn into_parameter(self) -> ParameterValue {
                $convert(self).into()
            }
        }
    )*};
}
into_parameter!(
    bool => bool::from,
    f32 => f64::from,
    f64 => f64::from,
    Vec3 => <[f32; 3]>::from,
    LinearRgba => LinearRgba::to_f32_array,
    Srgba => |color| LinearRgba::from(color).to_f32_array(),
    Color => |color| LinearRgba::from(color).to_f32_array(),
);

pub fn vec3(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

pub fn mat4(matrix: Mat4) -> glam::Mat4 {
    glam::Mat4::from_cols_array(&matrix.to_cols_array())
}

pub fn rgb(color: Color) -> glam::Vec3 {
    color.to_linear().to_f32_array_no_alpha().into()
}

/// An effect has one scale, so it takes the largest of the three.
pub fn transform(global: &GlobalTransform) -> mote_runtime::Transform {
    let (scale, rotation, translation) = global.to_scale_rotation_translation();
    // A scale of 0 leaves no rotation to find.
    let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
    mote_runtime::Transform {
        translation: vec3(translation),
        rotation: glam::Quat::from_array(rotation.to_array()),
        scale: scale.abs().max_element(),
    }
}

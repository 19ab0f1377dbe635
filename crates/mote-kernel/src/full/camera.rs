//! The inputs that come from the camera.

use mote_effect::Input;

/// What the camera's inputs hold in one step, in the kernel's convention and simulation space.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraValues {
    /// The columns of the view, the projection and their product, and then of the inverse of each.
    pub matrices: [[[f32; 4]; 4]; 6],
    pub position: [f32; 3],
    pub near: f32,
    pub far: f32,
    /// A depth times the first, plus the second, is the reciprocal of the distance along the view's axis.
    pub depth_to_reciprocal: [f32; 2],
}

/// In the order of [`CameraValues::matrices`].
const MATRICES: [Input; 6] = [
    Input::View,
    Input::Projection,
    Input::ViewProjection,
    Input::InverseView,
    Input::InverseProjection,
    Input::InverseViewProjection,
];

pub(super) fn is_camera_matrix(input: &Input) -> bool {
    MATRICES.contains(input)
}

pub(super) fn is_of_camera(input: &Input) -> bool {
    is_camera_matrix(input) || CameraValues::default().numbers(input).is_some()
}

impl CameraValues {
    pub(super) fn matrix(&self, input: &Input) -> Option<[[f32; 4]; 4]> {
        MATRICES.iter().position(|it| it == input).map(|index| self.matrices[index])
    }

    pub(super) fn numbers(&self, input: &Input) -> Option<[f32; 4]> {
        let Self { position: [x, y, z], near, far, depth_to_reciprocal: [scale, offset], .. } =
            *self;
        Some(match input {
            Input::CameraPosition => [x, y, z, 1.0],
            Input::NearPlane => [near; 4],
            Input::FarPlane => [far; 4],
            Input::ProjectionParams => [1.0, near, far, 1.0 / far],
            Input::ZBufferParams => [scale * far, offset * far, scale, offset],
            _ => return None,
        })
    }
}

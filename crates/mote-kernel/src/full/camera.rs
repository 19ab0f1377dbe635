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
    use Input::*;
    is_camera_matrix(input)
        || matches!(input, CameraPosition | NearPlane | FarPlane | ProjectionParams | ZBufferParams)
}

/// A view matrix, or its inverse, for a camera that looks the other way along its Z.
pub(super) fn with_camera_z_mirrored(mut columns: [[f32; 4]; 4], input: &Input) -> [[f32; 4]; 4] {
    match input {
        Input::View => columns.iter_mut().for_each(|column| column[2] *= -1.0),
        Input::InverseView => columns[2] = columns[2].map(|it| -it),
        _ => {}
    }
    columns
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

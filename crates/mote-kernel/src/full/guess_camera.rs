//! Guesses which uniforms describe the camera, and how a kernel expects the scene's depth and normals.

use mote_effect::{DepthConvention, FullKernel, Input, NormalEncoding};

use super::{
    Full, buffers::BufferDeclaration, camera::is_camera_matrix, data_flow::without_component,
    tracer::Source,
};
use crate::names::{has_word, words};
use crate::uniforms::NORMALS_VIEW_PROJECTION;

/// Words that a camera's matrix may have in its name, and that do not tell which one it is.
const NEUTRAL: &str = "matrix mat mtx cam camera main current cur";
const INVERSE: &str = "inv inverse inverted";

impl Full {
    fn depth_buffer(&self) -> Option<&BufferDeclaration> {
        self.buffers.iter().find(|it| it.is_depth)
    }

    /// The camera's input that a uniform is named for.
    pub(super) fn camera_input(&self, uniform: &str) -> Option<Input> {
        let name = uniform.rsplit('.').next()?;
        let without = |lists: &[&str]| {
            let mut all = words(name);
            all.retain(|word| !lists.iter().any(|list| has_word(word, list)));
            all.concat()
        };
        let (is_inverse, is_camera) = (has_word(name, INVERSE), has_word(name, "cam camera"));
        let pick = |plain, inverse| Some(if is_inverse { inverse } else { plain });
        match &*without(&[NEUTRAL, INVERSE]) {
            "pos" | "position" | "worldspacepos" if is_camera => Some(Input::CameraPosition),
            "camerapos" | "campos" | "eyepos" | "eyeposition" => Some(Input::CameraPosition),
            "view" | "viewmatrix" => pick(Input::View, Input::InverseView),
            "v" if has_word(name, "matrix") => pick(Input::View, Input::InverseView),
            "worldto" if is_camera => Some(Input::View),
            "toworld" if is_camera => Some(Input::InverseView),
            "proj" | "projection" => pick(Input::Projection, Input::InverseProjection),
            "p" if has_word(name, "matrix") => pick(Input::Projection, Input::InverseProjection),
            "viewproj" | "viewprojection" | "vp" => {
                pick(Input::ViewProjection, Input::InverseViewProjection)
            }
            rest => self.depth_input(uniform, rest).filter(|_| !is_inverse),
        }
    }

    /// For a uniform that only a kernel with the depth buffer needs. `name` is its telling words, joined.
    fn depth_input(&self, uniform: &str, name: &str) -> Option<Input> {
        let of = self.depth_buffer()?.name.clone();
        let indices = self.all_flows().flat_map(|flow| &flow.indices).filter(|it| it.buffer == of);
        let mut in_index = indices.flat_map(|it| &it.sources).filter_map(Source::uniform);
        let is_of_screen = has_word(uniform, "screen viewport depth")
            || in_index.any(|it| without_component(it) == uniform);
        Some(match name {
            "near" | "nearplane" | "nearclip" | "nearclipplane" | "nearz" | "znear" => {
                Input::NearPlane
            }
            "far" | "farplane" | "farclip" | "farclipplane" | "farz" | "zfar" => Input::FarPlane,
            "projectionparams" => Input::ProjectionParams,
            "zbufferparams" => Input::ZBufferParams,
            _ if !is_of_screen => return None,
            _ if has_word(uniform, "height") => Input::Height { of },
            _ if has_word(uniform, "width size resolution dimensions params") => {
                Input::Width { of }
            }
            _ => return None,
        })
    }

    /// The settings must have their inputs. What the kernel does not read stays out of them.
    pub(super) fn guess_camera(&self, settings: &mut FullKernel) {
        if self.depth_buffer().is_some() || settings.inputs.values().any(is_camera_matrix) {
            settings.depth = settings.depth.take().or_else(|| Some(self.guess_depth(settings)));
        }
        if self.all_flows().any(|flow| flow.loads(NORMALS_VIEW_PROJECTION)) {
            settings.normals.get_or_insert(
                match self.all_flows().any(|it| it.operands.decodes_normals) {
                    true => NormalEncoding::Unsigned,
                    false => NormalEncoding::Signed,
                },
            );
        }
    }

    /// A particle collides once it is behind the scene, so a kernel that then finds its Z the greater has Z grow with distance.
    fn guess_depth(&self, settings: &FullKernel) -> DepthConvention {
        let linearizes = settings.inputs.values().any(|it| *it == Input::ZBufferParams);
        let Some(depth) = self.depth_buffer().filter(|_| !linearizes) else {
            return DepthConvention::Reversed;
        };
        let acts = |is_greater| self.all_flows().any(|it| it.depth_tests.contains(&is_greater));
        match (acts(true), acts(false)) {
            (true, false) => DepthConvention::Standard,
            (false, true) => DepthConvention::Reversed,
            // A test of both sides, as for a surface's thickness, leaves only the engine to go by.
            _ if depth.name.starts_with("_Camera") => DepthConvention::Reversed,
            _ => DepthConvention::Standard,
        }
    }
}

//! Guesses which uniforms describe the camera, and how a kernel expects the scene's depth and normals.

use mote_effect::{DepthConvention, FirstRow, FullKernel, Handedness, Input, NormalEncoding};

use super::{
    Full,
    buffers::BufferDeclaration,
    camera::is_camera_matrix,
    data_flow::without_component,
    depth_tests::DepthTest,
    guess_threads::number_in,
    tracer::{Formula, Source},
};
use crate::names::{has_word, words};
use crate::uniforms::{NORMALS_VIEW_PROJECTION, UniformLayout};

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
            rest => self.depth_input(uniform, rest),
        }
    }

    /// For a uniform that only a kernel with the depth buffer needs. `name` is its telling words, joined.
    fn depth_input(&self, uniform: &str, name: &str) -> Option<Input> {
        let of = self.depth_buffer()?.name.clone();
        let indices = self.all_flows().flat_map(|flow| &flow.indices).filter(|it| it.buffer == of);
        let mut in_index = indices.flat_map(|it| &it.sources).filter_map(Source::uniform);
        let is_of_screen = has_word(uniform, "screen viewport depth")
            || in_index.any(|it| without_component(it) == uniform);
        Some(match if has_word(uniform, INVERSE) { "" } else { name } {
            "near" | "nearplane" | "nearclip" | "nearclipplane" | "nearz" | "znear" => {
                Input::NearPlane
            }
            "far" | "farplane" | "farclip" | "farclipplane" | "farz" | "zfar" => Input::FarPlane,
            "screenparams" => Input::ScreenParams,
            "projectionparams" => Input::ProjectionParams,
            "zbufferparams" => Input::ZBufferParams,
            _ if !is_of_screen => return None,
            _ if has_word(uniform, "inv inverse rcp texel") => {
                has_word(uniform, "size resolution dimensions")
                    .then_some(Input::TexelSize { of })?
            }
            _ if has_word(uniform, "height") => Input::Height { of },
            _ if has_word(uniform, "width size resolution dimensions") => Input::Width { of },
            _ => return None,
        })
    }

    /// The settings must have their inputs. What the kernel does not read stays out of them.
    pub(super) fn guess_camera(&self, settings: &mut FullKernel, uniforms: &UniformLayout) {
        let buffer = self.depth_buffer();
        // Where the tests leave doubt, there is only the engine to go by. Unity's names start with an underscore.
        let is_directx = buffer.is_some_and(|it| !it.name.starts_with('_'));
        let tests = self.telling_depth_tests();
        if settings.inputs.values().any(is_camera_matrix) && settings.handedness.is_none() {
            let in_view_space = tests.iter().filter(|it| !is_projected(it, settings));
            let is_left = agreed(in_view_space.map(|it| it.is_greater)).unwrap_or(is_directx);
            settings.handedness = Some(if is_left { Handedness::Left } else { Handedness::Right });
        }
        if (buffer.is_some() || settings.handedness.is_some()) && settings.depth.is_none() {
            let by_test = agreed(
                tests.iter().filter_map(|it| self.has_standard_depth(it, settings, uniforms)),
            );
            let is_unitys = settings.inputs.values().any(|it| *it == Input::ZBufferParams);
            let is_standard = !is_unitys && by_test.unwrap_or(is_directx);
            settings.depth = Some(if is_standard {
                DepthConvention::Standard
            } else {
                DepthConvention::Reversed
            });
        }
        if buffer.is_some() {
            settings.first_row.get_or_insert(if is_directx {
                FirstRow::Top
            } else {
                FirstRow::Bottom
            });
        }
        if self.all_flows().any(|flow| flow.loads(NORMALS_VIEW_PROJECTION)) {
            settings.normals.get_or_insert(
                match self.all_flows().any(|it| it.operands.decodes_normals) {
                    true => NormalEncoding::ZeroToOne,
                    false => NormalEncoding::MinusOneToOne,
                },
            );
        }
    }

    /// The tests of whether a particle is behind the scene. One with an offset beside them tests how far.
    fn telling_depth_tests(&self) -> Vec<&DepthTest> {
        let all = || self.all_flows().flat_map(|flow| &flow.depth_tests);
        let has_plain = all().any(|it| !it.has_offset);
        all().filter(|it| !(has_plain && it.has_offset)).collect()
    }

    /// Whether a test counts on a depth that grows with distance, if it tells.
    fn has_standard_depth(
        &self,
        test: &DepthTest,
        settings: &FullKernel,
        uniforms: &UniformLayout,
    ) -> Option<bool> {
        let (scene, buffer) = (test.scene.as_ref()?, &self.depth_buffer()?.name);
        if let Formula::Uniform(_) = scene {
            return is_projected(test, settings).then_some(test.is_greater);
        }
        // Anything else turns the depth into a distance.
        let distance_at = |depth: f64| {
            let value = |name: &str| match settings.inputs.get(name) {
                _ if name == buffer => Some(depth),
                Some(Input::NearPlane) => Some(0.1),
                Some(Input::FarPlane) => Some(1000.0),
                _ => number_in(name, settings, uniforms),
            };
            scene.evaluate(&value).map(f64::abs)
        };
        let (low, high) = (distance_at(0.25)?, distance_at(0.75)?);
        (low != high).then_some(low < high)
    }
}

/// Whether the particle's side of a test is in clip space.
fn is_projected(test: &DepthTest, settings: &FullKernel) -> bool {
    let mut inputs = test.particle.iter().filter_map(|it| settings.inputs.get(it.uniform()?));
    inputs.any(|it| matches!(it, Input::Projection | Input::ViewProjection))
}

/// The answer that all give, if there is one.
fn agreed(mut answers: impl Iterator<Item = bool>) -> Option<bool> {
    answers.next().filter(|first| answers.all(|it| it == *first))
}

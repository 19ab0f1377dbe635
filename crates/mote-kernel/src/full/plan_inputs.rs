//! Resolves the inputs that a full kernel's settings name.

use mote_effect::{
    DepthConvention, Fault, FieldPath, FirstRow, Handedness, Input, NormalEncoding, Threads,
};
use naga::ScalarKind;

use super::SIZE_PREFIX;
use super::camera::is_camera_matrix;
use super::inputs::{self, BufferCount, Count, CountInput, CpuInput};
use super::plan::{DEPTH_SIDE, Planner, field, grid_size, unknown};
use crate::Language;
use crate::uniforms::{
    DEPTH_IS_STANDARD, NORMALS_ARE_UNSIGNED, NORMALS_VIEW_PROJECTION, STARTS_AT_BOTTOM,
    UniformLayout, UniformType,
};

impl Planner<'_> {
    /// The size of a writable texture, or of the grid of a pass with this entry point.
    pub(super) fn size_of(&self, name: &str, place: FieldPath) -> Result<[u32; 3], Fault> {
        let texture =
            self.full.buffer_named(name).and_then(|it| self.stores[self.store_of[it]].size);
        let grid =
            self.settings.passes.iter().filter(|pass| pass.entry == name).find_map(
                |pass| match pass.threads {
                    Threads::Grid { width, height } => {
                        Some(grid_size(self.settings.capacity, width, height))
                    }
                    Threads::Capacity => Some([self.settings.capacity, 1, 1]),
                    _ => None,
                },
            );
        texture.or(grid).ok_or_else(|| {
            unknown(
                place,
                "writable texture or grid named",
                name,
                &self.full.buffer_names(|it| it.is_texture()),
            )
        })
    }

    pub(super) fn buffer_counts(&self) -> Result<Vec<BufferCount>, Fault> {
        let one = |(name, input): (&String, &Input)| {
            let place = field("counts").then(name.as_str());
            let member = self.integer(name, place.clone())?;
            let count = match input {
                Input::SpawnCount => Count::Spawn,
                Input::Spawned => Count::Spawned,
                Input::Counter { of } => Count::Counter(self.list(of, place)?),
                _ => {
                    let problem = "a buffer can take only `SpawnCount`, `Spawned` or a `Counter`";
                    return Err(Fault::new(place, problem));
                }
            };
            Ok(BufferCount { count, member })
        };
        self.settings.counts.iter().flatten().map(one).collect()
    }

    /// What fills the hidden uniforms with which a kernel reads the scene's depth and normals. A flag stands as a `Value`.
    fn scene_feeds(&self, uniforms: &UniformLayout) -> Vec<CpuInput> {
        let hidden = [
            (
                DEPTH_IS_STANDARD,
                Input::Value,
                self.settings.depth == Some(DepthConvention::Standard),
            ),
            (
                NORMALS_ARE_UNSIGNED,
                Input::Value,
                self.settings.normals == Some(NormalEncoding::ZeroToOne),
            ),
            (STARTS_AT_BOTTOM, Input::Value, self.settings.first_row == Some(FirstRow::Bottom)),
            (NORMALS_VIEW_PROJECTION, Input::ViewProjection, false),
        ];
        let feed = |(name, input, flag): (&str, Input, bool)| {
            let (shape, first_word) = uniforms.input_target(name)?;
            Some(CpuInput {
                input,
                shape,
                first_word,
                by_rows: true,
                mirrors_z: false,
                constant: [flag.into(); 4],
            })
        };
        hidden.into_iter().filter_map(feed).collect()
    }

    /// The value of an input that never changes, and the capacity for any other.
    fn constant(&self, input: &Input, place: FieldPath) -> Result<[f64; 4], Fault> {
        let size = |of: &str| self.size_of(of, place.clone()).map(|it| it.map(f64::from));
        Ok(match input {
            Input::Width { of } => {
                size(of).map(|[width, height, depth]| [width, height, depth, 1.0])?
            }
            Input::Height { of } => [size(of)?[1]; 4],
            Input::TexelSize { of } => size(of).map(|[x, y, _]| [1.0 / x, 1.0 / y, x, y])?,
            Input::ScreenParams => {
                let side = f64::from(DEPTH_SIDE);
                [side, side, 1.0 + 1.0 / side, 1.0 + 1.0 / side]
            }
            Input::ElementCount { of } => {
                [self.stores[self.store_of[self.buffer(of, place)?]].length.into(); 4]
            }
            Input::GroupCount { of } => {
                let threads = size(of)?;
                let entry = self.full.entries.iter().find(|entry| entry.name == *of);
                let group = entry.map_or([1; 3], |entry| entry.group_size).map(f64::from);
                let [x, y, z] = [0, 1, 2].map(|it| (threads[it] / group[it]).ceil());
                [x, y, z, 1.0]
            }
            _ => [self.settings.capacity.into(); 4],
        })
    }

    /// Whether a matrix of the camera's takes row vectors. One that is only indexed goes by the others.
    fn is_transposed(&self, name: &str) -> bool {
        let usage = &self.full.usage;
        let mut all = self.settings.inputs.iter().filter(|(_, input)| is_camera_matrix(input));
        usage.transposed.contains(name)
            || (!usage.before_vectors.contains(name)
                && all.any(|(other, _)| usage.transposed.contains(other)))
    }

    pub(super) fn inputs(
        &self,
        uniforms: &UniformLayout,
        language: Language,
    ) -> Result<(Vec<CpuInput>, Vec<CountInput>), Fault> {
        let (mut feeds, mut counts) = (self.scene_feeds(uniforms), Vec::new());
        let hidden = uniforms.list.iter().filter_map(|uniform| {
            let of = uniform.field.name.strip_prefix(SIZE_PREFIX)?;
            self.full
                .buffer_named(of)
                .map(|_| (&uniform.field.name, Input::Width { of: of.to_owned() }))
        });
        let given = self.settings.inputs.iter().map(|(name, input)| (name, input.clone()));
        for (name, ref input) in given.chain(hidden) {
            let place = field("inputs").then(name.as_str());
            let missing = || Fault::new(place.clone(), uniforms.no_such(name, "the kernel"));
            let (shape, first_word) = uniforms.input_target(name).ok_or_else(missing)?;
            if !inputs::fits(input, shape) {
                return Err(Fault::new(
                    place,
                    format!("the type of `{name}` cannot hold this input"),
                ));
            }
            let count = match input {
                Input::Value | Input::SortStride | Input::SortSize => continue,
                Input::SpawnCount => Count::Spawn,
                Input::Spawned => Count::Spawned,
                Input::Counter { of } => Count::Counter(self.list(of, place)?),
                _ => {
                    let constant = self.constant(input, place)?;
                    let is_transposed = is_camera_matrix(input) && self.is_transposed(name);
                    // These two look along +Z, though Unity's other view matrices do not.
                    let mirrors_z = ["unity_WorldToCamera", "unity_CameraToWorld"]
                        .contains(&&**name)
                        && self.settings.handedness != Some(Handedness::Left);
                    feeds.push(CpuInput {
                        input: input.clone(),
                        shape,
                        first_word,
                        by_rows: language == Language::Hlsl && !is_transposed,
                        mirrors_z,
                        constant,
                    });
                    continue;
                }
            };
            let is_float =
                matches!(shape, UniformType::Lanes(lanes) if lanes.scalar == ScalarKind::Float);
            counts.push(CountInput { count, word: first_word, is_float });
        }
        Ok((feeds, counts))
    }
}

//! The viewport's state that outlasts a document.

use std::path::PathBuf;

use mote_runtime::{FluidField, FluidSlice};

#[derive(Default)]
pub struct Viewport {
    pub tool: Tool,
    /// Whether several items turn and grow each about its own origin, and not about their centre.
    pub own_pivots: bool,
    pub show: mote_runtime::Show,
    /// Whether fluids are shown as slices, and the slice that the user last chose.
    pub shows_slice: bool,
    pub slice: Option<FluidSlice>,
    /// A model that stands around a lone effect, to judge it against.
    pub level: Option<PathBuf>,
    /// Whether to outline what a flipbook's cell covers, as it does while the export panel is visible.
    pub shows_guide: bool,
    /// The image's size in pixels, in a frame in which the viewport is visible.
    pub pixels: Option<[u32; 2]>,
    pub texture: Option<egui::TextureId>,
    /// The name of the GPU that draws it.
    pub adapter: String,
    /// Whether the last edit waits for a pipeline or a model to be built, and so does not show yet.
    pub is_building: bool,
    /// How many frames have advanced the simulation.
    pub frames_simulated: u64,
}

impl Viewport {
    pub fn shown_slice(&self) -> Option<FluidSlice> {
        let first = FluidSlice { field: FluidField::Smoke, axis: 2, at: 0.5 };
        self.shows_slice.then_some(self.slice.unwrap_or(first))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

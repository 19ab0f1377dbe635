//! The viewport's state that outlasts a document.

use std::path::PathBuf;

#[derive(Default)]
pub struct Viewport {
    pub tool: Tool,
    /// Whether several items turn and grow each about its own origin, and not about their centre.
    pub own_pivots: bool,
    pub show: mote_runtime::Show,
    /// A model that stands around a lone effect, to judge it against.
    pub level: Option<PathBuf>,
    /// Whether to outline what a flipbook's cell covers, as it does while the export panel is visible.
    pub shows_guide: bool,
    /// The image's size in pixels, in a frame in which the viewport is visible.
    pub pixels: Option<[u32; 2]>,
    pub texture: Option<egui::TextureId>,
    /// The name of the GPU that draws it.
    pub adapter: String,
    /// How many frames have advanced the simulation.
    pub frames_simulated: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

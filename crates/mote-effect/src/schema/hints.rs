//! How an inspector presents a field, beyond what its type says. Hints never change a file's meaning.

/// The control that edits a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Widget {
    /// Chosen from the field's [`Kind`](super::Kind).
    #[default]
    Auto,
    /// The name of an emitter or instance. Editing it is a rename, which references follow.
    ItemName,
    /// Shown by the outliner in place of the inspector, as the list of emitters or instances is.
    Outliner,
    /// The stage, which has a panel of its own.
    Stage,
    /// One row for each parameter of the instance's effect.
    Overrides,
    /// The timing, rates and bursts of each emitter of the instance's effect.
    Tweaks,
    /// Shown by the export panel in place of the inspector.
    ExportPanel,
    /// Keyframes, which the timeline shows in place of the inspector.
    Timeline,
    /// The name of one of the effect's actors.
    ActorName,
    /// The name of a clip of the actor that holds the field.
    Clip,
    /// The name of a node of the actor that the record around the field names.
    Node,
    /// Drawn by the editor of the record that holds it.
    Custom,
}

/// Presentation hints, set by [`Field`](super::Field)'s builder methods of the same names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    pub widget: Widget,
    pub no_reset: bool,
    pub designer: bool,
    pub linked: bool,
    pub replaced_by: Option<&'static str>,
    pub shown_while_set: bool,
    pub scalar_parameter: bool,
    pub before_compile: bool,
    pub starts_at: Option<f64>,
    pub(super) unused_by: Option<(&'static str, &'static [&'static str])>,
    pub(super) absent_by: Option<(&'static str, VariantLabels)>,
}

/// Pairs of a variant's name and a label.
pub(super) type VariantLabels = &'static [(&'static str, &'static str)];

//! Mote's documents: their types, limits, reading and safe saving.
//!
//! This crate is internal to Mote and may change in any release. Programs use `mote-runtime`.
//!
//! Each type is declared once, with [`record!`] or [`choice!`]. Reading, writing, checking, the
//! reference page and the inspector all work from that declaration, through [`Kind`] and [`Value`].

mod actor;
mod actor_names;
mod advice;
mod animation;
mod bake;
mod beam;
mod canonical;
mod check;
mod collision;
mod content;
mod curve;
mod diagnostic;
mod document;
mod drive;
mod driven_field;
mod effect;
mod effect_check;
mod emission;
mod fault;
mod file_kind;
mod file_lookup;
mod file_name;
mod file_reference;
mod files;
mod fluid;
mod fluid_drive;
mod fluid_links;
mod force;
mod full_kernel;
mod hue;
mod kernel_use;
pub mod limits;
mod lineage;
mod look;
mod look_axes;
mod look_form;
mod look_light;
mod look_material;
mod material;
mod mesh_shape;
mod number;
mod parameter;
mod path;
mod reference_page;
mod scene;
mod schema;
mod shape;
mod space;
mod stage;
mod text;
mod thinning;
mod track;
mod tweak;

pub use actor::{Actor, Attach, MaskChannel, SkinMask};
pub use actor_names::list_names;
pub use animation::{ParameterTrack, animated_path};
pub use bake::{
    Alpha, BakeCamera, BakeSettings, ChannelPacking, PackedChannel, SheetFormat, TargetEngine,
};
pub use beam::{BeamNoise, Forks};
pub use canonical::Canonical;
pub use check::check_field;
pub use collision::{Collider, Collision, Neighbors};
pub use content::Content;
pub use curve::{Curve, CurveBlend, Gradient, Key};
pub use diagnostic::{Diagnostic, Place, Severity};
pub use document::Document;
pub use drive::Uniforms;
pub use driven_field::{DrivenField, ParameterNumbers};
pub use effect::{Effect, Emitter, FORMAT_VERSION, UntilStopped};
pub use emission::{Emission, EmitterName, Inherit, Repeat};
pub use fault::Fault;
pub use file_kind::FileKind;
pub use file_lookup::{FileFinder, link_target_folder, nearest_kernel_folder, refuse_lfs_pointer};
pub use file_name::{
    BUILT_IN_PREFIX, EffectFile, FieldFile, KERNEL_TEXTURE_PREFIX, KernelFile, ModelFile,
    TextureFile,
};
pub use file_reference::{FileReference, relative_path};
pub use files::{
    StagedFile, read_text, remove_abandoned_files, rename, save_atomically, write_atomically,
};
pub use fluid::{ClosedSides, Combustion, FlameColor, Fluid, FluidLook, FluidName, Source};
pub use force::Force;
pub use full_kernel::{
    DepthConvention, FirstRow, FullKernel, Handedness, Input, MovedBy, NormalEncoding, Particles,
    Pass, PingPong, Sort, Start, TextureSize, Threads, When,
};
pub use hue::color_fields;
pub use kernel_use::{Kernel, KernelValue, Texture};
pub use lineage::Lineage;
pub use look::*;
pub use look_axes::*;
pub use look_form::*;
pub use look_light::*;
pub use look_material::*;
pub use material::*;
pub use mesh_shape::MeshShape;
pub use parameter::{Drive, DriveMode, Overrides, Parameter, ParameterValue};
pub use path::{Follow, PathEnd, Spline};
pub use reference_page::reference_tables;
pub use scene::{Instance, Scene, Trigger};
pub use schema::{
    ChoiceKind, Color, Described, Field, FieldPath, Hints, Kind, Ranged, Record, RecordKind, Step,
    Value, Widget,
};
pub use shape::Shape;
pub use space::Space;
pub use stage::{Backdrop, Stage, StageCamera, ToneMap};
pub use text::{Comments, LineEnding, explain_merge_marker, value_from_ron, value_to_ron};
pub use thinning::Thinning;
pub use track::{Extrapolation, Interpolation, Keyframe, Keyframes, Track};
pub use tweak::Tweak;

/// The fixed steps of the simulation.
pub const STEPS_PER_SECOND: f64 = 60.0;

//! What the editor and the commands share: the device, assets, camera, stage and capture.

mod assets;
mod bake;
mod camera;
mod composition;
mod export;
mod gpu;
mod picture;
mod player;
mod stage;
mod studio;

pub use assets::{Assets, KernelState, Loaded, built_in};
pub use bake::{Alpha, BakeSettings, Framing, Guide, SheetFiles, Sheets, bake};
pub use camera::Camera;
pub use export::{
    ExportError, PictureFormat, SourceFiles, save_animation, save_png, to_straight_srgb,
};
pub use gpu::{Gpu, GpuError};
pub use picture::{PictureError, PictureFault, decode_picture, load_picture};
pub use player::{Player, Trigger};
pub use stage::{Background, Frame, Scenery, Stage, StageSettings};
pub use studio::{Progress, Studio, StudioError, seek_in_strides};

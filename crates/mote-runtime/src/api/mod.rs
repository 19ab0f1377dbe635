//! What a host calls.

mod colliders;
mod engine;
mod extensions;
mod loader;
mod pack_actors;
mod pack_player;
mod parameters;
mod scene_player;

pub use engine::{Engine, Shortage};
pub use extensions::{EngineExt, InstanceExt};
pub use loader::PackLoader;
pub use pack_player::PackPlayer;
pub use parameters::{ParameterError, ParameterValue};
pub use scene_player::ScenePlayer;

//! The models, in metres, with +Y up.

pub mod levels;
pub mod props;

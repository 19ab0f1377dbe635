//! The models, in metres, with +Y up.

pub mod crypt;
pub mod knight;
pub mod levels;
pub mod props;
pub mod ruins;

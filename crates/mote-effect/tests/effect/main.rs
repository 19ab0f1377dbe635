//! The documents' tests, in one binary.
#![allow(clippy::unwrap_used)]

mod advice;
mod comments;
mod keyframes;
mod manual;
mod parameters;
mod reading;
mod round_trip;
mod saving;
mod small_diffs;
mod timing;
mod tweaks;

//! Actors and moving colliders, from a glTF file to particles and pixels.

mod attachments;
mod births;
mod drawing;
mod errors;
mod figures;
mod gas;
mod hosts;
mod posing;
mod reference;
mod sweeps;

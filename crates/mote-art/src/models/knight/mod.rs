//! The library's character: a knight 1.85 m tall who faces +Z, with a skin and four clips.

mod armor;
mod clips;
mod glb;
mod skeleton;

pub fn glb() -> Vec<u8> {
    glb::write(&armor::pieces(), &clips::all())
}

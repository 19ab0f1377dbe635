//! Internal to Mote: set-up and test commands.
fn main() {}

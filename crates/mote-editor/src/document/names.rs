//! Unique names for emitters, instances and parameters.

use mote_effect::Instance;

/// `name`, or else the first free one of `name 2`, `name 3` and so on.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(name, |(stem, _)| stem);
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// An unnamed instance is shown under its effect's name.
pub fn instance_name(instance: &Instance) -> &str {
    if instance.name.is_empty() { crate::paths::stem_of(&instance.effect) } else { &instance.name }
}

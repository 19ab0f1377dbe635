//! Unique names for emitters, instances and parameters.

use std::collections::{HashMap, HashSet};

use mote_effect::Instance;

/// `name`, or else the first free one of `name 2`, `name 3` and so on.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = without_number(name);
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

fn without_number(name: &str) -> &str {
    let numbered = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(name, |(stem, _)| stem)
}

/// Hands out the names that [`free_name`] would, without counting up from 2 for each of thousands.
pub(super) struct NameAllocator {
    taken: HashSet<String>,
    /// The last number that was tried after each stem.
    counters: HashMap<String, u64>,
}

impl NameAllocator {
    pub fn new<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: taken.map(str::to_owned).collect(), counters: HashMap::new() }
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let (stem, mut name) = (without_number(wanted), wanted.to_owned());
        let counter = self.counters.entry(stem.to_owned()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *counter += 1;
            name = format!("{stem} {counter}");
        }
        name
    }
}

/// An unnamed instance is shown under its effect's name.
pub fn instance_name(instance: &Instance) -> &str {
    if instance.name.is_empty() { crate::paths::stem_of(&instance.effect) } else { &instance.name }
}

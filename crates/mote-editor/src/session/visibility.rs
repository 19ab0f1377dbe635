//! Which emitters and fluids the viewport draws.

use std::collections::BTreeSet;

use crate::document::Document;

/// Emitters are known by name. A name that is gone stays marked, for an undo to find.
#[derive(Default)]
pub struct Visibility {
    pub muted: NameSet,
    pub soloed: NameSet,
}

#[derive(Default)]
pub struct NameSet(BTreeSet<String>);

impl NameSet {
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn toggle(&mut self, name: &str) {
        if !self.0.remove(name) {
            self.0.insert(name.to_owned());
        }
    }
}

impl Visibility {
    /// Tells of each of the document's items, by its name, whether it is drawn.
    pub fn filter(&self, document: &Document) -> impl Fn(&str) -> bool {
        let exists = |name: &String| {
            document.effect().is_some_and(|it| it.emitter_or_fluid_named(name).is_some())
        };
        let is_soloing = self.soloed.0.iter().any(exists);
        move |name| if is_soloing { self.soloed.contains(name) } else { !self.muted.contains(name) }
    }

    /// Gives `name` the marks of `source`, or none.
    pub fn inherit(&mut self, name: &str, source: Option<&str>) {
        for marked in [&mut self.muted, &mut self.soloed] {
            if source.is_some_and(|source| marked.contains(source)) != marked.contains(name) {
                marked.toggle(name);
            }
        }
    }
}

//! Loads edited documents without holding up a frame.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use mote_runtime::{
    LoadError,
    authoring::{Bundle, Cast, Haste, Loader},
};

type Outcome = Result<Cast, LoadError>;

/// At most one thread builds at a time, and only the newest document waits for it.
pub(super) struct Casting {
    loader: Loader,
    wanted: Option<Bundle>,
    building: Option<Receiver<Outcome>>,
    /// Whether the thread was given the bundle that is wanted now.
    builds_wanted: bool,
}

impl Casting {
    pub fn new(loader: Loader) -> Self {
        Self { loader, wanted: None, building: None, builds_wanted: false }
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn load_now(&mut self, bundle: &Bundle) -> Outcome {
        self.wanted = None;
        self.loader.load_cast(bundle, Haste::Build)
    }

    /// Gives the cast at once if it needs nothing built.
    pub fn request(&mut self, bundle: Bundle) -> Option<Outcome> {
        match self.loader.load_cast(&bundle, Haste::Refuse) {
            Err(LoadError::NotReady) => {
                self.builds_wanted = self.building.is_none();
                self.building.get_or_insert_with(|| build(self.loader.clone(), bundle.clone()));
                self.wanted = Some(bundle);
                None
            }
            outcome => {
                self.wanted = None;
                Some(outcome)
            }
        }
    }

    /// The cast that was last requested, once it is ready.
    pub fn poll(&mut self) -> Option<Outcome> {
        let built = match self.building.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            built => built.unwrap_or_else(|_| {
                Err(LoadError::Invalid("building the effect failed unexpectedly".into()))
            }),
        };
        self.building = None;
        let bundle = self.wanted.take()?;
        if self.builds_wanted {
            return Some(built);
        }
        // What the thread built is kept by the loader, so the newest document now loads quickly.
        self.request(bundle)
    }
}

fn build(loader: Loader, bundle: Bundle) -> Receiver<Outcome> {
    let (sender, outcome) = mpsc::channel();
    thread::spawn(move || {
        let cast = loader.load_cast(&bundle, Haste::Build);
        sender.send(cast.clone()).ok();
        cast.iter().flat_map(|cast| &cast.members).for_each(|member| loader.warm(&member.effect));
    });
    outcome
}

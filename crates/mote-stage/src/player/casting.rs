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
}

impl Casting {
    pub fn new(loader: Loader) -> Self {
        Self { loader, wanted: None, building: None }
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
        let lost = match self.building.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            finished => finished.is_err(),
        };
        self.building = None;
        let bundle = self.wanted.take()?;
        if lost {
            return Some(Err(LoadError::Invalid("building the effect failed unexpectedly".into())));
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

//! Compiles edited documents without holding up a frame.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use mote_runtime::{
    BuildJob, LoadError, LoadedScene,
    authoring::{BuildPolicy, Bundle, EffectCompiler},
};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

/// A round of builds can uncover more, as when an effect's overrides call for another pipeline.
const PARALLEL_ROUNDS: usize = 3;

type Outcome = Result<LoadedScene, LoadError>;

/// At most one document is built at a time, and only the newest waits its turn.
pub(super) struct AsyncLoader {
    compiler: EffectCompiler,
    wanted: Option<Bundle>,
    building: Option<Receiver<Outcome>>,
    /// Whether the thread was given the bundle that is wanted now.
    builds_wanted: bool,
}

impl AsyncLoader {
    pub fn new(compiler: EffectCompiler) -> Self {
        Self { compiler, wanted: None, building: None, builds_wanted: false }
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some()
    }

    /// Effects that are the same in `previous` are not compiled again.
    pub fn load_now(&mut self, bundle: &Bundle, previous: &LoadedScene) -> Outcome {
        self.wanted = None;
        compile_in_parallel(&self.compiler, bundle, previous)
    }

    /// Gives the scene at once if it needs nothing built.
    pub fn request(&mut self, bundle: Bundle, previous: &LoadedScene) -> Option<Outcome> {
        match self.compiler.compile_scene(&bundle, previous, &BuildPolicy::defer()) {
            Err(LoadError::NotReady) => {
                self.builds_wanted = self.building.is_none();
                self.building.get_or_insert_with(|| {
                    build(self.compiler.clone(), bundle.clone(), previous.clone())
                });
                self.wanted = Some(bundle);
                None
            }
            outcome => {
                self.wanted = None;
                Some(outcome)
            }
        }
    }

    /// The scene that was last requested, once it is ready.
    pub fn poll(&mut self, previous: &LoadedScene) -> Option<Outcome> {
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
        // The compiler keeps what the thread built, so the newest document now loads quickly.
        self.request(bundle, previous)
    }
}

fn build(compiler: EffectCompiler, bundle: Bundle, previous: LoadedScene) -> Receiver<Outcome> {
    let (sender, outcome) = mpsc::channel();
    thread::spawn(move || {
        let scene = compile_in_parallel(&compiler, &bundle, &previous);
        sender.send(scene.clone()).ok();
        // One at a time, since nobody waits for these.
        scene.iter().flat_map(|scene| compiler.warm_up_jobs(scene)).for_each(|job| job());
    });
    outcome
}

fn compile_in_parallel(
    compiler: &EffectCompiler,
    bundle: &Bundle,
    previous: &LoadedScene,
) -> Outcome {
    for _ in 0..PARALLEL_ROUNDS {
        let policy = BuildPolicy::defer();
        match compiler.compile_scene(bundle, previous, &policy) {
            Err(LoadError::NotReady) => {
                policy.into_jobs().into_par_iter().for_each(|job: BuildJob| job())
            }
            outcome => return outcome,
        }
    }
    compiler.compile_scene(bundle, previous, &BuildPolicy::Now)
}

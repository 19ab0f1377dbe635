//! Runs naga on its own thread, so that a stack overflow or a panic cannot end the program.

use std::thread;

use crate::source::{Fault, Origin};

/// naga recurses once for each term of a long expression. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 512 << 20;

/// Runs `work` where neither deep recursion nor a panic in naga can take the program down.
pub(crate) fn guarded<T: Send>(work: impl FnOnce() -> Result<T, Fault> + Send) -> Result<T, Fault> {
    thread::scope(|scope| {
        let builder =
            thread::Builder::new().name("kernel compiler".to_owned()).stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work);
        let worker = worker.map_err(|error| {
            Fault::new(Origin::TOP, format!("cannot start the compiler: {error}"))
        })?;
        worker.join().unwrap_or_else(|_| {
            Err(Fault::new(Origin::TOP, "the shader compiler failed on this kernel"))
        })
    })
}

//! Runs naga on a thread with a large stack, and turns its panics into faults.

use std::{panic, thread};

use crate::source::{Origin, SourceFault};

/// naga recurses once for each term of a long expression. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 512 << 20;

/// Runs `work` on a thread whose stack has room for naga's recursion, and catches any panic.
pub(crate) fn guarded<T: Send>(
    work: impl FnOnce() -> Result<T, SourceFault> + Send,
) -> Result<T, SourceFault> {
    thread::scope(|scope| {
        let builder =
            thread::Builder::new().name("kernel compiler".to_owned()).stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, || catching_panics(work));
        let worker = worker.map_err(|error| {
            SourceFault::new(Origin::TOP, format!("cannot start the compiler: {error}"))
        })?;
        worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// Turns a panic in naga into a fault of the kernel. It runs `work` on this thread.
pub(crate) fn catching_panics<T>(
    work: impl FnOnce() -> Result<T, SourceFault>,
) -> Result<T, SourceFault> {
    panic::catch_unwind(panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(SourceFault::new(Origin::TOP, "the shader compiler failed on this kernel"))
    })
}

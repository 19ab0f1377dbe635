// The first words of a full kernel's state buffer. Their twins are in mote-runtime's full_kernel/buffers.rs.

// Counts since the buffers were made. They wrap.
const GRANTED = 0u;
const REFUSED = 1u;
const SEEN_BORN = 2u;
const NON_FINITE = 3u;

// Of this step.
const ALIVE = 4u;
const SPAWN_COUNT = 5u;
const GRANTED_BEFORE = 6u;
/// The slots from this one on hold no particle.
const SLOTS_IN_USE = 7u;
/// Not 0 once the emitter has stopped, for a kernel that cannot be told to.
const CLOSED = 8u;

// What a step did to one page.

struct Outcome {
    /// Not 0 if any of its particles lives on.
    occupied: atomic<u32>,
    /// A byte for each kind of event. No count passes the 64 slots of a page.
    events: atomic<u32>,
}

const ONE_DEATH = 1u;
const ONE_NON_FINITE = 1u << 8u;
const ONE_HIT = 1u << 16u;

// The sources of one section of the grid, as they are gathered.

// Up to this many particles are all kept. With more, they thin out toward it.
const SOURCE_BUDGET = 4096u;
const MAX_HOST_LIGHTS = 1024u;

struct SourceList {
    count: u32,
    section: u32,
    // The host's lights come first.
    sources: array<LightSource>,
}

//! Paths to emit along and to follow.

use crate::{Ranged, choice, record};

record! {
    /// A curve through points, in the emitter's own space.
    pub struct Spline {
        /// The points that it passes through, in order.
        points: Vec<[f64; 3]> = vec![[-2.0, 0.5, 0.0], [0.0, 1.5, 0.0], [2.0, 0.5, 0.0]] => unit("m").slider(-10.0, 10.0),
        /// Joins the last point to the first.
        closed: bool = false,
        /// Rounds the corners. When off, straight lines join the points.
        smooth: bool = true,
        /// Carries particles along the path. Without it, they move freely.
        follow: Option<Follow> = None,
    }
}

record! {
    /// How particles travel along their emitter's path. Their own speed and forces move them off it.
    pub struct Follow {
        /// How fast they travel. Below 0 they go backward. Without it, the whole path in one lifetime.
        speed: Option<Ranged> = None => unit("m/s").slider(0.0, 20.0).starts_at(2.0),
        /// What they do at the end of a path that is not closed.
        at_end: PathEnd = PathEnd::Die,
    }
}

choice! {
    /// What a particle does at the end of its path.
    pub enum PathEnd {
        /// It dies there.
        Die,
        /// It waits there.
        Stop,
        /// It begins again from the other end.
        Loop,
        /// It flies on with the velocity that it had.
        Release,
    }
}

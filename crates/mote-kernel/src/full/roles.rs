//! What a buffer's members can be drawn as, and the names that they usually have.

use mote_effect::{FullKernel, Particles};
use naga::ScalarKind;

use super::buffers::BufferMember;

pub(super) const POSITION: &str =
    "position pos positions worldposition worldpos location loc translation translate center p";
pub(super) const VELOCITY: &str = "velocity vel velo velocities speed v";
pub(super) const COLOR: &str = "color colour col colors colours tint rgba rgb";
pub(super) const SIZE: &str = "size scale sizes radius width";
pub(super) const FLAG: &str = "alive isalive active isactive enabled";
pub(super) const DEAD_FLAG: &str =
    "dead isdead inactive isinactive killed iskilled disabled disable";
pub(super) const LIFE: &str =
    "life lives ttl timetolive lifeleft timeleft remaining remaininglife energy lifetime lifetimes";
pub(super) const AGE: &str = "age ages elapsed time timer t";
pub(super) const LIFETIME: &str = "lifetime lifespan maxlife maxlifetime maxage startlife startlifetime initiallife \
                        totallife duration life";

/// What a member is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Place,
    Number,
    Color,
}

impl Role {
    pub fn accepts(self, member: &BufferMember) -> bool {
        let is_float = member.lanes.scalar == ScalarKind::Float;
        match self {
            Self::Place => is_float && member.lanes.width >= 2,
            Self::Number => member.lanes.width == 1,
            // An integer holds four bytes, with red the lowest.
            Self::Color => {
                if is_float {
                    member.lanes.width >= 3
                } else {
                    member.lanes.width == 1
                }
            }
        }
    }
}

/// The fields that name a member, in the order of `Drawn::sources`.
pub(super) fn roles(particles: &Particles) -> [(&'static str, Role, Option<&str>); 8] {
    [
        ("position", Role::Place, particles.position.as_deref()),
        ("velocity", Role::Place, particles.velocity.as_deref()),
        ("life", Role::Number, particles.life.as_deref()),
        ("age", Role::Number, particles.age.as_deref()),
        ("lifetime", Role::Number, particles.lifetime.as_deref()),
        ("color", Role::Color, particles.color.as_deref()),
        ("size", Role::Number, particles.size.as_deref()),
        ("dead", Role::Number, particles.dead.as_deref()),
    ]
}

pub(super) fn has_velocity(settings: &FullKernel) -> bool {
    settings.particles.velocity.as_ref().is_some_and(|name| !name.is_empty())
}

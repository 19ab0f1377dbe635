//! An instance's side of its actors, and of the colliders that all instances share.

use super::Instance;
use crate::{
    clock::{STEP, Ticks},
    resources::{Rig, rig::ActorPose},
    transform::Transform,
};

/// Why an actor was not posed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// The effect has no actor of that name. The text lists those that it has.
    #[error("{0}")]
    UnknownActor(String),
    /// The pose was made for another model.
    #[error(
        "the pose has {} nodes and {} morph weights, but the actor has {} and {}",
        .given[0], .given[1], .wanted[0], .wanted[1]
    )]
    WrongSize {
        /// The pose's nodes and weights.
        given: [usize; 2],
        /// The actor's nodes and morph targets.
        wanted: [usize; 2],
    },
    /// A number is NaN or infinite. The text names its node or morph target.
    #[error("the pose of {0:?} is not finite")]
    NotFinite(String),
}

impl Instance {
    /// Poses an actor, in place of its clip. Call it in each frame: births, trails and collisions follow
    /// the joints' motion from the last pose to this one.
    pub fn set_pose(&mut self, actor: &str, pose: &ActorPose) -> Result<(), PoseError> {
        let rig = self.rig(actor)?;
        let given = [pose.nodes.len(), pose.weights.len()];
        let wanted = [rig.node_names().len(), rig.morph_target_names().len()];
        if given != wanted {
            return Err(PoseError::WrongSize { given, wanted });
        }
        let nodes = rig.node_names().zip(pose.nodes.iter().map(|it| it.is_finite()));
        let weights = rig.morph_target_names().zip(pose.weights.iter().map(|it| it.is_finite()));
        let unusable =
            nodes.chain(weights).find(|(_, is_finite)| !is_finite).map(|it| it.0.to_owned());
        if let Some(name) = unusable {
            return Err(PoseError::NotFinite(name));
        }
        self.actors.get_or_insert_default().set_pose(actor, Some(pose));
        Ok(())
    }

    /// Hands an actor back to its clip.
    pub fn clear_pose(&mut self, actor: &str) {
        self.actors.iter_mut().for_each(|actors| actors.set_pose(actor, None));
    }

    fn rig(&self, actor: &str) -> Result<&Rig, PoseError> {
        let effect = self.newest_effect();
        let unknown = || effect.map(|it| it.document().no_such_actor(actor)).unwrap_or_default();
        effect
            .and_then(|it| it.rig(actor))
            .map(|it| &**it)
            .ok_or_else(|| PoseError::UnknownActor(unknown()))
    }

    /// The effect's clock.
    pub(in crate::sim) fn time(&self) -> Ticks {
        self.time
    }

    /// Its clock and its transform at a time of the engine, even while it sleeps. `None` while it is unseen.
    pub(in crate::sim) fn shown_at(&self, engine_time: Ticks) -> Option<(Ticks, Transform)> {
        let time = self.prewarm + engine_time.checked_sub(self.origin).filter(|_| self.visible)?;
        Some((time, self.motion.now(time)))
    }

    /// Whether it must take every step, with or without particles.
    pub(super) fn stays_awake(&self) -> bool {
        let may_emit = self.density.density() > 0.0 && self.emits_in(self.next_step);
        self.effect.as_ref().is_some_and(|effect| effect.source.shares_colliders())
            || (may_emit
                && self.actors.as_ref().is_some_and(|actors| actors.emits_by_distance())
                && !self.emitters.iter().all(|emitter| self.has_stopped_emitting(emitter)))
    }

    /// Its next step on the engine's grid, if it collides or shares a collider.
    #[inline]
    pub(in crate::sim) fn next_shared_step(&self) -> Option<i64> {
        let source = &self.effect.as_ref()?.source;
        let step = (self.origin / STEP + self.next_step) as i64 - (self.prewarm / STEP) as i64;
        (source.collides || source.shares_colliders()).then_some(step)
    }

    /// Whether it may take its next step while the shared colliders are in this one.
    #[inline]
    pub(in crate::sim) fn is_due(&self, shared_step: Option<i64>) -> bool {
        shared_step.is_none() || self.next_shared_step() <= shared_step
    }

    /// Its last step on the engine's grid. Until it has been seen it neither meets nor shares anything, since
    /// where other instances stand by then depends on how a replay is cut into frames.
    pub(in crate::sim) fn last_shared_step(&self) -> Option<i64> {
        let is_seen = self.next_step > self.prewarm / STEP + 1;
        self.next_shared_step().filter(|_| is_seen).map(|next| next - 1)
    }

    /// Moves its beginning back by less than a step, so that its steps fall on the engine's.
    pub(in crate::sim) fn align_steps(&mut self) {
        if self.next_shared_step().is_some() {
            self.origin -= self.origin % STEP;
        }
    }
}

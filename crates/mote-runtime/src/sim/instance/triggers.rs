//! Fires an instance's triggers.

use super::Instance;
use crate::{
    clock::{self, Ticks},
    compile::FiredTrigger,
    trigger::TriggerPayload,
};

impl Instance {
    /// Fires the effect's `OnTrigger` bursts of this name. They are born where it stands now, and
    /// earlier bursts live on.
    pub fn trigger(&mut self, name: &str) {
        self.trigger_with(name, TriggerPayload::default());
    }

    /// Like [`trigger`](Self::trigger), with a position, a normal or a colour. Any number may be fired in
    /// one frame. One with a position is never thinned, since the instance itself may stand far away.
    /// A part that is not finite is ignored.
    pub fn trigger_with(&mut self, name: &str, payload: TriggerPayload) {
        self.fire(name, self.time, payload);
    }

    /// Fires a trigger `seconds` after the instance begins.
    pub(crate) fn fire_after(&mut self, name: &str, seconds: f64, payload: TriggerPayload) {
        self.fire(name, self.prewarm.saturating_add(clock::ticks(seconds)), payload);
    }

    pub(super) fn fire(&mut self, name: &str, time: Ticks, payload: TriggerPayload) {
        // If the step that covers `time` has been taken, the births come with the next, at their true age.
        let step = clock::step_covering(time).max(self.next_step);
        if self.stop_step == u64::MAX {
            self.triggers.push(FiredTrigger {
                name: name.to_owned(),
                time,
                step,
                transform: self.motion.now(time),
                payload: payload.usable(),
            });
        }
    }
}

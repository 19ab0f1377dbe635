//! Brings the instances that have keyframes to the time of each step, and then to the time drawn.

use super::{Simulation, World};
use crate::sim::instance::{ChangeContext, Instance};

impl Simulation {
    /// Calls `animate` on each animated instance, with whether it has steps to take, and uploads what that changes.
    pub(super) fn animate(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        animate: impl Fn(&mut Instance, bool),
    ) {
        if self.animated.is_empty() {
            return;
        }
        let max_emitters = self.max_emitters();
        let World { instances, pool, emitters: table, .. } = &mut self.world;
        let mut cx =
            ChangeContext { pool, table, heap: &mut self.gpu.heap, max_emitters, added_rows: None };
        let now = instances.now;
        for &index in &self.animated {
            let Some(instance) = instances.at(index) else { continue };
            let is_behind = instance.steps_behind(now) > 0;
            animate(instance, is_behind);
            let old = instance.has_new_emitters().then(|| instance.effect.clone());
            if old.is_some() {
                self.overflow.effects |= instance.apply_effect(index, &mut cx).is_err();
            }
            if instance.has_new_parameters() {
                self.overflow.effects |= instance.apply_parameters(index, &mut cx).is_err();
            }
            if let Some(old) = old {
                let new = instance.effect.clone();
                instances.count_effects(old.as_ref(), new.as_ref());
                self.listing_is_complete = false;
            }
        }
        if cx.added_rows.is_some() {
            self.repack(encoder);
        }
        self.upload_tables(encoder);
    }
}

//! Plays an instance's keyframes and its scene's triggers.
//!
//! Each step is taken with the values of its own time, so the particles are the same at any frame rate.

use std::sync::Arc;

use mote_effect::ParameterNumbers;

use super::Instance;
use crate::{
    clock::{self, STEP, Ticks},
    compile::{Binding, BuildPolicy, EffectCompiler, Timeline, parameter_bit},
    transform::Transform,
    trigger::TriggerPayload,
};

/// An instance's side of a [`Timeline`].
#[derive(Clone, Debug)]
pub(super) struct Playing {
    timeline: Arc<Timeline>,
    /// The parameters as they were one step earlier. Only those with tracks differ from the present ones.
    pub previous: Vec<ParameterNumbers>,
    /// From this time of the effect's clock on, no track changes.
    end_time: f64,
}

impl Instance {
    /// Comes after its parameters have been set to their first values.
    pub(super) fn set_timeline(&mut self, timeline: Option<&Arc<Timeline>>) {
        self.motion.follow_keyframes(timeline.and_then(|it| it.motion.clone()), self.prewarm);
        self.playing = timeline.map(|timeline| {
            let end_time = timeline.tracks.iter().map(|it| it.end_time()).fold(0.0, f64::max);
            let (timeline, previous) = (timeline.clone(), self.parameters.clone());
            Box::new(Playing { timeline, previous, end_time })
        });
    }

    #[inline]
    pub(in crate::sim) fn is_animated(&self) -> bool {
        self.playing.is_some()
    }

    /// Puts it at `local` within `parent`. While keyframes move it, they take the place of `local`.
    pub(crate) fn place_within(&mut self, parent: Transform, local: Transform, teleports: bool) {
        match (self.motion.is_keyed(), teleports) {
            (true, _) => self.motion.set_keyed_parent(parent, teleports),
            (false, true) => self.teleport(parent.around(&local)),
            (false, false) => self.set_transform(parent.around(&local)),
        }
    }

    /// Whether keyframes set this parameter.
    #[inline]
    pub(crate) fn has_track(&self, index: usize) -> bool {
        self.playing
            .as_ref()
            .is_some_and(|it| it.timeline.tracks.iter().any(|it| it.index == index))
    }

    /// A value from the host takes the place of a parameter's keyframes.
    pub(super) fn hold_parameter(&mut self, index: usize, value: ParameterNumbers) {
        let has_track = self.has_track(index);
        let Some(playing) = &mut self.playing else { return };
        playing.previous[index] = value;
        if has_track {
            Arc::make_mut(&mut playing.timeline).tracks.retain(|track| track.index != index);
        }
    }

    /// Gives the animated parameters their values for its next step, and has it thinned as from `eye` there.
    pub(in crate::sim) fn animate_step(
        &mut self,
        compiler: &EffectCompiler,
        eye: Option<glam::Vec3>,
    ) {
        let time = self.next_step * STEP;
        if let Some(eye) = eye.filter(|_| self.motion.is_keyed()) {
            self.requested_density = self.density_at(Some(eye), self.motion.now(time));
        }
        self.sample_tracks(time, 0);
        self.count_teleports(time);
        let Some(effect) = self.newest_effect() else { return };
        if self.changed_parameters & effect.recompile_mask != 0 {
            // A value that cannot be played leaves the last one that could.
            let specialized = compiler.specialize(effect, &self.parameters, &BuildPolicy::Now).ok();
            if let Some(specialized) = specialized.filter(|it| !Arc::ptr_eq(it, effect)) {
                self.incoming = Some(specialized);
            }
        }
    }

    /// An emitter teleports in the step where a track that places it jumps, which breaks its ribbon.
    fn count_teleports(&mut self, time: Ticks) {
        let [before, now] = [time.saturating_sub(STEP), time].map(clock::seconds);
        let tracks = self.playing.iter().flat_map(|it| &it.timeline.tracks);
        let jumps = tracks.filter(|it| it.jumps_between(before, now)).map(|it| it.index);
        for parameter in jumps {
            for state in self.emitters.iter_mut().map(|it| &mut it.state) {
                let jumps = state.compiled.bindings.fields.iter().any(|bound| {
                    bound.bindings.iter().any(|it| matches!(it, Binding::Previous(..)))
                        && bound.field.parameters().any(|it| it == parameter)
                });
                state.teleports = state.teleports.wrapping_add(jumps.into());
            }
        }
    }

    /// Gives them their values at the time drawn, between two steps. Those that need a recompile keep the step's.
    pub(in crate::sim) fn animate_view(&mut self) {
        let skipped = self.effect.as_ref().map_or(u64::MAX, |effect| effect.recompile_mask);
        self.sample_tracks(self.time, skipped);
    }

    /// `skipped` is a mask of the parameters to leave alone.
    fn sample_tracks(&mut self, time: Ticks, skipped: u64) {
        let Some(playing) = &mut self.playing else { return };
        let [before, now] = [time.saturating_sub(STEP), time].map(clock::seconds);
        for track in
            playing.timeline.tracks.iter().filter(|it| parameter_bit(it.index) & skipped == 0)
        {
            let value = track.sample(now);
            // Nothing is born along a jump, and no velocity is inherited from it.
            let previous =
                if track.jumps_between(before, now) { value } else { track.sample(before) };
            let held = (&mut self.parameters[track.index], &mut playing.previous[track.index]);
            if (*held.0, *held.1) != (value, previous) {
                (*held.0, *held.1) = (value, previous);
                self.changed_parameters |= parameter_bit(track.index);
            }
        }
    }

    /// Fires the scene's triggers that fall in its next step.
    pub(super) fn fire_timed_triggers(&mut self) {
        let Some(playing) = self.playing.as_ref().filter(|it| !it.timeline.triggers.is_empty())
        else {
            return;
        };
        let (timeline, prewarm, step) = (playing.timeline.clone(), self.prewarm, self.next_step);
        let step_of = |time: Ticks| clock::step_covering(prewarm.saturating_add(time));
        let first = timeline.triggers.partition_point(|it| step_of(it.time) < step);
        for trigger in timeline.triggers[first..].iter().take_while(|it| step_of(it.time) == step) {
            let (time, local) = (prewarm + trigger.time, trigger.payload);
            let transform = self.motion.now(time);
            let payload = TriggerPayload {
                position: local.position.map(|position| transform.point(position)),
                normal: local.normal.map(|normal| transform.rotation * normal),
                ..local
            };
            self.fire(&trigger.name, time, payload);
        }
    }

    /// Whether a keyframe or a trigger that lies ahead may yet give births.
    pub(super) fn awaits_timeline(&self) -> bool {
        let Some(playing) = self.playing.as_ref().filter(|_| self.stop_step == u64::MAX) else {
            return false;
        };
        let now = self.next_step.saturating_sub(1) * STEP;
        let may_emit = |emitter: &super::EmitterInstance| {
            !emitter.state.compiled.schedule.is_over(self.next_step)
        };
        playing
            .timeline
            .triggers
            .last()
            .is_some_and(|last| self.prewarm.saturating_add(last.time) > now)
            || (clock::seconds(now) < playing.end_time && self.emitters.iter().any(may_emit))
    }
}

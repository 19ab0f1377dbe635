//! Triggers that the user fires. They are kept with the playhead, so that scrubbing replays them.

use glam::{DVec3, Vec3};
use mote_effect::{Color, Described, Instance};
use mote_playback::Trigger;
use mote_runtime::{Transform, TriggerPayload, authoring::step_at};
use mote_stage::{Scenery, SceneryHit};

use super::Session;
use super::tab::{Aim, Tab};
use crate::document::Edit;
use crate::playback::STEP;

impl Tab {
    /// Fires a trigger of the selected instances, or else of all.
    pub fn fire(&mut self, trigger: &str) {
        let selected = self.document.selected_instances().map(|(index, _)| Some(index));
        let all = self.document.selected_instance().is_none().then_some(None);
        for instance in selected.chain(all).collect::<Vec<_>>() {
            self.fire_for(trigger, instance, TriggerPayload::default());
        }
    }

    /// Fires the aimed trigger at a surface. One instance of a scene hears it: the surface's own, or
    /// else the nearest of those selected, or else of all.
    pub fn fire_at(&mut self, hit: SceneryHit) {
        let Some(Aim { trigger, color }) = self.view.aim.clone() else { return };
        let (document, time) = (&self.document, self.playback.time());
        let rank = |index: &usize| {
            let distance = hit.position.distance(document.position_at(*index, time).into());
            (hit.owner != Some(*index), !document.selection().contains(*index), distance.to_bits())
        };
        let listening =
            (0..document.instances().len()).filter(|index| self.hears(*index, &trigger));
        // An effect that is edited in place is the first instance of what plays.
        let instance = listening.min_by_key(rank).or(self.view.in_place.map(|_| 0));
        let payload = TriggerPayload::at(hit.position.as_vec3())
            .with_normal(hit.normal.as_vec3())
            .with_color(color.map(|it| it as f32));
        self.fire_for(&trigger, instance, payload);
    }

    /// It falls on the first step that has not been taken, so that a replay gives the very same particles.
    fn fire_for(&mut self, name: &str, instance: Option<usize>, payload: TriggerPayload) {
        let time = (step_at(self.playback.time()) + 1) as f64 * STEP;
        self.playback.triggers.push(Trigger { instance, payload, ..Trigger::new(name, time) });
        self.playback.playing = true;
    }

    fn hears(&self, index: usize, trigger: &str) -> bool {
        let instance = &self.document.instances()[index];
        let effect = self.loaded.effect(&instance.effect).filter(|_| instance.enabled);
        effect.is_some_and(|effect| effect.trigger_names().contains(&trigger))
    }

    /// Writes the fired triggers into the instances that heard them.
    pub fn keep_triggers(&self) -> Edit {
        let instances = self.document.instances().iter().enumerate();
        let values = instances.filter_map(|(index, instance)| {
            let heard = self.playback.triggers.iter().filter(|it| {
                it.instance.is_none_or(|only| only == index)
                    && it.time >= instance.start
                    && self.hears(index, &it.name)
            });
            let mut triggers = instance.triggers.clone();
            triggers.extend(heard.map(|fired| saved(fired, instance)));
            let path = self.document.item_path(index).then("triggers");
            (triggers.len() > instance.triggers.len()).then(|| (path, triggers.to_value()))
        });
        Edit::SetAll(values.collect())
    }
}

/// A fired trigger, on the clock and in the space of `instance`.
fn saved(fired: &Trigger, instance: &Instance) -> mote_effect::Trigger {
    let rounded = |number: f64| egui::emath::round_to_decimals(number, 4) + 0.0;
    let numbers = |vector: Vec3| DVec3::from(vector).to_array().map(rounded);
    let time = fired.time - instance.start;
    let (position, rotation, scale) = instance.placement_at(time);
    let transform = Transform::from_document(position, rotation, scale);
    let color = fired.payload.color.map(|it| Color(it.as_dvec4().to_array().map(rounded)));
    mote_effect::Trigger {
        name: fired.name.clone(),
        // Rounding up would put it in the next step.
        time: (time * 1e4 + 1e-6).floor() / 1e4,
        position: fired.payload.position.map(|it| numbers(transform.inverse_point(it))),
        normal: fired.payload.normal.map(|it| numbers(transform.rotation.inverse() * it)),
        color: color.filter(|it| *it != Color::WHITE),
    }
}

impl Session {
    /// The scenery where keyframes or the preview motion have it at the playhead. `None` if none of it moves.
    pub fn moved_scenery(&self) -> Option<Scenery> {
        let time = self.tab.playback.time();
        let (tab, start) = self.level().map_or((&self.tab, 0.0), |(level, it)| (level, it.start));
        match self.tab.motion().as_path() {
            Some(path) => Some(tab.loaded.scenery.moved(path(time))),
            None => tab.loaded.scenery.at_time(&tab.loaded.bundle.scene, time + start),
        }
    }

    /// The first surface on a ray, as the viewport shows it.
    pub fn surface_on(&self, from: DVec3, direction: DVec3) -> Option<SceneryHit> {
        let (tab, start) = self.level().map_or((&self.tab, 0.0), |(level, it)| (level, it.start));
        let on_scenery =
            self.moved_scenery().as_ref().unwrap_or(&*tab.loaded.scenery).hit(from, direction);
        // An actor that the preview motion carries about is no target.
        let time = self.tab.playback.time() + start;
        let on_actors = match self.tab.motion().as_path() {
            Some(_) => Vec::new(),
            None => SceneryHit::on_actors(&tab.loaded.bundle, time, from, direction),
        };
        let distance = |hit: &SceneryHit| hit.position.distance(from);
        on_actors.into_iter().chain(on_scenery).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

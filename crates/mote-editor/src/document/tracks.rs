//! Finds a document's keyframes, and turns an edit of an animated field into one of its track.
//!
//! Times here are the playhead's, unless they are a key's own.

use std::borrow::Cow;

use mote_effect::{
    Content, Described, Emitter, FieldPath, Instance, Keyframes, Kind, Step, Track, Value,
    animated_path,
};

use super::{Document, Edit};

/// Names a track, whether or not it exists yet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TrackId {
    /// That of a field of an emitter or an instance.
    Item(usize, String),
    /// That of one of an effect's parameters.
    Parameter(usize),
}

impl TrackId {
    /// The track that would animate the field at `path`, if any can.
    pub fn of_field(path: &[Step]) -> Option<Self> {
        let [Step::Name(list), Step::Index(index), rest @ ..] = path else { return None };
        let name = FieldPath(rest.to_vec()).to_string();
        match (list.as_str(), name.as_str()) {
            ("parameters", "value.default") => Some(Self::Parameter(*index)),
            ("emitters", _) | ("instances", "position" | "rotation" | "scale") => {
                Some(Self::Item(*index, name))
            }
            ("instances", _) if rest.len() == 2 && rest[0] == "overrides".into() => {
                Some(Self::Item(*index, name))
            }
            _ => None,
        }
    }
}

impl Document {
    /// The tracks of an emitter or an instance.
    pub fn keyframes_of(&self, index: usize) -> Option<&Keyframes> {
        match &self.content {
            Content::Effect(effect) => Some(&effect.emitters.get(index)?.keyframes),
            Content::Scene(scene) => Some(&scene.instances.get(index)?.keyframes),
        }
    }

    pub fn tracks_of(&self, index: usize) -> impl Iterator<Item = TrackId> {
        let names = self.keyframes_of(index).into_iter().flat_map(Keyframes::keys);
        names.map(move |name| TrackId::Item(index, name.clone()))
    }

    pub fn parameter_tracks(&self) -> impl Iterator<Item = TrackId> {
        let parameters = self.effect().into_iter().flat_map(|it| &it.parameters).enumerate();
        parameters.filter(|(_, it)| it.keyframes.is_some()).map(|(at, _)| TrackId::Parameter(at))
    }

    pub fn track(&self, id: &TrackId) -> Option<&Track> {
        match id {
            TrackId::Item(index, name) => self.keyframes_of(*index)?.get(name),
            TrackId::Parameter(index) => self.effect()?.parameters.get(*index)?.keyframes.as_ref(),
        }
    }

    /// The time at which a track's own clock stands at 0.
    pub fn track_origin(&self, id: &TrackId) -> f64 {
        match (&self.content, id) {
            (Content::Effect(effect), _) => -effect.prewarm,
            (Content::Scene(scene), TrackId::Item(index, _)) => {
                scene.instances.get(*index).map_or(0.0, |it| it.start)
            }
            (Content::Scene(_), TrackId::Parameter(_)) => 0.0,
        }
    }

    /// The time that a key at `time` is saved with.
    pub fn key_time(&self, id: &TrackId, time: f64) -> f64 {
        egui::emath::round_to_decimals(time - self.track_origin(id), 4) + 0.0
    }

    /// An emitter with its animated fields as they are at `time`.
    pub fn emitter_at(&self, index: usize, time: f64) -> Cow<'_, Emitter> {
        self.emitters()[index].at_time(time + self.effect().map_or(0.0, |it| it.prewarm))
    }

    pub fn instance_at(&self, index: usize, time: f64) -> Cow<'_, Instance> {
        let instance = &self.instances()[index];
        instance.at_time(time - instance.start)
    }

    /// An item as the inspector shows it at `time`.
    pub fn item_value_at(&self, index: usize, time: f64) -> Value {
        match &self.content {
            Content::Effect(_) if let Some(fluid) = self.fluid_at(index) => fluid.to_value(),
            Content::Effect(_) => self.emitter_at(index, time).to_value(),
            Content::Scene(_) => self.instance_at(index, time).to_value(),
        }
    }

    /// Where an item stands at `time`.
    pub fn position_at(&self, index: usize, time: f64) -> [f64; 3] {
        let (position, tracks, origin) = match &self.content {
            Content::Effect(_) if let Some(fluid) = self.fluid_at(index) => return fluid.position,
            Content::Effect(it) => {
                (it.emitters[index].position, &it.emitters[index].keyframes, -it.prewarm)
            }
            Content::Scene(it) => {
                let instance = &it.instances[index];
                (instance.position, &instance.keyframes, instance.start)
            }
        };
        let sampled = tracks.get("position").map(|track| track.sample(time - origin));
        sampled.map_or(position, |[x, y, z, _]| [x, y, z])
    }

    /// The value at `time` of the field that a track is for.
    pub fn animated_value(&self, id: &TrackId, time: f64) -> Option<Value> {
        match id {
            TrackId::Item(index, name) => {
                self.item_value_at(*index, time).get(&animated_path(name).ok()?).cloned()
            }
            TrackId::Parameter(index) => {
                Some(self.effect()?.parameters.get(*index)?.value_at(time - self.track_origin(id)))
            }
        }
    }

    /// The track with a key of `value` at `time`. It is a new one if the field has none.
    pub fn track_with_key(&self, id: &TrackId, time: f64, value: Value) -> Track {
        let mut track = self.track(id).cloned().unwrap_or_default();
        let value = match value {
            Value::Numbers(ends) if self.is_range(id) && ends.first() == ends.last() => {
                Value::Number(ends[0])
            }
            other => other,
        };
        track.set(self.key_time(id, time), value);
        track
    }

    /// Whether a track's field is a range, which is written as one number when its ends are equal.
    fn is_range(&self, id: &TrackId) -> bool {
        let TrackId::Item(index, name) = id else { return false };
        let (item, path) =
            (self.item_value_at(*index, 0.0), animated_path(name).unwrap_or_default());
        let Some((last, outer)) = path.split_last() else { return false };
        let Some(Value::Record(record)) = item.get(outer) else { return false };
        record
            .fields()
            .any(|(field, _)| *last == field.name.as_str().into() && field.kind == Kind::Ranged)
    }

    /// Replaces tracks. One with no keys is removed, and its field keeps the value that it has at `time`.
    pub fn set_tracks(
        &self,
        tracks: impl IntoIterator<Item = (TrackId, Track)>,
        time: f64,
    ) -> Edit {
        let mut values = Vec::new();
        for (id, track) in tracks {
            if track.keys.is_empty() {
                values.extend(self.field_path(&id).zip(self.animated_value(&id, time)));
                values.push((self.track_path(&id), Value::Absent));
            } else {
                values.push((self.track_path(&id), track.to_value()));
            }
        }
        Edit::SetAll(values)
    }

    /// `edit`, with what it does to animated fields done to their keys at `time`. `None` if it changes no such field.
    pub fn as_key_edit(&self, edit: &Edit, time: f64) -> Option<Edit> {
        let values: Vec<_> = match edit {
            Edit::Set { path, value } => vec![(path, value)],
            Edit::SetAll(values) => values.iter().map(|(path, value)| (path, value)).collect(),
            _ => return None,
        };
        // A track that the edit sets itself is being removed or replaced, and takes no key.
        let is_keyed = |id: &TrackId| {
            self.track(id).is_some() && values.iter().all(|(path, _)| **path != self.track_path(id))
        };
        let key = |id: &TrackId, value: &Value| {
            (self.track_path(id), self.track_with_key(id, time, value.clone()).to_value())
        };
        let (mut keys, mut others) = (Vec::new(), Vec::new());
        for &(path, value) in &values {
            let id = TrackId::of_field(path);
            match id.as_ref().filter(|id| is_keyed(id)) {
                Some(id) if is_numeric(value) => keys.push(key(id, value)),
                // Reverting an override, or leaving a field out, takes its keyframes too.
                Some(id) => {
                    keys.push((self.track_path(id), Value::Absent));
                    others.push((path.clone(), value.clone()));
                }
                None => {
                    others.push((path.clone(), value.clone()));
                    let Some(TrackId::Item(index, _)) = id else { continue };
                    let inner = self.tracks_of(index).filter(&is_keyed).filter_map(|id| {
                        let field = self.field_path(&id)?;
                        let new = value.get(field.strip_prefix(&path[..])?)?;
                        let is_new = is_numeric(new) && *new != self.animated_value(&id, time)?;
                        is_new.then(|| key(&id, new))
                    });
                    keys.extend(inner);
                }
            }
        }
        (!keys.is_empty()).then(|| Edit::SetAll([others, keys].concat()))
    }

    fn track_path(&self, id: &TrackId) -> FieldPath {
        match id {
            TrackId::Item(index, name) => self.item_path(*index).then("keyframes").then(&**name),
            TrackId::Parameter(index) => parameter_path(*index).then("keyframes"),
        }
    }

    /// The path of the field that a track is for.
    pub fn field_path(&self, id: &TrackId) -> Option<FieldPath> {
        Some(match id {
            TrackId::Item(index, name) => {
                FieldPath([&self.item_path(*index)[..], &animated_path(name).ok()?[..]].concat())
            }
            TrackId::Parameter(index) => parameter_path(*index).then("value").then("default"),
        })
    }
}

fn parameter_path(index: usize) -> FieldPath {
    FieldPath::default().then("parameters").then(index)
}

/// Whether a keyframe can hold it.
pub fn is_numeric(value: &Value) -> bool {
    match value {
        Value::Numbers(numbers) => numbers.len() <= 4,
        other => matches!(other, Value::Flag(_) | Value::Number(_)),
    }
}

//! The keyframes that are selected in the timeline, and what the commands do to keyframes.

use std::collections::BTreeMap;

use mote_effect::{Keyframe, Track};

use super::tab::Tab;
use crate::document::{Edit, TrackId};

/// A keyframe, by its track and its own time.
pub type KeyId = (TrackId, f64);

impl Tab {
    /// Selects these keys, and the emitter or instance of the last.
    pub fn select_keys(&mut self, keys: Vec<KeyId>) {
        if let Some((TrackId::Item(index, _), _)) = keys.last()
            && !self.document.selection().contains(*index)
        {
            self.document.select(Some(*index));
        }
        self.view.selected_keys = keys;
    }

    /// The selected keys that still exist and can be changed, with their indices in their tracks.
    pub fn selected_keys(&self) -> impl Iterator<Item = (&TrackId, usize)> {
        self.view.selected_keys.iter().filter_map(|(id, time)| {
            let is_locked =
                matches!(id, TrackId::Item(index, _) if self.document.is_locked(*index));
            Some((id, self.document.track(id)?.key_at(*time)?)).filter(|_| !is_locked)
        })
    }

    /// Each track that has selected keys, without them, and those keys.
    pub fn lift_selected_keys(&self) -> Vec<(TrackId, Track, Vec<Keyframe>)> {
        let mut by_track = BTreeMap::<_, Vec<_>>::new();
        self.selected_keys().for_each(|(id, index)| by_track.entry(id).or_default().push(index));
        let lifted = by_track.into_iter().filter_map(|(id, indices)| {
            let mut track = self.document.track(id)?.clone();
            let mut is_selected = (0..).map(|index| indices.contains(&index));
            let keys = track.keys.extract_if(.., |_| is_selected.next() == Some(true)).collect();
            Some((id.clone(), track, keys))
        });
        lifted.collect()
    }

    /// Replaces each selected key by what `change` makes of it, or removes it.
    pub fn edit_selected_keys(&self, change: impl Fn(Keyframe) -> Option<Keyframe>) -> Edit {
        let tracks = self.lift_selected_keys().into_iter().map(|(id, mut track, keys)| {
            keys.into_iter().filter_map(&change).for_each(|key| track.insert(key));
            (id, track)
        });
        self.document.set_tracks(tracks, self.playback.time())
    }

    /// Keys a field of each selected item at the playhead, as it is there. A fluid has no tracks of its own.
    pub fn key_selection(&self, field: &str) -> Edit {
        let (document, time) = (&self.document, self.playback.time());
        let tracks = document.unlocked_selection().filter_map(|index| {
            document.keyframes_of(index)?;
            let id = TrackId::Item(index, field.to_owned());
            let track = document.track_with_key(&id, time, document.animated_value(&id, time)?);
            Some((id, track))
        });
        document.set_tracks(tracks, time)
    }

    /// The time of the nearest key after the playhead, or before it: of the selection and the parameters, or with no selection of anything.
    pub fn neighboring_key(&self, is_later: bool) -> Option<f64> {
        let (document, now) = (&self.document, self.playback.time());
        let items = (0..document.item_count()).filter(|index| {
            document.selection().is_empty() || document.selection().contains(*index)
        });
        let tracks =
            items.flat_map(|index| document.tracks_of(index)).chain(document.parameter_tracks());
        let times = tracks.flat_map(|id| {
            let origin = document.track_origin(&id);
            document
                .track(&id)
                .into_iter()
                .flat_map(|it| &it.keys)
                .map(move |key| key.time + origin)
        });
        let sense = if is_later { 1.0 } else { -1.0 };
        times
            .filter(|time| *time >= 0.0 && (time - now) * sense > Keyframe::SAME_TIME)
            .min_by(|a, b| (a * sense).total_cmp(&(b * sense)))
    }
}

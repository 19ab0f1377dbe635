//! Keeps what is typed ahead of a slow frame for the box that it was meant for.
//!
//! A click or a key opens a text box a frame later. Letters that arrived along with it would otherwise be taken for shortcuts.

use egui::{Event, Key};

#[derive(Default)]
pub struct TypeAhead {
    waiting: Vec<Event>,
    /// The last frame may have moved the keyboard's focus.
    focus_moved: bool,
}

impl TypeAhead {
    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Leaves in `events` only the ones for the coming frame, and queues the rest.
    pub fn pace(&mut self, events: &mut Vec<Event>) {
        events.splice(..0, self.waiting.drain(..));
        let earlier = std::mem::take(&mut self.focus_moved);
        let too_soon = events.iter().position(|event| {
            let is_typed = matches!(
                event,
                Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_)
            );
            let too_soon = is_typed && (earlier || self.focus_moved);
            self.focus_moved |= !too_soon && may_move_focus(event);
            too_soon
        });
        self.waiting = events.split_off(too_soon.unwrap_or(events.len()));
    }
}

fn may_move_focus(event: &Event) -> bool {
    match event {
        Event::PointerButton { pressed: false, .. } => true,
        Event::Key { key: Key::F2 | Key::Enter | Key::Tab | Key::Escape, pressed, .. } => *pressed,
        // Undo and redo open nothing, and repeat while they are held.
        Event::Key { key: Key::Z | Key::Y, .. } => false,
        Event::Key { pressed, modifiers, .. } => *pressed && modifiers.command,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_wait_for_the_box_that_a_key_opens_and_keep_their_order() {
        let key = |key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let (mut type_ahead, mut arriving) = (
            TypeAhead::default(),
            [Key::W, Key::F2, Key::F, Key::L, Key::Enter, Key::G].map(key).to_vec(),
        );
        for expected in [&[Key::W, Key::F2][..], &[], &[Key::F, Key::L, Key::Enter], &[], &[Key::G]]
        {
            type_ahead.pace(&mut arriving);
            assert_eq!(
                std::mem::take(&mut arriving),
                expected.iter().copied().map(key).collect::<Vec<_>>()
            );
        }
        assert!(!type_ahead.is_waiting());
    }

    #[test]
    fn a_name_that_is_typed_at_once_waits_for_the_box_of_a_new_group() {
        let shortcut = crate::command::Command::Group.shortcuts()[0];
        let (key, modifiers) = (shortcut.logical_key, shortcut.modifiers);
        let group = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let mut events = vec![group.clone(), Event::Text("f".into())];
        TypeAhead::default().pace(&mut events);
        assert_eq!(events, [group]);
    }
}

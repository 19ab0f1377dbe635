//! What a panel is given: the session to read, and a queue for the changes that it asks for.

use std::cell::RefCell;
use std::ops::Deref;

use egui::load::SizedTexture;

use crate::action::{Action, Demand};
use crate::command::Command;
use crate::document::Edit;
use crate::library::ThumbnailKey;
use crate::session::Session;

/// Actions are applied once every panel has been shown, so all the panels of a frame see one state.
pub struct PanelContext<'a> {
    session: &'a Session,
    actions: RefCell<Vec<Action>>,
}

impl<'a> PanelContext<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, actions: RefCell::default() }
    }

    pub fn send(&self, action: Action) {
        self.actions.borrow_mut().push(action);
    }

    pub fn edit(&self, label: &str, edit: Edit) {
        self.send(Action::Edit(label.to_owned(), edit));
    }

    pub fn run(&self, command: Command) {
        self.send(Action::Run(command));
    }

    pub fn demand(&self, demand: Demand) {
        self.send(Action::Demand(demand));
    }

    /// Asks for the thumbnail if it is not ready.
    pub fn thumbnail(&self, key: ThumbnailKey) -> Option<SizedTexture> {
        let texture = self.library.thumbnails.get(&key);
        if texture.is_none() {
            self.demand(Demand::Thumbnail(key));
        }
        texture
    }

    pub fn into_actions(self) -> Vec<Action> {
        self.actions.into_inner()
    }
}

impl Deref for PanelContext<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.session
    }
}

//! Actors in the inspector: menus of their names, clips and nodes, and the emitters that start from one.

use std::sync::Arc;

use egui::{Rect, Ui};
use lucide_icons::Icon;
use mote_effect::{
    Actor, Attach, Blend, Described, Emission, Emitter, Field, FieldPath, Form as LookForm, Light,
    Look, Ranged, Record, Repeat, Shape, Step, UntilStopped, Value, Widget,
};
use mote_runtime::Rig;

use super::field_ref::FieldRef;
use super::form::Form;
use super::lists::add_row_button;
use crate::action::Action;
use crate::document::{Edit, free_name};
use crate::theme::color;
use crate::widgets::{Row, dropdown, menu_entry, or_none};

/// Deeper nodes are indented no further, so that their names stay in sight.
const MAX_INDENT: usize = 8;

/// A menu entry: the name that it sets, how far it is indented, and a note.
type Entry = (String, usize, String);

/// The nodes as a tree, with each below its parent.
fn node_entries(rig: &Rig) -> Vec<Entry> {
    let names: Vec<_> = rig.node_names().collect();
    let (mut children, mut pending) = (vec![Vec::new(); names.len()], Vec::new());
    for node in (0..names.len()).rev() {
        match rig.parent(node) {
            Some(parent) => children[parent].push(node),
            None => pending.push((node, 0)),
        }
    }
    let mut entries = Vec::new();
    while let Some((node, depth)) = pending.pop() {
        entries.push((names[node].to_owned(), depth.min(MAX_INDENT), String::new()));
        pending.extend(children[node].iter().map(|child| (*child, depth + 1)));
    }
    entries
}

fn pick(ui: &mut Ui, entries: Vec<Entry>, current: &str) -> Option<String> {
    if entries.is_empty() {
        ui.weak("There are none.");
    }
    entries.into_iter().fold(None, |chosen, (name, indent, note)| {
        let icon = (name == current).then_some(Icon::Check);
        let clicked =
            menu_entry(ui, icon, &format!("{}{name}", "  ".repeat(indent)), &note).clicked();
        if clicked { Some(name) } else { chosen }
    })
}

impl Form<'_> {
    fn actors(&self) -> &[Actor] {
        self.cx.tab.document.effect().map_or(&[], |effect| &effect.actors)
    }

    /// The model of the actor that a clip or node at `path` belongs to.
    fn rig_for(&self, path: &FieldPath) -> Option<&Arc<Rig>> {
        let effect = self.cx.tab.document.effect()?;
        let actor = match &path[..] {
            [Step::Name(list), Step::Index(index), ..] if list == "actors" => {
                effect.actors.get(*index)
            }
            [_, Step::Index(index), part, ..] => {
                let mut names = effect.emitters.get(*index)?.actor_names();
                effect.actor_named(names.find(|(at, _)| at.first() == Some(part))?.1)
            }
            _ => None,
        };
        self.cx.tab.loaded.rig(actor?)
    }

    fn entries_for(&self, widget: Widget, path: &FieldPath) -> Vec<Entry> {
        match (widget, self.rig_for(path)) {
            (Widget::ActorName, _) => {
                self.actors().iter().map(|it| (it.name.clone(), 0, String::new())).collect()
            }
            (Widget::Clip, Some(rig)) => rig
                .clips()
                .map(|(name, seconds)| (name.to_owned(), 0, format!("{seconds:.2} s")))
                .collect(),
            (Widget::Node, Some(rig)) => node_entries(rig),
            _ => Vec::new(),
        }
    }

    /// The dropdown for an actor's name, a clip or a node.
    pub fn actor_part(
        &self,
        ui: &mut Ui,
        rect: Rect,
        slot: &FieldRef<'_>,
        current: &str,
    ) -> Option<Value> {
        let mut chosen = None;
        dropdown(ui, rect, &slot.label, or_none(current), |ui| {
            chosen = pick(ui, self.entries_for(slot.field.hints.widget, &slot.path), current);
        });
        chosen.map(Value::Text)
    }

    /// The first that a field's dropdown would offer, so that a new one starts out working.
    pub fn first_actor_part(&self, field: &Field, path: &FieldPath) -> Option<Value> {
        let entries = self.entries_for(field.hints.widget, path);
        entries.into_iter().next().map(|(name, ..)| Value::Text(name))
    }

    /// On the first actor's first node.
    pub fn fresh_attachment(&self) -> Value {
        let actor = self.actors().first();
        let node = actor.and_then(|it| self.cx.tab.loaded.rig(it)?.node_names().next());
        let actor = actor.map(|it| it.name.clone()).unwrap_or_default();
        Attach { actor, node: node.unwrap_or_default().to_owned(), to_node: None }.to_value()
    }

    pub fn fresh_actor(&self) -> Actor {
        let name = free_name("actor", |name| self.actors().iter().any(|it| it.name == name));
        Actor { name, ..Actor::default() }
    }

    /// A link under a field that names an actor, while the effect has none.
    pub fn suggest_actor(&self, ui: &mut Ui, slot: &FieldRef<'_>) {
        if slot.field.hints.widget == Widget::ActorName && self.actors().is_empty() {
            let help = "Actors are among the effect's own settings, which show while no emitter is selected.";
            if ui.link("No actors yet. Add one").on_hover_text(help).clicked() {
                let actor = self.fresh_actor();
                let name = (slot.path.clone(), Value::Text(actor.name.clone()));
                let list = (FieldPath::default().then("actors"), vec![actor].to_value());
                self.cx.edit("Add Actor", Edit::SetAll(vec![list, name]));
                self.cx.send(Action::Select(None));
            }
        }
    }

    /// The rows under an actor's own fields.
    pub fn actor_contents(&mut self, ui: &mut Ui, record: &Record, path: &FieldPath) {
        let Some(actor) = Actor::from_value(&Value::Record(record.clone())) else { return };
        let Some(rig) = self.rig_for(path).cloned() else { return };
        let tooltip = "The model's nodes. Choosing one adds an emitter that is attached to it.";
        let rect = Row::tinted(ui, "Nodes", tooltip, color::TEXT_DIM).field;
        let (mut node, summary) = (None, format!("{} nodes", rig.node_names().len()));
        dropdown(ui, rect, "Nodes", &summary, |ui| node = pick(ui, node_entries(&rig), ""));
        if let Some(node) = node {
            let attach =
                Some(Attach { actor: actor.name.clone(), node: node.clone(), to_node: None });
            self.add_emitter(Emitter { name: node, attach, ..stream(100.0) });
        }

        let tooltip = "New emitters that use this actor.";
        let rect = Row::tinted(ui, "Emitters", tooltip, color::TEXT_DIM).field;
        let add = add_row_button(ui, rect, "the actor's emitters", true);
        egui::Popup::menu(&add).gap(2.0).show(|ui| {
            if menu_entry(ui, Some(Icon::Sparkles), "Births on its skin", "").clicked() {
                let shape = Shape::Skin {
                    actor: actor.name.clone(),
                    masks: Vec::new(),
                    take_color: false,
                    stick: 0.0,
                    offset: 0.0,
                };
                self.add_emitter(Emitter {
                    name: format!("{} skin", actor.name),
                    shape,
                    ..stream(1000.0)
                });
            }
            let help =
                "An emitter draws the actor in place of the stage, with any material or kernel.";
            if menu_entry(ui, Some(Icon::Paintbrush), "A material on it", "")
                .on_hover_text(help)
                .clicked()
            {
                self.cx.edit("Add Emitter", Edit::set(path.then("visible"), &false));
                self.add_emitter(body(&actor.name));
            }
        });
    }

    fn add_emitter(&self, emitter: Emitter) {
        let index = self.cx.tab.document.emitters().len();
        self.cx.edit("Add Emitter", Edit::Insert { index, emitters: vec![emitter] });
    }
}

fn stream(rate: f64) -> Emitter {
    Emitter {
        emission: vec![Emission::Continuous { rate, over_time: Default::default(), period: None }],
        speed: Ranged::exactly(0.2),
        look: Look { size: Ranged::exactly(0.03), ..Look::default() },
        ..Emitter::default()
    }
}

/// One particle that lasts, drawn as the actor.
fn body(actor: &str) -> Emitter {
    Emitter {
        name: format!("{actor} body"),
        emission: vec![Emission::Burst { count: 1, waves: 1, period: None, repeat: Repeat::Once }],
        until_stopped: Some(UntilStopped::default()),
        speed: Ranged::exactly(0.0),
        look: Look {
            form: LookForm::Actor { actor: actor.to_owned(), inflate: 0.0 },
            blend: Blend::Cutout { threshold: 0.5 },
            light: Some(Light { translucency: 0.0, ..Light::default() }),
            ..Look::default()
        },
        ..Emitter::default()
    }
}

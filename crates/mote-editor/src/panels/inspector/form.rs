//! Rows for any field, from its declaration alone.

use egui::{Rect, Ui, style::ScrollAnimation};
use lucide_icons::Icon;
use mote_effect::{
    Attach, Curve, Described, FieldPath, FileKind, FullKernel, Gradient, Kind, Material, Record,
    Shape, Spline, Step, Texture, Value, Widget,
};

use super::field_ref::FieldRef;
use super::guesses::GuessedSettings;
use super::mixed::mark_mixed;
use super::targets::Targets;
use crate::context::PanelContext;
use crate::document::Edit;
use crate::theme::{self, color, size};
use crate::widgets::{
    self, IconButton, Number, Row, TextBox, checkbox, menu_entry, one_of, paint_text, section,
    split_right, title,
};

/// Shows values and turns what the user does to them into edits. It never changes one by itself.
pub struct Form<'a> {
    pub cx: &'a PanelContext<'a>,
    /// Set while a full kernel's settings are being shown.
    pub(super) guessed: Option<GuessedSettings>,
    /// The values that take the edits, where the rows stand for several items or for a placed copy.
    pub(super) targets: Option<Targets>,
}

impl<'a> Form<'a> {
    pub fn new(cx: &'a PanelContext<'a>) -> Self {
        Self { cx, guessed: None, targets: None }
    }

    pub fn set(&mut self, slot: &FieldRef<'_>, value: Value) {
        let edit = match (&slot.path[..], value) {
            ([Step::Name(list), Step::Index(index), _], Value::Text(name))
                if slot.field.hints.widget == Widget::ItemName =>
            {
                // Among the document's items, fluids follow the emitters.
                let first =
                    if list == "fluids" { self.cx.tab.document.emitters().len() } else { 0 };
                Edit::Rename { index: first + index, name }
            }
            (_, value) => Edit::Set { path: slot.path.clone(), value },
        };
        // Choosing the shape `Path` gives the emitter one to be born along.
        if let (Edit::Set { value, .. }, [_, Step::Index(index), _]) = (&edit, &slot.path[..])
            && matches!(Shape::from_value(value), Some(Shape::Path { .. }))
            && self.cx.tab.document.emitters().get(*index).is_some_and(|it| it.path.is_none())
        {
            let path = FieldPath::emitter(*index).then("path");
            self.edit(&slot.label, Edit::set(path, &Some(Spline::default())));
        }
        self.edit(&slot.label, edit);
    }

    /// An edit of a guess first writes all the guesses out, so that the effect keeps what the artist saw.
    pub fn edit(&mut self, label: &str, edit: Edit) {
        if let Some(GuessedSettings { settings, path, .. }) = &self.guessed {
            self.cx.edit(label, Edit::set(path.clone(), settings));
        }
        match (&mut self.targets, edit) {
            (Some(targets), Edit::Set { path, value }) if targets.covers(&path) => {
                targets.set(label, &path, &value)
            }
            (Some(targets), Edit::Rearrange { path, order }) if targets.covers(&path) => {
                targets.rearrange(label, &path, &order)
            }
            (_, edit) => self.cx.edit(label, edit),
        }
    }

    /// A record at the top of the inspector. Its fields' headings fold, and so do those of a record that has one.
    pub fn sections(&mut self, ui: &mut Ui, record: &Record, path: &FieldPath) {
        let mut open = record.kind.fields[0].section.is_some()
            || path.len() > 2
            || section(ui, record.kind.name);
        for (heading, field, value) in record.shown_fields() {
            let absent_label = record.absent_label(field);
            let slot = FieldRef { absent_label, ..FieldRef::of(field, value, path) };
            open = heading.and_then(|it| it.section).map_or(open, |title| section(ui, title));
            match (field.hints.widget, value) {
                _ if !open => {}
                (Widget::Outliner | Widget::ExportPanel | Widget::Stage, _) => {}
                (Widget::ItemName, _) if self.is_shared(&slot) => self.selection_row(ui),
                (Widget::Tweaks, _) => self.tweaks(ui),
                (Widget::Overrides, _) => self.overrides(ui, &slot.path),
                // A full kernel's rows come from guesses about one emitter's kernel.
                _ if field.kind.is::<Option<FullKernel>>() && self.is_shared(&slot) => {}
                _ if field.kind.is::<Option<FullKernel>>() => self.full_kernel(ui, &slot),
                (_, Value::Record(inner)) if field.section == Some(inner.kind.name) => {
                    ui.push_id(&field.name, |ui| self.sections(ui, inner, &slot.path));
                }
                _ => self.field(ui, &slot),
            }
        }
    }

    /// Stands in place of the name while several items are selected.
    fn selection_row(&self, ui: &mut Ui) {
        let document = &self.cx.tab.document;
        let tooltip = "An edit applies to each selected item that has the field.";
        let rect = Row::new(ui, "Selected", tooltip).field;
        let text = document.describe(&document.selection().to_vec());
        paint_text(ui, rect, &text, theme::strong(), color::ACCENT);
    }

    pub fn fields(&mut self, ui: &mut Ui, record: &Record, path: &FieldPath) {
        for (heading, field, value) in record.shown_fields() {
            if let Some(heading) = heading.and_then(|it| it.section) {
                widgets::heading(ui, heading);
            }
            self.field(ui, &FieldRef::of(field, value, path));
        }
    }

    /// A labelled row, and whatever unfolds under it.
    pub fn field(&mut self, ui: &mut Ui, slot: &FieldRef<'_>) {
        let resettable = !slot.field.hints.no_reset
            && (*slot.value != slot.field.default || self.differs(slot))
            && !matches!(slot.kind, Kind::EmitterName | Kind::FluidName);
        ui.push_id(&slot.field.name, |ui| {
            let (rect, reset) = self.row(ui, slot, resettable);
            if reset {
                self.set(slot, slot.field.default.clone());
            }
            self.control(ui, rect, slot);
            self.suggestion(ui, slot);
        });
    }

    /// Draws the label. Returns the control's rectangle, and whether the user asked to reset the field.
    /// A changed value has a brighter label, and one that a parameter drives has a coloured one.
    pub fn row(&mut self, ui: &mut Ui, slot: &FieldRef<'_>, resettable: bool) -> (Rect, bool) {
        let (tint, tooltip) = match self.drivers(&slot.path).join(", ") {
            names if names.is_empty() => {
                (if resettable { color::TEXT } else { color::TEXT_DIM }, slot.field.doc.clone())
            }
            names => (color::HANDLE, format!("{}\nDriven by {names}.", slot.field.doc)),
        };
        let row = Row::tinted(ui, &slot.label, &tooltip, tint);
        let (mut reset, exposable) = (false, self.can_expose(slot) && !self.is_shared(slot));
        let differs = self.differs(slot);
        let track = self.track_for(&slot.path, slot.value).filter(|_| !self.is_shared(slot));
        if let Some(id) = &track {
            self.key_button(ui, row.label.rect, &slot.label, (id, slot.value));
        }
        if resettable || exposable || differs || track.is_some() {
            row.label.context_menu(|ui| {
                if let Some(active) = self.cx.tab.document.selected_index().filter(|_| differs) {
                    let label =
                        format!("Set all to that of {}", self.cx.tab.document.item_name(active));
                    if menu_entry(ui, Some(Icon::Equal), &label, "").clicked() {
                        self.set(slot, slot.value.clone());
                    }
                }
                reset = resettable
                    && menu_entry(ui, Some(Icon::RotateCcw), "Reset to default", "").clicked();
                if let Some(id) = &track {
                    self.key_menu(ui, id, slot.value);
                }
                if exposable {
                    self.expose_menu(ui, slot);
                }
            });
        }
        if resettable && ui.rect_contains_pointer(row.label.rect) {
            let button = split_right(row.label.rect, size::ROW).1.translate(egui::vec2(-2.0, 0.0));
            ui.painter().rect_filled(button, size::RADIUS, color::CONTROL);
            reset |= IconButton::new(Icon::RotateCcw, "Reset to default").at(ui, button).clicked();
        }
        (row.field, reset)
    }

    /// The control in `rect`. Records, lists and open editors add rows below it.
    pub fn control(&mut self, ui: &mut Ui, rect: Rect, slot: &FieldRef<'_>) {
        if self.shared_numbers(ui, rect, slot) {
            return;
        }
        if !self.is_mixed(slot) {
            return self.control_for_kind(ui, rect, slot);
        }
        // A text box starts empty, so that typing the active item's own text counts as a change.
        let empty = Value::Text(String::new());
        let value = if *slot.kind == Kind::Text { &empty } else { slot.value };
        self.control_for_kind(ui, rect, &FieldRef { value, ..slot.clone() });
        mark_mixed(ui, rect, slot);
    }

    fn control_for_kind(&mut self, ui: &mut Ui, rect: Rect, slot: &FieldRef<'_>) {
        let name = slot.label.as_str();
        let edited = match (slot.kind, slot.value) {
            (Kind::Optional(inner), value)
                if !matches!(**inner, Kind::File(_))
                    && (self.guessed.is_none() || *value == Value::Absent) =>
            {
                self.optional(ui, rect, slot, inner)
            }
            (Kind::Optional(inner), _) => {
                return self.control(ui, rect, &FieldRef { kind: inner, ..slot.clone() });
            }
            (Kind::File(kind), _) => return self.file(ui, rect, slot, *kind),
            (kind, _) if kind.is::<Texture>() => {
                return self.file(ui, rect, slot, FileKind::Texture);
            }
            (kind, Value::Record(record)) if kind.is::<Material>() => {
                return self.material(ui, rect, slot, record);
            }
            (Kind::List(kind), Value::List(entries)) => {
                return self.list(ui, rect, slot, kind, entries);
            }
            (Kind::Map(kind), Value::Map(entries)) => {
                return self.map(ui, rect, slot, kind, entries);
            }
            (_, Value::Text(current))
                if matches!(
                    slot.field.hints.widget,
                    Widget::ActorName | Widget::Clip | Widget::Node
                ) =>
            {
                self.actor_part(ui, rect, slot, current)
            }
            (Kind::Named(names), Value::Text(current)) => {
                one_of(ui, rect, name, current, || names.clone()).map(Value::Text)
            }
            (_, Value::Text(current))
                if let Some(names) =
                    self.guessed.as_ref().and_then(|it| it.choices(&slot.path)) =>
            {
                one_of(ui, rect, name, current, || names).map(Value::Text)
            }
            (Kind::EmitterName, Value::Text(current)) => {
                let document = &self.cx.tab.document;
                let items = 0..document.emitters().len() + document.fluids().len();
                let all = || items.map(|index| document.item_name(index).to_owned()).collect();
                let is_any = slot.path.first() == Some(&"bake".into());
                let names = || if is_any { all() } else { self.other_emitters() };
                one_of(ui, rect, name, current, names).map(Value::Text)
            }
            (Kind::FluidName, Value::Text(current)) => {
                let names =
                    || self.cx.tab.document.fluids().iter().map(|it| it.name.clone()).collect();
                one_of(ui, rect, name, current, names).map(Value::Text)
            }
            (_, Value::Flag(on)) => {
                checkbox(ui, rect, name, &mut { *on }).then_some(Value::Flag(!on))
            }
            (_, &Value::Number(mut number)) => {
                slot.number(name).show(ui, rect, &mut number).then_some(Value::Number(number))
            }
            (_, Value::Numbers(numbers)) => {
                super::numbers::tuple(ui, rect, slot, numbers.clone()).map(Value::Numbers)
            }
            (_, Value::Text(text)) => TextBox::new(ui.make_persistent_id(name), name)
                .show(ui, rect, text)
                .map(Value::Text),
            (_, Value::Record(record)) => self.record(ui, rect, slot, record),
            (_, Value::Absent | Value::List(_) | Value::Map(_)) => None,
        };
        if let Some(value) = edited {
            self.set(slot, value);
        }
    }

    fn record(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        slot: &FieldRef<'_>,
        record: &Record,
    ) -> Option<Value> {
        let name = slot.label.as_str();
        if record.kind == Curve::record_kind() {
            let mut curve = Curve::from_value(slot.value)?;
            let (picture, scale) = split_right(rect, 58.0);
            let clicked =
                widgets::curve::thumbnail(ui, picture.with_max_x(scale.left() - 3.0), name, &curve)
                    .clicked();
            let scaled = Number::new(&format!("{name} multiplier")).unit("×").show(
                ui,
                scale,
                &mut curve.scale,
            );
            let shaped = foldout(ui, clicked, |ui| widgets::curve::editor(ui, name, &mut curve));
            return (scaled || shaped).then(|| curve.to_value());
        }
        if record.kind == Gradient::record_kind() {
            let mut gradient = Gradient::from_value(slot.value)?;
            let clicked = widgets::gradient::thumbnail(ui, rect, name, &gradient).clicked();
            return foldout(ui, clicked, |ui| widgets::gradient::editor(ui, name, &mut gradient))
                .then(|| gradient.to_value());
        }
        let chosen = match slot.kind {
            Kind::Choice(choice) => self.variant(ui, rect, name, choice, record),
            _ => None,
        };
        if !record.values.is_empty() {
            indented(ui, |ui| self.fields(ui, record, &slot.path));
        }
        chosen
    }

    fn optional(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        slot: &FieldRef<'_>,
        inner: &Kind,
    ) -> Option<Value> {
        let mut on = *slot.value != Value::Absent;
        let rest = rect.with_min_x((rect.left() + size::ROW).min(rect.right()));
        let switched = checkbox(ui, rect, &format!("Set {}", slot.label.to_lowercase()), &mut on);
        if *slot.value == Value::Absent {
            paint_text(ui, rest, &title(slot.absent_label), theme::body(), color::TEXT_FAINT);
        } else {
            self.control(ui, rest, &FieldRef { kind: inner, ..slot.clone() });
        }
        switched.then(|| match (on, inner) {
            (false, _) => Value::Absent,
            // Zero would make a duration or a period look broken.
            (_, Kind::Number | Kind::Integer) => {
                let usual = f64::from(*inner == Kind::Number);
                let start = slot.field.hints.starts_at.unwrap_or(usual);
                Value::Number(start.clamp(*slot.field.limits.start(), *slot.field.limits.end()))
            }
            (_, Kind::Ranged) => Value::Numbers(vec![slot.field.hints.starts_at.unwrap_or(0.0); 2]),
            _ if inner.is::<Attach>() => self.fresh_attachment(),
            _ => {
                self.first_actor_part(slot.field, &slot.path).unwrap_or_else(|| inner.fresh_value())
            }
        })
    }
}

/// An editor under this row, which a click opens and scrolls to, or closes. Returns whether its value changed.
fn foldout(ui: &mut Ui, clicked: bool, editor: impl FnOnce(&mut Ui) -> bool) -> bool {
    let id = ui.make_persistent_id("open");
    let open = ui.data_mut(|data| {
        let open = data.get_temp_mut_or(id, false);
        *open ^= clicked;
        *open
    });
    let changed = open && editor(ui);
    if open && clicked {
        ui.scroll_to_rect_animation(ui.min_rect(), None, ScrollAnimation::none());
    }
    changed
}

pub fn indented(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    let shown = egui::Frame::NONE
        .inner_margin(egui::Margin { left: 12, ..egui::Margin::ZERO })
        .show(ui, rows);
    let rect = shown.response.rect;
    ui.painter().vline(rect.left() + 2.5, rect.y_range(), (1.0, color::BORDER));
}

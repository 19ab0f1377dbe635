//! The timing, rates and bursts of the selected instances' emitters. An edit here makes a tweak.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mote_effect::{
    Described, Effect, Emission, Emitter, EmitterName, Field, FieldPath, Instance, Kind, Tweak,
    Value, value_to_ron,
};

use super::field_ref::FieldRef;
use super::form::Form;
use super::lists::card;
use super::overrides::{RowChange, mark_difference};
use crate::document::Edit;
use crate::theme::{self, color, size};
use crate::widgets::{
    IconButton, compact, counted, heading, paint_icon, paint_text, split_right, title,
};

/// An effect with no more emitters than this starts with all of them unfolded.
const FEW_EMITTERS: usize = 2;

/// The selected instances of one effect, the active one first.
struct Copies<'a> {
    effect: &'a Effect,
    instances: Vec<(usize, &'a Instance)>,
    /// The effect with each distinct list of tweaks applied.
    variants: Vec<std::borrow::Cow<'a, Effect>>,
    /// For each instance, its entry in `variants`.
    variant_of: Vec<usize>,
}

/// A field of an emitter that has a row.
struct TweakRow {
    heading: Option<String>,
    field: &'static Field,
    /// From the emitter to the record that holds the field.
    parent: FieldPath,
}

impl TweakRow {
    fn path(&self) -> FieldPath {
        self.parent.then(self.field.name.as_str())
    }
}

impl Form<'_> {
    pub fn tweaks(&self, ui: &mut Ui) {
        let (document, loaded) = (&self.cx.tab.document, &self.cx.tab.loaded);
        let Some((index, active)) = document.selected_instance() else { return };
        let Some(prepared) = loaded.bundle.effects.get(&*active.effect) else { return };
        let instances = document.selected_instances().filter(|(_, it)| it.effect == active.effect);
        let copies = Copies::new(&prepared.effect, instances.collect());
        if copies.instances.len() < document.selection().len() {
            let count = counted(copies.instances.len() as u64, "instance");
            ui.weak(format!("For the {count} of {}.", crate::paths::stem_of(&active.effect)));
        }
        for (entry, tweak) in active.tweaks.iter().enumerate() {
            let problem = prepared.effect.check_tweak(tweak, &prepared.resources).err();
            if (problem.is_some() || !has_row(&prepared.effect, tweak))
                && ui
                    .push_id(entry, |ui| other_tweak(ui, tweak, problem.map(|it| it.problem)))
                    .inner
            {
                let order = (0..active.tweaks.len()).filter(|&other| other != entry).collect();
                let path = document.item_path(index).then("tweaks");
                self.cx.edit("Remove Tweak", Edit::Rearrange { path, order });
            }
        }
        for (emitter, own) in prepared.effect.emitters.iter().enumerate() {
            ui.push_id((&*active.effect, &own.name), |ui| {
                // A folded card is only its header, with no gap for rows under it.
                let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
                card(ui, |ui, header| {
                    ui.spacing_mut().item_spacing.y = gap;
                    self.emitter_card(ui, header, &copies, emitter);
                });
            });
        }
        if copies.instances.iter().any(|(_, it)| !it.tweaks.is_empty()) {
            let icon = egui::RichText::new(Icon::RotateCcw.unicode()).font(theme::icon(13.0));
            if ui.button((icon, "Revert all tweaks")).accessible_name("Revert all tweaks").clicked()
            {
                let indices = copies.instances.iter().map(|(index, _)| *index);
                let edit = document.set_each(indices, "tweaks", &Vec::<Tweak>::new());
                self.cx.edit("Revert Tweaks", edit);
            }
        }
    }

    fn emitter_card(&self, ui: &mut Ui, header: Rect, copies: &Copies<'_>, emitter: usize) {
        let own = &copies.effect.emitters[emitter];
        let tweaked = || copies.variants.iter().map(|it| &it.emitters[emitter]);
        let differs = tweaked().any(|it| it != own);
        let starts_open = differs || copies.effect.emitters.len() <= FEW_EMITTERS;
        if !card_header(ui, header, &copies.variants[0].emitters[emitter], differs, starts_open) {
            return;
        }
        let (tree, trees) = (own.to_value(), Vec::from_iter(tweaked().map(Emitter::to_value)));
        for row in rows_of(own) {
            row.heading.iter().for_each(|text| heading(ui, text));
            let path = row.path();
            let Some(own_value) = tree.get(&path) else { continue };
            let values =
                copies.variant_of.iter().map(|&it| trees[it].get(&path).unwrap_or(own_value));
            let values: Vec<_> = values.cloned().collect();
            let is_set = |it: &Instance| it.tweaks.iter().any(|it| is_of(it, &own.name, &path));
            let differs = values.iter().any(|value| value != own_value)
                || copies.instances.iter().any(|(_, it)| is_set(it));
            let values = (copies.instances.iter().map(|(index, _)| *index).collect(), values);
            let slot = FieldRef::of(row.field, own_value, &row.parent);
            let change =
                ui.push_id(&path, |ui| self.instance_row(ui, &slot, values, differs)).inner;
            let (label, values) = match change {
                None => continue,
                Some(RowChange::Set(values)) => (slot.label.clone(), values),
                Some(RowChange::Revert) => {
                    let all = (0..copies.instances.len()).map(|it| (it, own_value.clone()));
                    (format!("Revert {}", slot.label), all.collect())
                }
            };
            let lists = values.into_iter().map(|(target, value)| {
                let (index, instance) = copies.instances[target];
                let tweaks = with_tweak(copies.effect, &instance.tweaks, emitter, &path, value);
                (self.cx.tab.document.item_path(index).then("tweaks"), tweaks.to_value())
            });
            self.cx.edit(&label, Edit::SetAll(lists.collect()));
        }
    }
}

impl<'a> Copies<'a> {
    fn new(effect: &'a Effect, instances: Vec<(usize, &'a Instance)>) -> Self {
        let mut lists = Vec::<&[Tweak]>::new();
        let variant_of = instances.iter().map(|(_, instance)| {
            lists.iter().position(|list| *list == instance.tweaks).unwrap_or_else(|| {
                lists.push(&instance.tweaks);
                lists.len() - 1
            })
        });
        let variant_of = variant_of.collect();
        let variants = lists.into_iter().map(|list| effect.tweaked(list, &())).collect();
        Self { effect, instances, variants, variant_of }
    }
}

/// The emitter's timing, then the numbers of each of its emissions.
fn rows_of(emitter: &Emitter) -> Vec<TweakRow> {
    let timing = Emitter::record_kind().fields.iter();
    let timing = timing.filter(|field| field.hints.designer || field.name == "lifetime");
    let mut rows: Vec<_> = timing
        .map(|field| TweakRow { heading: None, field, parent: FieldPath::default() })
        .collect();
    for (entry, emission) in emitter.emission.iter().enumerate() {
        let Value::Record(record) = emission.to_value() else { continue };
        let mut heading = Some(match emission {
            Emission::OnTrigger { name, .. } => format!("On trigger “{name}”"),
            _ => title(record.kind.name),
        });
        // A steady stream's period only times its curve, which has no row here.
        let is_idle = |field: &Field| {
            field.name == "period"
                && matches!(emission, Emission::Continuous { over_time, .. } if *over_time == Default::default())
        };
        let is_number = |field: &Field| {
            matches!(field.kind, Kind::Number | Kind::Integer) || field.kind.is::<Option<f64>>()
        };
        for field in record.kind.fields.iter().filter(|it| is_number(it) && !is_idle(it)) {
            let parent = FieldPath::default().then("emission").then(entry);
            rows.push(TweakRow { heading: heading.take(), field, parent });
        }
    }
    rows
}

/// Whether the tweak names this emitter, and this field or one of its components.
fn is_of(tweak: &Tweak, emitter: &str, path: &FieldPath) -> bool {
    tweak.emitter.0 == emitter
        && tweak.field.parse::<FieldPath>().is_ok_and(|it| it.starts_with(path))
}

fn has_row(effect: &Effect, tweak: &Tweak) -> bool {
    let emitter = effect.emitter_named(&tweak.emitter.0).map(|index| &effect.emitters[index]);
    emitter.is_some_and(|it| rows_of(it).iter().any(|row| is_of(tweak, &it.name, &row.path())))
}

/// `tweaks`, changed to give the field `value`. Where it has that anyway, it is left without a tweak.
fn with_tweak(
    effect: &Effect,
    tweaks: &[Tweak],
    emitter: usize,
    path: &FieldPath,
    value: Value,
) -> Vec<Tweak> {
    let name = &effect.emitters[emitter].name;
    // A tweak of every emitter would win over this one if it came later.
    let has_general = tweaks.iter().any(|it| it.emitter.0.is_empty());
    let place = tweaks.iter().position(|it| is_of(it, name, path)).filter(|_| !has_general);
    let mut tweaks: Vec<_> = tweaks.iter().filter(|it| !is_of(it, name, path)).cloned().collect();
    let general = if has_general { &tweaks[..] } else { &[] };
    if effect.tweaked(general, &()).emitters[emitter].to_value().get(path) != Some(&value) {
        let value = match value {
            Value::Absent => None,
            // The only tuples that have rows are ranges, which are written as one number where they can be.
            Value::Numbers(ends) if ends.len() == 2 && ends[0] == ends[1] => {
                Some(Value::Number(ends[0]))
            }
            value => Some(value),
        };
        let tweak = Tweak { emitter: EmitterName(name.clone()), field: path.to_string(), value };
        tweaks.insert(place.unwrap_or(tweaks.len()), tweak);
    }
    tweaks
}

/// The emitter's name and how much it emits. A click folds the card. Returns whether it is open.
fn card_header(ui: &Ui, rect: Rect, emitter: &Emitter, differs: bool, starts_open: bool) -> bool {
    let id = ui.make_persistent_id("unfolded");
    let header = ui.interact(rect, id, Sense::CLICK);
    // `clicked` locks the context, so it cannot be called inside `data_mut`.
    let clicked = header.clicked();
    let open = ui.data_mut(|data| {
        let open = data.get_temp_mut_or(id, starts_open);
        *open ^= clicked;
        *open
    });
    let name = format!("Tweaks of {}", emitter.name);
    header.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, &name));
    let arrow = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    let arrow_tint = if header.hovered() { color::TEXT } else { color::TEXT_FAINT };
    paint_icon(ui, rect.left_center() + vec2(9.0, 0.0), arrow, 12.0, arrow_tint);
    let (end, amounts) = (rect.right_center() - vec2(size::GAP, 0.0), amounts(emitter));
    let summary =
        ui.painter().text(end, Align2::RIGHT_CENTER, amounts, theme::small(), color::TEXT_FAINT);
    let text =
        Rect::from_x_y_ranges(rect.left() + 21.0..=summary.left() - size::GAP, rect.y_range());
    let tint = if differs { color::HANDLE } else { color::TEXT };
    paint_text(ui, text, &emitter.name, theme::body(), tint);
    open
}

/// How much the emitter's first emission makes, in a few words.
fn amounts(emitter: &Emitter) -> String {
    match emitter.emission.first() {
        _ if !emitter.enabled => "off".to_owned(),
        Some(Emission::Continuous { rate, .. } | Emission::AlongPath { rate, .. }) => {
            format!("{} /s", compact(*rate))
        }
        Some(Emission::Burst { count, .. } | Emission::OnTrigger { count, .. }) => {
            format!("burst of {count}")
        }
        Some(Emission::OnDeath { count, .. } | Emission::OnHit { count, .. }) => {
            format!("{count} each")
        }
        Some(Emission::Distance { spacing }) => format!("every {} m", compact(*spacing)),
        None => String::new(),
    }
}

/// A tweak that has no row of its own, or that no longer fits. Returns whether it is to be removed.
fn other_tweak(ui: &mut Ui, tweak: &Tweak, problem: Option<String>) -> bool {
    let emitter = if tweak.emitter.0.is_empty() { "every emitter" } else { &tweak.emitter.0 };
    let name = format!("{emitter} › {}", tweak.field);
    let value = value_to_ron(&<Option<Value>>::kind(), &tweak.value.to_value());
    let mut removed = false;
    card(ui, |ui, header| {
        let (text, button) = split_right(header.with_min_x(header.left() + 6.0), size::ROW);
        let tint = if problem.is_some() { color::WARNING } else { color::HANDLE };
        paint_text(ui, text, &format!("{name} = {value}"), theme::body(), tint);
        removed = IconButton::new(Icon::X, &format!("Remove {name}")).at(ui, button).clicked();
        match problem {
            Some(problem) => drop(ui.colored_label(color::TEXT_DIM, format!("Ignored: {problem}"))),
            None => mark_difference(ui, text),
        }
    });
    removed
}

//! A kernel in the inspector: its file, its state and its uniforms.

use egui::{Id, Popup, Rect, Response, RichText, Ui};
use lucide_icons::Icon;
use mote_effect::{Described, Field, FieldPath, FileKind, Kernel, KernelFile, Value};
use mote_kernel::{KernelKind, KernelPath, Language, Values};

use super::field_ref::FieldRef;
use super::form::Form;
use crate::action::Action;
use crate::document::Edit;
use crate::layout::Panel;
use crate::library::Asset;
use crate::panels::assets::dropped;
use crate::paths::stem_of;
use crate::theme::{self, color, size};
use crate::widgets::{IconButton, Row, dropdown, menu_entry, or_none, paint_text, split_right};

impl Form<'_> {
    pub fn add_kernel_menu(&mut self, ui: &Ui, button: &Response) -> Option<Value> {
        let shown = Popup::menu(button).gap(2.0).show(|ui| {
            ui.set_min_width(button.rect.width() - 14.0);
            let area = egui::ScrollArea::vertical().max_height(360.0).min_scrolled_height(360.0);
            area.show(ui, |ui| self.kernel_entries(ui, KernelKind::Hook, "")).inner
        });
        let name = shown.and_then(|it| it.inner).or(self.dropped_kernel(
            ui,
            button.rect,
            KernelKind::Hook,
        ))?;
        Some(Kernel { file: KernelFile(name), ..Kernel::default() }.to_value())
    }

    /// The name of a kernel of this kind that has just been dropped on `rect`.
    pub fn dropped_kernel(&self, ui: &Ui, rect: Rect, kind: KernelKind) -> Option<String> {
        let fits = |asset: &Asset| {
            let Some(file) = asset.path().filter(|_| asset.kind == Some(FileKind::Kernel)) else {
                return false;
            };
            // Finding the kind reads the file, so it is done once for each drag.
            let (id, pressed) =
                (Id::unique("dragged kernel"), ui.input(|it| it.pointer.press_start_time()));
            let known = ui.data(|data| data.get_temp::<(Option<f64>, Option<KernelKind>)>(id));
            let known = known.filter(|it| it.0 == pressed || pressed.is_none()).map(|it| it.1);
            let own = known.unwrap_or_else(|| {
                KernelPath::Disk(file.to_owned()).kind(&self.cx.tab.loaded.search)
            });
            ui.data_mut(|data| data.insert_temp(id, (pressed, own)));
            own == Some(kind)
        };
        Some(self.cx.tab.kernel_name(dropped(ui, rect, fits)?.path()?))
    }

    /// A menu entry for each kernel of a kind. Returns the one that was picked.
    pub fn listed_kernels(
        &mut self,
        ui: &mut Ui,
        kind: KernelKind,
        current: &str,
    ) -> Option<String> {
        let mut chosen = None;
        for listed in
            self.cx.tab.loaded.available.kernels.iter().filter(|listed| listed.kind == kind)
        {
            let icon = if listed.name == current { Icon::Check } else { Icon::FileCode };
            let note = if listed.file.on_disk().is_some() { "" } else { "built in" };
            let mut entry = menu_entry(ui, Some(icon), &listed.name, note);
            if !listed.description.is_empty() {
                entry = entry.on_hover_text(&listed.description);
            }
            if entry.clicked() && listed.name != current {
                chosen = Some(listed.name.clone());
            }
        }
        chosen
    }

    fn kernel_entries(&mut self, ui: &mut Ui, kind: KernelKind, current: &str) -> Option<String> {
        let chosen = self.listed_kernels(ui, kind, current);
        ui.separator();
        for (label, language) in
            [("New WGSL Kernel…", Language::Wgsl), ("New HLSL Kernel…", Language::Hlsl)]
        {
            if menu_entry(ui, Some(Icon::Plus), label, "").clicked() {
                self.cx.send(Action::NewKernel(language, kind));
            }
        }
        chosen
    }

    /// A hook kernel's card.
    pub fn kernel(
        &mut self,
        ui: &mut Ui,
        header: Rect,
        label: &str,
        kernel: &Kernel,
        path: &FieldPath,
    ) {
        if let Some(file) = self.kernel_file(ui, header, label, KernelKind::Hook, &kernel.file) {
            // The same kernel in the other language keeps its tuning.
            let is_port = stem_of(&file) == stem_of(&kernel.file);
            let base = if is_port { kernel.clone() } else { Kernel::default() };
            let chosen = Kernel { file: KernelFile(file), ..base };
            self.edit("Kernel", Edit::set(path.clone(), &chosen));
        }
        self.kernel_state(ui, &kernel.file);
        let Some(compiled) = self.compiled(&kernel.file) else { return };
        self.uniforms(
            ui,
            &compiled.fields().collect::<Vec<_>>(),
            &kernel.values,
            &path.then("values"),
        );
    }

    pub fn compiled(&self, name: &str) -> Option<std::sync::Arc<mote_kernel::Kernel>> {
        self.cx.tab.loaded.kernel(name).cloned()
    }

    /// The dropdown of kernels, and a button that opens the chosen one. Returns a newly picked kernel.
    pub fn kernel_file(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        label: &str,
        kind: KernelKind,
        name: &str,
    ) -> Option<String> {
        let rect = self.edit_button(ui, rect, name);
        let mut chosen = None;
        let shown = or_none(name);
        let response =
            dropdown(ui, rect, label, shown, |ui| chosen = self.kernel_entries(ui, kind, name));
        if let Some(kernel) = self.compiled(name).filter(|kernel| !kernel.description().is_empty())
        {
            response.on_hover_text(kernel.description());
        }
        chosen.or(self.dropped_kernel(ui, rect, kind).filter(|it| it != name))
    }

    /// The button that opens a kernel, if it is a file on disk. Returns the rest of `rect`.
    pub fn edit_button(&self, ui: &mut Ui, rect: Rect, name: &str) -> Rect {
        let file = self.cx.tab.loaded.kernels.get(name).and_then(|loaded| loaded.path.clone());
        let (rect, button) = split_right(rect, if file.is_some() { size::ROW + 3.0 } else { 0.0 });
        if let Some(file) = file
            && IconButton::new(Icon::Pencil, &format!("Edit {name}"))
                .at(ui, split_right(button, size::ROW).1)
                .clicked()
        {
            self.cx.send(Action::OpenExternally(file));
        }
        rect
    }

    /// A line for a kernel that is not running as its file reads.
    pub fn kernel_state(&mut self, ui: &mut Ui, name: &str) {
        let Some(loaded) = self.cx.tab.loaded.kernels.get(name) else { return };
        let held =
            loaded.path.as_ref().filter(|path| self.cx.preferences.held_kernels.contains(*path));
        let problems = Action::ShowPanel(Panel::Problems);
        let (tint, text, action) = match held {
            Some(path) => {
                (color::WARNING, "Held back. Click to run it.", Action::ReleaseKernel(path.clone()))
            }
            None if loaded.stale => {
                (color::WARNING, "Stale: the last good version is running.", problems)
            }
            None if loaded.kernel.is_none() => {
                (color::ERROR, "Not running: the file is missing or broken.", problems)
            }
            None => return,
        };
        let icon = RichText::new(Icon::TriangleAlert.unicode()).font(theme::icon(12.0)).color(tint);
        let button = egui::Button::new((icon, RichText::new(text).color(tint)))
            .fill(tint.gamma_multiply(0.12))
            .wrap();
        if ui
            .add(button.min_size(egui::vec2(ui.available_width().max(0.0), size::ROW)))
            .accessible_name(text)
            .clicked()
        {
            self.cx.send(action);
        }
    }

    /// A row for each uniform. One that the effect leaves out shows the kernel's default.
    pub fn uniforms(&mut self, ui: &mut Ui, fields: &[&Field], values: &Values, path: &FieldPath) {
        for field in fields {
            let stored = values.get(&field.name);
            let value = stored
                .filter(|value| mote_effect::check_field(field, value).is_ok())
                .unwrap_or(&field.default);
            let slot = FieldRef::of(field, value, path);
            ui.push_id(&field.name, |ui| {
                let (rect, reset) = self.row(ui, &slot, stored.is_some());
                if reset {
                    self.set(&slot, Value::Absent);
                }
                self.control(ui, rect, &slot);
            });
        }
        // A value outlives its uniform, so that renaming one back and forth in the kernel loses nothing.
        for name in values.keys().filter(|name| fields.iter().all(|field| field.name != **name)) {
            let rect = Row::tinted(
                ui,
                name,
                "Nothing reads a value of this name any more.",
                color::WARNING,
            )
            .field;
            let (text, button) = split_right(rect, size::ROW);
            paint_text(ui, text, "Unused", theme::body(), color::TEXT_FAINT);
            if IconButton::new(Icon::X, &format!("Remove {name}")).at(ui, button).clicked() {
                self.cx.edit(
                    &format!("Remove {name}"),
                    Edit::Set { path: path.then(name.as_str()), value: Value::Absent },
                );
            }
        }
    }
}

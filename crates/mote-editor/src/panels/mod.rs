//! The docked panels and the bars. Each reads a `PanelContext`, and changes nothing but by sending actions.

pub mod assets;
pub mod bars;
mod command_widgets;
mod export;
mod inspector;
mod kernel_textures;
mod library;
mod outliner;
mod particles;
pub mod problems;
mod selecting;
mod stage;
mod statistics;
pub mod tab_bar;
mod timeline;
mod viewport;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, Id, Ui, WidgetText};
use egui_dock::{DockArea, Node, TabViewer};

use crate::context::PanelContext;
use crate::layout::{Layout, Panel};
use crate::theme::{self, color};

pub fn show(ui: &mut Ui, layout: &mut Layout, cx: &PanelContext<'_>) {
    egui::CentralPanel::no_frame().frame(egui::Frame::NONE.fill(color::CHROME)).show(ui, |ui| {
        if ui.available_size().min_elem() < 1.0 {
            return;
        }
        // A small window squeezes the dock's splits, and they would stay so when it grew again.
        let by_hand = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let kept: Vec<_> = shares(layout).map(|share| *share).filter(|_| !by_hand).collect();
        DockArea::new(layout)
            .style(theme::dock_style(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut Panels(cx));
        shares(layout).zip(kept).for_each(|(share, kept)| *share = kept);
    });
    assets::show_dragged(ui, cx);
}

fn shares(layout: &mut Layout) -> impl Iterator<Item = &mut f32> {
    layout.iter_all_nodes_mut().filter_map(|(_, node)| match node {
        Node::Vertical(split) | Node::Horizontal(split) => Some(&mut split.fraction),
        _ => None,
    })
}

struct Panels<'a>(&'a PanelContext<'a>);

impl TabViewer for Panels<'_> {
    type Tab = Panel;

    fn id(&mut self, panel: &mut Panel) -> Id {
        Id::unique(*panel)
    }

    fn title(&mut self, panel: &mut Panel) -> WidgetText {
        let format = |font_id, color| TextFormat {
            font_id,
            color,
            valign: Align::Center,
            ..TextFormat::default()
        };
        let mut title = LayoutJob::default();
        title.append(
            &panel.icon().unicode().to_string(),
            2.0,
            format(theme::icon(12.0), color::TEXT_FAINT),
        );
        title.append(panel.title(), 6.0, format(theme::body(), Color32::PLACEHOLDER));
        let problems = self.0.tab.problems().count();
        if *panel == Panel::Problems && problems > 0 {
            let tint = if self.0.tab.problems().any(|it| it.is_error()) {
                color::ERROR
            } else {
                color::WARNING
            };
            title.append(&problems.to_string(), 6.0, format(theme::strong(), tint));
        }
        title.into()
    }

    fn on_tab_button(&mut self, panel: &mut Panel, response: &egui::Response) {
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Tab, true, panel.title()));
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        let show = match panel {
            Panel::Viewport => viewport::show,
            Panel::Outliner => outliner::show,
            Panel::Particles => particles::show,
            Panel::Inspector => inspector::show,
            Panel::Timeline => timeline::show,
            Panel::Problems => problems::show,
            Panel::Statistics => statistics::show,
            Panel::Library => library::show,
            Panel::Export => export::show,
            Panel::Stage => stage::show,
        };
        show(ui, self.0);
    }

    fn is_closeable(&self, panel: &Panel) -> bool {
        *panel != Panel::Viewport
    }

    fn allowed_in_windows(&self, _: &mut Panel) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false; 2]
    }
}

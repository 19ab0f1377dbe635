//! The bars along the top and the foot of the window.

use std::time::Instant;

use egui::{Align, Frame, Layout, Margin, Response, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::command_widgets::{command_button, menu};
use crate::action::Action;
use crate::command::Command::{self, *};
use crate::context::PanelContext;
use crate::layout::Panel;
use crate::library::AssetSource;
use crate::paths::name_of;
use crate::playback::{MAX_TIME, SPEEDS};
use crate::theme::{self, color, size};
use crate::widgets::{Number, counted, menu_entry, snapped};

const TRANSPORT_WIDTH: f32 = 316.0;

pub fn menu_bar(ui: &mut Ui, cx: &PanelContext<'_>) {
    let frame = Frame::NONE.fill(color::CHROME).inner_margin(Margin::symmetric(10, 6));
    egui::Panel::top("menu bar").frame(frame).show_separator_line(false).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.set_height(size::HEADER);
            ui.spacing_mut().button_padding.x = size::PADDING;
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.label(
                RichText::new(Icon::Sparkle.unicode()).font(theme::icon(17.0)).color(color::ACCENT),
            );
            ui.add_space(size::GAP);
            menus(ui, cx);
            let centered = ui.max_rect().center().x - TRANSPORT_WIDTH / 2.0;
            ui.add_space((centered - ui.cursor().left()).max(size::PADDING));
            transport(ui, cx);
            if ui.available_width() > 250.0 {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    for command in [Palette, Redo, Undo] {
                        command_button(ui, cx, command);
                    }
                    ui.add_space(size::PADDING);
                    roles(ui, cx);
                });
            }
        });
    });
}

fn menus(ui: &mut Ui, cx: &PanelContext<'_>) {
    ui.menu_button("File", |ui| {
        menu(ui, cx, &[&[New, NewScene, Open, OpenPath, OpenProject]]);
        ui.add_enabled_ui(!cx.preferences.recent.is_empty(), |ui| {
            let entry = menu_entry(ui, Some(Icon::History), "Open Recent", "›");
            egui::containers::menu::SubMenu::new().show(ui, &entry, |ui| {
                for path in &cx.preferences.recent {
                    let folder = path.parent().map(name_of).unwrap_or_default();
                    if menu_entry(ui, Some(Icon::File), &name_of(path), &folder)
                        .on_hover_text(path.display().to_string())
                        .clicked()
                    {
                        cx.send(Action::Open(AssetSource::File(path.clone())));
                    }
                }
            });
        });
        menu(
            ui,
            cx,
            &[
                &[],
                &[Save, SaveAs, SaveToPath, SaveAll, RenameFile, RestoreBackup, ExportFlipbook],
                &[NewWgslKernel, NewHlslKernel, NewWgslMaterial, NewHlslMaterial],
                &[CloseTab, Quit],
            ],
        );
    });
    ui.menu_button("Edit", |ui| {
        menu(
            ui,
            cx,
            &[
                &[Undo, Redo],
                &[Cut, Copy, Paste],
                &[cx.add_command(), AddSprite, AddMesh, AddDecal, AddBeam, AddPath],
                &[AddSmoke, AddFire, AddFireball, AddFog],
                &[Duplicate, Rename, Delete],
                &[MoveUp, MoveDown],
                &[EditInPlace],
            ],
        );
    });
    ui.menu_button("Select", |ui| {
        menu(ui, cx, &[&[SelectAll, SelectNone, InvertSelection, SelectSameEffect, BoxSelect]]);
        if cx.tab.document.scene().is_some() {
            let arranging = [Group, Ungroup, DropToLevel];
            menu(ui, cx, &[&[], &arranging, &[Hide, HideOthers, ShowAll], &[Lock, UnlockAll]]);
        }
    });
    ui.menu_button("View", |ui| {
        let views = [Command::Frame, ViewFront, ViewSide, ViewTop, ViewDefault];
        menu(
            ui,
            cx,
            &[
                &[MoveTool, RotateTool, ScaleTool, OwnPivots, Snap],
                &[Gizmos, Colliders, Grid, Overdraw, Wireframe, Slices],
                &[Mute, Solo],
                &views,
            ],
        );
    });
    ui.menu_button("Playback", |ui| {
        let looping = [Loop, LoopFromHere, LoopToHere, ClearLoopRange];
        let keys = [AddKeyframe, PreviousKeyframe, NextKeyframe];
        let triggers = [Fire, FireByClick, KeepTriggers, ClearTriggers];
        menu(
            ui,
            cx,
            &[
                &[PlayPause, Restart, StepBack, StepForward],
                &[Slower, Faster],
                &looping,
                &keys,
                &triggers,
            ],
        );
    });
    ui.menu_button("Window", |ui| {
        menu(ui, cx, &[&[Palette, DesignerView], &[NextTab, PreviousTab], &[]]);
        for panel in Panel::ALL {
            if menu_entry(ui, Some(panel.icon()), panel.title(), "").clicked() {
                cx.send(Action::ShowPanel(panel));
            }
        }
        menu(ui, cx, &[&[], &[ResetLayout]]);
    });
}

/// The switch between the two users' views. It is laid out from the right.
fn roles(ui: &mut Ui, cx: &PanelContext<'_>) {
    Frame::NONE.fill(color::PANEL).corner_radius(size::PANEL_RADIUS).inner_margin(2).show(
        ui,
        |ui| {
            for (name, designer) in [("Designer", true), ("Artist", false)] {
                let on = cx.preferences.designer == designer;
                let (fill, tint) = if on {
                    (color::CONTROL_HOVER, color::TEXT)
                } else {
                    (color::PANEL, color::TEXT_FAINT)
                };
                let button = ui.add(egui::Button::new(RichText::new(name).color(tint)).fill(fill));
                if button
                    .on_hover_text(if designer {
                        DesignerView.help()
                    } else {
                        "Show every setting."
                    })
                    .clicked()
                    && !on
                {
                    cx.run(DesignerView);
                }
            }
        },
    );
}

fn transport(ui: &mut Ui, cx: &PanelContext<'_>) {
    for command in [Restart, StepBack, PlayPause, StepForward, Loop] {
        command_button(ui, cx, command);
    }
    ui.add_space(size::PADDING);
    let playback = &cx.tab.playback;
    let mut field = |width, number: Number<'_>, value: &mut f64| {
        let (_, rect) = ui.allocate_space(vec2(width, size::ROW));
        ui.add_space(2.0);
        number.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), rect, value)
    };
    let mut time = snapped(playback.time(), 0.001);
    if field(
        84.0,
        Number { decimals: Some(3), ..Number::new("Time").unit("s").limits(0.0..=MAX_TIME) },
        &mut time,
    ) {
        cx.send(Action::Seek(time));
    }
    let mut speed = playback.speed;
    if field(68.0, Number::new("Playback speed").unit("×").limits(SPEEDS), &mut speed) {
        cx.send(Action::SetSpeed(speed));
    }
}

pub fn status_bar(ui: &mut Ui, cx: &PanelContext<'_>) {
    let frame = Frame::NONE.fill(color::CHROME).inner_margin(Margin::symmetric(10, 1));
    egui::Panel::bottom("status bar").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(theme::small());
            ui.spacing_mut().item_spacing.x = 14.0;
            if problem_count(ui, cx).clicked() {
                cx.send(Action::ShowPanel(Panel::Problems));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let stats = &cx.tab.stats;
                ui.weak(&cx.viewport.adapter);
                if let Some(milliseconds) =
                    stats.frame_milliseconds().filter(|_| cx.tab.playback.playing)
                {
                    ui.weak(format!("{:.0} fps", 1000.0 / milliseconds));
                }
                // The count is stale until the viewport has caught up.
                let state = match cx.tab.playback.reached {
                    _ if cx.viewport.is_building => "Building shaders…".to_owned(),
                    Some(_) if !cx.tab.playback.playing => "Simulating…".to_owned(),
                    _ => counted(stats.alive(), "particle"),
                };
                ui.colored_label(color::TEXT_DIM, state);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| notice(ui, cx));
            });
        });
    });
}

fn problem_count(ui: &mut Ui, cx: &PanelContext<'_>) -> Response {
    let (icon, tint, text) = match cx.tab.problems().count() {
        0 => (Icon::CircleCheck, color::TEXT_FAINT, "No problems".to_owned()),
        count => {
            let tint = if cx.tab.problems().any(|it| it.is_error()) {
                color::ERROR
            } else {
                color::WARNING
            };
            (Icon::TriangleAlert, tint, counted(count as u64, "problem"))
        }
    };
    let label = (
        RichText::new(icon.unicode()).font(theme::icon(12.0)).color(tint),
        RichText::new(&text).color(tint),
    );
    ui.add(egui::Button::new(label).gap(5.0).frame(false)).accessible_name(text)
}

fn notice(ui: &mut Ui, cx: &PanelContext<'_>) {
    let now = Instant::now();
    if let Some(notice) = cx.notice.as_ref().filter(|notice| now < notice.until) {
        let tint = if notice.is_error { color::ERROR } else { color::TEXT_DIM };
        ui.add(egui::Label::new(RichText::new(&notice.text).color(tint)).truncate());
        ui.request_repaint_after(notice.until - now);
    }
}

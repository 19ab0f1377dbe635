//! The bars along the top and the foot of the window.

use std::time::Instant;

use egui::{Align, Frame, Layout, Margin, Response, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use crate::command::Command::{self, *};
use crate::files::name_of;
use crate::layout::Panel;
use crate::library::Origin;
use crate::session::playback::{LATEST, SPEEDS};
use crate::session::{Request, Session};
use crate::theme::{self, color, size};
use crate::widgets::{IconButton, Number, counted, menu_entry, snapped};

const TRANSPORT_WIDTH: f32 = 316.0;

/// The commands of a menu, with a line between each group and the next.
pub fn menu(ui: &mut Ui, session: &mut Session, groups: &[&[Command]]) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let edit = match command {
                Undo => session.document.undo_label(),
                Redo => session.document.redo_label(),
                _ => None,
            };
            let label = edit.map_or_else(
                || command.label().to_owned(),
                |edit| format!("{} {edit}", command.label()),
            );
            let icon =
                if session.is_on(command) == Some(true) { Icon::Check } else { command.icon() };
            let entry =
                |ui: &mut Ui| menu_entry(ui, Some(icon), &label, &command.shortcut_text(ui));
            if ui
                .add_enabled(session.allows(command), entry)
                .on_hover_text(command.help())
                .clicked()
            {
                session.run(command);
            }
        }
    }
}

pub fn command_button(ui: &mut Ui, session: &mut Session, command: Command) {
    let icon =
        if command == PlayPause && session.playback.playing { Icon::Pause } else { command.icon() };
    let button = IconButton::new(icon, command.label());
    let button = match session.is_on(command) {
        Some(on) => button.on(on),
        None => button,
    };
    let response = ui.add_enabled(session.allows(command), button).on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(command.label()).font(theme::strong()));
            ui.weak(command.shortcut_text(ui));
        });
        ui.colored_label(color::TEXT_DIM, command.help());
    });
    if response.clicked() {
        session.run(command);
    }
}

pub fn menu_bar(ui: &mut Ui, session: &mut Session) {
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
            menus(ui, session);
            let centered = ui.max_rect().center().x - TRANSPORT_WIDTH / 2.0;
            ui.add_space((centered - ui.cursor().left()).max(size::PADDING));
            transport(ui, session);
            if ui.available_width() > 250.0 {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    for command in [Palette, Redo, Undo] {
                        command_button(ui, session, command);
                    }
                    ui.add_space(size::PADDING);
                    roles(ui, session);
                    ui.add_space(size::PADDING);
                    let modified = session.document.is_modified();
                    let name = format!(
                        "{}{}",
                        session.document.name(),
                        if modified { "  •  unsaved" } else { "" }
                    );
                    ui.add(egui::Label::new(RichText::new(name).color(color::TEXT_DIM)).truncate());
                });
            }
        });
    });
}

fn menus(ui: &mut Ui, session: &mut Session) {
    ui.menu_button("File", |ui| {
        menu(ui, session, &[&[New, NewScene, Open, OpenPath]]);
        ui.add_enabled_ui(!session.preferences.recent.is_empty(), |ui| {
            let entry = menu_entry(ui, Some(Icon::History), "Open Recent", "›");
            egui::containers::menu::SubMenu::new().show(ui, &entry, |ui| {
                for path in &session.preferences.recent {
                    let folder = path.parent().map(name_of).unwrap_or_default();
                    if menu_entry(ui, Some(Icon::File), &name_of(path), &folder)
                        .on_hover_text(path.display().to_string())
                        .clicked()
                    {
                        session.requests.push(Request::Open(Origin::File(path.clone())));
                    }
                }
            });
        });
        menu(
            ui,
            session,
            &[
                &[],
                &[Save, SaveAs, SaveToPath, RestoreBackup, ExportFlipbook],
                &[NewWgslKernel, NewHlslKernel],
                &[Quit],
            ],
        );
    });
    ui.menu_button("Edit", |ui| {
        menu(
            ui,
            session,
            &[
                &[Undo, Redo],
                &[Cut, Copy, Paste],
                &[session.add_command(), Duplicate, Rename, Delete],
                &[MoveUp, MoveDown],
            ],
        );
    });
    ui.menu_button("View", |ui| {
        let views = [Command::Frame, ViewFront, ViewSide, ViewTop, ViewDefault];
        menu(
            ui,
            session,
            &[
                &[MoveTool, RotateTool, ScaleTool, Snap],
                &[Gizmos, Colliders, Grid, Overdraw, Wireframe],
                &[Mute, Solo],
                &views,
            ],
        );
    });
    ui.menu_button("Playback", |ui| {
        let looping = [Loop, LoopFromHere, LoopToHere, ClearLoopRange];
        menu(
            ui,
            session,
            &[&[PlayPause, Restart, StepBack, StepForward, Fire], &[Slower, Faster], &looping],
        );
    });
    ui.menu_button("Window", |ui| {
        menu(ui, session, &[&[Palette, DesignerView], &[]]);
        for panel in Panel::ALL {
            if menu_entry(ui, Some(panel.icon()), panel.title(), "").clicked() {
                session.requests.push(Request::Show(panel));
            }
        }
        menu(ui, session, &[&[], &[ResetLayout]]);
    });
}

/// The switch between the two users' views. It is laid out from the right.
fn roles(ui: &mut Ui, session: &mut Session) {
    Frame::NONE.fill(color::PANEL).corner_radius(size::PANEL_RADIUS).inner_margin(2).show(
        ui,
        |ui| {
            for (name, designer) in [("Designer", true), ("Artist", false)] {
                let on = session.preferences.designer == designer;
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
                    session.run(DesignerView);
                }
            }
        },
    );
}

fn transport(ui: &mut Ui, session: &mut Session) {
    for command in [Restart, StepBack, PlayPause, StepForward, Loop] {
        command_button(ui, session, command);
    }
    ui.add_space(size::PADDING);
    let playback = &mut session.playback;
    let mut field = |width, number: Number<'_>, value: &mut f64| {
        let (_, rect) = ui.allocate_space(vec2(width, size::ROW));
        ui.add_space(2.0);
        number.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), rect, value)
    };
    let mut time = snapped(playback.time(), 0.001);
    if field(
        84.0,
        Number { decimals: Some(3), ..Number::new("Time").unit("s").limits(0.0..=LATEST) },
        &mut time,
    ) {
        playback.playing = false;
        playback.seek(time);
    }
    field(68.0, Number::new("Playback speed").unit("×").limits(SPEEDS), &mut playback.speed);
}

pub fn status_bar(ui: &mut Ui, session: &mut Session) {
    let frame = Frame::NONE.fill(color::CHROME).inner_margin(Margin::symmetric(10, 1));
    egui::Panel::bottom("status bar").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(theme::small());
            ui.spacing_mut().item_spacing.x = 14.0;
            if problem_count(ui, session).clicked() {
                session.requests.push(Request::Show(Panel::Problems));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let measures = &session.measures;
                ui.weak(&measures.adapter);
                if let Some(milliseconds) =
                    measures.frame_milliseconds().filter(|_| session.playback.playing)
                {
                    ui.weak(format!("{:.0} fps", 1000.0 / milliseconds));
                }
                ui.colored_label(color::TEXT_DIM, counted(measures.alive(), "particle"));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| notice(ui, session));
            });
        });
    });
}

fn problem_count(ui: &mut Ui, session: &Session) -> Response {
    let (icon, tint, text) = match session.problems().count() {
        0 => (Icon::CircleCheck, color::TEXT_FAINT, "No problems".to_owned()),
        count => {
            let tint = if session.problems().any(|it| it.is_error()) {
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

fn notice(ui: &mut Ui, session: &mut Session) {
    let now = Instant::now();
    session.notice.take_if(|notice| notice.until <= now);
    if let Some(notice) = &session.notice {
        let tint = if notice.is_error { color::ERROR } else { color::TEXT_DIM };
        ui.add(egui::Label::new(RichText::new(&notice.text).color(tint)).truncate());
        ui.request_repaint_after(notice.until - now);
    }
}

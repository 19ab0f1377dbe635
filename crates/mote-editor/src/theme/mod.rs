//! The editor's look: the colours, sizes and fonts that the panels share, and egui's style.

mod fonts;

pub use fonts::{body, code, icon, small, strong};

use egui::{Color32, CornerRadius, Margin, Shadow, Stroke, TextStyle, vec2};

/// Surfaces run from darkest to lightest, and are nearly grey so that they tint no effect.
pub mod color {
    use egui::Color32;

    const fn hex(rgb: u32) -> Color32 {
        Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// The bars, and the gaps between panels.
    pub const CHROME: Color32 = hex(0x101113);
    /// The floor of a plot or a track.
    pub const WELL: Color32 = hex(0x151619);
    pub const PANEL: Color32 = hex(0x1c1d21);
    /// Cards, menus and dialogs.
    pub const RAISED: Color32 = hex(0x232429);
    pub const CONTROL: Color32 = hex(0x2e3036);
    pub const CONTROL_HOVER: Color32 = hex(0x393c44);
    /// The part of a slider below its value.
    pub const CONTROL_FILL: Color32 = hex(0x454954);
    pub const LINE: Color32 = hex(0x2a2c31);
    pub const BORDER: Color32 = hex(0x3a3d45);
    /// Behind controls that float over the viewport.
    pub const OVERLAY: Color32 = Color32::from_rgba_premultiplied(18, 19, 22, 224);
    pub const BACKDROP: Color32 = Color32::from_black_alpha(140);

    pub const TEXT: Color32 = hex(0xe6e7ea);
    pub const TEXT_DIM: Color32 = hex(0xa6aab3);
    pub const TEXT_FAINT: Color32 = hex(0x787d88);
    pub const TEXT_ON_ACCENT: Color32 = hex(0x1d1204);

    pub const ACCENT: Color32 = hex(0xffa340);
    pub const SELECTED: Color32 = hex(0x43331f);
    pub const ERROR: Color32 = hex(0xff7070);
    pub const WARNING: Color32 = hex(0xf2cc5c);
    pub const GOOD: Color32 = hex(0x6fd394);

    /// X, Y and Z.
    pub const AXES: [Color32; 3] = [hex(0xf0626b), hex(0x8bd45a), hex(0x5a9df5)];
    pub const HANDLE: Color32 = hex(0x7fdbe8);

    /// The colours that identify emitters, in every panel.
    pub const ITEM_PALETTE: [Color32; 7] = [
        hex(0xf0a050),
        hex(0x62aef0),
        hex(0x78cc8c),
        hex(0xc58cf0),
        hex(0xf07e98),
        hex(0x5ccfc8),
        hex(0xd9cc66),
    ];
}

/// Sizes, in points.
pub mod size {
    /// The height of a field or a button.
    pub const ROW: f32 = 22.0;
    /// The height of a heading or an entry in a list.
    pub const HEADER: f32 = 26.0;
    pub const GAP: f32 = 4.0;
    pub const PADDING: f32 = 8.0;
    pub const RADIUS: u8 = 4;
    pub const PANEL_RADIUS: u8 = 6;
}

pub fn install(ctx: &egui::Context) {
    fonts::install(ctx);
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, small()),
            (TextStyle::Body, body()),
            (TextStyle::Button, body()),
            (TextStyle::Heading, egui::FontId { size: 15.0, ..strong() }),
            (TextStyle::Monospace, code()),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.45;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(size::GAP, size::GAP);
        spacing.button_padding = vec2(size::PADDING, 3.0);
        spacing.interact_size = vec2(size::ROW, size::ROW);
        spacing.menu_margin = Margin::same(6);
        spacing.tooltip_width = 320.0;
        spacing.icon_spacing = 8.0;
        spacing.scroll.bar_width = 7.0;
        spacing.scroll.dormant_handle_opacity = 0.25;
        style.visuals = visuals();
    });
}

fn visuals() -> egui::Visuals {
    let mut visuals = egui::Visuals::dark();
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, color::PANEL, color::TEXT),
        (&mut widgets.inactive, color::CONTROL, color::TEXT),
        (&mut widgets.hovered, color::CONTROL_HOVER, Color32::WHITE),
        (&mut widgets.active, color::CONTROL_FILL, Color32::WHITE),
        (&mut widgets.open, color::CONTROL_HOVER, color::TEXT),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.0, text);
        widget.corner_radius = size::RADIUS.into();
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, color::BORDER);
    let shadow =
        Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(120) };
    egui::Visuals {
        weak_text_color: Some(color::TEXT_FAINT),
        selection: egui::style::Selection {
            bg_fill: color::ACCENT.gamma_multiply(0.35),
            stroke: Stroke::new(1.0, color::ACCENT),
        },
        // A blinking caret would wake a paused editor twice a second.
        text_cursor: egui::style::TextCursorStyle {
            stroke: Stroke::new(1.5, color::ACCENT),
            blink: false,
            ..Default::default()
        },
        hyperlink_color: color::ACCENT,
        extreme_bg_color: color::WELL,
        code_bg_color: color::WELL,
        warn_fg_color: color::WARNING,
        error_fg_color: color::ERROR,
        panel_fill: color::CHROME,
        window_fill: color::RAISED,
        window_stroke: Stroke::new(1.0, color::BORDER),
        window_corner_radius: size::PANEL_RADIUS.into(),
        menu_corner_radius: size::PANEL_RADIUS.into(),
        window_shadow: shadow,
        popup_shadow: shadow,
        ..visuals
    }
}

pub fn dock_style(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    let round = size::PANEL_RADIUS;
    dock.dock_area_padding = Some(Margin::symmetric(4, 0));
    dock.main_surface_border_stroke = Stroke::NONE;
    dock.separator.width = size::GAP;
    dock.separator.extra = 60.0;
    dock.separator.color_idle = color::CHROME;
    dock.separator.color_hovered = color::BORDER;
    dock.separator.color_dragged = color::ACCENT;
    dock.tab_bar.bg_fill = color::CHROME;
    dock.tab_bar.hline_color = color::PANEL;
    dock.tab_bar.height = size::HEADER + 2.0;
    dock.tab_bar.show_scroll_bar_on_overflow = false;
    dock.overlay.selection_color = color::ACCENT.gamma_multiply(0.25);
    let tab = &mut dock.tab;
    for (state, fill, text) in [
        (&mut tab.active, color::PANEL, color::TEXT),
        (&mut tab.focused, color::PANEL, color::TEXT),
        (&mut tab.active_with_kb_focus, color::PANEL, color::ACCENT),
        (&mut tab.focused_with_kb_focus, color::PANEL, color::ACCENT),
        (&mut tab.inactive, color::CHROME, color::TEXT_FAINT),
        (&mut tab.inactive_with_kb_focus, color::CHROME, color::ACCENT),
        (&mut tab.hovered, color::PANEL, color::TEXT),
    ] {
        (state.bg_fill, state.outline_color, state.text_color) = (fill, fill, text);
        state.corner_radius = CornerRadius { nw: round, ne: round, sw: 0, se: 0 };
    }
    tab.tab_body.bg_fill = color::PANEL;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.inner_margin = Margin::ZERO;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    dock
}

//! The textures that a full kernel writes, above the table of its particles.

use std::sync::Arc;

use egui::{ColorImage, Image, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use crate::stats::TexturePreview;
use crate::theme::{color, size};

const SIDE: f32 = 96.0;
const CAPTION_WIDTH: f32 = 130.0;
const ENLARGED_SIDE: f32 = 400.0;

pub fn show(ui: &mut Ui, previews: &[TexturePreview]) {
    if previews.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for (index, preview) in previews.iter().enumerate() {
            let texture = uploaded(ui, index, &preview.image);
            let sized = |side| Image::new(&texture).fit_to_exact_size(Vec2::splat(side));
            let card = vec2(SIDE + size::PADDING + CAPTION_WIDTH, SIDE);
            ui.allocate_ui_with_layout(card, egui::Layout::left_to_right(egui::Align::Min), |ui| {
                ui.set_min_size(card);
                ui.spacing_mut().item_spacing.x = size::PADDING;
                ui.add(sized(SIDE).alt_text(format!("Texture {}", preview.name)))
                    .on_hover_ui(|ui| drop(ui.add(sized(ENLARGED_SIDE))));
                ui.vertical(|ui| {
                    ui.colored_label(color::TEXT, &preview.name);
                    ui.colored_label(color::TEXT_DIM, &preview.caption);
                });
            });
        }
    });
}

/// The image as a texture, which is uploaded again only when the image is a new one.
fn uploaded(ui: &Ui, index: usize, image: &Arc<ColorImage>) -> TextureHandle {
    let id = ui.scope_id().with(("kernel texture", index));
    let known = ui.data(|data| data.get_temp::<(Arc<ColorImage>, TextureHandle)>(id));
    known.filter(|(known, _)| Arc::ptr_eq(known, image)).map(|(_, texture)| texture).unwrap_or_else(
        || {
            let texture =
                ui.ctx().load_texture("kernel texture", image.clone(), TextureOptions::NEAREST);
            ui.data_mut(|data| data.insert_temp(id, (image.clone(), texture.clone())));
            texture
        },
    )
}

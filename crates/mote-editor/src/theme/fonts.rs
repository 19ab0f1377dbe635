//! The bundled fonts, and the system's for the scripts that those lack.

use std::sync::{Arc, OnceLock};

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{FontData, FontDefinitions, FontFamily, FontId};
use skrifa::MetadataProvider;

const STRONG: &str = "strong";
const ICONS: &str = "icons";

pub fn body() -> FontId {
    FontId::proportional(12.5)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong() -> FontId {
    FontId::new(12.5, FontFamily::Name(STRONG.into()))
}

pub fn code() -> FontId {
    FontId::monospace(12.0)
}

pub fn icon(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

pub fn install(ctx: &egui::Context) {
    let faces: [(_, _, &[u8]); 4] = [
        (
            FontFamily::Proportional,
            "body",
            include_bytes!("../../../../assets/fonts/Inter-Regular.otf"),
        ),
        (strong().family, STRONG, include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf")),
        (
            FontFamily::Monospace,
            "code",
            include_bytes!("../../../../assets/fonts/JetBrainsMono-Regular.ttf"),
        ),
        (icon(1.0).family, ICONS, lucide_icons::LUCIDE_FONT_BYTES),
    ];
    let mut fonts = FontDefinitions::empty();
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, vec![name.into(), "body".into(), ICONS.into()]);
    }
    ctx.set_fonts(fonts);
    ctx.add_font_provider(Arc::new(system_font_for));
}

/// The plainest installed face that has the character. Most sessions never ask, so the scan waits until one does.
fn system_font_for(request: &FallbackRequest<'_>) -> Option<FontInsert> {
    static SYSTEM: OnceLock<fontdb::Database> = OnceLock::new();
    let system = SYSTEM.get_or_init(|| {
        let mut system = fontdb::Database::new();
        system.load_system_fonts();
        system
    });
    let wanted = request.cluster.chars().next()?;
    let mut faces: Vec<_> = system.faces().collect();
    faces.sort_by_key(|face| {
        let slanted = face.style != fontdb::Style::Normal;
        (
            slanted,
            face.weight.0.abs_diff(400),
            face.post_script_name.contains("Serif"),
            face.monospaced,
        )
    });
    faces.into_iter().find_map(|face| {
        system.with_face_data(face.id, |bytes, index| {
            skrifa::FontRef::from_index(bytes, index).ok()?.charmap().map(wanted)?;
            let data = FontData { index, ..FontData::from_owned(bytes.to_vec()) };
            Some(FontInsert::new(&face.post_script_name, data, Vec::new()))
        })?
    })
}

//! Every file that is made, by its path under `effects/`.

use crate::{
    field::{self, Field},
    mesh::Mesh,
    models::{levels, props},
    pictures::{fire, light, magic, nature, smoke, water},
    sheet::Sheet,
};

pub enum Recipe {
    Picture(Sheet),
    Model(fn() -> Mesh),
    Field(Field),
}

impl Recipe {
    pub fn file(&self) -> image::ImageResult<Vec<u8>> {
        match self {
            Self::Picture(sheet) => sheet.png(),
            Self::Model(build) => Ok(build().glb()),
            Self::Field(field) => Ok(field.fga().into_bytes()),
        }
    }
}

pub const CATALOG: &[(&str, Recipe)] = &[
    ("fields/whirl.fga", Recipe::Field(field::WHIRL)),
    ("models/basin.glb", Recipe::Model(levels::basin)),
    ("models/camp.glb", Recipe::Model(levels::camp)),
    ("models/casing.glb", Recipe::Model(props::casing)),
    ("models/cliff.glb", Recipe::Model(levels::cliff)),
    ("models/courtyard.glb", Recipe::Model(levels::courtyard)),
    ("models/crystal.glb", Recipe::Model(props::crystal)),
    ("models/hearth.glb", Recipe::Model(props::hearth)),
    ("models/leaf.glb", Recipe::Model(props::leaf)),
    ("models/pines.glb", Recipe::Model(levels::pines)),
    ("models/rock.glb", Recipe::Model(props::rock)),
    ("textures/beam.png", Recipe::Picture(light::BEAM)),
    ("textures/blast_4x1.png", Recipe::Picture(fire::BLAST)),
    ("textures/bolt_4x1.png", Recipe::Picture(magic::BOLT)),
    ("textures/bubble.png", Recipe::Picture(water::BUBBLE)),
    ("textures/crystal.png", Recipe::Picture(magic::CRYSTAL)),
    ("textures/energy_strip.png", Recipe::Picture(magic::ENERGY_STRIP)),
    ("textures/fireball_5x5.png", Recipe::Picture(fire::FIREBALL)),
    ("textures/fish_8x1.png", Recipe::Picture(nature::FISH)),
    ("textures/flame_8x4.png", Recipe::Picture(fire::FLAME)),
    ("textures/flare.png", Recipe::Picture(light::FLARE)),
    ("textures/flash_2x2.png", Recipe::Picture(light::FLASH)),
    ("textures/glow.png", Recipe::Picture(light::GLOW)),
    ("textures/haze_normals.png", Recipe::Picture(smoke::HAZE_NORMALS)),
    ("textures/hearth.png", Recipe::Picture(fire::HEARTH)),
    ("textures/leaf.png", Recipe::Picture(nature::LEAF)),
    ("textures/mist_2x2.png", Recipe::Picture(smoke::MIST)),
    ("textures/noise.png", Recipe::Picture(smoke::NOISE)),
    ("textures/ripple.png", Recipe::Picture(water::RIPPLE)),
    ("textures/runes.png", Recipe::Picture(magic::RUNE_CIRCLE)),
    ("textures/runes_4x4.png", Recipe::Picture(magic::RUNES)),
    ("textures/scorch.png", Recipe::Picture(fire::SCORCH)),
    ("textures/shockwave.png", Recipe::Picture(light::SHOCKWAVE)),
    ("textures/smoke_4x4.png", Recipe::Picture(smoke::PUFF)),
    ("textures/smoke_4x4_normals.png", Recipe::Picture(smoke::PUFF_NORMALS)),
    ("textures/snowflake_2x2.png", Recipe::Picture(nature::SNOWFLAKE)),
    ("textures/splash_4x2.png", Recipe::Picture(water::SPLASH)),
    ("textures/spray_2x2.png", Recipe::Picture(water::SPRAY)),
    ("textures/streak.png", Recipe::Picture(light::STREAK)),
    ("textures/swirl.png", Recipe::Picture(magic::SWIRL)),
    ("textures/wisp_2x2.png", Recipe::Picture(smoke::WISP)),
];

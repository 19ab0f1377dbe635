//! The effect that plays a baked sheet back.

use std::path::Path;

use mote_effect::{
    Blend, Document, Effect, Emission, Emitter, Flipbook, Look, Ranged, Repeat, TextureFile,
};

/// The fields of the effect that depend on the bake.
pub(super) struct FlipbookEffect {
    pub position: [f64; 3],
    pub seconds: f64,
    pub width: f64,
    pub aspect: f64,
    pub premultiplied: bool,
    pub texture: TextureFile,
    pub grid: [u32; 2],
    /// Only a loop has one, since only a sheet that plays at a rate fades its last cell into its first.
    pub fps: Option<f64>,
    pub motion_vectors: Option<TextureFile>,
    pub motion_strength: f64,
}

impl FlipbookEffect {
    pub fn effect(self) -> Effect {
        let flipbook = Flipbook {
            columns: self.grid[0],
            rows: self.grid[1],
            fps: self.fps,
            blend_frames: true,
            motion_vectors: self.motion_vectors,
            motion_strength: self.motion_strength,
            ..Flipbook::default()
        };
        let look = Look {
            size: Ranged::exactly(self.width),
            aspect: self.aspect,
            blend: if self.premultiplied { Blend::Premultiplied } else { Blend::Alpha },
            texture: Some(self.texture),
            flipbook: Some(flipbook),
            ..Look::default()
        };
        let repeat = if self.fps.is_some() { Repeat::Forever } else { Repeat::Once };
        let emitter = Emitter {
            name: "flipbook".into(),
            position: self.position,
            emission: vec![Emission::Burst { count: 1, waves: 1, period: None, repeat }],
            lifetime: Ranged::exactly(self.seconds),
            speed: Ranged::exactly(0.0),
            look,
            ..Emitter::default()
        };
        Effect { emitters: vec![emitter], ..Effect::default() }
    }

    fn of(effect: &Effect) -> Option<Self> {
        let Emitter { position, lifetime, look, .. } = effect.emitters.first()?;
        let flipbook = look.flipbook.as_ref()?;
        Some(Self {
            position: *position,
            seconds: lifetime.max,
            width: look.size.max,
            aspect: look.aspect,
            premultiplied: look.blend == Blend::Premultiplied,
            texture: look.texture.clone()?,
            grid: [flipbook.columns, flipbook.rows],
            fps: flipbook.fps,
            motion_vectors: flipbook.motion_vectors.clone(),
            motion_strength: flipbook.motion_strength,
        })
    }
}

/// Whether the file holds a [`FlipbookEffect`] exactly as a bake writes it.
pub(super) fn is_unedited(file: &Path) -> bool {
    let Ok(document) = Document::load(file) else { return false };
    let playback = document.content.effect().and_then(|effect| FlipbookEffect::of(effect));
    playback.is_some_and(|it| it.effect().to_ron().lines().eq(document.text.lines()))
}

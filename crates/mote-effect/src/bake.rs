//! The settings with which a document is baked into flipbook sheets.

use crate::{Described, EmitterName, Field, check_field, choice, record};

record! {
    /// How an effect or scene becomes flipbook sheets.
    pub struct BakeSettings {
        /// Cells across the sheet.
        columns: u32 = 8 => slider(1.0, 16.0).limits(1.0, 256.0).section("Sheet"),
        /// Cells down the sheet.
        rows: u32 = 8 => slider(1.0, 16.0).limits(1.0, 256.0),
        /// A cell's width, with its padding.
        cell_width: u32 = 256 => unit("px").slider(32.0, 1024.0).limits(1.0, 1e6),
        /// A cell's height, with its padding.
        cell_height: u32 = 256 => unit("px").slider(32.0, 1024.0).limits(1.0, 1e6),
        /// A clear border inside each cell, which keeps mipmaps from mixing neighbours.
        padding: u32 = 0 => unit("px").non_negative(16.0),
        /// The time of the first cell.
        start: f64 = 0.0 => unit("s").slider(0.0, 10.0).limits(0.0, 3600.0).section("Time"),
        /// The time of the cell that would follow the last. Without it, the effect's end, or 2 s after the start if it has none.
        end: Option<f64> = None => unit("s").slider(0.0, 10.0).limits(0.0, 3600.0).starts_at(2.0),
        /// Makes a seamless loop: over this share of the sheet, what follows the end fades into the start.
        loop_fade: Option<f64> = None => slider(0.05, 1.0).limits(0.0, 1.0),
        /// Fires every trigger at time 0, so that an effect that waits for one shows.
        fire_triggers: bool = true,
        /// Where the effect is seen from.
        camera: BakeCamera = BakeCamera::Fit { yaw: 0.0, pitch: 0.0, crop: DEFAULT_CROP } => section("View"),
        /// Emitters that are left out of the image, though they still set off their children. Only an effect has any.
        hide: Vec<EmitterName> = Vec::new(),
        /// The engine whose conventions the sheets follow.
        engine: TargetEngine = TargetEngine::Mote => section("Output"),
        /// The sheets' file format. On the command line, the extension of `--out` replaces it.
        format: SheetFormat = SheetFormat::Png,
        /// How a PNG or TGA holds its alpha. An EXR is always premultiplied.
        alpha: Alpha = Alpha::Straight,
        /// Draws this many samples across and down each pixel.
        supersample: u32 = 1 => between(1.0, 8.0),
        /// Leaves out bloom and tone mapping.
        raw: bool = false,
        /// Adds a sheet that says how each cell moves into the next.
        motion_vectors: bool = false => section("More sheets"),
        /// Adds a sheet of normals, for lighting.
        normals: bool = false,
        /// Adds a sheet of the light that the effect gives off, with no tone mapping.
        emissive: bool = false,
        /// Adds a sheet of how far each pixel is from the camera.
        depth: bool = false,
        /// Adds two sheets of light maps: the effect lit from six directions, with its own shadows.
        six_way: bool = false,
        /// Adds a sheet whose four channels come from the other sheets.
        pack: Option<ChannelPacking> = None,
    }
}

const DEFAULT_CROP: f64 = 0.1;

choice! {
    /// Where a bake sees the effect from.
    pub enum BakeCamera {
        /// Without perspective, and as close as the effect allows.
        Fit {
            /// Turns the view about +Y. At 0 it looks from +Z.
            yaw: f64 = 0.0 => unit("°").slider(-180.0, 180.0),
            /// Raises the view above level.
            pitch: f64 = 0.0 => unit("°").between(-90.0, 90.0),
            /// The largest share of the effect that may fade out at the cells' edges. Only sparse outskirts, such as stray sparks, ever do. At 0, all of it shows.
            crop: f64 = DEFAULT_CROP => slider(0.0, 0.3).limits(0.0, 0.5),
        },
        /// Just what a camera with perspective sees.
        Perspective {
            /// Where the camera stands.
            position: [f64; 3] = [0.0, 1.0, 7.0] => unit("m").slider(-20.0, 20.0),
            /// What it looks at.
            target: [f64; 3] = [0.0, 1.0, 0.0] => unit("m").slider(-20.0, 20.0),
        },
    }
}

choice! {
    /// The engine that will play the sheets.
    pub enum TargetEngine {
        /// Green points up in normals, and down in motion vectors.
        Mote,
        /// Green points up in both normals and motion vectors.
        Unity,
        /// Green points down in both normals and motion vectors.
        Unreal,
        /// Green points up in normals, and down in motion vectors.
        Godot,
    }
}

choice! {
    /// The file format of baked sheets.
    pub enum SheetFormat {
        /// Colour in 8-bit sRGB, and data in 16 bits.
        Png,
        /// Colour in 8-bit sRGB, and data in 8 bits.
        Tga,
        /// Linear half floats, never tone mapped.
        Exr,
    }
}

choice! {
    /// How a PNG or TGA holds its alpha.
    pub enum Alpha {
        /// Colour apart from alpha, as most tools expect. A glow gets the least alpha that can carry it.
        Straight,
        /// Colour times alpha, which also holds light that hides nothing.
        Premultiplied,
    }
}

record! {
    /// What each channel of the packed sheet holds. All are linear numbers from 0 to 1.
    pub struct ChannelPacking {
        /// The red channel's source.
        red: PackedChannel = PackedChannel::Luminance,
        /// The green channel's source.
        green: PackedChannel = PackedChannel::Emission,
        /// The blue channel's source.
        blue: PackedChannel = PackedChannel::Depth,
        /// The alpha channel's source.
        alpha: PackedChannel = PackedChannel::Alpha,
    }
}

choice! {
    /// One channel of a bake.
    pub enum PackedChannel {
        /// 0 everywhere.
        Zero,
        /// 1 everywhere.
        One,
        /// The colour sheet's red.
        Red,
        /// The colour sheet's green.
        Green,
        /// The colour sheet's blue.
        Blue,
        /// The colour sheet's alpha.
        Alpha,
        /// The colour sheet's brightness.
        Luminance,
        /// The brightest channel of the emissive sheet.
        Emission,
        /// The depth sheet.
        Depth,
        /// The normal sheet's red.
        NormalX,
        /// The normal sheet's green.
        NormalY,
        /// The motion sheet's red.
        MotionX,
        /// The motion sheet's green.
        MotionY,
    }
}

impl BakeCamera {
    /// The yaw, pitch and crop of a fit, or else their defaults.
    pub fn fit_or_default(&self) -> [f64; 3] {
        match *self {
            Self::Fit { yaw, pitch, crop } => [yaw, pitch, crop],
            Self::Perspective { .. } => [0.0, 0.0, DEFAULT_CROP],
        }
    }
}

impl SheetFormat {
    pub const ALL: [Self; 3] = [Self::Png, Self::Tga, Self::Exr];

    pub fn extension(&self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Tga => "tga",
            Self::Exr => "exr",
        }
    }
}

impl ChannelPacking {
    /// The sources of red, green, blue and alpha.
    pub fn channels(&self) -> [&PackedChannel; 4] {
        [&self.red, &self.green, &self.blue, &self.alpha]
    }
}

impl BakeSettings {
    /// The latest time that a bake reaches, in seconds.
    pub const MAX_TIME: f64 = 3600.0;

    /// These settings, ending where the document does unless they have an end of their own.
    pub fn with_default_end(&self, document_end: Option<f64>) -> Self {
        let rounded = document_end.map(|end| (end * 1e6).round() / 1e6);
        Self { end: self.end.or(rounded.filter(|end| *end > self.start)), ..self.clone() }
    }

    /// The time of the cell that would follow the last.
    pub fn end_time(&self) -> f64 {
        self.end.unwrap_or((self.start + 2.0).min(Self::MAX_TIME))
    }

    /// Validates the fields' limits and their combination.
    pub fn check(&self) -> Result<(), String> {
        check_field(&Field::of("", "", self), &self.to_value())
            .map_err(|fault| fault.to_string())?;
        let (start, end) = (self.start, self.end_time());
        if end <= start {
            return Err(format!("the end, {end} s, must be after the start, {start} s"));
        }
        if self.padding >= self.cell_width.min(self.cell_height).div_ceil(2) {
            return Err(format!("a padding of {} pixels leaves nothing of a cell", self.padding));
        }
        Ok(())
    }

    pub fn cells(&self) -> u32 {
        self.columns * self.rows
    }

    pub fn cell_size(&self) -> [u32; 2] {
        [self.cell_width, self.cell_height]
    }

    /// A cell without its padding.
    pub fn content_size(&self) -> [u32; 2] {
        self.cell_size().map(|side| side.saturating_sub(self.padding.saturating_mul(2)).max(1))
    }

    /// Cells a second, at the effect's own speed.
    pub fn frame_rate(&self) -> f64 {
        f64::from(self.cells()) / (self.end_time() - self.start)
    }

    /// The time of each frame that is rendered: one for each cell, then those that a loop fades in.
    pub fn times(&self) -> Vec<f64> {
        let (cells, span) = (f64::from(self.cells()), self.end_time() - self.start);
        let time = |index| self.start + f64::from(index) * span / cells;
        (0..self.cells() + self.faded_cells()).map(time).collect()
    }

    /// How many cells at the start of a loop are cross-faded with what follows its end.
    pub fn faded_cells(&self) -> u32 {
        self.loop_fade.map_or(0, |share| (share * f64::from(self.cells())).ceil() as u32)
    }

    pub fn is_premultiplied(&self) -> bool {
        self.format == SheetFormat::Exr || self.alpha == Alpha::Premultiplied
    }
}

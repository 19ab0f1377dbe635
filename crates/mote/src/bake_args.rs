//! The flags that replace a document's bake settings.

use mote_effect::{
    Alpha, BakeCamera, BakeSettings, ChannelPacking, ChoiceKind, Described, PackedChannel, Record,
    TargetEngine, Value,
};

use crate::arguments;

#[derive(clap::Args)]
pub struct BakeArgs {
    /// Columns and rows of cells [default: 8x8]
    #[arg(long, value_name = "CxR", value_parser = arguments::size)]
    grid: Option<[u32; 2]>,
    /// A cell's size in pixels: one number, or WxH [default: 256]
    #[arg(long, value_name = "SIZE", value_parser = arguments::size)]
    cell: Option<[u32; 2]>,
    /// A clear border inside each cell, in pixels
    #[arg(long, value_name = "PIXELS")]
    padding: Option<u32>,
    /// The time of the first cell [default: 0]
    #[arg(long, value_name = "S", value_parser = arguments::seconds, allow_negative_numbers = true)]
    start: Option<f64>,
    /// The time of the cell that would follow the last [default: the effect's end, or 2 s after the start]
    #[arg(long, value_name = "E", value_parser = arguments::seconds, allow_negative_numbers = true)]
    end: Option<f64>,
    /// Make a seamless loop, cross-faded over this share of the cells
    #[arg(long = "loop", value_name = "SHARE", num_args = 0..=1, require_equals = true, default_missing_value = "0.5")]
    loop_fade: Option<f64>,
    /// Make no loop, though the file saves one
    #[arg(long, conflicts_with = "loop_fade")]
    no_loop: bool,
    /// Fire every trigger at time 0, unless --trigger is given [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    fire_triggers: Option<bool>,
    /// Turn the fitted view about +Y, in degrees from the front
    #[arg(long, value_name = "DEGREES", value_parser = arguments::number)]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["camera", "target"])]
    yaw: Option<f32>,
    /// Raise the fitted view, in degrees above level
    #[arg(long, value_name = "DEGREES", value_parser = arguments::number)]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["camera", "target"])]
    pitch: Option<f32>,
    /// The largest share of the effect, such as stray sparks, that the fitted view may fade out [default: 0.1]
    #[arg(long, value_name = "SHARE", conflicts_with_all = ["camera", "target"])]
    crop: Option<f64>,
    /// Follow an engine's conventions: unity, unreal, godot or mote [default: mote]
    #[arg(long, value_name = "NAME", value_parser = engine)]
    engine: Option<TargetEngine>,
    /// Draw N×N samples for each pixel [default: 1]
    #[arg(long, value_name = "N")]
    supersample: Option<u32>,
    /// Leave out bloom and tone mapping
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    raw: Option<bool>,
    /// Write a PNG or TGA with premultiplied alpha, which also holds additive light
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    premultiplied: Option<bool>,
    /// Also write SHEET_motion, which says how each cell moves into the next
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    motion_vectors: Option<bool>,
    /// Also write SHEET_normals
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    normals: Option<bool>,
    /// Also write SHEET_emissive, the light that the effect gives off
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    emissive: Option<bool>,
    /// Also write SHEET_depth
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    depth: Option<bool>,
    /// Also write SHEET_six_a and SHEET_six_b, the effect lit from six directions
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    six_way: Option<bool>,
    /// Also write SHEET_packed from four channels, as in motion-x,motion-y,emission,alpha
    #[arg(long, value_name = "R,G,B,A", value_parser = packing)]
    pack: Option<ChannelPacking>,
}

impl BakeArgs {
    pub fn applied_to(&self, saved: BakeSettings) -> BakeSettings {
        let [columns, rows] = self.grid.unwrap_or([saved.columns, saved.rows]);
        let [cell_width, cell_height] = self.cell.unwrap_or(saved.cell_size());
        let alpha =
            self.premultiplied.map(|on| if on { Alpha::Premultiplied } else { Alpha::Straight });
        BakeSettings {
            columns,
            rows,
            cell_width,
            cell_height,
            padding: self.padding.unwrap_or(saved.padding),
            start: self.start.unwrap_or(saved.start),
            end: self.end.or(saved.end),
            loop_fade: self.loop_fade.or(saved.loop_fade).filter(|_| !self.no_loop),
            fire_triggers: self.fire_triggers.unwrap_or(saved.fire_triggers),
            camera: self.camera(saved.camera),
            engine: self.engine.clone().unwrap_or(saved.engine),
            alpha: alpha.unwrap_or(saved.alpha),
            supersample: self.supersample.unwrap_or(saved.supersample),
            raw: self.raw.unwrap_or(saved.raw),
            motion_vectors: self.motion_vectors.unwrap_or(saved.motion_vectors),
            normals: self.normals.unwrap_or(saved.normals),
            emissive: self.emissive.unwrap_or(saved.emissive),
            depth: self.depth.unwrap_or(saved.depth),
            six_way: self.six_way.unwrap_or(saved.six_way),
            pack: self.pack.clone().or(saved.pack),
            ..saved
        }
    }

    fn camera(&self, saved: BakeCamera) -> BakeCamera {
        if (self.yaw, self.pitch, self.crop) == (None, None, None) {
            return saved;
        }
        let [yaw, pitch, crop] = saved.fit_or_default();
        BakeCamera::Fit {
            yaw: self.yaw.map_or(yaw, f64::from),
            pitch: self.pitch.map_or(pitch, |it| it.clamp(-90.0, 90.0).into()),
            crop: self.crop.unwrap_or(crop),
        }
    }
}

fn engine(name: &str) -> Result<TargetEngine, String> {
    variant(TargetEngine::choice_kind(), name)
}

fn packing(text: &str) -> Result<ChannelPacking, String> {
    let channels = text.split(',').map(|name| variant(PackedChannel::choice_kind(), name.trim()));
    let channels: Vec<PackedChannel> = channels.collect::<Result<_, _>>()?;
    let [red, green, blue, alpha] = <[_; 4]>::try_from(channels)
        .map_err(|_| "expected four channels with commas between them")?;
    Ok(ChannelPacking { red, green, blue, alpha })
}

/// The variant of a choice with no fields, in any letter case and with any hyphens.
fn variant<T: Described>(choice: &'static ChoiceKind, name: &str) -> Result<T, String> {
    let name = name.replace(['-', '_'], "");
    let kind = choice.variants.iter().find(|kind| kind.name.eq_ignore_ascii_case(&name));
    kind.and_then(|kind| T::from_value(&Value::Record(Record { kind, values: Vec::new() })))
        .ok_or_else(|| {
            format!("expected one of {}", choice.variant_names.join(", ").to_lowercase())
        })
}

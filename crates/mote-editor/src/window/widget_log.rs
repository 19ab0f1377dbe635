//! Lets a test see inside the real window. With `MOTE_WIDGET_LOG` set to a path, each frame writes there
//! what a screen reader would be told: every control's role, name, value and place.

use std::path::PathBuf;

use serde_json::json;

pub struct WidgetLog {
    path: PathBuf,
    frames: u64,
}

impl WidgetLog {
    pub fn from_environment(ctx: &egui::Context) -> Option<Self> {
        let path = std::env::var_os("MOTE_WIDGET_LOG")?.into();
        ctx.enable_accesskit();
        Some(Self { path, frames: 0 })
    }

    pub fn write(&mut self, output: &egui::FullOutput, title: &str) {
        self.frames += 1;
        let nodes = output.platform_output.accesskit_update.iter().flat_map(|update| &update.nodes);
        let widgets = nodes.filter_map(|(_, node)| {
            let bounds = node.bounds()?;
            Some(json!({
                "role": format!("{:?}", node.role()),
                "name": node.label().or(node.value())?,
                "text": node.value(),
                "number": node.numeric_value(),
                "pixels": ([bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|at| at * f64::from(output.pixels_per_point))),
            }))
        });
        let settled = output.viewport_output.values().all(|it| !it.repaint_delay.is_zero());
        let frame = json!({ "frame": self.frames, "settled": settled, "title": title, "widgets": widgets.collect::<Vec<_>>() });
        // A rename, so that a reader never sees half a frame.
        let fresh = self.path.with_added_extension("new");
        if let Err(error) = std::fs::write(&fresh, frame.to_string())
            .and_then(|()| std::fs::rename(&fresh, &self.path))
        {
            tracing::warn!("cannot write {}: {error}", self.path.display());
        }
    }
}

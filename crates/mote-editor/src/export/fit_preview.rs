//! Finds what a fitted cell will cover, ahead of the bake.

use std::time::Duration;

use mote_export::BakeView;

use super::request::BakeRequest;
use super::task::BackgroundTask;

/// A fit simulates the whole sheet, so it waits until the request has been unchanged for this long.
const DEBOUNCE_SECONDS: f64 = 0.3;

#[derive(Default)]
pub struct FitPreview {
    /// The last fit, which is shown until the next is ready.
    pub guide: Option<BakeView>,
    wanted: Option<BakeRequest>,
    /// When to start fitting `wanted`, on egui's clock.
    due: Option<f64>,
    /// Each fit opens a GPU device, so only one runs at a time.
    task: Option<BackgroundTask<BakeView>>,
}

impl FitPreview {
    /// Without a request, this only cancels the running fit.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        request: Option<BakeRequest>,
        start: impl FnOnce(BakeRequest) -> BackgroundTask<BakeView>,
    ) {
        let now = ctx.input(|input| input.time);
        if let Some(outcome) = self.task.as_ref().and_then(BackgroundTask::outcome) {
            // A bake meets the same failure, and reports it.
            (self.guide, self.task) = (outcome.ok().or(self.guide), None);
            ctx.request_repaint();
        }
        if request != self.wanted {
            self.task.iter_mut().for_each(BackgroundTask::interrupt);
            (self.due, self.wanted) = (Some(now + DEBOUNCE_SECONDS), request);
        }
        match (self.due, &self.wanted, &self.task) {
            (Some(due), Some(_), None) if now < due => {
                ctx.request_repaint_after(Duration::from_secs_f64(due - now))
            }
            (Some(_), Some(request), None) => {
                (self.task, self.due) = (Some(start(request.clone())), None)
            }
            _ => {}
        }
    }
}

//! Finds what a fitted cell will cover, ahead of the bake.

use std::time::Duration;

use mote_stage::Guide;

use super::Order;
use super::job::Job;

/// A fit plays the whole sheet through, so it waits until the order has stood for this many seconds.
const REST: f64 = 0.3;

#[derive(Default)]
pub struct Fitting {
    /// The last that was found. It stays in sight until the next is.
    pub guide: Option<Guide>,
    wanted: Option<Order>,
    /// When to start on that, on egui's clock.
    due: Option<f64>,
    /// Each opens a device, so the next waits until this has stopped.
    job: Option<Job<Guide>>,
}

impl Fitting {
    /// Without an order, it only stops what is under way.
    pub fn follow(
        &mut self,
        ctx: &egui::Context,
        order: Option<Order>,
        start: impl FnOnce(Order) -> Job<Guide>,
    ) {
        let now = ctx.input(|input| input.time);
        if let Some(outcome) = self.job.as_ref().and_then(Job::outcome) {
            // A bake meets the same failure, and reports it.
            (self.guide, self.job) = (outcome.ok().or(self.guide), None);
            ctx.request_repaint();
        }
        if order != self.wanted {
            self.job.iter_mut().for_each(Job::interrupt);
            (self.due, self.wanted) = (Some(now + REST), order);
        }
        match (self.due, &self.wanted, &self.job) {
            (Some(due), Some(_), None) if now < due => {
                ctx.request_repaint_after(Duration::from_secs_f64(due - now))
            }
            (Some(_), Some(order), None) => {
                (self.job, self.due) = (Some(start(order.clone())), None)
            }
            _ => {}
        }
    }
}

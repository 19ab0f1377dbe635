//! Hands the runs to the painter.

use super::Engine;
use crate::{
    Show, View,
    draw::{DrawnRun, Painter, Particles, Troupe},
    step::Listing,
};

impl Engine {
    /// Records the drawing of every visible instance, at the exact time of its clock. It changes no
    /// particle, so any number of views may be drawn.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        let (appearances, instances) = self.world.instances.drawn();
        let mut troupe = Troupe { appearances: appearances.iter().collect(), runs: Vec::new() };
        let mut listing = Listing::default();
        for instance in instances {
            let Some((step, look_back)) = instance.shown_step() else { continue };
            for run in instance.shown_runs().filter(|run| !run.emitter.appearance.is_hidden()) {
                let (appearance, pages) = (&run.emitter.appearance, run.holding.pages());
                troupe.runs.push(DrawnRun { appearance, run: listing.runs.len() as u32, pages });
                let record = listing.add(run, instance.mixed_seed(), step);
                record.pose = instance.transform().around(&run.emitter.place).into();
                record.start_pose = match view.options.show {
                    Show::Motion => instance.previous_transform().around(&run.emitter.place).into(),
                    _ => record.pose,
                };
                record.look_back = look_back;
            }
        }
        if troupe.appearances.is_empty() && self.painter.is_none() {
            return;
        }
        let stepper = &mut self.stepper;
        if !troupe.runs.is_empty() {
            stepper.list(encoder, &listing);
            stepper.uploader.finish(encoder);
        }
        let heap = stepper.state.heap.table.buffer.as_entire_binding();
        let particles = Particles {
            pool: stepper.state.pool.buffer.as_entire_binding(),
            pages: stepper.pages.buffer.as_entire_binding(),
            runs: stepper.runs.buffer.as_entire_binding(),
            emitters: heap.clone(),
            heap,
        };
        let painter = self.painter.get_or_insert_with(|| Painter::new(&self.device, &self.queue));
        painter.timer.clone_from(&stepper.dispatcher.timer);
        painter.draw(&self.device, &self.queue, encoder, view, particles, &troupe);
    }
}

//! Hands the runs to the renderer.

use super::{Engine, Shortage};
use crate::{Show, View, draw::ParticleBuffers, step::Listing};

impl Engine {
    /// Records the drawing of every visible instance, at the exact time of its clock. It changes no
    /// particle, so any number of views may be drawn.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, view: &View<'_>) {
        let (appearances, instances) = self.world.instances.drawn();
        self.renderer.timer.clone_from(&self.stepper.dispatcher.timer);
        let mut list = self.renderer.begin(view);
        appearances.iter().for_each(|look| list.declare(look));
        let mut listing = Listing::default();
        for instance in instances {
            let Some((step, look_back)) = instance.shown_step() else { continue };
            for run in instance.shown_runs().filter(|run| !run.emitter.appearance.is_hidden()) {
                list.push(&run.emitter.appearance, listing.runs.len() as u32, run.used_slots());
                let record = listing.add(run, instance.mixed_seed(), step);
                record.pose = instance.transform().around(&run.emitter.place).into();
                record.start_pose = match view.options.show {
                    Show::Motion => instance.previous_transform().around(&run.emitter.place).into(),
                    _ => record.pose,
                };
                record.look_back = look_back;
            }
        }
        let stepper = &mut self.stepper;
        if !listing.runs.is_empty() {
            stepper.list(encoder, &listing);
            stepper.uploader.finish(encoder);
        }
        let heap = stepper.state.heap.table.buffer.as_entire_binding();
        let particles = ParticleBuffers {
            pool: stepper.state.pool.buffer.as_entire_binding(),
            pages: stepper.pages.buffer.as_entire_binding(),
            runs: stepper.runs.buffer.as_entire_binding(),
            emitters: heap.clone(),
            heap,
        };
        for shortage in list.draw(encoder, particles) {
            self.report_shortage(Shortage::Drawing(shortage));
        }
    }
}

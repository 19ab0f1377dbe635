//! What the editor and the runtime ask a [`Kernel`] about an emitter's `full_kernel` settings.

use mote_effect::{Fault, FieldPath, FullKernel, Input, Step};

use crate::Kernel;
use crate::full::{EntryPoint, ExecutionPlan};

impl Kernel {
    /// A full kernel's entry points, in the order of the source.
    pub fn entries(&self) -> &[EntryPoint] {
        self.full().map_or(&[], |full| &full.entries)
    }

    /// The settings, with a guess for everything that they leave out.
    pub fn guessed(&self, settings: &FullKernel) -> FullKernel {
        self.full().map_or_else(|| settings.clone(), |full| full.guess(settings, &self.uniforms))
    }

    /// Checks the settings against the code. A fault's path starts inside the settings.
    pub fn plan(&self, settings: &FullKernel) -> Result<ExecutionPlan, Fault> {
        let Some(full) = self.full() else {
            let problem = match self.material() {
                Some(_) => format!("{} is a material: it belongs in the look", self.name()),
                None => format!("{} is a hook kernel: it belongs in `kernels`", self.name()),
            };
            return Err(Fault::new(FieldPath::default().then("file"), problem));
        };
        full.plan(settings, &self.uniforms, self.language())
    }

    /// The names that the text at `path` within the settings may hold: a dropdown's entries.
    /// An empty name stands for none. The result is `None` for a text that names nothing in the code.
    pub fn choices(&self, settings: &FullKernel, path: &[Step]) -> Option<Vec<String>> {
        self.full()?.choices(settings, &self.uniforms, path)
    }

    /// The inputs that a uniform or one of its components can hold, starting with [`Input::Value`].
    pub fn inputs_for(&self, uniform: &str) -> Vec<Input> {
        let found = self.full().zip(self.uniforms.input_target(uniform));
        found.map(|(full, (shape, _))| full.inputs_for(shape)).unwrap_or_default()
    }

    /// What is likely to keep the kernel from showing anything under these settings.
    pub fn advice(&self, settings: &FullKernel) -> Vec<Fault> {
        self.full()
            .map_or_else(Vec::new, |full| full.advice(&self.guessed(settings), &self.uniforms))
    }

    /// The uniforms that the passes read and that nothing sets.
    pub fn unset_uniforms(&self, settings: &FullKernel) -> Vec<&str> {
        let unset =
            self.full().map(|full| full.unset_uniforms(&self.guessed(settings), &self.uniforms));
        unset.into_iter().flatten().map(|uniform| uniform.field.name.as_str()).collect()
    }
}

//! Makes one full kernel of several files that are compiled apart.

use std::sync::Arc;

use crate::{Kernel, KernelKind, MAX_DEBUG_SITES, NUMBERED_CALL, guard::guarded, source::integer};

impl Kernel {
    /// This kernel with the entry points of `others` too, which are in the order of
    /// [`FullKernel::other_files`](mote_effect::FullKernel::other_files).
    pub fn joined(&self, others: &[Arc<Self>]) -> Result<Self, String> {
        let mut whole = self.portable().clone();
        for (other, file) in others.iter().zip(1..) {
            if other.kind() != KernelKind::Full {
                return Err(format!("{} is not a full kernel", other.name()));
            } else if other.language() != self.language() {
                return Err(format!(
                    "{} and {} are in different languages",
                    other.name(),
                    self.name()
                ));
            }
            let (mut own, sites) =
                (other.portable().translation.clone(), &mut whole.translation.debug_sites);
            for program in &mut own.programs {
                program.labels.values_mut().for_each(|label| label.file = file);
                for index in 2..program.tokens.len() {
                    let site = &program.tokens[index];
                    if program.tokens[index - 2].is(NUMBERED_CALL)
                        && let Some(number) = integer(site.text.trim_end_matches('i'))
                    {
                        program.tokens[index] =
                            site.respelt(&(number as usize + sites.len()).to_string());
                    }
                }
            }
            sites.append(&mut own.debug_sites);
            whole.translation.programs.append(&mut own.programs);
        }
        if whole.translation.debug_sites.len() > MAX_DEBUG_SITES {
            return Err(format!(
                "the files may call `debug` in at most {MAX_DEBUG_SITES} places in all"
            ));
        }
        let built = guarded(|| Self::build(self.file().clone(), whole));
        built.map(|(kernel, _)| kernel).map_err(|fault| fault.message)
    }
}

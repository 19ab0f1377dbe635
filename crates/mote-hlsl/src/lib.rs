//! HLSL to the WGSL that `mote-kernel` checks and links.
//!
//! This crate is internal to Mote and may change in any release.
//!
//! The preprocessed tokens are rewritten where glslang would misread them, and compiled to SPIR-V
//! in a child process, because glslang crashes on some input. The SPIR-V is repaired, read by naga
//! and written as WGSL. glslang is given one token a line, so each line number that it reports or
//! records names one token of the artist's source.

mod advice;
mod bisect;
mod child;
mod convert;
mod declarations;
mod entries;
mod glslang;
mod host_macros;
mod intrinsics;
mod labels;
mod log;
mod material;
mod nesting;
mod prelude;
mod rewrite;
mod spirv;
mod typed;
mod types;
mod unit;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use child::ChildFailure;
pub use child::serve;
use mote_kernel::source::{Origin, SourceFault, Sources, Token};
use mote_kernel::{HlslFrontEnd, Translation};

/// The hidden subcommand with which a program must call [`serve`].
pub const SUBCOMMAND: &str = "compile-hlsl";

const TIME_LIMIT: Duration = Duration::from_secs(10);

/// The HLSL front end, for [`mote_kernel::Compiler::with_hlsl`].
#[derive(Clone, Debug)]
pub struct Hlsl {
    /// A program that calls [`serve`] when it is given `arguments`.
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// The time limit for each entry point.
    pub time_limit: Duration,
    /// Set by [`Hlsl::with_spare_process`].
    spare: Option<Arc<child::SpareProcess>>,
}

impl Hlsl {
    /// Compiles in `program`, started with [`SUBCOMMAND`].
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let arguments = vec![SUBCOMMAND.into()];
        Self { program: program.into(), arguments, time_limit: TIME_LIMIT, spare: None }
    }

    /// After each compile, starts the process for the next, so that a reload does not wait for glslang's start-up.
    pub fn with_spare_process(self) -> Self {
        Self { spare: Some(Arc::default()), ..self }
    }

    /// Finds the place of a crash.
    fn explain(&self, failure: ChildFailure, units: &[unit::TranslationUnit]) -> SourceFault {
        let status = match failure {
            ChildFailure::NotStarted(message) | ChildFailure::TimedOut(message) => {
                return SourceFault::new(Origin::TOP, message);
            }
            ChildFailure::Crash(status) => status,
        };
        let crashes = |job| matches!(self.run_child(vec![job]), Err(ChildFailure::Crash(_)));
        let crashed = |place: &str, origin| {
            let advice = "try writing it another way";
            SourceFault::new(
                origin,
                format!("the HLSL compiler crashed on this {place} ({status}); {advice}"),
            )
        };
        let Some(unit) = units.iter().find(|unit| units.len() == 1 || crashes(unit.job())) else {
            return crashed("kernel", Origin::TOP);
        };
        let crashes_on = |tokens: &[Token]| crashes(unit.job_for(tokens));
        match bisect::first_crashing_statement(&unit.tokens, crashes_on) {
            Some(origin) => crashed("statement", origin),
            None => unit.with_place(crashed("kernel", Origin::TOP)),
        }
    }
}

impl HlslFrontEnd for Hlsl {
    /// A full kernel comes from another project, and may name an include that it does not need.
    /// So a missing one is the error only if the kernel cannot be compiled without it.
    fn translate(
        &self,
        sources: &mut Sources,
        defines: &[(String, String)],
    ) -> Result<Translation, SourceFault> {
        let mut missing = Vec::new();
        let translation = self.translate_found(sources, defines, &mut missing);
        let mut translation =
            translation.map_err(|fault| missing.first().cloned().unwrap_or(fault))?;
        translation.warnings.extend(missing.into_iter().map(|fault| {
            SourceFault::new(
                fault.origin,
                format!("{}, so the kernel is compiled without it", fault.message),
            )
        }));
        Ok(translation)
    }
}

impl Hlsl {
    /// Adds a fault to `missing` for each include that is not found.
    fn translate_found(
        &self,
        sources: &mut Sources,
        defines: &[(String, String)],
        missing: &mut Vec<SourceFault>,
    ) -> Result<Translation, SourceFault> {
        let mut translation =
            Translation { programs: Vec::new(), debug_sites: Vec::new(), warnings: Vec::new() };
        let units = unit::units(sources, defines, missing, &mut translation)?;
        let compiled = self.run_child(units.iter().map(unit::TranslationUnit::job).collect());
        let compiled = compiled.map_err(|failure| self.explain(failure, &units))?;
        for (unit, compiled) in units.iter().zip(compiled) {
            let warnings = &mut translation.warnings;
            let program = compiled.map_err(|log| log::first_error(&log, unit)).and_then(|words| {
                let mut module = spirv::Module::parse(&words)?;
                spirv::repair(&mut module, unit, warnings)?;
                convert::program(&module, unit, warnings)
            });
            translation.programs.push(program.map_err(|fault| unit.with_place(fault))?);
        }
        Ok(translation)
    }
}

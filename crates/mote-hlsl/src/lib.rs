//! HLSL to the WGSL that `mote-kernel` checks and links.
//!
//! This crate is internal to Mote and may change in any release.
//!
//! The preprocessed tokens are rewritten where glslang would misread them, and compiled to SPIR-V
//! in a child process, because glslang crashes on some input. The SPIR-V is repaired, read by naga
//! and written as WGSL. glslang is given one token a line, so each line number that it reports or
//! records names one token of the artist's source.

mod advice;
mod child;
mod convert;
mod crash;
mod declarations;
mod glslang;
mod log;
mod material;
mod prelude;
mod rewrite;
mod spirv;
mod unit;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use child::serve;
use mote_kernel::source::{SourceFault, Sources};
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
}

impl HlslFrontEnd for Hlsl {
    fn translate(
        &self,
        sources: &mut Sources,
        defines: &[(String, String)],
    ) -> Result<Translation, SourceFault> {
        let mut translation =
            Translation { programs: Vec::new(), debug_sites: Vec::new(), warnings: Vec::new() };
        let units = unit::units(sources, defines, &mut translation)?;
        let compiled =
            self.run_child(units.iter().map(unit::TranslationUnit::job).collect()).map_err(
                |fault| units.iter().find_map(|unit| crash::cause(&unit.tokens)).unwrap_or(fault),
            )?;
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

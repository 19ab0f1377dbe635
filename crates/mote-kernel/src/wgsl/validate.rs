//! Runs naga's validator, and makes its errors readable.

use std::error::Error;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span};

use crate::source::{Origin, SourceFault};

/// Validates for what every GPU can run. A failure has its spans, from the outermost to the innermost.
pub fn validate(module: &Module) -> Result<ModuleInfo, (Vec<Span>, String)> {
    let flags = ValidationFlags::all() - ValidationFlags::BINDINGS;
    Validator::new(flags, Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32)
        .validate(module)
        .map_err(|error| {
            let spans = error.spans().map(|(span, _)| *span).collect();
            (spans, explain(error.as_inner()))
        })
}

/// A naga error's causes, without the outer ones that only say where it is, and without naga's handles.
pub fn explain(error: &dyn Error) -> String {
    let mut causes: Vec<String> = std::iter::successors(Some(error), |&error| error.source())
        .map(ToString::to_string)
        .collect();
    let innermost = causes.pop().unwrap_or_default();
    causes.retain(|cause| !cause.ends_with("is invalid"));
    causes.push(innermost);
    let words = causes.join(": ");
    let is_handle = |word: &str| {
        let number = word
            .trim_end_matches([',', ':', '.'])
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut message =
        words.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    message
}

/// Checks generated code that stands on its own.
pub(crate) fn parse_alone(text: &str) -> Result<Module, SourceFault> {
    let fault =
        |message| SourceFault::new(Origin::TOP, format!("the kernel cannot be linked: {message}"));
    let module =
        naga::front::wgsl::parse_str(text).map_err(|error| fault(error.message().to_owned()))?;
    validate(&module).map_err(|(_, message)| fault(message))?;
    Ok(module)
}

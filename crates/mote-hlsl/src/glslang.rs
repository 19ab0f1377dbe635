//! The calls into glslang. They run only in the child process.
#![expect(unsafe_code, reason = "glslang has a C interface, and the safe wrapper misplaces errors")]

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use glslang_sys::*;
use serde::{Deserialize, Serialize};

/// The source of one entry point.
#[derive(Serialize, Deserialize)]
pub(crate) struct CompileJob {
    pub source: String,
    pub entry: String,
    /// Whether it is a pixel shader, and not a compute shader.
    pub is_pixel: bool,
}

/// SPIR-V, or the compiler's log.
pub(crate) type CompileResult = Result<Vec<u32>, String>;

/// Compiles one entry point. Nothing is freed, since the process is about to end.
pub(crate) fn compile(job: &CompileJob) -> CompileResult {
    let text = |text: &str| CString::new(text).map_err(|error| error.to_string());
    let (source, entry) = (text(&job.source)?, text(&job.entry)?);
    let stage = if job.is_pixel { glslang_stage_t::Fragment } else { glslang_stage_t::Compute };
    let messages = glslang_messages_t::SPV_RULES
        | glslang_messages_t::VULKAN_RULES
        | glslang_messages_t::READ_HLSL
        | glslang_messages_t::HLSL_LEGALIZATION
        | glslang_messages_t::DEBUG_INFO;
    // SAFETY: it is integers and flags, for which zero is valid.
    let mut resource: glslang_resource_t = unsafe { std::mem::zeroed() };
    resource.limits = glslang_limits_t::default();
    let input = glslang_input_t {
        language: glslang_source_t::HLSL,
        stage,
        client: glslang_client_t::Vulkan,
        client_version: glslang_target_client_version_t::Vulkan1_1,
        target_language: glslang_target_language_t::SPIRV,
        target_language_version: glslang_target_language_version_t::SPIRV1_3,
        code: source.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        resource: &resource,
        callbacks: glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: ptr::null_mut(),
    };
    // SAFETY: it is flags and pointers, for which zero is false and null.
    let mut options: glslang_spv_options_t = unsafe { std::mem::zeroed() };
    options.generate_debug_info = true;
    options.disable_optimizer = true;

    // SAFETY: the calls follow the order that the C interface prescribes. `source`, `entry`, `resource` and
    // `input` outlive them, the logs are C strings that glslang owns, and `words` has the size that it reports.
    unsafe {
        let log = |text: *const c_char| CStr::from_ptr(text).to_string_lossy().into_owned();
        glslang_initialize_process();
        let shader = glslang_shader_create(&input);
        glslang_shader_set_entry_point(shader, c"mote_entry".as_ptr());
        glslang_shader_set_source_entry_point(shader, entry.as_ptr());
        glslang_shader_set_preprocessed_code(shader, source.as_ptr());
        if glslang_shader_parse(shader, &input) == 0 {
            return Err(log(glslang_shader_get_info_log(shader)));
        }
        let program = glslang_program_create();
        glslang_program_add_shader(program, shader);
        if glslang_program_link(program, messages.0) == 0 {
            return Err(log(glslang_program_get_info_log(program)));
        }
        glslang_program_SPIRV_generate_with_options(program, stage, &mut options);
        // What it cannot translate it leaves out, and mentions only here.
        let remarks = glslang_program_SPIRV_get_messages(program);
        if !remarks.is_null() && log(remarks).contains("Missing functionality") {
            return Err(log(remarks));
        }
        let mut words = vec![0; glslang_program_SPIRV_get_size(program)];
        glslang_program_SPIRV_get(program, words.as_mut_ptr());
        Ok(words)
    }
}

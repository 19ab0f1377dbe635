//! Joins material kernels into two functions that switch on a material's id.

use super::MaterialShader;
use crate::{checked::place, library};

/// Each shader comes with its id.
pub(crate) fn link<'a>(shaders: impl IntoIterator<Item = (u32, &'a MaterialShader)>) -> String {
    let [mut code, mut shade, mut displace] = [const { String::new() }; 3];
    for (slot, (id, shader)) in shaders.into_iter().enumerate() {
        code += &place(&shader.text, slot, [0; 4]);
        let case = |call| {
            format!(
                "        case {id}u: {{ hook_random_begin(0u); hooks{slot}_begin(); {call}; }}\n"
            )
        };
        shade += &case(format!("color = hook{slot}_shade(s)"));
        if shader.needs.displaces {
            displace += &case(format!("hook{slot}_displace(v)"));
        }
    }
    let switch = |cases| format!("    switch id {{\n{cases}        default: {{}}\n    }}\n");
    code += &format!(
        "fn hooks_shade(id: u32, s: hook_Surface) -> vec4f {{\n    var color: vec4f;\n{}    return color;\n}}\n",
        switch(shade)
    );
    code += &format!(
        "fn hooks_displace(id: u32, v: ptr<function, hook_Vertex>) {{\n{}}}\n",
        switch(displace)
    );
    library::for_code(&code) + &code
}

//! `mote-bindgen MODULE.wasm FOLDER` does what `wasm-bindgen --target web` does.

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let [module, folder] = [1, 2].map(|index| std::env::args_os().nth(index));
    let (module, folder) = module.zip(folder).context("usage: mote-bindgen MODULE.wasm FOLDER")?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .generate(folder)
}

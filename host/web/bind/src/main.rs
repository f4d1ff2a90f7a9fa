//! `hotshot-bind MODULE FOLDER` does wasm-bindgen's step, so that nobody has to install that.

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let mut paths = std::env::args_os().skip(1);
    let (module, folder) = paths.next().zip(paths.next()).context("expected MODULE FOLDER")?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("host").typescript(false).remove_name_section(true);
    bindgen.web(true)?.generate(folder)
}

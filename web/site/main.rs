//! `framestamp-site MODULE.wasm FOLDER`, run in the project's root, writes the site into the folder.

mod manual;
mod snippets;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use manual::Manual;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: framestamp-site MODULE.wasm FOLDER") };
    let folder = Path::new(folder);

    let manual = Manual::read(Path::new("."))?;
    let panel = snippets::panel(&manual)?;
    let index = include_str!("../index.html").replace("<!-- snippets -->", &panel.into_string());
    fs::write(folder.join("index.html"), index)?;
    fs::write(folder.join("page.css"), include_str!("../page.css"))?;
    fs::write(folder.join("page.js"), include_str!("../page.js"))?;
    for page in &manual.pages {
        fs::write(folder.join(page.address()), manual.render(page).into_string())?;
    }
    for file in snippets::downloads() {
        fs::copy(&file, folder.join(manual::flat_name(&file))).with_context(|| format!("cannot copy {file}"))?;
    }

    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.web(true)?.omit_default_module_path(false).remove_name_section(true);
    bindgen.input_path(module).generate(folder)
}

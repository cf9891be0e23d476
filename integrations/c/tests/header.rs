//! The header is current, and the C tests leave none of it out.

use std::path::Path;
use std::{env, fs};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    let mut header = Vec::new();
    bindings.write(&mut header);
    let header = String::from_utf8(header).unwrap().replace("\r\n", "\n");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write("include/framestamp.h", &header).unwrap();
    }
    assert!(read("include/framestamp.h") == header, "run `UPDATE_HEADER=1 cargo test`");

    let tests = read("tests/behaviour.c") + &read("tests/misuse.c");
    let functions: Vec<_> = bindings.functions.iter().map(|function| function.path.name()).collect();
    assert!(functions.len() > 40);
    for function in functions {
        assert!(tests.contains(&format!("{function}(")), "no C test calls {function}");
    }
}

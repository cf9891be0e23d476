#[cfg(not(target_family = "wasm"))]
use framestamp::demo::commands::cli::main;
#[cfg(target_family = "wasm")]
use framestamp::demo::commands::web::main;

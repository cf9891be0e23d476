//! What the window asks of web/index.html.

use wasm_bindgen::prelude::wasm_bindgen;
use winit::platform::web::WindowExtWebSys;
use winit::window::Window;

#[wasm_bindgen]
extern "C" {
    /// Shows the snippets. From then on they are the page's, which also closes them.
    #[wasm_bindgen(js_name = openLibrary)]
    pub fn open_library();
}

/// Gives screen readers the page's name and sentence in place of the picture.
pub fn describe_canvas(window: &Window) {
    let Some(canvas) = window.canvas() else { return };
    for (name, value) in [("role", "application"), ("aria-labelledby", "title"), ("aria-describedby", "about")] {
        canvas.set_attribute(name, value).expect("the name is valid");
    }
}

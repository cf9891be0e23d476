//! A page's address follows the settings, so that a copied link holds them.

use std::time::Duration;

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::link::{Parameters, parameters, query};
use crate::Timestamp;
use crate::demo::window::controls::Controls;

/// Browsers refuse a page that rewrites its address too often, as a dragged slider would.
const INTERVAL: Duration = Duration::from_millis(400);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = history, js_name = replaceState, catch)]
    fn replace_state(state: JsValue, title: &str, url: &str) -> Result<(), JsValue>;
}

pub struct Address {
    written: Parameters,
    next_look: Timestamp,
}

impl Address {
    pub fn new(controls: &Controls) -> Self {
        Self { written: parameters(controls), next_look: Timestamp::from_nanos(0) }
    }

    pub fn follow(&mut self, controls: &Controls, now: Timestamp) {
        if now < self.next_look {
            return;
        }
        self.next_look = now + INTERVAL;
        let parameters = parameters(controls);
        // A page in a sandboxed frame may not change its address, and runs as well without.
        if parameters != self.written && write(&parameters).is_ok() {
            self.written = parameters;
        }
    }
}

fn write(parameters: &Parameters) -> Result<(), JsValue> {
    let location = web_sys::window().ok_or(JsValue::NULL)?.location();
    let query = query(&location.search()?, parameters);
    let mark = if query.is_empty() { "" } else { "?" };
    replace_state(JsValue::NULL, "", &format!("{}{mark}{query}{}", location.pathname()?, location.hash()?))
}

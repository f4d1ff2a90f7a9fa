//! What the host asks of the page.

use std::time::Duration;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The object of `page/page.js`.
    #[derive(Clone)]
    pub type Page;

    /// Shows a line for a few seconds.
    #[wasm_bindgen(method)]
    pub fn say(this: &Page, text: &str);

    /// Shows what is wrong with something until its text is empty.
    #[wasm_bindgen(method)]
    pub fn trouble(this: &Page, subject: &str, text: &str);

    /// Stops the game for good.
    #[wasm_bindgen(method)]
    pub fn fail(this: &Page, text: &str);

    #[wasm_bindgen(method)]
    pub fn quit(this: &Page);

    #[wasm_bindgen(method)]
    pub fn fullscreen(this: &Page, is_wanted: bool);

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn millis() -> f64;

    #[wasm_bindgen(js_namespace = console)]
    fn warn(text: &str);
}

/// The time since the page opened.
pub fn now() -> Duration {
    Duration::from_secs_f64(millis() / 1e3)
}

/// Sends the host's own panics to the page, and its log to the console.
pub fn report_to(page: &Page) {
    thread_local!(static PAGE: std::cell::OnceCell<Page> = const { std::cell::OnceCell::new() });
    PAGE.with(|own| own.set(page.clone()).ok());
    std::panic::set_hook(Box::new(|panic| {
        PAGE.with(|page| page.get().map(|page| page.fail(&format!("Hotshot {panic}"))));
    }));
    log::set_logger(&Console).ok();
    log::set_max_level(log::LevelFilter::Warn);
}

struct Console;

impl log::Log for Console {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        warn(&record.args().to_string());
    }

    fn flush(&self) {}
}

//! The program in a browser: flags come from the URL, logs go to the console, and errors and the summary to the page.

use std::sync::Once;

use anyhow::Result;
use clap::{CommandFactory, error::ErrorKind};
use web_sys::{UrlSearchParams, console};

use super::cli::Cli;
use crate::demo::judge::summary::Summary;
use crate::demo::session::{table, tick_log};
use crate::demo::window;

/// The parameter that stands in for `RUST_LOG`.
const LOG_PARAMETER: &str = "log";

pub fn main() {
    // Callbacks go on after a panic, and panic in turn over what it left borrowed. Only the first is the cause.
    let first = Once::new();
    std::panic::set_hook(Box::new(move |panic| {
        first.call_once(|| show_error(&format!("framestamp has crashed: {panic}")));
    }));
    let parameters = url_parameters();
    let log_filter = parameters.iter().find(|(name, _)| name == LOG_PARAMETER);
    start_logging(log_filter.map_or("framestamp=info", |(_, filter)| filter));
    match Cli::read(["framestamp".into()].into_iter().chain(flags(&parameters))) {
        Ok(cli) => {
            let json = cli.window.run.output.json;
            let spawned = window::spawn(&cli.window, Box::new(move |outcome| show_outcome(outcome, json)));
            spawned.unwrap_or_else(|error| show_error(&format!("error: {error:#}")));
        }
        Err(usage) => {
            let hint =
                "In the address, --mode naive,fixed --no-hud is written ?mode=naive,fixed&no-hud, and --help is ?help";
            let text = format!("{usage}\n{hint}");
            if matches!(usage.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
                show(&text)
            } else {
                show_error(&text)
            }
        }
    }
}

/// Ends a run: there is no standard output for its summary, and no exit status.
fn show_outcome(outcome: Result<Option<Summary>>, json: bool) {
    let shown = outcome.and_then(|summary| {
        match summary {
            Some(summary) if json => show(&serde_json::to_string_pretty(&summary)?),
            Some(summary) => show_end_screen(&summary),
            None => show("Nothing has run."),
        }
        Ok(())
    });
    shown.unwrap_or_else(|error| show_error(&format!("error: {error:#}")));
}

/// The words wrap to the screen, and the table, which cannot, scrolls sideways.
fn show_end_screen(summary: &Summary) {
    let text = table::render(summary);
    for (id, part) in ["display", "table", "verdict"].into_iter().zip(text.splitn(3, "\n\n")) {
        // Sentences that wrap need a gap between them.
        let line_end = if id == "verdict" { "\n\n" } else { "\n" };
        set_text(id, &part.trim_end().replace('\n', line_end));
    }
}

fn url_parameters() -> Vec<(String, String)> {
    let query = web_sys::window().and_then(|window| window.location().search().ok()).unwrap_or_default();
    let Ok(parameters) = UrlSearchParams::new_with_str(&query) else { return Vec::new() };
    let names = parameters.keys().into_iter().filter_map(|name| name.ok()?.as_string());
    names.zip(parameters.values().into_iter().filter_map(|value| value.ok()?.as_string())).collect()
}

/// Passes over parameters that are no flags, since sites add their own to the links that people share.
fn flags(parameters: &[(String, String)]) -> Vec<String> {
    let mut command = Cli::command();
    command.build();
    let mut flags = Vec::new();
    let mut unknown = Vec::new();
    for (name, value) in parameters.iter().filter(|(name, _)| name != LOG_PARAMETER) {
        match command.get_arguments().find(|arg| arg.get_long() == Some(name)) {
            Some(arg) => flags.extend(flag(name, value, !arg.get_action().takes_values())),
            None => unknown.push(name.as_str()),
        }
    }
    if !unknown.is_empty() {
        let note = format!("Ignored in the address: {}. ?help lists the parameters.", unknown.join(", "));
        log::warn!("{note}");
        set_text("note", &note);
    }
    flags
}

/// `speed=600` is `--speed=600`. A switch is on as `no-hud`, `no-hud=1` or `no-hud=true`.
fn flag(name: &str, value: &str, is_switch: bool) -> Option<String> {
    match value {
        "0" | "false" if is_switch => None,
        "1" | "true" if is_switch => Some(format!("--{name}")),
        "" => Some(format!("--{name}")),
        _ => Some(format!("--{name}={value}")),
    }
}

fn start_logging(filter: &str) {
    env_logger::Builder::new()
        .parse_filters(filter)
        .filter_module(tick_log::TARGET, log::LevelFilter::Info)
        .format(|_, record| {
            let write = match record.level() {
                log::Level::Error => console::error_1,
                log::Level::Warn => console::warn_1,
                _ => console::log_1,
            };
            write(&record.args().to_string().into());
            Ok(())
        })
        .init();
}

fn show_error(text: &str) {
    console::error_1(&text.into());
    show(text);
}

/// Covers the page with `text`, under the buttons that lead back.
fn show(text: &str) {
    set_text("message", text);
}

fn set_text(id: &str, text: &str) {
    if let Some(element) = web_sys::window().and_then(|window| window.document()?.get_element_by_id(id)) {
        element.set_text_content(Some(text));
    }
}

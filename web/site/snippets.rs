//! The panel of snippets, taken from the guides in which they are tested.
//!
//! In a guide, `<!-- install: NAME -->` marks the next block or paragraph, and `<!-- snippet: NAME -->` the next block.
//! One marker may hold several names.

use anyhow::{Result, bail};
use maud::{Markup, html};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::manual::{Manual, Page, flat_name};

struct Engine {
    name: &'static str,
    label: &'static str,
    snippet_title: &'static str,
    /// A file of the source that a game takes as it is.
    download: Option<&'static str>,
}

impl Engine {
    const fn new(name: &'static str, label: &'static str) -> Self {
        Self { name, label, snippet_title: "Snippet", download: None }
    }
}

const ENGINES: [Engine; 7] = [
    Engine::new("rust", "Rust"),
    Engine::new("bevy", "Bevy"),
    Engine::new("c", "C"),
    Engine::new("javascript", "JavaScript"),
    Engine::new("phaser", "Phaser"),
    Engine::new("cocos2d-js", "cocos2d-js"),
    Engine {
        snippet_title: "Or add it to js/plugins.js",
        download: Some("integrations/rpg-maker-mv/Framestamp.js"),
        ..Engine::new("rpg-maker", "RPG Maker")
    },
];

struct Block<'a> {
    page: &'a Page,
    events: Vec<Event<'a>>,
}

pub fn downloads() -> impl Iterator<Item = String> {
    ENGINES.iter().filter_map(|engine| engine.download.map(String::from))
}

pub fn panel(manual: &Manual) -> Result<Markup> {
    Ok(html! {
        div #engines role="radiogroup" aria-label="Engine or language" {
            @for (place, engine) in ENGINES.iter().enumerate() {
                label { input.unseen type="radio" name="engine" value=(engine.name) checked[place == 0]; (engine.label) }
            }
        }
        @for (place, engine) in ENGINES.iter().enumerate() {
            section data-engine=(engine.name) aria-label=(engine.label) hidden[place > 0] { (section(manual, engine)?) }
        }
    })
}

fn section(manual: &Manual, engine: &Engine) -> Result<Markup> {
    let install = find(manual, "install", engine.name)?;
    let snippet = find(manual, "snippet", engine.name)?;
    Ok(html! {
        (install.render(manual, "Install"))
        p {
            @if let Some(path) = engine.download {
                @let file = path.rsplit('/').next().unwrap_or(path);
                a href=(flat_name(path)) download=(file) { "Download " (file) } " · "
            }
            a href=(snippet.page.address()) { "The guide" }
        }
        (snippet.render(manual, engine.snippet_title))
    })
}

fn find<'a>(manual: &'a Manual, kind: &str, name: &str) -> Result<Block<'a>> {
    let marker = format!("<!-- {kind}: {name} -->");
    let mut blocks = Vec::new();
    for page in &manual.pages {
        let events = page.events();
        for place in (0..events.len()).filter(|&place| is_marker(&events[place], kind, name)) {
            let is_html = |event: &&Event| {
                matches!(event, Event::Html(_) | Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock))
            };
            let mut rest = events[place..].iter().skip_while(is_html).peekable();
            let end = match rest.peek() {
                Some(Event::Start(Tag::CodeBlock(_))) => Event::End(TagEnd::CodeBlock),
                Some(Event::Start(Tag::Paragraph)) if kind == "install" => Event::End(TagEnd::Paragraph),
                _ => bail!("{}: no block follows {marker}", page.path),
            };
            let events = rest.take_while(|&event| *event != end).chain([&end]).cloned().collect();
            blocks.push(Block { page, events });
        }
    }
    match &blocks[..] {
        [] => bail!("no guide in docs/ or integrations/ has {marker}"),
        [_] => Ok(blocks.remove(0)),
        [first, second, ..] => bail!("{marker} is in both {} and {}", first.page.path, second.page.path),
    }
}

fn is_marker(event: &Event, kind: &str, name: &str) -> bool {
    let Event::Html(line) = event else { return false };
    let names = line.trim().strip_prefix(&format!("<!-- {kind}:")).and_then(|rest| rest.strip_suffix("-->"));
    names.is_some_and(|names| names.split_whitespace().any(|other| other == name))
}

impl Block<'_> {
    fn render(&self, manual: &Manual, title: &str) -> Markup {
        let is_code = matches!(self.events.first(), Some(Event::Start(Tag::CodeBlock(_))));
        html! {
            div.block {
                div.bar {
                    h3 { (title) }
                    @if is_code {
                        output {}
                        button data-action="copy" aria-label={ "Copy: " (title) } { "Copy" }
                    }
                }
                (manual.render_part(self.page, &self.events))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn found(markdown: &str, kind: &str, name: &str) -> Result<String> {
        let manual = Manual { pages: vec![Page { path: "docs/a.md".into(), markdown: markdown.into() }] };
        Ok(find(&manual, kind, name)?.render(&manual, "").into_string())
    }

    #[test]
    fn every_engine_has_its_snippet_install_line_and_file() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        panel(&Manual::read(&root).unwrap()).unwrap();
        downloads().for_each(|file| assert!(root.join(&file).is_file(), "{file}"));
    }

    #[test]
    fn a_marker_takes_the_next_block_and_code_stays_text() {
        let markdown =
            "<!-- install: c rust -->\nCopy `it`.\n\nMore.\n\n<!-- snippet: c -->\n\n```html\n<script>\n```\n";
        assert!(found(markdown, "install", "rust").unwrap().ends_with("<p>Copy <code>it</code>.</p>\n</div>"));
        assert!(found(markdown, "snippet", "c").unwrap().contains("&lt;script&gt;\n</code>"));
    }

    #[test]
    fn a_missing_doubled_or_stray_marker_is_refused() {
        let marked = "<!-- snippet: cocos2d-js -->\n```\nx\n```\n";
        let cause = |markdown: &str, name| found(markdown, "snippet", name).unwrap_err().to_string();
        assert!(cause(marked, "c").starts_with("no guide"));
        assert!(cause(&marked.repeat(2), "cocos2d-js").contains("in both"));
        assert!(cause("<!-- snippet: c -->\nWords.", "c").contains("no block follows"));
    }
}

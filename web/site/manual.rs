//! The project's Markdown as web pages, so that a snippet can link to its guide.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub struct Manual {
    pub pages: Vec<Page>,
}

pub struct Page {
    /// From the project's root.
    pub path: String,
    pub markdown: String,
}

impl Manual {
    pub fn read(root: &Path) -> Result<Self> {
        let mut paths = vec!["README.md".to_owned()];
        for (folder, file) in [("docs", ""), ("integrations", "/README.md")] {
            for entry in fs::read_dir(root.join(folder)).context("run this in the project's root")? {
                paths.push(format!("{folder}/{}{file}", entry?.file_name().display()));
            }
        }
        paths.retain(|path| path.ends_with(".md") && root.join(path).is_file());
        paths.sort();
        let read = |path: String| {
            let markdown = fs::read_to_string(root.join(&path)).with_context(|| format!("cannot read {path}"))?;
            Ok(Page { path, markdown })
        };
        Ok(Self { pages: paths.into_iter().map(read).collect::<Result<_>>()? })
    }

    pub fn render(&self, page: &Page) -> Markup {
        let mut events = page.events();
        name_headings(&mut events);
        html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "framestamp: " (page.path) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="page.css";
                body #manual {
                    nav { a href="index.html" { "The scroller" } " · " a href="README.html" { "The manual" } }
                    (self.render_part(page, &events))
                }
            }
        }
    }

    /// A picture, or a link to a file that the site lacks, leaves only its words.
    pub fn render_part(&self, page: &Page, events: &[Event]) -> Markup {
        let mut is_link_kept = false;
        let events = events.iter().cloned().filter_map(|mut event| {
            match &mut event {
                Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => return None,
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let address = self.address_of(page, dest_url);
                    is_link_kept = address.is_some();
                    *dest_url = address?.into();
                }
                Event::End(TagEnd::Link) if !is_link_kept => return None,
                _ => {}
            }
            Some(event)
        });
        let mut text = String::new();
        pulldown_cmark::html::push_html(&mut text, events);
        PreEscaped(text)
    }

    fn address_of(&self, from: &Page, link: &str) -> Option<String> {
        if link.contains("://") {
            return Some(link.into());
        }
        let (file, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
        let path = if file.is_empty() { from.path.clone() } else { from.resolve(file) };
        Some(self.pages.iter().find(|page| page.path == path)?.address() + fragment)
    }
}

impl Page {
    pub fn events(&self) -> Vec<Event<'_>> {
        Parser::new_ext(&self.markdown, Options::ENABLE_TABLES).collect()
    }

    pub fn address(&self) -> String {
        format!("{}.html", flat_name(self.path.trim_end_matches(".md")))
    }

    /// The path from the project's root of a file that this page names.
    fn resolve(&self, relative: &str) -> String {
        let mut parts: Vec<_> = self.path.split('/').collect();
        parts.pop();
        for part in relative.split('/') {
            match part {
                ".." => drop(parts.pop()),
                "." => {}
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }
}

/// The site is one folder.
pub fn flat_name(path: &str) -> String {
    path.replace('/', "-")
}

/// Gives each heading the anchor that GitHub would.
fn name_headings(events: &mut [Event]) {
    let mut words = String::new();
    for event in events.iter_mut().rev() {
        match event {
            Event::End(TagEnd::Heading(_)) => words.clear(),
            Event::Text(text) | Event::Code(text) => words.insert_str(0, text),
            Event::Start(Tag::Heading { id, .. }) => {
                let mut anchor = words.to_lowercase().replace(' ', "-");
                anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                *id = Some(anchor.into());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lead_to_pages_of_the_site_or_become_text() {
        let markdown =
            "## Use `it`, now\n[a](../README.md#try-it) [b](#use-it-now) [c](../src/lib.rs) ![d](pictures/d.png)";
        let pages = [("docs/a.md", markdown), ("README.md", "")];
        let manual =
            Manual { pages: pages.map(|(path, text)| Page { path: path.into(), markdown: text.into() }).into() };
        let html = manual.render(&manual.pages[0]).into_string();
        assert!(html.contains(r#"<h2 id="use-it-now">"#), "{html}");
        let links = r#"<a href="README.html#try-it">a</a> <a href="docs-a.html#use-it-now">b</a> c d</p>"#;
        assert!(html.contains(links), "{html}");
    }
}

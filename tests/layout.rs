//! The program's imports go one way: from part to part, and from file to file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

/// From the top down. Each may import only those after it.
const PARTS: [&str; 8] = ["commands", "window", "render", "map", "sources", "session", "judge", "loops"];

/// A path such as `crate::demo::map`, by its segments.
type ModulePath = Vec<String>;
/// For each file, the others that it names.
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

#[test]
fn each_part_imports_only_those_below_it() {
    let height = |module: &ModulePath| {
        let part = module.get(2)?;
        Some(PARTS.iter().position(|known| known == part).unwrap_or_else(|| panic!("{part} is not in PARTS")))
    };
    for (module, imported) in imports(&program()) {
        for other in imported {
            let goes_up = height(&module).zip(height(&other)).is_some_and(|(from, to)| to < from);
            assert!(!goes_up, "{} imports {}, which is above it", module.join("::"), other.join("::"));
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let imports = imports(&program());
    assert!(imports.values().flatten().count() > 100, "the imports were not found");
    assert_eq!(circle(imports), Vec::<String>::new(), "these files import each other");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let files = [
        ("crate::demo::a", "mod b; mod c; mod d; pub use b::B; pub struct A;"),
        ("crate::demo::a::b", "use super::{c::{self, C}};"),
        ("crate::demo::a::c", "fn f() { crate::demo::a::A::new(); }"),
        ("crate::demo::a::d", "use super::b::B;"),
    ];
    let files = files.map(|(module, text)| (module.split("::").map(String::from).collect(), text.into()));
    assert_eq!(circle(imports(&files.into())), ["crate::demo::a", "crate::demo::a::b", "crate::demo::a::c"]);
}

/// The source of each file of src/demo, tests apart.
fn program() -> BTreeMap<ModulePath, String> {
    let mut files = BTreeMap::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/demo");
    let mut pending = vec![(root, vec!["crate".to_owned()])];
    while let Some((path, mut module)) = pending.pop() {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        if name == "tests" {
            continue;
        }
        if name != "mod" {
            module.push(name);
        }
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| (entry.unwrap().path(), module.clone())));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
    files
}

fn imports(files: &BTreeMap<ModulePath, String>) -> Imports {
    let file_of = |path: &ModulePath| {
        (1..=path.len()).rev().map(|end| path[..end].to_vec()).find(|prefix| files.contains_key(prefix))
    };
    let imports_of = |module: &ModulePath, text: &str| {
        let mut named = NamedPaths::default();
        named.visit_file(&syn::parse_file(text).unwrap());
        named.0.iter().filter_map(|path| file_of(&absolute(module, path))).filter(|other| other != module).collect()
    };
    files.iter().map(|(module, text)| (module.clone(), imports_of(module, text))).collect()
}

fn absolute(module: &ModulePath, path: &ModulePath) -> ModulePath {
    let mut resolved = module.clone();
    for segment in path {
        match segment.as_str() {
            "crate" => resolved.truncate(1),
            "super" => drop(resolved.pop()),
            "self" => {}
            _ => resolved.push(segment.clone()),
        }
    }
    resolved
}

/// What is left when the files at either end of a chain have been taken away, again and again.
fn circle(mut imports: Imports) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, imported| {
            let imports_one = imported.iter().any(|other| before.contains_key(other));
            let is_imported = before.values().any(|others| others.contains(module));
            imports_one && is_imported
        });
        if imports.len() == before.len() {
            return imports.keys().map(|module| module.join("::")).collect();
        }
    }
}

/// Every path in a file's `use` items and code.
#[derive(Default)]
struct NamedPaths(Vec<ModulePath>);

impl NamedPaths {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_use(&with(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.0.push(with(&name.ident)),
            syn::UseTree::Rename(rename) => self.0.push(with(&rename.ident)),
            syn::UseTree::Glob(_) => self.0.push(prefix.to_vec()),
            syn::UseTree::Group(group) => group.items.iter().for_each(|item| self.add_use(prefix, item)),
        }
    }
}

impl Visit<'_> for NamedPaths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }
}

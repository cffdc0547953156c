//! Works out which source files each source file uses.
//!
//! A name is followed through re-exports to the file that defines it, so a `mod.rs` that only
//! declares and re-exports its children is not a dependency of anything.

use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::strongly_connected_components;
use syn::{ItemMod, ItemUse, UseTree, Visibility, visit::Visit};

/// A path in Rust's sense, as its segments. A module's path leaves out the leading `crate`.
type Segments = Vec<String>;

/// What one file declares and mentions, leaving out its unit tests.
#[derive(Default)]
struct Module {
    /// Each name that a `use` brings in, and the path that it stands for.
    aliases: BTreeMap<String, Segments>,
    /// The modules that it re-exports with `pub use module::*`.
    globs: Vec<Segments>,
    /// The names that it defines.
    defines: BTreeSet<String>,
    /// Every path in its code, and in its private `use` items.
    mentions: Vec<Segments>,
}

impl Module {
    fn parse(code: &str) -> Self {
        let file = syn::parse_file(code).unwrap();
        let mut module = Self::default();
        module.visit_file(&file);
        module.defines = file.items.iter().filter_map(name_of).collect();
        module
    }

    fn add_use(&mut self, mut path: Segments, tree: &UseTree, is_export: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_export);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree, is_export);
                }
                return;
            }
            UseTree::Glob(_) if is_export => return self.globs.push(path),
            UseTree::Glob(_) => return self.mentions.push(path),
            UseTree::Name(used) => (&used.ident, None),
            UseTree::Rename(used) => (&used.ident, Some(used.rename.to_string())),
        };
        if name != "self" {
            path.push(name.to_string());
        }
        let alias = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        if !is_export {
            self.mentions.push(path.clone());
        }
        self.aliases.insert(alias, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            syn::visit::visit_item_mod(self, item);
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }
}

fn name_of(item: &syn::Item) -> Option<String> {
    let name = match item {
        syn::Item::Const(it) => &it.ident,
        syn::Item::Enum(it) => &it.ident,
        syn::Item::Fn(it) => &it.sig.ident,
        syn::Item::Static(it) => &it.ident,
        syn::Item::Struct(it) => &it.ident,
        syn::Item::Trait(it) => &it.ident,
        syn::Item::Type(it) => &it.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// A crate's modules, by their paths.
struct Modules(BTreeMap<Segments, Module>);

impl Modules {
    /// The module that defines what `path` names when it is written in `from`. `None` if the
    /// path names a local variable, or something of another crate's.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let Some((first, rest)) = path.split_first() else { return Some(from.to_vec()) };
        match first.as_str() {
            "crate" => return self.resolve(&[], rest),
            "super" => return self.resolve(&from[..from.len() - 1], rest),
            "self" if !rest.is_empty() => return self.resolve(from, rest),
            _ => {}
        }
        let module = &self.0[from];
        let child = [from, &path[..1]].concat();
        if module.defines.contains(first) && (rest.is_empty() || !self.0.contains_key(&child)) {
            return Some(from.to_vec());
        }
        if self.0.contains_key(&child) {
            return self.resolve(&child, rest);
        }
        if let Some(target) = module.aliases.get(first) {
            return self.resolve_use(from, &[target, rest].concat());
        }
        let mut exported = module.globs.iter().filter_map(|glob| self.resolve_use(from, glob));
        exported.find(|it| self.0[it].defines.contains(first))
    }

    /// The same for the path of a `use` item, which may start with another crate's name.
    fn resolve_use(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let starts_with_child = self.0.contains_key(&[from, &path[..1]].concat());
        let is_ours = starts_with_child || ["crate", "super", "self"].contains(&path[0].as_str());
        is_ours.then(|| self.resolve(from, path))?
    }
}

/// For each module, such as `view::cars::body`, the modules that it uses.
pub type Graph = BTreeMap<String, BTreeSet<String>>;

/// The graph of a crate, given each file's path under `src/` and its code.
pub fn graph<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Graph {
    let parsed = files.into_iter().map(|(file, code)| (module_path(file), Module::parse(code)));
    let modules = Modules(parsed.collect());
    let mut graph = Graph::new();
    for (from, module) in &modules.0 {
        let used = module.mentions.iter().filter_map(|path| modules.resolve(from, path));
        let others = used.filter(|to| to != from).map(|to| to.join("::"));
        graph.insert(from.join("::"), others.collect());
    }
    graph
}

fn module_path(file: &str) -> Segments {
    let names = file.trim_end_matches(".rs").split('/');
    names.filter(|name| !["mod", "lib"].contains(name)).map(String::from).collect()
}

/// Each group of modules that all use each other, directly or not.
pub fn cycles(graph: &Graph) -> Vec<Vec<&String>> {
    let modules: Vec<_> = graph.keys().collect();
    let mut groups = strongly_connected_components(&modules, |module| &graph[*module]);
    groups.retain(|group| group.len() > 1);
    groups.iter_mut().for_each(|group| group.sort());
    groups
}

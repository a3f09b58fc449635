//! No import circle crosses a folder, at any depth, and no rule set imports another.
//!
//! Files of one folder may import each other, and all that is in a folder may use what its own `mod.rs` defines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{ItemMod, ItemUse, UseTree};

/// The names that lead from a crate's root to a module, or to an item.
type Route = Vec<String>;

/// What one file names, by routes from its crate's root.
#[derive(Default)]
struct Module {
    route: Route,
    /// By the name that each has in this module, through which other modules may reach it.
    imports: BTreeMap<String, Route>,
    mentions: Vec<Route>,
}

impl Module {
    fn mention(&mut self, written: &[String]) -> Route {
        let mut route = self.route.clone();
        for name in written {
            match name.as_str() {
                "crate" => route.clear(),
                "super" => drop(route.pop()),
                "self" => {}
                _ => route.push(name.clone()),
            }
        }
        self.mentions.push(route.clone());
        route
    }

    fn import(&mut self, before: &[String], tree: &UseTree) {
        let then = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.import(&then(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(before, tree)),
            UseTree::Glob(_) => drop(self.mention(before)),
            UseTree::Name(syn::UseName { ident: name @ ident })
            | UseTree::Rename(syn::UseRename { ident, rename: name, .. }) => {
                let route = self.mention(&then(ident));
                self.imports.insert(name.to_string(), route);
            }
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.mention(&Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())));
        }
        syn::visit::visit_path(self, path);
    }

    /// The only modules within a file are its tests, which may import anything.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

struct Crate(BTreeMap<Route, Module>);

impl Crate {
    fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let read = |(path, text): (String, String)| {
            let names = path.trim_end_matches(".rs").split('/').filter(|name| !["mod", "lib", "main"].contains(name));
            let mut module = Module { route: names.map(str::to_owned).collect(), ..Module::default() };
            module.visit_file(&syn::parse_file(&text).unwrap());
            (module.route.clone(), module)
        };
        Self(files.into_iter().map(read).collect())
    }

    fn in_folder(folder: &str) -> Self {
        let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
        let named = |file: &Path| file.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
        let sources = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
        Self::of(sources.map(|file| (named(&file), std::fs::read_to_string(file).unwrap())))
    }

    /// The file that defines what `route` leads to, through any re-exports.
    fn home<'a>(&'a self, route: &[String]) -> &'a Route {
        let module = (0..=route.len()).rev().find_map(|length| self.0.get(&route[..length])).unwrap();
        let rest = &route[module.route.len()..];
        match rest.first().and_then(|name| module.imports.get(name)) {
            Some(imported) if !route.starts_with(imported) => self.home(&[imported, &rest[1..]].concat()),
            _ => &module.route,
        }
    }

    /// Each pair of files of which the first imports from the second.
    fn imports(&self) -> BTreeSet<(&Route, &Route)> {
        let mentions = self.0.values().flat_map(|module| module.mentions.iter().map(|route| (&module.route, route)));
        mentions.map(|(from, route)| (from, self.home(route))).filter(|(from, to)| from != to).collect()
    }

    /// Each import that leads out of a folder, and from there back into it.
    fn imports_in_circles(&self) -> Vec<String> {
        let mut imports = self.imports();
        imports.retain(|(from, to)| !from.starts_with(to) && !to.starts_with(from));
        let is_folder =
            |route: &[String]| self.0.keys().any(|other| other.len() > route.len() && other.starts_with(route));
        let mut found = Vec::new();
        for &(from, to) in &imports {
            // Where the two part, a whole folder counts as one.
            let depth = from.iter().zip(to).take_while(|(one, other)| one == other).count();
            let parent = &from[..depth];
            let part = |route: &Route| route[..route.len().min(depth + 1)].to_vec();
            if !is_folder(&part(from)) {
                continue;
            }
            let mut reached = BTreeSet::from([part(to)]);
            let within = || imports.iter().filter(|(from, to)| from.starts_with(parent) && to.starts_with(parent));
            while let Some((_, next)) =
                within().find(|(from, to)| reached.contains(&part(from)) && !reached.contains(&part(to)))
            {
                reached.insert(part(next));
            }
            if reached.contains(&part(from)) {
                found.push(format!("{} imports {}", from.join("::"), to.join("::")));
            }
        }
        found
    }
}

#[test]
fn no_import_circle_crosses_a_folder() {
    let circles = ["sim-core/src", "sim-batch/src", "src"].map(|folder| Crate::in_folder(folder).imports_in_circles());
    assert!(circles.iter().all(Vec::is_empty), "these imports leave a folder and lead back to it: {circles:#?}");
}

#[test]
fn a_circle_is_seen_at_any_depth_and_through_a_re_export() {
    let circles = |leaf: &str| {
        let files = [
            ("lib.rs", "mod game;"),
            ("game/mod.rs", "pub use self::battle::turn::Turn;"),
            ("game/stats.rs", leaf),
            ("game/battle/mod.rs", "use self::turn::Turn; pub struct Battle;"),
            ("game/battle/turn.rs", "use super::Battle; use crate::game::{stats::Stats};"),
        ];
        Crate::of(files.map(|(path, text)| (path.to_owned(), text.to_owned()))).imports_in_circles()
    };
    assert_eq!(circles("pub struct Stats;"), [""; 0]);
    assert_eq!(circles("pub struct Stats(super::Turn);"), ["game::battle::turn imports game::stats"]);
}

#[test]
fn a_rule_set_imports_no_other() {
    let sim_core = Crate::in_folder("sim-core/src");
    let folder = |route: &Route| route.get(1).filter(|_| route[0] == "rules").cloned();
    let pairs = sim_core.imports().into_iter().filter_map(|(from, to)| folder(from).zip(folder(to)));
    let shared: BTreeSet<_> = pairs.filter(|(from, to)| from != to).map(|(_, to)| to).collect();
    assert_eq!(Vec::from_iter(shared), ["miniature"]);
}

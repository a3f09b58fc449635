//! The folders of each crate import one another in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// For each module directly under `folder`, the others that it names by a path that starts with `prefix`.
fn imports(folder: &str, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for file in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        let inside = file.path().strip_prefix(&folder).unwrap();
        if inside.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let module = inside.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs").to_owned();
        let text = std::fs::read_to_string(file.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod").next().unwrap();
        for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for path in line.split(prefix).skip(1) {
                let named: String = path.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
                assert!(named.starts_with(char::is_lowercase), "{inside:?} should name the module in: {line}");
                if named != module {
                    imports.entry(module.clone()).or_default().insert(named);
                }
            }
        }
    }
    imports
}

#[test]
fn no_crate_has_an_import_cycle() {
    for folder in ["sim-core/src", "sim-batch/src", "src"] {
        let mut left = imports(folder, "crate::");
        assert!(left.len() > 2, "{folder}");
        while let Some(settled) = left.keys().find(|module| left[*module].iter().all(|other| !left.contains_key(other)))
        {
            left.remove(&settled.clone());
        }
        assert!(left.is_empty(), "{folder} has a cycle among {left:#?}");
    }
}

#[test]
fn a_rule_set_imports_no_other() {
    let imports = imports("sim-core/src/rules", "crate::rules::");
    assert!(imports.contains_key("dma"));
    assert!(imports.values().flatten().all(|module| module == "miniature"), "{imports:#?}");
}

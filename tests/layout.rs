//! The layout that docs/architecture.md describes, as far as the compiler does not hold us to it.
#![cfg(test)]

use std::{
    fs,
    path::{Path, PathBuf},
};

use regex::Regex;
use walkdir::WalkDir;

/// Each file below `folder`, without its tests.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = WalkDir::new(root.join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    let code = paths.filter(|path| path.extension() == Some("rs".as_ref()) && !path.ends_with("tests.rs"));
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        (path.strip_prefix(root).unwrap().into(), text.split("#[cfg(test)]\nmod tests {").next().unwrap().into())
    };
    code.map(read).collect()
}

#[test]
fn each_module_imports_only_those_that_are_declared_before_it() {
    let lib = include_str!("../src/lib.rs");
    let declaration = Regex::new(r"mod (\w+);").unwrap();
    let order: Vec<_> = declaration.captures_iter(lib).map(|found| found.get(1).unwrap().as_str()).collect();
    // A path from the crate's root, or a list of them.
    let path = Regex::new(r"crate::(?:\w+|\{[^;]*;)").unwrap();
    for (file, text) in sources("src") {
        let module = file.iter().nth(1).and_then(|name| Path::new(name).file_stem()).unwrap();
        let Some(position) = order.iter().position(|name| *name == module) else { continue };
        for later in &order[position + 1..] {
            let names_it = Regex::new(&format!(r"(crate::\{{?|\n {{4}}|^crate::\{{.*, ){later}\b")).unwrap();
            let import = path.find_iter(&text).find(|import| names_it.is_match(import.as_str()));
            assert_eq!(import.map(|import| import.as_str()), None, "{} imports {later}", file.display());
        }
    }
}

#[test]
fn the_engine_the_manifests_and_the_platform_name_no_component() {
    let name = Regex::new(r"(?i)kserve|kueue|maistra|authorino|knative|istio|modelmesh|trustyai|workbench").unwrap();
    for (file, text) in
        ["engine/src", "manifests/src", "src/platform", "src/admission", "src/operator"].into_iter().flat_map(sources)
    {
        assert_eq!(name.find(&text).map(|found| found.as_str()), None, "in {}", file.display());
    }
}

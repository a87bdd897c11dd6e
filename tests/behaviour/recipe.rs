//! The manual's recipe for adding a component, followed in a copy of the repository.

use std::{fs, path::Path, process::Command};

use anyhow::Context;
use regex::Regex;

use crate::support::*;

/// For each step, the line that its snippet goes above.
const PLACES: [&str; 4] = ["/// KubeRay", "pub const RAY", "register(plain::RAY)", "- folder: ray"];

#[test]
#[ignore = "needs SLOW_TESTS"]
fn a_component_added_by_the_recipe_becomes_ready() -> Result<()> {
    let copy = tempfile::tempdir()?;
    let files = output_of(Command::new("git").arg("ls-files").current_dir(in_repository("")))?;
    for file in files.lines() {
        fs::create_dir_all(copy.path().join(file).parent().context("no folder")?)?;
        fs::copy(in_repository(file), copy.path().join(file))?;
    }
    follow_the_steps(copy.path())?;
    regenerate(copy.path())?;

    let binary = copy.path().join("target/debug/dsc-operator");
    let cluster = Cluster::openshift_for(&binary, &[])?;
    cluster.apply_all(&parse_yaml(&fs::read_to_string(copy.path().join("config/rbac/cluster_role.yaml"))?)?)?;
    let tree = Tree::empty()?;
    tree.add("widgets/odh", "controller=old\n", &[])?;
    let _operator =
        cluster.operator_from(&binary).manifests(&tree).env("RELATED_IMAGE_WIDGETS_IMAGE", "new").start()?;

    let status = cluster.deploy(&[dsci(state("Removed")), dsc(managed(&["widgets"]))])?;
    assert_eq!(status.message("ComponentsReady"), "1/1 components ready");
    assert!(cluster.has(DEPLOYMENT.at(APP, "widgets"))?);
    assert_eq!(cluster.get(CONFIG_MAP.at(APP, "widgets-parameters"))?.text("/data/controller"), "new");
    assert_nothing_was_denied(&cluster)
}

fn follow_the_steps(repository: &Path) -> Result<()> {
    let recipe = text_of("docs/architecture.md")?;
    let steps: Vec<_> = Regex::new(r"(?s)\d\. In `(.+?)`.*?```\w+\n(.*?) *```")?.captures_iter(&recipe).collect();
    assert_eq!(steps.len(), PLACES.len());
    for (step, place) in steps.iter().zip(PLACES) {
        let file = repository.join(&step[1]);
        let text = fs::read_to_string(&file)?;
        let line = text.lines().find(|line| line.trim_start().starts_with(place)).context(place)?;
        let indent = &line[..line.len() - line.trim_start().len()];
        let snippet: String = step[2].lines().map(|line| format!("{indent}{}\n", &line["   ".len()..])).collect();
        fs::write(file, text.replacen(line, &(snippet + line), 1))?;
    }
    Ok(())
}

/// Runs the test that writes the role. Cargo builds the operator for it.
fn regenerate(repository: &Path) -> Result<()> {
    // Under another version the copy can share the compiled dependencies, and overwrites none of our own crates.
    let (ours, other) = (format!("version = \"{}\"", env!("CARGO_PKG_VERSION")), "version = \"99.0.0\"");
    for manifest in ["Cargo.toml", "hack/fuzzing/Cargo.toml"].map(|file| repository.join(file)) {
        fs::write(&manifest, fs::read_to_string(&manifest)?.replace(&ours, other))?;
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--workspace", "--offline", "--target-dir=target", "--test=behaviour", "catalog_are_current"]);
    cargo.env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join(".."));
    output_of(cargo.current_dir(repository).env("UPDATE", "1")).map(drop)
}

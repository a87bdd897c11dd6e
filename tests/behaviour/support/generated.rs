//! Files that are generated and committed. `UPDATE=1` rewrites them, and otherwise they are only compared.

use std::{
    collections::BTreeMap,
    fs,
    sync::{Mutex, PoisonError},
};

use anyhow::ensure;
use dsc_operator_api::crds::definitions;
use walkdir::WalkDir;

use super::*;

const CLUSTER_ROLE_FILE: &str = "config/rbac/cluster_role.yaml";

/// Holds each file to its text, and the folders to these files. `hack/test WORD` runs the test that calls this.
pub fn keep_current(word: &str, folders: &[&str], files: Vec<(String, String)>) -> Result<()> {
    let wanted: BTreeMap<_, _> = files.into_iter().map(|(path, text)| (in_repository(&path), text)).collect();
    let entries = folders.iter().flat_map(|folder| WalkDir::new(in_repository(folder))).flatten();
    let present = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    let is_stale = |path: &PathBuf| fs::read_to_string(path).ok().as_ref() != wanted.get(path);
    for path in present.chain(wanted.keys().cloned()).filter(is_stale) {
        let may_write = env::var_os("UPDATE").is_some();
        ensure!(may_write, "{} is out of date: run `UPDATE=1 hack/test {word}` and commit the result", path.display());
        fs::create_dir_all(path.parent().context("no folder")?)?;
        wanted.get(&path).map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text))?;
    }
    Ok(())
}

/// The objects of `config/default`, once the generated part of its role is current.
pub fn default_installation() -> Result<Vec<Object>> {
    // One test must not read the role while another writes it.
    static ROLE: Mutex<()> = Mutex::new(());
    let _turn = ROLE.lock().unwrap_or_else(PoisonError::into_inner);
    keep_current("bundle", &[], vec![(CLUSTER_ROLE_FILE.into(), cluster_role()?)])?;
    kustomized("config/default")
}

/// The role, with the rules for the components' resources written anew.
fn cluster_role() -> Result<String> {
    let text = text_of(CLUSTER_ROLE_FILE)?;
    let (before, rest) = text.split_once("from here.\n").context("no generated part")?;
    let (_, after) = rest.split_once("  # To here.").context("the generated part has no end")?;
    let group = dsc_operator_api::components::GROUP;
    let mut plurals: Vec<_> = definitions().filter(|kind| kind.group == group).map(|kind| kind.plural).collect();
    plurals.sort_unstable();
    let rule = |subresource: &str, verbs: &str| {
        let resources: String = plurals.iter().map(|plural| format!("      - {plural}{subresource}\n")).collect();
        format!("  - apiGroups: [{group}]\n    resources:\n{resources}    verbs: [{verbs}]\n")
    };
    let rules = rule("", "get, list, watch, create, patch, delete") + &rule("/status", "patch");
    Ok(format!("{before}from here.\n{rules}  # To here.{after}"))
}

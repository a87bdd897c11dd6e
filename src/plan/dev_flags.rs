//! Which entry of `devFlags.manifests` replaces which tree.

use std::path::{Component::ParentDir, Path};

use dsc_operator_api::components::ManifestsArchive;
use serde::Deserialize;
use serde_json::Value;

use super::{Finding, Level};
use crate::catalog::{Component, KSERVE, MODEL_CONTROLLER, MODEL_MESH, Tree};

/// The condition for warnings about `devFlags`.
pub const CONDITION: &str = "DevFlagsApplied";

/// The entries in a component's spec, or in its block of the DSC. The CRDs see to their shape.
pub fn archives(spec: &Value) -> Vec<ManifestsArchive> {
    Vec::deserialize(&spec["devFlags"]["manifests"]).unwrap_or_default()
}

/// The model controller has no entries of its own. It looks among KServe's, or among ModelMesh's if KServe has none.
pub fn of_model_controller(kserve: &Value, model_mesh: &Value) -> Option<ManifestsArchive> {
    let managed = [kserve, model_mesh].into_iter().filter(|block| block["managementState"] == "Managed");
    used(MODEL_CONTROLLER.trees, &managed.map(archives).find(|list| !list.is_empty())?).next().cloned()
}

pub fn replaces(component: &Component, archives: &[ManifestsArchive]) -> bool {
    used(component.trees, archives).next().is_some()
}

pub fn entry_for<'a>(tree: &Tree, archives: &'a [ManifestsArchive]) -> Option<&'a ManifestsArchive> {
    archives.iter().find(|archive| (tree.takes)(archive))
}

/// The entries that replace one of `trees`.
fn used<'a>(trees: &[Tree], archives: &'a [ManifestsArchive]) -> impl Iterator<Item = &'a ManifestsArchive> {
    trees.iter().filter_map(|tree| entry_for(tree, archives))
}

/// A warning for each entry that has no effect on `trees`, which are those that the component runs on.
pub fn unused(component: &Component, trees: &[Tree], archives: &[ManifestsArchive]) -> Vec<Finding> {
    let mut in_use: Vec<_> = used(trees, archives).collect();
    if [KSERVE.key, MODEL_MESH.key].contains(&component.key) {
        in_use.extend(used(MODEL_CONTROLLER.trees, archives));
    }
    let warning = |(index, _)| {
        let message = format!(
            "devFlags.manifests[{index}] of {} is ignored: it matches none of its trees, or an earlier entry does",
            component.key
        );
        Finding::new(Level::Warning, CONDITION, "UnusedEntry", message)
    };
    archives.iter().enumerate().filter(|(_, archive)| !in_use.contains(archive)).map(warning).collect()
}

/// The folder of the download to build.
pub fn overlay(tree: &Tree, archive: &ManifestsArchive) -> Result<String, Finding> {
    match archive.source_path.as_str() {
        "" => Ok(tree.overlay.into()),
        path if Path::new(path).components().any(|part| part == ParentDir) => {
            let message = format!("devFlags.manifests is refused: sourcePath {path:?} leaves its folder");
            Err(Finding::stalled("DownloadRefused", message))
        }
        path => Ok(format!("{path}{}", tree.suffix)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::catalog::MODEL_REGISTRY;

    fn block(state: &str, uris: &[&str]) -> Value {
        let entries: Vec<_> = uris.iter().map(|uri| json!({"uri": uri})).collect();
        json!({"managementState": state, "devFlags": {"manifests": entries}})
    }

    #[test]
    fn the_model_controller_reads_one_list() {
        let mesh = block("Managed", &["modelmesh", "mesh/odh-model-controller"]);
        let uri = |kserve| of_model_controller(&kserve, &mesh).map(|entry| entry.uri);
        assert_eq!(uri(block("Managed", &["kserve", "modelcontroller"])).unwrap(), "modelcontroller");
        assert_eq!(uri(block("Managed", &["kserve"])), None);
        assert_eq!(uri(block("Managed", &[])).unwrap(), "mesh/odh-model-controller");
        assert_eq!(uri(block("Removed", &["modelcontroller"])).unwrap(), "mesh/odh-model-controller");
    }

    #[test]
    fn an_entry_without_effect_is_a_warning() {
        let entries = archives(&block("Managed", &["other", "kserve", "odh-model-controller", "kserve-2"]));
        let [first, last] = &unused(&KSERVE, KSERVE.trees, &entries)[..] else { panic!("expected two warnings") };
        assert!(first.message.contains("[0]") && last.message.contains("[3]") && !first.blocks());
    }

    #[test]
    fn a_source_path_moves_every_tree_of_the_model_registry() {
        let overlays = |path: &str| -> Result<Vec<_>, _> {
            let entry = ManifestsArchive { source_path: path.into(), ..ManifestsArchive::default() };
            MODEL_REGISTRY.trees.iter().map(|tree| overlay(tree, &entry)).collect()
        };
        assert_eq!(overlays("").unwrap(), ["overlays/odh", "overlays/odh/extras"]);
        assert_eq!(overlays("dev").unwrap(), ["dev", "dev/extras"]);
        assert!(overlays("dev/../..").is_err());
    }
}

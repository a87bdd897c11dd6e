//! Every component's trees, against the lock file and the real manifests.

use std::path::{Path, PathBuf};

use dsc_operator_manifests::{RenderError, RenderKey, Renderer, Tree, download::lock};

/// Each tree, with its place below the manifests folder.
fn trees() -> Vec<(PathBuf, &'static Tree)> {
    let mut trees = Vec::new();
    for (_, definition) in dsc_operator::testing::definitions_of_both() {
        trees.extend(definition.trees.iter().map(|tree| (Path::new(definition.folder).join(tree.folder), tree)));
    }
    trees
}

#[test]
fn the_built_in_lock_pins_every_tree() {
    let pins = lock::parse(include_str!("../config/manifests.lock.yaml")).unwrap();
    let services =
        dsc_operator::testing::definitions_of_both().into_iter().flat_map(|(_, definition)| definition.other_folders);
    for folder in trees().into_iter().map(|(folder, _)| folder).chain(services.map(|(name, _)| name.into())) {
        assert!(pins.iter().any(|pin| pin.folder == folder), "{folder:?}");
    }
}

#[tokio::test]
#[ignore = "needs ../shared/data/manifests"]
async fn every_real_tree_would_pass_as_a_download() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/manifests/odh-2.35");
    let cache = tempfile::tempdir().unwrap();
    let renderer = Renderer::new(cache.path().into());
    for (folder, tree) in trees().into_iter().filter(|(folder, _)| root.join(folder).exists()) {
        let key = RenderKey { is_downloaded: true, ..tree.render_key(&root.join(&folder)) };
        // A download is checked before kustomize is looked for.
        let error = renderer.render(&key).await.err();
        assert!(matches!(error, None | Some(RenderError::NotInstalled(_))), "{folder:?}: {error:?}");
    }
}

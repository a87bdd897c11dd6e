//! Which entry of `devFlags.manifests` replaces which tree.

use std::path::{Component::ParentDir, Path};

use dsc_operator_api::{Reason, components::ManifestsArchive};
use dsc_operator_engine::Condition;

use crate::tree::Tree;

/// The type of the condition that warns about `devFlags`.
pub const CONDITION: &str = "DevFlagsApplied";

pub(crate) fn entry_for<'a>(tree: &Tree, archives: &'a [ManifestsArchive]) -> Option<&'a ManifestsArchive> {
    archives.iter().find(|archive| (tree.takes)(archive))
}

/// The entries that replace one of `trees`.
pub fn used<'a>(trees: &[Tree], archives: &'a [ManifestsArchive]) -> impl Iterator<Item = &'a ManifestsArchive> {
    trees.iter().filter_map(|tree| entry_for(tree, archives))
}

/// A warning for each entry of the component `name` that replaces none of `trees`.
pub fn unused<'a>(
    name: &str,
    trees: impl IntoIterator<Item = &'a Tree>,
    archives: &[ManifestsArchive],
) -> Vec<Condition> {
    let in_use: Vec<_> = trees.into_iter().filter_map(|tree| entry_for(tree, archives)).collect();
    let warning = |(index, _)| {
        let message = format!(
            "devFlags.manifests[{index}] of {name} is ignored: it matches none of its trees, or an earlier entry does"
        );
        Condition::warning(CONDITION, Reason::UnusedEntry, message)
    };
    archives.iter().enumerate().filter(|(_, archive)| !in_use.contains(archive)).map(warning).collect()
}

/// The folder of the download to build.
pub(crate) fn overlay(tree: &Tree, archive: &ManifestsArchive) -> Result<String, Condition> {
    match archive.source_path.as_str() {
        "" => Ok(tree.overlay.into()),
        path if Path::new(path).components().any(|part| part == ParentDir) => {
            let message = format!("devFlags.manifests is refused: sourcePath {path:?} leaves its folder");
            Err(Condition::stalled(Reason::DownloadRefused, message))
        }
        path => Ok(format!("{path}{}", tree.suffix)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_without_effect_is_a_warning() {
        let trees = [
            Tree { takes: |entry| entry.uri.contains("server"), ..Tree::new("", &[]) },
            Tree { takes: |entry| entry.uri.contains("agent"), ..Tree::new("", &[]) },
        ];
        let entries = ["other", "server", "agent", "server-2"]
            .map(|uri| ManifestsArchive { uri: uri.into(), ..ManifestsArchive::default() });
        let [first, last] = &unused("widgets", &trees, &entries)[..] else { panic!("expected two warnings") };
        assert!(first.message.contains("[0]") && last.message.contains("[3]") && !first.blocks_ready());
    }

    #[test]
    fn a_source_path_moves_every_tree() {
        let trees = [Tree::new("base", &[]), Tree { suffix: "/extras", ..Tree::new("base/extras", &[]) }];
        let overlays = |path: &str| -> Result<Vec<_>, _> {
            let entry = ManifestsArchive { source_path: path.into(), ..ManifestsArchive::default() };
            trees.iter().map(|tree| overlay(tree, &entry)).collect()
        };
        assert_eq!(overlays("").unwrap(), ["base", "base/extras"]);
        assert_eq!(overlays("dev").unwrap(), ["dev", "dev/extras"]);
        assert!(overlays("dev/../..").is_err());
    }
}

//! The components, as data.

use std::{collections::BTreeMap, path::Path};

use crate::{
    apply::Resource,
    manifests::{Parameter, Recipe},
    object::Kind,
    settings::Settings,
};

pub struct Component {
    /// Its field in the DSC, its folder of manifests and its field manager.
    pub key: &'static str,
    pub kind: &'static str,
    /// Its name in labels, and so in selectors that cannot be changed.
    pub legacy_name: &'static str,
    pub trees: &'static [Tree],
}

/// One `kustomize build`.
pub struct Tree {
    /// Below the component's folder; empty for that folder itself.
    pub folder: &'static str,
    pub overlay: &'static str,
    pub params: &'static [Params],
}

/// A file of parameters in a tree.
pub struct Params {
    pub file: &'static str,
    /// Each key, with the `X` of the variable `RELATED_IMAGE_X_IMAGE` that replaces its value.
    pub images: &'static [(&'static str, &'static str)],
    /// Keys whose values come from the plan.
    pub planned: &'static [&'static str],
}

pub const COMPONENTS: &[&Component] = &[&KSERVE];

pub const KSERVE: Component = Component {
    key: "kserve",
    kind: "Kserve",
    legacy_name: "kserve",
    trees: &[Tree {
        folder: "",
        overlay: "overlays/odh",
        params: &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("kserve-controller", "ODH_KSERVE_CONTROLLER"),
                ("kserve-agent", "ODH_KSERVE_AGENT"),
                ("kserve-router", "ODH_KSERVE_ROUTER"),
                ("kserve-storage-initializer", "ODH_KSERVE_STORAGE_INITIALIZER"),
                ("oauth-proxy", "OSE_OAUTH_PROXY"),
                ("kserve-llm-d", "RHAIIS_VLLM_CUDA"),
                ("kserve-llm-d-inference-scheduler", "ODH_LLM_D_INFERENCE_SCHEDULER"),
                ("kserve-llm-d-routing-sidecar", "ODH_LLM_D_ROUTING_SIDECAR"),
            ],
            planned: &[],
        }],
    }],
};

impl Component {
    pub const fn resource(&self) -> Resource {
        Resource::child(Kind::new("components.platform.opendatahub.io/v1alpha1", self.kind), self.key)
    }

    /// The images that the environment sets, by parameter.
    pub fn images(&self, settings: &Settings) -> BTreeMap<String, String> {
        let keys = self.trees.iter().flat_map(|tree| tree.params).flat_map(|params| params.images);
        keys.filter_map(|&(key, variable)| Some((key.to_owned(), settings.images.get(variable)?.clone()))).collect()
    }
}

impl Tree {
    /// How to render this tree when its files are in `folder`.
    pub fn recipe(&self, folder: &Path) -> Recipe {
        let parameters = self.params.iter().flat_map(|params| {
            let keys =
                params.images.iter().map(|&(key, _)| (key, false)).chain(params.planned.iter().map(|&key| (key, true)));
            keys.map(|(key, add_if_missing)| Parameter { file: params.file.into(), key: key.into(), add_if_missing })
        });
        Recipe { folder: folder.into(), overlay: self.overlay.into(), parameters: parameters.collect() }
    }
}

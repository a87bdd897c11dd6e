//! The result of a render, from which a plan gets its objects.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::anyhow;
use dsc_operator_api::status::Release;
use dsc_operator_engine::{
    ownership,
    plan::{CrdVersions, YieldTo},
    prelude::*,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

use crate::{
    object, params,
    placeholder::{Filler, MARK, Placeholder, token},
    releases, yaml,
};

/// From this size up, an embedded CRD's versions are kept from the text that each plan parses.
const LARGE_VERSIONS_BYTES: usize = 4 * 1024;

/// A tree's objects, as JSON text with placeholders.
#[derive(Debug)]
pub struct Rendered {
    /// Each has passed [`object::parse`].
    pub(crate) manifests: Vec<(Box<RawValue>, Option<CrdVersions>)>,
    pub(crate) placeholders: Vec<Placeholder>,
    pub(crate) releases: Vec<Release>,
    pub(crate) cache_file: Option<PathBuf>,
}

impl Rendered {
    /// Manifests that need no kustomize. In the YAML of `objects`, `$(key)` stands for a value of the file `params`.
    pub fn embedded(objects: &str, params: &str, metadata: &str) -> anyhow::Result<Self> {
        let mut text = objects.to_owned();
        let mut placeholders = Vec::new();
        for (key, default) in params::lines(params).map(params::split) {
            text = text.replace(&format!("$({key})"), &token(placeholders.len()));
            placeholders.push(Placeholder { key: key.into(), default: Some(default.into()), may_be_empty: false });
        }
        let mut manifests = Vec::new();
        for mut manifest in yaml::objects(&text)? {
            let versions = take_large_versions(&mut manifest)?;
            manifests.push((to_raw_value(&manifest)?, versions));
            object::parse(manifest).map_err(|error| anyhow!(error))?;
        }
        Ok(Self { manifests, placeholders, releases: releases::parse(metadata)?, cache_file: None })
    }

    /// The objects, with `values` for the parameters of those keys. Any other parameter keeps its file's own value.
    pub fn objects(&self, values: &BTreeMap<String, String>) -> Vec<Desired> {
        let (texts, versions): (Vec<_>, Vec<_>) =
            self.manifests.iter().map(|(text, versions)| (text.get(), versions.clone())).unzip();
        let filled = Filler::new(&self.placeholders, values).manifests(&texts);
        let parse = |manifest| object::parse(manifest).expect("it was parsed before, and filling changes only strings");
        filled.into_iter().map(parse).zip(versions).map(|(object, versions)| desired(object, versions)).collect()
    }

    /// The metadata of the objects of one kind, without the cost of parsing them whole.
    pub fn metadata_of(&self, kind: &str) -> Vec<kube::api::ObjectMeta> {
        #[derive(serde::Deserialize)]
        struct Head {
            kind: String,
            metadata: kube::api::ObjectMeta,
        }
        let heads = self.manifests.iter().filter_map(|(json, _)| serde_json::from_str::<Head>(json.get()).ok());
        heads.filter(|head| head.kind == kind).map(|head| head.metadata).collect()
    }

    /// What the tree says it holds, for `status.releases`.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }
}

fn take_large_versions(manifest: &mut Value) -> serde_json::Result<Option<CrdVersions>> {
    if manifest["kind"] != "CustomResourceDefinition" {
        return Ok(None);
    }
    let versions = to_raw_value(manifest.at("/spec/versions"))?;
    if versions.get().len() < LARGE_VERSIONS_BYTES || versions.get().contains(MARK) {
        return Ok(None);
    }
    manifest.unset("/spec/versions");
    Ok(Some(CrdVersions::in_memory(versions)))
}

fn desired(mut object: DynamicObject, crd_versions: Option<CrdVersions>) -> Desired {
    // A manifest may be an export from another cluster.
    object.metadata.resource_version = None;
    let policy = if ownership::is_opted_out(&object) {
        object.annotations_mut().remove(ownership::MANAGED);
        Policy::CreateAndOrphan
    } else if object.is::<CustomResourceDefinition>() {
        Policy::Shared(YieldTo::None)
    } else {
        Policy::Owned
    };
    Desired { policy, crd_versions, optional: true, ..Desired::new(object) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objects(text: &str) -> anyhow::Result<Vec<Desired>> {
        Ok(Rendered::embedded(text, "name=a", "")?.objects(&BTreeMap::new()))
    }

    #[test]
    fn the_policy_follows_the_kind_and_the_opt_out() {
        let objects = objects(
            "{apiVersion: v1, kind: Secret, metadata: {name: $(name), resourceVersion: '7'}}\n---\n\
             {apiVersion: v1, kind: Secret, metadata: {annotations: {opendatahub.io/managed: 'false'}}}\n---\n\
             {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}",
        )
        .unwrap();
        let policies: Vec<_> = objects.iter().map(|desired| desired.policy.clone()).collect();
        assert_eq!(policies, [Policy::Owned, Policy::CreateAndOrphan, Policy::Shared(YieldTo::None)]);
        assert_eq!(objects[0].object.metadata, cluster_scoped("a"));
        assert!(objects[1].object.annotations().is_empty());
    }

    #[test]
    fn large_versions_are_kept_apart_unless_they_need_filling() {
        let crd = |name: &str| {
            let text = format!("{{kind: CustomResourceDefinition, spec: {{versions: [{{name: {name}}}]}}}}");
            objects(&text).unwrap().remove(0)
        };
        let long = "v".repeat(LARGE_VERSIONS_BYTES);
        let large = crd(&long);
        assert_eq!(large.object.data["spec"], serde_json::json!({}));
        assert_eq!(large.crd_versions.unwrap().read().unwrap().get(), format!(r#"[{{"name":"{long}"}}]"#));
        for (name, filled) in [("v1".to_owned(), "v1".to_owned()), (format!("{long}$(name)"), format!("{long}a"))] {
            let whole = crd(&name);
            assert_eq!((whole.object.data.text("/spec/versions/0/name"), whole.crd_versions), (&*filled, None));
        }
    }

    #[test]
    fn a_null_label_or_annotation_is_an_empty_one() {
        let text = "metadata: {creationTimestamp: null, labels: {a: null}, annotations: {b: null}}";
        let object = &objects(text).unwrap()[0].object;
        assert_eq!((object.label("a"), object.annotation("b")), (Some(""), Some("")));
    }

    #[test]
    fn invalid_metadata_is_refused_with_the_objects_name() {
        for (field, cause) in [("labels: {a: 1}", "expected a string"), ("lables: {a: b}", "\"lables\"")] {
            let error = objects(&format!("{{kind: Secret, metadata: {{name: a, {field}}}}}")).unwrap_err().to_string();
            assert!(error.starts_with("Secret a has invalid metadata") && error.contains(cause), "{error}");
        }
    }
}

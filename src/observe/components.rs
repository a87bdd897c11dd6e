//! The facts that single components need.

use dsc_operator_api::components::DeploymentOverride;
use serde_json::Value;

use super::{
    Detail, Fact, Query, View, ingress,
    operators::{self, Package},
    platform,
};
use crate::{
    catalog::{DASHBOARD, KSERVE, MODEL_CONTROLLER},
    kinds::{AUTH, CLUSTER_ROLE, CONFIG_MAP, CRD, DEPLOYMENT, DSC, NAMESPACE, NODE, ROUTE},
    marks::PART_OF,
    object::{Kind, Object},
    plan::components::{dashboard, kueue, pipelines},
    status::STALLED,
    yaml,
};

const KUEUE_OPERATOR: Package = Package {
    title: "the Kueue operator",
    name: "kueue-operator",
    deployment: "openshift-kueue-operator",
    kind: kueue::OPERATOR_CONFIG,
};

pub fn dashboard(view: &View, namespace: &str) -> Fact<dashboard::Facts> {
    let (domain, routes) = (ingress::domain(view), view.list(&Query::platform(&ROUTE)));
    let profiles = view.list(&Query::all(&dashboard::OLD_PROFILE))?;
    let is_its = |route: &Object| route.namespace() == namespace && route.label(PART_OF) == Some(DASHBOARD.key);
    Ok(dashboard::Facts { domain: domain?, routes: routes?.into_iter().filter(is_its).collect(), profiles })
}

pub fn pipelines(view: &View) -> Fact<pipelines::Facts> {
    let install = document(view, "kube-system", "cluster-config-v1", "install-config")?;
    Ok(pipelines::Facts { argo_crd: view.own(&CRD, "", pipelines::ARGO_CRD)?, fips: install["fips"] == true })
}

pub fn kueue(view: &View, namespace: &str) -> Fact<kueue::Facts> {
    let labelled =
        |label| view.list(&Query::all(&NAMESPACE).labelled(&format!("{label}=true")).keeping(Detail::Metadata));
    let [first, second] = kueue::MANAGED_LABELS.map(labelled);
    let nodes = view.list(&Query::all(&NODE).keeping(Detail::Fields(&[&["status", "allocatable"]])));
    let auth = platform::acting_spec(view, &AUTH);
    let viewer_role = view.get(&CLUSTER_ROLE, "", "kueue-clusterqueue-viewer-role");
    let config = document(view, namespace, "kueue-manager-config", "controller_manager_config.yaml");
    let operator = operators::in_olm(view, &KUEUE_OPERATOR)?;
    let mut namespaces = [first?, second?].concat();
    namespaces.sort_by(|a, b| a.name().cmp(b.name()));
    namespaces.dedup_by(|a, b| a.name() == b.name());
    namespaces.retain(|it| !it.is_terminating());
    Ok(kueue::Facts {
        operator,
        old_crd: old_multi_kueue_crd(view)?,
        namespaces,
        nodes: nodes?,
        admin_groups: auth?.map(|auth| auth.items("/spec/adminGroups").to_vec()),
        viewer_role: viewer_role?,
        config: config?,
        is_configured: view.get(&kueue::OPERATOR_CONFIG, "", kueue::CONFIG_NAME)?.is_some(),
    })
}

/// A CRD that still has objects stored in a version which today's Kueue has dropped.
fn old_multi_kueue_crd(view: &View) -> Fact<Option<String>> {
    for kind in ["MultiKueueConfig", "MultiKueueCluster"] {
        let Some(at) = view.endpoint(&Kind::new("kueue.x-k8s.io/v1alpha1", kind))? else { continue };
        let name = format!("{}.{}", at.plural, at.kind.group());
        let crd =
            view.list(&Query::all(&CRD).named(&name).keeping(Detail::Fields(&[&["status", "storedVersions"]])))?;
        if crd.iter().any(|crd| crd.items("/status/storedVersions").contains(&"v1alpha1".into())) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// Whether KServe is going to install the CRDs that it shares with ModelMesh.
pub fn kserve_brings_crds(view: &View) -> Fact<bool> {
    let is_wanted = platform::acting_spec(view, &DSC)?
        .is_some_and(|dsc| dsc.at("/spec/components/kserve/managementState") == "Managed");
    Ok(is_wanted
        && !view.own(&KSERVE.resource().kind, "", &KSERVE.name())?.is_some_and(|kserve| kserve.is_true(STALLED)))
}

/// The YAML under one key of a ConfigMap; null if it is missing or unreadable.
fn document(view: &View, namespace: &str, name: &str, key: &str) -> Fact<Value> {
    let config = view.get(&CONFIG_MAP, namespace, name)?.unwrap_or_default();
    let documents = yaml::documents(config.0["data"][key].as_str().unwrap_or_default());
    Ok(documents.ok().and_then(|all| all.into_iter().next()).unwrap_or_default())
}

/// The names of modelcontroller's Deployments. It has no block, so KServe's and ModelMesh's `overrides` may name them.
pub fn model_controller_deployments(view: &View, overrides: &[DeploymentOverride]) -> Vec<String> {
    if overrides.is_empty() {
        return Vec::new();
    }
    let resource = view.own(&MODEL_CONTROLLER.resource().kind, "", &MODEL_CONTROLLER.name());
    let resource = resource.ok().flatten().unwrap_or_default();
    resource.inventory().filter(|it| it.kind == DEPLOYMENT.name).map(|it| it.name).collect()
}

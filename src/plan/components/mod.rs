//! The plan of a component: its manifests, and whatever its own file adds. Most have no file.

pub mod dashboard;
pub mod kueue;
mod kueue_config;
pub mod model_serving;
pub mod overrides;
pub mod pipelines;
pub mod simple;

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Desired, Finding, Plan, Policy};
use crate::{
    catalog::Component,
    kinds::{CRD, DEPLOYMENT, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS},
    manifests::{self, Manifest, Rendered},
    marks,
    object::Kind,
    settings::Settings,
};

/// The annotations with which a Service asks OpenShift's service CA for a certificate.
const SERVING_CERTIFICATE: [&str; 2] =
    ["service.beta.openshift.io/serving-cert-secret-name", "service.alpha.openshift.io/serving-cert-secret-name"];

/// A change to the rendered objects, which are in the given namespace.
pub type Edit = fn(&mut Vec<Desired>, &str);

/// What a component adds to its manifests.
#[derive(Default)]
pub struct Particulars {
    /// Its extra objects, conditions and status fields.
    pub plan: Plan,
    pub parameters: Vec<(&'static str, String)>,
    pub edit: Option<Edit>,
    /// Someone else runs the component, and we only configure it.
    pub has_no_manifests: bool,
}

pub struct Facts {
    pub namespace: String,
    pub has_service_ca: bool,
    /// Those of the component's required kinds that the cluster does not serve.
    pub missing_kinds: Vec<&'static Kind>,
}

pub fn plan(
    component: &Component,
    particulars: Particulars,
    trees: &[&Rendered],
    facts: &Facts,
    settings: &Settings,
) -> Result<Plan, Finding> {
    let Particulars { mut plan, parameters, edit, .. } = particulars;
    let mut values = component.images(settings);
    values.insert("namespace".into(), facts.namespace.clone());
    values.extend(parameters.into_iter().map(|(key, value)| (key.into(), value)));
    let mut objects = objects(component, trees, &values, &facts.namespace);
    edit.inspect(|edit| edit(&mut objects, &facts.namespace));

    let asks_for_certificate =
        |it: &&Desired| SERVING_CERTIFICATE.iter().any(|key| it.object.annotation(key).is_some());
    if let Some(service) = objects.iter().find(asks_for_certificate).filter(|_| !facts.has_service_ca) {
        let message = format!("{} needs OpenShift's service CA, which this cluster lacks", service.object.id());
        return Err(Finding::stalled("MissingServiceCA", message));
    }
    plan.findings.extend(facts.missing_kinds.iter().map(|kind| {
        let plural = kind.name.to_lowercase();
        Finding::waiting(
            "MissingKind",
            format!("it needs the kind {} ({plural}s.{}), which the cluster does not serve", kind.name, kind.group()),
        )
    }));
    let stage = if component.requires.is_empty() { "at once" } else { "required kinds served" };
    deploy(&mut plan, objects, stage, facts.missing_kinds.is_empty());
    plan.details.entry("releases").or_insert_with(|| releases(trees));
    Ok(plan)
}

/// What is inert goes out at once. What runs, or refuses requests while it does not, waits behind a gate.
pub fn deploy(plan: &mut Plan, objects: Vec<Desired>, stage: &'static str, may_start: bool) {
    let runs =
        |it: &Desired| [DEPLOYMENT, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS].iter().any(|kind| it.object.is(kind));
    let (running, inert): (Vec<_>, Vec<_>) = objects.into_iter().partition(runs);
    plan.at_once(inert);
    plan.stage(stage, may_start, running);
}

/// The objects of `trees`, with `values` for their parameters, placed in `namespace`.
pub fn objects(
    component: &Component,
    trees: &[&Rendered],
    values: &BTreeMap<String, String>,
    namespace: &str,
) -> Vec<Desired> {
    let mut all = trees.iter().flat_map(|tree| tree.manifests(values)).collect();
    manifests::place(&mut all, namespace, component.legacy_name);
    all.into_iter().map(desired).collect()
}

fn desired(Manifest { mut object, versions }: Manifest) -> Desired {
    // A manifest may be an export from another cluster.
    object.remove(&["metadata", "resourceVersion"]);
    let policy = if marks::is_opted_out(&object) {
        object.remove(&["metadata", "annotations", marks::MANAGED]);
        Policy::CreateOnly
    } else if object.is(&CRD) {
        Policy::SHARED
    } else {
        Policy::Owned
    };
    Desired { versions, policy, ..Desired::optional(object) }
}

/// Two trees of one folder name the same releases.
pub fn releases(trees: &[&Rendered]) -> Value {
    let mut releases = Vec::<Value>::new();
    for release in trees.iter().flat_map(|tree| tree.releases()) {
        if !releases.iter().any(|known| known["name"] == release["name"]) {
            releases.push(release.clone());
        }
    }
    releases.into()
}

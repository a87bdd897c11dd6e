//! Release 3.5 of Open Data Hub: its components, its gateway, and the moves to it and back.

mod components;
mod gateway;
mod moves;
mod real_manifests;

use sandbox::crds::{
    Crd,
    Scope::{self, Namespaced},
};

use crate::support::*;

const FOLDER: &str = "odh-3.5";

fn dsci_of(release: &str) -> Object {
    THE_DSCI.with_spec(json!({"release": release}))
}

fn move_to(cluster: &Cluster, release: &str) -> Result<()> {
    cluster.merge(THE_DSCI, json!({"spec": {"release": release}})).map(drop)
}

fn until_release(cluster: &Cluster, release: &str) -> Result<Object> {
    cluster.until_it(THE_DSC, &format!("to be Ready in release {release}"), |dsc| {
        dsc.is_ready() && dsc.at("/status/odhRelease") == release
    })
}

/// An overlay of release 3.5 with only these objects.
fn add(tree: &Tree, overlay: &str, objects: &[Object]) -> Result<()> {
    tree.write(&format!("{FOLDER}/{overlay}/kustomization.yaml"), "resources: [objects.yaml]")?;
    tree.write(&format!("{FOLDER}/{overlay}/objects.yaml"), &documents(objects))
}

/// The chart of Feast's module.
fn add_feast_module(tree: &Tree) -> Result<()> {
    let crd = Crd("components.platform.opendatahub.io", "FeastOperator", &["v1alpha1"], Scope::Cluster).object();
    tree.write(&format!("{FOLDER}/charts/feastoperator/Chart.yaml"), "{apiVersion: v2, name: feast, version: 1.0.0}")?;
    tree.write(
        &format!("{FOLDER}/charts/feastoperator/templates/all.yaml"),
        &documents(&[workload(APP, "feast-module"), crd]),
    )
}

/// Writes the status that a module's operator would.
fn report(cluster: &Cluster, resource: Id, conditions: &[(&str, bool)]) -> Result<()> {
    let condition = |&(type_, holds): &(&str, bool)| {
        json!({
            "type": type_,
            "status": if holds { "True" } else { "False" },
            "reason": "Seen",
            "message": "as it is",
            "lastTransitionTime": "2027-01-01T00:00:00Z",
        })
    };
    cluster.until("the module's status to be written", || {
        let live = cluster.get(resource)?;
        let status = json!({
            "observedGeneration": live.generation(),
            "conditions": Value::from_iter(conditions.iter().map(condition)),
            "releases": [{"name": "platform", "version": "3.5.0"}],
        });
        cluster.set_status(&live, status).map(|_| true)
    })
}

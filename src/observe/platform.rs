//! Reading the operator's own resources.

use dsc_operator_api::{dsci::DsciSpec, services::ServiceMeshSpec};
use serde::de::DeserializeOwned;

use super::{Detail, Fact, Query, View};
use crate::{
    kinds::{DSCI, NAMESPACE},
    object::{Kind, Object},
    plan::{Finding, dsci::APPLICATION_NAMESPACE},
};

/// Sorts the resource that acts first. Creation times are whole seconds, so a tie goes to the one that has begun.
pub fn seniority(object: &Object) -> impl Ord + use<> {
    let has_not_begun = object.items("/metadata/finalizers").is_empty();
    let written = object.version().parse::<u128>().ok();
    (object.is_terminating(), object.text("/metadata/creationTimestamp").to_owned(), has_not_begun, written)
}

/// The oldest resource of a kind that is not being deleted.
pub fn acting(view: &View, kind: &Kind) -> Fact<Option<Object>> {
    Ok(eldest(view.list(&Query::platform(kind))?))
}

fn eldest(objects: Vec<Object>) -> Option<Object> {
    objects.into_iter().filter(|it| !it.is_terminating()).min_by_key(seniority)
}

/// The same, cut down to its spec, so that changes of its status wake nobody.
pub fn acting_spec(view: &View, kind: &Kind) -> Fact<Option<Object>> {
    const FIELDS: &[&[&str]] = &[
        &["spec"],
        &["metadata", "creationTimestamp"],
        &["metadata", "deletionTimestamp"],
        &["metadata", "finalizers"],
    ];
    Ok(eldest(view.list(&Query::all(kind).keeping(Detail::Fields(FIELDS)))?))
}

pub fn spec_of<Spec: DeserializeOwned + Default>(object: &Object) -> Result<Spec, Finding> {
    let Some(spec) = object.0.get("spec") else { return Ok(Spec::default()) };
    Spec::deserialize(spec)
        .map_err(|error| Finding::stalled("InvalidSpec", format!("cannot read the spec of {}: {error}", object.id())))
}

/// The DSCI's spec, with blank names replaced by their defaults.
pub fn dsci_spec(dsci: &Object) -> Result<DsciSpec, Finding> {
    let mut spec: DsciSpec = spec_of(dsci)?;
    fill_blank(&mut spec.applications_namespace, DsciSpec::default().applications_namespace);
    spec.service_mesh = named_mesh(spec.service_mesh);
    Ok(spec)
}

pub fn named_mesh(mut mesh: ServiceMeshSpec) -> ServiceMeshSpec {
    let default = ServiceMeshSpec::default().control_plane;
    fill_blank(&mut mesh.control_plane.name, default.name);
    fill_blank(&mut mesh.control_plane.namespace, default.namespace);
    mesh
}

pub fn fill_blank(name: &mut String, default: String) {
    if name.is_empty() {
        *name = default;
    }
}

/// The names of the namespaces that a user has labelled as the one for applications.
pub fn labelled_namespaces(view: &View) -> Fact<Vec<String>> {
    let query = Query::all(&NAMESPACE).labelled(&format!("{APPLICATION_NAMESPACE}=true")).keeping(Detail::Fields(&[]));
    Ok(view.list(&query)?.iter().map(|it| it.name().into()).collect())
}

/// What every component and service starts from.
pub fn initialization(view: &View) -> Result<DsciSpec, Finding> {
    let missing = || Finding::waiting("MissingDSCInitialization", "there is no DSCInitialization: apply one");
    dsci_spec(&acting_spec(view, &DSCI)?.ok_or_else(missing)?)
}

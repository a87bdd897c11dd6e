//! The DSCInitialization that is in force, as components and services read it.

use dsc_operator_api::{
    dsci::{DEFAULT_NAMESPACE, DSCInitialization, DSCInitializationSpec},
    services::ServiceMeshSpec,
};
use dsc_operator_engine::{digest, object::gvk, prelude::*};

use super::{
    release,
    resources::{active, decode, specs},
};

/// What every component and service starts from: the spec of the DSCI that is in force, with blank names
/// replaced by their defaults.
/// Its `release` is the one that runs.
pub fn initialization(view: &View) -> Result<DSCInitializationSpec, Condition> {
    let dsci = dsci_in_force(view)?.ok_or_else(missing_initialization)?;
    Ok(DSCInitializationSpec { release: Some(release::running(view, &dsci)?), ..with_default_names(dsci.spec) })
}

pub(super) fn missing_initialization() -> Condition {
    Condition::waiting(Reason::MissingDSCInitialization, "there is no DSCInitialization: apply one")
}

/// Tells one spec of the DSCI from another. A status records it, so that a parent or `status --wait` can see whether
/// a change has arrived.
pub fn initialization_digest(dsci: &DynamicObject) -> String {
    digest::of(dsci.data["spec"].to_string())
}

/// The same for a child. Until a move to another release has begun, the child has not taken up the whole spec.
pub(super) fn active_initialization_digest(view: &View) -> Fact<Option<String>> {
    let Some(dsci) = in_force(view)? else { return Ok(None) };
    let is_moving = release::asked(view, &decode(&dsci)?)?.is_some();
    Ok(Some(if is_moving { digest::of(initialization_digest(&dsci)) } else { initialization_digest(&dsci) }))
}

/// The active DSCI, or else a deleted one whose removal waits for models to go. What those models need goes on being
/// repaired by its spec.
pub fn dsci_in_force(view: &View) -> Fact<Option<DSCInitialization>> {
    in_force(view)?.map(|resource| decode(&resource)).transpose()
}

pub(super) fn in_force(view: &View) -> Fact<Option<DynamicObject>> {
    if let Some(active) = active::<DSCInitialization>(view)? {
        return Ok(Some(active));
    }
    let deleted = view.list_dynamic(
        &gvk::<DSCInitialization>(),
        Query::all().keeping(&["/spec", "/status/conditions", "/status/odhRelease"]),
    )?;
    let is_held = |dsci: &DynamicObject| {
        dsci.data.items("/status/conditions").iter().any(|it| it["reason"] == Reason::ModelsExist.to_string())
    };
    Ok(deleted.into_iter().find(is_held))
}

/// The specs of all DSCIs, also of one that is being deleted or is ignored.
pub fn all_initializations(view: &View) -> Fact<Vec<DSCInitializationSpec>> {
    specs::<DSCInitialization>(view)?
        .iter()
        .map(|it| Ok(with_default_names(decode::<DSCInitialization>(it)?.spec)))
        .collect()
}

/// A blank name stands for the default, as Go clients write one for a field that was left out.
pub fn or_default_name(name: &str, default: String) -> String {
    if name.is_empty() { default } else { name.into() }
}

pub fn with_default_mesh_names(mut mesh: ServiceMeshSpec) -> ServiceMeshSpec {
    let default = ServiceMeshSpec::default().control_plane;
    mesh.control_plane.name = or_default_name(&mesh.control_plane.name, default.name);
    mesh.control_plane.namespace = or_default_name(&mesh.control_plane.namespace, default.namespace);
    mesh
}

pub(super) fn with_default_names(mut spec: DSCInitializationSpec) -> DSCInitializationSpec {
    spec.applications_namespace = or_default_name(&spec.applications_namespace, DEFAULT_NAMESPACE.into());
    spec.service_mesh = with_default_mesh_names(spec.service_mesh);
    spec
}

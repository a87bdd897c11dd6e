//! Waiting for an operator that the platform may be installing itself, as it does while `prerequisites` is Managed.

use dsc_operator_api::{
    ManagementState::Managed,
    dsci::{DSCInitialization, DSCInitializationSpec},
    services::Prerequisites,
    status::PROVISIONING,
};
use dsc_operator_engine::{apply::is_outline, object::Kind, ownership::Ownership, prelude::*, workload};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::PartialObjectMeta;

use super::{
    operator::Operator,
    table::{GATEWAY_API, KNATIVE_OPERATOR, MESH_OPERATOR, Row},
};
use crate::platform::{active_spec, status};

/// The conditions of the Prerequisites resource that each report on one prerequisite.
pub const CONDITIONS: [&str; 3] = [KNATIVE_OPERATOR, MESH_OPERATOR, GATEWAY_API];

/// The name of the service that installs the prerequisites, and so of its field manager.
pub const NAME: &str = "prerequisites";

/// Whether the platform has installed this part of an operator, and still looks after it.
pub fn is_ours(live: &DynamicObject) -> bool {
    Ownership::of(live, NAME, &[], None) == Ownership::Ours
}

pub fn is_on(dsci: &DSCInitializationSpec) -> bool {
    dsci.prerequisites.as_ref().is_some_and(|spec| spec.management_state == Managed)
}

/// While the platform installs the operator, its CRDs alone do not make it ready. `K` is the kind through which it is used.
pub fn awaited<K: Kind>(view: &View, row: &Row) -> Operator {
    let operator = row.package.observe::<K>(view);
    match wait::<K>(view, &operator, row) {
        Ok(None) => operator,
        Ok(Some(why)) => Operator { readiness: Readiness::Progressing(why), ..operator },
        Err(failure) => Operator { readiness: Readiness::Unknown(failure), ..operator },
    }
}

fn wait<K: Kind>(view: &View, operator: &Operator, row: &Row) -> Fact<Option<String>> {
    let condition = row.condition;
    if !active_spec::<DSCInitialization>(view)?.is_some_and(|dsci| is_on(&dsci.spec)) {
        return Ok(None);
    }
    let reported = view.list_managed::<Prerequisites>()?.first().map(status).unwrap_or_default();
    let has_rival = reported.condition(condition).is_some_and(|it| Reason::from(&*it.reason) == Reason::InstalledTwice);
    // The Deployment and the CRD are read directly, as the status of Prerequisites lags a moment behind them.
    let is_starting = !has_rival && is_starting::<K>(view, row)?;
    let is_awaited = is_starting || !operator.is_present.clone()? && !reported.is_true(condition);
    let parts =
        [condition, PROVISIONING].into_iter().filter_map(|type_| reported.condition(type_).map(Condition::from));
    let causes = parts.filter(|part| part.blocks_ready() && part.reason != Reason::Applying).map(|part| part.message);
    let causes = Some(Vec::from_iter(causes).join("; ")).filter(|causes| !causes.is_empty());
    Ok(match is_awaited {
        true => Some(causes.unwrap_or_else(|| format!("{} is being installed", operator.title))),
        false => causes.filter(|_| !operator.readiness.is_ready() && operator.is_present == Ok(true)),
    })
}

/// Whether the operator from our chart is still rolling out, or its CRD still lacks its schema. The engine first
/// creates a large CRD without one, and a resource that is created then would miss its defaults.
fn is_starting<K: Kind>(view: &View, row: &Row) -> Fact<bool> {
    if row.chart.is_none() {
        return Ok(false);
    }
    let is_ours = |live: &DynamicObject| live.name_any() == row.name && is_ours(live);
    let Some(ours) = row.package.running(view)?.into_iter().find(is_ours) else { return Ok(false) };
    let crd = format!("{}.{}", K::plural(&()), K::group(&()));
    let crd = view.get_managed::<PartialObjectMeta<CustomResourceDefinition>>(None, &crd)?;
    Ok(workload::unready(&ours).is_some() || crd.as_ref().is_none_or(is_outline))
}

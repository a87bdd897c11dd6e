//! The Ingresses and HTTPRoutes that KServe has made for models. It stops making them when it is told to, but deletes none.

use std::collections::HashSet;

use dsc_operator_engine::{object::gvk, ownership, prelude::*};
use k8s_openapi::api::networking::v1 as networking;

use super::{config_map::Ingress, routing::CONDITION};
use crate::components::kserve::{
    kinds::{HTTPRoute, InferenceService},
    models,
};

pub struct Route {
    live: DynamicObject,
    /// The name of the model that owns the route. A route that only has a model's label may have been made by the user.
    owner: Option<String>,
    /// That model is labelled `cluster-local`.
    is_private: bool,
}

pub fn list(view: &View, all_models: &[DynamicObject]) -> Vec<Route> {
    let fields = &[
        "/metadata/annotations/opendatahub.io~1managed",
        "/metadata/deletionTimestamp",
        "/metadata/labels/serving.kserve.io~1inferenceservice",
        "/metadata/ownerReferences",
        "/metadata/resourceVersion",
        "/metadata/uid",
    ];
    let list = |kind| view.list_dynamic(&kind, Query::all().keeping(fields).rate_limited());
    let is_private = |model: &&DynamicObject| model.label(models::VISIBILITY[1]) == Some(models::PRIVATE);
    let private = HashSet::<_>::from_iter(all_models.iter().filter(is_private).map(DynamicExt::key));
    let route = |live: DynamicObject| {
        let model = gvk::<InferenceService>();
        let owner =
            live.owner_references().iter().find(|it| it.kind == model.kind && it.api_version == model.api_version());
        let owner = owner.map(|owner| owner.name.clone());
        let is_private = owner.as_ref().is_some_and(|name| {
            private.contains(&ObjectKey::from_gvk(&model, live.metadata.namespace.as_deref(), name))
        });
        let is_of_model =
            owner.is_some() || live.owner_references().is_empty() && live.label(models::POD_LABEL).is_some();
        (is_of_model && !live.is_terminating()).then_some(Route { live, owner, is_private })
    };
    [gvk::<networking::Ingress>(), gvk::<HTTPRoute>()].into_iter().flat_map(list).flatten().filter_map(route).collect()
}

/// Deletes the routes that `ingress` no longer asks for, and warns of those that it cannot delete. `ingress` must be
/// the document that KServe runs with, or KServe would make the routes again.
///
/// Unless the spec `has_named_a_type`, the routes come from an earlier release or another installer, and nobody has
/// asked to close them. Only those of private models are deleted then.
pub fn close(ingress: &Ingress, routes: &[Route], has_named_a_type: bool) -> Plan {
    let is_of_type =
        |route: &&Route| ingress.exposes_models() && route.live.is::<HTTPRoute>() == ingress.uses_gateway_api();
    let model_of = |route: &Route| (route.live.namespace(), route.owner.clone());
    let moved = HashSet::<_>::from_iter(routes.iter().filter(is_of_type).map(model_of));
    let may_go = |route: &&Route| {
        // A route of the other type stays until the model has its new one.
        let is_due = has_named_a_type && (!ingress.exposes_models() || moved.contains(&model_of(route)));
        route.owner.is_some() && !ownership::is_opted_out(&route.live) && (route.is_private || is_due)
    };
    let (going, left): (Vec<_>, Vec<_>) =
        routes.iter().filter(|route| route.is_private || !is_of_type(route)).partition(may_go);
    let cure = if has_named_a_type {
        "delete them"
    } else {
        "write ingress.type: Ingress to keep them, or None to delete them"
    };
    let warning = |names| {
        let message =
            format!("these routes still expose models, though ingress.type does not ask for them: {names} ({cure})");
        Condition::warning(CONDITION, Reason::StillExposed, message)
    };
    Plan {
        patches: going.iter().map(|route| Patch::deletion(&route.live)).collect(),
        conditions: Vec::from_iter(models::names(left.iter().map(|route| &route.live)).map(warning)),
        ..Plan::default()
    }
}

//! The standard CRDs of the Gateway API. They run nothing, and like all CRDs they are never removed.

use std::{collections::BTreeMap, sync::Arc};

use dsc_operator_engine::{
    external_kinds,
    object::{external::Conditions, gvk},
    ownership::{Ownership, PLATFORM_MANAGER},
    prelude::*,
};
use dsc_operator_manifests::{Rendered, Tree};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::Value;

use super::table::{GATEWAY_API, ROW};
use crate::platform::Context;

external_kinds! {
    pub Gateway("gateway.networking.k8s.io", "v1", "gateways"), spec: Value, status: Conditions;
    pub GatewayClass("gateway.networking.k8s.io", "v1", "gatewayclasses");
    pub HTTPRoute("gateway.networking.k8s.io", "v1", "httproutes");
}

pub const NAME: &str = "gateway-api";
pub const TREE: Tree = Tree::new("", &[]);

pub struct Facts {
    is_served: bool,
    has_traefik: bool,
    /// `None` if the CRDs are someone else's.
    crds: Option<Arc<Rendered>>,
}

/// The Gateway API's CRDs must all be of one release. So if someone else has installed any of them, the platform adds
/// and changes none.
pub fn observe(view: &View, context: &Context) -> Result<Facts, Condition> {
    let kind = gvk::<CustomResourceDefinition>();
    let suffix = format!(".{}", gvk::<Gateway>().group);
    let is_theirs = |crd: &DynamicObject| {
        crd.label(ROW).is_none() || Ownership::of(crd, PLATFORM_MANAGER, &[], None) != Ownership::Ours
    };
    let all = view.list_dynamic(&kind, Query::managed(&kind))?;
    let are_theirs = all.iter().any(|crd| crd.name_any().ends_with(&suffix) && is_theirs(crd));
    Ok(Facts {
        is_served: view.serves::<Gateway>()? && view.serves::<HTTPRoute>()?,
        has_traefik: !are_theirs && has_class_of(view, "traefik.io/")?,
        crds: (!are_theirs).then(|| context.manifests.shipped(view, NAME, &TREE)).transpose()?,
    })
}

/// Only the CRDs are applied. The release also has an admission policy, which would refuse the user's own install of an
/// older release.
pub fn plan(Facts { is_served, has_traefik, crds }: &Facts) -> Plan {
    let mut objects = Vec::from_iter(crds.iter().flat_map(|crds| crds.objects(&BTreeMap::new())));
    objects.retain(|desired| desired.object.is::<CustomResourceDefinition>());
    // No model uses it. Its rules need Kubernetes 1.31, and an older istiod does not start beside it. But Traefik serves
    // no Gateway without it.
    objects.retain(|desired| *has_traefik || !desired.object.name_any().starts_with("tlsroutes."));
    objects.iter_mut().for_each(|crd| drop(crd.object.labels_mut().insert(ROW.into(), NAME.into())));
    let condition = match (crds, is_served) {
        (Some(_), true) => Condition::ok(GATEWAY_API, "the Gateway API's CRDs are installed"),
        (Some(_), false) => Condition::waiting(Reason::NotReady, "the Gateway API's CRDs are being installed"),
        (None, true) => {
            Condition::ok(GATEWAY_API, "the Gateway API's CRDs are the cluster's, and are used as they are")
        }
        (None, false) => Condition::waiting(
            Reason::NotInstallable,
            "the cluster has CRDs of the Gateway API, but not Gateway and HTTPRoute in v1: complete or upgrade them",
        ),
    };
    Plan { objects, conditions: vec![condition.with_type(GATEWAY_API)], ..Plan::default() }
}

/// Whether OpenShift's own controller of the Gateway API is switched on, which a GatewayClass does. It brings Service Mesh 3.
pub fn is_openshifts_on(view: &View) -> Fact<bool> {
    has_class_of(view, "openshift.io/gateway-controller")
}

fn has_class_of(view: &View, controller: &str) -> Fact<bool> {
    let classes = view.list_dynamic(&gvk::<GatewayClass>(), Query::all().keeping(&["/spec/controllerName"]))?;
    Ok(classes.iter().any(|class| class.data.text("/spec/controllerName").starts_with(controller)))
}

//! What the cluster offers. Each question has its one answer here.

use dsc_operator_engine::{external_kinds, object::external::Conditions, prelude::*};
use k8s_openapi::api::core::v1::{LocalObjectReference, Secret};
use serde::Deserialize;

external_kinds! {
    ClusterVersion("config.openshift.io", "v1", "clusterversions");
    Ingress("config.openshift.io", "v1", "ingresses"), spec: IngressSpec;
    IngressController("operator.openshift.io", "v1", "ingresscontrollers"), spec: IngressControllerSpec;
    pub Route("route.openshift.io", "v1", "routes"), spec: RouteSpec, status: RouteStatus;
    ClusterServiceVersion("operators.coreos.com", "v1alpha1", "clusterserviceversions");
}

pub fn is_openshift(view: &View) -> Fact<bool> {
    view.serves::<ClusterVersion>()
}

/// OpenShift's service CA has no API of its own to look for.
pub fn has_service_ca(view: &View) -> Fact<bool> {
    is_openshift(view)
}

pub fn has_routes(view: &View) -> Fact<bool> {
    view.serves::<Route>()
}

pub fn has_olm(view: &View) -> Fact<bool> {
    view.serves::<ClusterServiceVersion>()
}

/// The domain under which OpenShift's router serves.
pub fn ingress_domain(view: &View) -> Fact<Option<String>> {
    Ok(view.get::<Ingress>(None, "cluster")?.map(|config| config.spec.domain).filter(|domain| !domain.is_empty()))
}

/// The Secret with the certificate of OpenShift's router, or the object that is missing.
pub fn ingress_certificate(view: &View) -> Fact<Result<Secret, ObjectKey>> {
    let namespace = Some("openshift-ingress-operator");
    let name = "default";
    let Some(controller) = view.get::<IngressController>(namespace, name)? else {
        return Ok(Err(ObjectKey::new::<IngressController>(namespace, name)));
    };
    let namespace = Some("openshift-ingress");
    let name = super::or_default_name(&controller.spec.default_certificate.name, "router-certs-default".into());
    Ok(view.get(namespace, &name)?.ok_or_else(|| ObjectKey::new::<Secret>(namespace, &name)))
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct IngressSpec {
    domain: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct IngressControllerSpec {
    default_certificate: LocalObjectReference,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct RouteSpec {
    pub host: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct RouteStatus {
    pub ingress: Option<Vec<RouteIngress>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct RouteIngress {
    pub host: Option<String>,
    #[serde(flatten)]
    pub status: Conditions,
}

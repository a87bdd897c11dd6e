//! OpenShift's ingress domain and default certificate.

use super::{Fact, View};
use crate::{
    kinds::{CLUSTER_INGRESS, INGRESS_CONTROLLER, SECRET},
    object::Object,
};

pub fn domain(view: &View) -> Fact<Option<String>> {
    let config = view.get(&CLUSTER_INGRESS, "", "cluster")?.unwrap_or_default();
    Ok(Some(config.text("/spec/domain").to_owned()).filter(|domain| !domain.is_empty()))
}

/// The router's Secret, or the name of what is missing.
pub fn default_certificate(view: &View) -> Fact<Result<Object, String>> {
    let (namespace, name) = ("openshift-ingress-operator", "default");
    let Some(controller) = view.get(&INGRESS_CONTROLLER, namespace, name)? else {
        return Ok(Err(INGRESS_CONTROLLER.id(namespace, name).to_string()));
    };
    let namespace = "openshift-ingress";
    let name = Some(controller.text("/spec/defaultCertificate/name")).filter(|name| !name.is_empty());
    let name = name.unwrap_or("router-certs-default");
    Ok(view.get(&SECRET, namespace, name)?.ok_or_else(|| SECRET.id(namespace, name).to_string()))
}

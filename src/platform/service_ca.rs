//! OpenShift's service CA gives a certificate to each Service that asks for one, and tells webhooks to trust it. On other
//! clusters the operator does so for the components that need no more of OpenShift.

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Secret;
use kube::api::ObjectMeta;
use serde_json::{Value, json};

use crate::certificates::Issuer;

/// The annotations with which a Service asks. Their value names the Secret.
pub const ASKS: [&str; 2] =
    ["service.beta.openshift.io/serving-cert-secret-name", "service.alpha.openshift.io/serving-cert-secret-name"];
const INJECTS: &str = "service.beta.openshift.io/inject-cabundle";

/// The Secret that the Service asks for.
pub(super) fn asked_by(service: &ObjectMeta) -> Option<&String> {
    ASKS.iter().find_map(|key| service.annotations.as_ref()?.get(*key))
}

/// The Secret `name`, with a certificate for the Service. `in_use` is what its callers trust now.
pub fn issue(view: &View, issuer: &Issuer, [namespace, service, name]: [&str; 3], in_use: &str) -> Fact<Secret> {
    let hosts = ["svc", "svc.cluster.local"].map(|suffix| format!("{service}.{namespace}.{suffix}"));
    issuer.secret(view, namespace, name, &hosts, in_use)
}

/// Puts the Secret's CA into each webhook and each CRD's conversion that calls the Service.
pub fn trust(objects: &mut [Desired], service: &str, secret: &Secret) {
    let bundle = json!(secret.data.as_ref().and_then(|data| data.get("ca.crt")));
    for Desired { object, depends_on, .. } in objects {
        let mut is_caller = false;
        let mut trust = |webhook: &mut Value| {
            if webhook.text("/clientConfig/service/name") == service {
                webhook.set("/clientConfig/caBundle", bundle.clone());
                is_caller = true;
            }
        };
        object.data.items_mut("/webhooks").iter_mut().for_each(&mut trust);
        object.data.pointer_mut("/spec/conversion/webhook").map(trust);
        if is_caller {
            *depends_on = vec![ObjectKey::of(secret)];
            object.metadata.annotations.iter_mut().for_each(|annotations| drop(annotations.remove(INJECTS)));
        }
    }
}

//! The certificates of KServe's webhooks, for manifests that would otherwise need cert-manager.

use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::component_labels;
use k8s_openapi::api::{admissionregistration::v1::ValidatingWebhookConfiguration, core::v1::Secret};

use super::controllers::Controller;
use crate::{certificates::Issuer, components::kserve::definitions::KSERVE, platform::service_ca};

/// Annotation: cert-manager looks after the Secret, and would undo any change.
const CERT_MANAGERS: &str = "cert-manager.io/certificate-name";

pub struct Certificate {
    pub controller: &'static Controller,
    pub secret: Secret,
}

/// The Secret's CA bundle includes what the webhooks trust now, so that old pods keep answering during a rollout, even
/// those of another installer.
pub fn observe(view: &View, issuer: &Issuer, namespace: &str, controller: &'static Controller) -> Fact<Certificate> {
    let spare = format!("{}-issued", controller.secret);
    let usual = view.get::<Secret>(Some(namespace), controller.secret);
    let webhooks = view.get::<ValidatingWebhookConfiguration>(None, controller.webhooks)?;
    let is_taken = usual?.is_some_and(|secret| secret.annotation(CERT_MANAGERS).is_some());
    let needs_spare = is_taken || view.get_managed::<Secret>(Some(namespace), &spare)?.is_some();

    let bundle = webhooks.and_then(|live| live.webhooks?.pop()?.client_config.ca_bundle).unwrap_or_default();

    let name = if needs_spare { &spare } else { controller.secret };
    let secret =
        service_ca::issue(view, issuer, [namespace, controller.service, name], &String::from_utf8_lossy(&bundle.0))?;
    Ok(Certificate { controller, secret })
}

/// Adds the Secret, mounts it, and puts its CA into each webhook and CRD conversion that calls the controller.
pub fn add(objects: &mut Vec<Desired>, Certificate { controller, secret }: &Certificate) {
    service_ca::trust(objects, controller.service, secret);
    for Desired { object, .. } in objects.iter_mut() {
        for volume in object.data.items_mut("/spec/template/spec/volumes") {
            if volume.text("/secret/secretName") == controller.secret {
                volume.set("/secret/secretName", secret.name_any());
            }
        }
    }
    let mut secret = secret.clone();
    secret.labels_mut().extend(component_labels(KSERVE.legacy_name));
    objects.push(secret.into());
}

//! KServe. What is inert goes out at once; its controller and webhooks start when Knative is ready, or is not wanted.

mod authorization;
pub mod config;
mod custom;
mod fields;
mod gateways;
mod knative;
mod routing;
mod serverless;
mod template;

use std::collections::BTreeMap;

pub use config::default_mode;
use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{CertificateType, DeploymentMode, KserveSpec, Serving},
};

use super::{Desired, Finding, Plan, Policy, Release, components};
use crate::{
    catalog::{KSERVE, MODEL_MESH},
    kinds::{CRD, SECRET},
    manifests::Rendered,
    marks,
    object::{self, Object},
    observe::{
        Verdict,
        kserve::{Facts, certificate_name},
    },
};

pub const SERVING: &str = "ServingAvailable";
/// Marks a CRD of the built-in manifests, which has no schema.
const MINIMAL: &str = "dsc-operator.opendatahub.io/minimal";

pub fn plan(
    spec: &KserveSpec,
    facts: &Facts,
    tree: &Rendered,
    images: &BTreeMap<String, String>,
) -> Result<Plan, Finding> {
    let (serving, mesh) = (spec.serving.management_state, facts.platform.service_mesh.management_state);
    let mode = mode(spec)?;
    require_mesh(serving, mesh)?;

    let mut plan = Plan::default();
    let may_start = match &facts.serverless {
        Some(serverless) => serverless::plan(&mut plan, &spec.serving, serverless),
        None => {
            plan.findings.push(Finding::off(SERVING, &serving.to_string(), format!("serving is {serving}")));
            plan.findings.extend(facts.users_knative.iter().map(|it| Finding::of(serverless::KNATIVE, it)));
            facts.users_knative.as_ref().is_none_or(Verdict::is_ready)
        }
    };
    authorization::plan(&mut plan, facts);
    plan.released.extend(facts.knative_goes_with_mesh.then_some(Release::Dependency(serverless::DEPENDENCY)));
    plan.released.extend((mesh == Unmanaged).then_some(Release::Dependency(authorization::DEPENDENCY)));

    let mut objects = components::objects(&KSERVE, &[tree], images, &facts.platform.applications_namespace);
    let findings = config::configure(&mut objects, spec, mode, facts)?;
    let may_start = may_start && !findings.iter().any(Finding::blocks);
    plan.findings.extend(findings);
    if let Some(certificate) = &facts.webhook_certificate {
        complete_built_in(&mut objects, certificate);
    }
    components::deploy(&mut plan, objects, if serving == Removed { "at once" } else { "Knative ready" }, may_start);

    // The live ConfigMap decides, as the user may have taken it over.
    let live_mode = facts.live_config.as_ref().and_then(config::default_mode);
    plan.detail("defaultDeploymentMode", live_mode.unwrap_or_else(|| format!("{mode:?}")));
    plan.detail("serverlessMode", if serving == Removed || mesh == Removed { "Removed" } else { "Managed" });
    plan.detail("releases", components::releases(&[tree]));
    Ok(plan)
}

/// Those of the resource's objects that `serving` says are the user's now.
pub fn handed_over(resource: &Object, serving: &Serving) -> Vec<Release> {
    let mut released = Vec::new();
    // The user may have put their certificate into the Secret that we made.
    if serving.ingress_gateway.certificate.type_ == CertificateType::Provided {
        let namesakes = resource.inventory().filter(|it| it.name == certificate_name(serving));
        released.extend(namesakes.map(|it| Release::Object(SECRET.id(&it.namespace, &it.name))));
    }
    if serving.management_state == Unmanaged {
        released.push(Release::Dependency(serverless::DEPENDENCY));
    }
    released
}

pub fn require_mesh(serving: ManagementState, mesh: ManagementState) -> Result<(), Finding> {
    if serving == Managed && mesh == Removed {
        let message = "serving is Managed, which needs a service mesh: set the DSCInitialization's \
                       spec.serviceMesh.managementState to Managed, or serving's to Removed";
        return Err(Finding::stalled("ServiceMeshNotConfigured", message).under(SERVING));
    }
    Ok(())
}

pub fn mode(spec: &KserveSpec) -> Result<DeploymentMode, Finding> {
    match (spec.serving.management_state, spec.default_deployment_mode) {
        (Removed, Some(DeploymentMode::Serverless)) => Err(Finding::stalled(
            "InvalidSpec",
            "defaultDeploymentMode is Serverless but serving is Removed: set the mode to RawDeployment, or serving to Managed",
        )),
        (Removed, _) => Ok(DeploymentMode::RawDeployment),
        (_, chosen) => Ok(chosen.unwrap_or(DeploymentMode::Serverless)),
    }
}

/// The built-in manifests rely on no certificate service, and their CRDs give way to any that has a schema, but for
/// ModelMesh's older ones, which would drop KServe's newer fields.
fn complete_built_in(objects: &mut Vec<Desired>, certificate: &Object) {
    for desired in objects.iter_mut() {
        if desired.object.is(&CRD) {
            desired.object.set(&["metadata", "annotations", MINIMAL], "true");
            desired.policy =
                Policy::Shared { yields_to: |live| live.annotation(MINIMAL).is_none() && !MODEL_MESH.made(live) };
        }
        for webhook in desired.object.items_mut("/webhooks") {
            object::set(webhook, &["clientConfig", "caBundle"], certificate.0["data"]["ca.crt"].clone());
            desired.after = vec![certificate.id()];
        }
    }
    objects.push(labelled(certificate.clone()).into());
}

/// The labels that KServe's manifests get.
fn labelled(object: Object) -> Object {
    object
        .with_label(&marks::component_label(KSERVE.legacy_name), "true")
        .with_label("app.kubernetes.io/part-of", KSERVE.legacy_name)
}

//! A change of the mirrors reaches the models only after KServe's controller has pulled from the new place. A mistyped
//! mirror then stops one rollout, and not every model's.

use dsc_operator_api::{components::KserveDetails, images::Images};
use dsc_operator_engine::{digest, prelude::*, workload};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};
use serde_json::json;

use super::{controllers::MODELS, installation::Installation, version};
use crate::prerequisites::knative::KnativeServing;

/// Annotation of the controller's Deployment: the digest of the mirrors that its image is from.
const MIRRORS: &str = "dsc-operator.opendatahub.io/mirrors";
const NONE: &str = "none";

/// Holds back what gives models their images, and returns the digest of the mirrors that the models are to have now.
/// `recorded` is the status.
pub fn hold_until_pulled(
    plan: &mut Plan,
    images: &Images,
    installation: &Installation,
    recorded: &KserveDetails,
) -> String {
    let wanted = if images.mirrors.is_empty() { NONE.into() } else { digest::of(json!(images.mirrors).to_string()) };
    let Some(planned) = MODELS.find_in(&mut plan.objects) else { return wanted };
    planned.annotations_mut().extend((wanted != NONE).then(|| (MIRRORS.into(), wanted.clone())));
    let running = installation.controllers.iter().find(|live| live.name_any() == MODELS.name);
    let (Some(running), Some(pulled)) = (running, &recorded.pulled_mirrors) else { return wanted };
    let has_pulled =
        running.annotation(MIRRORS).unwrap_or(NONE) == wanted && workload::unfinished_rollout(running).is_none();
    // Another release of the controller may not start with the configuration of this one.
    if *pulled == wanted || has_pulled || !version::is_same(planned, running) {
        return wanted;
    }

    for desired in &mut plan.objects {
        let key = desired.object.key();
        if key.is::<ConfigMap>() {
            desired.initial_fields = &["/data"];
        } else if key.is::<KnativeServing>() || key.group == "serving.kserve.io" {
            desired.initial_fields = &["/spec"];
        } else if key.is::<Deployment>() {
            // They hold the digest of the ConfigMap, so the controller restarts once more when that follows.
            desired.initial_fields = &["/spec/template/metadata/annotations"];
        }
    }
    let message = format!("the models keep their images until {} has pulled its own from the new place", MODELS.name);
    plan.conditions.push(Condition::waiting(Reason::Applying, message).with_type("MirrorsTried"));
    pulled.clone()
}

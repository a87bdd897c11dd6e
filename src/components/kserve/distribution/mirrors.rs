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
/// And that of the mirrors which the models have. It is written with the end of the hold, which starts another rollout. The
/// status would come too late, and that rollout would bring the hold back.
const PULLED: &str = "dsc-operator.opendatahub.io/pulled-mirrors";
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
    let mark = |planned: &mut DynamicObject, key: &str, digest: &str| match digest {
        NONE => drop(planned.annotations_mut().remove(key)),
        _ => drop(planned.annotations_mut().insert(key.into(), digest.into())),
    };
    mark(planned, MIRRORS, &wanted);
    mark(planned, PULLED, &wanted);
    let running = installation.controllers.iter().find(|live| live.name_any() == MODELS.name);
    let (Some(running), Some(_)) = (running, &recorded.pulled_mirrors) else { return wanted };
    let pulled = running.annotation(PULLED).unwrap_or(NONE);
    let has_pulled =
        running.annotation(MIRRORS).unwrap_or(NONE) == wanted && workload::unfinished_rollout(running).is_none();
    // Another release of the controller may not start with the configuration of this one.
    if pulled == wanted || has_pulled || !version::is_same(planned, running) {
        return wanted;
    }
    mark(planned, PULLED, pulled);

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
    pulled.into()
}

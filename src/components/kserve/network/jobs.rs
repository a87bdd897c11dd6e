//! Knative's two Jobs. Its operator names them by version alone and cannot change their pods. So after a change of a mirror
//! or of the placement it fails at them, before it has updated the network, until they are deleted.

use dsc_operator_api::components::ServingSpec;
use dsc_operator_engine::{object::gvk, prelude::*};
use k8s_openapi::api::batch::v1::Job;
use serde_json::Value;

use super::{knative_serving::name, mirror::KNATIVE};
use crate::prerequisites::knative::{KnativeServing, NAMESPACE};

/// They are judged by the live KnativeServing, from which its operator makes them again.
pub fn outdated(view: &View, serving: &ServingSpec) -> Fact<Vec<Patch>> {
    let Some(knative) = view.get::<KnativeServing>(Some(NAMESPACE), &name(serving))? else { return Ok(Vec::new()) };
    if knative.status.get("Ready").is_none_or(|ready| ready.status != "False") {
        return Ok(Vec::new());
    }
    let jobs = view.list_dynamic(&gvk::<Job>(), Query::all().within(NAMESPACE))?;
    let is_due = |job: &&DynamicObject| {
        job.is_owned_by(&knative.metadata) && !job.is_terminating() && differs(job, &knative.spec)
    };
    Ok(jobs.iter().filter(is_due).map(Patch::deletion).collect())
}

fn differs(job: &DynamicObject, spec: &Value) -> bool {
    let pod = job.data.at("/spec/template/spec");
    let has_other_image = pod.items("/containers").iter().any(|container| {
        let image = container.text("/image");
        match spec["registry"]["override"][container.text("/name")].as_str() {
            Some(wanted) => image != wanted,
            // OpenShift's operator has its own images, and fills in `override` as it goes.
            None => {
                spec["config"]["network"]["domain-template"].is_string()
                    && spec["registry"]["default"].is_null()
                    && !image.starts_with(KNATIVE)
            }
        }
    });
    let is_its = |workload: &&Value| job.metadata.generate_name.as_deref() == Some(workload.text("/name"));
    let workload = spec.items("/workloads").iter().find(is_its).unwrap_or(&Value::Null);
    has_other_image
        || pod.items("/imagePullSecrets") != spec.items("/registry/imagePullSecrets")
        || pod.items("/tolerations") != workload.items("/tolerations")
        || pod["nodeSelector"] != workload["nodeSelector"]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_job_is_outdated_by_another_image_pull_secret_or_placement() {
        let pod = json!({"containers": [{"name": "migrate", "image": "mirror/migrate"}]});
        let job = json!({"metadata": {"generateName": "migration-"}, "spec": {"template": {"spec": pod}}});
        let job = serde_json::from_value(job).unwrap();
        let image = |image: Value| json!({"registry": {"override": {"migrate": image}}});
        for (change, is_outdated) in [
            (json!({}), false),
            (image("corrected/migrate".into()), true),
            (image(Value::Null), true),
            (json!({"registry": {"imagePullSecrets": [{"name": "a"}]}}), true),
            (json!({"workloads": [{"name": "migration-", "nodeSelector": {"a": "b"}}]}), true),
            (json!({"workloads": [{"name": "activator", "nodeSelector": {"a": "b"}}]}), false),
        ] {
            let mut spec = image("mirror/migrate".into());
            spec.set("/config/network/domain-template", "a");
            json_patch::merge(&mut spec, &change);
            assert_eq!(differs(&job, &spec), is_outdated, "{change}");
        }
    }
}

//! The DSCInitialization's `images`. They are applied to each component's finished plan, so no component knows of them.

mod reference;
mod search;

use dsc_operator_api::images::Images;
use dsc_operator_engine::{digest, json::pointer, prelude::*};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};
use serde_json::{Value, json};

pub use self::{
    reference::Reference,
    search::{list, replace},
};

/// Annotation of a pod: the digest of the mirrors, as it may have read images from a ConfigMap when it started.
const MIRRORS: &str = "dsc-operator.opendatahub.io/mirrors";

/// Points the objects at the mirrors, and gives their pods the pull secrets.
pub fn apply(objects: &mut [Desired], Images { mirrors, pull_secrets, .. }: &Images) {
    if mirrors.is_empty() && pull_secrets.is_empty() {
        return;
    }
    let mut has_configuration_changed = false;
    for Desired { object, .. } in objects.iter_mut() {
        has_configuration_changed |= replace(object, |image| image.mirrored(mirrors)) && object.is::<ConfigMap>();
        for_each_pod(&mut object.data, &mut |pod| add_pull_secrets(pod, pull_secrets));
    }
    for Desired { object, .. } in objects.iter_mut().filter(|desired| desired.object.is::<Deployment>()) {
        if has_configuration_changed {
            let digest = digest::of(json!(mirrors).to_string());
            object.data.set(&pointer("/spec/template/metadata/annotations", MIRRORS), digest);
        }
    }
}

/// Whatever has containers is a pod's spec, or a template of one, such as a model's runtime.
pub fn for_each_pod(value: &mut Value, change: &mut impl FnMut(&mut Value)) {
    match value {
        pod if !pod.items("/containers").is_empty() => {
            change(pod);
            // A serving runtime can hold a second pod spec, for its workers, inside the first.
            pod.as_object_mut().into_iter().flatten().for_each(|(_, field)| for_each_pod(field, change));
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| for_each_pod(field, change)),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_pod(item, change)),
        _ => {}
    }
}

pub fn add_pull_secrets(pod: &mut Value, names: &[String]) {
    let mut all = pod.items("/imagePullSecrets").to_vec();
    for secret in names.iter().map(|name| json!({"name": name})) {
        if !all.contains(&secret) {
            all.push(secret);
            pod.set("/imagePullSecrets", all.clone());
        }
    }
}

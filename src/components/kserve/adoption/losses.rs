//! The settings of another installer's KServe that ours would undo, each as the field that keeps it.

use dsc_operator_engine::prelude::*;
use k8s_openapi::api::apps::v1::Deployment;
use serde_json::{Value, json};

use crate::{
    components::kserve::{
        config,
        kinds::{ClusterServingRuntime, ClusterStorageContainer},
        models,
    },
    platform::images::Reference,
};

pub fn of(live: &DynamicObject, wanted: &DynamicObject) -> Vec<String> {
    let (name, theirs, ours) = (live.name_any(), &live.data, &wanted.data);
    if config::is(live) {
        let keys = theirs.at("/data").as_object().into_iter().flat_map(|data| data.keys());
        let documents = keys.map(|key| (key, config::document(theirs, key), config::document(ours, key)));
        documents.flat_map(|(key, theirs, ours)| in_config(&format!("config.{key}"), &theirs, &ours)).collect()
    } else if live.is::<Deployment>() {
        in_pod(&name, theirs.at("/spec/template/spec"), ours.at("/spec/template/spec"))
    } else if live.is::<ClusterServingRuntime>() {
        let is_off = |runtime: &Value| runtime.at("/spec/disabled") == true;
        let state = (is_off(theirs) && !is_off(ours)).then(|| "managementState: Removed".into());
        let image = lost("image", theirs.at("/spec/containers/0/image"), ours.at("/spec/containers/0/image"));
        state.or(image).map(|field| format!("runtimes[{name}].{field}")).into_iter().collect()
    } else if live.is::<ClusterStorageContainer>() {
        let field = |(field, path): (&str, &[&str])| {
            let pointer = format!("/spec/container/{}", path.join("/"));
            lost(&format!("config.{}.{field}", config::downloads::KEY), theirs.at(&pointer), ours.at(&pointer))
        };
        config::downloads::FIELDS.into_iter().filter_map(field).collect()
    } else {
        Vec::new()
    }
}

fn in_config(path: &str, theirs: &Value, ours: &Value) -> Vec<String> {
    let is_serverless = |mode: &Value| mode.as_str().is_some_and(models::is_serverless);
    match (path, theirs) {
        (_, Value::Object(fields)) => {
            fields.iter().flat_map(|(key, value)| in_config(&format!("{path}.{key}"), value, &ours[key])).collect()
        }
        ("config.deploy.defaultDeploymentMode", _) => {
            let mode = |mode| json!(if is_serverless(mode) { "Serverless" } else { "RawDeployment" });
            Vec::from_iter(lost("defaultDeploymentMode", &mode(theirs), &mode(ours)))
        }
        ("config.service.serviceClusterIPNone", _) => {
            let service = |is_headless: &Value| json!(if is_headless == true { "Headless" } else { "Headed" });
            Vec::from_iter(lost("rawDeploymentServiceConfig", &service(theirs), &service(ours)))
        }
        _ => Vec::from_iter(lost(path, theirs, ours)),
    }
}

/// Its replicas and resources are not among them, as an edit of those always stays.
fn in_pod(name: &str, theirs: &Value, ours: &Value) -> Vec<String> {
    let placement = ["affinity", "nodeSelector", "priorityClassName", "tolerations"];
    let placement = placement.into_iter().filter_map(|field| lost(field, &theirs[field], &ours[field]));
    let [their_manager, our_manager] = [theirs, ours]
        .map(|pod| pod.items("/containers").iter().find(|it| it["name"] == "manager").unwrap_or(&Value::Null));
    // A value may be a secret, and a status is no place for one.
    let is_lost = |theirs: &&Value| {
        !our_manager.items("/env").iter().any(|ours| ours["name"] == theirs["name"] && ours["value"] == theirs["value"])
    };
    let variables = their_manager.items("/env").iter().filter(is_lost).map(|it| format!("env[{}]", it.text("/name")));
    let fields = placement.chain(variables).map(|field| format!("deployments[{name}].{field}"));

    let secrets = theirs.items("/imagePullSecrets").iter().filter(|it| !ours.items("/imagePullSecrets").contains(it));
    let secrets = secrets.map(|secret| format!("the DSCInitialization's images.pullSecrets: [{}]", secret["name"]));
    let [their_image, our_image] = [their_manager, our_manager].map(|it| Reference::parse(it.text("/image")));
    let mirror = their_image.zip(our_image).filter(|(theirs, ours)| theirs.repository != ours.repository).map(
        |(theirs, ours)| {
            format!(
                "the DSCInitialization's images.mirrors: [{{source: {}, mirror: {}}}]",
                ours.repository, theirs.repository
            )
        },
    );
    fields.chain(secrets).chain(mirror).collect()
}

/// A value that says nothing is no loss, nor is another spelling of the same image.
fn lost(field: &str, theirs: &Value, ours: &Value) -> Option<String> {
    let is_blank = |value: &Value| [json!(null), json!(false), json!(""), json!([]), json!({})].contains(value);
    let image =
        |value: &Value| value.as_str().filter(|_| field.to_lowercase().ends_with("image")).and_then(Reference::parse);
    let is_same = theirs == ours || is_blank(theirs) && (is_blank(ours) || theirs != false);
    (!is_same && image(theirs).is_none_or(|theirs| Some(theirs) != image(ours))).then(|| format!("{field}: {theirs}"))
}

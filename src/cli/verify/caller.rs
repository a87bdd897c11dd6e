//! An account that may call the model of `verify`, on a platform that asks for a token.

use dsc_operator_api::components::Kserve;
use dsc_operator_engine::{Client, object::to_dynamic, prelude::*};
use k8s_openapi::{
    api::{
        authentication::v1::{TokenRequest, TokenRequestSpec},
        core::v1::{ConfigMap, Namespace, ServiceAccount},
        rbac::v1::{PolicyRule, Role, RoleBinding, RoleRef, Subject},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use kube::{
    Api, Resource,
    api::{ApiResource, PostParams},
};

use super::model::{MANAGER, Trial};
use crate::{
    cli::connect::{optional, promptly},
    components::kserve::{InferenceService, auth::annotation::is_asked_for_all, guard::GUARDED},
};

/// The least that the API server grants.
const TOKEN_SECONDS: i64 = 600;

/// Whether the model must refuse a stranger. A tenant may not read the rule, but sees the guard in the pod.
pub async fn is_needed(client: &Client, trial: &Trial, kserve: Option<&Kserve>) -> Fact<bool> {
    let namespace = optional(promptly(Api::<Namespace>::all(client.kube()).get(&trial.namespace)).await)?;
    Ok(kserve.is_some_and(|kserve| kserve.spec.requires_authentication())
        || namespace.as_ref().is_some_and(is_asked_for_all)
        || trial.pods().await?.iter().any(|pod| pod.label(GUARDED).is_some()))
}

/// A token that is good for this model alone. Its account and its rights go with the model's ConfigMap.
pub async fn token(client: &Client, trial: &Trial) -> Fact<String> {
    let Trial { name, namespace, .. } = trial;
    let file = promptly(Api::<ConfigMap>::namespaced(client.kube(), namespace).get(name)).await?;
    let metadata =
        ObjectMeta { owner_references: Some(Vec::from_iter(file.owner_ref(&()))), ..namespaced(namespace, name) };
    let rule = PolicyRule {
        api_groups: Some(vec![InferenceService::group(&()).into()]),
        resources: Some(vec![InferenceService::plural(&()).into()]),
        resource_names: Some(vec![name.clone()]),
        verbs: vec!["get".into()],
        ..PolicyRule::default()
    };
    let account = Subject {
        kind: "ServiceAccount".into(),
        name: name.clone(),
        namespace: Some(namespace.clone()),
        api_group: None,
    };
    let role_ref = RoleRef { kind: "Role".into(), name: name.clone(), ..RoleRef::default() };
    for object in [
        to_dynamic(&ServiceAccount { metadata: metadata.clone(), ..ServiceAccount::default() }),
        to_dynamic(&Role { metadata: metadata.clone(), rules: Some(vec![rule]) }),
        to_dynamic(&RoleBinding { metadata, role_ref, subjects: Some(vec![account]) }),
    ] {
        let created = promptly(client.create(&ApiResource::from_gvk(&object.gvk()), &object, MANAGER)).await;
        created.map_err(|failure| failure.context(object.key()))?;
    }
    let spec = TokenRequestSpec { expiration_seconds: Some(TOKEN_SECONDS), ..TokenRequestSpec::default() };
    let request = TokenRequest { spec, ..TokenRequest::default() };
    let accounts = Api::<ServiceAccount>::namespaced(client.kube(), namespace);
    let granted = promptly(accounts.create_token_request(name, &PostParams::default(), &request)).await?;
    Ok(serde_json::json!(granted.status).text("/token").into())
}

//! A connection's Secret, which is read for each review and never kept.

use anyhow::{Context, Result, ensure};
use dsc_operator_engine::{Client, object::to_dynamic, prelude::*};
use k8s_openapi::api::{
    authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec},
    core::v1::Secret,
};
use kube::api::ApiResource;

use super::{CONNECTIONS, MANAGER};
use crate::workloads::workload::Workload;

/// The Secret of this name in the workload's namespace.
pub async fn find(client: &Client, workload: &Workload, name: &str) -> Result<Option<Secret>> {
    let found = client.get(&ApiResource::erase::<Secret>(&()), Some(&workload.namespace), name).await;
    found
        .and_then(|found| found.as_ref().map(DynamicExt::parse).transpose())
        .context("cannot read a connection's Secret")
}

/// The Secret, if it exists and the requester may read it. The permission is judged first, so that a requester without
/// it does not learn whether the Secret exists.
pub async fn granted(client: &Client, workload: &Workload, name: &str) -> Result<Secret> {
    let (permitted, found) = tokio::join!(require_permission(client, workload, name), find(client, workload, name));
    permitted?;
    found?.with_context(|| {
        format!(
            "{CONNECTIONS} names the Secret {name:.253}, and the namespace {} has none of that name",
            workload.namespace
        )
    })
}

pub async fn require_permission(client: &Client, workload: &Workload, name: &str) -> Result<()> {
    let user = workload.requester.clone();
    let namespace = &workload.namespace;
    let spec = SubjectAccessReviewSpec {
        resource_attributes: Some(ResourceAttributes {
            verb: Some("get".into()),
            version: Some("v1".into()),
            resource: Some("secrets".into()),
            namespace: Some(namespace.clone()),
            name: Some(name.into()),
            ..ResourceAttributes::default()
        }),
        user: user.username,
        uid: user.uid,
        groups: user.groups,
        // On OpenShift, this holds the scopes that narrow a token.
        extra: user.extra,
        non_resource_attributes: None,
    };
    let review = to_dynamic(&SubjectAccessReview { spec, ..SubjectAccessReview::default() });
    let answer = client.create(&ApiResource::erase::<SubjectAccessReview>(&()), &review, MANAGER).await;
    ensure!(
        *answer.context("cannot ask who may read a connection's Secret")?.data.at("/status/allowed") == true,
        "{CONNECTIONS} names the Secret {name:.253}, and you have no permission to get it in the namespace {namespace}"
    );
    Ok(())
}

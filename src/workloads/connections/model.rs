//! An InferenceService's one connection, which says where its model is or how to fetch it.

use anyhow::{Context, Result, bail, ensure};
use dsc_operator_engine::{Client, object::to_dynamic, prelude::*};
use k8s_openapi::{
    Resource,
    api::core::v1::{ObjectReference, Secret, ServiceAccount},
};
use kube::api::ApiResource;
use serde_json::json;

use super::{
    CONNECTIONS, MANAGER,
    parts::{Part, rewire},
    secrets,
};
use crate::{
    admission::{Answer, Calls, Effect, Hook, Request, Rule, Verdict},
    workloads::{
        cel,
        workload::{InferenceService, Workload},
    },
};

const PATH: &str = "/platform-connection-isvc";
/// Annotation of the Secret: the type of the connection, such as `s3`.
const TYPE: &str = "opendatahub.io/connection-type-ref";
const S3: &str = "s3";

pub fn rule() -> Rule {
    let [new, old] = cel::annotation(CONNECTIONS);
    Rule {
        name: "connection-inferenceservice".into(),
        path: PATH.into(),
        resources: vec![ApiResource::erase::<InferenceService>(&())],
        effect: Effect::MutatesAndWrites,
        calls: Calls::OnlyIf { condition: format!("{new} != {old}"), namespaces: None },
    }
}

pub struct ModelConnections;

impl Hook for ModelConnections {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        Workload::review(request, &[InferenceService::KIND], |model| match model.annotation(CONNECTIONS) {
            [new, old] if new == old => Answer::unchanged(),
            _ => Answer::later(|client| async move { reconnect(&client, &model).await }),
        })
    }
}

async fn reconnect(client: &Client, model: &Workload) -> Verdict {
    let [new, old] = model.annotation(CONNECTIONS);
    let granted =
        async { if new.is_empty() { Ok(None) } else { secrets::granted(client, model, new).await.map(Some) } };
    let (secret, old_secret) = tokio::join!(granted, secrets::find(client, model, old));
    let secret = secret?;
    let old_secret = old_secret?;

    let removed = match old_secret {
        Some(secret) => parts(&secret).unwrap_or_default(),
        None if old.is_empty() => Vec::new(),
        // The old Secret has been deleted, so its type is unknown. The parts of an S3 or OCI connection follow from the
        // Secret's name and can still be removed. A URI came from its data, and so stays.
        None => s3(old).into_iter().chain(oci(old)).collect(),
    };
    let added = secret.as_ref().map(parts).transpose()?.unwrap_or_default();
    let is_s3 = secret.is_some_and(|secret| secret.annotation(TYPE) == Some(S3));
    let has_model = model.object.at("/spec/predictor/model").is_object();
    ensure!(has_model || !is_s3, "an S3 connection needs spec.predictor.model");
    let admitted = rewire(model, "/spec/predictor", &removed, &added)?;
    if is_s3 && !model.is_dry_run {
        create_account(client, &model.namespace, new).await?;
    }
    Ok(admitted)
}

/// What a connection adds to the predictor. A Secret of an unknown type, or without a type, adds nothing.
fn parts(secret: &Secret) -> Result<Vec<Part>> {
    let name = secret.name_any();
    Ok(match (secret.annotation(TYPE), secret.data.as_ref().and_then(|data| data.get("URI"))) {
        (Some(S3), _) => s3(&name).into(),
        (Some("oci-v1"), _) => oci(&name).into(),
        (Some("uri-v1"), Some(uri)) => {
            vec![Part::field(&name, &["model", "storageUri"], String::from_utf8_lossy(&uri.0))]
        }
        (Some("uri-v1"), None) => bail!("the Secret {name} is a URI connection, and lacks the key URI"),
        _ => Vec::new(),
    })
}

fn s3(secret: &str) -> [Part; 2] {
    [
        Part::field(secret, &["serviceAccountName"], account(secret)),
        Part::field(secret, &["model", "storage", "key"], secret),
    ]
}

fn oci(secret: &str) -> [Part; 1] {
    [Part::item(secret, &["imagePullSecrets"], json!({"name": secret}))]
}

fn account(secret: &str) -> String {
    format!("{secret}-sa")
}

/// KServe finds S3 credentials through the predictor's ServiceAccount. Once created, the account is the user's: the
/// operator never changes or deletes it.
async fn create_account(client: &Client, namespace: &str, secret: &str) -> Result<()> {
    let wanted = ServiceAccount {
        metadata: namespaced(namespace, &account(secret)),
        secrets: Some(vec![ObjectReference { name: Some(secret.into()), ..ObjectReference::default() }]),
        ..ServiceAccount::default()
    };
    match client.create(&ApiResource::erase::<ServiceAccount>(&()), &to_dynamic(&wanted), MANAGER).await {
        Err(failure) if failure.code == Some(409) => Ok(()),
        created => created.map(drop).with_context(|| format!("cannot create the ServiceAccount {}", account(secret))),
    }
}

//! A model's or an LLM's one connection, which says where its files are or how to fetch them.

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
    certificates::secret_text,
    workloads::{
        LLMInferenceService, cel,
        workload::{InferenceService, Workload},
    },
};

pub const PATH: &str = "/platform-connection-isvc";
/// Annotations of the Secret: the type of the connection, such as `s3`. The first wins.
const TYPES: [&str; 2] = ["opendatahub.io/connection-type-protocol", "opendatahub.io/connection-type-ref"];
/// Annotation of the model: where it is in the bucket of its S3 connection.
const IN_BUCKET: &str = "opendatahub.io/connection-path";
const S3: &str = "s3";
const LLM_URI: &[&str] = &["model", "uri"];

pub fn rule(resources: Vec<ApiResource>) -> Rule {
    let ([new, old], [new_path, old_path]) = (cel::annotation(CONNECTIONS), cel::annotation(IN_BUCKET));
    Rule {
        name: "connection-inferenceservice".into(),
        path: PATH.into(),
        resources,
        effect: Effect::MutatesAndWrites,
        calls: Calls::OnlyIf {
            condition: format!("{new} != {old} || {new} != '' && {new_path} != {old_path}"),
            namespaces: None,
        },
    }
}

pub struct ModelConnections;

impl Hook for ModelConnections {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        Workload::review(request, &[InferenceService::KIND, LLMInferenceService::KIND], |model| {
            match (model.annotation(CONNECTIONS), model.annotation(IN_BUCKET)) {
                ([new, old], [new_path, old_path]) if new == old && (new.is_empty() || new_path == old_path) => {
                    Answer::unchanged()
                }
                _ => Answer::later(|client| async move { reconnect(&client, &model).await }),
            }
        })
    }
}

async fn reconnect(client: &Client, model: &Workload) -> Verdict {
    let [new, old] = model.annotation(CONNECTIONS);
    let [new_path, old_path] = model.annotation(IN_BUCKET);
    let is_llm = model.kind == LLMInferenceService::KIND;
    let granted =
        async { if new.is_empty() { Ok(None) } else { secrets::granted(client, model, new).await.map(Some) } };
    let (secret, old_secret) = tokio::join!(granted, secrets::find(client, model, old));
    let secret = secret?;
    let old_secret = old_secret?;

    let removed = match old_secret {
        Some(secret) => parts(&secret, old_path, is_llm).unwrap_or_default(),
        None if old.is_empty() => Vec::new(),
        // The old Secret has been deleted, so its type is unknown. The parts of an S3 or OCI connection follow from the
        // Secret's name and can still be removed. A URI came from its data, and so stays.
        None => s3(old, old_path, is_llm).into_iter().chain([oci(old, is_llm)]).collect(),
    };
    // An LLM must have a URI, so it keeps the one that it has.
    let removed = Vec::from_iter(removed.into_iter().filter(|part| part.path != LLM_URI));
    let added = secret.as_ref().map(|secret| parts(secret, new_path, is_llm)).transpose()?.unwrap_or_default();
    let is_s3 = secret.is_some_and(|secret| type_of(&secret) == Some(S3));
    let has_model = is_llm || model.object.at("/spec/predictor/model").is_object();
    ensure!(has_model || !is_s3, "an S3 connection needs spec.predictor.model");
    let admitted = rewire(model, if is_llm { "/spec" } else { "/spec/predictor" }, &removed, &added)?;
    if is_s3 && !model.is_dry_run {
        create_account(client, &model.namespace, new).await?;
    }
    Ok(admitted)
}

fn type_of(secret: &Secret) -> Option<&str> {
    TYPES.iter().find_map(|key| secret.annotation(key).filter(|type_| !type_.is_empty()))
}

/// What a connection adds to the predictor, or to an LLM's spec. A Secret of an unknown type, or without a type,
/// adds nothing.
fn parts(secret: &Secret, path: &str, is_llm: bool) -> Result<Vec<Part>> {
    let name = secret.name_any();
    // A value that was saved with `echo` ends in a line break.
    let value = |key: &&str| Some(secret_text(secret, key).trim().to_owned()).filter(|text| !text.is_empty());
    let uri = |uri: String| Part::field(&name, if is_llm { LLM_URI } else { &["model", "storageUri"] }, uri);
    Ok(match type_of(secret) {
        Some(S3) if is_llm && !path.is_empty() => {
            let bucket =
                value(&"AWS_S3_BUCKET").with_context(|| format!("the Secret {name} lacks the key AWS_S3_BUCKET"))?;
            s3(&name, path, is_llm)
                .into_iter()
                .chain([uri(format!("s3://{bucket}/{}", path.trim_start_matches('/')))])
                .collect()
        }
        Some(S3) => s3(&name, path, is_llm),
        Some("oci" | "oci-v1") => vec![oci(&name, is_llm)],
        Some("uri" | "uri-v1") => match ["https-host", "URI"].iter().find_map(value) {
            Some(found) => vec![uri(found)],
            None => bail!("the Secret {name} is a URI connection, and lacks the key URI"),
        },
        _ => Vec::new(),
    })
}

fn s3(secret: &str, path: &str, is_llm: bool) -> Vec<Part> {
    if is_llm {
        return vec![Part::field(secret, &["template", "serviceAccountName"], account(secret))];
    }
    let path = (!path.is_empty()).then(|| Part::field(secret, &["model", "storage", "path"], path));
    let always = [
        Part::field(secret, &["serviceAccountName"], account(secret)),
        Part::field(secret, &["model", "storage", "key"], secret),
    ];
    always.into_iter().chain(path).collect()
}

fn oci(secret: &str, is_llm: bool) -> Part {
    Part::item(
        secret,
        if is_llm { &["template", "imagePullSecrets"] } else { &["imagePullSecrets"] },
        json!({"name": secret}),
    )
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

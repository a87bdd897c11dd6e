//! The Secret `storage-config`, in which KServe looks up a model's `storage.key`. Open Data Hub's model controller fills it
//! from the namespace's S3 connections. Beside any other KServe, the operator does.

use std::collections::{BTreeMap, BTreeSet};

use dsc_operator_engine::{Client, digest, object::gvk, ownership, prelude::*};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::api::ApiResource;
use serde_json::{Map, json};

use crate::certificates::secret_text;

const NAME: &str = "storage-config";
const MANAGER: &str = "dsc-operator-connections";
/// Label: the digest of the versions of the connections that our entries were made from.
const FILLED_FROM: &str = "dsc-operator.opendatahub.io/connections";
/// The annotations of a connection's type. The dashboard's older connections have the last.
const TYPES: [&str; 3] =
    ["opendatahub.io/connection-type-protocol", "opendatahub.io/connection-type-ref", "opendatahub.io/connection-type"];
/// KServe's name for each key of a connection.
const KEYS: [(&str, &str); 5] = [
    ("access_key_id", "AWS_ACCESS_KEY_ID"),
    ("secret_access_key", "AWS_SECRET_ACCESS_KEY"),
    ("endpoint_url", "AWS_S3_ENDPOINT"),
    ("bucket", "AWS_S3_BUCKET"),
    ("region", "AWS_DEFAULT_REGION"),
];

/// The resource version of each connection that a namespace's models use, by its name.
pub type Connections = BTreeMap<String, String>;

/// The namespaces whose `storage-config` is out of date. Secrets are watched only while a model names a key, and then
/// without their data.
pub fn outdated(view: &View, models: &[DynamicObject]) -> Fact<BTreeMap<String, Connections>> {
    let filled = Query::all().selecting(kube::core::Expression::Exists(FILLED_FROM.into())).named(NAME);
    let filled = view.list_dynamic(&gvk::<Secret>(), filled.keeping(&["/metadata/labels"]).rate_limited())?;
    let mut wanted = BTreeMap::from_iter(filled.iter().filter_map(|it| Some((it.namespace()?, Connections::new()))));
    let used = models.iter().filter_map(|it| Some((it.namespace()?, connection(it)?)));
    for (namespace, name) in BTreeSet::from_iter(used) {
        let fields = &[
            "/metadata/annotations/opendatahub.io~1connection-type",
            "/metadata/annotations/opendatahub.io~1connection-type-protocol",
            "/metadata/annotations/opendatahub.io~1connection-type-ref",
            "/metadata/resourceVersion",
        ];
        let query = Query::all().keeping(fields).rate_limited();
        if let Some(secret) = view.find_dynamic(&gvk::<Secret>(), query, Some(&namespace), name)?.filter(is_s3) {
            wanted.entry(namespace).or_default().insert(name.into(), secret.resource_version().unwrap_or_default());
        }
    }
    for live in &filled {
        let namespace = live.namespace().unwrap_or_default();
        if wanted.get(&namespace).is_some_and(|connections| live.label(FILLED_FROM) == Some(&version(connections))) {
            wanted.remove(&namespace);
        }
    }
    Ok(wanted)
}

pub fn connection(model: &DynamicObject) -> Option<&str> {
    model.data.at("/spec/predictor/model/storage/key").as_str()
}

fn is_s3(secret: &DynamicObject) -> bool {
    TYPES.iter().any(|key| secret.annotation(key) == Some("s3"))
}

fn version(connections: &Connections) -> String {
    digest::of(json!(connections).to_string())
}

fn entry(connection: &Secret) -> ByteString {
    // A value that was saved with `echo` ends in a line break.
    let value = |key| secret_text(connection, key).trim().to_owned();
    let given = KEYS.into_iter().map(|(name, key)| (name, value(key))).filter(|(_, value)| !value.is_empty());
    let fields = Map::from_iter(given.chain([("type", "s3".into())]).map(|(name, value)| (name.into(), value.into())));
    ByteString(json!(fields).to_string().into())
}

/// Writes the entries for `connections`, and removes our others. An entry that the user wrote stays as it is.
pub async fn fill(client: &Client, namespace: &str, connections: &Connections) -> Fact<()> {
    let api = ApiResource::erase::<Secret>(&());
    let live = client.get(&api, Some(namespace), NAME).await?;
    if connections.is_empty() {
        match &live {
            None => return Ok(()),
            Some(live) if ownership::managers(live) == [MANAGER] => {
                return client.delete(&api, &live.metadata).await.map(drop);
            }
            Some(_) => {}
        }
    }
    let is_users = |name: &str| {
        let Some(live) = live.as_ref().filter(|live| !live.data["data"][name].is_null()) else { return false };
        ownership::applied_fields(live, MANAGER).is_none_or(|ours| ours["f:data"][format!("f:{name}")].is_null())
    };
    let mut data = BTreeMap::new();
    for name in connections.keys().filter(|name| !is_users(name)) {
        if let Some(connection) = client.get(&api, Some(namespace), name).await?.filter(is_s3) {
            data.insert(name.clone(), entry(&connection.parse()?));
        }
    }
    let mut metadata = namespaced(namespace, NAME);
    metadata.resource_version = live.map_or(Some(Client::ONLY_IF_NEW.into()), |live| live.resource_version());
    metadata.labels = (!connections.is_empty()).then(|| [(FILLED_FROM.into(), version(connections))].into());
    let secret = Secret { metadata, data: Some(data), ..Secret::default() };
    client.apply(&api, &secret.metadata, &secret, MANAGER).await.map(drop)
}

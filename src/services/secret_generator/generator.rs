//! What the generator knows of one namespace, and how it makes the sibling Secrets there.

use std::collections::HashMap;

use dsc_operator_engine::{
    Client, Runner,
    apply::Competitor,
    cache::{Observable, Reflector, Summary},
    object::to_dynamic,
    prelude::*,
};
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Resource,
    api::{ApiResource, ObjectMeta},
    runtime::{reflector::ObjectRef, watcher::Event},
};
use parking_lot::Mutex;

use super::value;

pub const MANAGER: &str = "platform.opendatahub.io/secretgenerator";
const SUFFIX: &str = "-generated";

#[derive(Clone, PartialEq, Resource)]
#[resource(inherit = Secret)]
pub struct AnnotatedSecret {
    pub metadata: ObjectMeta,
    /// The name of the Route that its OAuthClient is to redirect to.
    pub route: Option<String>,
}

impl Summary for AnnotatedSecret {
    fn of(secret: &DynamicObject) -> Self {
        let ObjectMeta { name, namespace, resource_version, .. } = secret.metadata.clone();
        let route = secret.annotation(value::ROUTE).filter(|name| !name.is_empty()).map(Into::into);
        Self { metadata: ObjectMeta { name, namespace, resource_version, ..ObjectMeta::default() }, route }
    }

    fn is_kept(secret: &DynamicObject) -> bool {
        secret.annotation(value::KEY).is_some() && !secret.is_terminating()
    }
}

/// What OpenShift has for one annotated Secret.
#[derive(Clone, PartialEq)]
pub struct OAuthFacts {
    /// The host of its Route, or why that cannot be known.
    pub host: Option<Fact<String>>,
    /// Tells when its OAuthClient has changed or gone.
    pub client_version: Option<String>,
}

/// The generator of one namespace.
pub struct Generator {
    pub client: Client,
    pub namespace: String,
    pub annotated_secrets: Reflector<AnnotatedSecret>,
    /// An entry for each annotated Secret that names a Route.
    pub oauth: Mutex<HashMap<ObjectRef<AnnotatedSecret>, OAuthFacts>>,
    /// Set when an annotated Secret that names a Route, or used to, has changed.
    pub routes_changed: Observable<()>,
    pub runner: Runner<AnnotatedSecret>,
}

pub fn secrets() -> ApiResource {
    ApiResource::erase::<Secret>(&())
}

impl Generator {
    pub fn notice_annotated(&self, key: ObjectRef<AnnotatedSecret>) {
        // Observing the Routes goes through all annotated Secrets, so a change to one without a Route does not trigger
        // it.
        if self.names_route(&key) || self.oauth.lock().contains_key(&key) {
            self.routes_changed.set(());
        }
        self.runner.trigger(key);
    }

    pub fn notice_sibling(&self, event: &Event<DynamicObject>) {
        if let Event::Apply(secret) | Event::Delete(secret) = event
            && let Some(annotated) = secret.name_any().strip_suffix(SUFFIX)
        {
            self.runner.trigger(ObjectRef::new(annotated).within(&secret.namespace().unwrap_or_default()));
        }
    }

    pub fn names_route(&self, key: &ObjectRef<AnnotatedSecret>) -> bool {
        self.annotated_secrets.store.get(key).is_some_and(|annotated| annotated.route.is_some())
    }

    /// The Secret's metadata as the API server has it now. `None` if it has lost the annotation, is being deleted or
    /// has gone.
    pub async fn live_annotated(&self, key: &ObjectRef<AnnotatedSecret>) -> Fact<Option<DynamicObject>> {
        let live = self.client.metadata_only().get(&secrets(), key.namespace.as_deref(), &key.name).await?;
        Ok(live.filter(AnnotatedSecret::is_kept))
    }

    /// Creates the sibling Secret if it is missing. An existing sibling is never changed.
    pub async fn ensure_sibling(&self, annotated: &DynamicObject) -> Fact<Secret> {
        let api = secrets();
        let name = format!("{}{SUFFIX}", annotated.name_any());
        if let Some(sibling) = self.client.get(&api, annotated.metadata.namespace.as_deref(), &name).await? {
            return sibling.parse();
        }
        let field = annotated.annotation(value::KEY).unwrap_or_default();
        let sibling = to_dynamic(&Secret {
            metadata: ObjectMeta {
                labels: annotated.metadata.labels.clone(),
                owner_references: annotated.controller_owner_ref(&api).map(|owner| vec![owner]),
                ..namespaced(&annotated.namespace().unwrap_or_default(), &name)
            },
            string_data: Some([(field.into(), value::generate(annotated)?)].into()),
            ..Secret::default()
        });
        let uid = annotated.uid().unwrap_or_default();
        let create = self.client.create(&api, &sibling, MANAGER);
        self.runner.write(&sibling.key(), &uid, Competitor::Deletes, create).await?.parse()
    }
}

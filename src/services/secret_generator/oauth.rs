//! The OAuthClient of an annotated Secret that names a Route. An OAuthClient is cluster-scoped, so the Secret cannot
//! own it, and this module has to delete it.

use std::collections::{BTreeSet, HashMap};

use dsc_operator_engine::{Class, Client, apply::Competitor, cache::Summary, external_kinds, prelude::*};
use futures::future::join_all;
use k8s_openapi::api::core::v1::Secret;
use kube::{api::ApiResource, runtime::reflector::ObjectRef};
use serde_json::json;

use super::{
    generator::{AnnotatedSecret, Generator, MANAGER, OAuthFacts},
    value,
};
use crate::{certificates::secret_text, platform::capabilities::Route};

/// Annotation: the Secret, as `namespace/name`, that an OAuthClient was generated for.
const GENERATED_FOR: &str = "dsc-operator.opendatahub.io/source";

external_kinds! {
    pub(super) OAuthClient("oauth.openshift.io", "v1", "oauthclients");
}

impl Generator {
    pub(super) fn observe_oauth(&self, view: &View) -> HashMap<ObjectRef<AnnotatedSecret>, OAuthFacts> {
        self.routes_changed.read(view);
        let clients: HashMap<_, _> = generated_clients(view).into_iter().collect();
        let facts = |annotated: &AnnotatedSecret| {
            let key = ObjectRef::from_obj(annotated);
            let route = annotated.route.as_ref()?;
            let host = route_host(view, key.namespace.as_deref(), route).transpose();
            let client_version = clients.get(&key).and_then(ResourceExt::resource_version);
            Some((key, OAuthFacts { host, client_version }))
        };
        self.annotated_secrets.store.state().iter().filter_map(|annotated| facts(annotated)).collect()
    }

    pub(super) fn take_oauth(&self, latest: HashMap<ObjectRef<AnnotatedSecret>, OAuthFacts>) {
        let earlier = std::mem::replace(&mut *self.oauth.lock(), latest.clone());
        for (key, facts) in latest {
            if earlier.get(&key) != Some(&facts) {
                self.runner.trigger(key);
            }
        }
    }

    pub(super) async fn ensure_client(&self, annotated: &DynamicObject, sibling: &Secret, host: &str) -> Fact<()> {
        let refused = |message: String| Err(Failure::new(Class::Terminal, message));
        let field = annotated.annotation(value::KEY).unwrap_or_default();
        let secret = secret_text(sibling, field);
        if secret.is_empty() {
            return refused(format!("{} has no text under {field:?}: delete it", ObjectKey::of(sibling)));
        }
        let api = ApiResource::erase::<OAuthClient>(&());
        let name = annotated.name_any();
        let origin = format!("{}/{name}", annotated.namespace().unwrap_or_default());
        let fields = json!({"secret": secret, "redirectURIs": [format!("https://{host}")], "grantMethod": "auto"});
        let desired = DynamicObject::new(&name, &api).data(fields).with_annotation(GENERATED_FOR, &origin);
        let key = desired.key();
        let hash = format!("{}{host}", sibling.resource_version().unwrap_or_default());

        let Some(live) = self.client.get(&api, None, &name).await? else {
            let create = self.client.create(&api, &desired, MANAGER);
            return self.runner.write(&key, &hash, Competitor::Deletes, create).await.map(drop);
        };
        // OAuthClients are cluster-scoped, so this name may be taken for a Secret in another namespace. One that
        // upstream made lacks our annotation, and is recognised by holding the same secret value.
        if !live.annotation(GENERATED_FOR).map_or(live.data.text("/secret") == secret, |theirs| theirs == origin) {
            return refused(format!("{key} is someone else's and is left alone: rename the Secret"));
        }
        let differs = |field| live.data.get(field) != desired.data.get(field);
        if live.annotation(GENERATED_FOR).is_none()
            || ["secret", "redirectURIs", "grantMethod"].into_iter().any(differs)
        {
            let patch = self.client.merge_patch(&api, &live.metadata, json!(desired), MANAGER);
            self.runner.write(&key, &hash, Competitor::editor_of(&live, MANAGER), patch).await?;
        }
        Ok(())
    }

    /// The OAuthClients whose annotated Secret has gone or names no Route, as far as the store knows.
    pub(super) fn stale_clients(&self, view: &View) -> Vec<(ObjectRef<AnnotatedSecret>, OAuthClient)> {
        self.routes_changed.read(view);
        let is_here = |annotated: &ObjectRef<AnnotatedSecret>| annotated.namespace.as_ref() == Some(&self.namespace);
        generated_clients(view)
            .into_iter()
            .filter(|(annotated, _)| is_here(annotated) && !self.names_route(annotated))
            .collect()
    }

    /// The store may lag, so each annotated Secret is read from the API server before its OAuthClient is deleted.
    pub(super) async fn prune(&self, stale: Vec<(ObjectRef<AnnotatedSecret>, OAuthClient)>) -> Fact<()> {
        let deletions = stale.into_iter().map(|(annotated, client)| async move {
            if self.live_annotated(&annotated).await?.is_none_or(|live| AnnotatedSecret::of(&live).route.is_none()) {
                delete(&self.client, &client).await?;
            }
            Ok(())
        });
        join_all(deletions).await.into_iter().collect()
    }
}

/// The generated OAuthClients whose Secret is outside `namespaces`. Either an earlier release made them for a tenant's
/// Secret, or the platform no longer uses that namespace.
pub(super) fn clients_outside(view: &View, namespaces: &BTreeSet<String>) -> Vec<OAuthClient> {
    let is_inside =
        |annotated: &ObjectRef<AnnotatedSecret>| annotated.namespace.as_ref().is_some_and(|it| namespaces.contains(it));
    generated_clients(view)
        .into_iter()
        .filter(|(annotated, _)| !is_inside(annotated))
        .map(|(_, client)| client)
        .collect()
}

/// Deletes the OAuthClients. Switching them to `grantMethod: prompt` would not be enough, as OpenShift remembers the
/// grants that users have already given.
pub(super) async fn revoke(client: &Client, outside: Vec<OAuthClient>) -> Fact<()> {
    let deletions = outside.iter().map(|generated| async move {
        let secret = generated.annotation(GENERATED_FOR);
        tracing::warn!(
            name = generated.name_any(),
            source = secret,
            "deleting an OAuthClient whose Secret is outside the platform"
        );
        delete(client, generated).await
    });
    join_all(deletions).await.into_iter().collect()
}

async fn delete(client: &Client, generated: &OAuthClient) -> Fact<()> {
    let deleted = client.delete(&ApiResource::erase::<OAuthClient>(&()), &generated.metadata).await;
    deleted.map(drop).map_err(|failure| failure.context(ObjectKey::of(generated)))
}

/// Each generated OAuthClient, with the Secret that it was generated for. Empty while the list cannot be read, so that
/// nothing is deleted then.
fn generated_clients(view: &View) -> Vec<(ObjectRef<AnnotatedSecret>, OAuthClient)> {
    let with_annotated = |client: OAuthClient| {
        let (namespace, name) = client.annotation(GENERATED_FOR)?.split_once('/')?;
        Some((ObjectRef::new(name).within(namespace), client))
    };
    view.list(Query::all().metadata_only()).unwrap_or_default().into_iter().filter_map(with_annotated).collect()
}

fn route_host(view: &View, namespace: Option<&str>, name: &str) -> Fact<Option<String>> {
    if view.serves::<OAuthClient>() == Ok(false) {
        return Ok(None);
    }
    Ok(view.get::<Route>(namespace, name)?.and_then(|route| route.spec.host).filter(|host| !host.is_empty()))
}

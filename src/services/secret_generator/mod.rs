//! The secret generator: an annotated Secret, the source, gets a sibling with a random value, and perhaps an OAuthClient.
//!
//! Whoever gets an OAuthClient can take users' tokens, so it acts only in the platform's namespaces. An annotation
//! cannot be selected on, so the metadata of every Secret there passes by. Nothing is kept of the others.

mod oauth;
mod value;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use dsc_operator_engine::{
    Class, Client, Runner,
    apply::Competitor,
    cache::{Cache, Observable, Observer, Reflector, Summary, watch},
    object::to_dynamic,
    prelude::*,
    status::publish_event,
};
use futures::{StreamExt, TryStreamExt, future::join_all};
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Resource,
    api::{ApiResource, ObjectMeta},
    runtime::{events::EventType, reflector::ObjectRef, watcher::Event},
};
use parking_lot::Mutex;

use crate::prerequisites::evidence;

const MANAGER: &str = "platform.opendatahub.io/secretgenerator";
const SUFFIX: &str = "-generated";
const CONCURRENCY: u16 = 2;

#[derive(Clone, PartialEq, Resource)]
#[resource(inherit = Secret)]
struct Source {
    metadata: ObjectMeta,
    /// The name of the Route that its OAuthClient is to redirect to.
    route: Option<String>,
}

impl Summary for Source {
    fn of(secret: &DynamicObject) -> Self {
        let ObjectMeta { name, namespace, resource_version, .. } = secret.metadata.clone();
        let route = secret.annotation(value::ROUTE).filter(|name| !name.is_empty()).map(Into::into);
        Self { metadata: ObjectMeta { name, namespace, resource_version, ..ObjectMeta::default() }, route }
    }

    fn is_kept(secret: &DynamicObject) -> bool {
        secret.annotation(value::KEY).is_some() && !secret.is_terminating()
    }
}

/// For one namespace.
struct Generator {
    client: Client,
    namespace: String,
    sources: Reflector<Source>,
    /// For each source that names a Route.
    oauth: Mutex<HashMap<ObjectRef<Source>, oauth::Facts>>,
    /// Set when a source that names a Route, or did so, has changed.
    routes_changed: Observable<()>,
    runner: Runner<Source>,
}

/// Never ends.
pub async fn run(client: Client, cache: Arc<Cache>, own_namespace: String) {
    let client = client.with_own_queue(CONCURRENCY.into());
    let namespaces = |view: &View| {
        let named = evidence::platform_namespaces(view)?;
        Ok(named.into_iter().chain([own_namespace.clone()]).collect())
    };
    let (sender, mut current) = tokio::sync::watch::channel(BTreeSet::new());
    // While the DSCI cannot be read, the namespaces stay as they are.
    let follow = Observer::new(cache.clone()).follow(namespaces, |latest: Fact<BTreeSet<String>>| {
        if let Some(latest) = latest.ok().filter(|latest| *latest != *sender.borrow()) {
            sender.send_replace(latest);
        }
    });
    let generate = async {
        current.changed().await.ok();
        loop {
            let namespaces = current.borrow_and_update().clone();
            let generators = namespaces.into_iter().map(|name| run_in(client.clone(), cache.clone(), name));
            tokio::select! {
                _ = join_all(generators) => {}
                _ = current.changed() => {}
            }
        }
    };
    let revoke = Observer::new(cache.clone()).keep_acting(
        client.fence(),
        |view| namespaces(view).map(|namespaces| oauth::clients_outside(view, &namespaces)).unwrap_or_default(),
        |outside| oauth::revoke(&client, outside),
    );
    tokio::join!(follow, generate, revoke);
}

/// Never ends.
async fn run_in(client: Client, cache: Arc<Cache>, namespace: String) {
    let events = watch(&client, &secrets(), &Query::all().within(&*namespace).metadata_only());
    let sources = Reflector::default();
    let generator = Arc::new(Generator {
        client: client.clone(),
        namespace,
        oauth: Mutex::default(),
        routes_changed: Observable::default(),
        runner: Runner::new(sources.store.clone(), client.fence().clone()),
        sources,
    });
    let (Generator { sources, runner, .. }, shared) = (&*generator, generator.clone());
    let events = events.inspect_ok(move |event| shared.notice_sibling(event)).boxed();
    let listed = || {
        generator.routes_changed.set(());
        runner.sweep();
    };
    tokio::join!(
        sources.run(events, |key| generator.notice_source(key), listed),
        runner.run(CONCURRENCY, |source| generator.reconcile(source)),
        Observer::new(cache.clone()).follow(|view| generator.observe_oauth(view), |facts| generator.take_oauth(facts)),
        Observer::new(cache).keep_acting(
            client.fence(),
            |view| generator.stale_clients(view),
            |stale| generator.prune(stale)
        ),
    );
}

fn secrets() -> ApiResource {
    ApiResource::erase::<Secret>(&())
}

impl Generator {
    fn notice_source(&self, key: ObjectRef<Source>) {
        // Observing the Routes takes as long as there are sources, so the others do not ask for it.
        if self.names_route(&key) || self.oauth.lock().contains_key(&key) {
            self.routes_changed.set(());
        }
        self.runner.trigger(key);
    }

    fn notice_sibling(&self, event: &Event<DynamicObject>) {
        if let Event::Apply(secret) | Event::Delete(secret) = event
            && let Some(source) = secret.name_any().strip_suffix(SUFFIX)
        {
            self.runner.trigger(ObjectRef::new(source).within(&secret.namespace().unwrap_or_default()));
        }
    }

    fn names_route(&self, key: &ObjectRef<Source>) -> bool {
        self.sources.store.get(key).is_some_and(|source| source.route.is_some())
    }

    /// The source's metadata as the server has it now, if it still is one.
    async fn live_source(&self, key: &ObjectRef<Source>) -> Fact<Option<DynamicObject>> {
        let live = self.client.metadata_only().get(&secrets(), key.namespace.as_deref(), &key.name).await?;
        Ok(live.filter(Source::is_kept))
    }

    async fn reconcile(&self, cached: Arc<Source>) -> Fact<()> {
        let key = ObjectRef::from_obj(&*cached);
        let Some(source) = self.live_source(&key).await? else { return Ok(()) };
        let result = async {
            let sibling = self.ensure_sibling(&source).await?;
            let host = self.oauth.lock().get(&key).and_then(|facts| facts.host.clone());
            match host.filter(|_| Source::of(&source).route.is_some()) {
                Some(host) => self.ensure_client(&source, &sibling, &host?).await,
                None => Ok(()),
            }
        };
        result.await.map_err(|failure| {
            let named = failure.clone().context(source.key());
            // Whoever made the Secret may have no access to the operator's log.
            if failure.class == Class::Terminal && !self.runner.has_failed(&key, &named) {
                publish_event(&self.client, &source, EventType::Warning, &Reason::NotGenerated, &failure.message);
            }
            named
        })
    }

    /// One that exists is never changed.
    async fn ensure_sibling(&self, source: &DynamicObject) -> Fact<Secret> {
        let (api, name) = (secrets(), format!("{}{SUFFIX}", source.name_any()));
        if let Some(sibling) = self.client.get(&api, source.metadata.namespace.as_deref(), &name).await? {
            return sibling.parse();
        }
        let field = source.annotation(value::KEY).unwrap_or_default();
        let sibling = to_dynamic(&Secret {
            metadata: ObjectMeta {
                labels: source.metadata.labels.clone(),
                owner_references: source.controller_owner_ref(&api).map(|owner| vec![owner]),
                ..namespaced(&source.namespace().unwrap_or_default(), &name)
            },
            string_data: Some([(field.into(), value::generate(source)?)].into()),
            ..Secret::default()
        });
        let (uid, create) = (source.uid().unwrap_or_default(), self.client.create(&api, &sibling, MANAGER));
        self.runner.write(&sibling.key(), &uid, Competitor::Deletes, create).await?.parse()
    }
}

//! The secret generator. An annotated Secret `NAME` gets a sibling `NAME-generated` with a random value, and an
//! OAuthClient if it names a Route.
//!
//! Whoever gets an OAuthClient can take users' tokens, so the generator acts only in the platform's namespaces. A watch
//! cannot select by annotation, so it receives the metadata of every Secret there, and keeps only the annotated ones.

mod generator;
mod oauth;
pub(super) mod value;

use std::{collections::BTreeSet, sync::Arc};

use dsc_operator_engine::{
    Class, Client, Runner,
    cache::{Cache, Observable, Observer, Reflector, Summary, watch},
    prelude::*,
    status::publish_event,
};
use futures::{StreamExt, TryStreamExt, future::join_all};
use kube::runtime::{events::EventType, reflector::ObjectRef};
use parking_lot::Mutex;

use self::generator::{AnnotatedSecret, Generator, secrets};
use crate::prerequisites::evidence;

const CONCURRENCY: u16 = 2;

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
    let annotated_secrets = Reflector::default();
    let generator = Arc::new(Generator {
        client: client.clone(),
        namespace,
        oauth: Mutex::default(),
        routes_changed: Observable::default(),
        runner: Runner::new(annotated_secrets.store.clone(), client.fence().clone()),
        annotated_secrets,
    });
    let Generator { annotated_secrets, runner, .. } = &*generator;
    let shared = generator.clone();
    let events = events.inspect_ok(move |event| shared.notice_sibling(event)).boxed();
    let listed = || {
        generator.routes_changed.set(());
        runner.sweep();
    };
    tokio::join!(
        annotated_secrets.run(events, |key| generator.notice_annotated(key), listed),
        runner.run(CONCURRENCY, |annotated| generator.reconcile(annotated)),
        Observer::new(cache.clone()).follow(|view| generator.observe_oauth(view), |facts| generator.take_oauth(facts)),
        Observer::new(cache).keep_acting(
            client.fence(),
            |view| generator.stale_clients(view),
            |stale| generator.prune(stale)
        ),
    );
}

impl Generator {
    async fn reconcile(&self, cached: Arc<AnnotatedSecret>) -> Fact<()> {
        let key = ObjectRef::from_obj(&*cached);
        let Some(annotated) = self.live_annotated(&key).await? else { return Ok(()) };
        let result = async {
            let sibling = self.ensure_sibling(&annotated).await?;
            let host = self.oauth.lock().get(&key).and_then(|facts| facts.host.clone());
            match host.filter(|_| AnnotatedSecret::of(&annotated).route.is_some()) {
                Some(host) => self.ensure_client(&annotated, &sibling, &host?).await,
                None => Ok(()),
            }
        };
        result.await.map_err(|failure| {
            let named = failure.clone().context(annotated.key());
            // Whoever made the Secret may have no access to the operator's log.
            if failure.class == Class::Terminal && !self.runner.has_failed(&key, &named) {
                publish_event(&self.client, &annotated, EventType::Warning, &Reason::NotGenerated, &failure.message);
            }
            named
        })
    }
}

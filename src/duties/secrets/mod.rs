//! The secret generator: an annotated Secret gets a sibling with a random value, and perhaps an OAuthClient.
//!
//! An annotation cannot be selected on, so the metadata of every Secret passes by. Nothing is kept of the others.

mod value;

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::Notify;

use super::{
    queue::{Key, Queue},
    table::Table,
};
use crate::{
    apply::Rival,
    cluster::{Cluster, Endpoint},
    controllers::Context,
    kinds::{OAUTH_CLIENT, ROUTE, SECRET},
    marks::SOURCE,
    object::{Object, decoded},
    observe::{Detail, Fact, Observer, Query, View},
    retry::{Class, Failure},
    status::announce::Announcer,
};

const MANAGER: &str = "platform.opendatahub.io/secretgenerator";
const SUFFIX: &str = "-generated";
const REQUESTS_AT_ONCE: usize = 2;

#[derive(Clone, PartialEq)]
struct Source {
    version: String,
    route: Option<String>,
}

/// What OpenShift has for one source.
#[derive(Clone, Default, PartialEq)]
struct Login {
    /// The host of its Route, or why that cannot be known.
    host: Option<Fact<String>>,
    /// The metadata of the OAuthClient that was made for it.
    client: Option<Object>,
}

struct Generator {
    cluster: Cluster,
    clients: Endpoint,
    sources: Table<Source>,
    logins: Mutex<BTreeMap<Key, Login>>,
    /// Has the logins read again.
    reader: Mutex<Arc<Notify>>,
    queue: Queue,
}

pub(super) async fn run(context: Arc<Context>) {
    let generator = Generator {
        cluster: context.cluster.with_own_queue(REQUESTS_AT_ONCE),
        clients: Endpoint { kind: OAUTH_CLIENT, plural: "oauthclients".into(), namespaced: false },
        sources: Table::new(Endpoint { kind: SECRET, plural: "secrets".into(), namespaced: true }),
        logins: Mutex::default(),
        reader: Mutex::default(),
        queue: Queue::default(),
    };
    let Generator { cluster, sources, queue, logins, .. } = &generator;
    let sweep = || {
        generator.reader.lock().notify_one();
        queue.add_all(sources.keys());
        queue.add_all(logins.lock().keys().cloned());
    };
    tokio::join!(
        sources.follow(cluster, "", |secret| generator.notice(secret), queue, sweep),
        Observer::new(context.cache.clone())
            .keep_reading(|view| generator.read_logins(view), |logins| generator.take_logins(logins)),
        queue.work(cluster.mandate(), REQUESTS_AT_ONCE, sweep, |key| generator.reconcile(key)),
    );
}

fn parts(key: &str) -> (&str, &str) {
    key.split_once('/').unwrap_or_default()
}

fn is_source(secret: &Object) -> bool {
    secret.annotation(value::KEY).is_some() && !secret.is_terminating()
}

fn route_of(source: &Object) -> Option<&str> {
    source.annotation(value::ROUTE).filter(|name| !name.is_empty())
}

impl Generator {
    fn notice(&self, secret: &Object) -> (Key, Option<Source>) {
        let key = format!("{}/{}", secret.namespace(), secret.name());
        if let Some(source) = key.strip_suffix(SUFFIX).filter(|source| self.sources.get(source).is_some()) {
            self.queue.add(source.into());
        }
        // Reading the logins takes as long as there are sources, so only news of a Route asks for it.
        if route_of(secret).is_some() || self.sources.get(&key).is_some_and(|earlier| earlier.route.is_some()) {
            self.reader.lock().notify_one();
        }
        let row = || Source { version: secret.version().into(), route: route_of(secret).map(Into::into) };
        (key.into(), is_source(secret).then(row))
    }

    fn read_logins(&self, view: &View) -> BTreeMap<Key, Login> {
        *self.reader.lock() = view.reader();
        let mut logins = BTreeMap::<Key, Login>::new();
        let routes: Vec<_> = self.sources.map(|key, source| (key.clone(), source.route.clone()));
        for (key, route) in routes {
            let host = || -> Fact<_> {
                let Some(name) = route.filter(|_| view.serves(&OAUTH_CLIENT) != Ok(false)) else { return Ok(None) };
                let route = view.get(&ROUTE, parts(&key).0, &name)?.unwrap_or_default();
                Ok(Some(route.text("/spec/host").to_owned()).filter(|host| !host.is_empty()))
            };
            logins.insert(key.clone(), Login { host: host().transpose(), client: None });
        }
        // While they cannot be read, none is deleted.
        for client in view.list(&Query::all(&OAUTH_CLIENT).keeping(Detail::Metadata)).unwrap_or_default() {
            if let Some(key) = client.annotation(SOURCE).map(Key::from) {
                logins.entry(key).or_default().client = Some(client);
            }
        }
        logins.retain(|_, login| *login != Login::default());
        logins
    }

    fn take_logins(&self, logins: BTreeMap<Key, Login>) {
        let earlier = std::mem::replace(&mut *self.logins.lock(), logins.clone());
        self.queue
            .add_all(logins.into_iter().filter(|(key, login)| earlier.get(key) != Some(login)).map(|(key, _)| key));
    }

    async fn reconcile(&self, key: Key) -> Result<(), Failure> {
        let (namespace, name) = parts(&key);
        let login = self.logins.lock().get(&key).cloned().unwrap_or_default();
        let source = self.cluster.metadata_only().get(self.sources.at(), namespace, name).await?.filter(is_source);
        if let Some(client) = login.client.filter(|_| source.as_ref().and_then(route_of).is_none()) {
            self.cluster.delete(&self.clients, &client).await.map_err(|failure| failure.during(client.id()))?;
        }
        let Some(source) = source else { return Ok(()) };
        let result = async {
            let sibling = self.sibling(&source).await?;
            match login.host.filter(|_| route_of(&source).is_some()) {
                Some(host) => self.register(&key, &source, &sibling, &host?).await,
                None => Ok(()),
            }
        };
        result.await.map_err(|failure| {
            // Whoever made the Secret may have no access to the operator's log.
            if !failure.is_worth_retrying() {
                Announcer::new(MANAGER, self.cluster.clone()).publish(&source, true, "NotGenerated", &failure.message);
            }
            failure.during(source.id())
        })
    }

    /// One that exists is never changed.
    async fn sibling(&self, source: &Object) -> Result<Object, Failure> {
        let (at, namespace, name) = (self.sources.at(), source.namespace(), format!("{}{SUFFIX}", source.name()));
        if let Some(sibling) = self.cluster.get(at, namespace, &name).await? {
            return Ok(sibling);
        }
        let owner = json!({"apiVersion": "v1", "kind": "Secret", "name": source.name(), "uid": source.uid(), "controller": true});
        let mut sibling = SECRET.object(namespace, &name);
        sibling.set(&["metadata", "labels"], source.at("/metadata/labels").clone());
        sibling.set(&["metadata", "ownerReferences"], [owner]);
        sibling.set(&["stringData", source.annotation(value::KEY).unwrap_or_default()], value::generate(source)?);
        self.queue.insist(&sibling.id(), source.uid(), Rival::Deletes, self.cluster.create(at, &sibling, MANAGER)).await
    }

    async fn register(&self, key: &str, source: &Object, sibling: &Object, host: &str) -> Result<(), Failure> {
        let refuse = |message: String| Failure::new(Class::Impossible, message);
        let field = source.annotation(value::KEY).unwrap_or_default();
        let secret = Some(decoded(&sibling.0["data"][field])).filter(|text| !text.is_empty());
        let secret =
            secret.ok_or_else(|| refuse(format!("{} has no text under {field:?}: delete it", sibling.id())))?;
        let wanted = OAUTH_CLIENT
            .object("", source.name())
            .with_annotation(SOURCE, key)
            .with("secret", secret.as_str())
            .with("redirectURIs", [format!("https://{host}")])
            .with("grantMethod", "auto");
        let (id, aim) = (wanted.id(), format!("{}{host}", sibling.version()));
        let Some(live) = self.cluster.get(&self.clients, "", source.name()).await? else {
            let write = self.cluster.create(&self.clients, &wanted, MANAGER);
            return self.queue.insist(&id, &aim, Rival::Deletes, write).await.map(drop);
        };
        // Clients share one set of names, and any tenant can make a Secret. Upstream's are known by their value.
        if !live.annotation(SOURCE).map_or(live.text("/secret") == secret, |theirs| theirs == key) {
            return Err(refuse(format!("{} is someone else's and is left alone: rename the Secret", live.id())));
        }
        let is_right = |pointer| live.at(pointer) == wanted.at(pointer);
        if live.annotation(SOURCE).is_none() || !["/secret", "/redirectURIs", "/grantMethod"].into_iter().all(is_right)
        {
            let write = self.cluster.merge(&self.clients, &live, wanted.0, MANAGER);
            self.queue.insist(&id, &aim, Rival::editor_of(&live, MANAGER), write).await?;
        }
        Ok(())
    }
}

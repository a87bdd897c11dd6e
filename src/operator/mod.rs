//! The running operator: discovery, the election, a reconciler for each controller, and the tasks beside them.

pub mod probes;

mod default_dsci;
mod rights;
mod uninstall;

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use dsc_operator_api::{dsc::DataScienceCluster, dsci::DSCInitialization};
use dsc_operator_engine::{
    Class, Client, OwnableKinds, Reconciler,
    cache::{Cache, Observer},
    leader::Elector,
    metrics,
    prelude::*,
};
use futures::future::join_all;
use tokio::{sync::watch, task::JoinSet, time::Instant};

use self::probes::ReadyState;
use crate::{
    admission::Webhook,
    logging::Verbosity,
    platform::{self, Context, OdhRelease, ReleaseFolders, dsci},
    registry,
    services::{ca_bundle, secret_generator},
};

const NO_CRDS: &str = "the CRDs are not installed: run `dsc-operator crds | kubectl apply --server-side -f -`";
const NO_CRDS_LOG_INTERVAL: Duration = Duration::from_secs(60);

pub struct Operator {
    /// It writes only while this replica leads.
    client: Client,
    cache: Arc<Cache>,
    /// The operator's own.
    namespace: String,
    elector: Option<Elector>,
    tasks: JoinSet<()>,
}

/// What the process hands to the operator's tasks.
pub struct Startup {
    pub context: Arc<Context>,
    pub readiness: ReadyState,
    pub verbosity: Verbosity,
    pub webhook: Option<Webhook>,
    /// The monitoring namespace of the default DSCInitialization, if one is to be made.
    pub default_dsci: Option<String>,
}

impl Operator {
    pub fn new(client: Client, namespace: String, elect: bool) -> Self {
        let cache = Cache::new(client.clone());
        let elector = elect.then(|| Elector::new(&client, cache.clone(), &namespace));
        let client = elector.as_ref().map_or(client.clone(), |elector| client.with_fence(elector.fence()));
        metrics::leading(!elect);
        Self { client, cache, namespace, elector, tasks: JoinSet::new() }
    }

    /// Outlasts any trouble with the cluster. It ends only if one of its tasks does, which is a bug.
    pub async fn run(&mut self, startup: Startup) -> anyhow::Error {
        self.start(startup).await;
        let election = async {
            match &mut self.elector {
                Some(elector) => elector.run().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = election => anyhow!("the election ended"),
            ended = self.tasks.join_next() => anyhow!("a controller ended: {ended:?}"),
        }
    }

    /// Ends all writing, and only then gives up the lease.
    pub async fn stop(mut self) {
        self.tasks.shutdown().await;
        if let Some(elector) = &mut self.elector {
            elector.resign().await;
        }
    }

    async fn start(&mut self, Startup { context, readiness, verbosity, webhook, default_dsci }: Startup) {
        // Those of release 3.5 are loaded when they are asked for.
        let trees = registry::definitions(OdhRelease::V2_35).into_iter().flat_map(|(_, definition)| {
            let newest =
                |all: ReleaseFolders| Some((all.folder(context.manifests.versions(all.parent).last()?), all.trees));
            definition.releases.and_then(newest).into_iter().chain([(definition.folder.into(), definition.trees)])
        });
        let renders = tokio::spawn(context.manifests.prewarm(Vec::from_iter(trees)));
        self.tasks.spawn(context.manifests.clone().sweep_periodically());
        self.discover(&readiness).await;
        self.await_crds(&readiness).await;

        readiness.send_replace(Err("rendering manifests and filling caches".into())).ok();
        let client = self.client.clone();
        let cache = self.cache.clone();
        let namespace = self.namespace.clone();
        let bundle_warning = ca_bundle::warning();
        let controllers = registry::controllers(&context, vec![bundle_warning.clone()]);
        let managers: Vec<_> = controllers.iter().map(|controller| controller.descriptor().field_manager).collect();
        let release = context.settings.release();
        // Lost objects are looked for among the kinds that the operator could prune.
        let ownable: OwnableKinds = rights::kinds_with("delete").into();
        let reconciler = |controller| Reconciler::new(controller, &client, &cache, release.clone(), ownable.clone());
        let mut reconcilers: Vec<_> = controllers.into_iter().map(reconciler).collect();
        tokio::join!(join_all(reconcilers.iter_mut().map(Reconciler::prewarm)), self.keep_reading(prewarm));
        if let Some(webhook) = webhook {
            let namespace = namespace.clone();
            self.keep_reading(move |view| webhook.refresh(view, &namespace)).await;
        }

        for reconciler in reconcilers {
            self.tasks.spawn(reconciler.run());
        }
        self.tasks.spawn(ca_bundle::run(client.clone(), cache.clone(), bundle_warning));
        self.tasks.spawn(secret_generator::run(client.clone(), cache.clone(), namespace.clone()));
        self.tasks.spawn(registry::upkeep(
            client.clone(),
            cache.clone(),
            namespace.clone(),
            context.settings.webhook.is_some(),
        ));
        self.tasks.spawn(follow_log_level(cache.clone(), verbosity));
        self.tasks.spawn(async move {
            let default_dsci = default_dsci::create(&client, cache.clone(), &namespace, default_dsci);
            tokio::join!(default_dsci, uninstall::run(&client, cache, &namespace, &managers));
        });
        tokio::spawn(async move {
            renders.await.ok();
            readiness.send_replace(Ok(())).ok();
            tracing::info!("ready");
        });
    }

    /// Starts discovery, and waits for its first answer.
    async fn discover(&mut self, readiness: &ReadyState) {
        let cache = self.cache.clone();
        let readiness = readiness.clone();
        let (answered, mut has_answered) = watch::channel(false);
        let tell = move |result: Fact<()>| match result {
            Ok(()) => drop(answered.send_replace(true)),
            Err(failure) => {
                let advice = match failure.class {
                    Class::Forbidden => "check the operator's credentials and RBAC",
                    _ => "check that the API server is reachable and that the kubeconfig names the right one",
                };
                tracing::warn!(%failure, "cannot reach the cluster, and will keep trying: {advice}");
                if !*answered.borrow() {
                    readiness.send_replace(Err(format!("{failure}: {advice}"))).ok();
                }
            }
        };
        self.tasks.spawn(async move { cache.discover(tell).await });
        has_answered.wait_for(|answered| *answered).await.ok();
    }

    async fn await_crds(&mut self, readiness: &ReadyState) {
        let mut observer = Observer::new(self.cache.clone());
        while !observer.observe(has_crds).await {
            tracing::warn!("{NO_CRDS}");
            readiness.send_replace(Err(NO_CRDS.into())).ok();
            observer.changed(Instant::now() + NO_CRDS_LOG_INTERVAL).await;
        }
    }

    /// Waits for one complete run of `read`, and from then on repeats it whenever something that it read changes.
    async fn keep_reading(&mut self, read: impl Fn(&View) + Send + Sync + 'static) {
        let mut observer = Observer::new(self.cache.clone());
        observer.observe(&read).await;
        self.tasks.spawn(observer.follow(read, drop));
    }
}

pub fn has_crds(view: &View) -> bool {
    view.serves::<DataScienceCluster>() == Ok(true) && view.serves::<DSCInitialization>() == Ok(true)
}

/// Opens watches before any resource asks for them.
fn prewarm(view: &View) {
    registry::services().iter().for_each(|service| service.prewarm(view));
    registry::components().iter().for_each(|component| component.prewarm(view));
    dsci::labelled_namespaces(view).ok();
}

/// While the DSCI cannot be read, the level stays as it is.
async fn follow_log_level(cache: Arc<Cache>, verbosity: Verbosity) {
    let set_level = |active: Fact<Option<DSCInitialization>>| {
        if let Ok(active) = active {
            verbosity.set(active.and_then(|active| dsci::log_level(&active.spec).ok()?));
        }
    };
    Observer::new(cache).follow(platform::active_spec, set_level).await;
}

//! The running operator: discovery, renders, the election, one worker for each controller, and the duties.

use std::{sync::Arc, time::Duration};

use anyhow::anyhow;
use futures::future::join_all;
use tokio::{sync::watch, task::JoinSet, time::Instant};

use crate::{
    cluster::Cluster,
    controllers::{self, Context, Worker},
    duties,
    kinds::{DSC, DSCI},
    leader::Elector,
    logging::Verbosity,
    metrics,
    observe::{Cache, Observer, View, anticipate, issuer::Issuer, library::Library},
    retry::Class,
    serve::Readiness,
    settings::Settings,
    webhook::Webhook,
};

pub const NO_CRDS: &str = "the CRDs are not installed: run `dsc-operator crds | kubectl apply --server-side -f -`";

pub struct Operator {
    context: Arc<Context>,
    elector: Option<Elector>,
    tasks: JoinSet<()>,
}

impl Operator {
    pub fn new(cluster: Cluster, library: Arc<Library>, settings: Settings, elect: bool) -> Self {
        let cache = Cache::new(cluster.clone());
        let elector = elect.then(|| Elector::new(&cluster, cache.clone(), &settings.namespace));
        let cluster = elector.as_ref().map_or(cluster.clone(), |elector| cluster.under(elector.mandate()));
        metrics::leading(!elect);
        Self {
            context: Arc::new(Context {
                cluster,
                cache,
                library,
                issuer: Issuer::default(),
                bundle: Default::default(),
                settings,
            }),
            elector,
            tasks: JoinSet::new(),
        }
    }

    /// Outlasts any trouble with the cluster. It ends only if one of its tasks does, which is a bug.
    pub async fn run(
        &mut self,
        readiness: Readiness,
        verbosity: Verbosity,
        webhook: Option<Arc<Webhook>>,
    ) -> anyhow::Error {
        let context = self.context.clone();
        let renders = tokio::spawn(context.library.warm());
        self.tasks.spawn(context.library.clone().keep_tidy());
        self.discover(&readiness).await;
        await_crds(&context, &readiness).await;

        readiness.send_replace(Err("rendering manifests and filling caches".into())).ok();
        let mut workers: Vec<_> = controllers::all().into_iter().map(|it| Worker::new(it, context.clone())).collect();
        let (_, anticipation) =
            tokio::join!(join_all(workers.iter_mut().map(Worker::warm)), anticipate::start(context.cache.clone()));
        self.tasks.spawn(anticipation);
        if let Some(webhook) = webhook {
            self.tasks.spawn(webhook.follow(context.cache.clone(), context.settings.namespace.clone()).await);
        }
        workers.into_iter().for_each(|worker| drop(self.tasks.spawn(worker.run())));
        duties::start(&mut self.tasks, &context, verbosity);
        tokio::spawn(async move {
            for (recipe, error) in
                renders.await.into_iter().flatten().filter_map(|(recipe, result)| Some((recipe, result.err()?)))
            {
                tracing::warn!(folder = %recipe.folder.display(), %error, "cannot render");
            }
            readiness.send_replace(Ok(())).ok();
            tracing::info!("ready");
        });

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

    /// Starts discovery, and waits for its first answer.
    async fn discover(&mut self, readiness: &Readiness) {
        let (cache, readiness) = (self.context.cache.clone(), readiness.clone());
        let (answered, mut has_answered) = watch::channel(false);
        self.tasks.spawn(async move {
            let tell = |result: Result<(), crate::retry::Failure>| match result {
                Ok(()) => drop(answered.send_replace(true)),
                Err(failure) => {
                    let advice = match failure.class {
                        Class::Denied => "check the operator's credentials and RBAC",
                        _ => "check that the API server is reachable and that the kubeconfig names the right one",
                    };
                    tracing::warn!(%failure, "cannot reach the cluster, and will keep trying: {advice}");
                    if !*answered.borrow() {
                        readiness.send_replace(Err(format!("{failure}: {advice}"))).ok();
                    }
                }
            };
            cache.discover(tell).await;
        });
        has_answered.wait_for(|answered| *answered).await.ok();
    }
}

pub fn has_crds(view: &View) -> bool {
    [DSC, DSCI].iter().all(|kind| view.serves(kind) == Ok(true))
}

async fn await_crds(context: &Context, readiness: &Readiness) {
    let mut observer = Observer::new(context.cache.clone());
    while !observer.observe(has_crds).await {
        tracing::warn!("{NO_CRDS}");
        readiness.send_replace(Err(NO_CRDS.into())).ok();
        observer.changed(Instant::now() + Duration::from_secs(60)).await;
    }
}

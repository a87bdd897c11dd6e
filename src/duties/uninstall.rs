//! Uninstalling, which a labelled ConfigMap in the operator's namespace asks for.
//!
//! Each step is worked out from what is still there, so a restart goes on where the last process stopped.

use futures::future::join_all;
use tokio::time::Instant;

use super::RESYNC;
use crate::{
    cluster::Endpoint,
    controllers::Context,
    kinds::{AUTH, CONFIG_MAP, CSV, DSC, DSCI, NAMESPACE, SUBSCRIPTION},
    marks::{CREATED, GENERATED_NAMESPACE},
    object::Object,
    observe::{Detail, Fact, Observer, Query, View},
    retry::{Backoff, Failure},
};

const TRIGGER: &str = "api.openshift.com/addon-managed-odh-delete=true";

pub fn is_asked_for(view: &View, context: &Context) -> Fact<bool> {
    let triggers = Query::all(&CONFIG_MAP).within(&context.settings.namespace).labelled(TRIGGER);
    Ok(!view.list(&triggers.keeping(Detail::Metadata))?.is_empty())
}

pub async fn run(context: &Context) {
    let (mut observer, mut backoff) = (Observer::new(context.cache.clone()), Backoff::default());
    loop {
        context.cluster.mandate().granted().await;
        let delay = match step(context, &mut observer).await {
            Ok(()) => {
                backoff = Backoff::default();
                observer.release_unread();
                RESYNC
            }
            Err(failure) => {
                tracing::warn!(%failure, "a step of uninstalling failed, and will be repeated");
                backoff.after(&failure)
            }
        };
        observer.changed(Instant::now() + delay).await;
    }
}

async fn step(context: &Context, observer: &mut Observer) -> Result<(), Failure> {
    let read = |view: &View| -> Fact<Vec<(Endpoint, Object)>> {
        // The watch tells when the trigger can be read again.
        if is_asked_for(view, context) != Ok(true) {
            return Ok(Vec::new());
        }
        let due = next_to_go(view, &context.settings.namespace)?.into_iter().filter(|it| !it.is_terminating());
        due.filter_map(|it| Some(view.endpoint(&it.kind()).transpose()?.map(|at| (at, it)))).collect()
    };
    let due = observer.observe(read).await?;
    let deletions = due.iter().map(|(at, object)| async move {
        tracing::info!(object = %object.id(), "uninstalling");
        context.cluster.delete(at, object).await.map(drop).map_err(|failure| failure.during(object.id()))
    });
    join_all(deletions).await.into_iter().collect()
}

fn next_to_go(view: &View, own_namespace: &str) -> Fact<Vec<Object>> {
    // These are waited for, as their finalizers need the operator.
    for kind in [DSC, DSCI, AUTH] {
        let resources = view.list(&Query::platform(&kind))?;
        if !resources.is_empty() {
            return Ok(resources);
        }
    }
    let mut namespaces = view.list(&Query::platform(&NAMESPACE))?;
    namespaces.retain(|it| is_ours(it) && !it.is_terminating() && it.name() != own_namespace);
    if !namespaces.is_empty() {
        return Ok(namespaces);
    }
    let mut versions = view.list(&Query::all(&CSV).within(own_namespace).labelled("!olm.copiedFrom"))?;
    versions.retain(|csv| csv.items("/spec/customresourcedefinitions/owned").iter().any(|it| it["kind"] == *DSC.name));
    // Before its version, or OLM would install that again.
    let mut subscriptions = view.list(&Query::all(&SUBSCRIPTION).within(own_namespace))?;
    subscriptions.retain(|it| {
        it.name() == "opendatahub-operator" || versions.iter().any(|csv| it.text("/status/installedCSV") == csv.name())
    });
    Ok(if subscriptions.is_empty() { versions } else { subscriptions })
}

/// A user keeps a namespace that we made by taking either mark off.
fn is_ours(namespace: &Object) -> bool {
    namespace.annotation(CREATED).is_some() && namespace.label(GENERATED_NAMESPACE) == Some("true")
}

//! The work that the users' models cause in their own namespaces: guards, the labels of private models, and connections.
//!
//! It is no part of KServe's plan, as tenants can multiply it, and the plan's inventory would grow with it.

use std::{collections::BTreeMap, sync::Arc};

use dsc_operator_engine::{
    Client,
    cache::{Cache, Observer},
    prelude::*,
};
use futures::{FutureExt, StreamExt, future::BoxFuture, stream};

use super::{
    census::Census,
    guard::{parts::Model, rollout, rollout::Step, settings::Settings},
    lifecycle::holds,
    models,
    network::visibility,
    storage_config,
    storage_config::Connections,
};

const CONCURRENCY: usize = 4;

struct Work {
    settings: Settings,
    /// With whether the model needs a guard.
    guards: Vec<(Model, bool, Vec<Step>)>,
    private_models: Vec<DynamicObject>,
    storage: BTreeMap<String, Connections>,
}

/// Never ends. Without the operator's webhook, there is no guard.
pub async fn run(client: Client, cache: Arc<Cache>, own_namespace: String, has_webhook: bool) {
    let client = client.with_own_queue(CONCURRENCY);
    let read = |view: &View| observe(view, &own_namespace, has_webhook);
    let act = async |work: Fact<Option<Work>>| {
        // What cannot be read wakes the observer again when it can.
        let Ok(Some(work)) = work else { return Ok(()) };
        perform(&client, work).await
    };
    Observer::new(cache).keep_acting(client.fence(), read, act).await;
}

fn observe(view: &View, own_namespace: &str, has_webhook: bool) -> Fact<Option<Work>> {
    // The first list of models costs the API server up to a second, which would delay an install.
    let Some(kserve) = holds::running(view)?.filter(holds::has_controller) else { return Ok(None) };
    let Some(settings) = Settings::observe(view, own_namespace)? else { return Ok(None) };
    let protection = &settings.protection;
    let all = models::list_all(view, Ok(models::list_llms(view, &kserve).unwrap_or_default()))?;
    let all = Census::take(view, protection, &all).notable;

    // One subject that cannot be read holds up no other.
    let guarded = has_webhook.then(|| rollout::observe(view, protection, &all).ok()).flatten().unwrap_or_default();
    let steps = guarded.iter().map(|(model, progress)| (model.clone(), progress.needs_guard, progress.steps(model)));
    let storage = (!protection.has_model_controller).then(|| storage_config::outdated(view, &all).ok()).flatten();
    let lacks_label =
        |model: &&DynamicObject| visibility::missing_label(model, Some(&protection.default_mode)).is_some();
    Ok(Some(Work {
        guards: steps.filter(|(.., steps)| !steps.is_empty()).collect(),
        private_models: all.iter().filter(lacks_label).cloned().collect(),
        storage: storage.unwrap_or_default(),
        settings,
    }))
}

/// Tries all of it, so that one tenant's quota holds up no other. Returns the first failure.
async fn perform(client: &Client, Work { settings, guards, private_models, storage }: Work) -> Fact<()> {
    let settings = &settings;
    let mut jobs = Vec::<BoxFuture<Fact<()>>>::new();
    for (model, needs_guard, steps) in guards {
        jobs.push(Box::pin(async move {
            let taken = rollout::take(client, settings, &model, needs_guard, steps).await;
            let as_failure = |error: anyhow::Error| match error.downcast_ref::<Failure>() {
                Some(failure) => failure.clone(),
                None => Failure::new(dsc_operator_engine::Class::Terminal, format!("{error:#}")),
            };
            taken.map_err(|error| {
                as_failure(error).context(format_args!("the guard of {}/{}", model.namespace, model.name))
            })
        }));
    }
    for model in &private_models {
        let mended = visibility::mend(client, model, &settings.protection.default_mode);
        jobs.push(mended.map(|result| result.map_err(|failure| failure.context(model.key()))).boxed());
    }
    for (namespace, connections) in &storage {
        let context = move |failure: Failure| failure.context(format_args!("the connections of {namespace}"));
        jobs.push(
            storage_config::fill(client, namespace, connections).map(move |result| result.map_err(context)).boxed(),
        );
    }
    stream::iter(jobs).buffer_unordered(CONCURRENCY).fold(Ok(()), async |first: Fact<()>, next| first.and(next)).await
}

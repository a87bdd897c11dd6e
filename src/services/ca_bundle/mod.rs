//! The trusted CA bundle: one ConfigMap in every namespace that is not the cluster's own.

mod config_map;
mod plan;

use std::{sync::Arc, time::Duration};

use dsc_operator_engine::{
    Class, Client, Runner,
    apply::Competitor,
    cache::{Cache, Observable, Observer, Reflector, watch},
    ownership,
    prelude::*,
};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use kube::{api::ApiResource, runtime::reflector::ObjectRef};
use parking_lot::Mutex;

use self::{
    config_map::{LiveConfigMap, MANAGER, NAME},
    plan::{Action, Bundle, TargetNamespace, decide},
};
use crate::platform::{self, dsci::ServiceWarning};

const CONDITION: &str = "TrustedCABundleAvailable";
const CONCURRENCY: u16 = 4;
const MAX_NAMED_CAUSES: usize = 3;
/// While thousands of namespaces fail or recover, the DSCI's status follows no faster than this.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// Failures are only a warning, as one tenant's quota must not stop the platform.
pub fn warning() -> Arc<ServiceWarning> {
    Arc::new(ServiceWarning { type_: CONDITION, latest: Observable::default() })
}

struct BundleController {
    client: Client,
    /// `None` until the DSCI has been read.
    bundle: Mutex<Option<Bundle>>,
    namespaces: Reflector<TargetNamespace>,
    config_maps: Reflector<LiveConfigMap>,
    runner: Runner<TargetNamespace>,
}

/// Never ends.
pub async fn run(client: Client, cache: Arc<Cache>, warning: Arc<ServiceWarning>) {
    let namespaces = Reflector::default();
    let controller = BundleController {
        client: client.with_own_queue(CONCURRENCY.into()).metadata_only(),
        bundle: Mutex::default(),
        runner: Runner::new(namespaces.store.clone(), client.fence().clone()),
        namespaces,
        config_maps: Reflector::default(),
    };
    let BundleController { namespaces, config_maps, runner, .. } = &controller;
    let read_bundle =
        |view: &View| platform::initialization(view).map_or(Bundle::Unknown, |dsci| dsci.trusted_ca_bundle.into());
    let take_bundle = |bundle: Bundle| {
        if controller.bundle.lock().replace(bundle.clone()) != Some(bundle) {
            runner.sweep();
        }
    };
    let namespace_events = watch(&client, &ApiResource::erase::<Namespace>(&()), &Query::all().metadata_only());
    let config_map_events =
        watch(&client, &ApiResource::erase::<ConfigMap>(&()), &Query::all().named(NAME).metadata_only());
    tokio::join!(
        Observer::new(cache).follow(read_bundle, take_bundle),
        namespaces.run(namespace_events, |key| runner.trigger(key), || runner.sweep()),
        config_maps.run(config_map_events, |key| runner.trigger(ObjectRef::new(&key.name)), || runner.sweep()),
        runner.run(CONCURRENCY, |namespace| controller.reconcile(namespace)),
        runner.report(REPORT_INTERVAL, |causes| controller.report(causes, &warning)),
    );
}

impl BundleController {
    /// Whether the stores of namespaces and ConfigMaps are both current. `None` until they and the DSCI have been read.
    fn health(&self) -> Option<Fact<()>> {
        self.bundle.lock().as_ref()?;
        Some(self.namespaces.health()?.and(self.config_maps.health()?))
    }

    /// Does nothing while a store is out of date. Every namespace is reconciled again once that store has been listed
    /// anew.
    async fn reconcile(&self, namespace: Arc<TargetNamespace>) -> Fact<()> {
        let bundle = self.bundle.lock().clone();
        let (Some(bundle), Some(Ok(()))) = (bundle, self.health()) else { return Ok(()) };
        let api = ApiResource::erase::<ConfigMap>(&());
        let name = namespace.name_any();
        let key = ObjectKey::new::<ConfigMap>(Some(&name), NAME);
        let live = self.config_maps.store.get(&ObjectRef::new(&name));
        let result = match decide(&bundle, &namespace, live.as_deref()) {
            Action::None => Ok(()),
            Action::Apply(desired) => {
                let competitor = live.map_or(Competitor::Deletes, |live| live.editor());
                let digest = desired.annotation(ownership::DIGEST).unwrap_or_default();
                let write = self.client.apply(&api, &desired.metadata, &desired, MANAGER);
                self.runner.write(&key, digest, competitor, write).await.map(drop)
            }
            Action::Delete(live) => {
                self.client.delete(&api, &live).await.map(|_| self.runner.conflicts.lock().forget(&key))
            }
            Action::Conflict { creator } => Err(Failure::new(
                Class::Terminal,
                format!("made by {creator} and left alone: delete it, or annotate it {}=false", ownership::MANAGED),
            )),
        };
        result.map_err(|failure| failure.context(key))
    }

    fn report(&self, mut causes: Vec<String>, warning: &ServiceWarning) {
        let Some(health) = self.health() else { return };
        if causes.len() > MAX_NAMED_CAUSES {
            let more = causes.split_off(MAX_NAMED_CAUSES).len();
            causes.push(format!("and {more} more"));
        }
        if let Err(unreadable) = health {
            causes.insert(0, unreadable.to_string());
        }
        let message = format!("the trusted CA bundle is not as asked in every namespace: {}", causes.join("; "));
        let latest = Some((!causes.is_empty()).then(|| Condition::warning(CONDITION, Reason::Incomplete, message)));
        if warning.latest.get() != latest {
            warning.latest.set(latest);
        }
    }
}

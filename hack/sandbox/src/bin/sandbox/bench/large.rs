//! The cases on a cluster with many namespaces.

use std::{
    collections::HashSet,
    sync::mpsc::{self, Receiver},
    time::Instant,
};

use anyhow::{Context, Result};
use base64::prelude::*;
use sandbox::{
    Api, Change, Object,
    kinds::{CONFIG_MAP, DSC, DSCI, SECRET},
    workload,
};
use serde_json::{Value, json};

use super::{
    cases::{self, Trial},
    parallel,
    results::Sample,
};

const TENANT: &str = "tenant-";
const WRITERS: usize = 8;
const TENANT_DATA_BYTES: usize = 16 << 10;
/// About two certificates.
const BUNDLE_BYTES: usize = 4 << 10;

/// Each namespace has a Deployment, a ConfigMap and a Secret of its own, and the last two change after Ready.
pub fn busy(trial: &Trial) -> Result<Sample> {
    let fill = |api: &Api, namespace: &str, letter: &str| {
        let text = letter.repeat(TENANT_DATA_BYTES);
        api.apply(&CONFIG_MAP.at(namespace, "settings").with(json!({"data": {"text": text}})))?;
        let secret = json!({"data": {"text": BASE64_STANDARD.encode(text)}});
        api.apply(&SECRET.at(namespace, "credentials").with(secret)).map(drop)
    };
    in_each_namespace(trial, |api, namespace| {
        api.create_namespaces(&[namespace])?;
        api.apply(&workload(namespace, "application"))?;
        fill(api, namespace, "a")
    })?;
    let operator = trial.start()?;
    let spread = Spread::watch(trial, 'a')?;
    let sample = trial.apply(&operator, &platform_with_bundle('a')?)?;
    spread.end(trial)?;
    in_each_namespace(trial, |api, namespace| fill(api, namespace, "b"))?;
    trial.with_costs(&operator, sample)
}

/// Changes the bundle, and the DataScienceCluster while that spreads.
pub fn bundle(trial: &Trial) -> Result<Sample> {
    in_each_namespace(trial, |api, namespace| api.create_namespaces(&[namespace]))?;
    let operator = trial.start()?;
    let first = Spread::watch(trial, 'a')?;
    trial.apply(&operator, &platform_with_bundle('a')?)?;
    first.end(trial)?;

    // It rewrites KServe's settings and rolls its Deployment.
    let change_dsc = |service: &str| {
        let spec = json!({"spec": {"components": {"kserve": {"rawDeploymentServiceConfig": service}}}});
        trial
            .time_to_ready(&operator, || trial.sandbox.merge(DSC.named("default-dsc"), spec).map(drop))
            .map(|it| it.seconds)
    };
    let idle = change_dsc("Headed")?;

    let second = Spread::watch(trial, 'b')?;
    let start = Instant::now();
    trial.sandbox.merge(DSCI.named("default-dsci"), json!({"spec": {"trustedCABundle": trusted_bundle('b')}}))?;
    let meanwhile = change_dsc("Headless")?;
    let seconds = (second.end(trial)? - start).as_secs_f64();
    let (idle_dsc_seconds, busy_dsc_seconds) = (Some(idle), Some(meanwhile));
    trial.with_costs(&operator, Sample { seconds, idle_dsc_seconds, busy_dsc_seconds, ..Sample::default() })
}

fn trusted_bundle(letter: char) -> Value {
    json!({"managementState": "Managed", "customCABundle": letter.to_string().repeat(BUNDLE_BYTES)})
}

fn platform_with_bundle(letter: char) -> Result<Vec<Object>> {
    let mut platform = cases::platform()?;
    for dsci in platform.iter_mut().filter(|it| it.id().kind == DSCI) {
        dsci["spec"]["trustedCABundle"] = trusted_bundle(letter);
    }
    Ok(platform)
}

fn in_each_namespace(trial: &Trial, work: impl Fn(&Api, &str) -> Result<()> + Sync) -> Result<()> {
    let api: &Api = &trial.sandbox;
    parallel::for_each(WRITERS, trial.namespaces, |number| work(api, &format!("{TENANT}{number}")))
}

/// One bundle on its way to the tenants' namespaces.
struct Spread {
    arrivals: Receiver<Instant>,
    _watch: sandbox::Task,
}

impl Spread {
    /// Returns when the watch has caught up, so that its first list is not on the clock.
    fn watch(trial: &Trial, letter: char) -> Result<Self> {
        let ((arrived, arrivals), (caught_up, is_live)) = (mpsc::channel(), mpsc::channel());
        let mut reached = HashSet::new();
        let watch = trial.sandbox.watch(CONFIG_MAP, move |change| match change {
            Change::Applied(it) if it.namespace().starts_with(TENANT) => {
                if it.text("/data/odh-ca-bundle.crt").starts_with(letter) && reached.insert(it.uid().to_owned()) {
                    arrived.send(Instant::now()).ok();
                }
            }
            Change::Deleted(_) => drop(caught_up.send(())),
            Change::Applied(_) => {}
        })?;
        // A list shows no deletion, so one that is seen has come through the watch.
        let marker = CONFIG_MAP.at("default", "marker");
        trial.sandbox.until("the watch to catch up", || {
            trial.sandbox.apply(&marker.empty())?;
            trial.sandbox.delete(marker)?;
            Ok(is_live.try_recv().is_ok())
        })?;
        Ok(Self { arrivals, _watch: watch })
    }

    /// When it reached the last of them.
    fn end(self, trial: &Trial) -> Result<Instant> {
        let (start, limit, count) = (Instant::now(), trial.options.limit(), trial.namespaces);
        (0..count).try_fold(start, |_, reached| {
            let arrival = self.arrivals.recv_timeout(limit.saturating_sub(start.elapsed())).ok();
            arrival.with_context(|| format!("the bundle reached {reached} of {count} namespaces in {limit:?}"))
        })
    }
}

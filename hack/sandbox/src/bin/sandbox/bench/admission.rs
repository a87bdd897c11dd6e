//! What the operator's webhook adds to the create of a model.

use std::time::Instant;

use anyhow::{Result, ensure};
use sandbox::{
    Operator, Sandbox,
    kinds::{INFERENCE_SERVICE, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

const PAIRS: usize = 300;
const WITH: &str = "with-webhook";
const WITHOUT: &str = "without-webhook";

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Creates {
    pub with: Milliseconds,
    pub without: Milliseconds,
    /// The operator's processor time for each call. Only Linux tells it.
    pub operator_cpu: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milliseconds {
    pub median: f64,
    pub p99: f64,
}

impl Milliseconds {
    pub fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Self { median: percentile(50), p99: percentile(99) }
    }
}

/// Needs a Ready platform in Serverless mode, whose operator has registered its webhook.
pub fn measure(sandbox: &Sandbox, operator: &Operator) -> Result<Creates> {
    sandbox.create_namespaces(&[WITH, WITHOUT])?;
    call_only_ours(sandbox)?;
    let mut count = 0;
    let mut create = |namespace: &str| -> Result<f64> {
        count += 1;
        let spec = json!({"predictor": {"model": {"modelFormat": {"name": "sklearn"}, "storageUri": "pvc://iris"}}});
        let model = INFERENCE_SERVICE.at(namespace, &format!("model-{count}")).with_spec(spec);
        let start = Instant::now();
        let created = sandbox.create(&model)?;
        let time = start.elapsed();
        let was_called = created.annotation("sidecar.istio.io/inject").is_some();
        ensure!(was_called == (namespace == WITH), "{} has the wrong annotations", created.id());
        Ok(time.as_secs_f64() * 1e3)
    };
    sandbox.until("the API server to follow the selectors", || create(WITH).and(create(WITHOUT)).map(|_| true))?;

    let (mut times, cpu_before) = ([Vec::new(), Vec::new()], operator.cpu_time().ok());
    for pair in 0..PAIRS {
        // Each goes first in turn, so that neither gains from the other's warm-up.
        for side in [pair % 2, 1 - pair % 2] {
            times[side].push(create([WITH, WITHOUT][side])?);
        }
    }
    let [with, without] = times.map(Milliseconds::of);
    let cpu = operator.cpu_time().ok().zip(cpu_before).map(|(after, before)| after - before);
    Ok(Creates { with, without, operator_cpu: cpu.map(|time| time.as_secs_f64() * 1e3 / PAIRS as f64) })
}

/// KServe's own webhooks are left out on both sides: a stand-in's time would only flatter the ratio.
fn call_only_ours(sandbox: &Sandbox) -> Result<()> {
    for configuration in [sandbox.list(MUTATING_WEBHOOKS)?, sandbox.list(VALIDATING_WEBHOOKS)?].concat() {
        let spared = if configuration.name().contains("dsc-operator") { vec![WITHOUT] } else { vec![WITH, WITHOUT] };
        let outside = json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": spared});
        sandbox.merge(configuration.id(), json!({"metadata": {"annotations": {"opendatahub.io/managed": "false"}}}))?;
        for index in 0..configuration.items("/webhooks").len() {
            let selector = json!({"matchExpressions": [outside]});
            sandbox.set(configuration.id(), &format!("/webhooks/{index}/namespaceSelector"), selector)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_the_nearest_rank() {
        assert_eq!(
            Milliseconds::of((1..=300).rev().map(f64::from).collect()),
            Milliseconds { median: 150.0, p99: 297.0 }
        );
    }
}

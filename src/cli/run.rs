//! `run`: the operator's flags, and the life of its process.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context as _;
use clap::{Args, builder::BoolishValueParser};
use dsc_operator_engine::Client;
use tokio::signal::unix::{SignalKind, signal};

use super::{connect, options::PlatformOptions};
use crate::{
    admission::{self, Webhook},
    logging,
    operator::{Operator, Startup, probes},
    registry::admission_hooks,
};

#[derive(Args, Debug)]
#[group(id = "run")]
#[command(after_help = "Examples:
  dsc-operator run
  DEFAULT_MANIFESTS_PATH=/opt/manifests dsc-operator run --leader-elect

RELATED_IMAGE_*_IMAGE variables replace the components' images.
DISABLE_DSC_CONFIG=false makes a default DSCInitialization if there is none.")]
pub struct Options {
    /// Where to serve /metrics; 0 is off
    #[arg(long, env = "ODH_MANAGER_METRICS_BIND_ADDRESS", value_name = "ADDRESS", default_value = ":8080")]
    metrics_bind_address: String,
    /// Where to serve /healthz and /readyz; 0 is off
    #[arg(long, env = "ODH_MANAGER_HEALTH_PROBE_BIND_ADDRESS", value_name = "ADDRESS", default_value = ":8081")]
    health_probe_bind_address: String,
    /// Where to serve the admission webhook; 0 is off
    #[arg(long, value_name = "ADDRESS", default_value = ":9443")]
    webhook_bind_address: String,
    /// Where the webhook's tls.crt and tls.key are. Without them, the operator issues its own and registers the webhook
    #[arg(long, value_name = "FOLDER", default_value = admission::CERTIFICATE_FOLDER)]
    webhook_cert_dir: PathBuf,
    /// Act only while holding the lease, so that several replicas can run
    #[arg(long, env = "ODH_MANAGER_LEADER_ELECT", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    leader_elect: bool,
    /// The operator's own namespace [default: the pod's, or the kubeconfig's]
    #[arg(long, env = "OPERATOR_NAMESPACE", value_name = "NAME")]
    operator_namespace: Option<String>,
    /// The monitoring namespace of the default DSCInitialization
    #[arg(
        long,
        env = "ODH_MANAGER_DSC_MONITORING_NAMESPACE",
        value_name = "NAME",
        default_value = "redhat-ods-monitoring"
    )]
    dsc_monitoring_namespace: String,
    /// Accepted for upstream's sake: there is no Go profiler to serve
    #[arg(long, env = "ODH_MANAGER_PPROF_BIND_ADDRESS", value_name = "ADDRESS")]
    pprof_bind_address: Option<String>,
    #[command(flatten)]
    cluster: connect::Options,
    #[command(flatten)]
    platform: PlatformOptions,
    #[command(flatten)]
    logging: logging::Options,
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let verbosity = logging::start(&options.logging);
    let webhook = match probes::listen("webhook-bind-address", &options.webhook_bind_address).await? {
        Some(listener) => Some((Webhook::new(&options.webhook_cert_dir, admission_hooks()).await?, listener)),
        None => None,
    };
    let config = options.cluster.config().await?;
    let namespace = options.operator_namespace.filter(|name| !name.is_empty());
    let namespace = namespace.unwrap_or_else(|| config.default_namespace.clone());
    tracing::info!(version = env!("CARGO_PKG_VERSION"), server = connect::route(&config), namespace, "starting");
    let client = Client::new(config).context("cannot use the kubeconfig")?;

    let readiness = probes::ReadyState::new(Err("starting".into()));
    for (flag, address, routes) in [
        ("health-probe-bind-address", &options.health_probe_bind_address, probes::health(readiness.clone())),
        ("metrics-bind-address", &options.metrics_bind_address, probes::metrics()),
    ] {
        if let Some(listener) = probes::listen(flag, address).await? {
            tokio::spawn(axum::serve(listener, routes).into_future());
        }
    }

    let webhook = webhook.map(|(webhook, listener)| {
        webhook.serve(listener, &client);
        webhook
    });
    let context = options.platform.context(webhook.as_ref().map(|webhook| webhook.endpoint(&namespace)));
    let wants_default_dsci = std::env::var_os("DISABLE_DSC_CONFIG").is_some_and(|value| value == "false");
    let default_dsci = wants_default_dsci.then_some(options.dsc_monitoring_namespace);
    let mut operator = Operator::new(client, namespace, options.leader_elect);
    let ended = tokio::select! {
        error = operator.run(Startup { context, readiness, verbosity, webhook, default_dsci }) => Err(error),
        _ = terminate.recv() => Ok(ExitCode::SUCCESS),
        _ = interrupt.recv() => Ok(ExitCode::SUCCESS),
    };
    tracing::info!("stopping");
    operator.stop().await;
    ended
}

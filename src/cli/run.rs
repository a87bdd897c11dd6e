//! `run`: the operator's flags, and the life of its process.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context as _;
use clap::{Args, builder::BoolishValueParser};
use tokio::signal::unix::{SignalKind, signal};

use super::{LibraryOptions, connect};
use crate::{
    cluster::Cluster,
    logging,
    operator::Operator,
    serve::{self, Readiness},
    settings::{self, Release, Settings},
    webhook::{self, Webhook},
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
    #[arg(long, value_name = "FOLDER", default_value = webhook::CERTIFICATE_FOLDER)]
    webhook_cert_dir: PathBuf,
    /// Act only while holding the lease, so that several replicas can run
    #[arg(long, env = "ODH_MANAGER_LEADER_ELECT", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value = "false", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    leader_elect: bool,
    /// The operator's own namespace [default: the pod's, or the kubeconfig's]
    #[arg(long, env = "OPERATOR_NAMESPACE", value_name = "NAME")]
    operator_namespace: Option<String>,
    /// The platform's name in statuses and annotations
    #[arg(long, env = "ODH_PLATFORM_TYPE", value_name = "TYPE", value_parser = ["OpenDataHub", "SelfManagedRHOAI", "ManagedRHOAI"])]
    platform_type: Option<String>,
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
    manifests: LibraryOptions,
    #[command(flatten)]
    logging: logging::Options,
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let verbosity = logging::start(&options.logging);
    let webhook = Webhook::start(&options.webhook_bind_address, &options.webhook_cert_dir).await?;
    let config = options.cluster.config().await?;
    let settings = options.settings(&config, webhook.as_deref());
    tracing::info!(version = settings.release.version, server = %config.cluster_url, namespace = settings.namespace, "starting");
    let cluster = Cluster::new(config).context("cannot use the kubeconfig")?;

    let readiness = Readiness::new(Err("starting".into()));
    for (flag, address, routes) in [
        ("health-probe-bind-address", &options.health_probe_bind_address, serve::probes(readiness.clone())),
        ("metrics-bind-address", &options.metrics_bind_address, serve::metrics()),
    ] {
        if let Some(listener) = serve::listen(flag, address).await? {
            tokio::spawn(axum::serve(listener, routes).into_future());
        }
    }

    let library = options.manifests.library();
    let mut operator = Operator::new(cluster, library, settings, options.leader_elect);
    let ended = tokio::select! {
        error = operator.run(readiness, verbosity, webhook) => Err(error),
        _ = terminate.recv() => Ok(ExitCode::SUCCESS),
        _ = interrupt.recv() => Ok(ExitCode::SUCCESS),
    };
    tracing::info!("stopping");
    operator.stop().await;
    ended
}

impl Options {
    fn settings(&self, config: &kube::Config, webhook: Option<&Webhook>) -> Settings {
        let release = match self.platform_type.as_deref() {
            Some("SelfManagedRHOAI") => Release { name: Release::SELF_MANAGED, ..Release::default() },
            Some("ManagedRHOAI") => Release { name: Release::CLOUD_SERVICE, ..Release::default() },
            _ => Release::default(),
        };
        let namespace = self.operator_namespace.clone().filter(|name| !name.is_empty());
        let namespace = namespace.unwrap_or_else(|| config.default_namespace.clone());
        let wants_default_dsci = std::env::var_os("DISABLE_DSC_CONFIG").is_some_and(|value| value == "false");
        Settings {
            release,
            webhook_namespace: webhook.is_some_and(Webhook::registers_itself).then(|| namespace.clone()),
            namespace,
            default_dsci: wants_default_dsci.then(|| self.dsc_monitoring_namespace.clone()),
            manifests: self.manifests.places.folder(),
            images: settings::related_images(),
        }
    }
}

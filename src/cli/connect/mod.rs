//! Finding the cluster, as kubectl does.

mod error;
mod kubeconfig;
mod proxy;

use std::{env, path::PathBuf, time::Duration};

use anyhow::{Context, anyhow};
use clap::Args;
use dsc_operator_engine::{Client, Fact, Failure};
use kube::{Config, config::Kubeconfig};

use self::error::one_line;

/// A command that a person waits for gives up on a silent server after this long.
pub const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args, Debug)]
#[group(skip)]
#[command(next_help_heading = "Cluster")]
pub struct Options {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

impl Options {
    /// A client whose server has answered, for a command that fails at once rather than retry as `run` does.
    pub async fn client(&self) -> anyhow::Result<Client> {
        let config = self.config().await?;
        let server = route(&config);
        let client = Client::new(config).map_err(one_line).context("cannot use the kubeconfig")?;
        let answer = promptly(client.kube().apiserver_version()).await.map_err(|failure| one_line(failure.message));
        answer.map(|_| client).with_context(|| format!("cannot use the cluster at {server}"))
    }

    pub async fn config(&self) -> anyhow::Result<Config> {
        let mut config = self.find().context("no cluster to connect to; set KUBECONFIG or pass --kubeconfig")?;
        if config.proxy_url.is_none() {
            config.proxy_url = proxy::from_environment(&config.cluster_url, |name| env::var(name).ok())?;
        }
        Ok(config)
    }

    fn find(&self) -> anyhow::Result<Config> {
        let file = self.kubeconfig.as_ref().map_or_else(Kubeconfig::read, Kubeconfig::read_from).map_err(one_line);
        let config = file.and_then(|file| kubeconfig::load(file, self.context.as_deref()));
        if self.kubeconfig.is_some() || self.context.is_some() {
            return config;
        }
        let in_pod = |error| Config::incluster().map_err(|in_pod| anyhow!("{error:#}; nor is this a pod: {in_pod}"));
        let mut config = config.or_else(in_pod)?;
        config.apply_debug_overrides();
        Ok(config)
    }
}

/// The server, and the proxy that leads to it.
pub fn route(config: &Config) -> String {
    let proxy = config.proxy_url.as_ref().map(|url| format!(" through the proxy {}", proxy::shown(url)));
    format!("{}{}", config.cluster_url, proxy.unwrap_or_default())
}

/// A request that is given up after [`RESPONSE_TIMEOUT`].
pub async fn promptly<T>(request: impl Future<Output = Result<T, impl Into<Failure>>>) -> Fact<T> {
    let answer = tokio::time::timeout(RESPONSE_TIMEOUT, request).await;
    answer.map_err(|_| Failure::transient(silence()))?.map_err(Into::into)
}

/// Whether [`promptly`] gave up. The command then ends, as each further request could take as long again.
pub fn is_silence(message: &str) -> bool {
    message.ends_with(&silence())
}

/// For a read that the command can do without. Only silence is an error, as it must not pass for "there is none".
pub fn optional<T>(read: Fact<T>) -> Fact<Option<T>> {
    match read {
        Err(failure) if is_silence(&failure.message) => Err(failure),
        other => Ok(other.ok()),
    }
}

fn silence() -> String {
    format!("no answer in {} s", RESPONSE_TIMEOUT.as_secs())
}

//! Finding the cluster, as kubectl does.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::Args;
use kube::{
    Config,
    config::{KubeConfigOptions, Kubeconfig},
};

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
    pub async fn config(&self) -> anyhow::Result<Config> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let config = match (&self.kubeconfig, &self.context) {
            (Some(path), _) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path).map_err(one_line)?, &options)
                .await
                .map_err(one_line),
            (None, Some(_)) => Config::from_kubeconfig(&options).await.map_err(one_line),
            (None, None) => Config::infer().await.map_err(one_line),
        };
        config.context("no cluster to connect to; set KUBECONFIG or pass --kubeconfig")
    }
}

/// kube's errors already hold their causes, and a YAML error goes on to quote the file, credentials included.
fn one_line(error: impl ToString) -> anyhow::Error {
    anyhow!("{}", error.to_string().lines().next().unwrap_or_default())
}

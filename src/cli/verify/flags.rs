//! The flags of `verify`.

use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;

use crate::cli::{connect, options, output::Output};

#[derive(Args)]
#[command(after_help = "It removes all that it makes, also after Ctrl-C. The exit status is 0 only if
the model has answered. DNS is reported, and does not count.

Examples:
  dsc-operator verify
  dsc-operator verify -n fraud-detection --timeout=10m -o json")]
pub struct Options {
    /// Where the model runs [default: a new namespace]
    #[arg(short, long, value_name = "NAME", value_parser = options::namespace)]
    pub namespace: Option<String>,
    /// How long all hops may take together
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = options::duration)]
    pub timeout: Duration,
    /// KServe's scikit-learn server [default: the cluster's]
    #[arg(long)]
    pub image: Option<String>,
    /// The gateway's NAMESPACE/NAME, if it is not found
    #[arg(long, value_name = "SERVICE", value_parser = service)]
    pub gateway: Option<(String, String)>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub cluster: connect::Options,
}

fn service(text: &str) -> Result<(String, String)> {
    let names = text.split_once('/').map(|(namespace, name)| (options::namespace(namespace), options::namespace(name)));
    names.and_then(|(namespace, name)| namespace.ok().zip(name.ok())).ok_or_else(|| anyhow!("give NAMESPACE/NAME"))
}

//! `verify`: sends a request to a model of its own, along the path that users' requests take.

mod call;
mod dns;
mod gateway;
mod hops;
mod model;
mod report;

use std::{process::ExitCode, time::Duration};

use anyhow::{Result, anyhow};
use clap::Args;
use tokio::signal::unix::{SignalKind, signal};

use self::{hops::Journey, model::Trial, report::Report};
use super::{connect, options, output::Output};
use crate::terminal::report_line;

#[derive(Args)]
#[command(after_help = "It removes all that it makes, also after Ctrl-C. The exit status is 0 only if
the model has answered. DNS is reported, and does not count.

Examples:
  dsc-operator verify
  dsc-operator verify -n fraud-detection --timeout=10m -o json")]
pub struct Options {
    /// Where the model runs [default: a new namespace]
    #[arg(short, long, value_name = "NAME", value_parser = options::namespace)]
    namespace: Option<String>,
    /// How long all hops may take together
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = options::duration)]
    timeout: Duration,
    /// KServe's scikit-learn server [default: the cluster's]
    #[arg(long)]
    image: Option<String>,
    /// The gateway's NAMESPACE/NAME, if it is not found
    #[arg(long, value_name = "SERVICE", value_parser = service)]
    gateway: Option<(String, String)>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cluster: connect::Options,
}

fn service(text: &str) -> Result<(String, String)> {
    let names = text.split_once('/').map(|(namespace, name)| (options::namespace(namespace), options::namespace(name)));
    names.and_then(|(namespace, name)| namespace.ok().zip(name.ok())).ok_or_else(|| anyhow!("give NAMESPACE/NAME"))
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let client = options.cluster.client().await?;
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut stop = async || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    let mut trial = Trial::new(&client, options.namespace.clone())?;
    let mut report = Report::new(&options.output);

    // Not raced with a signal: a request that is given up may still create what would then be left.
    let prepared = trial.prepare().await;
    let is_interrupted = prepared.is_ok() && {
        let journey = Journey::new(&client, &trial, options, &mut report);
        tokio::select! {
            () = journey.run() => false,
            () = stop() => true,
        }
    };
    tokio::select! {
        removed = trial.remove(report.has_passed(report::Hop::Pod) && !is_interrupted) => {
            removed.unwrap_or_else(|left| report_line(&format!("warning: {left:#}")));
        }
        () = stop() => report_line(&format!("warning: interrupted, so {trial} may be left")),
    }
    prepared?;
    if is_interrupted {
        return Err(anyhow!("interrupted"));
    }
    report.finish()
}

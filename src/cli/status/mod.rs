//! `status`: reads the operator's resources, once or until they are Ready.

mod causes;
mod lease;
mod node;
mod overview;
mod progress;
mod timeline;
mod tree;
mod watch;

use std::{process::ExitCode, time::Duration};

use anyhow::{Context, ensure};
use clap::Args;
use jiff::Timestamp;
use tokio::time::{Instant, timeout};

pub use self::overview::is_behind_initialization;
use self::{overview::Overview, progress::Progress, timeline::Timeline, watch::Watches};
use super::{
    connect, options,
    output::{Output, columns},
};
use crate::terminal::report_line;

const FRAME_PERIOD: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(after_help = "The exit status is 0 only if the DataScienceCluster is Ready.

Examples:
  dsc-operator status
  kubectl apply -f platform.yaml && dsc-operator status --wait --timeout=10m
  dsc-operator status -o json | jq .ready")]
pub struct Options {
    /// Follow the platform until it is Ready or Stalled, then show where the time went
    #[arg(long)]
    wait: bool,
    /// How long to wait at most, such as 90s or 10m; 0 looks once [default: for ever]
    #[arg(long, value_name = "DURATION", value_parser = options::duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cluster: connect::Options,
}

pub async fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let deadline = options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let client = options.cluster.client().await?;
    let (listed, lease) =
        tokio::join!(timeout(connect::RESPONSE_TIMEOUT, Watches::start(&client)), lease::Monitor::start(&client));
    let mut watches = listed.ok().context("the API server does not list the resources")??;

    let mut progress = Progress::default();
    let mut timeline = Timeline::default();
    let mut overview = loop {
        let resources = watches.resources();
        let overview = Overview { absence: lease.warning(), ..Overview::of(&resources) };
        timeline.record(&resources, Timestamp::now());
        let has_timed_out = deadline.is_some_and(|deadline| deadline <= Instant::now());
        let is_done = overview.ready && !overview.is_initializing;
        if !options.wait || is_done || overview.stalled || has_timed_out {
            break overview;
        }
        if options.output.is_text() {
            progress.show(&overview)?;
        }
        timeout(FRAME_PERIOD, watches.changed()).await.ok();
    };
    if options.wait {
        overview.absence = lease.confirmed_warning(&client).await;
    }
    progress.finish()?;
    if let Some(absence) = overview.absence.as_ref().filter(|_| !options.output.is_text()) {
        report_line(&format!("warning: {absence}"));
    }

    let now = Timestamp::now();
    options.output.print(&overview, |palette| {
        let tree = tree::text(&overview, now, palette, None, columns());
        if options.wait { format!("{tree}\n{}", timeline.text(now, palette)) } else { tree }
    })?;
    if options.wait {
        ensure!(!overview.stalled, "the platform is Stalled");
        ensure!(overview.ready, "timed out before the platform was Ready");
        ensure!(!overview.is_initializing, "timed out before the DSCInitialization's spec had been carried out");
    }
    Ok(if overview.ready { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests;

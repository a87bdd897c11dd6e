//! `verify`: sends a request to a model of its own, along the path that users' requests take.

mod call;
mod caller;
mod certificate;
mod dns;
mod flags;
mod gateway;
mod hops;
mod model;
mod obstacle;
mod report;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use tokio::signal::unix::{SignalKind, signal};

pub use self::flags::Options;
use self::{hops::Journey, model::Trial, report::Report};
use crate::terminal::report_line;

pub async fn run(options: &Options) -> Result<ExitCode> {
    let client = options.cluster.client().await?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut stop = async || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    let mut trial = Trial::new(&client, options.namespace.clone())?;
    let mut report = Report::new(&options.output);

    // A signal does not cancel this step: a cancelled request may still create its object, which would then be left
    // behind.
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

//! `init`: the file that fits a cluster.

mod file;
mod survey;

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::{
    connect,
    output::print,
    reader::{Reader, message_only},
};

#[derive(Args)]
#[command(after_help = "It writes nothing, and the operator need not be installed yet.

Example:
  dsc-operator init > platform.yaml && kubectl apply -f platform.yaml")]
pub struct Options {
    #[command(flatten)]
    cluster: connect::Options,
}

pub async fn run(options: &Options) -> Result<ExitCode> {
    let mut reader = Reader::connect(&options.cluster).await?;
    let survey = reader.observer.observe(survey::take).await.map_err(message_only)?;
    reader.observer.require_every_list().map_err(message_only)?;
    print(&file::text(&survey)?)?;
    Ok(ExitCode::SUCCESS)
}

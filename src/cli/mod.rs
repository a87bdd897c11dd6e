//! The command line.

mod check;
mod connect;
mod crds;
mod manifests;
mod run;

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::{Args, Parser, Subcommand};

use crate::manifests::Renderer;

/// Turns a DSCInitialization and a DataScienceCluster into a running ML platform.
///
/// With no command, it runs the operator.
#[derive(Parser)]
#[command(name = "dsc-operator", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run the operator
    Run(Box<run::Options>),
    /// Print the CRDs
    #[command(after_help = "Example:\n  dsc-operator crds | kubectl apply --server-side -f -")]
    Crds,
    /// Validate DataScienceCluster and DSCInitialization files, without a cluster
    Check(check::Options),
    /// Download or render the components' manifests
    #[command(
        subcommand,
        after_help = "Example:\n  export DEFAULT_MANIFESTS_PATH=manifests\n  dsc-operator manifests fetch && dsc-operator manifests render"
    )]
    Manifests(manifests::Command),
}

impl Cli {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or_else(|| Command::Run(self.run.into())) {
            Command::Run(options) => run::run(*options).await,
            Command::Crds => crds::print(),
            Command::Check(options) => check::run(&options),
            Command::Manifests(command) => command.execute().await,
        }
    }
}

/// Where manifests come from, and where their renders are kept.
#[derive(Args, Debug)]
#[command(next_help_heading = "Manifests")]
struct ManifestOptions {
    /// The folder with each component's manifests. Without it, there is only the built-in KServe
    #[arg(long, env = "DEFAULT_MANIFESTS_PATH", value_name = "FOLDER")]
    manifests_path: Option<std::ffi::OsString>,
    /// Where renders are kept [default: $XDG_CACHE_HOME/dsc-operator]
    #[arg(long, value_name = "FOLDER")]
    cache_dir: Option<PathBuf>,
}

impl ManifestOptions {
    fn folder(&self) -> Option<PathBuf> {
        self.manifests_path.as_ref().filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    fn cache_dir(&self) -> PathBuf {
        self.cache_dir
            .clone()
            .unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("dsc-operator"))
    }

    fn renderer(&self) -> Renderer {
        Renderer::new(self.cache_dir())
    }
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
fn print(text: &str) -> std::io::Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

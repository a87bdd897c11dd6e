//! The command line.
// `println!` and `eprintln!` panic if the write fails, as on a closed pipe.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod apply;
#[cfg(test)]
mod arbitrary;
mod check;
mod connect;
mod crds;
mod guard;
mod health;
mod images;
mod init;
mod input;
mod manifests;
mod models;
mod options;
mod output;
mod plan;
mod reader;
mod run;
mod status;
mod verify;

use std::{
    process::{self, ExitCode},
    time::Duration,
};

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::output::print;
pub use self::{check::validate, health::assess, input::parse};
use crate::terminal::{escaped, printable, report, report_line};

/// How long the exit waits for work that cannot be cancelled, such as a look-up that a name server does not answer.
const EXIT_TIMEOUT: Duration = Duration::from_secs(4);

/// Turns a DSCInitialization and a DataScienceCluster into a running ML platform
#[derive(Parser)]
#[command(name = "dsc-operator", version, propagate_version = true, args_conflicts_with_subcommands = true)]
#[command(mut_args = |flag: Arg| flag.hide(true))]
#[command(after_help = "With no command, it runs the operator and takes the flags of `run`.")]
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
    /// Look at the cluster, and print the file that fits it
    Init(init::Options),
    /// Show what is ready, what is awaited, and what to do next
    Status(status::Options),
    /// Show what files would create, change or delete
    Plan(plan::Options),
    /// Prove that a model answers, with a tiny one of its own
    Verify(verify::Options),
    /// Judge each model and the platform, as Argo CD would
    Health(health::Options),
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = "Example:\n  source <(dsc-operator completion bash)")]
    Completion { shell: clap_complete::Shell },
    /// Print the CRDs
    #[command(after_help = "Example:\n  dsc-operator crds | kubectl apply --server-side -f -")]
    Crds {
        /// How to print them
        #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
        output: crds::Format,
    },
    /// Validate files, without a cluster
    Check(check::Options),
    /// List the images that files need, for copying to a mirror
    Images(images::Options),
    /// Download or render the components' manifests
    #[command(
        subcommand,
        after_help = "Example:\n  export DEFAULT_MANIFESTS_PATH=manifests\n  dsc-operator manifests fetch && dsc-operator manifests render"
    )]
    Manifests(manifests::Command),
    /// Create or update a DSCInitialization and a DataScienceCluster, for the Helm chart
    #[command(hide = true)]
    Apply(apply::Options),
    /// Check the token of each caller of a model, in its pod
    #[command(hide = true)]
    Guard(guard::Options),
}

impl Cli {
    pub fn from_process() -> Self {
        let matches = with_variables(Self::command()).try_get_matches();
        matches.and_then(|matches| Self::from_arg_matches(&matches)).unwrap_or_else(|error| {
            if error.use_stderr() {
                // clap's message quotes the arguments, which may hold control characters.
                report(&escaped(&error.render().to_string()));
                process::exit(error.exit_code());
            }
            error.exit()
        })
    }

    pub fn run(self) -> ExitCode {
        let mut builder = match self.command {
            // Handing a request from one thread to another would take longer than the guard's work on it.
            Some(Command::Guard(_)) => tokio::runtime::Builder::new_current_thread(),
            _ => tokio::runtime::Builder::new_multi_thread(),
        };
        // Two threads whatever the node has: the work is waiting, and each thread costs memory.
        let runtime = builder.worker_threads(2).enable_all().build();
        let result = runtime.map_err(Into::into).and_then(|runtime| {
            let result = runtime.block_on(self.execute());
            runtime.shutdown_timeout(EXIT_TIMEOUT);
            result
        });
        result.unwrap_or_else(|error| {
            report_line(&format!("error: {error:#}"));
            ExitCode::FAILURE
        })
    }

    async fn execute(self) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or_else(|| Command::Run(self.run.into())) {
            Command::Run(options) => run::run(*options).await,
            Command::Init(options) => init::run(&options).await,
            Command::Status(options) => status::run(&options).await,
            Command::Plan(options) => plan::run(&options).await,
            Command::Verify(options) => verify::run(&options).await,
            Command::Health(options) => health::run(&options).await,
            Command::Completion { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "dsc-operator", &mut script);
                print(&String::from_utf8(script)?)?;
                Ok(ExitCode::SUCCESS)
            }
            Command::Crds { output } => crds::run(output),
            Command::Check(options) => check::run(&options),
            Command::Images(options) => images::run(&options).await,
            Command::Manifests(command) => command.execute().await,
            Command::Apply(options) => apply::run(&options).await,
            Command::Guard(options) => guard::run(options).await,
        }
    }
}

/// An empty variable counts as unset, as it does for upstream. Templates of Deployments often leave one so.
fn with_variables(command: clap::Command) -> clap::Command {
    let adapt = |flag: Arg| match flag.get_env().and_then(std::env::var_os).as_ref().map(|it| it.to_string_lossy()) {
        Some(value) if value.is_empty() => flag.env(None),
        Some(value) if printable(&value) != value => flag.hide_env_values(true),
        _ => flag,
    };
    command.mut_args(adapt).mut_subcommands(with_variables)
}

//! The command line.

mod check;
mod connect;
mod crds;
mod health;
mod manifests;
mod plan;
mod run;
mod status;

use std::{io::Write, path::PathBuf, process::ExitCode, sync::Arc};

use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::{
    download::{Allowed, Downloader, LIMITS, Place, shelf::Shelf},
    manifests::Renderer,
    observe::library::Library,
    overview::text::Look,
};

/// Turns a DSCInitialization and a DataScienceCluster into a running ML platform.
///
/// With no command, it runs the operator.
#[derive(Parser)]
#[command(name = "dsc-operator", version, propagate_version = true, args_conflicts_with_subcommands = true)]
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
    /// Show what is ready, what is awaited, and what to do next
    Status(status::Options),
    /// Show what files would create, change or delete on this cluster
    Plan(plan::Options),
    /// Judge each InferenceService, DataScienceCluster and DSCInitialization, as Argo CD would
    Health(health::Options),
    /// Print a script that completes commands and flags in your shell
    #[command(alias = "completions", after_help = "Example:\n  source <(dsc-operator completion bash)")]
    Completion { shell: clap_complete::Shell },
    /// Print the CRDs
    #[command(after_help = "Example:\n  dsc-operator crds | kubectl apply --server-side -f -")]
    Crds {
        /// How to print them
        #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
        output: crds::Format,
    },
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
    /// An empty variable counts as unset, as it does for upstream. Templates of Deployments often leave one so.
    pub fn from_process() -> Self {
        let unless_empty = |flag: Arg| match flag.get_env().and_then(std::env::var_os) {
            Some(value) if value.is_empty() => flag.env(None),
            _ => flag,
        };
        let command = Self::command().mut_args(unless_empty).mut_subcommands(|it| it.mut_args(unless_empty));
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or_else(|| Command::Run(self.run.into())) {
            Command::Run(options) => run::run(*options).await,
            Command::Status(options) => status::run(&options).await,
            Command::Plan(options) => plan::run(options).await,
            Command::Health(options) => health::run(&options).await,
            Command::Completion { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "dsc-operator", &mut script);
                print(&String::from_utf8(script)?)?;
                Ok(ExitCode::SUCCESS)
            }
            Command::Crds { output } => crds::print(output),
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

/// The same, for commands that also follow `devFlags`.
#[derive(Args, Debug)]
struct LibraryOptions {
    #[command(flatten)]
    places: ManifestOptions,
    /// An origin, with an optional path, that devFlags.manifests may download from; repeatable [default: none]
    #[arg(long, env = "ALLOW_MANIFESTS_FROM", value_name = "URL", value_delimiter = ',', help_heading = "Manifests")]
    allow_manifests_from: Vec<Place>,
}

impl LibraryOptions {
    fn library(&self) -> Arc<Library> {
        let downloader = Downloader { allowed: Allowed::Only(self.allow_manifests_from.clone()), limits: LIMITS };
        let shelf = Shelf { cache_dir: self.places.cache_dir(), downloader };
        Library::new(self.places.renderer(), shelf, self.places.folder().as_deref())
    }
}

#[derive(Args)]
struct Output {
    /// How to print the result
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Json,
}

/// Colour only on a terminal, and not against `NO_COLOR`.
fn look() -> Look {
    Look { coloured: anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never, frame: None }
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
fn print(text: &str) -> std::io::Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

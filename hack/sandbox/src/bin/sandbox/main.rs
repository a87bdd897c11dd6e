//! The commands behind `hack/demo`, `hack/bench` and `hack/compare-webhooks`.

mod bench;
mod demo;
mod svg;
mod webhooks;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use sandbox::{Package, Tools};

/// What the demo and the benchmark apply, unless the demo is given other files.
/// Through a link to `config/samples`, as a package holds only its own folder.
const SAMPLE: &str = include_str!("../../../platform.yaml");
const SAMPLE_PATH: &str = "config/samples/platform.yaml";

/// The operators that [`SAMPLE`] needs.
const PREREQUISITES: [Package; 2] = [Package::ServiceMesh, Package::Serverless];

#[derive(Parser)]
enum Command {
    /// Takes one YAML file to a Ready platform on a control plane of its own, and shows each stage.
    #[command(override_usage = "hack/demo [OPTIONS]")]
    Demo(demo::Options),
    /// Measures how long the operator takes and what it costs, alone or beside upstream's.
    #[command(override_usage = "hack/bench [OPTIONS]")]
    Bench(bench::Options),
    /// Sends this operator and upstream's the same admission reviews, and compares their answers and times.
    #[command(override_usage = "hack/compare-webhooks [OPTIONS] <PATH>")]
    Webhooks(webhooks::Options),
    /// Installs the control plane's programs if they are missing, and prints where the API server is.
    Install,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Demo(options) => demo::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Webhooks(options) => webhooks::run(&options),
        Command::Install => install(),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn install() -> Result<()> {
    println!("{}", Tools::find()?.path("kube-apiserver")?.display());
    Ok(())
}

/// A file in the folder that cargo built this program into.
fn built(name: &str) -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(name))
}

fn save(file: &Path, text: &str) -> Result<()> {
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

/// Finds out now, and not after minutes of runs. It leaves the file as it was.
fn ensure_writable(file: &Path) -> Result<()> {
    let is_new = file.symlink_metadata().is_err();
    let opened = fs::File::options().create(true).append(true).open(file);
    opened.with_context(|| format!("cannot write {}", file.display()))?;
    if is_new {
        fs::remove_file(file)?;
    }
    Ok(())
}

/// The operator would fall back to its built-in KServe, and hide a mistyped path.
fn manifests_folder(path: &str) -> Result<PathBuf> {
    ensure!(Path::new(path).join("kserve").is_dir(), "it must be a folder with a `kserve` folder in it");
    Ok(path.into())
}

//! The operator being measured. Only this file knows how one is installed and started.

use std::{
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use sandbox::{Operator, Sandbox, Tools, Upstream};

use super::traffic;
use crate::built;

/// The sandbox's own waits slow down as they go on, which would add up to a tenth to a start.
const PROBE_EVERY: Duration = Duration::from_millis(2);
const START_LIMIT: Duration = Duration::from_secs(180);
const RENDER_CACHE: &str = "bench-cache";

pub struct Subject {
    pub name: String,
    build: Build,
}

enum Build {
    Ours { binary: PathBuf, manifests: Option<PathBuf> },
    Peer(Upstream),
}

impl Subject {
    /// Fills the render cache first, as the image's build does.
    pub fn ours(name: String, binary: PathBuf, manifests: Option<&Path>) -> Result<Self> {
        ensure!(binary.is_file(), "there is no operator at {}", binary.display());
        if let Some(folder) = manifests {
            let mut render = Command::new(&binary);
            render
                .args(["manifests", "render", "--manifests-path"])
                .arg(folder)
                .env("PATH", Tools::find()?.search_path()?);
            time_of(render.arg("--cache-dir").arg(built(RENDER_CACHE)?))?;
        }
        Ok(Self { name, build: Build::Ours { binary, manifests: manifests.map(Into::into) } })
    }

    pub fn peer(upstream: Upstream) -> Self {
        Self { name: "upstream".into(), build: Build::Peer(upstream) }
    }

    pub fn is_peer(&self) -> bool {
        matches!(self.build, Build::Peer(_))
    }

    /// Installs its CRDs and starts it. The time is from the spawn to a passing `/readyz`.
    pub fn start(&self, sandbox: &Sandbox) -> Result<(Operator, Duration)> {
        self.start_with(sandbox, &[])
    }

    /// `flags` are for our operator only.
    pub fn start_with(&self, sandbox: &Sandbox, flags: &[String]) -> Result<(Operator, Duration)> {
        match &self.build {
            Build::Ours { binary, manifests } => {
                let cache = format!("--cache-dir={}", built(RENDER_CACHE)?.display());
                let launch = sandbox.operator(binary).install_crds()?.arg(cache);
                let launch = flags.iter().fold(launch, |launch, flag| launch.arg(flag));
                let launch = manifests.iter().fold(launch, |launch, folder| launch.manifests(folder));
                time_to_readyz(sandbox, || launch.spawn())
            }
            Build::Peer(upstream) => {
                upstream.install(sandbox)?;
                let started = time_to_readyz(sandbox, || upstream.spawn(sandbox))?;
                // Its `/readyz` passes before its caches are full, and filling them should not be on its clock.
                traffic::when_quiet(sandbox)?;
                Ok(started)
            }
        }
    }
}

fn time_to_readyz(sandbox: &Sandbox, spawn: impl FnOnce() -> Result<Operator>) -> Result<(Operator, Duration)> {
    let start = Instant::now();
    let mut operator = spawn()?;
    while !matches!(operator.probe("/readyz"), Ok(200)) {
        ensure!(operator.is_running(), "the operator exited\n{}", sandbox.diagnosis());
        ensure!(start.elapsed() < START_LIMIT, "/readyz did not pass in {START_LIMIT:?}\n{}", sandbox.diagnosis());
        thread::sleep(PROBE_EVERY);
    }
    Ok((operator, start.elapsed()))
}

/// Runs a program to its end.
pub fn time_of(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(start.elapsed())
}

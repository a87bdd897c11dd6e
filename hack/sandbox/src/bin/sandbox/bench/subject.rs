//! The operator being measured. Only this file knows how one is installed and started.

use std::{
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use sandbox::{Operator, Sandbox};

/// The sandbox's own waits slow down as they go on, which would add up to a tenth to a start.
const PROBE_EVERY: Duration = Duration::from_millis(2);
const START_LIMIT: Duration = Duration::from_secs(180);

pub struct Subject {
    pub binary: PathBuf,
    manifests: Option<PathBuf>,
}

impl Subject {
    pub fn new(binary: PathBuf, manifests: Option<PathBuf>) -> Result<Self> {
        ensure!(binary.is_file(), "there is no operator at {}", binary.display());
        Ok(Self { binary, manifests })
    }

    /// Installs its CRDs and starts it with an empty render cache. The time is from the spawn to a passing `/readyz`.
    pub fn start(&self, sandbox: &Sandbox) -> Result<(Operator, Duration)> {
        self.start_with_webhook(sandbox, "0")
    }

    pub fn start_with_webhook(&self, sandbox: &Sandbox, address: &str) -> Result<(Operator, Duration)> {
        let empty_cache = format!("--cache-dir={}", sandbox.dir().join("render-cache").display());
        let mut launch = sandbox.operator(&self.binary).install_crds()?.arg(empty_cache);
        launch = launch.arg(format!("--webhook-bind-address={address}"));
        if let Some(folder) = &self.manifests {
            launch = launch.manifests(folder);
        }

        let start = Instant::now();
        let mut operator = launch.spawn()?;
        while !matches!(operator.probe("/readyz"), Ok(200)) {
            ensure!(operator.is_running(), "the operator exited\n{}", sandbox.diagnosis());
            ensure!(start.elapsed() < START_LIMIT, "/readyz did not pass in {START_LIMIT:?}\n{}", sandbox.diagnosis());
            thread::sleep(PROBE_EVERY);
        }
        Ok((operator, start.elapsed()))
    }
}

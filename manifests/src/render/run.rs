//! Running kustomize or Helm.

use std::{
    fs::File,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tokio::{process::Command, time::timeout};

use super::{Program, error::RenderError};
use crate::tree::{Chart, RenderKey};

/// The most bytes of a program's error that are kept, as it ends up in a status condition.
const MESSAGE_LIMIT: usize = 1500;

#[derive(Debug)]
pub struct Programs {
    pub kustomize: PathBuf,
    pub helm: PathBuf,
    pub timeout: Duration,
    /// In bytes.
    pub output_limit: u64,
}

impl Programs {
    /// Renders `folder` into `output`.
    pub async fn render(&self, key: &RenderKey, folder: &Path, output: File) -> Result<(), RenderError> {
        let program = Program::of(key);
        let cannot_run = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => RenderError::NotInstalled(program),
            _ => RenderError::CannotRun(program, error.to_string()),
        };
        let mut command = self.command(key, folder);
        command.stdin(Stdio::null()).stdout(output.try_clone().map_err(cannot_run)?).stderr(Stdio::piped());
        let child = command.kill_on_drop(true).spawn().map_err(cannot_run)?;
        let run = timeout(self.timeout, child.wait_with_output()).await;
        let run = run.map_err(|_| RenderError::Timeout(program, self.timeout))?.map_err(cannot_run)?;
        match run.status.code() {
            Some(0) if output.metadata().map_err(cannot_run)?.len() > self.output_limit => {
                Err(RenderError::OutputLimit(program, self.output_limit))
            }
            Some(0) => Ok(()),
            Some(_) => Err(RenderError::Failed(program, without_warnings(&String::from_utf8_lossy(&run.stderr)))),
            None => Err(RenderError::CannotRun(program, run.status.to_string())),
        }
    }

    /// Kustomize's plugins and its own use of Helm are off, as they are unless a flag turns them on.
    fn command(&self, key: &RenderKey, folder: &Path) -> Command {
        let mut command = Command::new(if key.chart.is_some() { &self.helm } else { &self.kustomize });
        match key.chart {
            Some(Chart { release, namespace, values, .. }) => {
                let set = |value: &&str| {
                    format!("--set={}", value.replace("{{ tag }}", key.tag.as_deref().unwrap_or_default()))
                };
                command
                    .args(["template", "--include-crds", "--namespace", namespace, release])
                    .arg(folder)
                    .args(values.iter().map(set))
            }
            None => command.arg("build").arg(folder),
        };
        // A second guard against remote bases, which kustomize leaves to Git.
        command.envs(key.is_downloaded.then_some(("GIT_ALLOW_PROTOCOL", "none")));
        command
    }
}

fn without_warnings(stderr: &str) -> String {
    let words = stderr.lines().filter(|line| !line.starts_with("# Warning")).flat_map(str::split_whitespace);
    let message = words.collect::<Vec<_>>().join(" ");
    // The root cause comes last.
    let start = message.ceil_char_boundary(message.len().saturating_sub(MESSAGE_LIMIT));
    message[start..].trim_start_matches("Error: ").to_owned()
}

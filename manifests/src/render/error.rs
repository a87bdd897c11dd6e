use std::{fmt::Display, path::Path, time::Duration};

use super::Program;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    #[error("{} is not on PATH, and these manifests are not in the render cache; install {}", .0, .0.package())]
    NotInstalled(Program),
    #[error("cannot run {0}: {1}")]
    CannotRun(Program, String),
    #[error("{0} failed: {1}")]
    Failed(Program, String),
    #[error("{} was stopped at its time limit of {} s", .0, .1.as_secs_f64())]
    Timeout(Program, Duration),
    #[error("the render is too large: {}'s output is over the limit of {} MiB", .0, .1 >> 20)]
    OutputLimit(Program, u64),
    #[error("the render was cancelled")]
    Cancelled,
    #[error("refused to render {0}")]
    Unconfined(String),
    #[error("cannot read the manifests at {0}")]
    Tree(String),
    #[error("in the manifests, {0}")]
    InvalidObject(String),
    #[error("cannot write to the render cache at {0}; give --cache-dir a writable folder")]
    Cache(String),
}

impl RenderError {
    /// Whether the manifests themselves are at fault, so that only other manifests can help.
    pub(crate) fn is_permanent(&self) -> bool {
        matches!(
            self,
            Self::Failed(..) | Self::Tree(_) | Self::InvalidObject(_) | Self::OutputLimit(..) | Self::Unconfined(_)
        )
    }

    pub(super) fn tree(path: &Path, cause: impl Display) -> Self {
        Self::Tree(format!("{}: {cause}", path.display()))
    }

    pub(super) fn cache(path: &Path, cause: impl Display) -> Self {
        Self::Cache(format!("{}: {cause}", path.display()))
    }
}

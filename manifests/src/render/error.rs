use std::{fmt::Display, path::Path, time::Duration};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    #[error("kustomize is not on PATH, and these manifests are not in the render cache; install kustomize 5")]
    NoKustomize,
    #[error("cannot run kustomize: {0}")]
    CannotRun(String),
    #[error("kustomize failed: {0}")]
    Kustomize(String),
    #[error("kustomize was stopped at its time limit of {} s", .0.as_secs_f64())]
    Timeout(Duration),
    #[error("the render is too large: kustomize's output is over the limit of {} MiB", .0 >> 20)]
    OutputLimit(u64),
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
            Self::Kustomize(_) | Self::Tree(_) | Self::InvalidObject(_) | Self::OutputLimit(_) | Self::Unconfined(_)
        )
    }

    pub(super) fn tree(path: &Path, cause: impl Display) -> Self {
        Self::Tree(format!("{}: {cause}", path.display()))
    }

    pub(super) fn cache(path: &Path, cause: impl Display) -> Self {
        Self::Cache(format!("{}: {cause}", path.display()))
    }
}

//! Why a download failed.

use std::path::{Path, PathBuf};

use super::limits::MIB;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("not an http or https URL")]
    NotAUrl,
    #[error("{0} is not allowed by the operator's --allow-manifests-from")]
    NotAllowed(String),
    #[error("a redirect is refused, as it {0}")]
    Redirect(&'static str),
    #[error("too large: {0} is over the limit of {limit} MiB", limit = .1 / MIB)]
    TooLarge(&'static str, u64),
    #[error("too many files: {0} is over the limit of {1}")]
    TooManyFiles(&'static str, u64),
    #[error("too slow: {0}")]
    TooSlow(String),
    #[error("not a gzipped tar archive, or a damaged one: {0}")]
    NotAnArchive(String),
    #[error("the archive has no files in contextDir {0:?}, below its top folder")]
    NoContextDir(PathBuf),
    #[error("{0} {1:?} leaves its folder")]
    Escapes(&'static str, PathBuf),
    #[error("the server answered {0}")]
    Status(http::StatusCode),
    #[error("{0}")]
    Network(String),
    #[error("cannot write to {0}")]
    Disk(String),
}

impl Error {
    /// Whether the same download may well succeed later.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::TooSlow(_) | Self::Status(_) | Self::Network(_) | Self::Disk(_))
    }

    pub(super) fn disk(folder: &Path, error: &std::io::Error) -> Self {
        Self::Disk(format!("{}: {}", folder.display(), error.kind()))
    }
}

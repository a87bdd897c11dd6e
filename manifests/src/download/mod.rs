//! Downloading one folder of a gzipped tar archive, from a server that is not trusted.
//!
//! ```text
//! allow (each URL) ─▶ transfer (size, speed) ─▶ unpack (paths, links, size) ─▶ a folder
//! ```

mod allow;
mod cache;
pub mod lock;
#[cfg(test)]
mod tests;
mod transfer;
mod unpack;

use std::{
    fmt::{self, Display},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use tempfile::TempDir;
use tokio::sync::oneshot;
use url::Url;

pub(crate) use self::cache::DownloadCache;
use self::transfer::Transfer;
pub use self::{
    allow::{Allowed, UrlPrefix},
    unpack::unpack,
};

const MIB: u64 = 1 << 20;

/// An archive is a whole repository, of which the manifests are a small part.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub packed_bytes: u64,
    pub archive: Quota,
    pub folder: Quota,
    pub total_timeout: Duration,
    /// How long a server may say nothing, and how long it has to reach `bytes_per_second`.
    pub idle_timeout: Duration,
    pub bytes_per_second: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub bytes: u64,
    pub files: u64,
}

pub const LIMITS: Limits = Limits {
    packed_bytes: 512 * MIB,
    archive: Quota { bytes: 2048 * MIB, files: 200_000 },
    folder: Quota { bytes: 64 * MIB, files: 10_000 },
    total_timeout: Duration::from_secs(600),
    idle_timeout: Duration::from_secs(20),
    bytes_per_second: 16 * 1024,
};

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

    fn disk(folder: &Path, error: &std::io::Error) -> Self {
        Self::Disk(format!("{}: {}", folder.display(), error.kind()))
    }
}

/// A folder of an archive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    url: Url,
    /// Below the archive's top folder.
    context_dir: PathBuf,
}

impl Location {
    pub fn new(uri: &str, context_dir: &str) -> Result<Self, Error> {
        let context_dir = unpack::within(Path::new(context_dir.trim_start_matches('/')))
            .ok_or_else(|| Error::Escapes("contextDir", context_dir.into()))?;
        Ok(Self { url: allow::web_url(uri).ok_or(Error::NotAUrl)?, context_dir })
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&allow::without_secrets(&self.url))
    }
}

#[derive(Clone, Debug)]
pub struct Downloader {
    pub allowed: Allowed,
    pub limits: Limits,
}

impl Downloader {
    /// Fills `folder`, and removes it on failure. `progress` is told the bytes received so far. Dropping the future
    /// stops the download.
    pub async fn download(
        &self,
        source: &Location,
        folder: TempDir,
        mut progress: impl FnMut(u64) + Send + 'static,
    ) -> Result<TempDir, Error> {
        let (downloader, source) = (self.clone(), source.clone());
        let (done, result) = oneshot::channel();
        // Not one of the runtime's threads, which the process would wait for before it exits.
        let started = thread::Builder::new().name("download".into()).spawn(move || {
            let is_wanted = |received| {
                progress(received);
                !done.is_closed()
            };
            let result = downloader.fill(&source, folder.path(), is_wanted);
            done.send(result.map(|()| folder)).ok();
        });
        started.map_err(|error| Error::Network(format!("cannot start a thread: {error}")))?;
        result.await.map_err(|_| Error::Network("the download ended without a result".into()))?
    }

    fn fill(&self, source: &Location, folder: &Path, is_wanted: impl FnMut(u64) -> bool) -> Result<(), Error> {
        let mut transfer = Transfer::start(&source.url, self, is_wanted)?;
        let unpacked = unpack::unpack(&mut transfer, &source.context_dir, folder, &self.limits);
        // To the unpacker, a transfer that failed looks like a damaged archive.
        transfer.failure.map_or(unpacked, Err)
    }
}

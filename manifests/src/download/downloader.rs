//! Runs one download, on a thread of its own.

use std::{path::Path, thread};

use tempfile::TempDir;
use tokio::sync::oneshot;

use super::{Allowed, Error, Limits, Location, transfer::Transfer, unpack::unpack};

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
        location: &Location,
        folder: TempDir,
        mut progress: impl FnMut(u64) + Send + 'static,
    ) -> Result<TempDir, Error> {
        let downloader = self.clone();
        let location = location.clone();
        let (done, result) = oneshot::channel();
        // Not one of the runtime's threads, which the process would wait for before it exits.
        let started = thread::Builder::new().name("download".into()).spawn(move || {
            let is_wanted = |received| {
                progress(received);
                !done.is_closed()
            };
            let result = downloader.fill(&location, folder.path(), is_wanted);
            done.send(result.map(|()| folder)).ok();
        });
        started.map_err(|error| Error::Network(format!("cannot start a thread: {error}")))?;
        result.await.map_err(|_| Error::Network("the download ended without a result".into()))?
    }

    fn fill(&self, location: &Location, folder: &Path, is_wanted: impl FnMut(u64) -> bool) -> Result<(), Error> {
        let mut transfer = Transfer::start(&location.url, &self.allowed, self.limits, is_wanted)?;
        let unpacked = unpack(&mut transfer, &location.context_dir, folder, &self.limits);
        // To the unpacker, a transfer that failed looks like a damaged archive.
        transfer.failure.map_or(unpacked, Err)
    }
}

//! Downloads in the cache folder, and clearing that folder of what nobody uses.
//!
//! A download is the folder `LOCATION-CONTENT.download`, named by two digests. It appears by a rename and never changes.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use dsc_operator_engine::digest;

use super::{Downloader, Error, Location};
use crate::render;

const KEEP_UNUSED_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
const DIGEST_LENGTH: usize = 32;

#[derive(Clone, Debug)]
pub struct DownloadCache {
    pub cache_dir: PathBuf,
    pub downloader: Downloader,
}

impl DownloadCache {
    pub fn check_allowed(&self, location: &Location) -> Result<(), Error> {
        self.downloader.allowed.check(&location.url)
    }

    /// The copy of `location` that was used last, also by an earlier process.
    pub fn latest(&self, location: &Location) -> Option<PathBuf> {
        let prefix = prefix(location);
        let copies = self.entries().filter(|(name, _)| name.starts_with(&prefix) && name.ends_with(".download"));
        copies.max_by_key(|&(_, used)| used).map(|(name, _)| self.cache_dir.join(name))
    }

    pub async fn download(&self, location: &Location) -> Result<PathBuf, Error> {
        let prefix = prefix(location);
        let scratch = fs::create_dir_all(&self.cache_dir)
            .and_then(|()| tempfile::Builder::new().prefix(&prefix).suffix(".partial").tempdir_in(&self.cache_dir))
            .map_err(|error| Error::disk(&self.cache_dir, &error))?;
        let scratch = self.downloader.download(location, scratch, drop).await?;
        let cache_dir = self.cache_dir.clone();
        let persist = move || {
            let content = render::digest_of(scratch.path()).map_err(|error| Error::Disk(error.to_string()))?;
            let folder = cache_dir.join(format!("{prefix}{content}.download"));
            match fs::rename(&scratch, &folder) {
                Err(error) if !folder.is_dir() => return Err(Error::disk(&cache_dir, &error)),
                _ => mark_used(&folder),
            }
            Ok(folder)
        };
        tokio::task::spawn_blocking(persist).await.map_err(|error| Error::Disk(error.to_string()))?
    }

    /// Deletes the renders and downloads that no process has used for long. Other files are not ours.
    pub fn sweep(&self, in_use: &HashSet<PathBuf>, now: SystemTime) {
        for (name, used) in self.entries() {
            let path = self.cache_dir.join(name);
            if in_use.contains(&path) {
                mark_used(&path);
            } else if now.duration_since(used).is_ok_and(|age| age > KEEP_UNUSED_FOR)
                && let Err(error) = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) }
            {
                tracing::debug!(path = %path.display(), %error, "cannot clear the cache");
            }
        }
    }

    /// The name of each render and download in the folder, and when it was last used.
    fn entries(&self) -> impl Iterator<Item = (String, SystemTime)> {
        let is_ours = |name: &String| {
            name.bytes().take_while(u8::is_ascii_hexdigit).count() == DIGEST_LENGTH
                && [".render", ".download", ".partial"].iter().any(|ending| name.ends_with(ending))
        };
        fs::read_dir(&self.cache_dir).into_iter().flatten().flatten().filter_map(move |entry| {
            Some((entry.file_name().into_string().ok().filter(is_ours)?, entry.metadata().ok()?.modified().ok()?))
        })
    }
}

fn prefix(location: &Location) -> String {
    digest::of(format!("{} {}", location.url, location.context_dir.display())) + "-"
}

/// Sets the modification time, which `sweep` goes by. That fails in a read-only cache, where nothing can be swept
/// either.
fn mark_used(path: &Path) {
    File::open(path).and_then(|file| file.set_modified(SystemTime::now())).ok();
}

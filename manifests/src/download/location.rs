//! What to download.

use std::{
    fmt::{self, Display},
    path::{Path, PathBuf},
};

use url::Url;

use super::{Error, allow, unpack::within};

/// A folder of an archive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub(super) url: Url,
    /// Below the archive's top folder.
    pub(super) context_dir: PathBuf,
}

impl Location {
    pub fn new(uri: &str, context_dir: &str) -> Result<Self, Error> {
        let context_dir = within(Path::new(context_dir.trim_start_matches('/')))
            .ok_or_else(|| Error::Escapes("contextDir", context_dir.into()))?;
        Ok(Self { url: allow::web_url(uri).ok_or(Error::NotAUrl)?, context_dir })
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&allow::without_secrets(&self.url))
    }
}

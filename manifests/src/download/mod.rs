//! Downloading one folder of a gzipped tar archive, from a server that is not trusted.
//!
//! ```text
//! allow (each URL) ─▶ transfer (size, speed) ─▶ unpack (paths, links, size) ─▶ a folder
//! ```

mod allow;
mod cache;
mod downloader;
mod error;
mod limits;
mod location;
pub mod lock;
#[cfg(test)]
mod tests;
mod transfer;
mod unpack;

pub(crate) use self::cache::DownloadCache;
pub use self::{
    allow::{Allowed, UrlPrefix},
    downloader::Downloader,
    error::Error,
    limits::{LIMITS, Limits, Quota},
    location::Location,
    unpack::unpack,
};

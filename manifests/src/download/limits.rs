//! How large and how slow a download may be.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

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

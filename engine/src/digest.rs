//! Content digests. They are stored in clusters, so the algorithm and the length must not change.

use ring::digest::{SHA256, digest};

/// The first 128 bits of the SHA-256 of `bytes`, in hexadecimal.
pub fn of(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(&digest(&SHA256, bytes.as_ref()).as_ref()[..16])
}

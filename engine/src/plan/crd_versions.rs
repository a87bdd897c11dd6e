use std::{fs::File, io, os::unix::fs::FileExt, sync::Arc};

use serde::Serialize;
use serde_json::value::RawValue;

use crate::digest;

/// A large CRD's `spec.versions`, as JSON that stays on disk until it is sent. Its digest stands for it in a plan.
#[derive(Clone, Debug, Serialize)]
pub struct CrdVersions {
    /// Held open, so that deleting the file does no harm.
    #[serde(skip)]
    pub file: Arc<File>,
    #[serde(skip)]
    pub offset: u64,
    pub length: usize,
    pub digest: String,
}

impl CrdVersions {
    pub fn read(&self) -> io::Result<Box<RawValue>> {
        let mut bytes = vec![0; self.length];
        self.file.read_exact_at(&mut bytes, self.offset)?;
        if digest::of(&bytes) != self.digest {
            return Err(io::Error::other("a file in the render cache is damaged"));
        }
        Ok(RawValue::from_string(String::from_utf8(bytes).map_err(io::Error::other)?)?)
    }
}

impl PartialEq for CrdVersions {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

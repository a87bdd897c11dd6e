use std::{fs::File, io, os::unix::fs::FileExt, sync::Arc};

use serde::Serialize;
use serde_json::value::RawValue;

use crate::digest;

/// A large CRD's `spec.versions`, as JSON that is not parsed, and only read to be sent. Its digest stands for it in a
/// plan.
#[derive(Clone, Debug, Serialize)]
pub struct CrdVersions {
    #[serde(skip)]
    place: Place,
    pub length: usize,
    pub digest: String,
}

#[derive(Clone, Debug)]
enum Place {
    /// The file is held open, so that deleting it does no harm.
    Disk {
        file: Arc<File>,
        offset: u64,
    },
    Memory(Arc<RawValue>),
}

impl CrdVersions {
    pub fn on_disk(file: Arc<File>, offset: u64, length: usize, digest: String) -> Self {
        Self { place: Place::Disk { file, offset }, length, digest }
    }

    pub fn in_memory(json: Box<RawValue>) -> Self {
        Self { length: json.get().len(), digest: digest::of(json.get()), place: Place::Memory(json.into()) }
    }

    pub fn read(&self) -> io::Result<Box<RawValue>> {
        let (file, offset) = match &self.place {
            Place::Disk { file, offset } => (file, *offset),
            Place::Memory(json) => return Ok(RawValue::to_owned(json)),
        };
        let mut bytes = vec![0; self.length];
        file.read_exact_at(&mut bytes, offset)?;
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

//! The file that holds one render:
//!
//! ```text
//! large CRDs' versions │ index, as JSON │ the index's offset, 8 bytes │ SHA-256 of all that
//! ```
//!
//! It appears by a rename and never changes, so processes can share a folder without locks.

use std::{
    fs::{File, Permissions},
    io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write},
    os::unix::fs::{FileExt, PermissionsExt},
    path::Path,
    sync::Arc,
};

use dsc_operator_api::status::Release;
use dsc_operator_engine::{digest, plan::CrdVersions};
use ring::digest::{Context, Digest, SHA256, SHA256_OUTPUT_LEN};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tempfile::NamedTempFile;

use crate::{placeholder::Placeholder, rendered::Rendered};

/// Where in the file a large CRD's versions are.
#[derive(Serialize, Deserialize)]
struct Span {
    offset: u64,
    length: usize,
    digest: String,
}

#[derive(Serialize, Deserialize)]
struct Index {
    manifests: Vec<(Box<RawValue>, Option<Span>)>,
    placeholders: Vec<Placeholder>,
    releases: Vec<Release>,
}

impl Index {
    fn with_file(self, file: File, path: &Path) -> Rendered {
        let file = Arc::new(file);
        let versions = |Span { offset, length, digest }| CrdVersions::on_disk(file.clone(), offset, length, digest);
        let manifests = self.manifests.into_iter().map(|(text, span)| (text, span.map(versions))).collect();
        Rendered { manifests, placeholders: self.placeholders, releases: self.releases, cache_file: Some(path.into()) }
    }
}

pub struct Writer {
    file: NamedTempFile,
    index: Index,
}

impl Writer {
    /// `scratch` must be on the cache's file system.
    pub fn new(scratch: &Path, placeholders: Vec<Placeholder>, releases: Vec<Release>) -> io::Result<Self> {
        Ok(Self {
            file: NamedTempFile::new_in(scratch)?,
            index: Index { manifests: Vec::new(), placeholders, releases },
        })
    }

    pub fn add(&mut self, manifest: Box<RawValue>, versions: Option<&RawValue>) -> io::Result<()> {
        let span = versions.map(|versions| self.append(versions.get())).transpose()?;
        self.index.manifests.push((manifest, span));
        Ok(())
    }

    fn append(&mut self, text: &str) -> io::Result<Span> {
        let offset = self.file.stream_position()?;
        self.file.write_all(text.as_bytes())?;
        Ok(Span { offset, length: text.len(), digest: digest::of(text) })
    }

    pub fn finish(self, path: &Path) -> io::Result<Rendered> {
        let mut file = self.file.as_file();
        let index_offset = file.stream_position()?;
        let mut buffered = BufWriter::new(file);
        serde_json::to_writer(&mut buffered, &self.index)?;
        buffered.write_all(&index_offset.to_be_bytes())?;
        buffered.into_inner()?.rewind()?;
        file.write_all(checksum(file)?.as_ref())?;
        // An image's cache is filled by one user and read by another.
        file.set_permissions(Permissions::from_mode(0o644))?;
        Ok(self.index.with_file(self.file.persist(path)?, path))
    }
}

/// Fails unless the file is there and whole.
pub fn load(path: &Path) -> io::Result<Rendered> {
    let mut file = File::open(path)?;
    let mut index_offset = [0; 8];
    let mut expected = [0; SHA256_OUTPUT_LEN];
    let checked = file.metadata()?.len().checked_sub(expected.len() as u64).ok_or_else(damaged)?;
    let index_end = checked.checked_sub(index_offset.len() as u64).ok_or_else(damaged)?;
    file.read_exact_at(&mut index_offset, index_end)?;
    file.read_exact_at(&mut expected, checked)?;
    if checksum((&file).take(checked))?.as_ref() != expected {
        return Err(damaged());
    }
    let index_start = file.seek(SeekFrom::Start(u64::from_be_bytes(index_offset)))?;
    let index: Index = serde_json::from_reader(BufReader::new((&file).take(index_end.saturating_sub(index_start))))?;
    Ok(index.with_file(file, path))
}

/// The SHA-256 of a stream, which is never in memory as a whole.
pub fn checksum(content: impl Read) -> io::Result<Digest> {
    let mut content = BufReader::new(content);
    let mut context = Context::new(&SHA256);
    while let chunk @ [_, ..] = content.fill_buf()? {
        context.update(chunk);
        let length = chunk.len();
        content.consume(length);
    }
    Ok(context.finish())
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "a file in the render cache is damaged")
}

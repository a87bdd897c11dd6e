//! Writing one folder of an archive to disk. Only plain files are written, so no path can lead through a link.

use std::{
    cell::Cell,
    collections::BTreeSet,
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
};

use flate2::read::MultiGzDecoder;
use tar::{Archive, Entry, EntryType};

use super::{Error, Limits, Quota, limits::MIB};

/// The most that may lie between two files of an archive. The tar reader holds long names and attributes in memory.
const MAX_HEADER_BYTES: u64 = MIB;
const MAX_LINK_DEPTH: usize = 8;

pub fn unpack(packed: impl Read, context_dir: &Path, folder: &Path, limits: &Limits) -> Result<(), Error> {
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = Archive::new(LimitedReader { inner: MultiGzDecoder::new(packed), allowance: &allowance });
    let mut whole = Usage::new("the unpacked archive", limits.archive);
    let usage = Usage::new("the unpacked contextDir", limits.folder);
    let mut output = Output { context_dir, folder, usage, files: BTreeSet::new(), links: Vec::new() };
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        whole.add(entry.size())?;
        allowance.set(entry.size());
        output.extract(&mut entry)?;
        io::copy(&mut entry, &mut io::sink()).map_err(damaged)?;
        allowance.set(MAX_HEADER_BYTES);
    }
    // gzip's checksum comes last, so the stream is read to its end to have it checked.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
    output.finish()
}

/// `path` without `.` and `..`, unless it leaves the folder that it starts in.
pub fn within(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut plain, part| match part {
        Component::Normal(name) => Some(plain.join(name)),
        Component::CurDir => Some(plain),
        Component::ParentDir => plain.pop().then_some(plain),
        Component::RootDir | Component::Prefix(_) => None,
    })
}

/// Cuts the message short, as the tar reader quotes the bytes that it could not read.
fn damaged(error: io::Error) -> Error {
    Error::NotAnArchive(error.to_string().chars().take_while(|sign| !sign.is_control()).take(100).collect())
}

struct LimitedReader<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header or the padding is too large"))?);
        Ok(length)
    }
}

struct Usage {
    what: &'static str,
    limit: Quota,
    used: Quota,
}

impl Usage {
    fn new(what: &'static str, limit: Quota) -> Self {
        Self { what, limit, used: Quota { bytes: 0, files: 0 } }
    }

    fn add(&mut self, bytes: u64) -> Result<(), Error> {
        self.used = Quota { bytes: self.used.bytes.saturating_add(bytes), files: self.used.files + 1 };
        if self.used.bytes > self.limit.bytes {
            Err(Error::TooLarge(self.what, self.limit.bytes))
        } else if self.used.files > self.limit.files {
            Err(Error::TooManyFiles(self.what, self.limit.files))
        } else {
            Ok(())
        }
    }
}

struct Output<'a> {
    context_dir: &'a Path,
    folder: &'a Path,
    usage: Usage,
    files: BTreeSet<PathBuf>,
    /// Each link's own path and its target. Like `files`, they are relative to `folder`.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Output<'_> {
    /// Where a path of the archive goes, if it is wanted.
    fn destination(&self, in_archive: &Path) -> Option<PathBuf> {
        let below_top: PathBuf = in_archive.iter().skip(1).collect();
        below_top.strip_prefix(self.context_dir).ok().map(Into::into)
    }

    fn extract(&mut self, entry: &mut Entry<impl Read>) -> Result<(), Error> {
        let name = entry.path().map_err(damaged)?.into_owned();
        let path = within(&name).filter(|_| !name.components().any(|part| part == Component::ParentDir));
        let path = path.ok_or_else(|| Error::Escapes("the path", name.clone()))?;
        let destination = self.destination(&path).filter(|destination| destination.file_name().is_some());
        match (entry.header().entry_type(), destination) {
            (EntryType::Regular | EntryType::Continuous, Some(destination)) => {
                self.write(destination, entry.size(), entry)
            }
            (kind @ (EntryType::Symlink | EntryType::Link), destination) => {
                let escapes = || Error::Escapes("the link", name.clone());
                // A hard link names its target from the archive's root.
                let start = path.parent().filter(|_| kind.is_symlink()).unwrap_or(Path::new(""));
                let target = start.join(entry.link_name().map_err(damaged)?.unwrap_or_default());
                let target =
                    within(&target).filter(|target| target.iter().next() == path.iter().next()).ok_or_else(escapes)?;
                if let Some(destination) = destination {
                    self.usage.add(0)?;
                    self.links.push((destination, self.destination(&target).ok_or_else(escapes)?));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, file: PathBuf, size: u64, mut content: impl Read) -> Result<(), Error> {
        self.usage.add(size)?;
        let written = self.create(&file).and_then(|mut output| io::copy(&mut content, &mut output));
        written.map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_none() => damaged(error),
            ErrorKind::NotADirectory | ErrorKind::IsADirectory | ErrorKind::InvalidFilename => damaged(error),
            _ => self.unwritable(&error),
        })?;
        self.files.insert(file);
        Ok(())
    }

    /// Never makes `folder` itself, which is gone once the download has been given up.
    fn create(&mut self, file: &Path) -> io::Result<File> {
        let mut path = self.folder.to_owned();
        for name in file.parent().into_iter().flatten() {
            path.push(name);
            if !path.exists() {
                self.usage.used.files += 1;
                fs::create_dir(&path)?;
            }
        }
        File::create(self.folder.join(file))
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        Error::disk(self.folder.parent().unwrap_or(self.folder), error)
    }

    /// Turns each link into a copy, which counts against the limits. One that leads nowhere is dropped.
    fn finish(mut self) -> Result<(), Error> {
        for _ in 0..MAX_LINK_DEPTH {
            for (link, target) in std::mem::take(&mut self.links) {
                let originals = self.files.range(target.clone()..).take_while(|file| file.starts_with(&target));
                let originals: Vec<_> = originals.cloned().collect();
                for original in &originals {
                    let copy = link.iter().chain(original.iter().skip(target.iter().count())).collect();
                    let content = fs::read(self.folder.join(original)).map_err(|error| self.unwritable(&error))?;
                    self.write(copy, content.len() as u64, &content[..])?;
                }
                self.links.extend(originals.is_empty().then_some((link, target)));
            }
        }
        if self.files.is_empty() { Err(Error::NoContextDir(self.context_dir.into())) } else { Ok(()) }
    }
}

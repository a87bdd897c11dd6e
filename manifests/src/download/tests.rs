//! Downloads from a server on loopback.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use dsc_operator_engine::digest;
use flate2::{Compression, write::GzEncoder};
use sandbox::site::{Page, Site};
use tar::{
    EntryType::{self, Fifo, GNULongName, Link, Regular, Symlink, XGlobalHeader},
    Header,
};
use tempfile::TempDir;

use super::*;

const SMALL: Limits = Limits {
    packed_bytes: 2000,
    archive: Quota { bytes: 100_000, files: 20 },
    folder: Quota { bytes: 10_000, files: 12 },
    ..LIMITS
};
const FILE: (EntryType, &str, &str) = (Regular, "top/config/a", "A");

/// Each entry's kind, its path, and its content or target. Paths are written as they are given.
fn archive(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(kind, path, text) in entries {
        let (target, content) = if matches!(kind, Link | Symlink) { (text, "") } else { ("", text) };
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_link_name_literal(target).unwrap();
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    gzip(&builder.into_inner().unwrap())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

struct Fixture {
    site: Site,
    cache: DownloadCache,
    root: TempDir,
}

impl Fixture {
    fn new(limits: Limits) -> Self {
        let site = Site::start().unwrap();
        let root = TempDir::new().unwrap();
        let allowed = Allowed::Only(vec![site.url("/ok").parse().unwrap()]);
        Self {
            site,
            cache: DownloadCache { cache_dir: root.path().into(), downloader: Downloader { allowed, limits } },
            root,
        }
    }

    fn source(&self) -> Location {
        Location::new(&self.site.url("/ok/a.tgz"), "./config/").unwrap()
    }

    async fn download(&self, page: Page) -> Result<PathBuf, Error> {
        self.site.put("/ok/a.tgz", page);
        self.cache.download(&self.source()).await
    }

    async fn refuses(&self, page: Page, cause: &str) -> Error {
        let error = self.download(page).await.unwrap_err();
        assert!(error.to_string().contains(cause), "expected {cause}: {error}");
        assert_eq!(fs::read_dir(&self.root).unwrap().count(), 0, "{cause}");
        error
    }
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let read =
        |path: &Path| (path.strip_prefix(folder).unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    files.inspect(|entry| assert!(entry.file_type().is_file())).map(|entry| read(entry.path())).collect()
}

#[tokio::test]
async fn only_the_context_dir_is_kept_and_its_links_become_files() {
    let packed = archive(&[
        (XGlobalHeader, "pax_global_header", "13 comment=a\n"),
        (Symlink, "top/config/chain", "soft"),
        FILE,
        (Regular, "./top/config/sub/b", "B"),
        (Regular, "top/config-old/c", "C"),
        (Regular, "top/docs/config/d", "D"),
        (Symlink, "top/docs/link", "../config/a"),
        (Symlink, "top/config/soft", "sub/../a"),
        (Link, "top/config/hard", "top/config/a"),
        (Symlink, "top/config/folder", "sub"),
        (Symlink, "top/config/dangling", "gone"),
        (Fifo, "top/config/pipe", ""),
    ]);
    let fixture = Fixture::new(LIMITS);
    let expected = [("a", "A"), ("chain", "A"), ("folder/b", "B"), ("hard", "A"), ("soft", "A"), ("sub/b", "B")];
    let expected = expected.map(|(name, text)| (name.to_owned(), text.to_owned()));
    assert_eq!(files(&fixture.download(Page::File(packed)).await.unwrap()), expected.into());
}

#[tokio::test]
async fn a_bad_archive_is_refused_and_leaves_nothing() {
    let with = |entry| Page::File(archive(&[FILE, entry]));
    let text = |length| "x".repeat(length);
    let noise: String = (0..200).map(|byte: u8| digest::of([byte])).collect();
    let large = text(10_001);
    let huge = text(100_001);
    let endless = text(1_100_000);
    let sound = archive(&[FILE]);
    let cases = [
        (Page::File(b"<html>".to_vec()), "not a gzipped tar"),
        (Page::File(Vec::new()), "not a gzipped tar"),
        (Page::File(gzip(text(600).as_bytes())), "not a gzipped tar"),
        (Page::File(sound[..sound.len() - 4].to_vec()), "not a gzipped tar"),
        (with((Regular, "top/config/a/b", "")), "damaged"),
        (with((GNULongName, "././@LongLink", &endless)), "header or the padding is too large"),
        (Page::File(archive(&[(Regular, "top/other/a", "")])), "no files in contextDir \"config\""),
        (with((Regular, "top/config/../../../x", "")), "path \"top/config/../../../x\" leaves"),
        (with((Regular, "/top/config/x", "")), "path \"/top/config/x\" leaves"),
        (with((Symlink, "top/config/x", "/srv")), "link \"top/config/x\" leaves"),
        (with((Symlink, "top/config/x", "../README")), "link \"top/config/x\" leaves"),
        (with((Symlink, "top/x", "../../y")), "link \"top/x\" leaves"),
        (with((Link, "top/config/x", "../y")), "link \"top/config/x\" leaves"),
        (with((Regular, "top/noise", &noise)), "too large: the packed"),
        (Page::Stream(archive(&[FILE, (Regular, "top/noise", &noise)])), "too large: the packed"),
        (with((Regular, "top/other", &huge)), "too large: the unpacked archive"),
        (with((Regular, "top/config/b", &large)), "too large: the unpacked contextDir"),
        (Page::File(archive(&[(Regular, "top/config/b", &text(6000)), (Symlink, "top/config/c", "b")])), "too large"),
        (Page::File(archive(&[FILE; 13])), "too many files: the unpacked contextDir"),
        (Page::File(archive(&[(Regular, "top/a", ""); 21])), "too many files: the unpacked archive"),
    ];
    let fixture = Fixture::new(SMALL);
    for (page, cause) in cases {
        assert!(!fixture.refuses(page, cause).await.is_transient(), "{cause}");
    }
}

#[tokio::test]
async fn a_failing_or_slow_server_is_worth_another_try() {
    let moment = Duration::from_millis(300);
    let sound = || archive(&[FILE]);
    let cases = [
        (LIMITS, Page::Status(503), "503"),
        (LIMITS, Page::Cut(sound()), ""),
        (Limits { idle_timeout: moment, ..LIMITS }, Page::Silence, "too slow"),
        (Limits { idle_timeout: moment, ..LIMITS }, Page::Trickle(sound()), "too slow"),
        (Limits { total_timeout: moment, ..LIMITS }, Page::Trickle(sound()), "time limit"),
    ];
    for (limits, page, cause) in cases {
        assert!(Fixture::new(limits).refuses(page, cause).await.is_transient(), "{cause}");
    }
}

#[tokio::test]
async fn every_redirect_must_be_allowed() {
    let fixture = Fixture::new(LIMITS);
    let elsewhere = Site::start().unwrap();
    let outside = elsewhere.put("/ok/b.tgz", Page::File(archive(&[FILE])));
    let error = fixture.refuses(Page::Redirect(outside + "?token=secret"), "--allow-manifests-from").await;
    assert!(!error.to_string().contains("secret"));
    fixture.refuses(Page::Redirect("../other".into()), "--allow-manifests-from").await;
    fixture.refuses(Page::Redirect("file:///srv/a".into()), "not to an http").await;
    fixture.refuses(Page::Redirect("a.tgz".into()), "too many").await;
    assert_eq!((elsewhere.requests_for("/ok/b.tgz"), fixture.site.requests_for("/other")), (0, 0));

    fixture.site.put("/ok/b.tgz", Page::File(archive(&[FILE])));
    assert_eq!(files(&fixture.download(Page::Redirect("b.tgz".into())).await.unwrap())["a"], "A");
}

#[test]
fn the_allow_list_compares_origins_and_whole_segments() {
    let allowed = Allowed::Only(vec!["https://Git.example:443/org/".parse().unwrap()]);
    let allows = |url: &str| allowed.check(&url.parse().unwrap()).is_ok();
    for url in ["https://git.example/org", "https://GIT.example/%6Frg/a?b", "https://git.example/x/../org/a%2Fb"] {
        assert!(allows(url), "{url}");
    }
    for origin in
        ["http://git.example", "https://git.example:8443", "https://git.example.test", "https://git.example@a.test"]
    {
        assert!(!allows(&format!("{origin}/org/a")), "{origin}");
    }
    for path in ["", "org-2/a", "org%2Fa", "org/../a", "org/%2e%2E/a", "org/..%2fa", "org/..;/a", "org\\..\\a", "?/org"]
    {
        assert!(!allows(&format!("https://git.example/{path}")), "{path}");
    }
    for flag in ["", "git.example", "file:///srv", "https://*.example", "https://me@git.example", "https://a.test?b"] {
        assert!(flag.parse::<UrlPrefix>().is_err(), "{flag}");
    }
    assert!(matches!(Location::new("https://a.test", "a/../.."), Err(Error::Escapes("contextDir", _))));
    assert_eq!(Location::new("file:///srv/a.tgz", "a"), Err(Error::NotAUrl));
}

#[tokio::test]
async fn the_cache_keeps_what_is_used_or_recent_or_not_ours() {
    let fixture = Fixture::new(LIMITS);
    let revision = |text| fixture.download(Page::File(archive(&[(Regular, "top/config/a", text)])));
    let old = revision("1").await.unwrap();
    let new = revision("2").await.unwrap();
    assert_eq!(fixture.cache.latest(&fixture.source()).as_ref(), Some(&new));
    assert_eq!(revision("1").await.unwrap(), old);
    assert_eq!(fixture.cache.latest(&fixture.source()).as_ref(), Some(&old));

    let [render, foreign] = [&digest::of(""), "mine"].map(|name| fixture.root.path().join(format!("{name}.render")));
    [&render, &foreign].iter().for_each(|file| fs::write(file, "").unwrap());
    let left_after = |days: u64| {
        fixture.cache.sweep(&HashSet::from([new.clone()]), SystemTime::now() + Duration::from_secs(days * 24 * 3600));
        [&old, &render, &new, &foreign].map(|path| path.exists())
    };
    assert_eq!(left_after(6), [true; 4]);
    assert_eq!(left_after(8), [false, false, true, true]);
}

#[test]
fn a_bad_lock_is_refused_with_its_cause() {
    let commit = "a".repeat(40);
    let source = |folder| format!("- {{folder: {folder}, repository: org/a, commit: {commit}, path: config}}\n");
    let sound =
        format!("archive: https://a.test/{{repository}}/{{commit}}\nsources:\n{}{}", source("one"), source("two"));
    assert_eq!(lock::parse(&sound).unwrap().len(), 2);
    for (from, to, cause) in [
        ("commit: ", "commit: v", "not a full commit"),
        ("folder: two", "folder: ../two", "not below"),
        ("folder: two", "folder: one/two", "overlaps"),
        ("path: config", "path: ..", "leaves"),
        ("https:", "ftp:", "not an http"),
        ("repository: ", "repo: ", "unknown field"),
        (&sound, "", "no sources"),
    ] {
        let error = format!("{:#}", lock::parse(&sound.replace(from, to)).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

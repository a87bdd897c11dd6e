//! `manifests fetch` and `manifests render`.

use std::{
    collections::HashSet,
    fs,
    io::{self, ErrorKind, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
    slice,
};

use anyhow::{Context, bail, ensure};
use clap::Subcommand;
use dsc_operator_manifests::{
    Renderer,
    download::{
        Allowed, Downloader, LIMITS,
        lock::{self, Pin, RECEIPT},
    },
};
use futures::{StreamExt, stream::FuturesUnordered};
use tempfile::TempDir;
use tokio::signal::unix::{SignalKind, signal};

use super::{options::ManifestOptions, output::print};
use crate::{
    platform::LOCK,
    registry,
    terminal::{printable, report, report_line},
};

const NO_FOLDER: &str = "name the manifests folder with --manifests-path or DEFAULT_MANIFESTS_PATH";

#[derive(Subcommand)]
pub enum Command {
    /// Download each component's manifests, at the commit that the lock file pins
    ///
    /// The folder is replaced once every download has succeeded, and only if it is empty or was made by this command.
    #[command(after_help = "Examples:
  dsc-operator manifests fetch --manifests-path manifests
  DEFAULT_MANIFESTS_PATH=/opt/manifests dsc-operator manifests fetch --lock mirror.lock.yaml")]
    Fetch {
        /// The folder to make or replace
        #[arg(long, env = "DEFAULT_MANIFESTS_PATH", value_name = "FOLDER")]
        manifests_path: PathBuf,
        /// A lock file to use in place of the built-in one
        #[arg(long, value_name = "FILE")]
        lock: Option<PathBuf>,
    },
    /// Render the manifests folder into the cache, so that the operator needs neither kustomize nor Helm
    #[command(after_help = "Examples:
  dsc-operator manifests render --manifests-path manifests
  DEFAULT_MANIFESTS_PATH=/opt/manifests dsc-operator manifests render --cache-dir /opt/cache")]
    Render(ManifestOptions),
}

impl Command {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let work = async {
            match self {
                Self::Fetch { manifests_path, lock } => fetch(&manifests_path, lock.as_deref()).await,
                Self::Render(options) => render(&options).await,
            }
        };
        // Dropping the work removes its scratch folders.
        tokio::select! {
            result = work => result.map(|()| ExitCode::SUCCESS),
            _ = terminate.recv() => bail!("terminated; the manifests folder is as it was"),
            _ = interrupt.recv() => bail!("interrupted; the manifests folder is as it was"),
        }
    }
}

async fn render(options: &ManifestOptions) -> anyhow::Result<()> {
    let root = options.folder().context(NO_FOLDER)?;
    let renderer = &Renderer::new(options.cache_dir());
    let store = options.store(Vec::new());
    let mut trees = Vec::new();
    for (_, component) in registry::definitions_of_both() {
        trees.push((component.folder.to_owned(), component.trees));
        trees.extend(component.other_folders.iter().map(|(name, tree)| (name.to_string(), slice::from_ref(*tree))));
        for all in component.releases.iter() {
            for folder in store.versions(all.parent).iter().map(|version| all.folder(version)) {
                trees.extend([&all.trees].into_iter().chain(all.add_ons).map(|part| (folder.clone(), *part)));
            }
        }
    }
    let mut renders = FuturesUnordered::new();
    let mut seen = HashSet::new();
    for (folder, trees) in trees {
        for key in
            trees.iter().filter_map(|tree| store.shipped_key(&folder, tree)).filter(|key| seen.insert(key.clone()))
        {
            renders.push(async move { (renderer.render(&key).await, key.folder.join(key.overlay)) });
        }
    }
    let total = renders.len();
    let mut failed = Vec::new();
    ensure!(total > 0, "{} has no component's manifests: run `dsc-operator manifests fetch`", root.display());
    while let Some((result, path)) = renders.next().await {
        let tree = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
        match result {
            Ok(_) => print(&format!("rendered {tree}\n"))?,
            Err(error) => {
                report_line(&format!("{tree}: {error}"));
                failed.push(tree);
            }
        }
    }
    failed.sort();
    ensure!(failed.is_empty(), "{} of {total} trees failed: {}", failed.len(), failed.join(", "));
    Ok(())
}

async fn fetch(folder: &Path, lock_file: Option<&Path>) -> anyhow::Result<()> {
    let unusable = || format!("cannot use the lock file {}", lock_file.unwrap_or(Path::new("built in")).display());
    let lock = lock_file.map_or(Ok(LOCK.into()), fs::read_to_string).with_context(unusable)?;
    let pins = lock::parse(&lock).with_context(unusable)?;
    // If the path is a symbolic link, the folder that it points to is replaced, and the link stays.
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).context(NO_FOLDER)?;
    ensure_ours(&folder)?;

    let parent = folder.parent().unwrap_or(&folder);
    let staging = fs::create_dir_all(parent)
        .and_then(|()| TempDir::with_prefix_in(".manifests-", parent))
        .with_context(|| format!("cannot write to {}", parent.display()))?;
    let new = staging.path().join("new");
    for (index, pin) in pins.iter().enumerate() {
        let label = format!("[{}/{}] {}", index + 1, pins.len(), pin.folder.display());
        let failed = || format!("{} is as it was: cannot fetch {}", folder.display(), pin.source);
        let scratch = download(pin, staging.path(), label).await.with_context(failed)?;
        let place = new.join(&pin.folder);
        fs::create_dir_all(&place).and_then(|()| fs::rename(scratch, &place)).with_context(failed)?;
    }
    fs::write(new.join(RECEIPT), lock)?;
    ensure_ours(&folder)?;
    replace(&folder, &new, staging).with_context(|| format!("cannot replace {}", folder.display()))?;
    Ok(print(&format!("fetched {} sources into {}\n", pins.len(), printable(&folder.to_string_lossy())))?)
}

async fn download(pin: &Pin, staging: &Path, label: String) -> anyhow::Result<TempDir> {
    let is_terminal = io::stderr().is_terminal();
    report_line(&format!("{label} from {}", pin.source));
    let mut shown = String::new();
    let progress = move |received: u64| {
        let size = format!("\r{:8.1} MB", received as f64 / 1e6);
        if is_terminal && size != shown {
            report(&size);
            shown = size;
        }
    };
    let downloader = Downloader { allowed: Allowed::Anywhere, limits: LIMITS };
    let result = downloader.download(&pin.source, TempDir::new_in(staging)?, progress).await;
    report(if is_terminal { "\r\x1b[K" } else { "" });
    Ok(result?)
}

/// Fails if `folder` holds anything that an earlier fetch did not put there.
fn ensure_ours(folder: &Path) -> anyhow::Result<()> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let pins =
        fs::read_to_string(folder.join(RECEIPT)).ok().and_then(|text| lock::parse(&text).ok()).unwrap_or_default();
    for entry in entries {
        let name = entry?.file_name();
        ensure!(
            name == RECEIPT || pins.iter().any(|pin| pin.folder.starts_with(&name)),
            "{} holds {name:?}, which this command did not put there: move that away, or name another folder",
            folder.display()
        );
    }
    Ok(())
}

fn replace(folder: &Path, new: &Path, staging: TempDir) -> anyhow::Result<()> {
    let old = staging.path().join("old");
    if folder.exists() {
        fs::rename(folder, &old)?;
    }
    let moved = fs::rename(new, folder);
    if moved.is_err() && old.exists() && fs::rename(&old, folder).is_err() {
        return moved.with_context(|| format!("the earlier folder is now {}", staging.keep().join("old").display()));
    }
    Ok(moved?)
}

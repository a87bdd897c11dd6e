//! The rendered manifests. Rendering runs in the background, and what is shipped is rendered before it is needed.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use dsc_operator_api::{Reason, components::ManifestsArchive};
use dsc_operator_engine::{Condition, cache::View};
use parking_lot::Mutex;
use tokio::{sync::oneshot, time::Instant};
use walkdir::{DirEntry, WalkDir};

use crate::{
    dev_flags,
    download::{self, Allowed, DownloadCache, Downloader, LIMITS, Location, UrlPrefix, lock::Tags},
    render::{RenderError, Renderer},
    rendered::Rendered,
    task::{Retry, Task},
    tree::{RenderKey, Tree},
    version::Version,
};

/// How long a reconcile waits for the first render of a shipped tree before it reports `Rendering`.
const SHIPPED_WAIT_TIMEOUT: Duration = Duration::from_secs(300);
/// How long a reconcile waits for a download, and then for its render, before it reports that they are under way.
const DOWNLOAD_WAIT_TIMEOUT: Duration = Duration::from_secs(2);
/// Longer than the resync period, so a download that was not read between two sweeps belongs to no resource.
const SWEEP_PERIOD: Duration = Duration::from_secs(15 * 60);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(10);
/// A download or a render that was refused is unlikely to change, and costly to try again.
const REFUSED_RETRY_DELAY: Duration = Duration::from_secs(5 * 60);

type Render = Task<Arc<Rendered>, RenderError>;
/// A component's name, and the position of one of its trees.
type Slot = (&'static str, usize);

pub struct Store {
    renderer: Arc<Renderer>,
    downloads: DownloadCache,
    /// The folders of shipped manifests and their subfolders, by their paths below the root.
    folders: BTreeMap<String, PathBuf>,
    /// What the lock file pins.
    pub tags: Tags,
    shipped: Mutex<HashMap<RenderKey, Render>>,
    replacements: Mutex<HashMap<Slot, Replacement>>,
}

/// A component's manifests.
pub struct Trees {
    pub rendered: Vec<Arc<Rendered>>,
    pub warnings: Vec<Condition>,
}

/// A download in the place of a shipped tree.
struct Replacement {
    download: Arc<Mutex<Download>>,
    render: Option<(RenderKey, Render)>,
    last_read: Instant,
}

struct Download {
    location: Location,
    task: Task<PathBuf, download::Error>,
    /// An earlier copy, which serves until the server answers.
    cached: Option<PathBuf>,
}

impl Store {
    /// `root` has a folder for each component that is shipped. `devFlags` may download only from `allowed`.
    pub fn new(root: Option<&Path>, cache_dir: PathBuf, allowed: Vec<UrlPrefix>, tags: Tags) -> Arc<Self> {
        let folders = root.into_iter().flat_map(|root| {
            let entries = WalkDir::new(root).min_depth(1).max_depth(2).follow_links(true).into_iter().flatten();
            let paths = entries.filter(|entry| entry.file_type().is_dir()).map(DirEntry::into_path);
            paths.filter_map(move |path| Some((path.strip_prefix(root).ok()?.to_str()?.to_owned(), path)))
        });
        let downloader = Downloader { allowed: Allowed::Only(allowed), limits: LIMITS };
        Arc::new(Self {
            renderer: Renderer::new(cache_dir.clone()).into(),
            downloads: DownloadCache { cache_dir, downloader },
            folders: folders.collect(),
            tags,
            shipped: Mutex::default(),
            replacements: Mutex::default(),
        })
    }

    /// Fails for a URL that a spec may not have anyone download.
    pub fn allows(&self, url: &str) -> Result<(), download::Error> {
        self.downloads.downloader.allowed.check_text(url)
    }

    /// Whether the component had a folder when the operator started.
    pub fn ships(&self, name: &str) -> bool {
        self.folders.contains_key(name)
    }

    /// The subfolders of `name` that are named after a release, the oldest first.
    pub fn versions(&self, name: &str) -> Vec<Version> {
        let below = self.folders.keys().filter_map(|path| path.strip_prefix(name)?.strip_prefix('/'));
        let mut versions: Vec<_> = below.filter_map(Version::parse).collect();
        versions.sort();
        versions
    }

    /// `None` if there is no folder `name`.
    pub fn shipped_key(&self, name: &str, tree: &Tree) -> Option<RenderKey> {
        let tag = tree.chart.and_then(|chart| self.tags.get(chart.versioned_by?)).cloned();
        Some(RenderKey { tag, ..tree.render_key(&self.folders.get(name)?.join(tree.folder)) })
    }

    /// Starts to render those of the components that are shipped. The future waits for them, and logs the failures.
    pub fn prewarm<I>(&self, components: I) -> impl Future<Output = ()> + use<I>
    where
        I: IntoIterator<Item = (String, &'static [Tree])>,
    {
        let mut failures = Vec::new();
        for (name, trees) in components {
            for key in trees.iter().filter_map(|tree| self.shipped_key(&name, tree)) {
                let render = self.render(&key);
                let (report, failure) = oneshot::channel();
                failures.push((key.folder.clone(), failure));
                let work = async move { render.await.inspect_err(|error| drop(report.send(error.clone()))) };
                self.shipped.lock().entry(key).or_default().start_if_due(work);
            }
        }
        async move {
            for (folder, failure) in failures {
                if let Ok(error) = failure.await {
                    tracing::warn!(folder = %folder.display(), %error, "cannot render");
                }
            }
        }
    }

    /// Each of the component's `trees`: from the first of `archives` that replaces it, or else as shipped. Downloads
    /// that the component no longer needs are let go.
    pub fn trees(
        &self,
        view: &View,
        name: &'static str,
        trees: &[Tree],
        archives: &[ManifestsArchive],
    ) -> Result<Trees, Condition> {
        self.replacements.lock().retain(|&(owner, position), _| owner != name || position < trees.len());
        let mut warnings = Vec::new();
        let read = |(position, tree): (usize, &Tree)| match dev_flags::entry_for(tree, archives) {
            Some(archive) => self.downloaded(view, (name, position), tree, archive, &mut warnings),
            None => {
                self.replacements.lock().remove(&(name, position));
                self.shipped(view, name, tree)
            }
        };
        // All are read before any may fail, so that their downloads run together.
        let rendered: Vec<_> = trees.iter().enumerate().map(read).collect();
        Ok(Trees { rendered: rendered.into_iter().collect::<Result<_, _>>()?, warnings })
    }

    /// One tree of the folder `name`.
    pub fn shipped(&self, view: &View, name: &str, tree: &Tree) -> Result<Arc<Rendered>, Condition> {
        let Some(key) = self.shipped_key(name, tree) else {
            let message = format!(
                "there are no manifests: DEFAULT_MANIFESTS_PATH has no folder {name}, which `dsc-operator manifests fetch` gets"
            );
            return Err(Condition::stalled(Reason::NoManifests, message));
        };
        self.rendered(view, self.shipped.lock().entry(key.clone()).or_default(), &key, SHIPPED_WAIT_TIMEOUT)
    }

    fn downloaded(
        &self,
        view: &View,
        slot: Slot,
        tree: &Tree,
        archive: &ManifestsArchive,
        warnings: &mut Vec<Condition>,
    ) -> Result<Arc<Rendered>, Condition> {
        let mut replacements = self.replacements.lock();
        let earlier = replacements.remove(&slot);
        let location = Location::new(&archive.uri, &archive.context_dir)
            .and_then(|location| self.downloads.check_allowed(&location).map(|()| location))
            .map_err(|error| refused(format!("devFlags.manifests is refused: {error}")))?;
        let overlay = dev_flags::overlay(tree, archive)?;

        // Trees from one location share a download, so that they are of one revision.
        let known =
            earlier.iter().chain(replacements.values()).find(|other| other.download.lock().location == location);
        let download = known.map(|other| other.download.clone()).unwrap_or_else(|| {
            let cached = self.downloads.latest(&location);
            Arc::new(Download { location: location.clone(), task: Task::default(), cached }.into())
        });
        let render = earlier.and_then(|earlier| earlier.render);
        let replacement = Replacement { download, render, last_read: Instant::now() };
        let replacement = replacements.entry(slot).insert_entry(replacement).into_mut();

        let folder = self.folder(view, &mut replacement.download.lock(), warnings)?;
        let key = RenderKey { overlay, is_downloaded: true, ..tree.render_key(&folder) };
        replacement.render.take_if(|(rendered, _)| *rendered != key);
        let (key, task) = replacement.render.get_or_insert_with(|| (key, Task::default()));
        self.rendered(view, task, key, DOWNLOAD_WAIT_TIMEOUT).map_err(|condition| {
            let message = condition.message.replace(&*folder.to_string_lossy(), &archive.context_dir);
            Condition { message: format!("devFlags.manifests from {location}: {message}"), ..condition }
        })
    }

    fn folder(
        &self,
        view: &View,
        download: &mut Download,
        warnings: &mut Vec<Condition>,
    ) -> Result<PathBuf, Condition> {
        let Download { location, task, cached } = download;
        // Someone may have emptied the cache.
        cached.take_if(|folder| !folder.is_dir());
        if task.value().is_some_and(|folder| !folder.is_dir()) {
            *task = Task::default();
        }
        let downloads = self.downloads.clone();
        let wanted = location.clone();
        match task.read(view, async move { downloads.download(&wanted).await }) {
            Some(Ok(folder)) => Ok(folder),
            Some(Err(error)) if error.is_transient() => {
                let message = format!("cannot download {location}: {error} (retrying)");
                let folder = cached.clone().ok_or_else(|| Condition::waiting(Reason::DownloadFailed, &message))?;
                let message = format!("{message}; an earlier download is in use");
                warnings.push(Condition::warning(dev_flags::CONDITION, Reason::DownloadFailed, message));
                Ok(folder)
            }
            Some(Err(error)) => Err(refused(format!("the download of {location} is refused: {error}"))),
            None => {
                view.incomplete_until(task.created + DOWNLOAD_WAIT_TIMEOUT);
                let message = format!("{location} is being downloaded");
                cached.clone().ok_or_else(|| Condition::waiting(Reason::Downloading, message))
            }
        }
    }

    fn rendered(
        &self,
        view: &View,
        task: &mut Render,
        key: &RenderKey,
        wait_timeout: Duration,
    ) -> Result<Arc<Rendered>, Condition> {
        match task.read(view, self.render(key)) {
            Some(Ok(rendered)) => Ok(rendered),
            Some(Err(error)) if error.is_permanent() => {
                Err(Condition::stalled(Reason::BadManifests, error.to_string()))
            }
            Some(Err(error)) => Err(Condition::waiting(Reason::Error, error.to_string())),
            None => {
                view.incomplete_until(task.created + wait_timeout);
                Err(Condition::waiting(Reason::Rendering, "the manifests are being rendered"))
            }
        }
    }

    fn render(&self, key: &RenderKey) -> impl Future<Output = Result<Arc<Rendered>, RenderError>> + use<> {
        let renderer = self.renderer.clone();
        let key = key.clone();
        async move { renderer.render(&key).await.map(Arc::new) }
    }

    /// Drops what nobody uses, from memory and in time from the cache folder. Never ends.
    pub async fn sweep_periodically(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SWEEP_PERIOD).await;
            self.replacements.lock().retain(|_, replacement| replacement.last_read.elapsed() < SWEEP_PERIOD);
            let downloads = self.downloads.clone();
            let in_use = self.files_in_use();
            tokio::task::spawn_blocking(move || downloads.sweep(&in_use, SystemTime::now())).await.ok();
        }
    }

    fn files_in_use(&self) -> HashSet<PathBuf> {
        let file = |task: &Render| task.value()?.cache_file.clone();
        let mut files: HashSet<_> = self.shipped.lock().values().filter_map(file).collect();
        for (key, task) in self.replacements.lock().values().filter_map(|replacement| replacement.render.as_ref()) {
            files.extend(file(task).into_iter().chain([key.folder.clone()]));
        }
        files
    }
}

fn refused(message: String) -> Condition {
    Condition::stalled(Reason::DownloadRefused, message)
}

/// Nothing reports that a folder was mended or that a program was installed, so every failed render is tried again.
impl Retry for RenderError {
    fn retry_after(&self, _: u32) -> Duration {
        match self {
            Self::Timeout(..) | Self::OutputLimit(..) | Self::Unconfined(_) => REFUSED_RETRY_DELAY,
            _ => MAX_RETRY_DELAY,
        }
    }
}

impl Retry for download::Error {
    fn retry_after(&self, earlier_failures: u32) -> Duration {
        match self.is_transient() {
            true => Duration::from_secs(1 << earlier_failures.min(4)).min(MAX_RETRY_DELAY),
            false => REFUSED_RETRY_DELAY,
        }
    }
}

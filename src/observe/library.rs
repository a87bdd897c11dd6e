//! The rendered manifests. Rendering runs in the background, and what is shipped is rendered before it is needed.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use dsc_operator_api::components::ManifestsArchive;
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::{sync::oneshot, time::Instant};

use super::{
    View,
    job::{Job, Setback},
};
use crate::{
    catalog::{COMPONENTS, Component, Tree},
    download::{self, Source, shelf::Shelf},
    manifests::{Recipe, RenderError, Rendered, Renderer},
    plan::{Finding, Level, dev_flags},
};

/// How long a pass waits for a first render of what is shipped before it says so.
const PATIENCE_WITH_SHIPPED: Duration = Duration::from_secs(300);
/// The same for a download and for its render.
const PATIENCE_WITH_DOWNLOADS: Duration = Duration::from_secs(2);
/// Every resource has a pass more often than this, so downloads that were not read for so long have lost theirs.
const ABANDONED_AFTER: Duration = Duration::from_secs(15 * 60);
/// What was refused is unlikely to change, and costly to try.
const RETRY_REFUSED_AFTER: Duration = Duration::from_secs(5 * 60);

type Render = Job<Arc<Rendered>, RenderError>;

pub struct Library {
    renderer: Arc<Renderer>,
    shelf: Shelf,
    /// The shipped folder of each component that has one.
    folders: HashMap<&'static str, PathBuf>,
    shipped: Mutex<HashMap<Recipe, Render>>,
    /// By component, and then by the tree's position.
    replacements: Mutex<HashMap<(&'static str, usize), Replacement>>,
}

/// A component's manifests.
pub struct Trees {
    pub rendered: Vec<Arc<Rendered>>,
    pub warnings: Vec<Finding>,
}

/// A download in the place of a shipped tree.
struct Replacement {
    download: Arc<Mutex<Download>>,
    render: Option<(Recipe, Render)>,
    last_read: Instant,
}

struct Download {
    source: Source,
    job: Job<PathBuf, download::Error>,
    /// An earlier copy, which serves until the server answers.
    kept: Option<PathBuf>,
}

impl Library {
    pub fn new(renderer: Renderer, shelf: Shelf, root: Option<&Path>) -> Arc<Self> {
        let folders =
            COMPONENTS.iter().filter_map(|it| Some((it.key, root?.join(it.key))).filter(|(_, path)| path.is_dir()));
        let (shipped, replacements) = Default::default();
        Arc::new(Self { renderer: renderer.into(), shelf, folders: folders.collect(), shipped, replacements })
    }

    pub fn ships(&self, component: &Component) -> bool {
        self.folders.contains_key(component.key)
    }

    fn recipe(&self, component: &Component, tree: &Tree) -> Option<Recipe> {
        Some(tree.recipe(&self.folders.get(component.key)?.join(tree.folder)))
    }

    /// Renders all that is shipped. The renders start at once, and the future ends with the last of them.
    pub fn warm(&self) -> impl Future<Output = Vec<(Recipe, Result<(), RenderError>)>> + use<> {
        let recipes = COMPONENTS.iter().flat_map(|it| it.trees.iter().filter_map(|tree| self.recipe(it, tree)));
        let ends = join_all(recipes.map(|recipe| {
            let (render, (tell, end)) = (self.render(&recipe), oneshot::channel());
            self.shipped.lock().entry(recipe.clone()).or_default().start_if_due(async move {
                let result = render.await;
                tell.send((recipe, result.clone().map(drop))).ok();
                result
            });
            end
        }));
        async move { ends.await.into_iter().flatten().collect() }
    }

    /// Each of the component's trees: from the first of `archives` that applies to it, or else as shipped.
    pub fn trees(&self, view: &View, component: &Component, archives: &[ManifestsArchive]) -> Result<Trees, Finding> {
        let mut warnings = dev_flags::unused(component, component.trees, archives);
        // All are read before any may fail, so that their downloads run together.
        let read = |(position, tree): (usize, &Tree)| match dev_flags::entry_for(tree, archives) {
            Some(archive) => self.downloaded(view, (component.key, position), tree, archive, &mut warnings),
            None => {
                self.replacements.lock().remove(&(component.key, position));
                self.shipped(view, component, tree)
            }
        };
        let rendered: Vec<_> = component.trees.iter().enumerate().map(read).collect();
        Ok(Trees { rendered: rendered.into_iter().collect::<Result<_, _>>()?, warnings })
    }

    /// For a component that runs on no tree at present. Its downloads are let go.
    pub fn no_trees(&self, component: &Component, archives: &[ManifestsArchive]) -> Trees {
        self.replacements.lock().retain(|(key, _), _| *key != component.key);
        Trees { rendered: Vec::new(), warnings: dev_flags::unused(component, &[], archives) }
    }

    fn shipped(&self, view: &View, component: &Component, tree: &Tree) -> Result<Arc<Rendered>, Finding> {
        let Some(recipe) = self.recipe(component, tree) else {
            let message = format!("there are no manifests: DEFAULT_MANIFESTS_PATH has no folder {}", component.key);
            return Err(Finding::stalled("NoManifests", message));
        };
        self.rendered(view, self.shipped.lock().entry(recipe.clone()).or_default(), &recipe, PATIENCE_WITH_SHIPPED)
    }

    fn downloaded(
        &self,
        view: &View,
        slot: (&'static str, usize),
        tree: &Tree,
        archive: &ManifestsArchive,
        warnings: &mut Vec<Finding>,
    ) -> Result<Arc<Rendered>, Finding> {
        let mut replacements = self.replacements.lock();
        let earlier = replacements.remove(&slot);
        let source = Source::new(&archive.uri, &archive.context_dir)
            .and_then(|source| self.shelf.permits(&source).map(|()| source))
            .map_err(|error| refused(format!("devFlags.manifests is refused: {error}")))?;
        let overlay = dev_flags::overlay(tree, archive)?;

        // Trees from one folder, such as the model registry's two, must be of one revision.
        let known = earlier.iter().chain(replacements.values()).find(|it| it.download.lock().source == source);
        let download = known.map(|it| it.download.clone()).unwrap_or_else(|| {
            Arc::new(Download { job: Job::default(), kept: self.shelf.kept(&source), source: source.clone() }.into())
        });
        let replacement = Replacement { download, render: earlier.and_then(|it| it.render), last_read: Instant::now() };
        let replacement = replacements.entry(slot).insert_entry(replacement).into_mut();

        let folder = self.folder(view, &mut replacement.download.lock(), warnings)?;
        let recipe = Recipe { overlay, is_downloaded: true, ..tree.recipe(&folder) };
        replacement.render.take_if(|(rendered, _)| *rendered != recipe);
        let (recipe, job) = replacement.render.get_or_insert_with(|| (recipe, Job::default()));
        self.rendered(view, job, recipe, PATIENCE_WITH_DOWNLOADS).map_err(|finding| {
            let message = finding.message.replace(&*folder.to_string_lossy(), &archive.context_dir);
            Finding { message: format!("devFlags.manifests from {source}: {message}"), ..finding }
        })
    }

    fn folder(&self, view: &View, download: &mut Download, warnings: &mut Vec<Finding>) -> Result<PathBuf, Finding> {
        // Someone may have emptied the cache.
        download.kept.take_if(|folder| !folder.is_dir());
        if download.job.value().is_some_and(|folder| !folder.is_dir()) {
            download.job = Job::default();
        }
        let Download { source, job, kept } = download;
        let (shelf, wanted) = (self.shelf.clone(), source.clone());
        match job.read(view, async move { shelf.download(&wanted).await }) {
            Some(Ok(folder)) => Ok(folder),
            Some(Err(error)) if error.is_passing() => {
                let message = format!("cannot download {source}: {error} (retrying)");
                let folder = kept.clone().ok_or_else(|| Finding::waiting("DownloadFailed", &message))?;
                let message = format!("{message}; an earlier download is in use");
                warnings.push(Finding::new(Level::Warning, dev_flags::CONDITION, "DownloadFailed", message));
                Ok(folder)
            }
            Some(Err(error)) => Err(refused(format!("the download of {source} is refused: {error}"))),
            None => {
                view.incomplete_until(job.created + PATIENCE_WITH_DOWNLOADS);
                kept.clone().ok_or_else(|| Finding::waiting("Downloading", format!("{source} is being downloaded")))
            }
        }
    }

    fn rendered(
        &self,
        view: &View,
        job: &mut Render,
        recipe: &Recipe,
        patience: Duration,
    ) -> Result<Arc<Rendered>, Finding> {
        match job.read(view, self.render(recipe)) {
            Some(Ok(rendered)) => Ok(rendered),
            Some(Err(error)) if error.is_permanent() => Err(Finding::stalled("BadManifests", error.to_string())),
            Some(Err(error)) => Err(Finding::waiting("Error", error.to_string())),
            None => {
                view.incomplete_until(job.created + patience);
                Err(Finding::waiting("Rendering", "the manifests are being rendered"))
            }
        }
    }

    fn render(&self, recipe: &Recipe) -> impl Future<Output = Result<Arc<Rendered>, RenderError>> + use<> {
        let (renderer, recipe) = (self.renderer.clone(), recipe.clone());
        async move { renderer.render(&recipe).await.map(Arc::new) }
    }

    /// Drops what nobody uses, from memory and in time from the cache folder. Never ends.
    pub async fn keep_tidy(self: Arc<Self>) {
        loop {
            tokio::time::sleep(ABANDONED_AFTER).await;
            self.replacements.lock().retain(|_, it| it.last_read.elapsed() < ABANDONED_AFTER);
            let (shelf, in_use) = (self.shelf.clone(), self.files_in_use());
            tokio::task::spawn_blocking(move || shelf.sweep(&in_use, SystemTime::now())).await.ok();
        }
    }

    fn files_in_use(&self) -> HashSet<PathBuf> {
        let file = |job: &Render| job.value()?.cache_file().map(PathBuf::from);
        let mut files: HashSet<_> = self.shipped.lock().values().filter_map(file).collect();
        for (recipe, job) in self.replacements.lock().values().filter_map(|it| it.render.as_ref()) {
            files.extend(file(job).into_iter().chain([recipe.folder.clone()]));
        }
        files
    }
}

fn refused(message: String) -> Finding {
    Finding::stalled("DownloadRefused", message)
}

/// Nothing reports that a folder was mended or that kustomize was installed, so every failed render is tried again.
impl Setback for RenderError {
    fn retry_after(&self, _: u32) -> Duration {
        match self {
            Self::TimeLimit(_) | Self::OutputLimit(_) | Self::Unconfined(_) => RETRY_REFUSED_AFTER,
            _ => Duration::from_secs(15),
        }
    }
}

impl Setback for download::Error {
    fn retry_after(&self, earlier_failures: u32) -> Duration {
        if self.is_passing() { Duration::from_secs(1 << earlier_failures.min(5)) } else { RETRY_REFUSED_AFTER }
    }
}

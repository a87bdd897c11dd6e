//! From a recipe to its render: out of the cache, or else through kustomize and into the cache.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{ErrorKind, Seek},
    num::NonZero,
    panic::resume_unwind,
    path::{Path, PathBuf},
    thread::available_parallelism,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    sync::{Mutex, Semaphore},
    task::{JoinError, spawn_blocking},
};

use super::{
    Recipe, Rendered, cache, confine,
    fill::Placeholder,
    kustomize::{Kustomize, read_output},
    tree,
};

const TIME_LIMIT: Duration = Duration::from_secs(180);
const OUTPUT_LIMIT: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    #[error("kustomize is not on PATH, and these manifests are not in the render cache; install kustomize 5")]
    NoKustomize,
    #[error("cannot run kustomize: {0}")]
    CannotRun(String),
    #[error("kustomize failed: {0}")]
    Kustomize(String),
    #[error("kustomize was stopped at its time limit of {0:?}")]
    TimeLimit(Duration),
    #[error("the render is too large: kustomize's output is over the limit of {} MiB", .0 >> 20)]
    OutputLimit(u64),
    #[error("refused to render {0}")]
    Unconfined(String),
    #[error("cannot read the manifests at {0}")]
    Tree(String),
    #[error("cannot write to the render cache at {0}; give --cache-dir a writable folder")]
    Cache(String),
}

impl RenderError {
    /// Whether the manifests themselves are at fault, so that only other manifests can help.
    pub fn is_permanent(&self) -> bool {
        matches!(self, Self::Kustomize(_) | Self::Tree(_) | Self::OutputLimit(_) | Self::Unconfined(_))
    }

    pub(super) fn tree(path: &Path, cause: impl Display) -> Self {
        Self::Tree(format!("{}: {cause}", path.display()))
    }

    pub(super) fn cache(path: &Path, cause: impl Display) -> Self {
        Self::Cache(format!("{}: {cause}", path.display()))
    }
}

#[derive(Debug)]
pub struct Renderer {
    cache_dir: PathBuf,
    pub(super) kustomize: Kustomize,
    cores: Semaphore,
    disk: Mutex<()>,
}

impl Renderer {
    pub fn new(cache_dir: PathBuf) -> Self {
        Self {
            cache_dir,
            kustomize: Kustomize { program: "kustomize".into(), time_limit: TIME_LIMIT, output_limit: OUTPUT_LIMIT },
            cores: Semaphore::new(available_parallelism().map_or(1, NonZero::get)),
            disk: Mutex::new(()),
        }
    }

    /// Dropping the future stops kustomize and removes what it worked on.
    pub async fn render(&self, recipe: &Recipe) -> Result<Rendered, RenderError> {
        let job = Job { recipe: recipe.clone(), cache_dir: self.cache_dir.clone() };
        let (job, cached) = self.on_disk(move || job.cached().map(|cached| (job, cached))).await?;
        if let Some(rendered) = cached {
            return Ok(rendered);
        }

        let _core = self.cores.acquire().await;
        let (job, scratch) = self.on_disk(move || job.scratch().map(|scratch| (job, scratch))).await?;
        let explain = job.explainer(&scratch);
        self.build(job, scratch).await.map_err(explain)
    }

    async fn build(&self, job: Job, scratch: TempDir) -> Result<Rendered, RenderError> {
        let is_downloaded = job.recipe.is_downloaded;
        let (workspace, output) = self.on_disk(move || job.prepare(scratch)).await?;
        self.kustomize.build(&workspace.overlay, output, is_downloaded).await?;
        self.on_disk(move || workspace.store()).await
    }

    /// One step at a time: each further thread would keep a stack and a heap, and could hold a large CRD.
    async fn on_disk<T: Send + 'static>(
        &self,
        step: impl FnOnce() -> Result<T, RenderError> + Send + 'static,
    ) -> Result<T, RenderError> {
        let _turn = self.disk.lock().await;
        match spawn_blocking(step).await.map_err(JoinError::try_into_panic) {
            Ok(result) => result,
            Err(Ok(panic)) => resume_unwind(panic),
            Err(Err(cancelled)) => Err(RenderError::CannotRun(cancelled.to_string())),
        }
    }
}

/// The steps that wait for the disk.
struct Job {
    recipe: Recipe,
    cache_dir: PathBuf,
}

impl Job {
    const COPY: &str = "tree";

    fn cache_file(&self, folder: &Path) -> Result<PathBuf, RenderError> {
        Ok(self.cache_dir.join(tree::key(folder, &self.recipe)?).with_extension("render"))
    }

    fn cached(&self) -> Result<Option<Rendered>, RenderError> {
        let path = self.cache_file(&self.recipe.folder)?;
        let loaded = cache::load(&path).inspect_err(|error| {
            if error.kind() != ErrorKind::NotFound {
                tracing::warn!(path = %path.display(), %error, "rendering again");
            }
        });
        Ok(loaded.ok())
    }

    /// In the cache's folder, which may be the only writable one. Its path is canonical, as kustomize prints it.
    fn scratch(&self) -> Result<TempDir, RenderError> {
        fs::create_dir_all(&self.cache_dir)
            .and_then(|()| TempDir::new_in(self.cache_dir.canonicalize()?))
            .map_err(|error| RenderError::cache(&self.cache_dir, error.kind()))
    }

    /// Puts the user's own paths into an error. The scratch folder's name would change the status on every try.
    fn explainer(&self, scratch: &TempDir) -> impl FnOnce(RenderError) -> RenderError + use<> {
        let [copy, folder, scratch, cache_dir] =
            [&scratch.path().join(Self::COPY), &self.recipe.folder, scratch.path(), &self.cache_dir]
                .map(|path: &Path| path.display().to_string());
        move |error| match error {
            RenderError::Kustomize(text) => RenderError::Kustomize(text.replace(&copy, &folder)),
            RenderError::Tree(text) => RenderError::Tree(text.replace(&copy, &folder)),
            RenderError::Cache(text) => RenderError::Cache(text.replace(&copy, &scratch).replace(&scratch, &cache_dir)),
            other => other,
        }
    }

    /// Also returns the file for kustomize's output.
    fn prepare(&self, scratch: TempDir) -> Result<(Workspace, File), RenderError> {
        let copy = scratch.path().join(Self::COPY);
        tree::copy(&self.recipe.folder, &copy)?;
        let unwritable = |error| RenderError::cache(&self.cache_dir, error);
        let output = tempfile::tempfile_in(&scratch).map_err(unwritable)?;
        let workspace = Workspace {
            // Named after the copy, in case the folder changed in between.
            cache_file: self.cache_file(&copy)?,
            overlay: tree::overlay(&copy, &self.recipe.overlay)?,
            releases: tree::releases(&copy)?,
            placeholders: tree::plant(&copy, &self.recipe.parameters)?,
            output: output.try_clone().map_err(unwritable)?,
            scratch,
        };
        if self.recipe.is_downloaded {
            confine::check(&copy, &workspace.overlay)?;
        }
        Ok((workspace, output))
    }
}

/// A copy of the tree that is ready for kustomize.
struct Workspace {
    scratch: TempDir,
    overlay: PathBuf,
    placeholders: Vec<Placeholder>,
    releases: Vec<Value>,
    output: File,
    cache_file: PathBuf,
}

impl Workspace {
    fn store(mut self) -> Result<Rendered, RenderError> {
        let unwritable = |error| RenderError::cache(self.scratch.path(), error);
        let mut writer =
            cache::Writer::new(self.scratch.path(), self.placeholders, self.releases).map_err(unwritable)?;
        self.output.rewind().map_err(unwritable)?;
        read_output(self.output, |object, versions| writer.add(object, versions).map_err(unwritable))?;
        writer.finish(&self.cache_file).map_err(unwritable)
    }
}

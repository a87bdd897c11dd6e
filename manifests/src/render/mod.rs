//! From a render key to its render: out of the cache, or else through kustomize or Helm and into the cache.

mod cache;
mod chart;
mod confine;
mod error;
mod folder;
mod output;
mod program;
mod run;
#[cfg(test)]
mod tests;

use std::{
    fs::{self, File},
    io::{ErrorKind, Seek},
    num::NonZero,
    panic::resume_unwind,
    path::{Path, PathBuf},
    thread::available_parallelism,
    time::Duration,
};

use dsc_operator_api::status::Release;
use tempfile::TempDir;
use tokio::{
    sync::{Mutex, Semaphore},
    task::{JoinError, spawn_blocking},
};

use self::run::Programs;
pub use self::{error::RenderError, folder::digest_of, program::Program};
use crate::{placeholder::Placeholder, rendered::Rendered, tree::RenderKey};

const TIMEOUT: Duration = Duration::from_secs(180);
const OUTPUT_LIMIT: u64 = 32 << 20;

#[derive(Debug)]
pub struct Renderer {
    cache_dir: PathBuf,
    programs: Programs,
    cores: Semaphore,
    disk: Mutex<()>,
}

impl Renderer {
    pub fn new(cache_dir: PathBuf) -> Self {
        Self {
            cache_dir,
            programs: Programs {
                kustomize: "kustomize".into(),
                helm: "helm".into(),
                timeout: TIMEOUT,
                output_limit: OUTPUT_LIMIT,
            },
            cores: Semaphore::new(available_parallelism().map_or(1, NonZero::get)),
            disk: Mutex::new(()),
        }
    }

    /// Dropping the future stops the program and removes what it worked on.
    pub async fn render(&self, key: &RenderKey) -> Result<Rendered, RenderError> {
        let request = Request { key: key.clone(), cache_dir: self.cache_dir.clone() };
        let (request, cached) = self.run_blocking(move || request.cached().map(|cached| (request, cached))).await?;
        if let Some(rendered) = cached {
            return Ok(rendered);
        }

        let _core = self.cores.acquire().await;
        let (request, scratch) = self.run_blocking(move || request.scratch().map(|scratch| (request, scratch))).await?;
        let rewrite_paths = request.path_rewriter(&scratch);
        self.build(request, scratch).await.map_err(rewrite_paths)
    }

    async fn build(&self, request: Request, scratch: TempDir) -> Result<Rendered, RenderError> {
        let key = request.key.clone();
        let (workspace, output) = self.run_blocking(move || request.prepare(scratch)).await?;
        self.programs.render(&key, &workspace.overlay, output).await?;
        self.run_blocking(move || workspace.store(Program::of(&key))).await
    }

    /// Runs one blocking step at a time: each further thread would keep a stack and a heap, and could hold a large CRD.
    async fn run_blocking<T: Send + 'static>(
        &self,
        step: impl FnOnce() -> Result<T, RenderError> + Send + 'static,
    ) -> Result<T, RenderError> {
        let _turn = self.disk.lock().await;
        match spawn_blocking(step).await.map_err(JoinError::try_into_panic) {
            Ok(result) => result,
            Err(Ok(panic)) => resume_unwind(panic),
            Err(Err(_)) => Err(RenderError::Cancelled),
        }
    }
}

/// One render. Its methods block on the disk.
struct Request {
    key: RenderKey,
    cache_dir: PathBuf,
}

impl Request {
    const COPY: &str = "tree";

    fn cache_file(&self, folder: &Path) -> Result<PathBuf, RenderError> {
        Ok(self.cache_dir.join(folder::cache_name(folder, &self.key)?).with_extension("render"))
    }

    fn cached(&self) -> Result<Option<Rendered>, RenderError> {
        let path = self.cache_file(&self.key.folder)?;
        let loaded = cache::load(&path).inspect_err(|error| {
            if error.kind() != ErrorKind::NotFound {
                tracing::warn!(path = %path.display(), %error, "rendering again");
            }
        });
        Ok(loaded.ok())
    }

    /// A temporary folder inside the cache's, which may be the only writable one.
    /// Its path is canonical, as kustomize prints it.
    fn scratch(&self) -> Result<TempDir, RenderError> {
        fs::create_dir_all(&self.cache_dir)
            .and_then(|()| TempDir::new_in(self.cache_dir.canonicalize()?))
            .map_err(|error| RenderError::cache(&self.cache_dir, error.kind()))
    }

    /// Puts the user's own paths into an error. The scratch folder's name would change the status on every try.
    fn path_rewriter(&self, scratch: &TempDir) -> impl FnOnce(RenderError) -> RenderError + use<> {
        let [copy, folder, scratch, cache_dir] =
            [&scratch.path().join(Self::COPY), &self.key.folder, scratch.path(), &self.cache_dir]
                .map(|path: &Path| path.display().to_string());
        move |error| match error {
            RenderError::Failed(program, text) => RenderError::Failed(program, text.replace(&copy, &folder)),
            RenderError::Tree(text) => RenderError::Tree(text.replace(&copy, &folder)),
            RenderError::Cache(text) => RenderError::Cache(text.replace(&copy, &scratch).replace(&scratch, &cache_dir)),
            other => other,
        }
    }

    /// Copies the tree into `scratch`. Also returns the file for the program's output.
    fn prepare(&self, scratch: TempDir) -> Result<(Workspace, File), RenderError> {
        let copy = scratch.path().join(Self::COPY);
        folder::copy(&self.key.folder, &copy)?;
        let unwritable = |error| RenderError::cache(&self.cache_dir, error);
        let output = tempfile::tempfile_in(&scratch).map_err(unwritable)?;
        // The cache file is named by the copy's digest, in case the original folder has changed since it was looked up.
        let cache_file = self.cache_file(&copy)?;
        self.key.tag.iter().try_for_each(|tag| chart::fill_in(&copy, tag))?;
        let (overlay, releases) = match self.key.chart {
            Some(chart) => {
                // Where a value sets the image's tag, the chart's own version does not say what runs.
                let sets_tag = chart.values.iter().any(|value| value.contains("{{ tag }}"));
                (copy.clone(), chart::releases(&copy, self.key.tag.as_deref().filter(|_| sets_tag))?)
            }
            None => (folder::overlay(&copy, &self.key.overlay)?, folder::releases(&copy)?),
        };
        let workspace = Workspace {
            cache_file,
            overlay,
            releases,
            placeholders: folder::insert_placeholders(&copy, &self.key.parameters)?,
            output: output.try_clone().map_err(unwritable)?,
            scratch,
        };
        if self.key.is_downloaded {
            confine::check(&copy, &workspace.overlay)?;
        }
        Ok((workspace, output))
    }
}

/// A copy of the tree that is ready to be rendered.
struct Workspace {
    scratch: TempDir,
    overlay: PathBuf,
    placeholders: Vec<Placeholder>,
    releases: Vec<Release>,
    output: File,
    cache_file: PathBuf,
}

impl Workspace {
    fn store(mut self, program: Program) -> Result<Rendered, RenderError> {
        let unwritable = |error| RenderError::cache(self.scratch.path(), error);
        let mut writer =
            cache::Writer::new(self.scratch.path(), self.placeholders, self.releases).map_err(unwritable)?;
        self.output.rewind().map_err(unwritable)?;
        output::read(program, self.output, |object, versions| writer.add(object, versions).map_err(unwritable))?;
        writer.finish(&self.cache_file).map_err(unwritable)
    }
}

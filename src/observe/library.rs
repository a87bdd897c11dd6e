//! The rendered manifests. Rendering runs in the background, and what is shipped is rendered before it is needed.

use std::{collections::HashMap, path::PathBuf, sync::Arc, time::Duration};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{
    View,
    waiters::{ANY, Waiters},
};
use crate::{
    catalog::{COMPONENTS, Component},
    manifests::{Recipe, RenderError, Rendered, Renderer},
    plan::Finding,
};

/// Nothing reports that a folder was mended or that kustomize was installed, so a failed render is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(15);
/// How long a pass waits for a first render before it says so.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Library {
    renderer: Renderer,
    /// The shipped folder of each component that has one.
    folders: HashMap<&'static str, PathBuf>,
    jobs: Mutex<HashMap<Recipe, Job>>,
}

struct Job {
    started: Instant,
    result: Option<Result<Arc<Rendered>, RenderError>>,
    /// `None` while it runs, and once it has succeeded.
    retry_at: Option<Instant>,
    waiters: Waiters,
}

impl Default for Job {
    fn default() -> Self {
        Self { started: Instant::now(), result: None, retry_at: None, waiters: Waiters::default() }
    }
}

impl Library {
    pub fn new(renderer: Renderer, root: Option<&std::path::Path>) -> Arc<Self> {
        let folders =
            COMPONENTS.iter().filter_map(|it| Some((it.key, root?.join(it.key))).filter(|(_, path)| path.is_dir()));
        Arc::new(Self { renderer, folders: folders.collect(), jobs: Mutex::default() })
    }

    pub fn ships(&self, component: &Component) -> bool {
        self.folders.contains_key(component.key)
    }

    fn recipes(&self, component: &Component) -> Option<Vec<Recipe>> {
        let folder = self.folders.get(component.key)?;
        Some(component.trees.iter().map(|tree| tree.recipe(&folder.join(tree.folder))).collect())
    }

    /// Renders all that is shipped. The renders are registered at once, and the future ends with the last of them.
    pub fn warm(self: &Arc<Self>) -> impl Future<Output = Vec<(Recipe, Result<(), RenderError>)>> + use<> {
        let recipes: Vec<_> = COMPONENTS.iter().filter_map(|component| self.recipes(component)).flatten().collect();
        self.jobs.lock().extend(recipes.iter().map(|recipe| (recipe.clone(), Job::default())));
        let library = self.clone();
        async move { join_all(recipes.into_iter().map(|it| async { (it.clone(), library.render(it).await) })).await }
    }

    /// Each of the component's shipped trees.
    pub fn shipped(self: &Arc<Self>, view: &View, component: &Component) -> Result<Vec<Arc<Rendered>>, Finding> {
        let Some(recipes) = self.recipes(component) else {
            let message = format!("there are no manifests: DEFAULT_MANIFESTS_PATH has no folder {}", component.key);
            return Err(Finding::stalled("NoManifests", message));
        };
        recipes.iter().map(|recipe| self.rendered(view, recipe)).collect()
    }

    fn rendered(self: &Arc<Self>, view: &View, recipe: &Recipe) -> Result<Arc<Rendered>, Finding> {
        let mut jobs = self.jobs.lock();
        let is_new = !jobs.contains_key(recipe);
        let job = jobs.entry(recipe.clone()).or_default();
        job.waiters.add(ANY, &view.reader());
        if is_new || job.retry_at.take_if(|time| *time <= Instant::now()).is_some() {
            let (library, recipe) = (self.clone(), recipe.clone());
            tokio::spawn(async move { library.render(recipe).await });
        }
        job.retry_at.inspect(|&time| view.look_again_at(time));
        match &job.result {
            Some(Ok(rendered)) => Ok(rendered.clone()),
            Some(Err(error)) if error.is_permanent() => Err(Finding::stalled("BadManifests", error.to_string())),
            Some(Err(error)) => Err(Finding::waiting("Error", error.to_string())),
            None => {
                view.incomplete_until(job.started + PATIENCE);
                Err(Finding::waiting("Rendering", "the manifests are being rendered"))
            }
        }
    }

    async fn render(&self, recipe: Recipe) -> Result<(), RenderError> {
        let result = self.renderer.render(&recipe).await.map(Arc::new);
        let mut jobs = self.jobs.lock();
        let job = jobs.entry(recipe).or_default();
        job.retry_at = result.is_err().then(|| Instant::now() + RETRY_AFTER);
        job.result = Some(result.clone());
        job.waiters.wake_all();
        result.map(drop)
    }
}

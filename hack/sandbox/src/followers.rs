//! Watches of kinds whose CRDs may come late, or go and come again.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use anyhow::Result;

use crate::{Api, Change, Kind, Object, Sandbox, Task, until};

pub(crate) struct Follower {
    kind: Kind<'static>,
    on_change: Arc<dyn Fn(Change) + Send + Sync>,
    watch: Option<Task>,
}

impl Follower {
    /// Returns once the kind is listed, as only the changes after that are all reported.
    fn start(&mut self, api: &Api) -> Result<()> {
        let (on_change, is_listed) = (self.on_change.clone(), Arc::new(AtomicBool::new(false)));
        let flag = is_listed.clone();
        let watch =
            api.list_and_watch(self.kind, move |it| on_change(it), move || flag.store(true, Ordering::Relaxed))?;
        until(&format!("a list of {}", self.kind.name), || Ok(is_listed.load(Ordering::Relaxed)))?;
        self.watch = Some(watch);
        Ok(())
    }

    fn is_defined_by(&self, crd: &Object) -> bool {
        let group = self.kind.api_version.split('/').next();
        crd.text("/spec/names/kind") == self.kind.name && Some(crd.text("/spec/group")) == group
    }
}

impl Sandbox {
    /// [`Api::watch`] for as long as the sandbox runs. The kind's CRD may come later, through [`Sandbox::install_crds`].
    pub fn follow(&self, kind: Kind<'static>, on_change: impl Fn(Change) + Send + Sync + 'static) -> Result<()> {
        let mut follower = Follower { kind, on_change: Arc::new(on_change), watch: None };
        if self.serves(kind)? {
            follower.start(self)?;
        }
        self.followers.lock().push(follower);
        Ok(())
    }

    /// [`Api::install_crds`], which also starts the watches that wait for these kinds.
    pub fn install_crds(&self, crds: &[Object]) -> Result<()> {
        Api::install_crds(self, crds)?;
        self.follow_kinds_of(crds)
    }

    pub(crate) fn follow_kinds_of(&self, crds: &[Object]) -> Result<()> {
        let mut followers = self.followers.lock();
        followers.iter_mut().filter(|it| crds.iter().any(|crd| it.is_defined_by(crd))).try_for_each(|it| it.start(self))
    }
}

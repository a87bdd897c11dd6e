//! The user undoes each mistake. The platform must then be Ready and as it began, with nothing of ours left over.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;

use super::{
    spec::Spec,
    steps::Step,
    survey::{LOCAL_QUEUE, content, family, is_resource},
    world::World,
};
use crate::{
    mistakes::acts::{MANAGED, is_owned, messages},
    support::*,
};

impl World {
    pub fn end(&mut self) -> Result<()> {
        self.policy.lift()?;
        self.take(&Step::RegainPrerequisites)?;
        // A rename that was waiting goes through now, and must be seen before it is undone.
        self.check()?;
        self.apply_the_first_spec()?;
        self.delete_where(Self::was_taken_by_the_user)?;
        self.check()?;
        // The operator may have been handing something over just then.
        self.delete_where(Self::was_taken_by_the_user)?;
        for id in [THE_DSCI, THE_DSC] {
            self.cluster.until_ready(id)?;
        }
        let waited = until("the platform to be as it began", || match self.witness.look(&self.cluster) {
            Err(breach) => Ok(Some(Err(breach))),
            Ok(()) => {
                self.delete_where(Self::is_left_on_purpose)?;
                compare(&self.beginning, &self.witness.objects).map(|()| Some(Ok(())))
            }
        });
        waited.map_err(|late| anyhow::anyhow!("{late}\n{}", self.cluster.diagnosis()))??;
        self.begin_anew()
    }

    fn apply_the_first_spec(&mut self) -> Result<()> {
        loop {
            for id in [THE_DSC, THE_DSCI] {
                let is_done = || Ok(self.cluster.find(id)?.is_none_or(|resource| !resource.is_terminating()));
                self.cluster.until(&format!("the deletion of {id} to end"), is_done)?;
            }
            if self.apply(Spec::default())? {
                return Ok(());
            }
            // A namespace that is immutable was changed while there was no DSCI.
            self.check()?;
            self.delete(&self.cluster.get(THE_DSCI)?, Cascade::Background)?;
        }
    }

    fn delete_where(&mut self, is_meant: impl Fn(&Self, &Object) -> bool) -> Result<()> {
        let meant = self.witness.objects.iter().filter(|it| it.id().kind != NAMESPACE && is_meant(self, it));
        for object in meant.cloned().collect::<Vec<_>>() {
            // The operator may have made its own in that place by now.
            if self.cluster.find(object.id())?.is_some_and(|live| live.uid() == object.uid()) {
                self.delete_object(&object)?;
            }
        }
        Ok(())
    }

    /// What the user made or opted out, and what `Unmanaged` or `Provided` handed over.
    fn was_taken_by_the_user(&self, object: &Object) -> bool {
        let is_handed_over = family(object).is_none() && object.label("platform.opendatahub.io/dependency").is_some();
        let is_new = !self.beginning.iter().any(|first| first.uid() == object.uid());
        let is_disowned = self.is_mesh_disowned && object.id().kind == CONTROL_PLANE && !is_owned(object);
        is_handed_over
            || is_disowned
            || object.annotation(MANAGED) == Some("false")
            || is_new && self.witness.is_the_users(object)
    }

    /// Queues are the users' once made. So is what they orphaned for good. All else must be pruned, or named in a status.
    fn is_left_on_purpose(&self, object: &Object) -> bool {
        if is_owned(object) || self.beginning.iter().any(|first| first.id() == object.id()) {
            return false;
        }
        let mut resources = self.witness.objects.iter().filter(|it| is_resource(it));
        let is_orphaned = family(object).is_some_and(|name| self.orphaned.contains(&name))
            && !resources.clone().any(|resource| family(resource) == family(object));
        [LOCAL_QUEUE, DEFAULT_QUEUE.kind].contains(&object.id().kind)
            || is_orphaned
            || resources.any(|resource| messages(resource).contains(&object.id().to_string()))
    }
}

fn compare(beginning: &[Object], end: &[Object]) -> Result<()> {
    let (beginning, end) = (shapes(beginning), shapes(end));
    let ids: BTreeSet<_> = beginning.keys().chain(end.keys()).collect();
    let difference = |id| match (beginning.get(id), end.get(id)) {
        (None, _) => Some(format!("{id} has leaked")),
        (_, None) => Some(format!("{id} is missing")),
        (Some(first), Some(last)) => {
            (first != last).then(|| format!("{id} differs: {}", json_patch::diff(first, last)))
        }
    };
    let differences: Vec<_> = ids.into_iter().filter_map(difference).collect();
    ensure!(differences.is_empty(), "\n  {}", differences.join("\n  "));
    Ok(())
}

/// The objects without what is new each time that one is made. Namespaces stay for good, and keep their labels.
fn shapes(objects: &[Object]) -> BTreeMap<String, Value> {
    let shape = |object: &Object| {
        let mut shape = content(object);
        forget(&mut shape, &["clusterIP", "clusterIPs", "caBundle", "tls.crt", "tls.key", "ca.crt"]);
        shape["labels"] = object["metadata"]["labels"].clone();
        shape["owners"] = object.items("/metadata/ownerReferences").iter().map(|it| it["kind"].clone()).collect();
        shape["terminating"] = object.is_terminating().into();
        shape["ready"] = (is_resource(object) && object.is_ready()).into();
        (object.id().to_string(), shape)
    };
    objects.iter().filter(|object| object.id().kind != NAMESPACE).map(shape).collect()
}

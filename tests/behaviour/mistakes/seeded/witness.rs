//! Holds each step to the two promises: what is the user's is untouched, and what ran goes only when asked to.

use std::collections::{HashMap, HashSet};

use anyhow::{bail, ensure};

use super::{
    spec::{Fate, Spec},
    survey::{Survey, content, family, is_resource},
};
use crate::{
    mistakes::acts::{MANAGED, PART_OF, is_owned},
    support::*,
};

#[derive(Default)]
pub struct Witness {
    pub survey: Survey,
    /// As they were at the last look.
    pub objects: Vec<Object>,
    /// Every spec of the sequence. The operator may still be acting on an earlier one.
    specs: Vec<Spec>,
    /// By UID, the spec that stood when the object was first seen.
    first_spec: HashMap<String, usize>,
    /// The UIDs of what the user has deleted, itself or through its resource.
    doomed: HashSet<String>,
    /// The UIDs of resources that were deleted without their objects.
    orphaning: HashSet<String>,
    /// By UID.
    belongings: HashMap<String, Belonging>,
    requests_read: usize,
}

struct Belonging {
    object: Object,
    /// It has been seen without an owner, so there is no reason left to write to it.
    is_released: bool,
}

impl Witness {
    pub fn new(survey: Survey) -> Self {
        Self { survey, ..Self::default() }
    }

    pub fn begin(&mut self, cluster: &Cluster) -> Result<()> {
        (self.specs, self.first_spec, self.doomed, self.orphaning) = Default::default();
        self.specs.push(Spec::default());
        self.look(cluster)
    }

    pub fn spec(&self) -> &Spec {
        &self.specs[self.specs.len() - 1]
    }

    pub fn applied(&mut self, spec: Spec) {
        self.specs.push(spec);
    }

    pub fn is_the_users(&self, object: &Object) -> bool {
        self.belongings.contains_key(object.uid())
    }

    pub fn is_doomed(&self, object: &Object) -> bool {
        self.doomed.contains(object.uid())
    }

    pub fn entrust(&mut self, cluster: &Cluster, object: Object) -> Result<()> {
        self.survey.catch_up(cluster, object.id())?;
        self.belongings.insert(object.uid().into(), Belonging { object, is_released: false });
        Ok(())
    }

    /// The user is about to delete this object, and nothing with it.
    pub fn excuse(&mut self, object: &Object) {
        self.doomed.insert(object.uid().into());
        self.belongings.remove(object.uid());
    }

    pub fn excuse_all(&mut self, is_meant: impl Fn(&Object) -> bool) {
        self.survey.objects().iter().filter(|object| is_meant(object)).for_each(|object| self.excuse(object));
    }

    /// The garbage collector is about to act before the operator can, and knows nothing of opting out.
    pub fn excuse_unreleased(&mut self) {
        self.excuse_all(|object| is_owned(object) && object.annotation(MANAGED) == Some("false"));
    }

    pub fn deleting(&mut self, resource: &Object, cascade: Cascade) {
        self.doomed.insert(resource.uid().into());
        if cascade == Cascade::Orphan {
            self.orphaning.insert(resource.uid().into());
        }
        if cascade == Cascade::Foreground {
            self.orphaning.remove(resource.uid());
            self.excuse_unreleased();
        }
        if cascade != Cascade::Orphan {
            self.doom_parts_of(resource);
        }
    }

    fn doom_parts_of(&mut self, resource: &Object) {
        let family = family(resource);
        let is_part = |object: &&Object| object.label(PART_OF) == family.as_deref() && object.uid() != resource.uid();
        let parts = self.objects.iter().filter(is_part);
        let children: Vec<_> = parts.clone().filter(|object| is_resource(object)).cloned().collect();
        self.doomed.extend(parts.map(|object| object.uid().to_owned()));
        children.iter().for_each(|child| self.doom_parts_of(child));
    }

    /// Fails if a promise has been broken since the last look.
    pub fn look(&mut self, cluster: &Cluster) -> Result<()> {
        let earlier = std::mem::replace(&mut self.objects, self.survey.objects());
        let mut writes = cluster.requests_since(self.requests_read)?;
        self.requests_read += writes.len();
        writes.retain(|request| request.is_write() && request.code < 300);

        self.check_belongings(cluster, &writes)?;
        if let Some(write) = writes.iter().find(|write| write.namespace == TENANT) {
            bail!("the operator wrote in the tenant's namespace: {write}");
        }
        let points_there =
            |it: &&Object| family(it).is_some() && content(it).to_string().contains(&format!(".{TENANT}.svc"));
        if let Some(object) = self.objects.iter().find(points_there) {
            bail!("{} leads to the tenant's namespace", object.id());
        }
        let running: HashSet<_> = self.objects.iter().filter(|it| !it.is_terminating()).map(Object::uid).collect();
        for object in earlier.iter().filter(|it| !it.is_terminating() && !running.contains(it.uid())) {
            // A successor may have come and gone again between two looks, if its edit was undone at once.
            let has_served = |id: Id| {
                let made_it = |write: &Request| {
                    write.code == 201 && cluster.path(id).is_ok_and(|path| write.object_path() == path)
                };
                serves(cluster, id)
                    || writes.iter().any(made_it)
                    || earlier.iter().any(|it| it.id() == id && family(it).is_some())
            };
            if !self.is_doomed(object) && !self.was_asked_to_go(cluster, object, has_served)? {
                let path = cluster.path(object.id())?;
                let is_ours = writes.iter().any(|write| write.verb == "delete" && write.object_path() == path);
                let culprit = if is_ours { "the operator" } else { "the garbage collector" };
                bail!("{culprit} deleted {}, unasked\n{}", object.id(), cluster.diagnosis());
            }
        }

        for object in &self.objects {
            self.first_spec.entry(object.uid().into()).or_insert(self.specs.len() - 1);
        }
        let is_being_removed =
            |it: &&Object| is_resource(it) && it.is_terminating() && !self.orphaning.contains(it.uid());
        let being_removed: Vec<_> = self.objects.iter().filter(is_being_removed).cloned().collect();
        being_removed.iter().for_each(|resource| self.doom_parts_of(resource));
        Ok(())
    }

    fn check_belongings(&mut self, cluster: &Cluster, writes: &[Request]) -> Result<()> {
        for (uid, Belonging { object, is_released }) in &mut self.belongings {
            let (id, path) = (object.id(), cluster.path(object.id())?);
            let Some(live) = self.objects.iter().find(|live| live.uid() == uid && !live.is_terminating()) else {
                bail!("the user's {id} was deleted\n{}", cluster.diagnosis());
            };
            let (before, after) = (users_part(object), users_part(live));
            ensure!(before == after, "the user's {id} was changed\n  from {before}\n  to {after}");
            // The manual says that Authorino is added to the providers of a control plane that the user made.
            let may_be_written = !*is_released || id.kind == CONTROL_PLANE && object.annotation(MANAGED).is_none();
            if let Some(write) = writes.iter().find(|write| write.object_path() == path && !may_be_written) {
                bail!("the operator wrote to the user's {id}: {write}");
            }
            *is_released = !is_owned(live);
        }
        Ok(())
    }

    fn was_asked_to_go(&self, cluster: &Cluster, object: &Object, has_served: impl Fn(Id) -> bool) -> Result<bool> {
        let since = self.first_spec.get(object.uid()).copied().unwrap_or_default();
        let fates: Vec<_> = self.specs[since..].iter().map(|spec| spec.fate(object)).collect();
        if fates.iter().any(|fate| matches!(fate, Fate::Goes)) {
            return Ok(true);
        }
        if fates.iter().all(|fate| matches!(fate, Fate::Stays)) {
            return Ok(false);
        }
        // A dry run may have stood for the successor, which is then on its way.
        let what = format!("something to take the place of {}, which was deleted", object.id());
        cluster.until(&what, || {
            for fate in &fates {
                let is_replaced = match fate {
                    Fate::Yields(successor) => has_served(*successor),
                    Fate::Rejoins(control_plane) => has_served(*control_plane) && serves(cluster, object.id()),
                    Fate::Stays | Fate::Goes => false,
                };
                if is_replaced {
                    return Ok(Some(true));
                }
            }
            Ok(None)
        })
    }
}

/// Whether the object is there for the platform to use. An impossible name makes even the request fail.
fn serves(cluster: &Cluster, id: Id) -> bool {
    let is_usable = |live: Object| {
        family(&live).is_some() || live.annotation(MANAGED).is_some() || [CONTROL_PLANE, MEMBER].contains(&id.kind)
    };
    cluster.get(id).is_ok_and(is_usable)
}

/// What must not change. Handing an object over takes our marks off it.
fn users_part(object: &Object) -> Value {
    let mut part = content(object);
    match object.annotation(MANAGED) {
        Some(value) => part[MANAGED] = value.into(),
        None => {
            let kept = ["labels", "annotations", "ownerReferences", "finalizers"].into_iter();
            part["metadata"] = kept.map(|field| (field, object["metadata"][field].clone())).collect();
            if object.id().kind == CONTROL_PLANE {
                part["spec"]["techPreview"] = Value::Null;
            }
        }
    }
    part
}

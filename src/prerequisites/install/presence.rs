//! Who has installed an operator, and whose resources use it.

use dsc_operator_engine::{
    object::{gvk, parse_gvk},
    ownership::PART_OF,
    prelude::*,
    status::pods,
    workload,
};
use k8s_openapi::api::apps::v1::Deployment;

use super::subscription;
use crate::prerequisites::{
    managed::is_ours,
    olm,
    table::{Kinds, ROW, Row},
};

#[derive(Default)]
pub struct Presence {
    /// The Deployments of our own chart.
    pub deployments: Vec<Workload>,
    pub olm: subscription::Facts,
    pub theirs: Option<Theirs>,
    /// The resources that need the operator. They are read only if the platform has installed it, or is about to.
    pub users: Vec<User>,
}

pub struct Workload {
    pub name: String,
    pub resource_version: Option<String>,
    pub version: Option<String>,
    pub readiness: Readiness,
}

pub struct Theirs {
    pub key: ObjectKey,
    pub readiness: Readiness,
}

/// A resource that needs the operator.
pub struct User {
    pub key: ObjectKey,
    /// The platform did not make it, and it is not on its way out.
    pub is_theirs: bool,
    /// The resource's `status.version`, such as the version of Knative that a KnativeServing runs.
    pub version: Option<String>,
    /// Its spec names a version, which an upgrade of the operator leaves alone.
    pub is_pinned: bool,
}

impl Presence {
    /// CRDs are no sign of an operator, as they outlive it.
    pub fn observe(view: &View, row: &Row) -> Fact<Self> {
        let kind = gvk::<Deployment>();
        // All are read before any may fail, so that their watches start together.
        let made = view.list_dynamic(&kind, Query::all().within(row.name).labelled(ROW, row.name));
        let found = row.package.running(view);
        let olm = subscription::observe(view, row)?;
        let mut all = made?;
        let is_run_by_olm =
            |live: &DynamicObject| live.owner_references().iter().any(|it| it.kind == "ClusterServiceVersion");
        for live in found?.into_iter().filter(|live| !is_run_by_olm(live)) {
            if !all.iter().any(|known| known.key() == live.key()) {
                all.push(live);
            }
        }
        all.retain(|live| !live.is_terminating());
        let (ours, theirs): (Vec<_>, Vec<_>) = all.iter().partition(|live| is_ours(live));
        let theirs = match (olm.theirs.clone(), theirs.first()) {
            (Some((package, key)), _) => {
                olm::readiness(view, package, row.package.title)?.map(|readiness| Theirs { key, readiness })
            }
            (None, live) => live.map(|live| Theirs { key: live.key(), readiness: rollout(view, row, live) }),
        };
        let workload = |live: &DynamicObject| Workload {
            name: live.name_any(),
            resource_version: live.resource_version(),
            version: live.label("app.kubernetes.io/version").map(Into::into),
            readiness: rollout(view, row, live),
        };
        Ok(Self { deployments: ours.into_iter().map(workload).collect(), olm, theirs, users: Vec::new() })
    }

    pub fn is_ours(&self) -> bool {
        !self.deployments.is_empty() || self.olm.subscription.is_some()
    }
}

fn rollout(view: &View, row: &Row, live: &DynamicObject) -> Readiness {
    let title = row.package.title;
    let Some(progress) = workload::unready(live) else { return Readiness::Ready(format!("{title} is running")) };
    match view.without_waiting(|| pods::cause(view, live)) {
        Some(cause) => Readiness::Failed(format!("{title} does not start: in {}, {cause}{}", live.key(), cure(&cause))),
        None => Readiness::Progressing(format!("{title} is starting: {} {progress}", live.key())),
    }
}

fn cure(cause: &pods::Trouble) -> &'static str {
    match cause.is_image_pull {
        true => " (let the nodes reach its registry, or set the DSCInitialization's images.mirrors)",
        false => " (mend that, and the install goes on)",
    }
}

pub fn users(view: &View, row: &Row) -> Fact<Vec<User>> {
    let direct = list(view, row.used_by);
    let mut derived = list(view, row.finalizes)?;
    derived.retain(|live| !live.finalizers().is_empty() && (live.is_terminating() || has_owner(live)));
    let user = |live: &DynamicObject, is_theirs| {
        let version = live.data.at("/status/version").as_str().map(Into::into);
        User { key: live.key(), is_theirs, version, is_pinned: !live.data.text("/spec/version").is_empty() }
    };
    let is_made_by_platform = |live: &DynamicObject| live.label(PART_OF).is_some() && has_owner(live);
    let mut all =
        Vec::from_iter(direct?.iter().map(|live| user(live, !live.is_terminating() && !is_made_by_platform(live))));
    all.extend(derived.iter().map(|live| user(live, false)));
    Ok(all)
}

fn has_owner(live: &DynamicObject) -> bool {
    !live.owner_references().is_empty()
}

fn list(view: &View, kinds: Kinds) -> Fact<Vec<DynamicObject>> {
    const FIELDS: &[&str] = &[
        "/metadata/labels",
        "/metadata/ownerReferences",
        "/metadata/finalizers",
        "/metadata/deletionTimestamp",
        "/spec/version",
        "/status/version",
    ];
    let kinds = kinds.iter().map(|erase| erase(&())).map(|api| parse_gvk(&api.api_version, &api.kind));
    let lists = Vec::from_iter(kinds.map(|kind| view.list_dynamic(&kind, Query::all().keeping(FIELDS))));
    Ok(lists.into_iter().collect::<Fact<Vec<_>>>()?.concat())
}

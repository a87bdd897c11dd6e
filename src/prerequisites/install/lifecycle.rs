//! What is to become of one operator: installed, used as it is, kept or removed.

use std::sync::Arc;

use dsc_operator_api::{
    services::{self, PrerequisitesSpec},
    status::Release,
};
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::Rendered;
use k8s_openapi::api::apps::v1::Deployment;

use super::{
    chart,
    presence::{self, Presence, Theirs},
    subscription,
};
use crate::{
    platform::{Context, capabilities, status},
    prerequisites::{
        evidence, olm,
        table::{CLUSTER_WIDE, KNATIVE, ROW, Row},
    },
};

pub struct Facts {
    pub is_needed: bool,
    pub presence: Presence,
    /// What the status says that we have installed.
    pub recorded: Option<Release>,
    /// How to install the operator. `None` unless the platform is to install it or keep repairing it.
    pub installer: Option<Installer>,
}

pub enum Installer {
    Olm { lacks_group: bool, readiness: Option<Readiness> },
    Chart(Arc<Rendered>),
}

pub fn recorded(resource: &services::Prerequisites, row: &Row) -> Option<Release> {
    status(resource).details.releases.into_iter().find(|release| release.name == row.name)
}

impl Facts {
    /// Reads all facts except `installer`.
    pub fn in_cluster(view: &View, resource: &services::Prerequisites, row: &Row, is_needed: bool) -> Fact<Self> {
        let mut presence = Presence::observe(view, row)?;
        let recorded = recorded(resource, row);
        if presence.is_ours() || recorded.is_some() {
            let users = || presence::users(view, row);
            presence.users = if is_needed { users() } else { view.double_checked(users) }?;
        }
        Ok(Self { is_needed, presence, recorded, installer: None })
    }

    pub fn observe(
        view: &View,
        context: &Context,
        resource: &services::Prerequisites,
        row: &Row,
        is_needed: bool,
    ) -> Result<Self, Condition> {
        let mut facts = Self::in_cluster(view, resource, row, is_needed)?;
        if facts.presence.theirs.is_some() || facts.presence.olm.is_half_removed() || !facts.is_wanted() {
            return Ok(facts);
        }
        let refused = |why| {
            Condition::waiting(Reason::NotInstallable, format!("{} is not installed, as {why}", row.package.title))
        };
        if !facts.presence.is_ours() && facts.recorded.is_none() {
            obstacle(view, row)?.map_or(Ok(()), |why| Err(refused(why)))?;
            facts.presence.users = presence::users(view, row)?;
        }
        // An existing install keeps its method: one from the chart is not moved to OLM, nor the reverse.
        let prefers_olm =
            !row.olm_namespace.is_empty() && capabilities::is_openshift(view)? && capabilities::has_olm(view)?;
        facts.installer = Some(match row.chart {
            _ if facts.presence.olm.subscription.is_some() || prefers_olm && facts.presence.deployments.is_empty() => {
                let readiness = olm::readiness(view, row.package.names[0], row.package.title)?;
                Installer::Olm { lacks_group: subscription::lacks_group(view, row)?, readiness }
            }
            Some(tree) => Installer::Chart(context.manifests.shipped(view, row.name, tree)?),
            None => return Err(refused("only OpenShift's catalog has it: install it yourself".into())),
        });
        Ok(facts)
    }

    fn is_wanted(&self) -> bool {
        self.is_needed || !self.presence.users.is_empty()
    }
}

/// Why an operator must not be installed although the cluster lacks it. Only Knative's has such a case: it would take
/// over a Knative that was installed from plain manifests, and remove it with the platform.
fn obstacle(view: &View, row: &Row) -> Fact<Option<String>> {
    if row.name != KNATIVE.name {
        return Ok(None);
    }
    let activators = Query::all().named("activator").labelled("app.kubernetes.io/name", "knative-serving");
    let found = evidence::list::<Deployment>(view, activators)?;
    Ok(found
        .iter()
        .find(|live| live.owner_references().is_empty())
        .map(|live| format!("Knative Serving runs without it ({}): set KServe's serving to Unmanaged", live.key())))
}

/// The plan for one operator, and the release that the status is to record for our install of it.
pub fn plan(row: &Row, spec: &PrerequisitesSpec, facts: &Facts) -> (Plan, Option<Release>) {
    let Facts { is_needed, presence, recorded, installer } = facts;
    if let Some(installer) = installer {
        let (mut plan, version) = match installer {
            Installer::Olm { lacks_group, readiness } => {
                (subscribe(row, spec, presence, *lacks_group, readiness), None)
            }
            Installer::Chart(chart) => match skipped_version(row, facts, chart) {
                Some(why) => return (held_back(row, presence, why), recorded.clone()),
                None => (deploy(row, presence, chart), chart::version(chart)),
            },
        };
        for desired in plan.objects.iter_mut().filter(|desired| desired.policy.is_owned()) {
            desired.object.labels_mut().insert(ROW.into(), row.name.into());
        }
        let in_use = |user: &presence::User| format!("{} stays, as {} uses it", row.package.title, user.key);
        let in_use = presence.users.first().filter(|_| !is_needed).map(in_use);
        plan.conditions.extend(in_use.map(|message| Condition::info(row.condition, Reason::InUse, message)));
        return (plan, Some(Release { name: row.name.into(), version, repo_url: None }));
    }
    let rival = presence.theirs.as_ref().filter(|theirs| presence.is_ours() && !is_in_our_place(row, theirs));
    let (mut plan, recorded) = match rival.filter(|_| facts.is_wanted()) {
        Some(theirs) => (installed_twice(row, presence, theirs), recorded.clone()),
        None => (removal(row, presence), None),
    };
    plan.conditions.extend(presence.theirs.as_ref().filter(|_| *is_needed).map(|theirs| used_as_it_is(row, theirs)));
    (plan, recorded)
}

/// The plan for one operator when the whole platform is removed. The removal waits for the platform's own resources
/// that use the operator. If someone else's use it, the operator is left to the user at once.
pub fn finalize(row: &Row, presence: &Presence) -> Plan {
    let mut plan = Plan::default();
    match presence.users.iter().max_by_key(|user| user.is_theirs).filter(|_| presence.theirs.is_none()) {
        None => return removal(row, presence),
        Some(user) if user.is_theirs => plan.orphan.push(Selection::Label(ROW, row.name)),
        Some(user) => {
            let message = format!(
                "{} stays until {} has gone: delete the DataScienceCluster too, or set prerequisites to Unmanaged to \
                 keep the operator",
                row.package.title, user.key
            );
            plan.keep_all(Condition::waiting(Reason::InUse, message).with_type(row.condition));
        }
    }
    plan
}

fn subscribe(
    row: &Row,
    spec: &PrerequisitesSpec,
    presence: &Presence,
    lacks_group: bool,
    readiness: &Option<Readiness>,
) -> Plan {
    let readiness = readiness.clone().unwrap_or_else(|| being_installed(row));
    let condition = readiness.condition(row.condition);
    let condition = match (readiness, presence.olm.subscription.as_ref().and_then(olm::Subscription::awaited_approval))
    {
        (Readiness::Ready(_), Some(approval)) => {
            let message = format!("{} is not upgraded, as {approval}", row.package.title);
            Condition::warning(row.condition, Reason::ApprovalRequired, message)
        }
        (Readiness::Failed(why), _) if presence.olm.versions.is_empty() => {
            let message = format!("{why} (the DSCInitialization's prerequisites.subscriptions sets its fields)");
            Condition { message, ..condition.with_reason(Reason::NotInstallable) }
        }
        (_, Some(_)) => condition.with_reason(Reason::ApprovalRequired),
        (_, None) => condition,
    };
    Plan { objects: subscription::objects(row, spec, lacks_group), conditions: vec![condition], ..Plan::default() }
}

fn deploy(row: &Row, presence: &Presence, chart: &Rendered) -> Plan {
    let mut objects = chart::objects(row, chart);
    let mut rollouts = Vec::new();
    for Desired { object, .. } in objects.iter_mut().filter(|it| it.object.is::<Deployment>()) {
        let live = presence.deployments.iter().find(|live| live.name == object.name_any());
        // The write names the resource version that was found to be ours. If the user has since installed their own
        // operator over this Deployment, the write conflicts and overwrites nothing.
        object.metadata.resource_version = live.and_then(|live| live.resource_version.clone());
        rollouts.push(live.map_or_else(|| being_installed(row), |live| live.readiness.clone()));
    }
    let unready = rollouts.into_iter().filter(|it| !it.is_ready());
    let readiness = unready.min_by_key(|it| !matches!(it, Readiness::Failed(_))).unwrap_or_else(|| {
        Readiness::Ready(format!("{} {} is installed", row.package.title, chart::version(chart).unwrap_or_default()))
    });
    Plan { objects, conditions: vec![readiness.condition(row.condition)], ..Plan::default() }
}

fn being_installed(row: &Row) -> Readiness {
    Readiness::Progressing(format!("{} is being installed", row.package.title))
}

/// Why the chart must not be applied, if it would skip a minor version. If the chart's version is installed already,
/// there is no upgrade to refuse, and the operator is repaired as usual.
fn skipped_version(row: &Row, Facts { presence, recorded, .. }: &Facts, chart: &Rendered) -> Option<String> {
    let pinned = chart::version(chart).filter(|_| row.is_stepwise)?;
    let running = presence.deployments.iter().find_map(|live| live.version.as_ref());
    let installed = running.or(recorded.as_ref().and_then(|release| release.version.as_ref()));
    chart::skipped_version(row, &pinned, &presence.users).filter(|_| installed != Some(&pinned))
}

fn held_back(row: &Row, presence: &Presence, why: String) -> Plan {
    let severity = if presence.is_ours() { Severity::Warning } else { Severity::Stalled };
    let mut plan = Plan::default();
    plan.keep_all(Condition::new(severity, row.condition, Reason::VersionSkipped, why));
    plan.conditions.extend(presence.deployments.iter().map(|live| live.readiness.condition(row.condition)));
    plan
}

fn used_as_it_is(row: &Row, Theirs { key, readiness }: &Theirs) -> Condition {
    let is_yours = || Readiness::Ready(format!("{} is yours, and is used as it is ({key})", row.package.title));
    readiness.clone().and(is_yours).condition(row.condition)
}

fn installed_twice(row: &Row, presence: &Presence, theirs: &Theirs) -> Plan {
    let deployments = || format!("the Deployments in the namespace {}", row.name);
    let subscribed = |live| format!("{} and its ClusterServiceVersion", ObjectKey::of(live));
    let ours = presence.olm.subscription.as_ref().map_or_else(deployments, subscribed);
    let message = format!(
        "you have installed {} too ({}), so the platform no longer repairs its own: remove yours, or delete {ours}",
        row.package.title, theirs.key
    );
    let mut plan = Plan::default();
    plan.keep_all(Condition::warning(row.condition, Reason::InstalledTwice, message));
    plan
}

fn is_in_our_place(row: &Row, Theirs { key, .. }: &Theirs) -> bool {
    key.is::<Deployment>() && key.namespace.as_deref() == Some(row.name)
}

/// Removes our install. If the user has installed the operator too, the objects that the two installs share by name are
/// left to the user.
fn removal(row: &Row, presence: &Presence) -> Plan {
    let mut plan = presence.olm.removal(row);
    if let Some(theirs) = &presence.theirs {
        plan.orphan.push(Selection::Label(if is_in_our_place(row, theirs) { ROW } else { CLUSTER_WIDE }, row.name));
        plan.orphan.extend((theirs.key == subscription::key(row)).then(|| Selection::Object(theirs.key.clone())));
        let is_in_our_group = theirs.key.namespace.as_deref() == Some(row.olm_namespace);
        plan.orphan.extend(subscription::group(row).filter(|_| is_in_our_group));
    }
    plan
}

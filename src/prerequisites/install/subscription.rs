//! Installing an operator through OLM, and removing it again.

use dsc_operator_api::services::PrerequisitesSpec;
use dsc_operator_engine::{
    external_kinds,
    object::gvk,
    ownership::{self, MADE_AS, PART_OF},
    prelude::*,
};
use serde_json::json;

use crate::{
    platform::or_default_name,
    prerequisites::{
        managed::NAME,
        olm::{self, COPIED, ClusterServiceVersion, Subscription},
        table::Row,
    },
};

external_kinds! {
    OperatorGroup("operators.coreos.com", "v1", "operatorgroups");
}

const CSV_FIELDS: &[&str] = &["/metadata/labels", "/metadata/resourceVersion"];

const SUBSCRIPTION_FIELDS: &[&str] = &[
    "/metadata/labels",
    "/metadata/annotations/opendatahub.io~1managed",
    "/spec/name",
    "/status/conditions",
    "/status/installPlanRef",
];

#[derive(Default)]
pub struct Facts {
    /// The Subscription that the platform made.
    pub subscription: Option<Subscription>,
    /// The ClusterServiceVersions that our Subscription has installed, or that are left to delete after it has gone.
    pub versions: Vec<DynamicObject>,
    /// Someone else's Subscription or ClusterServiceVersion, with its package.
    pub theirs: Option<(&'static str, ObjectKey)>,
}

pub fn observe(view: &View, row: &Row) -> Fact<Facts> {
    let versions = Query::all().without_label(COPIED).keeping(CSV_FIELDS);
    let versions = view.list_dynamic(&gvk::<ClusterServiceVersion>(), versions);
    let subscriptions = view.list::<Subscription>(Query::all().keeping(SUBSCRIPTION_FIELDS))?;
    let subscriptions = olm::made_by_admins(view, subscriptions, |live| row.package.names.contains(&&*live.spec.name))?;
    // Through the watch that a repair would go by, which may be ahead of the other.
    let is_taken =
        view.get_managed(Some(row.olm_namespace), row.package.names[0])?.is_some_and(|live| is_rewritten(&live));
    let is_ours = |live: &Subscription| {
        ObjectKey::of(live) == key(row)
            && live.label(PART_OF) == Some(NAME)
            && !ownership::is_opted_out(live)
            && !is_taken
    };
    let (mut ours, others): (Vec<_>, Vec<_>) = subscriptions.into_iter().partition(is_ours);
    let subscription = ours.pop();

    let package_of = |csv: &DynamicObject| row.package.names.iter().find(|package| olm::is_version_of(package, csv));
    // Two Subscriptions in one namespace share what is installed there.
    let is_shared = others.iter().any(|other| other.namespace() == key(row).namespace);
    let is_ours = |csv: &DynamicObject| {
        let is_due = subscription.is_some() || is_marked(csv);
        is_due && !is_shared && csv.namespace() == key(row).namespace && package_of(csv) == row.package.names.first()
    };
    let (versions, foreign): (Vec<_>, Vec<_>) = versions?.into_iter().partition(is_ours);
    let subscribed =
        |live: &Subscription| Some((*row.package.names.iter().find(|it| **it == live.spec.name)?, ObjectKey::of(live)));
    let installed = |csv: &DynamicObject| Some((*package_of(csv)?, csv.key()));
    let theirs = others.iter().find_map(subscribed).or_else(|| foreign.iter().find_map(installed));
    Ok(Facts { subscription, versions, theirs })
}

/// OpenShift's own Gateway API uses a Subscription of the same name, and replaces its spec with one that fixes a version.
/// Repairing that would never end, and could upgrade the mesh past what OpenShift supports.
fn is_rewritten(live: &Subscription) -> bool {
    let is_ours = ownership::applied_fields(live, NAME).is_some_and(|ours| !ours["f:spec"]["f:startingCSV"].is_null());
    live.spec.starting_csv.as_ref().is_some_and(|version| !version.is_empty()) && !is_ours
}

pub fn key(row: &Row) -> ObjectKey {
    ObjectKey::new::<Subscription>(Some(row.olm_namespace), row.package.names[0])
}

pub fn group(row: &Row) -> Option<Selection> {
    Some(Selection::Object(ObjectKey::new::<OperatorGroup>(Some(row.olm_namespace), row.operator_group?)))
}

fn is_marked(csv: &DynamicObject) -> bool {
    csv.label(PART_OF) == Some(NAME)
}

/// Whether we must provide the OperatorGroup, as nobody else has one in the namespace. A second would fail every
/// operator there.
pub fn lacks_group(view: &View, row: &Row) -> Fact<bool> {
    let groups = view.list::<OperatorGroup>(Query::all().within(row.olm_namespace).keeping(&["/metadata/labels"]))?;
    Ok(groups.iter().all(|group| group.label(PART_OF) == Some(NAME)))
}

pub fn objects(row: &Row, spec: &PrerequisitesSpec, lacks_group: bool) -> Vec<Desired> {
    let package = row.package.names[0];
    let namespace = row.olm_namespace;
    let settings = spec.subscriptions.iter().find(|settings| settings.name == package).cloned().unwrap_or_default();
    let or = |given: Option<String>, default: &str| or_default_name(&given.unwrap_or_default(), default.into());
    let subscription = json!({
        "name": package,
        "source": or(settings.source, "redhat-operators"),
        "sourceNamespace": or(settings.source_namespace, "openshift-marketplace"),
        "channel": or(settings.channel, "stable"),
        "installPlanApproval": settings.install_plan_approval.unwrap_or_default(),
    });
    let group = row.operator_group.filter(|_| lacks_group);
    let group = group.map(|name| OperatorGroup::manifest(namespaced(namespace, name), json!({})));
    let subscription = Subscription::manifest(namespaced(namespace, package), subscription);
    [Desired::namespace(namespace, &[]), subscription.into()].into_iter().chain(group.map(Desired::optional)).collect()
}

impl Facts {
    /// OLM cannot subscribe to a package while a version of it is installed, so a removal is always finished first.
    pub fn is_half_removed(&self) -> bool {
        self.subscription.is_none() && !self.versions.is_empty()
    }

    /// Deleting a Subscription leaves its operator running, and deleting the ClusterServiceVersion first would have OLM
    /// install it again. So there are three steps: label the ClusterServiceVersion as ours while the Subscription still
    /// proves that, delete the Subscription, and delete the ClusterServiceVersion.
    pub fn removal(&self, row: &Row) -> Plan {
        let mut plan = Plan::default();
        let Some(first) = self.versions.first() else { return plan };
        let mark = |csv: &DynamicObject| {
            let marks = json!({"labels": {PART_OF: NAME}, "annotations": {MADE_AS: csv.key().to_string()}});
            Patch::new(csv, json!({"metadata": marks}))
        };
        if self.subscription.is_some() {
            plan.patches.extend(self.versions.iter().filter(|csv| !is_marked(csv)).map(mark));
            plan.keep.extend((!plan.patches.is_empty()).then(|| Selection::Object(key(row))));
            plan.keep.extend(self.versions.iter().map(|csv| Selection::Object(csv.key())));
        } else {
            plan.retired.extend(self.versions.iter().map(|csv| (csv.gvk(), csv.key())));
        }
        plan.keep.extend(group(row));
        let message = format!("{} is being removed ({})", row.package.title, first.key());
        plan.conditions.push(Condition::waiting(Reason::NotReady, message).with_type(row.condition));
        plan
    }
}

//! What the Operator Lifecycle Manager says of a package.

use dsc_operator_engine::{
    external_kinds,
    object::{Kind, external::Conditions, gvk},
    prelude::*,
    status::pods,
};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::ObjectReference};
use serde::Deserialize;

use super::evidence;
pub use super::kinds::{COPIED, ClusterServiceVersion};

external_kinds! {
    pub Subscription("operators.coreos.com", "v1alpha1", "subscriptions"),
        spec: SubscriptionSpec, status: SubscriptionStatus;
    OperatorCondition("operators.coreos.com", "v2", "operatorconditions");
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SubscriptionSpec {
    /// The package.
    pub name: String,
    #[serde(rename = "startingCSV")]
    pub starting_csv: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SubscriptionStatus {
    install_plan_ref: Option<ObjectReference>,
    #[serde(flatten)]
    conditions: Conditions,
}

impl Subscription {
    /// How to approve its InstallPlan, if that waits for approval.
    pub fn awaited_approval(&self) -> Option<String> {
        let pending = self.status.conditions.holding("InstallPlanPending")?;
        let plan = self.status.install_plan_ref.as_ref().and_then(|plan| plan.name.as_deref()).unwrap_or("NAME");
        let key = ObjectKey::of(self);
        let namespace = self.namespace().unwrap_or_default();
        (pending.cause.reason.as_deref() == Some("RequiresApproval")).then(|| {
            format!(
                "the InstallPlan of {key} requires approval: run `kubectl patch installplan {plan} -n {namespace} \
                 --type=merge -p '{{\"spec\":{{\"approved\":true}}}}'`"
            )
        })
    }

    fn readiness(&self, title: &str) -> Readiness {
        const CURES: [(&str, &str); 3] = [
            (
                "ResolutionFailed",
                "name a catalog and a channel that have the package, or mend another Subscription of that namespace, \
                 as OLM fails them together",
            ),
            ("BundleUnpackFailed", "make the bundle's image available"),
            ("InstallPlanFailed", "mend that, and delete the Subscription to try again"),
        ];
        let key = ObjectKey::of(self);
        let conditions = &self.status.conditions;
        if let Some((failed, cure)) = CURES.iter().find_map(|(type_, cure)| Some((conditions.holding(type_)?, cure))) {
            Readiness::Failed(format!("{title} cannot be installed: see {key} ({}), and {cure}", failed.cause))
        } else if let Some(approval) = self.awaited_approval() {
            Readiness::Progressing(format!("{title} is not installed, as {approval}"))
        } else if let Some(pending) = conditions.holding("InstallPlanPending") {
            Readiness::Progressing(format!("{title} waits for the install plan of {key} ({})", pending.cause))
        } else {
            Readiness::Progressing(format!("{title} is being installed ({key})"))
        }
    }
}

/// `None` if OLM does not know of the package. `title` is its name in messages.
pub fn readiness(view: &View, package: &str, title: &str) -> Fact<Option<Readiness>> {
    let versions = evidence::olm_versions(view);
    let subscriptions =
        view.list(Query::all().keeping(&["/spec/name", "/status/conditions", "/status/installPlanRef"]));
    let conditions = view.list::<OperatorCondition>(Query::all().keeping(&[]));
    let subscriptions = made_by_admins(view, subscriptions?, |it: &Subscription| it.spec.name == package)?;
    let readiness = judge(package, title, &versions?, &subscriptions, |csv| failing_pod(view, csv));
    // An OperatorCondition is all that upstream looks for. It shows that the operator is installed, but not whether it
    // works.
    let is_present = !made_by_admins(view, conditions?, |it| is_version_of(package, it))?.is_empty();
    Ok(readiness.or_else(|| is_present.then(|| Readiness::Ready(format!("{title} is installed")))))
}

/// The `wanted` objects that [`evidence::counts`] takes for an admin's. OLM also lets a tenant subscribe in their own
/// namespace.
pub(super) fn made_by_admins<K: Kind>(view: &View, all: Vec<K>, wanted: impl Fn(&K) -> bool) -> Fact<Vec<K>> {
    let counted =
        |object: K| evidence::counts(view, &ObjectKey::of(&object)).map(|counts| counts.then_some(object)).transpose();
    all.into_iter().filter(wanted).filter_map(counted).collect()
}

/// Whether the object is named `PACKAGE.VERSION`. A prefix would not do, as `servicemeshoperator` is also the start of
/// `servicemeshoperator3`.
pub fn is_version_of(package: &str, object: &impl ResourceExt) -> bool {
    object.name_any().split('.').next() == Some(package)
}

fn failing_pod(view: &View, csv: &ClusterServiceVersion) -> Option<String> {
    let query = Query::all().within(csv.metadata.namespace.as_deref()).labelled("olm.owner", &csv.name_any());
    view.without_waiting(|| {
        let deployments = view.list_dynamic(&gvk::<Deployment>(), query.keeping(&["/spec/selector"])).ok()?;
        deployments.iter().find_map(|live| Some(format!("{}: {}", live.key(), pods::cause(view, live)?)))
    })
}

fn judge(
    package: &str,
    title: &str,
    versions: &[ClusterServiceVersion],
    subscriptions: &[Subscription],
    failing_pod: impl Fn(&ClusterServiceVersion) -> Option<String>,
) -> Option<Readiness> {
    let works = |csv: &ClusterServiceVersion| matches!(&*csv.status.phase, "Succeeded" | "Replacing");
    let Some(csv) = versions.iter().filter(|csv| is_version_of(package, *csv)).max_by_key(|csv| works(csv)) else {
        return Some(subscriptions.iter().find(|found| found.spec.name == package)?.readiness(title));
    };
    if works(csv) {
        return Some(Readiness::Ready(format!("{title} is installed")));
    }
    let pod = failing_pod(csv).map(|cause| format!(", and mend {cause}")).unwrap_or_default();
    Some(match &*csv.status.phase {
        "Failed" => {
            Readiness::Failed(format!("{title} has failed: see {} ({}){pod}", ObjectKey::of(csv), csv.status.cause))
        }
        _ if pod.is_empty() => Readiness::Progressing(format!("{title} is being installed ({})", csv.name_any())),
        _ => Readiness::Progressing(format!("{title} does not start: see {}{pod}", ObjectKey::of(csv))),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    fn csv(name: &str, phase: &str) -> ClusterServiceVersion {
        from_value(json!({"metadata": {"name": name}, "status": {"phase": phase}})).unwrap()
    }

    #[test]
    fn only_the_packages_own_versions_count() {
        assert_eq!(judge("mesh", "it", &[csv("mesh3.v3.1.0", "Succeeded")], &[], |_| None), None);
    }

    #[test]
    fn the_phase_decides_and_an_upgrade_is_no_outage() {
        let both = [csv("mesh.v2.5.0", "Replacing"), csv("mesh.v2.6.0", "Installing")];
        assert!(matches!(judge("mesh", "it", &both[1..], &[], |_| None), Some(Readiness::Progressing(_))));
        assert!(matches!(judge("mesh", "it", &both, &[], |_| None), Some(Readiness::Ready(_))));
    }

    #[test]
    fn a_subscription_is_matched_by_its_package() {
        let failed = json!({"type": "ResolutionFailed", "status": "True", "message": "no such channel"});
        let subscription = from_value(json!({"spec": {"name": "mesh"}, "status": {"conditions": [failed]}})).unwrap();
        let readiness = judge("mesh", "it", &[], &[subscription], |_| None);
        assert!(matches!(readiness, Some(Readiness::Failed(why)) if why.contains("no such channel")));
    }
}

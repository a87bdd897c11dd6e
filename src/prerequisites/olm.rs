//! What the Operator Lifecycle Manager says of a package.

use dsc_operator_engine::{
    external_kinds,
    object::external::{Cause, Conditions},
    prelude::*,
};
use serde::Deserialize;

external_kinds! {
    pub ClusterServiceVersion("operators.coreos.com", "v1alpha1", "clusterserviceversions"), status: CsvStatus;
    pub Subscription("operators.coreos.com", "v1alpha1", "subscriptions"), spec: SubscriptionSpec, status: Conditions;
    OperatorCondition("operators.coreos.com", "v2", "operatorconditions");
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct CsvStatus {
    phase: String,
    #[serde(flatten)]
    cause: Cause,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SubscriptionSpec {
    /// The package.
    name: String,
}

/// `None` if OLM does not know of the package. `title` is its name in messages.
pub fn readiness(view: &View, package: &str, title: &str) -> Fact<Option<Readiness>> {
    // OLM copies an operator's ClusterServiceVersion into every namespace that it serves.
    let originals = Query::all().without_label("olm.copiedFrom");
    let versions = view.list(originals.keeping(&["/status/phase", "/status/reason", "/status/message"]));
    let subscriptions = view.list(Query::all().keeping(&["/spec/name", "/status/conditions"]));
    let conditions = view.list::<OperatorCondition>(Query::all().keeping(&[]));
    let readiness = judge(package, title, &versions?, &subscriptions?);
    // Upstream's only sign. It shows that the operator is there, but not how it fares.
    let is_present = conditions?.iter().any(|condition| is_version_of(package, condition));
    Ok(readiness.or_else(|| is_present.then(|| Readiness::Ready(format!("{title} is installed")))))
}

/// Up to the dot, as `servicemeshoperator` is also the start of `servicemeshoperator3`.
fn is_version_of(package: &str, object: &impl ResourceExt) -> bool {
    object.name_any().split('.').next() == Some(package)
}

fn judge(
    package: &str,
    title: &str,
    versions: &[ClusterServiceVersion],
    subscriptions: &[Subscription],
) -> Option<Readiness> {
    let works = |csv: &ClusterServiceVersion| matches!(&*csv.status.phase, "Succeeded" | "Replacing");
    if let Some(csv) = versions.iter().filter(|csv| is_version_of(package, *csv)).max_by_key(|csv| works(csv)) {
        return Some(match &*csv.status.phase {
            _ if works(csv) => Readiness::Ready(format!("{title} is installed")),
            "Failed" => {
                Readiness::Failed(format!("{title} has failed: see {} ({})", ObjectKey::of(csv), csv.status.cause))
            }
            _ => Readiness::Progressing(format!("{title} is being installed ({})", csv.name_any())),
        });
    }
    let subscription = subscriptions.iter().find(|subscription| subscription.spec.name == package)?;
    let key = ObjectKey::of(subscription);
    Some(if let Some(failed) = subscription.status.holding("ResolutionFailed") {
        Readiness::Failed(format!("{title} cannot be installed: see {key} ({})", failed.cause))
    } else if let Some(pending) = subscription.status.holding("InstallPlanPending") {
        Readiness::Progressing(format!("{title} waits for the install plan of {key} ({})", pending.cause))
    } else {
        Readiness::Progressing(format!("{title} is being installed ({key})"))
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
        assert_eq!(judge("mesh", "it", &[csv("mesh3.v3.1.0", "Succeeded")], &[]), None);
    }

    #[test]
    fn the_phase_decides_and_an_upgrade_is_no_outage() {
        let both = [csv("mesh.v2.5.0", "Replacing"), csv("mesh.v2.6.0", "Installing")];
        assert!(matches!(judge("mesh", "it", &both[1..], &[]), Some(Readiness::Progressing(_))));
        assert!(matches!(judge("mesh", "it", &both, &[]), Some(Readiness::Ready(_))));
    }

    #[test]
    fn a_subscription_is_matched_by_its_package() {
        let failed = json!({"type": "ResolutionFailed", "status": "True", "message": "no such channel"});
        let subscription = from_value(json!({"spec": {"name": "mesh"}, "status": {"conditions": [failed]}})).unwrap();
        let readiness = judge("mesh", "it", &[], &[subscription]);
        assert!(matches!(readiness, Some(Readiness::Failed(why)) if why.contains("no such channel")));
    }
}

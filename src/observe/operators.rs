//! Whether another operator is installed. Its CRDs outlive it, and OLM is only one way to install it.

use super::{Detail, Fact, Query, Verdict, View, verdict::says};
use crate::{
    kinds::{CSV, DEPLOYMENT, OPERATOR_CONDITION, SUBSCRIPTION},
    object::{Kind, Object},
};

pub struct Package {
    pub title: &'static str,
    /// Its name in OLM.
    pub name: &'static str,
    /// Its Deployment when it is installed in another way.
    pub deployment: &'static str,
    /// The kind through which it is used.
    pub kind: Kind,
}

impl Package {
    /// Up to the dot, as `servicemeshoperator` is also the start of `servicemeshoperator3`.
    fn has_version(&self, object: &Object) -> bool {
        object.name().split('.').next() == Some(self.name)
    }
}

#[derive(Clone, Debug)]
pub struct Operator {
    /// Ready means that its resource may be created.
    pub verdict: Verdict,
    /// More than its CRDs is there.
    pub is_seen: Fact<bool>,
    title: &'static str,
}

impl Operator {
    pub fn observe(view: &View, package: &Package) -> Self {
        let olm = in_olm(view, package);
        let verdict = view.serves(&package.kind).map(|is_served| match (olm.clone(), is_served) {
            (Ok(Some(unready)), _) if !unready.is_ready() => unready,
            (_, true) => Verdict::Ready(format!("{} is installed", package.title)),
            (Ok(Some(_)), false) => {
                Verdict::Progressing(format!("{} does not serve {} yet", package.title, package.kind.name))
            }
            (_, false) => Verdict::Absent(format!(
                "{} is not installed: install it (OLM package {})",
                package.title, package.name
            )),
        });
        let runs = || view.list(&Query::all(&DEPLOYMENT).named(package.deployment).keeping(Detail::Fields(&[])));
        let is_seen =
            olm.and_then(|verdict| Ok(verdict.is_some() || view.serves(&package.kind)? && !runs()?.is_empty()));
        Self { verdict: verdict.into(), is_seen, title: package.title }
    }

    /// Where its resource stands. While that has no status, the operator's own state is the better answer.
    pub fn explain(&self, resource: Fact<Option<&Object>>, name: &str, judge: impl Fn(&Object) -> Verdict) -> Verdict {
        match resource {
            Err(failure) => Verdict::Unknown(failure),
            Ok(Some(live)) if !live.condition("Ready").is_null() => judge(live),
            _ if !self.verdict.is_ready() => self.verdict.clone(),
            Ok(None) => Verdict::Progressing(format!("{name} does not exist yet")),
            Ok(Some(live)) if self.is_seen == Ok(false) => {
                Verdict::Progressing(format!("{} has no status yet: check that {} is running", live.id(), self.title))
            }
            Ok(Some(live)) => judge(live),
        }
    }
}

/// What OLM says of a package, if it knows of it.
pub fn in_olm(view: &View, package: &Package) -> Fact<Option<Verdict>> {
    let subscriptions =
        Query::all(&SUBSCRIPTION).keeping(Detail::Fields(&[&["spec", "name"], &["status", "conditions"]]));
    let conditions = view.list(&Query::all(&OPERATOR_CONDITION).keeping(Detail::Fields(&[])));
    let verdict = judge(package, &versions(view)?, &view.list(&subscriptions)?);
    // Upstream's only sign. It shows that the operator is there, but not how it fares.
    let is_present = conditions?.iter().any(|condition| package.has_version(condition));
    Ok(verdict.or_else(|| is_present.then(|| Verdict::Ready(format!("{} is installed", package.title)))))
}

/// The name and state of every installed operator's ClusterServiceVersion, without the copies in each namespace.
pub fn versions(view: &View) -> Fact<Vec<Object>> {
    let state = Detail::Fields(&[&["status", "phase"], &["status", "reason"], &["status", "message"]]);
    view.list(&Query::all(&CSV).labelled("!olm.copiedFrom").keeping(state))
}

fn judge(package: &Package, versions: &[Object], subscriptions: &[Object]) -> Option<Verdict> {
    let title = package.title;
    let works = |csv: &Object| ["Succeeded", "Replacing"].contains(&csv.text("/status/phase"));
    if let Some(csv) = versions.iter().filter(|csv| package.has_version(csv)).max_by_key(|csv| works(csv)) {
        return Some(match csv.text("/status/phase") {
            _ if works(csv) => Verdict::Ready(format!("{title} is installed")),
            "Failed" => Verdict::Failed(format!("{title} has failed: see {} ({})", csv.id(), says(csv.at("/status")))),
            _ => Verdict::Progressing(format!("{title} is being installed ({})", csv.name())),
        });
    }
    let subscription = subscriptions.iter().find(|it| it.text("/spec/name") == package.name)?;
    let id = subscription.id();
    Some(if subscription.is_true("ResolutionFailed") {
        Verdict::Failed(format!(
            "{title} cannot be installed: see {id} ({})",
            says(subscription.condition("ResolutionFailed"))
        ))
    } else if subscription.is_true("InstallPlanPending") {
        Verdict::Progressing(format!(
            "{title} waits for the install plan of {id} ({})",
            says(subscription.condition("InstallPlanPending"))
        ))
    } else {
        Verdict::Progressing(format!("{title} is being installed ({id})"))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::observe::mesh::maistra::OPERATOR as SERVICE_MESH_2;

    fn csv(name: &str, phase: &str) -> Object {
        CSV.object("operators", name).with("status", json!({"phase": phase, "reason": "InstallSucceeded"}))
    }

    #[test]
    fn only_the_packages_own_versions_count() {
        assert_eq!(judge(&SERVICE_MESH_2, &[csv("servicemeshoperator3.v3.1.0", "Succeeded")], &[]), None);
    }

    #[test]
    fn the_phase_decides_and_an_upgrade_is_no_outage() {
        let (old, new) =
            (csv("servicemeshoperator.v2.5.0", "Replacing"), csv("servicemeshoperator.v2.6.0", "Installing"));
        assert!(matches!(judge(&SERVICE_MESH_2, std::slice::from_ref(&new), &[]), Some(Verdict::Progressing(_))));
        assert!(matches!(judge(&SERVICE_MESH_2, &[old, new], &[]), Some(Verdict::Ready(_))));
    }

    #[test]
    fn a_subscription_is_matched_by_its_package() {
        let failed =
            json!({"conditions": [{"type": "ResolutionFailed", "status": "True", "message": "no such channel"}]});
        let subscription =
            SUBSCRIPTION.object("a", "any").with("spec", json!({"name": "servicemeshoperator"})).with("status", failed);
        assert!(
            matches!(judge(&SERVICE_MESH_2, &[], &[subscription]), Some(Verdict::Failed(why)) if why.contains("no such channel"))
        );
    }
}

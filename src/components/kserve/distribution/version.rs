//! Which release of KServe is to run, and which one does.

use dsc_operator_api::{
    components::{Distribution, KserveDetails, KserveSpec},
    status::Release,
};
use dsc_operator_engine::{ownership, prelude::*, workload};
use dsc_operator_manifests::Version;
use k8s_openapi::api::apps::v1::Deployment;
use kube::Resource;
use serde_json::json;

use crate::{components::kserve::definitions::COMMUNITY, platform::images::Reference};

/// Annotations of the controller's Deployment. Unlike the status, they outlast a restore.
const DISTRIBUTION: &str = "dsc-operator.opendatahub.io/distribution";
pub const VERSION: &str = "dsc-operator.opendatahub.io/version";

pub fn distribution(controller: &impl Resource) -> Option<Distribution> {
    serde_json::from_value(json!(controller.annotation(DISTRIBUTION)?)).ok()
}

pub fn mark(controller: &mut DynamicObject, distribution: Distribution, version: Option<&str>) {
    controller.annotations_mut().insert(DISTRIBUTION.into(), format!("{distribution:?}"));
    controller.annotations_mut().extend(version.map(|version| (VERSION.into(), version.into())));
}

/// Whether both are of one distribution and release.
pub fn is_same(planned: &DynamicObject, running: &Deployment) -> bool {
    [DISTRIBUTION, VERSION].iter().all(|key| planned.annotation(key) == running.annotation(key))
}

/// The release that a controller runs. Ours has it in an annotation, and another installer's only in its image's tag.
pub fn of(controller: &Deployment) -> Option<Version> {
    if ownership::is_marked(controller) {
        return Version::parse(controller.annotation(VERSION)?);
    }
    let containers = &controller.spec.as_ref()?.template.spec.as_ref()?.containers;
    let manager = containers.iter().find(|container| container.name == "manager")?;
    Version::parse(&Reference::parse(manager.image.as_ref()?)?.tag?)
}

/// Picks one of the `shipped` releases, which are sorted oldest first. Unless one is `asked` for, the `present` release
/// stays, or gives way to the next newer one if it is no longer shipped. A new install gets the newest.
pub fn choose(asked: Option<&str>, present: Option<Version>, shipped: &[Version]) -> Result<Version, Condition> {
    if shipped.is_empty() {
        let message = format!(
            "there are no manifests: DEFAULT_MANIFESTS_PATH has no release in {}, which `dsc-operator manifests fetch` gets",
            COMMUNITY.parent
        );
        return Err(Condition::stalled(Reason::NoManifests, message));
    }
    let (found, lack) = match (asked, present) {
        (Some(asked), _) => {
            let named = Version::parse(asked).or(Version::parse(&format!("v{asked}")));
            (shipped.iter().find(|it| Some(*it) == named.as_ref()), format!("version {asked:?} is unknown"))
        }
        (None, Some(present)) => {
            let lack = format!("KServe {present} runs, and to go back from it, version must be set");
            (shipped.iter().find(|it| **it >= present), lack)
        }
        (None, None) => (shipped.last(), String::new()),
    };
    let all = Vec::from_iter(shipped.iter().map(Version::to_string)).join(", ");
    found.cloned().ok_or_else(|| Condition::stalled(Reason::UnknownVersion, format!("{lack}: the operator has {all}")))
}

/// The distributions other than `Community` have `only` one release, so a spec that asks for another is refused.
pub fn refuse_another(spec: &KserveSpec, only: Option<&str>) -> Result<(), Condition> {
    let Some(asked) = spec.version.as_deref().filter(|asked| Some(*asked) != only) else { return Ok(()) };
    let only = only.unwrap_or("its own");
    let message = format!("version {asked:?} needs the distribution Community, as this one has only {only}");
    Err(Condition::stalled(Reason::UnknownVersion, message))
}

/// The version for the status. It changes only when the controller's rollout has finished.
pub fn running(controller: Option<&Deployment>, recorded: &KserveDetails) -> Option<String> {
    let settled = controller.filter(|live| workload::unfinished_rollout(live).is_none());
    settled.and_then(|live| live.annotation(VERSION)).map(Into::into).or(recorded.version.clone())
}

pub fn release(version: String) -> Release {
    Release { name: "KServe".into(), version: Some(version), repo_url: Some("https://github.com/kserve/kserve".into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_runs_stays_unless_another_is_asked_or_it_is_no_longer_shipped() {
        let shipped = ["v0.9.0", "v0.19.0", "v0.20.0"].map(|name| Version::parse(name).unwrap());
        let chosen = |asked, present: &str| {
            choose(asked, Version::parse(present), &shipped).map(|it| it.to_string()).unwrap_or_else(|why| why.message)
        };
        assert_eq!(chosen(None, ""), "v0.20.0");
        assert_eq!(chosen(None, "v0.19.0"), "v0.19.0");
        assert_eq!(chosen(None, "v0.18.0"), "v0.19.0");
        assert_eq!(chosen(Some("0.19.0"), "v0.20.0"), "v0.19.0");
        assert!(chosen(None, "v0.21.0").starts_with("KServe v0.21.0 runs"));
        assert_eq!(chosen(Some("../x"), ""), r#"version "../x" is unknown: the operator has v0.9.0, v0.19.0, v0.20.0"#);
    }
}

//! What the DSC can hold, but the release that runs does not act on. It is stored, and the status says so.

use dsc_operator_api::{components::Component, dsc::DataScienceCluster};
use dsc_operator_engine::prelude::*;

use super::{Components, Definition, OdhRelease};

/// What to say of a component that is Managed, and that only the other release has.
pub fn component(&Definition { name, only_in, .. }: &Definition) -> String {
    match only_in {
        Some(OdhRelease::V3_5) => format!(
            "{name} is a component of Open Data Hub 3: add `release: \"3.5\"` to the DSCInitialization's spec, \
             or set it to Removed"
        ),
        _ => format!("release 3.5 has no {name}: set it to Removed"),
    }
}

pub fn is_managed<Spec: Default>(block: &Option<Component<Spec>>) -> bool {
    block.as_ref().is_some_and(Component::is_managed)
}

/// The paths of those settings that ask for something. One that only switches a feature off asks for nothing.
pub fn asked_for<const N: usize>(settings: [(&'static str, bool); N]) -> Vec<&'static str> {
    settings.into_iter().filter_map(|(path, asks)| asks.then_some(path)).collect()
}

/// The full path of each setting that asks for something we do not do.
pub fn settings(dsc: &DataScienceCluster, components: &Components, release: OdhRelease) -> Vec<String> {
    let mut paths = Vec::new();
    for component in components {
        let name = component.names().name;
        paths.extend(
            component.unsupported_settings(dsc, release).iter().map(|path| format!("spec.components.{name}.{path}")),
        );
    }
    paths.sort();
    paths
}

pub(super) fn warning(settings: &[String], release: OdhRelease) -> Option<Condition> {
    let message = format!("settings that have no effect in release {release}: {}", settings.join(", "));
    (!settings.is_empty()).then(|| Condition::warning("SettingsSupported", Reason::NotSupported, message))
}

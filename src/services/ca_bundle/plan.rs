//! What one namespace needs. Pure.

use std::sync::Arc;

use dsc_operator_api::{ManagementState, dsci::TrustedCaBundle};
use dsc_operator_engine::{Client, cache::Summary, digest, prelude::*};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use kube::{Resource, api::ObjectMeta};

use super::config_map::{self, LiveConfigMap, NAME, State};

const INJECT: &str = "security.opendatahub.io/inject-trusted-ca-bundle";

/// What the DSCI asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Bundle {
    /// There is no DSCI, or none that can be read.
    Unknown,
    Managed {
        text: Arc<str>,
        digest: String,
    },
    Unmanaged,
    Removed,
}

impl From<TrustedCaBundle> for Bundle {
    fn from(spec: TrustedCaBundle) -> Self {
        let text = format!("{}\n", spec.custom_ca_bundle.trim_start_matches('\u{feff}').trim());
        match spec.management_state {
            ManagementState::Managed => Self::Managed { digest: digest::of(&text), text: text.into() },
            ManagementState::Unmanaged => Self::Unmanaged,
            ManagementState::Removed => Self::Removed,
        }
    }
}

/// A namespace that is neither the cluster's own nor being deleted.
#[derive(Clone, PartialEq, Resource)]
#[resource(inherit = Namespace)]
pub struct TargetNamespace {
    metadata: ObjectMeta,
    is_opted_out: bool,
}

impl Summary for TargetNamespace {
    fn of(namespace: &DynamicObject) -> Self {
        let is_opted_out = matches!(namespace.annotation(INJECT), Some("false" | "False" | "FALSE" | "f" | "F" | "0"));
        Self { metadata: cluster_scoped(&namespace.name_any()), is_opted_out }
    }

    fn is_kept(namespace: &DynamicObject) -> bool {
        let name = namespace.name_any();
        let has_reserved_prefix = name.starts_with("openshift-") || name.starts_with("kube-");
        !(has_reserved_prefix || name == "default" || name == "openshift" || namespace.is_terminating())
    }
}

pub enum Action {
    None,
    Apply(ConfigMap),
    Delete(ObjectMeta),
    Conflict { creator: Box<str> },
}

pub fn decide(bundle: &Bundle, namespace: &TargetNamespace, live: Option<&LiveConfigMap>) -> Action {
    let name = namespace.name_any();
    let must_go = namespace.is_opted_out || *bundle == Bundle::Removed;
    match (bundle, live.map(|live| &live.state)) {
        (Bundle::Unknown, _) => Action::None,
        (_, Some(State::Ours { uid, resource_version, .. })) if must_go => Action::Delete(ObjectMeta {
            uid: Some(uid.to_string()),
            resource_version: Some(resource_version.to_string()),
            ..namespaced(&name, NAME)
        }),
        (Bundle::Managed { text, digest }, state) if !must_go => {
            let version = match state {
                None => Client::ONLY_IF_NEW,
                Some(State::Ours { resource_version, digest: written, .. }) if written.as_deref() != Some(digest) => {
                    resource_version
                }
                Some(State::Foreign { creator }) => return Action::Conflict { creator: creator.clone() },
                Some(_) => return Action::None,
            };
            let mut desired = config_map::desired(&name, text, digest);
            desired.metadata.resource_version = Some(version.into());
            Action::Apply(desired)
        }
        _ => Action::None,
    }
}

#[cfg(test)]
mod tests {
    use dsc_operator_engine::{apply::Competitor, object::to_dynamic};

    use super::*;

    fn managed(text: &str) -> Bundle {
        TrustedCaBundle { management_state: ManagementState::Managed, custom_ca_bundle: text.into() }.into()
    }

    fn namespace(name: &str, inject: &str) -> DynamicObject {
        to_dynamic(&Namespace { metadata: cluster_scoped(name), ..Default::default() }).with_annotation(INJECT, inject)
    }

    #[test]
    fn the_text_ends_in_one_newline_however_it_was_saved() {
        for (given, stored) in [("", "\n"), ("\u{feff} pem\r\n\n", "pem\n")] {
            assert_eq!(managed(given), Bundle::Managed { text: stored.into(), digest: digest::of(stored) });
        }
    }

    #[test]
    fn reserved_namespaces_are_passed_over_and_only_a_false_value_opts_out() {
        let is_kept = |name| TargetNamespace::is_kept(&namespace(name, "true"));
        assert_eq!(["default", "openshift", "openshift-ingress", "kube-system"].map(is_kept), [false; 4]);
        assert_eq!(["kubeflow", "openshifty"].map(is_kept), [true; 2]);
        let is_opted_out = |value| TargetNamespace::of(&namespace("a", value)).is_opted_out;
        assert_eq!(["false", "F", "0"].map(is_opted_out), [true; 3]);
        assert_eq!(["true", "no", ""].map(is_opted_out), [false; 3]);
    }

    #[test]
    fn only_our_own_is_ever_deleted_or_rewritten() {
        let ours = State::Ours {
            uid: "u".into(),
            resource_version: "7".into(),
            digest: None,
            editor: Competitor::Edits(None),
        };
        for bundle in [Bundle::Unknown, managed("pem"), Bundle::Unmanaged, Bundle::Removed] {
            for is_opted_out in [false, true] {
                let namespace = TargetNamespace { metadata: cluster_scoped("a"), is_opted_out };
                let action = |state| decide(&bundle, &namespace, Some(&LiveConfigMap { namespace: "a".into(), state }));
                for theirs in [State::Foreign { creator: "kubectl".into() }, State::Ignored] {
                    assert!(matches!(action(theirs), Action::None | Action::Conflict { .. }));
                }
                let goes = bundle == Bundle::Removed || (is_opted_out && bundle != Bundle::Unknown);
                assert_eq!(matches!(action(ours.clone()), Action::Delete(_)), goes);
            }
        }
    }
}

//! The bundle's ConfigMap, as it should be and as it is.
//!
//! OpenShift adds some 200 KB to each, so only their metadata is ever read. A digest tells which bundle one was
//! written with, and field ownership tells whether it has been edited since.

use std::borrow::Cow;

use dsc_operator_engine::{
    apply::{Competitor, is_applied},
    cache::Summary,
    object::to_dynamic,
    ownership::{self, DIGEST},
    prelude::*,
};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::runtime::reflector;

pub const NAME: &str = "odh-trusted-ca-bundle";
pub const MANAGER: &str = "platform.opendatahub.io/trustedcabundle";

/// The ConfigMap to write. It lacks the platform's `part-of` label on purpose, or the engine's cache would hold every
/// copy with its data.
pub fn desired(namespace: &str, text: &str, digest: &str) -> ConfigMap {
    let key = ObjectKey::new::<ConfigMap>(Some(namespace), NAME);
    essentials(namespace, text, digest).with_annotation(ownership::MADE_AS, &key.to_string())
}

/// The fields that are repaired when they differ. `desired` adds an annotation whose absence is not worth a write in
/// every namespace.
fn essentials(namespace: &str, text: &str, digest: &str) -> ConfigMap {
    let data = Some([("odh-ca-bundle.crt".into(), text.into())].into());
    ConfigMap { metadata: namespaced(namespace, NAME), data, ..ConfigMap::default() }
        .with_label("app.kubernetes.io/part-of", "opendatahub-operator")
        .with_label("config.openshift.io/inject-trusted-cabundle", "true")
        .with_annotation(DIGEST, digest)
}

/// What is kept in memory of a ConfigMap in the cluster. There is one for each namespace, so it does without an
/// `ObjectMeta`, which alone is 360 bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveConfigMap {
    pub namespace: Box<str>,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// `digest` is missing once a field of ours has been edited.
    Ours {
        uid: Box<str>,
        resource_version: Box<str>,
        digest: Option<Box<str>>,
        editor: Competitor,
    },
    Foreign {
        creator: Box<str>,
    },
    /// It is annotated as the user's, or is being deleted.
    Ignored,
}

impl LiveConfigMap {
    pub fn editor(&self) -> Competitor {
        if let State::Ours { editor, .. } = &self.state { editor.clone() } else { Competitor::Edits(None) }
    }
}

impl Summary for LiveConfigMap {
    fn of(live: &DynamicObject) -> Self {
        let namespace = live.namespace().unwrap_or_default();
        Self { state: state(&namespace, live), namespace: namespace.into() }
    }
}

/// Labels prove nothing here: users copy the ConfigMap, labels and all, to keep one of their own.
fn state(namespace: &str, live: &DynamicObject) -> State {
    if ownership::is_opted_out(live) || live.is_terminating() {
        return State::Ignored;
    }
    let is_ours = ownership::managers(live).contains(&MANAGER) || ownership::is_original(live);
    if !is_ours || ownership::is_claimed(live, MANAGER, None) {
        return State::Foreign { creator: ownership::creator(live).into() };
    }
    let is_intact = |digest: &&str| is_applied(&to_dynamic(&essentials(namespace, "any text", digest)), live, MANAGER);
    let digest = live.annotation(DIGEST).filter(is_intact).map(Into::into);
    State::Ours {
        uid: live.uid().unwrap_or_default().into(),
        resource_version: live.resource_version().unwrap_or_default().into(),
        editor: if digest.is_some() { Competitor::Edits(None) } else { Competitor::editor_of(live, MANAGER) },
        digest,
    }
}

/// All these ConfigMaps have the same name, so the store uses the namespace as the key.
impl reflector::Lookup for LiveConfigMap {
    type DynamicType = ();

    fn kind((): &()) -> Cow<'_, str> {
        "ConfigMap".into()
    }

    fn group((): &()) -> Cow<'_, str> {
        "".into()
    }

    fn version((): &()) -> Cow<'_, str> {
        "v1".into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        "configmaps".into()
    }

    fn name(&self) -> Option<Cow<'_, str>> {
        Some(Cow::Borrowed(&self.namespace))
    }

    fn namespace(&self) -> Option<Cow<'_, str>> {
        None
    }

    fn resource_version(&self) -> Option<Cow<'_, str>> {
        None
    }

    fn uid(&self) -> Option<Cow<'_, str>> {
        None
    }
}

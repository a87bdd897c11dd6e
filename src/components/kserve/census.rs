//! What the platform keeps in mind of all models. Most ask for nothing, and then cost no memory here.

use std::collections::BTreeMap;

use dsc_operator_engine::{cache::Snapshot, prelude::*};
use k8s_openapi::api::core::v1::Namespace;

use super::{
    auth::authentication::{Check, Protection},
    guard::{parts::Model, rollout::Traces},
    models::VISIBILITY,
    storage_config,
};

pub struct Census {
    /// Those that need a token or have had a guard, and those with a label for their visibility or a connection.
    pub notable: Vec<DynamicObject>,
    /// Each namespace that has a model, if it can be read.
    pub namespaces: Vec<Option<Namespace>>,
}

impl Census {
    /// What cannot be read yet wakes the reader when it can. Of the models whose namespace cannot, one counts as notable, so
    /// that whoever looks at them meets the failure.
    pub fn take(view: &View, protection: &Protection, all: &Snapshot) -> Self {
        let traces = (!all.is_empty()).then(|| Traces::observe(view).ok()).flatten();
        let (mut notable, mut namespaces, mut has_unknown) = (Vec::new(), BTreeMap::new(), false);
        for model in all.objects() {
            let read = |name: &String| view.get_managed::<Namespace>(None, name);
            let needs_token = match namespaces.entry(model.namespace().unwrap_or_default()).or_insert_with_key(read) {
                Ok(namespace) => protection.check(&model, namespace.as_ref()) != Check::Nobody,
                Err(_) => !std::mem::replace(&mut has_unknown, true),
            };
            let is_notable = needs_token
                || traces.as_ref().is_some_and(|traces| Model::of(&model).is_some_and(|model| traces.has(&model)))
                || VISIBILITY.iter().any(|label| model.label(label).is_some())
                || storage_config::connection(&model).is_some();
            notable.extend(is_notable.then_some(model));
        }
        Self { notable, namespaces: namespaces.into_values().map(|found| found.ok().flatten()).collect() }
    }
}

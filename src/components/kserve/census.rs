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

#[derive(Default)]
pub struct Census {
    /// Those that need a token or have had a guard, and those with a label for their visibility or a connection.
    pub notable: Vec<DynamicObject>,
    /// Each namespace that has a model, if it can be read.
    pub namespaces: BTreeMap<String, Option<Namespace>>,
}

impl Census {
    /// A model about which something cannot be read counts as notable, so that whoever looks at it meets that failure.
    pub fn take(view: &View, protection: &Protection, all: &Snapshot) -> Self {
        let mut census = Self::default();
        let Some(traces) = (!all.is_empty()).then(|| Traces::observe(view)) else { return census };
        for model in all.objects() {
            let name = model.namespace().unwrap_or_default();
            let read = |name: &String| view.get_managed::<Namespace>(None, name).ok().flatten();
            let namespace = census.namespaces.entry(name).or_insert_with_key(read);
            let has_no_trace = |traces: &Traces| Model::of(&model).is_none_or(|model| !traces.has(&model));
            let is_plain = namespace.as_ref().is_some_and(|it| protection.check(&model, Some(it)) == Check::Nobody)
                && traces.as_ref().is_ok_and(has_no_trace)
                && VISIBILITY.iter().all(|label| model.label(label).is_none())
                && storage_config::connection(&model).is_none();
            census.notable.extend((!is_plain).then_some(model));
        }
        census
    }
}

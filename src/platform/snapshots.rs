//! For testing plans without a cluster. `UPDATE=1 hack/test` rewrites the snapshots.

use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::Rendered;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Component, Manifests};

/// Manifests with one object that is inert and one that runs.
pub const WORKLOAD: &str = "
{apiVersion: v1, kind: ServiceAccount, metadata: {name: manager}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: manager}}";

/// The component's plan for `spec`, given these facts and the manifests in `yaml`.
pub fn planned<C: Component<Spec: DeserializeOwned>>(
    component: &C,
    spec: Value,
    facts: &C::Facts,
    yaml: &str,
) -> Result<Plan<C::Details>, Condition> {
    let tree = Rendered::embedded(yaml, "", "releases: [{name: Widgets, version: v1}]").unwrap();
    component.plan(
        &serde_json::from_value(spec).unwrap(),
        facts,
        &Manifests::of(component.definition(Default::default()), tree.into()),
    )
}

/// Compares a plan, as YAML, with the snapshot that is named after the test.
macro_rules! assert_plan {
    ($plan:expr) => {
        insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!(dsc_operator_manifests::yaml::to_string(&$plan).unwrap());
        })
    };
}

pub(crate) use assert_plan;

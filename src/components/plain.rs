//! The components that are nothing but their manifests, one row each.

use std::{borrow::Borrow, marker::PhantomData};

use dsc_operator_api::{
    components::{self, CommonSpec, ComponentSpecs},
    dsc::DataScienceCluster,
    status::{Releases, Status},
};
use dsc_operator_engine::{object::Kind, prelude::*};
use dsc_operator_manifests::{Params, Tree};
use kube::core::object::{HasSpec, HasStatus};

use crate::platform::{Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source};

pub const CODEFLARE: Plain<components::CodeFlare> = Plain::new(
    "codeflare",
    |all| &all.codeflare,
    &[Tree::new(
        "default",
        &[Params {
            file: "manager/params.env",
            images: &[("codeflare-operator-controller-image", "ODH_CODEFLARE_OPERATOR")],
            planned: &["namespace"],
        }],
    )],
);

pub const FEAST: Plain<components::FeastOperator> = Plain::new(
    "feastoperator",
    |all| &all.feastoperator,
    &[Tree::new(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("RELATED_IMAGE_FEAST_OPERATOR", "ODH_FEAST_OPERATOR"),
                ("RELATED_IMAGE_FEATURE_SERVER", "ODH_FEATURE_SERVER"),
            ],
            planned: &[],
        }],
    )],
);

pub const LLAMA_STACK: Plain<components::LlamaStackOperator> = Plain::new(
    "llamastackoperator",
    |all| &all.llamastackoperator,
    &[Tree::new(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("RELATED_IMAGE_ODH_LLAMASTACK_OPERATOR", "ODH_LLAMA_STACK_K8S_OPERATOR"),
                ("RELATED_IMAGE_RH_DISTRIBUTION", "ODH_LLAMA_STACK_CORE"),
            ],
            planned: &[],
        }],
    )],
);

pub const RAY: Plain<components::Ray> = Plain::new(
    "ray",
    |all| &all.ray,
    &[Tree::new(
        "openshift",
        &[Params {
            file: "openshift/params.env",
            images: &[("odh-kuberay-operator-controller-image", "ODH_KUBERAY_OPERATOR_CONTROLLER")],
            planned: &["namespace"],
        }],
    )],
);

pub const TRAINING: Plain<components::TrainingOperator> = Plain::new(
    "trainingoperator",
    |all| &all.trainingoperator,
    &[Tree::new(
        "rhoai",
        &[Params {
            file: "rhoai/params.env",
            images: &[("odh-training-operator-controller-image", "ODH_TRAINING_OPERATOR")],
            planned: &[],
        }],
    )],
);

/// Finds a component's block in the DataScienceCluster.
type Block = fn(&ComponentSpecs) -> &Option<components::Component<CommonSpec>>;

pub struct Plain<K> {
    definition: Definition,
    block: Block,
    resource: PhantomData<fn() -> K>,
}

impl<K> Plain<K> {
    const fn new(name: &'static str, block: Block, trees: &'static [Tree]) -> Self {
        Self { definition: Definition { trees, ..Definition::new(name) }, block, resource: PhantomData }
    }
}

impl<K: Kind + HasSpec<Spec: Borrow<CommonSpec>> + HasStatus<Status = Status<Releases>> + 'static> Component
    for Plain<K>
{
    type Parent = DataScienceCluster;
    type Resource = K;
    type Spec = CommonSpec;
    type Details = Releases;
    type Facts = ();

    fn definition(&self, _: OdhRelease) -> Definition {
        self.definition
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<CommonSpec>> {
        Ok(Request::of((self.block)(&dsc.spec.components)))
    }

    fn observe(&self, _: &View, _: &Context, resource: &K) -> Result<((), Source), Condition> {
        Ok(((), Source::new(&self.definition, resource.spec().borrow())))
    }

    fn plan(&self, spec: &CommonSpec, (): &(), manifests: &Manifests) -> Result<Plan<Releases>, Condition> {
        Ok(manifests.deploy(manifests.objects(&[])?, spec))
    }
}

impl<K: Kind + HasSpec<Spec: Borrow<CommonSpec>> + HasStatus<Status = Status<Releases>> + 'static> Offline
    for Plain<K>
{
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::platform::snapshots::{WORKLOAD, assert_plan, planned};

    #[test]
    fn a_plain_component_is_its_manifests_with_the_overrides() {
        let spec = json!({"deployments": [{"name": "manager", "replicas": 2}, {"name": "misspelt"}]});
        assert_plan!(planned(&RAY, spec, &(), WORKLOAD).unwrap());
    }
}

//! The components that are nothing but their manifests, one row each.

use std::{borrow::Borrow, marker::PhantomData};

use dsc_operator_api::{
    components::{self, CommonSpec, ComponentSpecs},
    dsc::DataScienceCluster,
    status::{Releases, Status},
};
use dsc_operator_engine::{object::Kind, prelude::*};
use dsc_operator_manifests::{Params, Tree};
use kube::{
    api::ApiResource,
    core::object::{HasSpec, HasStatus},
};

use crate::{
    platform::{Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source},
    prerequisites::kinds::JobSet,
};

pub const CODEFLARE: Plain<components::CodeFlare> = Plain::new(
    "codeflare",
    |all| Request::of(&all.codeflare),
    &[Tree::new(
        "default",
        &[Params {
            file: "manager/params.env",
            images: &[("codeflare-operator-controller-image", "ODH_CODEFLARE_OPERATOR")],
            planned: &["namespace"],
        }],
    )],
)
.only_in_2_35();

pub const FEAST: Plain<components::FeastOperator> = Plain::new(
    "feastoperator",
    |all| Request::of(&all.feastoperator),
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
)
.only_in_2_35();

pub const LLAMA_STACK: Plain<components::LlamaStackOperator> = Plain::new(
    "llamastackoperator",
    |all| Request::of(&all.llamastackoperator),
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
)
.only_in_2_35();

pub const OGX: Plain<components::OGX> = Plain::new(
    "ogx",
    |all| Request::of_switch(&all.ogx),
    &[Tree {
        parents_overlay: Some("overlays/openshift"),
        ..Tree::new(
            "overlays/odh",
            &[Params {
                file: "overlays/odh/params.env",
                images: &[
                    ("RELATED_IMAGE_ODH_OGX_OPERATOR", "ODH_OGX_K8S_OPERATOR"),
                    ("RELATED_IMAGE_RH_DISTRIBUTION", "ODH_OGX_CORE"),
                ],
                planned: &[],
            }],
        )
    }],
)
.only_in_3_5("odh-3.5/ogx");

pub const RAY: Plain<components::Ray> = Plain::new(
    "ray",
    |all| Request::of(&all.ray),
    &[Tree::new(
        "openshift",
        &[Params {
            file: "openshift/params.env",
            images: &[("odh-kuberay-operator-controller-image", "ODH_KUBERAY_OPERATOR_CONTROLLER")],
            planned: &["namespace"],
        }],
    )],
)
.also_in_3_5(
    "odh-3.5/ray",
    &[Tree::new(
        "openshift",
        &[Params {
            file: "openshift/params.env",
            images: &[
                ("odh-kuberay-operator-controller-image", "ODH_KUBERAY_OPERATOR_CONTROLLER"),
                ("odh-kube-rbac-proxy-image", "ODH_KUBE_RBAC_PROXY"),
            ],
            planned: &["namespace"],
        }],
    )],
);

pub const SPARK: Plain<components::SparkOperator> = Plain::new(
    "sparkoperator",
    |all| Request::of_switch(&all.sparkoperator),
    &[Tree::new(
        "overlays/odh",
        &[Params {
            file: "overlays/odh/params.env",
            images: &[
                ("SPARK_OPERATOR_CONTROLLER_IMAGE", "ODH_SPARK_OPERATOR"),
                ("SPARK_OPERATOR_WEBHOOK_IMAGE", "ODH_SPARK_OPERATOR"),
            ],
            planned: &[],
        }],
    )],
)
.only_in_3_5("odh-3.5/sparkoperator");

pub const TRAINER: Plain<components::Trainer> = {
    let mut row = Plain::new(
        "trainer",
        |all| Request::of_switch(&all.trainer),
        &[Tree::new(
            "rhoai",
            &[Params {
                file: "rhoai/params.env",
                images: &[
                    ("odh-kubeflow-trainer-controller-image", "ODH_TRAINER"),
                    ("odh-training-cuda128-torch29-py312-image", "ODH_TRAINING_CUDA128_TORCH29_PY312"),
                    ("odh-training-rocm64-torch29-py312-image", "ODH_TRAINING_ROCM64_TORCH29_PY312"),
                ],
                planned: &[],
            }],
        )],
    )
    .only_in_3_5("odh-3.5/trainer");
    row.in_3_5.requires = &[ApiResource::erase::<JobSet>];
    // Its own selectors use the same keys with other values.
    row.in_3_5.labels_selectors = false;
    row
};

const TRAINING_TREES: &[Tree] = &[Tree::new(
    "rhoai",
    &[Params {
        file: "rhoai/params.env",
        images: &[("odh-training-operator-controller-image", "ODH_TRAINING_OPERATOR")],
        planned: &[],
    }],
)];

pub const TRAINING: Plain<components::TrainingOperator> =
    Plain::new("trainingoperator", |all| Request::of(&all.trainingoperator), TRAINING_TREES)
        .also_in_3_5("odh-3.5/trainingoperator", TRAINING_TREES);

/// Finds a component's block in the DataScienceCluster.
type Block = fn(&ComponentSpecs) -> Request<CommonSpec>;

pub struct Plain<K> {
    in_2_35: Definition,
    in_3_5: Definition,
    block: Block,
    resource: PhantomData<fn() -> K>,
}

impl<K> Plain<K> {
    const fn new(name: &'static str, block: Block, trees: &'static [Tree]) -> Self {
        let definition = Definition { trees, ..Definition::new(name) };
        Self { in_2_35: definition, in_3_5: definition, block, resource: PhantomData }
    }

    const fn only_in_2_35(self) -> Self {
        let definition = Definition { only_in: Some(OdhRelease::V2_35), ..self.in_2_35 };
        Self { in_2_35: definition, in_3_5: definition, ..self }
    }

    const fn also_in_3_5(self, folder: &'static str, trees: &'static [Tree]) -> Self {
        Self { in_3_5: Definition { folder, trees, is_portable: true, ..self.in_2_35 }, ..self }
    }

    const fn only_in_3_5(mut self, folder: &'static str) -> Self {
        self.in_2_35.only_in = Some(OdhRelease::V3_5);
        let trees = self.in_2_35.trees;
        self.also_in_3_5(folder, trees)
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

    fn definition(&self, release: OdhRelease) -> Definition {
        match release {
            OdhRelease::V2_35 => self.in_2_35,
            OdhRelease::V3_5 => self.in_3_5,
        }
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<CommonSpec>> {
        Ok((self.block)(&dsc.spec.components))
    }

    fn observe(&self, _: &View, _: &Context, resource: &K) -> Result<((), Source), Condition> {
        Ok(((), Source::new(resource.spec().borrow())))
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

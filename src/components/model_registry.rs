//! The model registry, and the namespace that registries run in.

use dsc_operator_api::{
    components::{self, ModelRegistryDetails, ModelRegistrySpec},
    dsc::DataScienceCluster,
    services::GATEWAY_NAME,
};
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::{Params, Tree};

use super::entrance::Entrance;
use crate::platform::{
    Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source, or_default_name,
};

const EXTRAS: Tree = Tree { suffix: "/extras", ..Tree::new("overlays/odh/extras", &[]) };

const DEFINITION: Definition = Definition {
    legacy_name: "model-registry-operator",
    trees: &[
        Tree::new(
            "overlays/odh",
            &[Params {
                file: "overlays/odh/params.env",
                images: &[
                    ("IMAGES_MODELREGISTRY_OPERATOR", "ODH_MODEL_REGISTRY_OPERATOR"),
                    ("IMAGES_GRPC_SERVICE", "ODH_MLMD_GRPC_SERVER"),
                    ("IMAGES_REST_SERVICE", "ODH_MODEL_REGISTRY"),
                    ("IMAGES_OAUTH_PROXY", "OSE_OAUTH_PROXY"),
                    ("IMAGES_CATALOG_DATA", "ODH_MODEL_METADATA_COLLECTION"),
                    ("IMAGES_JOBS_ASYNC_UPLOAD", "ODH_MODEL_REGISTRY_JOB_ASYNC_UPLOAD"),
                ],
                planned: &["DEFAULT_CERT", "REGISTRIES_NAMESPACE"],
            }],
        ),
        EXTRAS,
    ],
    ..Definition::new("modelregistry")
};

const IN_3_5: Definition = Definition {
    folder: "odh-3.5/modelregistry",
    is_portable: true,
    trees: &[
        Tree::new(
            "overlays/odh",
            &[Params {
                file: "overlays/odh/params.env",
                images: &[
                    ("IMAGES_MODELREGISTRY_OPERATOR", "ODH_MODEL_REGISTRY_OPERATOR"),
                    ("IMAGES_REST_SERVICE", "ODH_MODEL_REGISTRY"),
                    ("IMAGES_CATALOG_DATA", "ODH_MODEL_METADATA_COLLECTION"),
                    ("IMAGES_BENCHMARK_DATA", "ODH_MODEL_PERFORMANCE_DATA"),
                    ("IMAGES_JOBS_ASYNC_UPLOAD", "ODH_MODEL_REGISTRY_JOB_ASYNC_UPLOAD"),
                    ("IMAGES_POSTGRES", "POSTGRESQL_16"),
                    ("kube-rbac-proxy", "ODH_KUBE_RBAC_PROXY"),
                ],
                planned: &[
                    "DEFAULT_CERT",
                    "REGISTRIES_NAMESPACE",
                    "GATEWAY_DOMAIN",
                    "GATEWAY_NAME",
                    "GATEWAY_NAMESPACE",
                    "HTTPROUTE_NAMESPACE",
                ],
            }],
        ),
        EXTRAS,
    ],
    ..DEFINITION
};

pub struct ModelRegistry;

impl Component for ModelRegistry {
    type Parent = DataScienceCluster;
    type Resource = components::ModelRegistry;
    type Spec = ModelRegistrySpec;
    type Details = ModelRegistryDetails;
    type Facts = Entrance;

    fn definition(&self, release: OdhRelease) -> Definition {
        match release {
            OdhRelease::V2_35 => DEFINITION,
            OdhRelease::V3_5 => IN_3_5,
        }
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<Self::Spec>> {
        Ok(Request::of(&dsc.spec.components.modelregistry))
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<(Entrance, Source), Condition> {
        Ok((Entrance::observe(view)?, Source::new(&resource.spec.common)))
    }

    fn plan(
        &self,
        spec: &Self::Spec,
        entrance: &Entrance,
        manifests: &Manifests,
    ) -> Result<Plan<Self::Details>, Condition> {
        let namespace = or_default_name(&spec.registries_namespace, ModelRegistrySpec::default().registries_namespace);
        let parameters = [
            ("DEFAULT_CERT", "default-modelregistry-cert"),
            ("REGISTRIES_NAMESPACE", &namespace),
            ("GATEWAY_DOMAIN", entrance.host.as_deref().unwrap_or_default()),
            ("GATEWAY_NAME", GATEWAY_NAME),
            ("GATEWAY_NAMESPACE", entrance.spec.gateway_namespace()),
            ("HTTPROUTE_NAMESPACE", &manifests.namespace),
        ];
        let mut plan = manifests.deploy(manifests.objects(&parameters)?, &spec.common);
        // It holds users' registries, so it is not marked as generated and outlasts an uninstall.
        plan.add([Desired::namespace(&namespace, &[])]);
        Ok(plan
            .with_details(ModelRegistryDetails { registries_namespace: Some(namespace), common: manifests.releases() }))
    }
}

impl Offline for ModelRegistry {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::platform::snapshots::{assert_plan, planned};

    #[test]
    fn a_blank_namespace_is_the_default() {
        assert_plan!(planned(&ModelRegistry, json!({"registriesNamespace": ""}), &Entrance::default(), "").unwrap());
    }
}

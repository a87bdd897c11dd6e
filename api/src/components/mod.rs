//! The components: their blocks in the DataScienceCluster, and the resource that the operator makes from each block.

mod kserve;
mod model_controller;
mod module;
mod overrides;
mod routing;
mod settings;
mod v3;

use std::{borrow::Borrow, ops::Deref};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use self::{kserve::*, model_controller::*, module::*, overrides::*, routing::*, settings::*, v3::*};
use crate::{
    ManagementState,
    definition::{Definition, READY, REASON, URL, written_whole},
    schema::{managed_or_removed, rule},
    status::{Address, NoDetails, Releases, Status},
};

pub const GROUP: &str = "components.platform.opendatahub.io";

/// From each row come a field of the DataScienceCluster's spec, a field of its status, a resource and its CRD.
macro_rules! components {
    ($(
        #[doc = $doc:literal] $(#[$attribute:meta])*
        $key:ident: $block:ty => $root:ident($kind:tt, $plural:tt), $details:ty $(, columns: $columns:expr)?;
    )*) => {
        pub use resources::{$($key::$root),*};

        /// kube derives one resource from one spec type, and components share theirs, so each gets a wrapper.
        pub mod resources {$(
            pub mod $key {
                use crate::components::*;

                #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, kube::CustomResource)]
                #[kube(group = "components.platform.opendatahub.io", version = "v1alpha1", kind = $kind)]
                #[kube(plural = $plural, status = Status::<$details>, derive = "PartialEq", schema = "disabled")]
                #[serde(transparent)]
                pub struct Spec(pub Inner);

                type Inner = <$block as Block>::Spec;

                impl Deref for Spec {
                    type Target = Inner;

                    fn deref(&self) -> &Inner {
                        &self.0
                    }
                }

                impl Borrow<Inner> for Spec {
                    fn borrow(&self) -> &Inner {
                        self
                    }
                }
            }
        )*}

        /// The kinds that have a block in the DataScienceCluster, under the lower-case kind.
        pub const DEFINITIONS: &[Definition] = &[$(
            Definition {
                singleton: Some(concat!("default-", stringify!($key))),
                amend: |version, root| amend($kind, version, root),
                $(columns: &$columns,)?
                ..Definition::new::<$root>(
                    GROUP,
                    $kind,
                    $plural,
                    concat!($doc, " The operator writes this resource from the DataScienceCluster.").trim_ascii(),
                )
            },
        )*];

        #[skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        pub struct ComponentSpecs {
            $(#[doc = $doc] $(#[$attribute])* pub $key: Option<$block>,)*
            /// Another name for `datasciencepipelines`. If both are given, their states must agree.
            pub aipipelines: Option<Component<PipelinesSpec>>,
            #[serde(flatten)]
            pub modules: Modules,
        }

        #[skip_serializing_none]
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        pub struct ComponentStatuses {
            $(#[doc = $doc] pub $key: Option<ComponentStatus<$details>>,)*
            /// The same as `datasciencepipelines`.
            pub aipipelines: Option<ComponentStatus<Releases>>,
            #[serde(flatten)]
            pub modules: ModuleStatuses,
        }
    };
}

components! {
    /// CodeFlare, which secures Ray clusters and queues groups of workloads.
    codeflare: Component<CommonSpec> => CodeFlare("CodeFlare", "codeflares"), Releases;
    /// The web interface of the platform.
    dashboard: Component<CommonSpec> => Dashboard("Dashboard", "dashboards"), Address, columns: [READY, REASON, URL];
    /// Pipelines, which run the steps of an ML workflow.
    datasciencepipelines: Component<PipelinesSpec> => DataSciencePipelines("DataSciencePipelines", "datasciencepipelines"), Releases;
    /// Feast, a feature store.
    feastoperator: Component<CommonSpec> => FeastOperator("FeastOperator", "feastoperators"), Releases;
    /// KServe, which serves each model from its own pods.
    kserve: Component<KserveSpec> => Kserve("Kserve", "kserves"), KserveDetails;
    /// Kueue, which queues jobs and shares out quota.
    kueue: KueueSpec => Kueue("Kueue", "kueues"), Releases;
    /// Llama Stack, a server for generative AI applications.
    llamastackoperator: Component<CommonSpec> => LlamaStackOperator("LlamaStackOperator", "llamastackoperators"), Releases;
    /// ModelMesh, which serves many models from shared pods.
    modelmeshserving: Component<CommonSpec> => ModelMeshServing("ModelMeshServing", "modelmeshservings"), Releases;
    /// The model registry, which records models and their versions.
    #[schemars(transform = rule(REGISTRIES_STAY, "registriesNamespace is immutable while the state is Managed"))]
    modelregistry: Component<ModelRegistrySpec> => ModelRegistry("ModelRegistry", "modelregistries"), ModelRegistryDetails;
    /// OGX, the successor of Llama Stack.
    ogx: Switch => OGX("OGX", "ogxs"), Releases;
    /// KubeRay, which runs Ray clusters.
    ray: Component<CommonSpec> => Ray("Ray", "rays"), Releases;
    /// The operator for Apache Spark.
    sparkoperator: Switch => SparkOperator("SparkOperator", "sparkoperators"), Releases;
    /// Kubeflow Trainer, which runs training jobs.
    trainer: Switch => Trainer("Trainer", "trainers"), Releases;
    /// The Kubeflow training operator, which runs distributed training jobs.
    trainingoperator: Component<CommonSpec> => TrainingOperator("TrainingOperator", "trainingoperators"), Releases;
    /// TrustyAI, which evaluates, explains and guards models.
    trustyai: Component<TrustyAiSpec> => TrustyAI("TrustyAI", "trustyais"), Releases;
    /// Workbenches: notebook servers and their images.
    workbenches: Component<WorkbenchesSpec> => Workbenches("Workbenches", "workbenches"), WorkbenchesDetails;
}

/// In release 3.5 a module's operator uses these kinds, with fields of its own.
fn amend(kind: &str, version: &str, root: &mut serde_json::Value) {
    written_whole(version, root);
    if ["Dashboard", "FeastOperator", "Workbenches"].contains(&kind) {
        for part in ["spec", "status"] {
            root["properties"][part]["x-kubernetes-preserve-unknown-fields"] = true.into();
        }
    }
}

const REGISTRIES_STAY: &str = "!has(self.managementState) || self.managementState != 'Managed' \
    || !has(oldSelf.managementState) || oldSelf.managementState != 'Managed' \
    || oldSelf.registriesNamespace == '' || self.registriesNamespace == oldSelf.registriesNamespace";

/// Links a block of the DataScienceCluster to the spec of the resource that is made from it.
pub trait Block {
    type Spec;
}

impl<Spec: Default> Block for Component<Spec> {
    type Spec = Spec;
}

/// Kueue's resource keeps the state, because it also exists when Kueue is `Unmanaged`.
impl Block for KueueSpec {
    type Spec = Self;
}

impl Block for Switch {
    type Spec = CommonSpec;
}

/// A block with no settings. The DataScienceCluster's CRD has no room for more `deployments`, and `patches` do their work.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Switch {
    /// `Managed` installs it and keeps it current. `Removed`, or no value, takes it away.
    #[schemars(transform = managed_or_removed)]
    pub management_state: Option<ManagementState>,
}

/// A component's block in the DataScienceCluster: its state, and the spec of its resource.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Component<Spec: Default = NoDetails> {
    /// `Managed` installs it and keeps it current. `Removed`, or no value, takes it away.
    #[schemars(transform = managed_or_removed)]
    pub management_state: Option<ManagementState>,
    #[serde(flatten)]
    pub spec: Spec,
}

impl<Spec: Default> Component<Spec> {
    pub fn is_managed(&self) -> bool {
        self.management_state == Some(ManagementState::Managed)
    }
}

/// A component's entry in the status of the DataScienceCluster.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ComponentStatus<Details: Default = NoDetails> {
    /// The state that the operator acts on.
    pub management_state: Option<ManagementState>,
    #[serde(flatten)]
    pub details: Details,
}

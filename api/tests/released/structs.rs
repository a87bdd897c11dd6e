//! Each struct, with all its fields. A field that is added, removed or given another type stops this from compiling.

use std::collections::BTreeMap;

use dsc_operator_api::{ManagementState, Quantity, components, dsc, dsci, infrastructure, services, status};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{has_default, is_data, is_key};

/// A user's own type, as the parameter of the generic structs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Own {}

macro_rules! structs {
    ($($name:path { $($field:ident: $type:ty),* $(,)? })*) => {$(
        const _: fn($name) -> $name = |old| {
            type Struct = $name;
            is_data::<Struct>();
            has_default::<Struct>();
            let Struct { $($field),* } = old;
            $(let $field: $type = $field;)*
            Struct { $($field),* }
        };
    )*};
}

const _: () = is_key::<status::InventoryEntry>();

// A parameter that is left out is `NoDetails`.
const _: fn(status::Status) -> status::NoDetails = |it| it.details;
const _: fn(components::Component) -> status::NoDetails = |it| it.spec;
const _: fn(components::ComponentStatus) -> status::NoDetails = |it| it.details;

structs! {
    components::KserveSpec {
        serving: components::Serving,
        default_deployment_mode: Option<components::DeploymentMode>,
        raw_deployment_service_config: components::RawServiceConfig,
        ingress: Option<components::Routing>,
        config: BTreeMap<String, Value>,
        nim: components::Nim,
        common: components::PlainSpec,
        v3: components::KserveV3Settings,
    }
    components::Serving { management_state: ManagementState, name: String, ingress_gateway: components::IngressGateway }
    components::IngressGateway { domain: Option<String>, service: Option<String>, certificate: components::Certificate }
    components::Certificate { type_: components::CertificateType, secret_name: Option<String> }
    components::Nim { management_state: ManagementState, air_gapped: Option<bool> }
    components::KserveDetails {
        default_deployment_mode: Option<String>,
        serverless_mode: Option<String>,
        manifests_source: Option<components::ManifestsSource>,
        shipped_manifests_source: Option<components::ManifestsSource>,
        common: status::Releases,
    }
    components::Component<Own> { management_state: Option<ManagementState>, spec: Own }
    components::ComponentStatus<Own> { management_state: Option<ManagementState>, details: Own }
    components::ModelControllerSpec {
        kserve: components::Followed<components::FollowedKserve>,
        model_mesh_serving: components::Followed<components::PlainSpec>,
        model_registry: components::Followed<status::NoDetails>,
    }
    components::Followed<Own> { management_state: Option<ManagementState>, settings: Own }
    components::FollowedKserve { nim: components::Nim, common: components::PlainSpec }
    components::ModelControllerDetails { uri: Option<String> }
    components::DeploymentOverride {
        name: String,
        replicas: Option<i32>,
        container: Option<String>,
        resources: Option<components::ContainerResources>,
        node_selector: Option<BTreeMap<String, String>>,
        tolerations: Option<Vec<infrastructure::Toleration>>,
    }
    components::Routing {
        type_: Option<components::RoutingType>,
        class_name: Option<String>,
        gateway: Option<String>,
        domain: Option<String>,
        domain_template: Option<String>,
        path_template: Option<String>,
        url_scheme: Option<components::UrlScheme>,
    }
    components::PlainSpec { dev_flags: Option<components::DevFlags>, deployments: Vec<components::DeploymentOverride> }
    components::DevFlags { manifests: Vec<components::ManifestsArchive> }
    components::ManifestsArchive { uri: String, context_dir: String, source_path: String }
    components::PipelinesSpec {
        argo_workflows_controllers: components::ArgoWorkflowsControllers,
        common: components::PlainSpec,
    }
    components::ArgoWorkflowsControllers { management_state: ManagementState }
    components::KueueSpec {
        management_state: Option<ManagementState>,
        default_cluster_queue_name: String,
        default_local_queue_name: String,
        auto_create_queues: Option<bool>,
        common: components::PlainSpec,
    }
    components::ModelRegistrySpec { registries_namespace: String, common: components::PlainSpec }
    components::ModelRegistryDetails { registries_namespace: Option<String>, common: status::Releases }
    components::TrustyAiSpec {
        eval: components::Evaluation,
        mcp_guardrails_mode: Option<bool>,
        common: components::PlainSpec,
    }
    components::Evaluation { lmeval: components::LmEval }
    components::LmEval { permit_code_execution: components::Permission, permit_online: components::Permission }
    components::WorkbenchesSpec {
        workbench_namespace: String,
        workbenches_v2: Option<components::Component>,
        common: components::PlainSpec,
    }
    components::WorkbenchesDetails { workbench_namespace: Option<String>, common: status::Releases }
    components::Modules {
        aigateway: Option<components::Component<components::AiGatewaySettings>>,
        mcplifecycleoperator: Option<components::Component>,
        mlflowoperator: Option<components::Component<components::MlflowSettings>>,
        ogx: Option<components::Component>,
        sparkoperator: Option<components::Component>,
        trainer: Option<components::Component>,
    }
    components::ModuleStatuses {
        aigateway: Option<components::ComponentStatus<status::Releases>>,
        mcplifecycleoperator: Option<components::ComponentStatus<status::Releases>>,
        mlflowoperator: Option<components::ComponentStatus<status::Releases>>,
        ogx: Option<components::ComponentStatus<status::Releases>>,
        sparkoperator: Option<components::ComponentStatus<status::Releases>>,
        trainer: Option<components::ComponentStatus<status::Releases>>,
        workbenches_v2: Option<components::ComponentStatus>,
        models_as_a_service: Option<components::ComponentStatus>,
        batch_gateway: Option<components::ComponentStatus>,
    }
    components::AiGatewaySettings {
        models_as_a_service: Option<components::Component>,
        batch_gateway: Option<components::Component>,
    }
    components::MlflowSettings {
        gateway: Option<components::MlflowGateway>,
        gateway_name: Option<String>,
        section_title: Option<String>,
    }
    components::MlflowGateway { domain: String }
    components::KserveV3Settings {
        oauth_proxy: Option<components::OauthProxy>,
        wva: Option<components::Component>,
        models_as_service: Option<components::Component>,
        enable_llm_tls: Option<bool>,
        enable_llm_console_dashboards: Option<bool>,
        model_cache: Option<components::Component<components::ModelCache>>,
    }
    components::OauthProxy { resources: Option<components::ContainerResources> }
    components::ContainerResources { requests: BTreeMap<String, Quantity>, limits: BTreeMap<String, Quantity> }
    components::ModelCache {
        cache_size: Option<Quantity>,
        node_names: Vec<String>,
        node_selector: Option<components::LabelSelector>,
    }
    components::LabelSelector { match_labels: BTreeMap<String, String>, match_expressions: Vec<components::LabelTest> }
    components::LabelTest { key: String, operator: String, values: Vec<String> }
    components::Components {
        codeflare: Option<components::Component<components::PlainSpec>>,
        dashboard: Option<components::Component<components::PlainSpec>>,
        datasciencepipelines: Option<components::Component<components::PipelinesSpec>>,
        feastoperator: Option<components::Component<components::PlainSpec>>,
        kserve: Option<components::Component<components::KserveSpec>>,
        kueue: Option<components::KueueSpec>,
        llamastackoperator: Option<components::Component<components::PlainSpec>>,
        modelmeshserving: Option<components::Component<components::PlainSpec>>,
        modelregistry: Option<components::Component<components::ModelRegistrySpec>>,
        ray: Option<components::Component<components::PlainSpec>>,
        trainingoperator: Option<components::Component<components::PlainSpec>>,
        trustyai: Option<components::Component<components::TrustyAiSpec>>,
        workbenches: Option<components::Component<components::WorkbenchesSpec>>,
        aipipelines: Option<components::Component<components::PipelinesSpec>>,
        modules: components::Modules,
    }
    components::ComponentStatuses {
        codeflare: Option<components::ComponentStatus<status::Releases>>,
        dashboard: Option<components::ComponentStatus<status::Address>>,
        datasciencepipelines: Option<components::ComponentStatus<status::Releases>>,
        feastoperator: Option<components::ComponentStatus<status::Releases>>,
        kserve: Option<components::ComponentStatus<components::KserveDetails>>,
        kueue: Option<components::ComponentStatus<status::Releases>>,
        llamastackoperator: Option<components::ComponentStatus<status::Releases>>,
        modelmeshserving: Option<components::ComponentStatus<status::Releases>>,
        modelregistry: Option<components::ComponentStatus<components::ModelRegistryDetails>>,
        ray: Option<components::ComponentStatus<status::Releases>>,
        trainingoperator: Option<components::ComponentStatus<status::Releases>>,
        trustyai: Option<components::ComponentStatus<status::Releases>>,
        workbenches: Option<components::ComponentStatus<components::WorkbenchesDetails>>,
        aipipelines: Option<components::ComponentStatus<status::Releases>>,
        modules: components::ModuleStatuses,
    }
}

structs! {
    dsc::DscSpec { components: components::Components }
    dsc::DscDetails {
        components: components::ComponentStatuses,
        installed_components: BTreeMap<String, bool>,
        platform: status::PlatformDetails,
    }
}

structs! {
    dsci::DsciSpec {
        applications_namespace: String,
        monitoring: dsci::Monitoring,
        service_mesh: services::ServiceMeshSpec,
        trusted_ca_bundle: dsci::TrustedCaBundle,
        dev_flags: Option<dsci::DevFlags>,
    }
    dsci::Monitoring { management_state: Option<ManagementState>, spec: services::MonitoringSpec }
    dsci::TrustedCaBundle { management_state: ManagementState, custom_ca_bundle: String }
    dsci::DevFlags { log_level: Option<String>, logmode: dsci::LogMode, manifests_uri: Option<String> }
}

structs! {
    infrastructure::HardwareProfileSpec {
        identifiers: Vec<infrastructure::HardwareIdentifier>,
        scheduling: Option<infrastructure::Scheduling>,
    }
    infrastructure::HardwareIdentifier {
        display_name: String,
        identifier: String,
        min_count: Quantity,
        max_count: Option<Quantity>,
        default_count: Quantity,
        resource_type: Option<infrastructure::ResourceType>,
    }
    infrastructure::Scheduling {
        type_: infrastructure::SchedulingType,
        kueue: Option<infrastructure::QueueScheduling>,
        node: Option<infrastructure::NodeScheduling>,
    }
    infrastructure::QueueScheduling { local_queue_name: String, priority_class: Option<String> }
    infrastructure::NodeScheduling {
        node_selector: BTreeMap<String, String>,
        tolerations: Vec<infrastructure::Toleration>,
    }
    infrastructure::Toleration {
        key: Option<String>,
        operator: Option<String>,
        value: Option<String>,
        effect: Option<String>,
        toleration_seconds: Option<i64>,
    }
}

structs! {
    services::AuthSpec { admin_groups: Vec<String>, allowed_groups: Vec<String> }
    services::ServiceMeshSpec {
        management_state: ManagementState,
        control_plane: services::ControlPlane,
        auth: services::MeshAuth,
    }
    services::ControlPlane { name: String, namespace: String, metrics_collection: services::MetricsCollection }
    services::MeshAuth { namespace: Option<String>, audiences: Vec<String> }
    services::ServiceMeshDetails { provider: Option<services::MeshProvider> }
    services::MonitoringSpec {
        namespace: String,
        metrics: Option<services::Metrics>,
        traces: Option<services::Traces>,
        alerting: Option<services::Alerting>,
        collector_replicas: Option<i32>,
    }
    services::Alerting {}
    services::Metrics {
        storage: Option<services::MetricsStorage>,
        resources: Option<services::MetricsResources>,
        replicas: Option<i32>,
        exporters: BTreeMap<String, Value>,
    }
    services::MetricsStorage { size: Quantity, retention: String }
    services::MetricsResources {
        cpurequest: Quantity,
        cpulimit: Quantity,
        memoryrequest: Quantity,
        memorylimit: Quantity,
    }
    services::Traces {
        storage: services::TracesStorage,
        sample_ratio: String,
        tls: Option<services::TracesTls>,
        exporters: BTreeMap<String, Value>,
    }
    services::TracesStorage {
        backend: services::TracesBackend,
        size: Option<String>,
        secret: Option<String>,
        retention: String,
    }
    services::TracesTls { enabled: bool, certificate_secret: Option<String>, ca_config_map: Option<String> }
}

structs! {
    status::Status<Own> {
        phase: String,
        observed_generation: i64,
        conditions: Vec<status::Condition>,
        inventory: Vec<status::InventoryEntry>,
        skipped: Vec<String>,
        details: Own,
    }
    status::NoDetails {}
    status::Condition {
        type_: String,
        status: status::ConditionStatus,
        reason: String,
        message: String,
        severity: Option<String>,
        observed_generation: Option<i64>,
        last_transition_time: Option<Time>,
        last_heartbeat_time: Option<Time>,
    }
    status::InventoryEntry { api_version: String, kind: String, namespace: String, name: String, pending: bool }
    status::PlatformDetails {
        release: Option<status::PlatformRelease>,
        error_message: Option<String>,
        related_objects: Vec<status::RelatedObject>,
    }
    status::PlatformRelease { name: String, version: String }
    status::RelatedObject {
        api_version: Option<String>,
        kind: Option<String>,
        namespace: Option<String>,
        name: Option<String>,
        uid: Option<String>,
        resource_version: Option<String>,
        field_path: Option<String>,
    }
    status::Releases { releases: Vec<status::Release> }
    status::Release { name: String, version: Option<String>, repo_url: Option<String> }
    status::Address { url: Option<String> }
}

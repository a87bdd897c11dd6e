//! The constants, functions and methods.

use dsc_operator_api::{
    ManagementState,
    components::{self, Component, KserveSpec, Routing},
    crds::{self, Definition},
    dsc, dsci, infrastructure, services, status,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::ApiResource;
use serde_json::{Value, json};

use crate::is_copy;

const _: () = is_copy::<Definition>();

/// All the public fields of a definition, on one line.
fn summary(definition: &Definition) -> String {
    let Definition { group, kind, plural, short_names, versions, namespaced, singleton, .. } = *definition;
    let _: ([&'static str; 3], [&'static [&'static str]; 2]) = ([group, kind, plural], [short_names, versions]);
    let _: (bool, Option<&'static str>) = (namespaced, singleton);
    let scope = if namespaced { "namespaced" } else { singleton.unwrap_or("any name") };
    format!("{kind} {plural}.{group} {}, {scope}", versions[0])
}

#[test]
fn constants_keep_their_values() {
    const TEXTS: [&str; 5] = [
        components::GROUP,
        services::GROUP,
        dsci::DEFAULT_NAMESPACE,
        components::DNS_NAME,
        components::GATEWAY_REFERENCE,
    ];
    let released = [
        "components.platform.opendatahub.io",
        "services.platform.opendatahub.io",
        "opendatahub",
        r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$",
        "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?/[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$",
    ];
    assert_eq!(TEXTS, released);
    assert_eq!(const { status::UNOBSERVED }, -1_i64);
}

#[test]
fn each_definition_describes_the_same_kind() {
    const NAMED: [Definition; 7] = [
        dsc::DEFINITION,
        dsci::DEFINITION,
        components::MODEL_CONTROLLER,
        services::AUTH,
        services::MONITORING,
        services::SERVICE_MESH,
        infrastructure::HARDWARE_PROFILE,
    ];
    let released = [
        "DataScienceCluster datascienceclusters.datasciencecluster.opendatahub.io v1, any name",
        "DSCInitialization dscinitializations.dscinitialization.opendatahub.io v1, any name",
        "ModelController modelcontrollers.components.platform.opendatahub.io v1alpha1, default-modelcontroller",
        "Auth auths.services.platform.opendatahub.io v1alpha1, auth",
        "Monitoring monitorings.services.platform.opendatahub.io v1alpha1, default-monitoring",
        "ServiceMesh servicemeshes.services.platform.opendatahub.io v1alpha1, default-servicemesh",
        "HardwareProfile hardwareprofiles.infrastructure.opendatahub.io v1alpha1, namespaced",
    ];
    assert_eq!(NAMED.each_ref().map(summary), released);

    const COMPONENTS: &[Definition] = components::DEFINITIONS;
    let kinds = "CodeFlare Dashboard DataSciencePipelines FeastOperator Kserve Kueue LlamaStackOperator \
        ModelMeshServing ModelRegistry Ray TrainingOperator TrustyAI Workbenches";
    for kind in kinds.split(' ') {
        assert!(COMPONENTS.iter().any(|it| it.kind == kind), "{kind} is missing");
    }

    let listed: Vec<&'static Definition> = crds::definitions().collect();
    let all: Vec<CustomResourceDefinition> = crds::all();
    for definition in NAMED.iter().chain(COMPONENTS) {
        assert!(listed.iter().any(|it| it.kind == definition.kind) && all.contains(&Definition::crd(definition)));
        let resource: ApiResource = Definition::api_resource(definition);
        assert_eq!([resource.kind, resource.version], [definition.kind, definition.versions[0]]);
        let schema: Value = Definition::schema(definition, &String::from(definition.versions[0]));
        assert_eq!(schema["properties"]["spec"]["type"], "object");
    }
}

#[test]
fn methods_give_the_same_answers() {
    use ManagementState::{Managed, Removed, Unmanaged};
    let is_managed = |management_state| Component::is_managed(&Component { management_state, spec: () });
    assert_eq!([Some(Managed), Some(Unmanaged), Some(Removed), None].map(is_managed), [true, false, false, false]);

    let routed = |ingress| KserveSpec { ingress: Some(ingress), ..KserveSpec::default() };
    let specs = [
        KserveSpec::default(),
        routed(Routing::default()),
        routed(Routing { domain: Some("example.org".into()), ..Routing::default() }),
        KserveSpec { config: [("ingress".into(), json!({}))].into(), ..KserveSpec::default() },
    ];
    assert_eq!(specs.each_ref().map(KserveSpec::sets_routing), [false, false, true, true]);
}

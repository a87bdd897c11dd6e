//! The parts of the platform, each with what can go wrong with it. Most steps of a sequence keep to one part, as faults
//! hide where two mistakes meet.

use super::{prerequisites::Prerequisite, spec::*};
use crate::support::*;

pub const THE_REGISTRY: Id = component("ModelRegistry", "default-modelregistry");
pub const THE_KUEUE: Id = component("Kueue", "default-kueue");

pub struct Subject {
    /// The resource that looks after it, and that one's parent.
    pub resources: [Id<'static>; 2],
    pub names: &'static [Field],
    pub choices: &'static [(Field, &'static [&'static str])],
    /// Its kinds, each with its resource.
    pub kinds: &'static [(Kind<'static>, &'static str)],
    /// Where it has no object yet, but would after a change of the spec.
    pub vacancies: &'static [Id<'static>],
    pub prerequisites: &'static [Prerequisite],
}

const TWO_STATES: &[&str] = &["Removed", "Removed", "Managed"];
const THREE_STATES: &[&str] = &["Removed", "Unmanaged", "Managed"];
const POOLS: &[&str] = &["small", "large", ""];

const CONFIG_MAPS: (Kind, &str) = (CONFIG_MAP, "configmaps");
const CONTROL_PLANES: (Kind, &str) = (CONTROL_PLANE, "servicemeshcontrolplanes");
const DEPLOYMENTS: (Kind, &str) = (DEPLOYMENT, "deployments");
const GUARDS: (Kind, &str) = (AUTHORIZATION_POLICY, "authorizationpolicies");
const MEMBERS: (Kind, &str) = (MEMBER, "servicemeshmembers");
const SECRETS: (Kind, &str) = (SECRET, "secrets");
const SERVICES: (Kind, &str) = (SERVICE, "services");

pub const ALL: &[Subject] = &[
    Subject {
        resources: [THE_MESH, THE_DSCI],
        names: &[MESH_NAME, MESH_NAME, MESH_HOME],
        choices: &[(MESH_STATE, THREE_STATES), (MESH_STATE, THREE_STATES), (MESH_METRICS, &["None", "Istio"])],
        kinds: &[CONTROL_PLANES, CONTROL_PLANES, MEMBERS, CONFIG_MAPS, (POD_MONITOR, "podmonitors")],
        vacancies: &[CONTROL_PLANE.at(MESH_NAMESPACE, OTHER)],
        prerequisites: &[Prerequisite::Operator(Package::ServiceMesh), Prerequisite::HealthyMesh],
    },
    Subject {
        resources: [THE_MESH, THE_DSCI],
        names: &[AUTH_HOME, AUTH_HOME, AUTH_HOME, MESH_HOME, APPLICATIONS_HOME, MONITORING_HOME],
        choices: &[(MESH_STATE, THREE_STATES), (SERVING_STATE, THREE_STATES)],
        kinds: &[(AUTHORINO, "authorinos"), GUARDS, MEMBERS, CONTROL_PLANES, (NETWORK_POLICY, "networkpolicies")],
        vacancies: &[CONTROL_PLANE.at(MESH_NAMESPACE, OTHER)],
        prerequisites: &[Prerequisite::Operator(Package::Authorino), Prerequisite::AuthorinoWithItsCrd],
    },
    Subject {
        resources: [THE_KSERVE, THE_DSC],
        names: &[KNATIVE_NAME, KNATIVE_NAME, CERTIFICATE_NAME, CERTIFICATE_NAME, GATEWAY_DOMAIN, GATEWAY_SERVICE],
        choices: &[
            (SERVING_STATE, THREE_STATES),
            (CERTIFICATE_TYPE, &["SelfSigned", "Provided", "OpenshiftDefaultIngress"]),
        ],
        kinds: &[(KNATIVE_SERVING, "knativeservings"), SECRETS, (GATEWAY, "gateways"), MEMBERS, SERVICES],
        vacancies: &[KNATIVE_SERVING.at(KNATIVE.namespace, OTHER), SECRET.at(MESH_NAMESPACE, OTHER)],
        prerequisites: &[
            Prerequisite::Operator(Package::Serverless),
            Prerequisite::IngressDomain,
            Prerequisite::RouterCertificate,
        ],
    },
    Subject {
        resources: [THE_KSERVE, THE_DSC],
        names: &[KNATIVE_NAME, MESH_NAME],
        choices: &[(KSERVE_STATE, TWO_STATES), (KSERVE_POOL, POOLS)],
        kinds: &[DEPLOYMENTS, DEPLOYMENTS, CONFIG_MAPS, SECRETS, SERVICES, GUARDS, (CLUSTER_ROLE, "clusterroles")],
        vacancies: &[KNATIVE_SERVING.at(KNATIVE.namespace, OTHER)],
        prerequisites: &[Prerequisite::HealthyMesh, Prerequisite::Operator(Package::ServiceMesh)],
    },
    Subject {
        resources: [THE_RAY, THE_DSC],
        names: &[CLUSTER_QUEUE_NAME, LOCAL_QUEUE_NAME],
        choices: &[(RAY_STATE, TWO_STATES), (RAY_POOL, POOLS)],
        kinds: &[DEPLOYMENTS, CONFIG_MAPS],
        vacancies: &[DEPLOYMENT.at(APP, "modelregistry")],
        prerequisites: &[Prerequisite::IngressDomain],
    },
    Subject {
        resources: [THE_REGISTRY, THE_DSC],
        names: &[REGISTRIES_HOME],
        choices: &[
            (REGISTRY_STATE, &["Managed", "Managed", "Removed"]),
            (REGISTRY_STATE, &["Managed", "Removed"]),
            (KUEUE_STATE, THREE_STATES),
        ],
        kinds: &[DEPLOYMENTS, CONFIG_MAPS],
        vacancies: &[DEPLOYMENT.at(APP, "modelregistry"), CONFIG_MAP.at(APP, "modelregistry-parameters")],
        prerequisites: &[Prerequisite::Operator(Package::Authorino)],
    },
];

//! The DSCInitialization: the applications namespace, its network policy, and one resource for each service.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    dsci::DsciSpec,
};
use serde_json::{Value, json};
use tracing::level_filters::LevelFilter;

use super::{
    Desired, Finding, Level, Plan, Policy, auth, child,
    mesh::{AUTHORIZATION, CAPABILITY},
    monitoring,
};
use crate::{
    kinds::{MONITORING, NETWORK_POLICY, SERVICE_MESH},
    logging,
    marks::GENERATED_NAMESPACE,
    object::Object,
    observe::Fact,
    settings::Release,
};

pub const MESH_NAME: &str = "default-servicemesh";
/// The label with which a user names an applications namespace of their own.
pub const APPLICATION_NAMESPACE: &str = "opendatahub.io/application-namespace";
pub const BASELINE_SECURITY: (&str, &str) = ("pod-security.kubernetes.io/enforce", "baseline");
/// The notebook controller and pipelines serve their webhooks on the first, and all other components on the second.
/// They are numbers because not every network plugin resolves a port's name.
const WEBHOOK_PORTS: [u16; 2] = [8443, 9443];

pub struct Facts {
    /// The names of the namespaces that have the label [`APPLICATION_NAMESPACE`].
    pub labelled_namespaces: Vec<String>,
    pub auth: Fact<Option<Object>>,
    pub monitoring: Fact<Option<Object>>,
    pub mesh: Fact<Option<Object>>,
    /// What keeps the trusted CA bundle from some namespaces.
    pub bundle: Option<Finding>,
}

pub fn plan(dsci: &Object, spec: &DsciSpec, facts: &Facts, release: &Release) -> Result<Plan, Finding> {
    let namespace = &spec.applications_namespace;
    if let Some(other) = facts.labelled_namespaces.iter().find(|name| *name != namespace) {
        let message = format!(
            "applicationsNamespace is {namespace}, but the namespace {other} is labelled {APPLICATION_NAMESPACE}: remove that label"
        );
        return Err(Finding::stalled("InvalidSpec", message));
    }
    let mut plan = Plan::default();
    plan.at_once([
        Desired::namespace(namespace, &[BASELINE_SECURITY, (GENERATED_NAMESPACE, "true")]),
        network_policy(spec).into(),
        Desired::new(Policy::CreateOnly, auth::initial(release)),
    ]);
    mesh(&mut plan, dsci, spec, &facts.mesh);
    monitoring(&mut plan, dsci, spec, &facts.monitoring);
    plan.findings.push(child::readiness("AuthReady", "auth", &facts.auth));
    plan.findings.extend(child::warnings("auth", &facts.auth));
    plan.findings.extend(facts.bundle.clone());
    plan.findings.extend(log_level(spec).err());
    plan.detail("release", json!(release));
    Ok(plan)
}

/// The level that the spec asks the operator to log at.
pub fn log_level(spec: &DsciSpec) -> Result<Option<LevelFilter>, Finding> {
    let asked = spec.dev_flags.as_ref().and_then(|flags| flags.log_level.as_deref()).filter(|text| !text.is_empty());
    asked.map(logging::level).transpose().map_err(|why| {
        Finding::new(
            Level::Warning,
            "LogLevelApplied",
            "InvalidLogLevel",
            format!("devFlags.logLevel is ignored: {why}"),
        )
    })
}

fn network_policy(spec: &DsciSpec) -> Object {
    const NAME: &str = "kubernetes.io/metadata.name";
    let namespace = &spec.applications_namespace;
    let mut neighbours = vec![
        (GENERATED_NAMESPACE, "true"),
        (APPLICATION_NAMESPACE, "true"),
        ("network.openshift.io/policy-group", "ingress"),
        (NAME, "openshift-host-network"),
        (NAME, "openshift-monitoring"),
    ];
    // One that was there before is not labelled as generated.
    neighbours.extend(monitoring_namespace(spec).map(|name| (NAME, name)));
    let from = |(key, value): (&str, &str)| json!({"from": [{"namespaceSelector": {"matchLabels": {key: value}}}]});
    let mut rules: Vec<Value> = neighbours.into_iter().map(from).collect();
    rules.push(json!({"from": [{"podSelector": {}}]}));
    // No selector can name the API server, so the webhooks' ports are open to every source.
    rules.push(json!({"ports": WEBHOOK_PORTS.map(|port| json!({"protocol": "TCP", "port": port}))}));
    let policy = json!({"podSelector": {}, "policyTypes": ["Ingress"], "ingress": rules});
    NETWORK_POLICY.object(namespace, namespace).with("spec", policy)
}

/// The namespace of monitoring, if it is on and has one of its own.
fn monitoring_namespace(spec: &DsciSpec) -> Option<&str> {
    let name = spec.monitoring.spec.namespace.as_str();
    let is_apart = !name.is_empty() && name != spec.applications_namespace;
    (spec.monitoring.management_state == Some(Managed) && is_apart).then_some(name)
}

fn monitoring(plan: &mut Plan, dsci: &Object, spec: &DsciSpec, live: &Fact<Option<Object>>) {
    const CONDITION: &str = "MonitoringReady";
    let wanted = monitoring::in_effect(spec.monitoring.spec.clone(), &spec.applications_namespace);
    let resource = child::new(&MONITORING, monitoring::NAME, json!(wanted));
    if spec.monitoring.management_state != Some(Managed) {
        plan.retired.push(resource);
        plan.findings.push(child::removal(CONDITION, "monitoring", dsci, live));
        return;
    }
    let labels = [BASELINE_SECURITY, (GENERATED_NAMESPACE, "true"), ("openshift.io/cluster-monitoring", "true")];
    plan.at_once(monitoring_namespace(spec).map(|name| Desired::namespace(name, &labels)));
    plan.at_once([resource]);
    plan.findings.push(child::readiness(CONDITION, "monitoring", live));
    plan.findings.extend(child::warnings("monitoring", live));
}

fn mesh(plan: &mut Plan, dsci: &Object, spec: &DsciSpec, live: &Fact<Option<Object>>) {
    let resource = child::new(&SERVICE_MESH, MESH_NAME, json!(spec.service_mesh));
    if spec.service_mesh.management_state == Removed {
        plan.retired.push(resource);
        plan.findings
            .extend([CAPABILITY, AUTHORIZATION].map(|name| child::removal(name, "the service mesh", dsci, live)));
        return;
    }
    plan.at_once([resource]);
    let readiness = child::readiness("ServiceMeshReady", "service mesh", live);
    for name in [CAPABILITY, AUTHORIZATION] {
        let said = child::current(live).and_then(|mesh| child::repeat(mesh, name));
        plan.findings.push(said.unwrap_or_else(|| readiness.clone().under(name)));
    }
    plan.findings.push(readiness);
    plan.findings.extend(child::warnings("service mesh", live));
}

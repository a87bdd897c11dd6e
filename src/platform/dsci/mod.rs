//! The DSCInitialization: the applications namespace, its network policy, and one resource for each service.

use std::sync::Arc;

use dsc_operator_api::{
    ManagementState::Managed,
    dsci::{DSCInitialization, DSCInitializationSpec},
    status::{ConditionStatus, PROVISIONING, PlatformDetails, PlatformRelease, Status},
};
use dsc_operator_engine::{
    Controller, Descriptor, cache::Observable, object::gvk, ownership::GENERATED_NAMESPACE, plan::Details, prelude::*,
    status::stored,
};
use k8s_openapi::{
    api::{
        core::v1::Namespace,
        networking::v1::{
            NetworkPolicy, NetworkPolicyIngressRule, NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec,
        },
    },
    apimachinery::pkg::{apis::meta::v1::LabelSelector, util::intstr::IntOrString},
};
use tracing::level_filters::LevelFilter;

use super::{
    Components, Context, Hold, OdhRelease, Removal, Services,
    children::{self, Child},
    decode_own,
    release::{self, Releases},
    with_default_names,
};
use crate::logging;

/// The conditions that scripts written for upstream's DSCI read.
pub const UPSTREAM_CONDITIONS: [&str; 5] = ["ReconcileComplete", "Available", "Progressing", "Degraded", "Upgradeable"];
/// The label with which a user names an applications namespace of their own.
const APPLICATION_NAMESPACE: &str = "opendatahub.io/application-namespace";
const BASELINE_SECURITY: (&str, &str) = ("pod-security.kubernetes.io/enforce", "baseline");
/// The ports on which components serve their webhooks. Not every network plugin resolves a port's name.
const WEBHOOK_PORTS: [i32; 2] = [8443, 9443];

/// A warning in the DSCI's status from a service that has no resource of its own.
pub struct ServiceWarning {
    pub type_: &'static str,
    /// `None` until the service has looked, as after a restart. What the status says stands until then.
    pub latest: Observable<Option<Option<Condition>>>,
}

pub struct DsciController {
    pub services: Services,
    /// A component may need a service, or the DSCI itself, to stay.
    pub components: Components,
    pub warnings: Vec<Arc<ServiceWarning>>,
    /// Adds what release 3.5 needs beside the services, given the applications namespace.
    pub for_3_5: fn(&View, &str) -> Plan,
    pub context: Arc<Context>,
}

struct Facts {
    /// The names of the namespaces that have the label [`APPLICATION_NAMESPACE`].
    labelled_namespaces: Vec<String>,
    children: Vec<Child>,
    releases: Releases,
    warnings: Vec<Condition>,
    release: PlatformRelease,
}

impl DsciController {
    fn holds(&self, view: &View, removal: Removal) -> Fact<Vec<Hold>> {
        let holds: Fact<Vec<_>> = self.components.iter().map(|component| component.holds(view, removal)).collect();
        Ok(holds?.into_iter().flatten().collect())
    }
}

impl Controller for DsciController {
    fn descriptor(&self) -> Descriptor {
        let finalizer = Some("dscinitialization.opendatahub.io/finalizer");
        let descriptor = Descriptor::new(gvk::<DSCInitialization>(), "dscinitialization", finalizer);
        Descriptor { field_manager: "dscinitialization.opendatahub.io", has_priority: true, ..descriptor }
    }

    fn plan(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        let mut dsci: DSCInitialization = decode_own(resource)?;
        dsci.spec = with_default_names(dsci.spec);
        let earlier = |type_| {
            dsci.status.as_ref()?.condition(type_).map(|stored| Condition { is_from_child: true, ..stored.into() })
        };
        let warning =
            |warning: &Arc<ServiceWarning>| warning.latest.read(view).unwrap_or_else(|| earlier(warning.type_));
        let last_conditions = super::status(&dsci).conditions;
        let releases = Releases::observe(view, &self.context, &self.components, &dsci)?;
        let release = releases.running;
        let children = self.services.iter().filter(|service| service.names().is_in(release)).map(|service| {
            let mut child = Child::observe(
                view,
                service.request(view, &self.context, &dsci)?,
                release,
                &last_conditions,
                &**service,
            );
            let name = child.definition.name;
            child.hold_for(view, Some(name), |removal| self.holds(view, removal));
            Ok(child)
        });
        let facts = Facts {
            children: children.collect::<Fact<_>>()?,
            labelled_namespaces: labelled_namespaces(view)?,
            releases,
            warnings: self.warnings.iter().filter_map(warning).collect(),
            release: self.context.settings.release(),
        };
        let mut plan = plan(&dsci, &facts)?;
        if release == OdhRelease::V3_5 {
            plan.merge((self.for_3_5)(view, &dsci.spec.applications_namespace));
        }
        Ok(plan.erase())
    }

    fn finalize(&self, view: &View, resource: &DynamicObject) -> Result<Plan, Condition> {
        match view.double_checked(|| self.holds(view, Removal::Due))?.into_iter().next() {
            Some(hold) => Err(hold.why),
            None => Ok(children::finalize(view, resource, &self.services)),
        }
    }

    /// As upstream's, the phase and these conditions speak only of the DSCI's own objects. `Ready` is the one that
    /// also waits for the services.
    fn complete_status(&self, status: &mut Status<Details>) {
        let own = status.condition(PROVISIONING).cloned().unwrap_or_default();
        let is_done = own.status == ConditionStatus::True;
        let (phase, reason) = match Reason::from(&*own.reason) {
            _ if is_done => ("Ready", Reason::ReconcileCompleted),
            Reason::Applying | Reason::Removing => ("Progressing", Reason::ReconcileInit),
            _ => ("Error", Reason::ReconcileFailed),
        };
        let finished = if is_done { ConditionStatus::True } else { ConditionStatus::Unknown };
        let values = [finished, is_done.into(), (!is_done).into(), ConditionStatus::False, finished];
        let conditions = UPSTREAM_CONDITIONS.into_iter().zip(values);
        status.conditions.extend(conditions.map(|(type_, value)| stored(type_, value, &reason, &own.message)));
        status.phase = phase.into();
    }
}

pub fn labelled_namespaces(view: &View) -> Fact<Vec<String>> {
    let labelled = view.list::<Namespace>(Query::all().labelled(APPLICATION_NAMESPACE, "true").keeping(&[]))?;
    Ok(labelled.iter().map(ResourceExt::name_any).collect())
}

fn plan(dsci: &DSCInitialization, facts: &Facts) -> Result<Plan<PlatformDetails>, Condition> {
    let namespace = &dsci.spec.applications_namespace;
    if let Some(other) = facts.labelled_namespaces.iter().find(|name| *name != namespace) {
        let message = format!(
            "applicationsNamespace is {namespace}, but the namespace {other} is labelled {APPLICATION_NAMESPACE}: \
             remove that label"
        );
        return Err(Condition::stalled(Reason::InvalidSpec, message));
    }
    let details = PlatformDetails {
        release: Some(facts.release.clone()),
        odh_release: Some(facts.releases.next()),
        ..super::status(dsci).details
    };
    let mut plan = Plan { details: Some(details), ..Plan::default() };
    let labels = [BASELINE_SECURITY, (GENERATED_NAMESPACE, "true"), ("openshift.io/cluster-monitoring", "true")];
    let mut policy = network_policy(&dsci.spec);
    if facts.releases.running == OdhRelease::V3_5 {
        policy = policy.with_annotation(release::MARK, &OdhRelease::V3_5.to_string());
    }
    plan.add([Desired::namespace(namespace, &labels[..2]), policy.into()]);
    plan.conditions.extend(facts.releases.conditions());
    plan.add(monitoring_namespace(&dsci.spec).map(|name| Desired::namespace(name, &labels)));
    facts.children.iter().for_each(|child| plan.merge(child.plan(&dsci.metadata)));
    plan.conditions.extend(facts.warnings.clone());
    plan.conditions.extend(log_level(&dsci.spec).err());
    Ok(plan)
}

/// The level that the spec asks the operator to log at.
pub fn log_level(spec: &DSCInitializationSpec) -> Result<Option<LevelFilter>, Condition> {
    let asked = spec.dev_flags.as_ref().and_then(|flags| flags.log_level.as_deref()).filter(|text| !text.is_empty());
    asked.map(logging::level).transpose().map_err(|why| {
        Condition::warning("LogLevelApplied", Reason::InvalidLogLevel, format!("devFlags.logLevel is ignored: {why}"))
    })
}

fn network_policy(spec: &DSCInitializationSpec) -> NetworkPolicy {
    const NAME: &str = "kubernetes.io/metadata.name";
    let mut neighbours = vec![
        (GENERATED_NAMESPACE, "true"),
        (APPLICATION_NAMESPACE, "true"),
        ("network.openshift.io/policy-group", "ingress"),
        (NAME, "openshift-host-network"),
        (NAME, "openshift-monitoring"),
    ];
    // A monitoring namespace that existed before us is not labelled as generated, so it is admitted by its name.
    neighbours.extend(monitoring_namespace(spec).map(|name| (NAME, name)));
    let namespaces = neighbours.into_iter().map(|(key, value)| {
        let selector = LabelSelector { match_labels: Some([(key.into(), value.into())].into()), ..Default::default() };
        NetworkPolicyPeer { namespace_selector: Some(selector), ..Default::default() }
    });
    let own_pods = NetworkPolicyPeer { pod_selector: Some(LabelSelector::default()), ..Default::default() };
    let from = |peer| NetworkPolicyIngressRule { from: Some(vec![peer]), ports: None };
    // No selector can name the API server, so the webhooks' ports are open to every source.
    let tcp =
        |port| NetworkPolicyPort { protocol: Some("TCP".into()), port: Some(IntOrString::Int(port)), end_port: None };
    let webhooks = NetworkPolicyIngressRule { from: None, ports: Some(WEBHOOK_PORTS.map(tcp).into()) };
    NetworkPolicy {
        metadata: namespaced(&spec.applications_namespace, &spec.applications_namespace),
        spec: Some(NetworkPolicySpec {
            pod_selector: Some(LabelSelector::default()),
            policy_types: Some(vec!["Ingress".into()]),
            ingress: Some(namespaces.chain([own_pods]).map(from).chain([webhooks]).collect()),
            egress: None,
        }),
    }
}

/// The namespace of monitoring, if it is on and has one of its own.
fn monitoring_namespace(spec: &DSCInitializationSpec) -> Option<&str> {
    let name = spec.monitoring.spec.namespace.as_str();
    let is_apart = !name.is_empty() && name != spec.applications_namespace;
    (spec.monitoring.management_state == Some(Managed) && is_apart).then_some(name)
}

#[cfg(test)]
mod tests;

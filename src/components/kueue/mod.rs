//! Kueue: from its manifests when Managed, through the Kueue operator when Unmanaged, and with default queues in both.

pub mod admission;

mod config;
mod queues;
#[cfg(test)]
mod tests;

use dsc_operator_api::{
    ManagementState::{Managed, Removed, Unmanaged},
    components::{self, KueueSpec},
    dsc::DataScienceCluster,
    dsci::DSCInitializationSpec,
    services::Auth,
    status::{DEPLOYMENTS, PROVISIONING, Releases},
};
use dsc_operator_engine::{object::parse_gvk, prelude::*};
use dsc_operator_manifests::{Params, Tree};
use k8s_openapi::{
    api::{
        core::v1::{Namespace, Node},
        rbac::v1::ClusterRole,
    },
    apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
};
use serde::Serialize;
use serde_json::{Value, json};

use self::queues::{LOCAL_QUEUES, MANAGED_LABELS};
use crate::{
    admission::Rule,
    platform::{
        self, Component, Context, Definition, Manifests, OdhRelease, Offline, Remark, Request, Source, rbac,
        release::{self, Move},
    },
    prerequisites::olm,
};

const DEFINITION: Definition = Definition {
    trees: &[Tree::new(
        "rhoai",
        &[Params {
            file: "rhoai/params.env",
            images: &[("odh-kueue-controller-image", "ODH_KUEUE_CONTROLLER")],
            planned: &[],
        }],
    )],
    ..Definition::new("kueue")
};

const NOT_EMBEDDED: &str =
    "release 3.5 does not install Kueue: install its operator and set kueue to Unmanaged, or set it to Removed";

pub struct Kueue;

#[derive(Default)]
pub struct Facts {
    /// The Kueue operator's readiness according to OLM. `None` if OLM does not know the package.
    operator: Option<Readiness>,
    /// A CRD that still has objects stored in a version which today's Kueue has dropped.
    old_crd: Option<String>,
    namespaces: Vec<Namespace>,
    nodes: Vec<Node>,
    admin_groups: Option<Vec<String>>,
    viewer_role: Option<ClusterRole>,
    /// The configuration of the Kueue that ran from manifests, if one did.
    config: Value,
    /// The Kueue operator's own resource, the Kueue `cluster`, exists.
    is_configured: bool,
}

impl Component for Kueue {
    type Parent = DataScienceCluster;
    type Resource = components::Kueue;
    type Spec = KueueSpec;
    type Details = Releases;
    type Facts = Facts;

    fn definition(&self, release: OdhRelease) -> Definition {
        match release {
            OdhRelease::V2_35 => DEFINITION,
            OdhRelease::V3_5 => Definition { trees: &[], ..DEFINITION },
        }
    }

    fn request(&self, view: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<KueueSpec>> {
        let spec = dsc.spec.components.kueue.clone().unwrap_or_default();
        Ok(match spec.management_state.unwrap_or_default() {
            Removed => Request::Removed,
            Managed if release::is_3_5(view)? => {
                Request::Invalid(Managed, Condition::stalled(Reason::NotSupported, NOT_EMBEDDED))
            }
            state => Request::Enabled(state, spec),
        })
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let namespace = platform::initialization(view)?.applications_namespace;
        // All are read before any may fail, so that their watches start together.
        let namespaces = managed_namespaces(view);
        let nodes = view.list(Query::all().keeping(&["/status/allocatable"]));
        let auth = platform::active_spec::<Auth>(view);
        let viewer_role = view.get(None, "kueue-clusterqueue-viewer-role");
        let config =
            platform::yaml_in_config_map(view, &namespace, "kueue-manager-config", "controller_manager_config.yaml");
        let facts = Facts {
            operator: olm::readiness(view, "kueue-operator", "the Kueue operator")?,
            old_crd: old_crd(view)?,
            namespaces: namespaces?,
            nodes: nodes?,
            admin_groups: auth?.map(|auth| auth.spec.admin_groups),
            viewer_role: viewer_role?,
            config: config?,
            is_configured: view.get::<config::Kueue>(None, config::NAME)?.is_some(),
        };
        let trees = (resource.spec.management_state == Some(Unmanaged)).then_some(&[][..]);
        Ok((facts, Source { trees, ..Source::new(&resource.spec.common) }))
    }

    fn plan(&self, spec: &KueueSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<Releases>, Condition> {
        let is_unmanaged = spec.management_state == Some(Unmanaged);
        let missing_operator = check_installation(is_unmanaged, facts)?;
        let has_queues = spec.auto_create_queues.unwrap_or(manifests.release == OdhRelease::V2_35);
        let mut objects = if has_queues { queues::objects(spec, &facts.nodes, &facts.namespaces) } else { Vec::new() };
        let admins = facts.admin_groups.as_ref().map(|groups| rbac::groups(groups, &[rbac::EVERYONE]));
        objects.extend(
            admins.map(|admins| rbac::cluster_binding(["kueue-batch-admin-role", "kueue-admin-rolebinding"], admins)),
        );
        objects.extend(manifests.objects(&[])?);
        let mut plan = manifests.deploy(objects, &spec.common);
        let labels = facts.namespaces.iter().filter_map(|namespace| add_labels(namespace, &MANAGED_LABELS));
        plan.patches.extend(labels.map(|patch| Patch { warns_as: Some(LOCAL_QUEUES), ..patch }));
        plan.patches
            .extend(facts.viewer_role.iter().filter_map(|role| add_labels(role, &["rbac.kueue.x-k8s.io/batch-user"])));
        if is_unmanaged {
            plan.add([Desired::with_policy(Policy::CreateAndOrphan, config::resource(&facts.config))]);
            // The old configuration is pruned with the manifests, so they stay until it has been carried over.
            plan.keep.extend((!facts.is_configured).then_some(Selection::All));
            plan.conditions.push(Condition::info(DEPLOYMENTS, Reason::Unmanaged, "the Kueue operator runs Kueue"));
        }
        if let Some(why) = missing_operator {
            plan.close_gates(why);
        }
        Ok(plan)
    }

    fn may_move(&self, step: &Move, live: &DynamicObject) -> Result<(), Condition> {
        let is_embedded = live.data.text("/spec/managementState") == Managed.to_string();
        if is_embedded && step.to == OdhRelease::V3_5 { Err(release::held(NOT_EMBEDDED)) } else { Ok(()) }
    }

    fn admission_rules(&self, _: &Self::Spec, _: &Self::Details, release: OdhRelease) -> Vec<Rule> {
        if release == OdhRelease::V2_35 { admission::rules() } else { Vec::new() }
    }
}

impl Offline for Kueue {
    fn check(&self, dsc: &DataScienceCluster, dsci: Option<&DSCInitializationSpec>) -> Vec<Remark> {
        let is_managed = dsc.spec.components.kueue.as_ref().is_some_and(|it| it.management_state == Some(Managed));
        let is_3_5 = dsci.is_some_and(|dsci| dsci.release == Some(OdhRelease::V3_5));
        Vec::from_iter((is_managed && is_3_5).then(|| Remark::new("/spec/components/kueue", NOT_EMBEDDED)))
    }
}

fn managed_namespaces(view: &View) -> Fact<Vec<Namespace>> {
    let [first, second] = MANAGED_LABELS.map(|label| view.list(Query::all().labelled(label, "true").metadata_only()));
    let mut namespaces: Vec<Namespace> = [first?, second?].concat();
    namespaces.sort_by_key(ResourceExt::name_any);
    namespaces.dedup_by_key(|namespace| namespace.name_any());
    namespaces.retain(|namespace| !namespace.is_terminating());
    Ok(namespaces)
}

fn old_crd(view: &View) -> Fact<Option<String>> {
    for kind in ["MultiKueueConfig", "MultiKueueCluster"] {
        let Some(api) = view.api_resource(&parse_gvk("kueue.x-k8s.io/v1alpha1", kind))? else { continue };
        let name = format!("{}.{}", api.plural, api.group);
        let crd = Query::all().named(&name).keeping(&["/status/storedVersions"]);
        let stored =
            view.find::<CustomResourceDefinition>(crd, None, &name)?.and_then(|crd| crd.status?.stored_versions);
        if stored.is_some_and(|versions| versions.contains(&api.version)) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// Gives the condition to wait on if Kueue is Unmanaged and its operator is missing or not ready. Fails if an outdated
/// CRD, or the operator beside a Managed Kueue, stands in the way.
fn check_installation(is_unmanaged: bool, facts: &Facts) -> Result<Option<Condition>, Condition> {
    if let Some(crd) = &facts.old_crd {
        let message = format!("{crd} still stores v1alpha1, which this Kueue cannot read: migrate or delete that CRD");
        return Err(Condition::stalled(Reason::OutdatedCRD, message));
    }
    match (is_unmanaged, &facts.operator) {
        (false, Some(_)) => Err(Condition::stalled(
            Reason::OwnedByAnother,
            "the Kueue operator (kueue-operator) is installed: set kueue to Unmanaged, or uninstall it",
        )),
        (true, None) => Ok(Some(Condition::waiting(
            Reason::MissingOperator,
            "Unmanaged needs the Kueue operator: install it (OLM package kueue-operator)",
        ))),
        (true, Some(operator)) if !operator.is_ready() => Ok(Some(operator.condition(PROVISIONING))),
        _ => Ok(None),
    }
}

/// Sets those of the labels that the object lacks to `true`.
fn add_labels(live: &(impl MetaExt + Serialize), keys: &[&str]) -> Option<Patch> {
    let missing: Value = keys.iter().filter(|key| live.label(key).is_none()).map(|&key| (key, "true")).collect();
    (missing != json!({})).then(|| Patch::new(live, json!({"metadata": {"labels": missing}})))
}

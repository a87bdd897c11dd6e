//! The Prerequisites resource: it installs the operators and CRDs that the spec needs and the cluster lacks.

mod chart;
mod lifecycle;
mod presence;
mod subscription;
#[cfg(test)]
mod tests;

use dsc_operator_api::{
    ManagementState::Managed,
    components::Distribution::OpenDataHub,
    dsc::DataScienceCluster,
    dsci::{DSCInitialization, DSCInitializationSpec},
    services::{self, MeshProvider, PrerequisitesSpec},
    status::{DEPLOYMENTS, Release, Releases},
};
use dsc_operator_engine::{Prerequisite, prelude::*};

use super::{
    gateway_api,
    managed::{self, NAME},
    mesh,
    table::{
        self, GATEWAY_API, JOB_SET, JOB_SET_CHART, KNATIVE, KNATIVE_CHART, KNATIVE_OPERATOR, LEADER_WORKER_SET,
        LEADER_WORKER_SET_CHART, MAISTRA, MESH_OPERATOR, Row, SAIL, SAIL_CHART,
    },
};
use crate::platform::{
    self, Component, Context, Definition, Manifests, OdhRelease, Offline, OfflineInput, Request, Source, capabilities,
    images::Reference,
};

const DEFINITION: Definition = Definition {
    other_folders: &[
        (KNATIVE.name, &KNATIVE_CHART),
        (SAIL.name, &SAIL_CHART),
        (gateway_api::NAME, &gateway_api::TREE),
        (JOB_SET.name, &JOB_SET_CHART),
        (LEADER_WORKER_SET.name, &LEADER_WORKER_SET_CHART),
    ],
    prerequisites: &[
        Prerequisite { condition: GATEWAY_API, title: "Gateway API", metric: Some("gateway-api") },
        Prerequisite { condition: MESH_OPERATOR, title: "mesh operator", metric: Some("mesh-operator") },
        Prerequisite { condition: KNATIVE_OPERATOR, title: "Knative operator", metric: Some("knative-operator") },
        Prerequisite { condition: JOB_SET.condition, title: "JobSet", metric: Some("jobset") },
        Prerequisite {
            condition: LEADER_WORKER_SET.condition,
            title: "LeaderWorkerSet",
            metric: Some("leader-worker-set"),
        },
    ],
    summaries: &[DEPLOYMENTS],
    needs_ordered_removal: true,
    ..Definition::new(NAME)
};

const CONFLICT: &str = "Service Mesh 2 is not installed, as OpenShift's Gateway API does not work beside it: set KServe's \
                        distribution to Community and its serving.network to Kourier, or its serving to Removed, and \
                        the mesh to Removed";

pub struct Prerequisites(pub Needs);

/// What the components need of other projects. Each question is given the DataScienceCluster, if there is one.
pub struct Needs {
    pub knative_operator: fn(Option<&DataScienceCluster>) -> bool,
    pub gateway_api: fn(Option<&DataScienceCluster>) -> bool,
    pub leader_worker_set: fn(Option<&DataScienceCluster>) -> bool,
    /// Whether the mesh must be Service Mesh 2. `None` while that cannot be told yet.
    pub service_mesh_2: fn(&View, &Context, Option<&DataScienceCluster>) -> Fact<Option<bool>>,
}

impl Needs {
    fn of_3_5(&self, dsci: &DSCInitializationSpec, dsc: Option<&DataScienceCluster>) -> Vec<&'static Row> {
        let has_trainer = dsc.and_then(|dsc| dsc.spec.components.trainer.as_ref()?.management_state) == Some(Managed);
        let needed = [(has_trainer, &JOB_SET), ((self.leader_worker_set)(dsc), &LEADER_WORKER_SET)];
        needed
            .into_iter()
            .filter(|(is_needed, _)| *is_needed && dsci.release == Some(OdhRelease::V3_5))
            .map(|(_, row)| row)
            .collect()
    }
}

/// The operators to look for. Those of release 3.5 cost no watch unless they are `needed`, or we have installed them.
fn rows(resource: &services::Prerequisites, needed: &[&str]) -> Vec<&'static Row> {
    let is_in_use = |row: &&Row| needed.contains(&row.name) || lifecycle::recorded(resource, row).is_some();
    table::ALL.into_iter().chain(table::OF_3_5.into_iter().filter(is_in_use)).collect()
}

pub struct Facts {
    /// Each operator's row, the release that the status records for it, and its facts. The recorded release is kept
    /// while the facts cannot be read.
    operators: Vec<(&'static Row, Option<Release>, Result<lifecycle::Facts, Condition>)>,
    /// Why no operator can be chosen for a Managed mesh.
    undecided_mesh: Option<Condition>,
    gateway_api: Option<Result<gateway_api::Facts, Condition>>,
}

impl Component for Prerequisites {
    type Parent = DSCInitialization;
    type Resource = services::Prerequisites;
    type Spec = PrerequisitesSpec;
    type Details = Releases;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        DEFINITION
    }

    fn request(&self, _: &View, _: &Context, dsci: &DSCInitialization) -> Fact<Request<PrerequisitesSpec>> {
        let spec = dsci.spec.prerequisites.clone().filter(|_| managed::is_on(&dsci.spec));
        Ok(spec.map_or(Request::Removed, |spec| Request::Enabled(Managed, spec)))
    }

    fn observe(&self, view: &View, context: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let dsci = platform::initialization(view)?;
        let dsc = platform::active_spec::<DataScienceCluster>(view)?;
        // `prerequisites` is no longer Managed, so this resource is about to be deleted and what it installed is left
        // to the user. Halt, so that nothing is pruned before then.
        if !managed::is_on(&dsci) {
            return Err(Condition::waiting(Reason::Removing, "what was installed is being handed over"));
        }
        let mesh = mesh_operator(view, context, &self.0, &dsci, dsc.as_ref());
        let needed = [mesh.clone().ok().flatten(), (self.0.knative_operator)(dsc.as_ref()).then_some(KNATIVE.name)];
        let needed = Vec::from_iter(
            needed.into_iter().flatten().chain(self.0.of_3_5(&dsci, dsc.as_ref()).iter().map(|row| row.name)),
        );
        let operators = rows(resource, &needed).into_iter().map(|row| {
            let facts = lifecycle::Facts::observe(view, context, resource, row, needed.contains(&row.name));
            (row, lifecycle::recorded(resource, row), facts)
        });
        let gateway_api = (self.0.gateway_api)(dsc.as_ref()).then(|| gateway_api::observe(view, context));
        Ok((Facts { operators: operators.collect(), undecided_mesh: mesh.err(), gateway_api }, Source::default()))
    }

    fn plan(
        &self,
        spec: &PrerequisitesSpec,
        facts: &Facts,
        manifests: &Manifests,
    ) -> Result<Plan<Releases>, Condition> {
        let mut plan = Plan::<Releases>::default();
        let mut releases = Vec::new();
        for (row, recorded, facts) in &facts.operators {
            let (part, release) = match facts {
                Ok(facts) => lifecycle::plan(row, spec, facts),
                Err(why) => (unknown(why, row.condition), recorded.clone()),
            };
            plan.merge(part);
            releases.extend(release);
        }
        facts.undecided_mesh.iter().for_each(|why| plan.merge(unknown(why, MESH_OPERATOR)));
        if let Some(gateway_api) = &facts.gateway_api {
            plan.merge(gateway_api.as_ref().map_or_else(|why| unknown(why, GATEWAY_API), gateway_api::plan));
        }
        super::settings::pass_on(&mut plan.objects, manifests);
        let lines = Vec::from_iter(plan.conditions.iter().map(|condition| &*condition.message));
        plan.ready_message = Some(if lines.is_empty() { "the spec needs none".into() } else { lines.join("; ") });
        Ok(plan.with_details(Releases { releases }))
    }

    /// The operators are uninstalled only when the DSCI is deleted while `prerequisites` is Managed. In every other
    /// case they are left to the user.
    fn finalize(&self, view: &View, resource: &Self::Resource) -> Fact<Plan> {
        let mut plan = Plan::default();
        let parents =
            view.list::<DSCInitialization>(Query::all().keeping(&["/spec", "/metadata/deletionTimestamp"]))?;
        if parents.iter().any(|dsci| !dsci.is_terminating() || !managed::is_on(&dsci.spec)) {
            return Ok(Plan { orphan: vec![Selection::All], ..plan });
        }
        for row in rows(resource, &[]) {
            plan.merge(lifecycle::finalize(row, &lifecycle::Facts::in_cluster(view, resource, row, false)?.presence));
        }
        Ok(plan)
    }
}

impl Offline for Prerequisites {
    /// Empty for Open Data Hub's KServe: that runs on OpenShift, where the operators come from OLM's catalog and not
    /// from our charts.
    fn offline_objects(&self, offline: &OfflineInput, _: &PrerequisitesSpec) -> Result<Vec<Desired>, Condition> {
        let OfflineInput { view, context, dsci, dsc, .. } = *offline;
        if dsc.spec.components.kserve.as_ref().is_some_and(|block| block.spec.distribution == Some(OpenDataHub)) {
            return Ok(Vec::new());
        }
        let knative = (self.0.knative_operator)(Some(dsc)).then_some((&KNATIVE, &KNATIVE_CHART));
        let sail = (dsci.service_mesh.management_state == Managed).then_some((&SAIL, &SAIL_CHART));
        let mut objects = Vec::new();
        let of_3_5 = self.0.of_3_5(dsci, Some(dsc)).into_iter().filter_map(|row| Some((row, row.chart?)));
        for (row, tree) in knative.into_iter().chain(sail).chain(of_3_5) {
            objects.extend(chart::objects(row, &*context.manifests.shipped(view, row.name, tree)?));
        }
        Ok(objects)
    }

    fn images(&self, object: &DynamicObject) -> Vec<Reference> {
        chart::images(object)
    }
}

/// The name of the mesh operator's row, if the spec needs one. A cluster that already has a kind of mesh keeps that
/// kind.
fn mesh_operator(
    view: &View,
    context: &Context,
    needs: &Needs,
    dsci: &DSCInitializationSpec,
    dsc: Option<&DataScienceCluster>,
) -> Result<Option<&'static str>, Condition> {
    if dsci.service_mesh.management_state != Managed {
        return Ok(None);
    }
    let is_maistra = match mesh::existing(view, &dsci.service_mesh)? {
        Some(MeshProvider::Istio) => {
            let message = "no mesh operator is installed, as the cluster has an Istio from Helm or istioctl: set \
                           spec.serviceMesh.managementState to Unmanaged";
            return Err(Condition::waiting(Reason::NotInstallable, message));
        }
        Some(provider) => provider == MeshProvider::Maistra,
        None if capabilities::is_openshift(view)? => {
            let is_maistra = (needs.service_mesh_2)(view, context, dsc)?.ok_or_else(|| {
                let message = "the KServe of the DataScienceCluster decides between Service Mesh 2 and 3: apply one";
                Condition::waiting(Reason::NotInstallable, message)
            })?;
            if is_maistra && ((needs.gateway_api)(dsc) || gateway_api::is_openshifts_on(view)?) {
                return Err(Condition::waiting(Reason::NotInstallable, CONFLICT));
            }
            is_maistra
        }
        None => false,
    };
    Ok(Some(if is_maistra { MAISTRA.name } else { SAIL.name }))
}

/// The plan for a prerequisite that cannot be observed or installed. The others are still installed, but nothing is
/// pruned meanwhile.
fn unknown(why: &Condition, type_: &str) -> Plan {
    let mut plan = Plan::default();
    plan.keep_all(why.clone().with_type(type_));
    plan
}

//! The dashboard: its address, its settings, and its hardware profiles in their newer API.

use dsc_operator_api::{
    components::{self, CommonSpec},
    dsc::DataScienceCluster,
    infrastructure,
    status::Address,
};
use dsc_operator_engine::{external_kinds, json::pointer, ownership::PART_OF, plan::YieldTo, prelude::*};
use dsc_operator_manifests::{Params, Tree};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{ApiResource, ObjectMeta, TypeMeta};
use serde_json::{Value, json};

use crate::platform::{
    self, Component, Context, Definition, Manifests, OdhRelease, Offline, Request, Source,
    capabilities::{self, Route},
};

external_kinds! {
    HardwareProfile("dashboard.opendatahub.io", "v1alpha1", "hardwareprofiles"), spec: Value;
}

/// Annotation: the older hardware profile that this one is a copy of.
const MIGRATED_FROM: &str = "opendatahub.io/migrated-from";
/// Appears only as a warning, as one tenant's profile must not take Ready from the platform.
const PROFILES_MIGRATED: &str = "HardwareProfilesMigrated";
/// Stands in for the ingress domain while that is missing. The objects that it ends up in are left out of the plan.
const UNKNOWN_DOMAIN: &str = "unknown.invalid";

const IMAGES: &[(&str, &str)] = &[
    ("odh-dashboard-image", "ODH_DASHBOARD"),
    ("model-registry-ui-image", "ODH_MOD_ARCH_MODEL_REGISTRY"),
    ("oauth-proxy-image", "OSE_OAUTH_PROXY"),
];

const DEFINITION: Definition = Definition {
    only_in: Some(OdhRelease::V2_35),
    requires: &[ApiResource::erase::<Route>],
    trees: &[Tree::new(
        "odh",
        &[
            Params { file: "odh/params.env", images: IMAGES, planned: &["dashboard-url", "section-title"] },
            Params { file: "modular-architecture/params.env", images: IMAGES, planned: &[] },
        ],
    )],
    ..Definition::new("dashboard")
};

pub struct Dashboard;

pub struct Facts {
    domain: Option<String>,
    /// The Routes that the dashboard's manifests have made.
    routes: Vec<Route>,
    old_profiles: Vec<HardwareProfile>,
}

impl Component for Dashboard {
    type Parent = DataScienceCluster;
    type Resource = components::Dashboard;
    type Spec = CommonSpec;
    type Details = Address;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        DEFINITION
    }

    fn request(&self, _: &View, _: &Context, dsc: &DataScienceCluster) -> Fact<Request<CommonSpec>> {
        Ok(Request::of(&dsc.spec.components.dashboard))
    }

    fn observe(&self, view: &View, _: &Context, resource: &Self::Resource) -> Result<(Facts, Source), Condition> {
        let namespace = Some(platform::initialization(view)?.applications_namespace);
        let domain = capabilities::ingress_domain(view);
        let routes = view.list(Query::all().within(namespace.as_deref()).labelled(PART_OF, DEFINITION.name));
        let old_profiles = view.list(Query::all());
        let facts = Facts { domain: domain?, routes: routes?, old_profiles: old_profiles? };

        Ok((facts, Source::new(&resource.spec)))
    }

    fn plan(&self, spec: &CommonSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<Address>, Condition> {
        let domain = facts.domain.as_deref().unwrap_or(UNKNOWN_DOMAIN);
        let url = format!("https://odh-dashboard-{}.{domain}", manifests.namespace);
        let mut objects =
            manifests.objects(&[("dashboard-url", &url), ("section-title", "OpenShift Open Data Hub")])?;
        objects.retain(|desired| facts.domain.is_some() || !desired.object.data.to_string().contains(&url));
        objects.iter_mut().for_each(|desired| adapt(desired, &manifests.namespace));
        let mut plan = manifests.deploy(objects, spec);
        plan.add(facts.old_profiles.iter().filter(|old| !old.is_terminating()).map(migrated));
        if facts.domain.is_none() {
            let missing = "it needs OpenShift's Route API and ingress domain, but Ingress cluster (config.openshift.io) gives no domain";
            plan.close_gates(Condition::waiting(Reason::MissingDomain, missing));
        }
        Ok(plan.with_details(Address { url: admitted_host(&facts.routes) }))
    }
}

impl Offline for Dashboard {}

fn adapt(Desired { object, policy, .. }: &mut Desired, namespace: &str) {
    // Admins edit it through the dashboard.
    if object.gvk().kind == "OdhDashboardConfig" {
        *policy = Policy::CreateAndOrphan;
    }
    // The list of the dashboard's modules has the usual namespace written into its JSON.
    if object.is::<ConfigMap>()
        && let Some(Value::Object(data)) = object.data.get_mut("data")
    {
        for value in data.values_mut() {
            if let Value::String(text) = value {
                *text = text.replace(r#""namespace": "opendatahub""#, &format!(r#""namespace": "{namespace}""#));
            }
        }
    }
}

fn admitted_host(routes: &[Route]) -> Option<String> {
    let [route] = routes else { return None };
    let [ingress] = route.status.ingress.as_deref()? else { return None };
    ingress.status.holding("Admitted").and(ingress.host.clone())
}

/// Copies a profile to the newer API. Its values are not parsed, so an invalid one fails only the write of this
/// profile, and not the whole plan.
fn migrated(old @ HardwareProfile { metadata, spec }: &HardwareProfile) -> Desired {
    let mut data = json!({"spec": {"scheduling": {"type": "Node", "node": {}}}});
    let node = "/spec/scheduling/node";
    for (field, block) in [("identifiers", "/spec"), ("nodeSelector", node), ("tolerations", node)] {
        if !spec[field].is_null() {
            data.set(&pointer(block, field), spec[field].clone());
        }
    }
    let ObjectMeta { name, namespace, annotations, .. } = metadata.clone();
    let metadata = ObjectMeta { name, namespace, annotations, ..ObjectMeta::default() };
    let profile =
        DynamicObject { types: Some(TypeMeta::resource::<infrastructure::HardwareProfile>()), metadata, data }
            .with_annotation("opendatahub.io/display-name", spec.text("/displayName"))
            .with_annotation("opendatahub.io/description", spec.text("/description"))
            .with_annotation("opendatahub.io/disabled", &(spec["enabled"] != true).to_string())
            .with_annotation(MIGRATED_FROM, &format!("hardwareprofiles.dashboard.opendatahub.io/{}", old.name_any()));
    Desired {
        adopt_if_annotated: Some(MIGRATED_FROM),
        warns_as: Some(PROFILES_MIGRATED),
        ..Desired::with_policy(Policy::Shared(YieldTo::None), profile)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::snapshots::{assert_plan, planned};

    #[test]
    fn its_settings_are_the_admins_and_old_profiles_are_copied() {
        let spec = json!({"displayName": "Small", "enabled": true, "nodeSelector": {"size": "small"}});
        let old_profiles = vec![HardwareProfile { metadata: namespaced("team", "small"), spec }];
        let facts = Facts { domain: Some("apps.test".into()), routes: Vec::new(), old_profiles };
        let shipped = "{apiVersion: opendatahub.io/v1alpha, kind: OdhDashboardConfig, metadata: {name: config}}";
        assert_plan!(planned(&Dashboard, json!({}), &facts, shipped).unwrap());
    }
}

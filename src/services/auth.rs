//! The Auth resource: what the platform's admins and users may do.

use dsc_operator_api::{
    ManagementState::Managed,
    dsci::DSCInitialization,
    services::{self, AuthSpec, GROUP as SERVICES},
    status::NoDetails,
};
use dsc_operator_engine::{external_kinds, prelude::*};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::platform::{
    Component, Context, Definition, Manifests, OdhRelease, Offline, Product, Request, Source,
    rbac::{self, EVERYONE, Grant, READ},
};

external_kinds! {
    Authentication("config.openshift.io", "v1", "authentications"), spec: AuthenticationSpec;
    Group("user.openshift.io", "v1", "groups");
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct AuthenticationSpec {
    r#type: String,
}

pub(super) const INTEGRATED: &str = "IntegratedOAuth";
const EDIT: &[&str] = &["get", "list", "watch", "update", "patch"];
const ALL_BUT_DELETE: &[&str] = &["get", "list", "watch", "update", "patch", "create"];
const ALL: &[&str] = &["get", "list", "watch", "update", "patch", "create", "delete"];
const OWN_STATUS: Grant = (SERVICES, &["auths/status"], &["get"]);

const ADMINS_IN_NAMESPACE: &[Grant] = &[
    ("apps", &["deployments"], &["update", "patch"]),
    ("batch", &["cronjobs"], &["get", "watch", "update"]),
    ("build.openshift.io", &["buildconfigs", "builds"], READ),
    ("console.openshift.io", &["odhquickstarts"], READ),
    ("dashboard.opendatahub.io", &["acceleratorprofiles", "hardwareprofiles"], ALL),
    ("dashboard.opendatahub.io", &["odhapplications", "odhdocuments"], READ),
    ("image.openshift.io", &["imagestreams"], ALL),
    ("nim.opendatahub.io", &["accounts"], ALL),
    ("opendatahub.io", &["odhdashboardconfigs"], ALL_BUT_DELETE),
    ("route.openshift.io", &["routes"], READ),
    ("serving.kserve.io", &["servingruntimes"], &["create"]),
    ("template.openshift.io", &["templates"], ALL),
    (SERVICES, &["auths"], EDIT),
    OWN_STATUS,
];
const ADMINS_IN_CLUSTER: &[Grant] = &[
    ("datasciencecluster.opendatahub.io", &["datascienceclusters"], EDIT),
    ("modelregistry.opendatahub.io", &["modelregistries"], ALL),
    ("storage.k8s.io", &["storageclasses"], EDIT),
    ("user.openshift.io", &["groups", "users"], READ),
    (SERVICES, &["auths"], &["get", "list", "watch", "patch"]),
    OWN_STATUS,
];
const USERS_IN_NAMESPACE: &[Grant] = &[(SERVICES, &["auths"], READ), OWN_STATUS];

pub struct Auth;

pub struct Facts {
    /// The cluster keeps its groups as objects, as OpenShift does with its own OAuth server.
    keeps_groups: Fact<bool>,
    product: Product,
}

impl Component for Auth {
    type Parent = DSCInitialization;
    type Resource = services::Auth;
    type Spec = AuthSpec;
    type Details = NoDetails;
    type Facts = Facts;

    fn definition(&self, _: OdhRelease) -> Definition {
        Definition { is_edited_by_user: true, ..Definition::new("auth") }
    }

    fn request(&self, _: &View, context: &Context, _: &DSCInitialization) -> Fact<Request<AuthSpec>> {
        let admins = match context.settings.product {
            Product::ManagedRHOAI => "dedicated-admins",
            other => own_group(other),
        };
        Ok(Request::Enabled(
            Managed,
            AuthSpec { admin_groups: vec![admins.into()], allowed_groups: vec![EVERYONE.into()] },
        ))
    }

    fn observe(&self, view: &View, context: &Context, _: &Self::Resource) -> Result<(Facts, Source), Condition> {
        Ok((Facts { keeps_groups: keeps_groups(view), product: context.settings.product }, Source::default()))
    }

    fn plan(&self, spec: &AuthSpec, facts: &Facts, manifests: &Manifests) -> Result<Plan<NoDetails>, Condition> {
        let admins = rbac::groups(&spec.admin_groups, &[EVERYONE]);
        let users = rbac::groups(&spec.allowed_groups, &[]);
        let mut plan = Plan::default();
        let namespace = &manifests.namespace;
        let is_3_5 = manifests.release == OdhRelease::V3_5;
        let names = |group: &str| {
            ["role", "rolebinding"].map(|kind| format!("{}{group}-{kind}", if is_3_5 { "data-science-" } else { "" }))
        };
        let profiles = is_3_5.then_some(("infrastructure.opendatahub.io", &["hardwareprofiles"][..], ALL));
        let of_admins = Vec::from_iter(ADMINS_IN_NAMESPACE.iter().copied().chain(profiles));
        plan.add(rbac::in_namespace(
            namespace,
            names("admingroup").each_ref().map(String::as_str),
            &of_admins,
            admins.clone(),
        ));
        plan.add(rbac::in_cluster(
            names("admingroupcluster").each_ref().map(String::as_str),
            ADMINS_IN_CLUSTER,
            admins,
        ));
        plan.add(rbac::in_namespace(
            namespace,
            names("allowedgroup").each_ref().map(String::as_str),
            USERS_IN_NAMESPACE,
            users,
        ));
        let group = Group::manifest(cluster_scoped(own_group(facts.product)), Value::Null).data(json!({"users": []}));
        match &facts.keeps_groups {
            Ok(keeps_groups) => plan.add(keeps_groups.then(|| Desired::with_policy(Policy::CreateAndOrphan, group))),
            Err(failure) => plan.keep_all(failure.into()),
        }
        Ok(plan)
    }
}

impl Offline for Auth {}

/// The type of OpenShift's login. `None` on another cluster.
pub(super) fn login_type(view: &View) -> Fact<Option<String>> {
    let named = |type_: String| if type_.is_empty() { INTEGRATED.into() } else { type_ };
    Ok(view.get::<Authentication>(None, "cluster")?.map(|config| named(config.spec.r#type)))
}

fn keeps_groups(view: &View) -> Fact<bool> {
    Ok(login_type(view)?.as_deref() == Some(INTEGRATED) && view.serves::<Group>()?)
}

fn own_group(product: Product) -> &'static str {
    if product == Product::OpenDataHub { "odh-admins" } else { "rhods-admins" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::snapshots::{assert_plan, planned};

    #[test]
    fn everyone_is_never_an_admin() {
        let groups = [EVERYONE, "", "ops"];
        let facts = Facts { keeps_groups: Ok(true), product: Product::OpenDataHub };
        let plan = planned(&Auth, json!({"adminGroups": groups, "allowedGroups": groups}), &facts, "").unwrap();
        let subjects = |name| {
            let binding = plan.objects.iter().find(|desired| desired.object.name_any() == name).unwrap();
            Vec::from_iter(binding.object.data.items("/subjects").iter().map(|subject| subject.text("/name")))
        };
        assert_eq!(subjects("admingroup-rolebinding"), ["ops"]);
        assert_eq!(subjects("admingroupcluster-rolebinding"), ["ops"]);
        assert_eq!(subjects("allowedgroup-rolebinding"), [EVERYONE, "ops"]);
        assert_plan!(plan);
    }
}

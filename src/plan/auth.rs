//! The Auth resource: what the platform's admins and users may do.

use dsc_operator_api::services::{AuthSpec, GROUP as SERVICES};
use serde_json::json;

use super::{
    Desired, Plan, Policy,
    rbac::{self, Grant, READ},
};
use crate::{
    kinds::{AUTH, USER_GROUP},
    object::Object,
    observe::Fact,
    settings::Release,
};

pub const NAME: &str = "auth";
const EVERYONE: &str = "system:authenticated";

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

pub struct Facts {
    pub applications_namespace: String,
    /// The cluster keeps its groups as objects, as OpenShift does with its own OAuth server.
    pub keeps_groups: Fact<bool>,
}

/// The resource as the DSCI first makes it.
pub fn initial(release: &Release) -> Object {
    let admins = if release.name == Release::CLOUD_SERVICE { "dedicated-admins" } else { own_group(release) };
    AUTH.object("", NAME).with("spec", json!({"adminGroups": [admins], "allowedGroups": [EVERYONE]}))
}

fn own_group(release: &Release) -> &'static str {
    match release.name {
        Release::SELF_MANAGED | Release::CLOUD_SERVICE => "rhods-admins",
        _ => "odh-admins",
    }
}

pub fn plan(spec: &AuthSpec, facts: &Facts, release: &Release) -> Plan {
    // A resource that is older than the CRD's rules may name anything.
    let subjects = |groups: &[String], barred: &[&str]| {
        groups.iter().filter(|name| !barred.contains(&name.as_str())).map(|name| rbac::group(name)).collect::<Vec<_>>()
    };
    let (admins, users) = (subjects(&spec.admin_groups, &["", EVERYONE]), subjects(&spec.allowed_groups, &[""]));
    let mut plan = Plan::default();
    for (namespace, name, grants, subjects) in [
        (facts.applications_namespace.as_str(), "admingroup", ADMINS_IN_NAMESPACE, admins.clone()),
        ("", "admingroupcluster", ADMINS_IN_CLUSTER, admins),
        (facts.applications_namespace.as_str(), "allowedgroup", USERS_IN_NAMESPACE, users),
    ] {
        let role = rbac::role(namespace, &format!("{name}-role"), grants);
        plan.at_once(rbac::bound(role, &format!("{name}-rolebinding"), subjects));
    }
    let group = USER_GROUP.object("", own_group(release)).with("users", json!([]));
    match &facts.keeps_groups {
        Ok(keeps_groups) => plan.at_once(keeps_groups.then(|| Desired::new(Policy::CreateOnly, group))),
        Err(failure) => plan.lacks(failure.into()),
    }
    plan
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_is_never_an_admin() {
        let groups = vec![EVERYONE.to_owned(), String::new(), "ops".to_owned()];
        let spec = AuthSpec { admin_groups: groups.clone(), allowed_groups: groups };
        let facts = Facts { applications_namespace: "apps".into(), keeps_groups: Ok(false) };
        let plan = plan(&spec, &facts, &Release::default());
        let subjects = |name| plan.objects().find(|it| it.object.name() == name).unwrap().object.items("/subjects");
        assert_eq!(subjects("admingroup-rolebinding"), [rbac::group("ops")]);
        assert_eq!(subjects("admingroupcluster-rolebinding"), [rbac::group("ops")]);
        assert_eq!(subjects("allowedgroup-rolebinding"), [EVERYONE, "ops"].map(rbac::group));
    }
}

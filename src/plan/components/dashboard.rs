//! The dashboard: its address, its settings, and its hardware profiles in their newer API.

use serde_json::{Value, json};

use super::Particulars;
use crate::{
    kinds::CONFIG_MAP,
    marks::MIGRATED_FROM,
    object::{Kind, Object, items},
    plan::{Desired, Finding, Policy},
};

pub const OLD_PROFILE: Kind = Kind::new("dashboard.opendatahub.io/v1alpha1", "HardwareProfile");
const PROFILE: Kind = Kind::new("infrastructure.opendatahub.io/v1alpha1", "HardwareProfile");

pub struct Facts {
    pub domain: Option<String>,
    /// The dashboard's own.
    pub routes: Vec<Object>,
    pub profiles: Vec<Object>,
}

pub fn particulars(namespace: &str, facts: &Facts) -> Result<Particulars, Finding> {
    let missing =
        "it needs OpenShift's Route API and ingress domain, but Ingress cluster (config.openshift.io) gives no domain";
    let domain = facts.domain.as_ref().ok_or_else(|| Finding::waiting("MissingDomain", missing))?;
    let parameters = vec![
        ("dashboard-url", format!("https://odh-dashboard-{namespace}.{domain}")),
        ("section-title", "OpenShift Open Data Hub".into()),
    ];
    let mut own = Particulars { parameters, edit: Some(edit), ..Particulars::default() };
    own.plan.at_once(
        facts.profiles.iter().filter(|it| !it.is_terminating()).map(|it| Desired::new(Policy::SHARED, migrated(it))),
    );
    own.plan.detail("url", host(&facts.routes));
    own.plan.detail("releases", Value::Null);
    Ok(own)
}

fn edit(objects: &mut Vec<Desired>, namespace: &str) {
    for desired in objects {
        // Admins edit it through the dashboard.
        if desired.object.text("/kind") == "OdhDashboardConfig" {
            desired.policy = Policy::CreateOnly;
        }
        // The list of the dashboard's modules has the usual namespace written into its JSON.
        if desired.object.is(&CONFIG_MAP)
            && let Some(Value::Object(data)) = desired.object.0.get_mut("data")
        {
            for value in data.values_mut() {
                if let Value::String(text) = value {
                    *text = text.replace(r#""namespace": "opendatahub""#, &format!(r#""namespace": "{namespace}""#));
                }
            }
        }
    }
}

/// Only a host that a router has admitted.
fn host(routes: &[Object]) -> Option<&str> {
    let [route] = routes else { return None };
    let [ingress] = route.items("/status/ingress") else { return None };
    let is_admitted = items(&ingress["conditions"]).iter().any(|it| it["type"] == "Admitted" && it["status"] == "True");
    ingress["host"].as_str().filter(|_| is_admitted)
}

fn migrated(old: &Object) -> Object {
    let mut profile =
        PROFILE.object(old.namespace(), old.name()).with("spec", json!({"scheduling": {"type": "Node", "node": {}}}));
    let moves: [(&str, &[&str]); 4] = [
        ("/metadata/annotations", &["metadata", "annotations"]),
        ("/spec/identifiers", &["spec", "identifiers"]),
        ("/spec/nodeSelector", &["spec", "scheduling", "node", "nodeSelector"]),
        ("/spec/tolerations", &["spec", "scheduling", "node", "tolerations"]),
    ];
    for (from, to) in moves.into_iter().filter(|(from, _)| !old.at(from).is_null()) {
        profile.set(to, old.at(from).clone());
    }
    profile
        .with_annotation("opendatahub.io/display-name", old.text("/spec/displayName"))
        .with_annotation("opendatahub.io/description", old.text("/spec/description"))
        .with_annotation("opendatahub.io/disabled", &(old.at("/spec/enabled") != true).to_string())
        .with_annotation(MIGRATED_FROM, &format!("hardwareprofiles.dashboard.opendatahub.io/{}", old.name()))
}

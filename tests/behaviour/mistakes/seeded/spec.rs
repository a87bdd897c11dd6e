//! The user's DSCI and DSC, and what they ask to become of each object. The rules are the manual's, not the planner's.

use std::{collections::BTreeMap, fmt};

use super::survey::family;
use crate::support::*;

/// A valid name that is not in use.
pub const OTHER: &str = "other";

/// A setting's name, and its value at the start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field(&'static str, &'static str);

pub const APPLICATIONS_HOME: Field = Field("applicationsNamespace", APP);
pub const MONITORING_HOME: Field = Field("monitoring.namespace", APP);
pub const MESH_STATE: Field = Field("serviceMesh", "Managed");
pub const MESH_NAME: Field = Field("controlPlane.name", SMCP.name);
pub const MESH_HOME: Field = Field("controlPlane.namespace", MESH_NAMESPACE);
pub const MESH_METRICS: Field = Field("controlPlane.metricsCollection", "Istio");
pub const AUTH_HOME: Field = Field("auth.namespace", "auth");
pub const KSERVE_STATE: Field = Field("kserve", "Managed");
pub const KSERVE_POOL: Field = Field("kserve.deployments.nodeSelector", "");
pub const SERVING_STATE: Field = Field("serving", "Managed");
pub const KNATIVE_NAME: Field = Field("serving.name", KNATIVE.name);
pub const GATEWAY_DOMAIN: Field = Field("ingressGateway.domain", "");
pub const GATEWAY_SERVICE: Field = Field("ingressGateway.service", "");
pub const CERTIFICATE_TYPE: Field = Field("certificate.type", "OpenshiftDefaultIngress");
pub const CERTIFICATE_NAME: Field = Field("certificate.secretName", INGRESS_CERTIFICATE.name);
pub const RAY_STATE: Field = Field("ray", "Managed");
pub const RAY_POOL: Field = Field("ray.deployments.nodeSelector", "");
pub const KUEUE_STATE: Field = Field("kueue", "Managed");
pub const CLUSTER_QUEUE_NAME: Field = Field("defaultClusterQueueName", "default");
pub const LOCAL_QUEUE_NAME: Field = Field("defaultLocalQueueName", "default");
pub const REGISTRY_STATE: Field = Field("modelregistry", "Removed");
pub const REGISTRIES_HOME: Field = Field("registriesNamespace", "registries");

impl Field {
    pub fn is_namespace(self) -> bool {
        self.0.to_lowercase().ends_with("namespace")
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

pub enum Fate<'a> {
    Stays,
    Goes,
    /// It may go once this has taken its place.
    Yields(Id<'a>),
    /// A member cannot be changed, so it may be made anew to join this control plane.
    Rejoins(Id<'a>),
}

/// The settings that differ from the start.
#[derive(Clone, Default, PartialEq)]
pub struct Spec(BTreeMap<Field, String>);

impl Spec {
    pub fn with(&self, field: Field, value: &str) -> Self {
        let mut changed = self.clone();
        changed.0.insert(field, value.into());
        changed
    }

    fn get(&self, field: Field) -> &str {
        self.0.get(&field).map_or(field.1, String::as_str)
    }

    pub fn documents(&self) -> [Object; 2] {
        let get = |field| self.get(field);
        let pool = |name: &str, field| match get(field) {
            "" => json!([]),
            pool => json!([{"name": name, "nodeSelector": {"pool": pool}}]),
        };
        let initialization = THE_DSCI.with_spec(json!({
            "applicationsNamespace": get(APPLICATIONS_HOME),
            "monitoring": {"managementState": "Managed", "namespace": get(MONITORING_HOME)},
            "serviceMesh": {
                "managementState": get(MESH_STATE),
                "controlPlane": {"name": get(MESH_NAME), "namespace": get(MESH_HOME), "metricsCollection": get(MESH_METRICS)},
                "auth": {"namespace": get(AUTH_HOME)},
            },
        }));
        let gateway = json!({
            "domain": get(GATEWAY_DOMAIN),
            "service": get(GATEWAY_SERVICE),
            "certificate": {"type": get(CERTIFICATE_TYPE), "secretName": get(CERTIFICATE_NAME)},
        });
        let components = json!({
            "kserve": {
                "managementState": get(KSERVE_STATE),
                "whenModelsExist": "Proceed",
                "deployments": pool(CONTROLLER.name, KSERVE_POOL),
                "serving": {"managementState": get(SERVING_STATE), "name": get(KNATIVE_NAME), "ingressGateway": gateway},
            },
            "kueue": {
                "managementState": get(KUEUE_STATE),
                "defaultClusterQueueName": get(CLUSTER_QUEUE_NAME),
                "defaultLocalQueueName": get(LOCAL_QUEUE_NAME),
            },
            "modelregistry": {"managementState": get(REGISTRY_STATE), "registriesNamespace": get(REGISTRIES_HOME)},
            "ray": {"managementState": get(RAY_STATE), "deployments": pool(RAY_POD.name, RAY_POOL)},
        });
        [initialization, dsc(components)]
    }

    pub fn fate<'a>(&'a self, object: &'a Object) -> Fate<'a> {
        let is_removed = |field| self.get(field) == "Removed";
        let switch = match family(object).as_deref() {
            Some("servicemesh") => MESH_STATE,
            Some("kserve") => KSERVE_STATE,
            Some("ray") => RAY_STATE,
            Some("kueue") => KUEUE_STATE,
            Some("modelregistry") => REGISTRY_STATE,
            Some(_) => return self.in_applications_namespace(object),
            None => return Fate::Stays,
        };
        match object.label("platform.opendatahub.io/dependency") {
            _ if is_removed(switch) => Fate::Goes,
            Some("serverless") => self.of_serving(object),
            Some("servicemesh") if is_removed(MESH_STATE) => Fate::Goes,
            Some("servicemesh") if self.get(MESH_STATE) == "Managed" => moved(object, self.get(MESH_HOME), None),
            None if switch == MESH_STATE && self.get(MESH_STATE) == "Managed" => self.of_mesh(object),
            None if switch != MESH_STATE => self.in_applications_namespace(object),
            _ => Fate::Stays,
        }
    }

    fn of_serving<'a>(&'a self, object: &'a Object) -> Fate<'a> {
        let is_provided = object.id().kind == SECRET && self.get(CERTIFICATE_TYPE) == "Provided";
        match (self.get(SERVING_STATE), object.id().kind) {
            ("Unmanaged", _) => Fate::Stays,
            _ if is_provided && object.name() == self.get(CERTIFICATE_NAME) => Fate::Stays,
            _ if is_provided => Fate::Goes,
            ("Removed", _) => Fate::Goes,
            (_, KNATIVE_SERVING) => moved(object, KNATIVE.namespace, Some(self.get(KNATIVE_NAME))),
            // Where the user has a Secret of that name, ours gets another.
            (_, SECRET) if object.name().ends_with("-issued") || self.get(CERTIFICATE_NAME) == OTHER => Fate::Goes,
            (_, SECRET) => moved(object, self.get(MESH_HOME), Some(self.get(CERTIFICATE_NAME))),
            (_, MEMBER) => self.of_member(object),
            _ if object.namespace() == KNATIVE.namespace => Fate::Stays,
            _ => moved(object, self.get(MESH_HOME), None),
        }
    }

    fn of_mesh<'a>(&'a self, object: &'a Object) -> Fate<'a> {
        let control_plane = self.control_plane();
        match object.id().kind {
            CONTROL_PLANE => moved(object, control_plane.namespace, Some(control_plane.name)),
            POD_MONITOR | SERVICE_MONITOR if self.get(MESH_METRICS) == "None" => Fate::Goes,
            // A monitor is named after its control plane, and is of use for as long as that is.
            POD_MONITOR | SERVICE_MONITOR => {
                let is_current =
                    object.namespace() == control_plane.namespace && object.name().starts_with(control_plane.name);
                if is_current { Fate::Stays } else { Fate::Yields(control_plane) }
            }
            AUTHORINO => moved(object, self.get(AUTH_HOME), None),
            MEMBER if object.namespace() == self.get(AUTH_HOME) => self.of_member(object),
            MEMBER => Fate::Yields(AUTHORINO.at(self.get(AUTH_HOME), "authorino")),
            _ => self.in_applications_namespace(object),
        }
    }

    fn of_member(&self, member: &Object) -> Fate<'_> {
        let joined = |field| member.text(&format!("/spec/controlPlaneRef/{field}"));
        let wanted = self.control_plane();
        if (joined("namespace"), joined("name")) == (wanted.namespace, wanted.name) {
            Fate::Stays
        } else {
            Fate::Rejoins(wanted)
        }
    }

    fn control_plane(&self) -> Id<'_> {
        CONTROL_PLANE.at(self.get(MESH_HOME), self.get(MESH_NAME))
    }

    fn in_applications_namespace<'a>(&'a self, object: &'a Object) -> Fate<'a> {
        let home = self.get(APPLICATIONS_HOME);
        match object.namespace() {
            "" => Fate::Stays,
            // The network policy is named after its namespace.
            namespace => moved(object, home, (object.name() == namespace).then_some(home)),
        }
    }
}

fn moved<'a>(object: &'a Object, namespace: &'a str, name: Option<&'a str>) -> Fate<'a> {
    let successor = object.id().kind.at(namespace, name.unwrap_or(object.name()));
    if successor == object.id() { Fate::Stays } else { Fate::Yields(successor) }
}

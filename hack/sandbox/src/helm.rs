//! What the charts of Istio and of the Knative Operator leave in a cluster.

use anyhow::Result;
use serde_json::{Value, json};

use crate::{
    Api, Id, Kind, Object, Package, Role, Sandbox, Stage, crds,
    kinds::{DEPLOYMENT, GATEWAY, SERVICE},
    stand_ins::{roles::Knative, sail::Sail},
    workload,
};

impl Sandbox {
    /// Istio's CRDs, and istiod in `istio-system`.
    pub fn install_istiod(&self) -> Result<()> {
        self.install_crds(&crds::of(&[crds::ISTIO])?)?;
        self.release(DEPLOYMENT.at("istio-system", "istiod"), &json!({"app": "istiod", "istio.io/rev": "default"}))
    }

    /// The gateway chart, whose label `istio` is the release's name without its prefix. Returns the pods' labels.
    pub fn install_gateway(&self, service: Id) -> Result<Value> {
        let labels = json!({"app": service.name, "istio": service.name.trim_start_matches("istio-")});
        self.release(DEPLOYMENT.at(service.namespace, service.name), &labels)?;
        let mut object = service.with_spec(json!({"selector": labels, "ports": [{"name": "https", "port": 443}]}));
        object["metadata"]["labels"] = labels.clone();
        self.apply(&object).map(|_| labels)
    }

    /// The community's operator, in place of OpenShift's.
    pub fn install_knative_operator(&self) -> Result<()> {
        self.install_crds(&crds::of(&[crds::KNATIVE_OPERATOR])?)?;
        self.release(DEPLOYMENT.at("knative-operator", "knative-operator"), &json!({"name": "knative-operator"}))?;
        self.knative.play(CommunityKnative, self, &self.marks)
    }

    /// Starts the stand-in of an operator that something else installs, once its kinds are served.
    pub fn run_when_installed(&self, package: Package) -> Result<()> {
        let kinds = if package == Package::Sail { crds::SAIL } else { crds::KNATIVE_OPERATOR };
        let kinds = Vec::from_iter(kinds.iter().map(|crd| crd.object()));
        kinds.iter().try_for_each(|crd| self.until_served(crd))?;
        self.follow_kinds_of(&kinds)?;
        match package {
            Package::Sail => self.mesh.play(Sail, self, &self.marks),
            _ => self.knative.play(CommunityKnative, self, &self.marks),
        }
    }

    fn release(&self, id: Id, labels: &Value) -> Result<()> {
        self.create_namespaces(&[id.namespace])?;
        let mut deployment = workload(id.namespace, id.name);
        deployment["metadata"]["labels"] = labels.clone();
        deployment["spec"]["selector"]["matchLabels"] = labels.clone();
        deployment["spec"]["template"]["metadata"]["labels"] = labels.clone();
        self.apply_as("helm", &deployment).map(drop)
    }
}

/// On Istio it also applies Knative's two Gateways and its local Service, as the KnativeServing describes them.
struct CommunityKnative;

impl Role for CommunityKnative {
    fn kinds(&self) -> Vec<Kind<'static>> {
        Knative.kinds()
    }

    fn subject(&self, serving: &Object) -> Option<String> {
        Knative.subject(serving)
    }

    fn show(&self, api: &Api, serving: &Object, stage: Stage) -> Result<()> {
        let (overrides, local) = (serving.at("/spec/ingress/istio"), "knative-local-gateway");
        if overrides["enabled"] != true {
            return Knative.show(api, serving, stage);
        }
        for name in ["knative-ingress-gateway", local] {
            api.apply_as("manifestival", &GATEWAY.at(serving.namespace(), name).with_spec(overrides[name].clone()))?;
        }
        let address = serving.text("/spec/config/istio/local-gateway.knative-serving.knative-local-gateway");
        let ports = json!([{"name": "http2", "port": 80, "targetPort": 8081}]);
        let service = SERVICE.at(address.split('.').nth(1).unwrap_or("istio-system"), local);
        api.apply_as(
            "manifestival",
            &service.with_spec(json!({"selector": overrides[local]["selector"], "ports": ports})),
        )?;
        Knative.show(api, serving, stage)
    }
}

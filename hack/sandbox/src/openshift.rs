//! Making the sandbox look like OpenShift, with other operators installed through OLM.

use anyhow::Result;
use serde_json::json;

use crate::{
    Authority, Object, Sandbox, crds,
    crds::Crd,
    kinds::*,
    stand_ins::{roles, sail::Sail, service_ca::ServiceCa},
};

/// The cluster's ingress domain.
pub const DOMAIN: &str = "apps.sandbox.example.org";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// Service Mesh 2.
    ServiceMesh,
    /// Service Mesh 3.
    Sail,
    Serverless,
    Authorino,
}

impl Package {
    /// OLM's name for it, its version and its namespace.
    fn listing(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::ServiceMesh => ("servicemeshoperator", "2.6.0", "openshift-operators"),
            Self::Sail => ("servicemeshoperator3", "3.1.0", "openshift-operators"),
            Self::Serverless => ("serverless-operator", "1.37.0", "openshift-serverless"),
            Self::Authorino => ("authorino-operator", "0.22.0", "openshift-operators"),
        }
    }

    fn crds(self) -> Vec<Crd> {
        match self {
            Self::ServiceMesh => [crds::MAISTRA, crds::ISTIO].concat(),
            Self::Sail => [crds::SAIL, crds::ISTIO].concat(),
            Self::Serverless => crds::KNATIVE_OPERATOR.into(),
            Self::Authorino => crds::AUTHORINO.into(),
        }
    }
}

impl Sandbox {
    /// Adds OLM's, OpenShift's and monitoring's kinds, the ingress domain and certificate, and the service CA.
    pub fn become_openshift(&self) -> Result<()> {
        self.install_crds(&crds::of(&[crds::OLM, crds::OPENSHIFT, crds::MONITORING])?)?;
        self.create_namespaces(&["openshift-operators", "openshift-ingress", "openshift-ingress-operator"])?;
        self.apply_all(&[
            CLUSTER_INGRESS.named("cluster").with_spec(json!({"domain": DOMAIN})),
            AUTHENTICATION.named("cluster").with_spec(json!({"type": "IntegratedOAuth"})),
            INGRESS_CONTROLLER.at("openshift-ingress-operator", "default").with_spec(json!({})),
        ])?;
        let version = self.apply(&CLUSTER_VERSION.named("version").with_spec(json!({})))?;
        let history = json!([{"state": "Completed", "version": "4.19.0"}]);
        self.set_status(&version, json!({"desired": {"version": "4.19.0"}, "history": history}))?;
        self.issue_router_certificate("router-certs-default")?;
        self.service_ca.play(ServiceCa(Authority::new("service-ca")?), self, &self.marks)
    }

    /// Writes a new wildcard certificate for [`DOMAIN`] to a Secret in `openshift-ingress`.
    pub fn issue_router_certificate(&self, secret: &str) -> Result<Object> {
        let identity = Authority::new("router-ca")?.issue(&[&format!("*.{DOMAIN}")])?;
        self.apply(&identity.secret(SECRET.at("openshift-ingress", secret)))
    }

    /// Installs operators as OLM would. It needs [`Sandbox::become_openshift`] first.
    pub fn install(&self, packages: &[Package]) -> Result<()> {
        self.install_without_olm(packages)?;
        packages.iter().try_for_each(|package| self.list_in_olm(*package))
    }

    /// Installs only the operators' CRDs and stand-ins.
    pub fn install_without_olm(&self, packages: &[Package]) -> Result<()> {
        let kinds: Vec<_> = packages.iter().flat_map(|package| package.crds()).collect();
        self.install_crds(&crds::of(&[&kinds])?)?;
        packages.iter().try_for_each(|package| match package {
            Package::ServiceMesh => {
                self.mesh.play(roles::Mesh, self, &self.marks)?;
                self.member.play(roles::Member, self, &self.marks)
            }
            Package::Sail => self.mesh.play(Sail, self, &self.marks),
            Package::Serverless => self.knative.play(roles::Knative, self, &self.marks),
            Package::Authorino => self.authorino.play(roles::Authorino, self, &self.marks),
        })
    }

    /// Takes an operator away with its CRDs, and so with every object of its kinds. Its namespaces stay.
    pub fn uninstall(&self, package: Package) -> Result<()> {
        self.unlist_from_olm(package)?;
        let crds = crds::of(&[&package.crds()])?;
        crds.iter().try_for_each(|crd| self.delete(crd.id()))?;
        crds.iter().try_for_each(|crd| self.until_gone(crd.id()))
    }

    /// Uninstalls an operator as OLM does: its CRDs and their objects stay.
    pub fn unlist_from_olm(&self, package: Package) -> Result<()> {
        let (name, version, namespace) = package.listing();
        let release = format!("{name}.v{version}");
        self.delete(SUBSCRIPTION.at(namespace, name))?;
        self.delete(CSV.at(namespace, &release))?;
        self.delete(OPERATOR_CONDITION.at(namespace, &release))
    }

    /// Undoes [`Sandbox::unlist_from_olm`].
    pub fn list_in_olm(&self, package: Package) -> Result<()> {
        let (name, version, namespace) = package.listing();
        let release = format!("{name}.v{version}");
        self.create_namespaces(&[namespace])?;
        let source = json!({"name": name, "source": "redhat-operators", "sourceNamespace": "openshift-marketplace"});
        let subscription = SUBSCRIPTION.at(namespace, name);
        let subscription = self.find(subscription)?.map_or_else(|| self.apply(&subscription.with_spec(source)), Ok)?;
        let description = json!({"displayName": name, "version": version, "install": {"strategy": "deployment"}});
        let csv = self.apply(&CSV.at(namespace, &release).with_spec(description))?;
        self.apply(&OPERATOR_CONDITION.at(namespace, &release).with_spec(json!({})))?;
        match package {
            Package::ServiceMesh => {
                self.apply(
                    &SERVICE.at(namespace, "istio-operator-service").with_spec(json!({"ports": [{"port": 443}]})),
                )?;
            }
            Package::Serverless => self.create_namespaces(&["knative-serving"])?,
            Package::Sail | Package::Authorino => {}
        }
        let installed = json!({
            "state": "AtLatestKnown", "currentCSV": release, "installedCSV": release, "lastUpdated": jiff::Timestamp::now(),
        });
        self.set_status(&subscription, installed)?;
        self.set_status(&csv, json!({"phase": "Succeeded", "reason": "InstallSucceeded"})).map(drop)
    }
}

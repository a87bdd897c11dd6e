//! What the platform needs of the cluster, and how it is lost and comes back.

use crate::support::*;

const INGRESS: Id = CLUSTER_INGRESS.named("cluster");
pub const ROUTER_CERTIFICATE: Id = SECRET.at("openshift-ingress", "router-certs-default");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prerequisite {
    /// As OLM uninstalls one, so its CRDs stay.
    Operator(Package),
    AuthorinoWithItsCrd,
    HealthyMesh,
    IngressDomain,
    RouterCertificate,
}

impl Prerequisite {
    /// Whether the object goes when this is lost.
    pub fn holds(self, object: &Object) -> bool {
        match self {
            Self::AuthorinoWithItsCrd => object.id().kind == AUTHORINO,
            Self::RouterCertificate => object.id() == ROUTER_CERTIFICATE,
            _ => false,
        }
    }

    pub fn lose(self, cluster: &Cluster) -> Result<()> {
        match self {
            Self::Operator(package) => cluster.unlist_from_olm(package)?,
            Self::AuthorinoWithItsCrd => cluster.uninstall(Package::Authorino)?,
            Self::HealthyMesh => cluster.mesh.degrade(),
            Self::IngressDomain => cluster.delete(INGRESS)?,
            Self::RouterCertificate => cluster.delete(ROUTER_CERTIFICATE)?,
        }
        Ok(())
    }

    pub fn regain(self, cluster: &Cluster) -> Result<()> {
        match self {
            Self::Operator(package) => cluster.list_in_olm(package)?,
            Self::AuthorinoWithItsCrd => {
                cluster.install(&[Package::Authorino])?;
                // Until it knew the kind again, the collector would orphan none of its objects.
                cluster.start_controller_manager()?;
            }
            Self::HealthyMesh => cluster.mesh.release(),
            Self::IngressDomain => drop(cluster.apply(&INGRESS.with_spec(json!({"domain": DOMAIN})))?),
            Self::RouterCertificate => drop(cluster.issue_router_certificate(ROUTER_CERTIFICATE.name)?),
        }
        Ok(())
    }
}

//! What KServe's configuration must say about the Knative that it works with.

use super::{config_map::Ingress, document::Field};
use crate::{components::kserve::kinds::Gateway, prerequisites::knative::NAMESPACE};

/// The namespace that the manifests assume for the mesh.
const USUAL_MESH_NAMESPACE: &str = "istio-system";

#[derive(Default)]
pub struct Knative {
    pub is_served: bool,
    pub is_off_istio: bool,
    /// Only Knative's own hosts have an OpenShift Route. Nothing makes one for the extra host that KServe gives a
    /// model.
    pub has_only_own_routes: bool,
    /// Knative's gateway answers over HTTPS.
    pub serves_https: bool,
    /// The namespaces of Knative and of its local gateway's Service. `None` keeps what the manifests say.
    pub namespace: Option<String>,
    pub gateway_namespace: Option<String>,
    /// The hosts that Knative's gateway answers for, such as `*.example.com`. `None` if it is not known to be limited.
    pub gateway_hosts: Option<String>,
    /// The Gateway that Knative's routes attach to, if the user made it.
    pub users_gateway: Option<Gateway>,
}

impl Knative {
    /// Points the manifests' gateway addresses at the namespaces that Knative and its gateway really are in.
    pub fn fit(&self, ingress: &mut Ingress) {
        let replace = |field: &mut Field<String>, usual: &str, actual: &str| {
            field.set_if_some(field.as_str().map(|address| address.replace(usual, actual)));
        };
        if let Some(namespace) = &self.gateway_namespace {
            replace(&mut ingress.local_gateway, USUAL_MESH_NAMESPACE, namespace);
            replace(&mut ingress.local_gateway_service, USUAL_MESH_NAMESPACE, namespace);
            replace(&mut ingress.knative_local_gateway_service, USUAL_MESH_NAMESPACE, namespace);
        }
        if let Some(namespace) = &self.namespace {
            for field in [&mut ingress.ingress_gateway, &mut ingress.local_gateway] {
                replace(field, &format!("{NAMESPACE}/"), &format!("{namespace}/"));
            }
        }
        // A model's URL is then Knative's own host, and not one that only a VirtualService of KServe's would know.
        if self.is_off_istio || self.has_only_own_routes {
            ingress.disable_istio_virtual_host.set(true);
        }
    }
}

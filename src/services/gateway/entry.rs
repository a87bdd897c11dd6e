//! The Gateway, its certificate, and the way in from outside.

use dsc_operator_api::services::{GATEWAY_NAME, GatewayCertificateType, GatewayConfigSpec, IngressMode};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::{ConfigMap, Secret, Service};
use serde_json::json;

use super::{CONDITION, Site};
use crate::{
    certificates::{Issuer, KeyPair, name_covers},
    platform::{
        capabilities::{self, Route},
        or_default_name, service_ca,
    },
    prerequisites::gateway_api::Gateway,
};

/// The ConfigMap through which Istio takes changes to the gateway's Service.
const PARAMETERS: &str = "data-science-gateway-config";
const BEHIND_ROUTE: &str = "data-science-gateway-service-tls";

pub enum Facts {
    /// Behind OpenShift's router, with a certificate from the service CA.
    Route,
    /// With the name of its certificate's Secret, and that Secret if the operator writes it.
    LoadBalancer(String, Option<Box<Secret>>),
}

pub fn observe(view: &View, issuer: &Issuer, spec: &GatewayConfigSpec, site: &Site) -> Result<Facts, Condition> {
    let namespace = Some(&*site.namespace);
    let has_routes = capabilities::has_routes(view)? && site.has_service_ca;
    let is_balanced = view.get::<Service>(namespace, &service(site))?.and_then(|live| live.spec?.type_).as_deref()
        == Some("LoadBalancer");
    match spec.ingress_mode {
        Some(IngressMode::OcpRoute) if !has_routes => {
            return Err(Condition::stalled(
                Reason::NotSupported,
                "ingressMode OcpRoute needs OpenShift: set it to LoadBalancer",
            ));
        }
        Some(IngressMode::OcpRoute) => return Ok(Facts::Route),
        None if has_routes && !is_balanced => return Ok(Facts::Route),
        _ => {}
    }
    let certificate = spec.certificate.clone().unwrap_or_default();
    let name = or_default_name(
        certificate.secret_name.as_deref().unwrap_or_default(),
        "data-science-gatewayconfig-tls".into(),
    );
    let missing = |why: String| Condition::waiting(Reason::MissingCertificate, why).with_type(CONDITION);
    let usual =
        if has_routes { GatewayCertificateType::OpenshiftDefaultIngress } else { GatewayCertificateType::SelfSigned };
    let secret = match certificate.type_.unwrap_or(usual) {
        GatewayCertificateType::SelfSigned => {
            Some(issuer.secret(view, &site.namespace, &name, std::slice::from_ref(&site.host), "")?)
        }
        GatewayCertificateType::OpenshiftDefaultIngress => {
            let Secret { type_, data, .. } = capabilities::ingress_certificate(view)?
                .map_err(|lack| missing(format!("the default ingress certificate needs {lack}")))?;
            Some(Secret { metadata: namespaced(&site.namespace, &name), type_, data, ..Secret::default() })
        }
        GatewayCertificateType::Provided => {
            let names =
                view.get::<Secret>(namespace, &name)?.map(|live| KeyPair::from(&live).dns_names()).unwrap_or_default();
            if !names.iter().any(|listed| name_covers(listed, &site.host)) {
                return Err(missing(format!(
                    "{} has no certificate for {}",
                    ObjectKey::new::<Secret>(namespace, &name),
                    site.host
                )));
            }
            None
        }
    };
    Ok(Facts::LoadBalancer(name, secret.map(Box::new)))
}

/// The name that Istio gives the gateway's Service.
fn service(site: &Site) -> String {
    format!("{GATEWAY_NAME}-{}", site.class)
}

/// Only the platform's own namespaces may attach routes, as a route gets the tokens of those who call it.
pub fn gateway(site: &Site, facts: &Facts, applications: &str) -> DynamicObject {
    let namespaces =
        json!({"key": "kubernetes.io/metadata.name", "operator": "In", "values": [site.namespace, applications]});
    let mut listener = json!({
        "name": "https", "port": 443, "protocol": "HTTPS",
        "allowedRoutes": {"namespaces": {"from": "Selector", "selector": {"matchExpressions": [namespaces]}}},
    });
    let mut spec = json!({"gatewayClassName": site.class});
    let secret = match facts {
        Facts::Route => {
            spec.set("/infrastructure/parametersRef", json!({"group": "", "kind": "ConfigMap", "name": PARAMETERS}));
            BEHIND_ROUTE
        }
        Facts::LoadBalancer(name, _) => {
            listener.set("/hostname", &*site.host);
            name
        }
    };
    listener.set(
        "/tls",
        json!({"mode": "Terminate", "certificateRefs": [{"group": "", "kind": "Secret", "name": secret}]}),
    );
    spec.set("/listeners", [listener]);
    site.for_istio(Gateway::manifest(namespaced(&site.namespace, GATEWAY_NAME), spec))
}

pub fn objects(site: &Site, facts: &Facts) -> Vec<Desired> {
    if let Facts::LoadBalancer(_, secret) = facts {
        return Vec::from_iter(secret.as_deref().cloned().map(Into::into));
    }
    let overlay =
        json!({"metadata": {"annotations": {service_ca::ASKS[0]: BEHIND_ROUTE}}, "spec": {"type": "ClusterIP"}});
    let data = Some([("service".into(), overlay.to_string())].into());
    let parameters = ConfigMap { metadata: namespaced(&site.namespace, PARAMETERS), data, ..ConfigMap::default() };
    let route = json!({
        "host": site.host,
        "to": {"kind": "Service", "name": service(site)},
        "port": {"targetPort": 443},
        "tls": {"termination": "reencrypt", "insecureEdgeTerminationPolicy": "Redirect"},
    });
    let route = Route::manifest(namespaced(&site.namespace, GATEWAY_NAME), route);
    vec![parameters.into(), route.with_annotation("router.openshift.io/service-ca-certificate", "true").into()]
}

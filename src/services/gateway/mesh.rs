//! What Istio is told about the gateway's pods: to ask the login proxy about each request, and how to call the backends.

use dsc_operator_api::services::{GATEWAY_NAME, GatewayConfigSpec};
use dsc_operator_engine::{external_kinds, prelude::*};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{
    Site,
    login::{self, PORT, PROXY},
};

external_kinds! {
    DestinationRule("networking.istio.io", "v1", "destinationrules");
    EnvoyFilter("networking.istio.io", "v1alpha3", "envoyfilters");
}

/// Label of the gateway's pods.
pub const POD_LABEL: &str = "gateway.networking.k8s.io/gateway-name";
/// Where OpenShift puts the service CA in every pod.
const SERVICE_CA: &str = "/var/run/secrets/kubernetes.io/serviceaccount/service-ca.crt";

/// A backend gets the user's token in both headers that backends read, and never the cookie that would log it in as them.
const HAND_ON_TOKEN: &str = r#"function envoy_on_request(request)
  local headers = request:headers()
  local token = headers:get("x-auth-request-access-token") or (headers:get("authorization") or ""):match("^Bearer +(.+)$")
  headers:remove("x-forwarded-access-token")
  if token then
    headers:replace("authorization", "Bearer " .. token)
    headers:add("x-forwarded-access-token", token)
  end
  if headers:get(":path"):sub(1, 8) ~= "/oauth2/" then
    local others = ("; " .. (headers:get("cookie") or "")):gsub("; *_oauth2_proxy[^;]*", ""):sub(3)
    headers:remove("cookie")
    if others ~= "" then headers:add("cookie", others) end
  end
end
"#;

fn proxy_host(site: &Site) -> String {
    format!("{PROXY}.{}.svc.cluster.local", site.namespace)
}

pub fn login_filter(spec: &GatewayConfigSpec, site: &Site) -> Result<DynamicObject, Condition> {
    let given = login::duration(&spec.auth_timeout).or(login::duration(&spec.auth_proxy_timeout)).unwrap_or("5s");
    let timeout: SignedDuration = given.parse().map_err(|error| {
        Condition::stalled(Reason::InvalidSpec, format!("the timeout {given} is no duration: {error}"))
    })?;
    let headers =
        |names: &[&str]| json!({"patterns": Value::from_iter(names.iter().map(|name| json!({"exact": name})))});
    let host = proxy_host(site);
    let identity = ["authorization", "x-auth-request-access-token", "x-auth-request-email", "x-auth-request-user"];
    let ask = json!({
        "@type": "type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz",
        "http_service": {
            "server_uri": {
                "uri": format!("https://{host}:{PORT}"),
                "cluster": format!("outbound|{PORT}||{host}"),
                "timeout": format!("{:.3}s", timeout.as_secs_f64()),
            },
            "authorization_response": {
                "allowed_upstream_headers": headers(&identity),
                "allowed_client_headers": headers(&["set-cookie"]),
                // A renewed cookie comes with a success.
                "allowed_client_headers_on_success": headers(&["set-cookie"]),
            },
        },
        "allowed_headers": headers(&["cookie", "user-agent"]),
    });
    let hand_on = json!({
        "@type": "type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua",
        "default_source_code": {"inline_string": HAND_ON_TOKEN},
    });
    let manager = json!({
        "name": "envoy.filters.network.http_connection_manager",
        "subFilter": {"name": "envoy.filters.http.router"},
    });
    let patches = [("ext_authz", ask), ("lua", hand_on)].map(|(name, config)| {
        json!({
            "applyTo": "HTTP_FILTER",
            "match": {"context": "GATEWAY", "listener": {"filterChain": {"filter": manager}}},
            "patch": {
                "operation": "INSERT_BEFORE",
                "value": {"name": format!("envoy.filters.http.{name}"), "typed_config": config},
            },
        })
    });
    let filter = json!({"workloadSelector": {"labels": {POD_LABEL: GATEWAY_NAME}}, "configPatches": patches});
    Ok(site.for_istio(EnvoyFilter::manifest(namespaced(&site.namespace, "data-science-authn-filter"), filter)))
}

pub fn tls_to_proxy(site: &Site) -> DynamicObject {
    let host = proxy_host(site);
    let mut tls = json!({"mode": "SIMPLE", "subjectAltNames": [host], "sni": host});
    match site.has_service_ca {
        true => tls.set("/caCertificates", SERVICE_CA),
        false => tls.set("/credentialName", login::CERTIFICATE),
    }
    rule(site, PROXY, &host, &[PORT], &tls)
}

/// One rule covers every backend, so it can check who signed a certificate but not its name. Istio would compare that with
/// the request's host unless `sni` is set. Outside OpenShift the backends' certificates have no signer in common.
pub fn tls_to_backends(site: &Site) -> DynamicObject {
    let tls = match site.has_service_ca {
        true => json!({"mode": "SIMPLE", "caCertificates": SERVICE_CA, "sni": GATEWAY_NAME}),
        false => json!({"mode": "SIMPLE", "insecureSkipVerify": true}),
    };
    rule(site, "data-science-tls-rule", "*.svc.cluster.local", &[443, 8443], &tls)
}

/// It holds only for the gateway's own pods.
fn rule(site: &Site, name: &str, host: &str, ports: &[i32], tls: &Value) -> DynamicObject {
    let ports = Value::from_iter(ports.iter().map(|port| json!({"port": {"number": port}, "tls": tls})));
    let spec = json!({
        "host": host,
        "workloadSelector": {"matchLabels": {POD_LABEL: GATEWAY_NAME}},
        "trafficPolicy": {"portLevelSettings": ports},
    });
    site.for_istio(DestinationRule::manifest(namespaced(&site.namespace, name), spec))
}

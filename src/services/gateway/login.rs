//! The login proxy, and what it needs of OpenShift's login or of an OIDC provider.

use dsc_operator_api::services::{GATEWAY_NAME, GatewayConfigSpec, Oidc};
use dsc_operator_engine::{digest, external_kinds, object::Kind, prelude::*};
use k8s_openapi::{
    ByteString,
    api::{
        apps::v1::Deployment,
        core::v1::{Secret, Service, ServiceAccount},
        networking::v1::NetworkPolicy,
    },
};
use kube::api::TypeMeta;
use serde_json::{Value, json};

use super::{Site, mesh};
use crate::{
    certificates::{Issuer, secret_text},
    platform::{Manifests, rbac, service_ca},
    prerequisites::gateway_api::HTTPRoute,
    services::{auth, secret_generator::value::alphanumeric},
};

external_kinds! {
    OAuthClient("oauth.openshift.io", "v1", "oauthclients");
}

pub const IMAGE: &str = "ODH_KUBE_AUTH_PROXY";
pub const PROXY: &str = "kube-auth-proxy";
pub const CERTIFICATE: &str = "kube-auth-proxy-tls";
pub const PORT: i32 = 8443;
const METRICS_PORT: i32 = 9000;
const CREDENTIALS: &str = "kube-auth-proxy-creds";
const OAUTH_CLIENT: &str = "data-science";
const KEYS: [&str; 3] = ["OAUTH2_PROXY_CLIENT_ID", "OAUTH2_PROXY_CLIENT_SECRET", "OAUTH2_PROXY_COOKIE_SECRET"];
const CONDITION: &str = "LoginAvailable";

pub struct Facts {
    /// `None` for OpenShift's own login.
    oidc: Option<Oidc>,
    /// The values of [`KEYS`].
    credentials: [String; 3],
    /// The proxy's own, where there is no service CA.
    certificate: Option<Secret>,
}

/// `None` if OpenShift has no login of its own that the proxy could use.
pub fn observe(
    view: &View,
    issuer: &Issuer,
    spec: &GatewayConfigSpec,
    site: &Site,
) -> Result<Option<Facts>, Condition> {
    let oidc = match auth::login_type(view)?.as_deref() {
        Some(auth::INTEGRATED) => None,
        Some("None") if spec.oidc.is_none() => return Ok(None),
        _ => Some(
            spec.oidc.clone().ok_or_else(|| missing("users cannot log in: set oidc in the GatewayConfig".into()))?,
        ),
    };
    let live = view.get::<Secret>(Some(&site.namespace), CREDENTIALS)?.unwrap_or_default();
    let [id, secret, cookie] = KEYS.map(|key| secret_text(&live, key));
    let or_new = |text: String| if text.is_empty() { alphanumeric(32) } else { Ok(text) };
    let (id, secret) = match &oidc {
        Some(oidc) => (oidc.client_id.clone(), client_secret(view, oidc, site)?),
        // The secret of an earlier provider is not reused.
        None => (OAUTH_CLIENT.into(), or_new(if id == OAUTH_CLIENT { secret } else { String::new() })?),
    };
    let certificate =
        (!site.has_service_ca).then(|| service_ca::issue(view, issuer, [&site.namespace, PROXY, CERTIFICATE], ""));
    Ok(Some(Facts { oidc, credentials: [id, secret, or_new(cookie)?], certificate: certificate.transpose()? }))
}

fn missing(why: String) -> Condition {
    Condition::waiting(Reason::MissingLogin, why).with_type(CONDITION)
}

fn client_secret(view: &View, oidc: &Oidc, site: &Site) -> Result<String, Condition> {
    let namespace = Some(oidc.secret_namespace.as_deref().filter(|name| !name.is_empty()).unwrap_or(&site.namespace));
    let (name, key) = (
        &oidc.client_secret_ref.name,
        oidc.client_secret_ref.key.as_deref().filter(|key| !key.is_empty()).unwrap_or("clientSecret"),
    );
    // A value that was saved with `echo` ends in a line break.
    let found = view.get::<Secret>(namespace, name)?.map(|live| secret_text(&live, key).trim().to_owned());
    found.filter(|text| !text.is_empty()).ok_or_else(|| {
        missing(format!("{} has no key {key} with the client's secret", ObjectKey::new::<Secret>(namespace, name)))
    })
}

/// Go's clients write `0s` for a duration that was left out.
pub fn duration(given: &Option<String>) -> Option<&str> {
    given.as_deref().filter(|text| *text != "0s")
}

pub fn objects(spec: &GatewayConfigSpec, site: &Site, facts: &Facts, manifests: &Manifests) -> Vec<Desired> {
    let namespace = &site.namespace;
    let data =
        KEYS.iter().zip(&facts.credentials).map(|(key, text)| (key.to_string(), ByteString(text.clone().into())));
    let credentials =
        Secret { metadata: namespaced(namespace, CREDENTIALS), data: Some(data.collect()), ..Secret::default() };
    let ports = json!([{"name": "https", "port": PORT}, {"name": "metrics", "port": METRICS_PORT}]);
    let mut service = manifest::<Service>(namespace, json!({"selector": {"app": PROXY}, "ports": ports}));
    if site.has_service_ca {
        service = service.with_annotation(service_ca::ASKS[0], CERTIFICATE);
    }
    let callback = json!({
        "parentRefs": [{"name": GATEWAY_NAME}],
        "rules": [{
            "matches": [{"path": {"type": "PathPrefix", "value": "/oauth2"}}],
            "backendRefs": [{"name": PROXY, "port": PORT}],
        }],
    });
    let mut objects = vec![
        Desired { depends_on: vec![ObjectKey::of(&credentials)], ..deployment(spec, site, facts, manifests).into() },
        credentials.into(),
        service.into(),
        ServiceAccount { metadata: namespaced(namespace, PROXY), ..ServiceAccount::default() }.into(),
        rbac::cluster_binding(
            ["system:auth-delegator", "kube-auth-proxy-tokenreview"],
            vec![rbac::service_account(namespace, PROXY)],
        ),
        HTTPRoute::manifest(namespaced(namespace, "oauth-callback-route"), callback).into(),
    ];
    objects.extend(facts.certificate.clone().map(Into::into));
    if spec.network_policy.as_ref().and_then(|policy| policy.ingress.as_ref()).is_none_or(|ingress| ingress.enabled) {
        let allow = |peers: &str, label: &str, value: &str, port: i32| json!({"from": [{peers: {"matchLabels": {label: value}}}], "ports": [{"port": port}]});
        let ingress = [
            allow("podSelector", mesh::POD_LABEL, GATEWAY_NAME, PORT),
            allow("namespaceSelector", "network.openshift.io/policy-group", "monitoring", METRICS_PORT),
        ];
        // OpenShift denies all traffic in the router's namespace that no policy allows, also that which goes out.
        let policy = json!({
            "podSelector": {"matchLabels": {"app": PROXY}},
            "policyTypes": ["Ingress", "Egress"],
            "ingress": ingress,
            "egress": [{}],
        });
        objects.push(manifest::<NetworkPolicy>(namespace, policy).into());
    }
    if facts.oidc.is_none() {
        let client =
            json!({"secret": facts.credentials[1], "redirectURIs": [callback_url(site)], "grantMethod": "auto"});
        objects.push(OAuthClient::manifest(cluster_scoped(OAUTH_CLIENT), Value::Null).data(client).into());
    }
    objects
}

/// Enough of the proxy to tell its image.
pub fn offline(manifests: &Manifests) -> Desired {
    manifest::<Deployment>(
        "",
        json!({"template": {"spec": {"containers": [{"image": manifests.pinned_image(IMAGE)}]}}}),
    )
    .into()
}

fn manifest<K: Kind>(namespace: &str, spec: Value) -> DynamicObject {
    DynamicObject {
        types: Some(TypeMeta::resource::<K>()),
        metadata: namespaced(namespace, PROXY),
        data: json!({"spec": spec}),
    }
}

fn callback_url(site: &Site) -> String {
    format!("https://{}/oauth2/callback", site.host)
}

fn arguments(spec: &GatewayConfigSpec, site: &Site, facts: &Facts) -> Vec<String> {
    let cookie = spec.cookie.clone().unwrap_or_default();
    let mut all = vec![
        format!("https-address=:{PORT}"),
        format!("metrics-address=:{METRICS_PORT}"),
        format!("redirect-url={}", callback_url(site)),
        format!("cookie-domain={}", site.host),
        format!("cookie-expire={}", duration(&cookie.expire).unwrap_or("24h")),
        format!("cookie-refresh={}", duration(&cookie.refresh).unwrap_or("1h")),
        format!("enable-k8s-token-validation={}", spec.enable_k8s_token_validation != Some(false)),
        format!("ssl-insecure-skip-verify={}", spec.verify_provider_certificate == Some(false)),
    ];
    let fixed = "tls-cert-file=/tls/tls.crt tls-key-file=/tls/tls.key upstream=static://200 email-domain=* \
                 cookie-samesite=lax set-xauthrequest skip-jwt-bearer-tokens skip-provider-button use-system-trust-store";
    let of_provider = if facts.oidc.is_some() {
        "provider=oidc set-authorization-header"
    } else {
        "provider=openshift scope=user:full pass-access-token"
    };
    all.extend(fixed.split(' ').chain(of_provider.split(' ')).map(Into::into));
    all.extend(facts.oidc.as_ref().map(|oidc| format!("oidc-issuer-url={}", oidc.issuer_url)));
    all.extend(provider_ca(spec).map(|_| "provider-ca-file=/provider/ca.crt".into()));
    all.iter().map(|argument| format!("--{argument}")).collect()
}

fn provider_ca(spec: &GatewayConfigSpec) -> Option<&str> {
    spec.provider_ca_secret_name.as_deref().filter(|name| !name.is_empty())
}

fn deployment(spec: &GatewayConfigSpec, site: &Site, facts: &Facts, manifests: &Manifests) -> DynamicObject {
    let secrets =
        Vec::from_iter([("tls", CERTIFICATE)].into_iter().chain(provider_ca(spec).map(|name| ("provider", name))));
    let volumes = secrets.iter().map(|(name, secret)| json!({"name": name, "secret": {"secretName": secret}}));
    let mounts =
        secrets.iter().map(|(name, _)| json!({"name": name, "mountPath": format!("/{name}"), "readOnly": true}));
    let container = json!({
        "name": PROXY,
        "image": manifests.pinned_image(IMAGE),
        "args": arguments(spec, site, facts),
        "envFrom": [{"secretRef": {"name": CREDENTIALS}}],
        "ports": [{"name": "https", "containerPort": PORT}, {"name": "metrics", "containerPort": METRICS_PORT}],
        "readinessProbe": {"httpGet": {"path": "/ping", "port": PORT, "scheme": "HTTPS"}, "periodSeconds": 2},
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "128Mi"}},
        "securityContext": {
            "allowPrivilegeEscalation": false,
            "capabilities": {"drop": ["ALL"]},
            "readOnlyRootFilesystem": true,
        },
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": Value::from_iter(mounts),
    });
    // The proxy reads its secrets and its certificate only when it starts.
    let certificate = facts.certificate.as_ref().map(|secret| secret_text(secret, "tls.crt"));
    let read_at_start = digest::of(json!([facts.credentials, certificate]).to_string());
    let pod = json!({
        "metadata": {"labels": {"app": PROXY}, "annotations": {"opendatahub.io/secret-hash": read_at_start}},
        "spec": {
            "containers": [container],
            "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
            "serviceAccountName": PROXY,
            "volumes": Value::from_iter(volumes),
        },
    });
    manifest::<Deployment>(
        &site.namespace,
        json!({"replicas": 2, "selector": {"matchLabels": {"app": PROXY}}, "template": pod}),
    )
}

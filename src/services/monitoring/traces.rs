//! Tempo, and how the collector and workloads reach it.

use dsc_operator_api::services::{Traces, TracesBackend};
use dsc_operator_engine::{external_kinds, json::pointer, prelude::*};
use serde_json::{Value, json};

use super::names;
use crate::platform::rbac;

external_kinds! {
    pub Instrumentation("opentelemetry.io", "v1alpha1", "instrumentations");
    pub TempoMonolithic("tempo.grafana.com", "v1alpha1", "tempomonolithics");
    pub TempoStack("tempo.grafana.com", "v1alpha1", "tempostacks");
}

pub fn stores() -> [Selection; 2] {
    [Selection::kind::<TempoMonolithic>(), Selection::kind::<TempoStack>()]
}

const MONOLITH: &str = "data-science-tempomonolithic";
const STACK: &str = "data-science-tempostack";
const ACCOUNT_FILES: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const OWN_FILES: &str = "/etc/tempo-tls";
const AUTHENTICATOR: &str = "bearertokenauth";

#[derive(Clone, Copy, PartialEq)]
enum Tls<'a> {
    Off,
    /// OpenShift issues Tempo's certificate.
    ServiceCa,
    /// The user's certificate. If `authority` names a CA's ConfigMap, Tempo also requires client certificates from that
    /// CA.
    Own {
        secret: &'a str,
        authority: Option<&'a str>,
    },
}

pub struct Store<'a> {
    namespace: &'a str,
    pub spec: &'a Traces,
    tls: Tls<'a>,
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

impl<'a> Store<'a> {
    pub fn new(namespace: &'a str, spec: &'a Traces, has_service_ca: bool) -> Result<Self, Condition> {
        let asked = spec.tls.as_ref();
        let secret = asked.and_then(|tls| given(&tls.certificate_secret));
        let authority = asked.and_then(|tls| given(&tls.ca_config_map));
        let tls = match secret {
            _ if !asked.map_or(has_service_ca, |tls| tls.enabled) => Tls::Off,
            Some(secret) => Tls::Own { secret, authority },
            None if has_service_ca && authority.is_none() => Tls::ServiceCa,
            None => {
                let why = if has_service_ca { "it has a caConfigMap" } else { "this cluster has no service CA" };
                return Err(Condition::stalled(
                    Reason::InvalidSpec,
                    format!("traces.tls needs a certificateSecret, as {why}"),
                ));
            }
        };
        Ok(Self { namespace, spec, tls })
    }

    fn is_monolith(&self) -> bool {
        self.spec.storage.backend == TracesBackend::Pv
    }

    /// A stack's gateway checks tokens with OpenShift, and serves only with a certificate of the service CA.
    fn has_gateway(&self) -> bool {
        !self.is_monolith() && self.tls == Tls::ServiceCa
    }

    pub fn objects(&self) -> Vec<Desired> {
        let mut objects = vec![if self.is_monolith() { self.monolith() } else { self.stack() }.into()];
        if self.has_gateway() {
            // Tempo's gateway authorizes by RBAC, with the tenant's name in the place of the resource.
            let grant = ("tempo.grafana.com", &[self.namespace][..], &["create"][..]);
            objects.extend(rbac::in_cluster(
                ["data-science-traces-writer"; 2],
                &[grant],
                vec![names::account(self.namespace)],
            ));
        }
        objects
    }

    fn monolith(&self) -> DynamicObject {
        let storage = &self.spec.storage;
        let mut spec = json!({
            "multitenancy": {"enabled": true},
            "storage": {"traces": {"backend": storage.backend}},
            "extraConfig": {"tempo": {"compactor": {"compaction": {"block_retention": storage.retention}}}},
        });
        if let Some(size) = given(&storage.size) {
            spec.set("/storage/traces/size", size);
        }
        if let Some(tls) = self.server_tls() {
            let receiver = json!({"enabled": true, "tls": tls});
            spec.set("/ingestion/otlp", json!({"grpc": receiver, "http": receiver}));
        }
        TempoMonolithic::manifest(namespaced(self.namespace, MONOLITH), spec)
    }

    fn stack(&self) -> DynamicObject {
        let storage = &self.spec.storage;
        let mut spec = json!({
            "retention": {"global": {"traces": storage.retention}},
            "storage": {"secret": {"name": storage.secret, "type": storage.backend}},
        });
        if self.has_gateway() {
            let tenant = json!({"tenantName": self.namespace, "tenantId": self.namespace});
            spec.set("/tenants", json!({"mode": "openshift", "authentication": [tenant]}));
            spec.set("/template/gateway/enabled", true);
        } else if let Some(tls) = self.server_tls() {
            spec.set("/template/distributor/tls", tls);
        }
        TempoStack::manifest(namespaced(self.namespace, STACK), spec)
    }

    fn server_tls(&self) -> Option<Value> {
        match self.tls {
            Tls::Off => None,
            Tls::ServiceCa => Some(json!({"enabled": true})),
            Tls::Own { secret, authority: None } => Some(json!({"enabled": true, "certName": secret})),
            Tls::Own { secret, authority: Some(name) } => {
                Some(json!({"enabled": true, "certName": secret, "caName": name}))
            }
        }
    }

    /// Tells the collector's spec how to reach Tempo.
    pub fn connect(&self, collector: &mut Value) {
        let service = match (self.is_monolith(), self.has_gateway()) {
            (true, _) => format!("tempo-{MONOLITH}"),
            (_, true) => format!("tempo-{STACK}-gateway"),
            _ => format!("tempo-{STACK}-distributor"),
        };
        let mut exporter = json!({
            "endpoint": format!("{service}.{}.svc.cluster.local:4317", self.namespace),
            "headers": {"X-Scope-OrgID": self.namespace},
        });
        match self.tls {
            Tls::Off => exporter["tls"] = json!({"insecure": true}),
            Tls::ServiceCa => {
                exporter["tls"] = json!({"ca_file": format!("{ACCOUNT_FILES}/service-ca.crt")});
                exporter["auth"] = json!({"authenticator": AUTHENTICATOR});
                let token = json!({"filename": format!("{ACCOUNT_FILES}/token")});
                collector.set(&pointer("/config/extensions", AUTHENTICATOR), token);
                collector.set("/config/service/extensions", [AUTHENTICATOR]);
            }
            Tls::Own { secret, authority } => {
                let file = |name| format!("{OWN_FILES}/{name}");
                let mut projections = vec![json!({"secret": {"name": secret}})];
                projections.extend(authority.map(|name| json!({"configMap": {"name": name}})));
                exporter["tls"] = match authority {
                    Some(_) => {
                        json!({"ca_file": file("service-ca.crt"), "cert_file": file("tls.crt"), "key_file": file("tls.key")})
                    }
                    None => json!({"ca_file": file("tls.crt")}),
                };
                collector.set("/volumes", [json!({"name": "tempo-tls", "projected": {"sources": projections}})]);
                collector.set("/volumeMounts", [json!({"name": "tempo-tls", "mountPath": OWN_FILES})]);
            }
        }
        collector.set(&pointer("/config/exporters", names::TO_TEMPO), exporter);
    }

    pub fn instrumentation(&self) -> DynamicObject {
        let spec = json!({
            "exporter": {"endpoint": format!("http://{}.{}.svc.cluster.local:4317", names::WORKLOAD, self.namespace)},
            "sampler": {"type": "traceidratio", "argument": self.spec.sample_ratio},
        });
        Instrumentation::manifest(namespaced(self.namespace, "data-science-instrumentation"), spec)
    }
}

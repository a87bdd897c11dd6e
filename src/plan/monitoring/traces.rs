//! Tempo, and how the collector and workloads reach it.

use dsc_operator_api::services::{Traces, TracesBackend};
use serde_json::{Value, json};

use super::{collector, invalid};
use crate::{
    kinds::{INSTRUMENTATION, TEMPO_MONOLITHIC, TEMPO_STACK},
    object::Object,
    plan::{Finding, rbac},
};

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
    /// Given an authority, Tempo also asks its clients for a certificate from it.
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
    pub fn new(namespace: &'a str, spec: &'a Traces, is_openshift: bool) -> Result<Self, Finding> {
        let asked = spec.tls.as_ref();
        let secret = asked.and_then(|tls| given(&tls.certificate_secret));
        let authority = asked.and_then(|tls| given(&tls.ca_config_map));
        let tls = match secret {
            _ if !asked.map_or(is_openshift, |tls| tls.enabled) => Tls::Off,
            Some(secret) => Tls::Own { secret, authority },
            None if is_openshift && authority.is_none() => Tls::ServiceCa,
            None => {
                let why = if is_openshift { "it has a caConfigMap" } else { "this cluster has no service CA" };
                return Err(invalid(format!("traces.tls needs a certificateSecret, as {why}")));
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

    pub fn objects(&self) -> Vec<Object> {
        let mut objects = vec![if self.is_monolith() { self.monolith() } else { self.stack() }];
        if self.has_gateway() {
            // The gateway takes a tenant's name for a resource.
            let role =
                rbac::role("", "data-science-traces-writer", &[("tempo.grafana.com", &[self.namespace], &["create"])]);
            objects.extend(rbac::bound(role, "data-science-traces-writer", vec![collector::account(self.namespace)]));
        }
        objects
    }

    fn monolith(&self) -> Object {
        let storage = &self.spec.storage;
        let spec = json!({
            "multitenancy": {"enabled": true},
            "storage": {"traces": {"backend": storage.backend}},
            "extraConfig": {"tempo": {"compactor": {"compaction": {"block_retention": storage.retention}}}},
        });
        let mut tempo = TEMPO_MONOLITHIC.object(self.namespace, MONOLITH).with("spec", spec);
        if let Some(size) = given(&storage.size) {
            tempo.set(&["spec", "storage", "traces", "size"], size);
        }
        if let Some(tls) = self.server_tls() {
            let receiver = json!({"enabled": true, "tls": tls});
            tempo.set(&["spec", "ingestion", "otlp"], json!({"grpc": receiver, "http": receiver}));
        }
        tempo
    }

    fn stack(&self) -> Object {
        let storage = &self.spec.storage;
        let spec = json!({
            "retention": {"global": {"traces": storage.retention}},
            "storage": {"secret": {"name": storage.secret, "type": storage.backend}},
        });
        let mut tempo = TEMPO_STACK.object(self.namespace, STACK).with("spec", spec);
        if self.has_gateway() {
            let tenant = json!({"tenantName": self.namespace, "tenantId": self.namespace});
            tempo.set(&["spec", "tenants"], json!({"mode": "openshift", "authentication": [tenant]}));
            tempo.set(&["spec", "template", "gateway", "enabled"], true);
        } else if let Some(tls) = self.server_tls() {
            tempo.set(&["spec", "template", "distributor", "tls"], tls);
        }
        tempo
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

    /// Tells the collector's exporter and its pods how to reach Tempo.
    pub fn connect(&self, collector: &mut Object) {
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
                collector.set(&["spec", "config", "extensions", AUTHENTICATOR], token);
                collector.set(&["spec", "config", "service", "extensions"], [AUTHENTICATOR]);
            }
            Tls::Own { secret, authority } => {
                let file = |name| format!("{OWN_FILES}/{name}");
                let mut sources = vec![json!({"secret": {"name": secret}})];
                sources.extend(authority.map(|name| json!({"configMap": {"name": name}})));
                exporter["tls"] = match authority {
                    Some(_) => {
                        json!({"ca_file": file("service-ca.crt"), "cert_file": file("tls.crt"), "key_file": file("tls.key")})
                    }
                    None => json!({"ca_file": file("tls.crt")}),
                };
                collector.set(&["spec", "volumes"], [json!({"name": "tempo-tls", "projected": {"sources": sources}})]);
                collector.set(&["spec", "volumeMounts"], [json!({"name": "tempo-tls", "mountPath": OWN_FILES})]);
            }
        }
        collector.set(&["spec", "config", "exporters", collector::TO_TEMPO], exporter);
    }

    pub fn instrumentation(&self) -> Object {
        let spec = json!({
            "exporter": {"endpoint": format!("http://{}.{}.svc.cluster.local:4317", collector::WORKLOAD, self.namespace)},
            "sampler": {"type": "traceidratio", "argument": self.spec.sample_ratio},
        });
        INSTRUMENTATION.object(self.namespace, "data-science-instrumentation").with("spec", spec)
    }
}

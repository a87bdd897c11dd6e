//! The `ingress` document of KServe's configuration: how the spec sets it, and what KServe needs of it.

use std::sync::LazyLock;

use dsc_operator_api::components::{DNS_NAME, GATEWAY_REFERENCE, Routing, RoutingType, UrlScheme};
use dsc_operator_engine::prelude::*;
use regex::Regex;
use serde_json::Value;

use super::{
    config_map::Ingress,
    document::Field,
    template::{self, Inputs},
};

pub const CONDITION: &str = "RoutingAvailable";
pub const GATEWAY: &str = "kserveIngressGateway";
/// KServe's defaults.
pub const DOMAIN: &str = "example.com";
const DOMAIN_TEMPLATE: &str = "{{ .Name }}-{{ .Namespace }}.{{ .IngressDomain }}";

/// Sample models, as name and namespace, to try templates on: a model, another in the same namespace, and one with the
/// same name in another namespace.
const MODELS: [(&str, &str); 3] = [("model", "project"), ("other", "project"), ("model", "other")];

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(DNS_NAME));
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(GATEWAY_REFERENCE));
static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^/([^\s\x00-\x1f\x7f%]|%[0-9a-fA-F]{2})*$"));

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed, and tested")
}

impl Ingress {
    /// Sets what the spec's `ingress` names, and leaves the rest.
    pub fn set_routing(&mut self, routing: &Routing) {
        self.disable_ingress_creation.set_if_some(routing.type_.map(|type_| type_ == RoutingType::None));
        self.enable_gateway_api.set_if_some(routing.type_.map(|type_| type_ == RoutingType::GatewayApi));
        self.kserve_ingress_gateway.set_if_some(routing.gateway.as_ref());
        self.ingress_domain.set_if_some(routing.domain.as_ref());
        self.domain_template.set_if_some(routing.domain_template.as_ref());
        self.path_template.set_if_some(routing.path_template.as_ref());
        self.url_scheme.set_if_some(routing.url_scheme.map(|scheme| match scheme {
            UrlScheme::Http => "http",
            UrlScheme::Https => "https",
        }));
        match routing.class_name.as_deref() {
            // With a null, KServe makes Ingresses that name no class.
            Some("") => self.ingress_class_name = Field::Other(Value::Null),
            class => self.ingress_class_name.set_if_some(class),
        }
    }

    /// If so, KServe exits on a cluster that does not serve HTTPRoutes, even when it is told to make no route.
    pub fn uses_gateway_api(&self) -> bool {
        self.enable_gateway_api.is_true()
    }

    pub fn exposes_models(&self) -> bool {
        !self.disable_ingress_creation.is_true()
    }

    /// What KServe makes for each RawDeployment model, and what that is attached to.
    pub fn way_in(&self) -> (RoutingType, Option<&str>) {
        match (self.exposes_models(), self.uses_gateway_api()) {
            (false, _) => (RoutingType::None, None),
            (true, false) => (RoutingType::Ingress, self.class()),
            (true, true) => (RoutingType::GatewayApi, self.gateway()),
        }
    }

    /// The Gateway that HTTPRoutes attach to, as `namespace/name`.
    pub fn gateway(&self) -> Option<&str> {
        self.kserve_ingress_gateway.non_empty()
    }

    /// Open Data Hub ships one literal host for all models, as it exposes them by other means. This is the template
    /// to use in its place, once hosts matter.
    pub fn better_domain_template(&self, routing: &Routing) -> Option<&'static str> {
        let is_literal = self.domain_template.non_empty().is_some_and(|template| !template.contains("{{"));
        (is_literal && (self.exposes_models() || routing.domain.is_some())).then_some(DOMAIN_TEMPLATE)
    }

    /// What would make KServe exit, or fail every model.
    pub fn faults(&self) -> Vec<String> {
        let checks = [
            (GATEWAY, self.check_gateway()),
            ("ingressClassName", self.check_class()),
            ("domainTemplate", self.check_hosts()),
            ("pathTemplate", self.check_paths()),
        ];
        checks.into_iter().filter_map(|(key, check)| Some(format!("ingress.{key}: {}", check.err()?))).collect()
    }

    fn check_gateway(&self) -> Result<(), String> {
        let gateway = self.gateway().unwrap_or_default();
        require(!self.uses_gateway_api() || REFERENCE.is_match(gateway), format!("{gateway:?} is not namespace/name"))
    }

    fn check_class(&self) -> Result<(), String> {
        let Some(class) = self.class() else { return Ok(()) };
        require(class.len() <= 253 && NAME.is_match(class), format!("{class:?} cannot be an IngressClass's name"))
    }

    /// The class, if KServe makes Ingresses that name one.
    pub fn class(&self) -> Option<&str> {
        self.ingress_class_name.as_str().filter(|_| self.exposes_models() && !self.uses_gateway_api())
    }

    fn check_hosts(&self) -> Result<(), String> {
        let template = self.domain_template.non_empty().unwrap_or(DOMAIN_TEMPLATE);
        let domain = self.ingress_domain.non_empty().unwrap_or(DOMAIN);
        let hosts = |entry| {
            render_each(|name, namespace| {
                let fields = &[(".Name", name), (".Namespace", namespace), (".IngressDomain", domain)];
                template::render(template, &Inputs { fields, maps: &[".Annotations", ".Labels"], entry })
            })
        };
        let labelled = hosts("value")?;
        let bare = hosts("")?;
        require(is_host(&labelled[0]), format!("it gives {:?}, which is not a full domain name", labelled[0]))?;
        let is_shared = [labelled, bare].iter().any(|[host, others @ ..]| others.contains(host));
        require(!(is_shared && self.exposes_models()), "models would share a host, so use both .Name and .Namespace")
    }

    fn check_paths(&self) -> Result<(), String> {
        let Some([path, neighbour, _]) = self.paths()? else { return Ok(()) };
        require(PATH.is_match(&path), format!("it gives {path:?}, which is not an absolute path"))?;
        require(path != neighbour, "models would share a path, so use .Name")?;
        require(
            self.ingress_domain.non_empty().is_some_and(|domain| NAME.is_match(domain)),
            "it needs a host in ingressDomain",
        )
    }

    fn paths(&self) -> Result<Option<[String; 3]>, String> {
        let Some(template) = self.path_template.non_empty() else { return Ok(None) };
        let paths = render_each(|name, namespace| {
            let fields = &[(".Name", name), (".Namespace", namespace)];
            template::render(template, &Inputs { fields, maps: &[], entry: "" })
        });
        paths.map(Some)
    }

    /// Warns of settings that KServe can run with, but that the user probably did not mean.
    pub fn warnings(&self, routing: &Routing) -> Vec<Condition> {
        let names_a_way_in = routing.class_name.is_some() || routing.gateway.is_some();
        let warnings = [
            (
                routing.type_.is_none() && names_a_way_in && !self.exposes_models(),
                Reason::NotExposed,
                "no model is exposed until ingress.type is Ingress or GatewayAPI",
            ),
            (
                matches!(self.paths(), Ok(Some([path, _, namesake])) if path == namesake),
                Reason::SharedPath,
                "pathTemplate lacks .Namespace, so models of one name share a path",
            ),
        ];
        warnings
            .into_iter()
            .filter(|(holds, ..)| *holds)
            .map(|(_, reason, message)| Condition::warning(CONDITION, reason, message))
            .collect()
    }
}

fn render_each(render: impl Fn(&str, &str) -> Result<String, String>) -> Result<[String; 3], String> {
    let [first, neighbour, namesake] = MODELS.map(|(name, namespace)| render(name, namespace));
    Ok([first?, neighbour?, namesake?])
}

fn is_host(text: &str) -> bool {
    text.len() <= 253 && NAME.is_match(text) && text.contains('.') && text.split('.').all(|label| label.len() <= 63)
}

fn require(holds: bool, fault: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

//! How requests reach Serverless models. The domain and the certificate are the same on every network.

pub mod admission;
mod cert_manager;
pub mod certificate;
mod conditions;
mod domain;
pub mod finalizers;
pub mod gateway_api;
pub mod istio;
pub mod jobs;
mod knative_serving;
mod kourier;
pub mod meshless;
pub mod mirror;
mod probes;
pub mod visibility;

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{CertificateType, KserveSpec, Network, ServingSpec, UrlScheme},
    services::MeshProvider,
    status::InventoryEntry,
};
use dsc_operator_engine::prelude::*;
use k8s_openapi::api::core::v1::Secret;

use self::certificate::Certificate;
pub use self::knative_serving::{forbidden_download, name as knative_name};
use super::{config, definitions::SERVING, kinds::Gateway};
use crate::prerequisites::knative;

/// Label: the prerequisite that an object of KServe configures.
pub const DEPENDENCY: &str = "platform.opendatahub.io/dependency";
const SERVERLESS: &str = "serverless";
/// All that is made for Knative.
pub const OBJECTS: Selection = Selection::Label(DEPENDENCY, SERVERLESS);

/// The facts about a Managed Knative and its network.
pub enum Facts {
    Istio(Box<istio::Facts>),
    Meshless(Box<meshless::Facts>),
}

impl Facts {
    /// Whether Knative is known to run on anything but Service Mesh 2.
    pub fn is_off_maistra(&self) -> bool {
        match self {
            Self::Istio(facts) => facts.mesh.provider.is_some_and(|provider| provider != MeshProvider::Maistra),
            Self::Meshless(_) => true,
        }
    }

    pub fn users_gateway(&self) -> Option<Gateway> {
        let Self::Meshless(facts) = self else { return None };
        let Ok(Some(gateway_api::Choice::Users { gateway, .. })) = &facts.gateway else { return None };
        Some(*gateway.clone())
    }

    pub fn certificate(&self) -> Option<&Certificate> {
        match self {
            Self::Istio(facts) => facts.certificate.as_ref(),
            Self::Meshless(facts) => facts.certificate.as_ref(),
        }
    }

    /// Whether Knative's gateway answers over HTTPS. Ours always does, but a user's Gateway may not.
    pub fn serves_https(&self) -> bool {
        self.users_gateway()
            .is_none_or(|gateway| gateway.spec.items("/listeners").iter().any(|it| it["protocol"] == "HTTPS"))
    }

    /// Whether requests from inside the cluster come in at the same Gateway as those from outside.
    pub fn lacks_local_gateway(&self) -> bool {
        matches!(self, Self::Meshless(facts) if facts.lacks_local_gateway)
    }

    /// The hosts that an Istio gateway is narrowed to.
    pub fn gateway_hosts(&self) -> Option<String> {
        let Self::Istio(facts) = self else { return None };
        facts.domain.clone().ok()
    }

    /// Whether OpenShift's Serverless operator runs Knative. That operator makes a Route for each of Knative's hosts.
    pub fn is_openshifts(&self) -> bool {
        self.knative().is_community == Ok(false)
    }

    pub fn knative(&self) -> &knative::Knative {
        match self {
            Self::Istio(facts) => &facts.knative,
            Self::Meshless(facts) => &facts.knative,
        }
    }
}

pub fn needs_mesh(serving: &ServingSpec) -> bool {
    serving.management_state == Managed && serving.network.unwrap_or_default() == Network::Istio
}

pub fn require_mesh(serving: &ServingSpec, mesh: ManagementState) -> Result<(), Condition> {
    if needs_mesh(serving) && mesh == Removed {
        let message = "serving is Managed, which needs a service mesh: set the DSCInitialization's \
                       spec.serviceMesh.managementState to Managed, serving.network to Kourier, or \
                       serving's state to Removed";
        return Err(Condition::stalled(Reason::ServiceMeshNotConfigured, message).with_type(SERVING));
    }
    Ok(())
}

/// Whether Knative is known to run on another network than Istio.
pub fn is_off_istio(view: &View, serving: &ServingSpec) -> Fact<bool> {
    Ok(match serving.management_state {
        Unmanaged => knative::unmanaged(view, &knative_name(serving))?.is_off_istio,
        state => state == Managed && !needs_mesh(serving),
    })
}

/// Also says whether Knative is ready.
pub fn plan(spec: &KserveSpec, facts: &Facts) -> (Plan, bool) {
    let serving = &spec.serving;
    let redirects = !wants_http(spec);
    let (mut plan, is_ready) = match facts {
        Facts::Istio(facts) => istio::plan(serving, facts, redirects),
        Facts::Meshless(facts) => meshless::plan(serving, facts, redirects),
    };
    for desired in plan.objects.iter_mut().filter(|desired| desired.policy.is_owned()) {
        desired.object.labels_mut().insert(DEPENDENCY.into(), SERVERLESS.into());
    }
    plan.conditions.extend(bare_domain(serving));
    (plan, is_ready)
}

/// Whether the spec asks for `http` URLs. If it does not, plain HTTP from outside is redirected to HTTPS.
fn wants_http(spec: &KserveSpec) -> bool {
    let in_config = config::given(spec, "ingress", "urlScheme");
    in_config.map_or(spec.ingress.as_ref().is_some_and(|it| it.url_scheme == Some(UrlScheme::Http)), |scheme| {
        scheme == "http"
    })
}

/// An Istio gateway answers for exactly the hosts that the domain names.
pub fn bare_domain(serving: &ServingSpec) -> Option<Condition> {
    let domain = serving.ingress_gateway.domain.as_ref().filter(|it| !it.is_empty() && !it.starts_with('*'))?;
    let message = format!("the gateway answers only for {domain}, but each model has a host below it: use *.{domain}");
    needs_mesh(serving).then(|| Condition::stalled(Reason::NotExposed, message).with_type("DomainServed"))
}

/// Those of the objects in `inventory` that `serving` says are the user's now.
pub fn handed_over(serving: &ServingSpec, inventory: &[InventoryEntry]) -> Vec<Selection> {
    let mut theirs = Vec::from_iter((serving.management_state == Unmanaged).then_some(OBJECTS));
    // The user or cert-manager may have put their certificate into the Secret that we made.
    if matches!(serving.ingress_gateway.certificate.type_, CertificateType::Provided | CertificateType::CertManager) {
        let secrets = inventory.iter().map(ObjectKey::from).filter(ObjectKey::is::<Secret>);
        theirs.extend(secrets.filter(|key| key.name == certificate::name(serving)).map(Selection::Object));
    }
    theirs
}

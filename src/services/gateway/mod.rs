//! The gateway of release 3.5: one host and one login for the web interfaces.

mod entry;
mod login;
mod mesh;

use dsc_operator_api::{
    ManagementState::Managed,
    dsc::DataScienceCluster,
    dsci::DSCInitialization,
    services::{GATEWAY_NAME, GatewayConfig, GatewayConfigSpec, GatewayDetails},
};
use dsc_operator_engine::{object::gvk, prelude::*};

use crate::{
    platform::{
        self, Component, Context, Definition, Manifests, OdhRelease, Offline, OfflineInput, Request, Source,
        capabilities, unsupported::is_managed,
    },
    prerequisites::gateway_api::{self, GatewayClass},
};

const DEFINITION: Definition = Definition {
    title: "gateway",
    only_in: Some(OdhRelease::V3_5),
    is_edited_by_user: true,
    images: &[login::IMAGE],
    ..Definition::new("gatewayconfig")
};
const CONDITION: &str = "GatewayAvailable";
const OPENSHIFTS_CLASS: &str = "data-science-gateway-class";
const OPENSHIFTS_CONTROLLER: &str = "openshift.io/gateway-controller/v1";
/// Only these controllers take the filter that asks for the login. Any other would let everyone in.
const CONTROLLERS: [&str; 2] = [OPENSHIFTS_CONTROLLER, "istio.io/gateway-controller"];

pub struct Gateway;

/// Where the gateway runs.
struct Site {
    namespace: String,
    host: String,
    class: String,
    /// OpenShift's own controller serves the class.
    is_openshifts: bool,
    has_service_ca: bool,
}

pub struct Facts {
    site: Site,
    entry: entry::Facts,
    /// Absent where OpenShift leaves the login to something in front of it.
    login: Option<login::Facts>,
    live: Option<gateway_api::Gateway>,
}

impl Component for Gateway {
    type Parent = DSCInitialization;
    type Resource = GatewayConfig;
    type Spec = GatewayConfigSpec;
    type Details = GatewayDetails;
    /// `None` while nothing asks for a gateway.
    type Facts = Option<Facts>;

    fn definition(&self, _: OdhRelease) -> Definition {
        DEFINITION
    }

    fn request(&self, _: &View, _: &Context, _: &DSCInitialization) -> Fact<Request<GatewayConfigSpec>> {
        Ok(Request::Enabled(Managed, GatewayConfigSpec::default()))
    }

    fn observe(
        &self,
        view: &View,
        context: &Context,
        resource: &GatewayConfig,
    ) -> Result<(Self::Facts, Source), Condition> {
        let spec = &resource.spec;
        if !is_wanted(view, spec)? {
            return Ok((None, Source::default()));
        }
        let site = site(view, spec)?;
        let facts = Facts {
            entry: entry::observe(view, &context.issuer, spec, &site)?,
            login: login::observe(view, &context.issuer, spec, &site)?,
            live: view.get_managed(Some(&site.namespace), GATEWAY_NAME)?,
            site,
        };
        Ok((Some(facts), Source::default()))
    }

    fn plan(
        &self,
        spec: &GatewayConfigSpec,
        facts: &Self::Facts,
        manifests: &Manifests,
    ) -> Result<Plan<GatewayDetails>, Condition> {
        let mut plan: Plan = Plan::default();
        let Some(Facts { site, entry, login, live }) = facts else {
            plan.ready_message = Some("no component needs it, and its spec asks for nothing".into());
            return Ok(plan.with_details(GatewayDetails::default()));
        };
        plan.add([Desired::namespace(&site.namespace, &[])]);
        if spec.gateway_class_name.is_none() {
            let class = serde_json::json!({"controllerName": OPENSHIFTS_CONTROLLER});
            plan.add([Desired::with_policy(
                Policy::OwnedUnlessTheirs,
                GatewayClass::manifest(cluster_scoped(OPENSHIFTS_CLASS), class),
            )]);
        }
        plan.add([mesh::tls_to_backends(site)]);
        let mut filter = None;
        if let Some(login) = login {
            plan.add(login::objects(spec, site, login, manifests));
            plan.add([mesh::tls_to_proxy(site)]);
            filter = Some(mesh::login_filter(spec, site)?);
        }
        // OpenShift serves Istio's kinds only once the class exists. No route may be open before the filter is there.
        let depends_on = Vec::from_iter(filter.as_ref().map(DynamicExt::key));
        plan.add(filter);
        plan.add([Desired { depends_on, ..entry::gateway(site, entry, &manifests.namespace).into() }]);
        plan.add(entry::objects(site, entry));
        plan.conditions.push(programmed(site, live.as_ref()).condition(CONDITION));
        Ok(plan.with_details(GatewayDetails { domain: Some(site.host.clone()) }))
    }
}

impl Offline for Gateway {
    fn offline_objects(&self, input: &OfflineInput, _: &GatewayConfigSpec) -> Result<Vec<Desired>, Condition> {
        Ok(vec![login::offline(&input.manifests(DEFINITION, Source::default())?)])
    }
}

/// On OpenShift it runs unasked, as upstream's does, unless that would set a second Istio beside the DSCI's mesh.
fn is_wanted(view: &View, spec: &GatewayConfigSpec) -> Result<bool, Condition> {
    let all = platform::active_spec::<DataScienceCluster>(view)?.map(|dsc| dsc.spec.components).unwrap_or_default();
    if spec.domain.is_some() || spec.gateway_class_name.is_some() {
        return Ok(true);
    }
    let has_mesh = platform::initialization(view)?.service_mesh.management_state == Managed;
    let is_needed = is_managed(&all.dashboard) || is_managed(&all.workbenches);
    Ok(capabilities::is_openshift(view)? && (is_needed || !has_mesh && view.serves::<gateway_api::Gateway>()?))
}

fn site(view: &View, spec: &GatewayConfigSpec) -> Result<Site, Condition> {
    let waiting = |reason, message: &str| Condition::waiting(reason, message).with_type(CONDITION);
    if !view.serves::<gateway_api::Gateway>()? {
        return Err(waiting(Reason::MissingKind, "it needs the Gateway API, which the cluster does not serve"));
    }
    let domain = spec.domain.clone().or(capabilities::ingress_domain(view)?);
    let domain = domain.ok_or_else(|| {
        waiting(Reason::MissingDomain, "the cluster has no ingress domain: set domain in the GatewayConfig")
    })?;
    let controller = match &spec.gateway_class_name {
        None if capabilities::is_openshift(view)? => OPENSHIFTS_CONTROLLER.into(),
        None => {
            return Err(waiting(
                Reason::MissingGateway,
                "outside OpenShift, set gatewayClassName in the GatewayConfig to a class of Istio's",
            ));
        }
        Some(name) => {
            let class =
                view.find_dynamic(&gvk::<GatewayClass>(), Query::all().keeping(&["/spec/controllerName"]), None, name)?;
            let class = class
                .ok_or_else(|| waiting(Reason::MissingGateway, &format!("the GatewayClass {name} does not exist")))?;
            class.data.text("/spec/controllerName").to_owned()
        }
    };
    if !CONTROLLERS.contains(&&*controller) {
        let message =
            format!("the class's controller is {controller}, which cannot ask for the login: name a class of Istio's");
        return Err(Condition::stalled(Reason::NotSupported, message).with_type(CONDITION));
    }
    let subdomain = platform::or_default_name(spec.subdomain.as_deref().unwrap_or_default(), "rh-ai".into());
    Ok(Site {
        namespace: spec.gateway_namespace().into(),
        host: format!("{subdomain}.{}", domain.trim_start_matches("*.")),
        class: spec.gateway_class_name.as_deref().unwrap_or(OPENSHIFTS_CLASS).into(),
        is_openshifts: controller == OPENSHIFTS_CONTROLLER,
        has_service_ca: capabilities::has_service_ca(view)?,
    })
}

fn programmed(site: &Site, live: Option<&gateway_api::Gateway>) -> Readiness {
    let key = ObjectKey::new::<gateway_api::Gateway>(Some(&site.namespace), GATEWAY_NAME);
    let Some(live) = live else { return Readiness::Progressing(format!("{key} does not exist yet")) };
    match ["Accepted", "Programmed"].into_iter().find(|type_| live.status.holding(type_).is_none()) {
        Some(type_) => Readiness::Progressing(format!("{key} is not {type_} ({})", live.status.cause(type_))),
        None => Readiness::Ready(format!("{key} serves {}", site.host)),
    }
}

impl Site {
    /// OpenShift's Istio reads only what has the label of its revision.
    fn for_istio(&self, object: DynamicObject) -> DynamicObject {
        if self.is_openshifts { object.with_label("istio.io/rev", "openshift-gateway") } else { object }
    }
}

//! What KServe's plan depends on.

use dsc_operator_api::{
    ManagementState::{self, Managed, Removed, Unmanaged},
    components::{CertificateType, KserveSpec, Serving},
    dsci::DsciSpec,
    services::MeshProvider,
};

use super::{
    Detail, Fact, Query, Verdict, View, ingress,
    issuer::Issuer,
    knative::{self, Knative},
    mesh::{
        self, Authorino, Mesh,
        gateway::{self, Gateway},
    },
};
use crate::{
    catalog::KSERVE,
    kinds::{CONFIG_MAP, CSV, DEPLOYMENT, KNATIVE_SERVICE, MUTATING_WEBHOOKS, NAMESPACE, SECRET},
    marks,
    object::Object,
    plan::Finding,
};

pub const CONTROLLER: &str = "kserve-controller-manager";
pub const CONFIG: &str = "inferenceservice-config";

pub struct Facts {
    pub platform: DsciSpec,
    /// The Secret for the webhooks, when the manifests leave it to us.
    pub webhook_certificate: Option<Object>,
    pub live_config: Option<Object>,
    pub serves_knative: bool,
    pub routing: super::routing::Facts,
    /// Present while the mesh is Managed.
    pub authorization: Option<(Mesh, Authorino)>,
    /// Present while serving is Managed, and the mesh is not Removed.
    pub serverless: Option<Serverless>,
    /// Present while serving is Unmanaged.
    pub users_knative: Option<Verdict>,
    /// Serving is Removed, on a mesh that the operator made and that is Unmanaged now.
    pub knative_goes_with_mesh: bool,
    /// Where the local gateways' Services are. `None` leaves that to the manifests.
    pub gateway_namespace: Option<String>,
}

pub struct Serverless {
    pub mesh: Mesh,
    /// The error says why there is none.
    pub gateway: Result<Gateway, Verdict>,
    pub membership: Membership,
    pub knative: Knative,
    /// OLM's Serverless operator makes Knative's namespace itself.
    pub has_olm: bool,
    pub domain: Result<String, Finding>,
    /// The ingress gateway's Secret. `None` when the user provides it, or there is no gateway to put it beside.
    pub certificate: Result<Option<Object>, Finding>,
}

/// How Knative's namespace joins the mesh.
pub enum Membership {
    /// Through a ServiceMeshMember, on which this is the verdict.
    Member(Verdict),
    /// Through a label on this namespace.
    Label(Fact<Option<Object>>),
}

pub fn observe(view: &View, issuer: &Issuer, spec: &KserveSpec, platform: DsciSpec, is_built_in: bool) -> Fact<Facts> {
    let (namespace, mesh_state) = (&platform.applications_namespace, platform.service_mesh.management_state);
    let webhook_names =
        ["svc", "svc.cluster.local"].map(|suffix| format!("kserve-webhook-server-service.{namespace}.{suffix}"));
    let webhook_certificate =
        is_built_in.then(|| issuer.secret(view, namespace, "kserve-webhook-server-cert", &webhook_names));
    let serving = spec.serving.management_state;
    let mesh = (mesh_state != Removed).then(|| mesh::agreed(view, &platform.service_mesh));
    let serverless = mesh
        .clone()
        .filter(|_| serving == Managed)
        .map(|mesh| serverless(view, issuer, &spec.serving, mesh, mesh_state));
    let usual_namespace = mesh.as_ref().map(|_| platform.service_mesh.control_plane.namespace.clone());
    let gateway_namespace = match serverless.as_ref().map(|it| &it.gateway) {
        Some(Ok(gateway)) => Some(gateway.namespace.clone()),
        _ if serving == Removed => usual_namespace,
        _ => knative::local_gateway_namespace(view, usual_namespace)?,
    };
    let with_authorino = |mesh| {
        let authorino = mesh::authorino(view, &platform, &mesh);
        (mesh, authorino)
    };
    Ok(Facts {
        live_config: view.get(&CONFIG_MAP, namespace, CONFIG).ok().flatten(),
        routing: super::routing::observe(view, spec)?,
        serves_knative: view.serves(&KNATIVE_SERVICE)?,
        authorization: mesh.filter(|_| mesh_state == Managed).map(with_authorino),
        users_knative: (serving == Unmanaged).then(|| knative::unmanaged(view, &spec.serving).into()),
        knative_goes_with_mesh: serving == Removed && mesh_state == Unmanaged && mesh::has_own_control_plane(view)?,
        serverless,
        gateway_namespace,
        webhook_certificate: webhook_certificate.transpose()?,
        platform,
    })
}

/// Fails if someone else has installed KServe, in any namespace.
pub fn refuse_foreign_installation(view: &View) -> Result<(), Finding> {
    let marks = Detail::Fields(&[
        &["metadata", "labels"],
        &["metadata", "annotations"],
        &["metadata", "ownerReferences"],
        &["metadata", "managedFields"],
    ]);
    let signs = [
        Query::all(&DEPLOYMENT).named(CONTROLLER),
        Query::all(&MUTATING_WEBHOOKS).named("inferenceservice.serving.kserve.io"),
    ];
    let [deployments, webhooks] = signs.map(|query| view.list(&query.keeping(marks)));
    let is_foreign = |it: &Object| !marks::is_made_by_platform(it, KSERVE.key) && !marks::is_opted_out(it);
    let Some(sign) = deployments?.into_iter().chain(webhooks?).find(is_foreign) else { return Ok(()) };
    let (maker, id) = (marks::maker(&sign), sign.id());
    let message = format!(
        "KServe is already installed by {maker} ({id}) and is left alone: uninstall it, or set kserve to Removed"
    );
    Err(Finding::stalled("OwnedByAnother", message))
}

fn serverless(view: &View, issuer: &Issuer, serving: &Serving, mesh: Mesh, mesh_state: ManagementState) -> Serverless {
    let chosen = serving.ingress_gateway.service.as_deref().unwrap_or_default();
    let (gateway, domain) = (gateway::observe(view, &mesh, mesh_state, chosen), domain(view, serving));
    let certificate =
        gateway.as_ref().map_or(Ok(None), |it| certificate(view, issuer, serving, &it.namespace, &domain));
    Serverless {
        membership: match mesh.is(MeshProvider::Maistra) {
            true => Membership::Member(mesh::maistra::member(view, knative::NAMESPACE)),
            false => Membership::Label(view.own(&NAMESPACE, "", knative::NAMESPACE)),
        },
        knative: knative::managed(view, serving, &mesh),
        has_olm: view.serves(&CSV).unwrap_or(true),
        mesh,
        gateway,
        domain,
        certificate,
    }
}

fn domain(view: &View, serving: &Serving) -> Result<String, Finding> {
    if let Some(domain) = serving.ingress_gateway.domain.clone().filter(|domain| !domain.is_empty()) {
        return Ok(domain);
    }
    let message = "the cluster has no ingress domain: set spec.components.kserve.serving.ingressGateway.domain";
    ingress::domain(view)?.map(|domain| format!("*.{domain}")).ok_or_else(|| Finding::waiting("MissingDomain", message))
}

pub fn certificate_name(serving: &Serving) -> &str {
    serving
        .ingress_gateway
        .certificate
        .secret_name
        .as_deref()
        .filter(|name| !name.is_empty())
        .unwrap_or("knative-serving-cert")
}

fn certificate(
    view: &View,
    issuer: &Issuer,
    serving: &Serving,
    namespace: &str,
    domain: &Result<String, Finding>,
) -> Result<Option<Object>, Finding> {
    let name = certificate_name(serving);
    match serving.ingress_gateway.certificate.type_ {
        CertificateType::Provided => Ok(None),
        CertificateType::SelfSigned => {
            let domain = domain.as_deref().map_err(Clone::clone)?;
            let mut names = vec![domain.to_owned(), domain.trim_start_matches("*.").to_owned(), "localhost".to_owned()];
            names.dedup();
            Ok(Some(issuer.secret(view, namespace, name, &names)?))
        }
        CertificateType::OpenshiftDefaultIngress => {
            let source = ingress::default_certificate(view)?.map_err(|missing| {
                let remedy = "outside OpenShift, set serving.ingressGateway.certificate.type to SelfSigned or Provided";
                Finding::waiting(
                    "MissingCertificate",
                    format!("the default ingress certificate needs {missing} ({remedy})"),
                )
            })?;
            Ok(Some(
                SECRET
                    .object(namespace, name)
                    .with("type", source.at("/type").clone())
                    .with("data", source.at("/data").clone()),
            ))
        }
    }
}

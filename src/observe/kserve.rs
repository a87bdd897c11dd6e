//! What KServe's plan depends on.

use dsc_operator_api::{
    ManagementState::{Managed, Removed},
    components::{CertificateType, KserveSpec, Serving},
    dsci::DsciSpec,
};

use super::{
    Detail, Fact, Query, Verdict, View, ingress,
    issuer::Issuer,
    mesh::{self, Authorino, Mesh, borrowed},
    operators::{Operator, Package},
};
use crate::{
    catalog::KSERVE,
    kinds::{CONFIG_MAP, CSV, DEPLOYMENT, KNATIVE_SERVICE, KNATIVE_SERVING, MUTATING_WEBHOOKS, SECRET},
    marks,
    object::Object,
    plan::Finding,
};

pub const CONTROLLER: &str = "kserve-controller-manager";
pub const CONFIG: &str = "inferenceservice-config";
pub const KNATIVE_NAMESPACE: &str = "knative-serving";

const SERVERLESS_OPERATOR: Package = Package {
    title: "the Serverless operator",
    name: "serverless-operator",
    deployment: "knative-operator",
    kind: KNATIVE_SERVING,
};

pub struct Facts {
    pub platform: DsciSpec,
    /// The Secret for the webhooks, when the manifests leave it to us.
    pub webhook_certificate: Option<Object>,
    pub live_config: Option<Object>,
    pub serves_knative: bool,
    /// Present while the mesh is Managed.
    pub authorino: Option<Authorino>,
    /// Present while serving is Managed, and the mesh is not Removed.
    pub serverless: Option<Serverless>,
}

pub struct Serverless {
    pub mesh: Mesh,
    pub member: Verdict,
    pub knative_operator: Verdict,
    pub knative: Verdict,
    /// OLM's Serverless operator makes Knative's namespace itself.
    pub has_olm: bool,
    pub domain: Result<String, Finding>,
    /// The ingress gateway's Secret. `None` when the user provides it.
    pub certificate: Result<Option<Object>, Finding>,
}

pub fn observe(view: &View, issuer: &Issuer, spec: &KserveSpec, platform: DsciSpec, is_built_in: bool) -> Fact<Facts> {
    let (namespace, mesh_state) = (&platform.applications_namespace, platform.service_mesh.management_state);
    let webhook_names =
        ["svc", "svc.cluster.local"].map(|suffix| format!("kserve-webhook-server-service.{namespace}.{suffix}"));
    let webhook_certificate =
        is_built_in.then(|| issuer.secret(view, namespace, "kserve-webhook-server-cert", &webhook_names));
    let is_serverless = spec.serving.management_state == Managed && mesh_state != Removed;
    Ok(Facts {
        live_config: view.get(&CONFIG_MAP, namespace, CONFIG).ok().flatten(),
        serves_knative: view.serves(&KNATIVE_SERVICE)?,
        authorino: (mesh_state == Managed).then(|| mesh::authorino(view, &platform)),
        serverless: is_serverless.then(|| serverless(view, issuer, &spec.serving, &platform)),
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

/// The verdicts on Knative's operator, and on the KnativeServing.
pub fn knative(view: &View, serving: &Serving) -> (Verdict, Verdict) {
    let operator = Operator::observe(view, &SERVERLESS_OPERATOR);
    let live = view.get(&KNATIVE_SERVING, KNATIVE_NAMESPACE, &serving.name);
    let name = KNATIVE_SERVING.id(KNATIVE_NAMESPACE, &serving.name).to_string();
    let verdict = operator.explain(borrowed(&live), &name, |live| Verdict::of_current_resource(live, &["Error"]));
    (operator.verdict, verdict)
}

fn serverless(view: &View, issuer: &Issuer, serving: &Serving, platform: &DsciSpec) -> Serverless {
    let (knative_operator, knative) = knative(view, serving);
    let domain = domain(view, serving);
    Serverless {
        mesh: mesh::observe(view, &platform.service_mesh),
        member: mesh::member(view, KNATIVE_NAMESPACE),
        knative,
        knative_operator,
        has_olm: view.serves(&CSV).unwrap_or(true),
        certificate: certificate(view, issuer, serving, &platform.service_mesh.control_plane.namespace, &domain),
        domain,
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

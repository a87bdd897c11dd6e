//! From what a cluster has to the commented file. Pure.

use dsc_operator_api::dsci::DEFAULT_NAMESPACE;
use dsc_operator_engine::prelude::*;
use dsc_operator_manifests::yaml;
use serde_json::json;

use super::survey::{Knative, Mesh, Survey};

const YOUR_DOMAIN: &str = "models.example.com";

/// How models run, and are reached.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Serving {
    UsersKnative,
    Raw,
    OnUsersMesh,
    OnOwnMesh,
    OnKourier,
}

/// It builds on what the cluster has, and adds as little as it can.
fn choose(survey: &Survey) -> Serving {
    let has_way_in = survey.gateway.is_some() || survey.ingress_class.is_some();
    match (&survey.knative, &survey.mesh) {
        (Knative::Running { .. }, _) => Serving::UsersKnative,
        _ if survey.kserve.is_some() => Serving::Raw,
        (_, Mesh::Running { has_gateway: true, .. }) => Serving::OnUsersMesh,
        (_, Mesh::Operator) => Serving::OnOwnMesh,
        (_, Mesh::Absent) if survey.is_openshift => Serving::OnOwnMesh,
        (Knative::Absent, _) if has_way_in && !survey.is_openshift => Serving::Raw,
        _ => Serving::OnKourier,
    }
}

pub fn text(survey: &Survey) -> Result<String, yaml::Error> {
    if survey.dsc.is_some() {
        return as_it_runs(survey);
    }
    let serving = choose(survey);
    Ok(format!(
        "\
# For {platform}. See what it would do, apply it, and prove that a model answers:
#
#   dsc-operator plan -f FILE
#   kubectl apply -f FILE
#   dsc-operator status --wait && dsc-operator verify
apiVersion: dscinitialization.opendatahub.io/v1
kind: DSCInitialization
metadata:
  name: {name}
spec:
  # Where the components run. It cannot be changed later.
  applicationsNamespace: {namespace}
  prerequisites:
    # Installs what this file needs and the cluster lacks, {means}. What you have installed stays yours.
    managementState: Managed
  serviceMesh:
{mesh}---
apiVersion: datasciencecluster.opendatahub.io/v1
kind: DataScienceCluster
metadata:
  name: default-dsc
spec:
  components:
    kserve:
      managementState: Managed
      # KServe, and all that it needs, is not removed before the last model.
      whenModelsExist: Wait
{adoption}{serving}",
        platform = if survey.is_openshift { "OpenShift" } else { "Kubernetes" },
        means = if survey.is_openshift && survey.has_olm { "through OLM" } else { "from the operator's image" },
        name = json!(survey.dsci.as_ref().map_or("default-dsci".into(), ResourceExt::name_any)),
        namespace = json!(applications_namespace(survey)),
        mesh = indented(4, &mesh(survey, serving)),
        adoption = indented(6, adoption(survey)),
        serving = indented(6, &kserve(survey, serving)),
    ))
}

/// Any other file would remove the components that it left out.
fn as_it_runs(survey: &Survey) -> Result<String, yaml::Error> {
    let mut text = String::from("# This cluster has a platform already. These are its resources as they stand.\n");
    for live in survey.dsci.iter().chain(&survey.dsc) {
        let (metadata, data) = (cluster_scoped(&live.name_any()), json!({"spec": live.data["spec"]}));
        text += &format!("---\n{}", yaml::to_string(&DynamicObject { types: live.types.clone(), metadata, data })?);
    }
    Ok(text)
}

fn indented(by: usize, text: &str) -> String {
    textwrap::indent(text, &" ".repeat(by))
}

fn applications_namespace(survey: &Survey) -> &str {
    let fixed = survey.dsci.as_ref().map(|live| live.data.text("/spec/applicationsNamespace"));
    fixed.or(survey.kserve.as_ref().map(|running| &*running.namespace)).unwrap_or(DEFAULT_NAMESPACE)
}

fn mesh(survey: &Survey, serving: Serving) -> String {
    let is_used = serving == Serving::OnUsersMesh || survey.knative == Knative::Running { is_off_istio: false };
    match &survey.mesh {
        Mesh::Running { name, namespace, .. } if is_used => format!(
            "# Your mesh is used as it is.\nmanagementState: Unmanaged\ncontrolPlane:\n  name: {}\n  namespace: {}\n",
            json!(name),
            json!(namespace)
        ),
        _ if serving == Serving::OnOwnMesh => {
            "# The operator makes a control plane.\nmanagementState: Managed\n".into()
        }
        _ => "# The models need no mesh.\nmanagementState: Removed\n".into(),
    }
}

fn adoption(survey: &Survey) -> &'static str {
    match &survey.kserve {
        None => "",
        Some(running) if running.namespace == applications_namespace(survey) => {
            "# Takes over the KServe that runs, with its models. `plan` shows which of its settings would be lost.\n\
             adopt: true\ndistribution: Community\n"
        }
        Some(_) => {
            "# A KServe runs outside the applications namespace. To take it over, delete the DSCInitialization, and run\n\
             # `init` again.\n"
        }
    }
}

fn kserve(survey: &Survey, serving: Serving) -> String {
    let is_raw = serving == Serving::Raw || survey.kserve.as_ref().is_some_and(|running| !running.is_serverless);
    let mode = format!("defaultDeploymentMode: {}\n", if is_raw { "RawDeployment" } else { "Serverless" });
    let on_knative = |network: &str| {
        format!(
            "serving:\n  # Models run on Knative, and can scale to zero.\n  managementState: Managed\n  \
             network: {network}\n  ingressGateway:\n{}",
            indented(4, &ingress_gateway(survey))
        )
    };
    mode + &match serving {
        Serving::UsersKnative => "serving:\n  # Your Knative is used as it is.\n  managementState: Unmanaged\n".into(),
        Serving::Raw => {
            format!("serving:\n  # Each model is a plain Deployment.\n  managementState: Removed\n{}", routing(survey))
        }
        Serving::OnUsersMesh | Serving::OnOwnMesh => on_knative("Istio"),
        Serving::OnKourier => on_knative("Kourier"),
    }
}

fn ingress_gateway(survey: &Survey) -> String {
    if survey.is_openshift {
        return "# The domain and the certificate are those of the cluster's router.\n\
                certificate: {type: OpenshiftDefaultIngress}\n"
            .into();
    }
    format!(
        "# Put your own domain here, and point it at the gateway's Service.\n\
         domain: \"*.{YOUR_DOMAIN}\"\ncertificate: {{type: SelfSigned}}\n"
    )
}

/// A KServe that is taken over has routes already, which `plan` tells how to keep.
fn routing(survey: &Survey) -> String {
    let way_in = match (&survey.kserve, &survey.gateway, &survey.ingress_class) {
        (None, Some(gateway), _) => format!("type: GatewayAPI\n  gateway: {}", json!(gateway)),
        (None, None, Some(class)) => format!("type: Ingress\n  className: {}", json!(class)),
        _ => return String::new(),
    };
    format!(
        "rawDeploymentServiceConfig: Headed\ningress:\n  {way_in}\n  \
         # Put your own domain here, and point every host below it at that way in.\n  domain: {YOUR_DOMAIN}\n"
    )
}

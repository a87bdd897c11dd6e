//! From what a cluster has to the commented file. Pure.

use dsc_operator_api::dsci::DEFAULT_NAMESPACE;
use dsc_operator_engine::{json::merge_by_name, prelude::*};
use dsc_operator_manifests::yaml;
use kube::api::ObjectMeta;
use serde_json::{Value, json};

use super::survey::{KSERVE, Knative, Mesh, Survey};
use crate::{prerequisites::evidence::Found, terminal::printable};

const YOUR_DOMAIN: &str = "models.example.com";

/// How models run, and are reached.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Serving {
    OnExistingKnative,
    Raw,
    OnExistingMesh,
    OnOwnMesh,
    OnKourier,
}

/// Chooses the way of serving that builds on what the cluster has, and installs the least.
fn choose(survey: &Survey) -> Serving {
    let has_way_in = !survey.gateways.counted.is_empty() || survey.ingress_class.is_some();
    // A DSCInitialization that exists has settled the mesh.
    let mesh_state = survey.dsci.as_ref().and_then(|live| live.data.at("/spec/serviceMesh/managementState").as_str());
    let is_open = mesh_state.is_none();
    match (&survey.knative, &survey.mesh) {
        (Knative::Running { .. }, _) => Serving::OnExistingKnative,
        _ if survey.kept.fields["defaultDeploymentMode"] == "Serverless" => Serving::OnExistingKnative,
        _ if survey.kserve.is_some() => Serving::Raw,
        _ if mesh_state == Some("Managed") => Serving::OnOwnMesh,
        (_, Mesh::Running { lack: None, .. }) if mesh_state != Some("Removed") => Serving::OnExistingMesh,
        (_, Mesh::Operator) if is_open => Serving::OnOwnMesh,
        (_, Mesh::Absent) if is_open && survey.is_openshift => Serving::OnOwnMesh,
        (Knative::Absent, _) if has_way_in && !survey.is_openshift => Serving::Raw,
        _ => Serving::OnKourier,
    }
}

pub fn text(survey: &Survey) -> Result<String, yaml::Error> {
    if let Some(dsc) = &survey.dsc {
        return as_it_runs(survey, dsc);
    }
    let serving = choose(survey);
    Ok(format!(
        "\
# For {platform}. {first} what it would do, apply it, and prove that a model answers:
#
#   dsc-operator plan -f FILE
#   kubectl apply -f FILE
#   dsc-operator status --wait && dsc-operator verify
{dsci}---
apiVersion: datasciencecluster.opendatahub.io/v1
kind: DataScienceCluster
metadata:
  name: default-dsc
spec:
  components:
    kserve:
      managementState: Managed
      # Models are open to whoever reaches them, unless this is set or they ask for a token.
      # authentication: Required
{serving}{adoption}",
        platform = if survey.is_openshift { "OpenShift" } else { "Kubernetes" },
        first = if survey.has_operator {
            "See"
        } else {
            "Install the operator first, as docs/install.md says.\n# Then see"
        },
        dsci = initialization(survey, serving)?,
        serving = indented(6, &kserve(survey, serving)),
        adoption = indented(6, &adoption(survey)?),
    ))
}

/// The DSCInitialization. If the cluster has one, all its fields are kept, and only those that it lacks are proposed.
fn initialization(survey: &Survey, serving: Serving) -> Result<String, yaml::Error> {
    let means = if survey.is_openshift && survey.has_olm { "through OLM" } else { "from the operator's image" };
    let namespace = format!(
        "# Where the components run. It cannot be changed later.\napplicationsNamespace: {}\n",
        json!(applications_namespace(survey))
    );
    let prerequisites = format!(
        "prerequisites:\n  # Installs what this file needs and the cluster lacks, {means}. What you have installed \
         stays yours.\n  managementState: Managed\n"
    );
    let mesh = format!("serviceMesh:\n{}", indented(2, &mesh(survey, serving)));

    let mut spec = survey.dsci.as_ref().map_or(json!({}), |live| live.data["spec"].clone());
    let proposals = [("applicationsNamespace", namespace), ("prerequisites", prerequisites), ("serviceMesh", mesh)];
    let mut text =
        String::from_iter(proposals.into_iter().filter(|(key, _)| spec[key].is_null()).map(|(_, text)| text));
    if survey.dsci.is_some() {
        text += "# The rest is what the cluster's DSCInitialization has.\n";
    }
    if can_adopt(survey) && keep_in_initialization(&mut spec, survey) {
        text += "# Mirrors and patches keep what the running KServe has, and KServe's own release has not.\n";
    }
    text += &block(&spec)?;
    let metadata = survey.dsci.as_ref().map_or(cluster_scoped("default-dsci"), own_metadata);
    Ok(format!(
        "apiVersion: dscinitialization.opendatahub.io/v1\nkind: DSCInitialization\n{}spec:\n{}",
        block(&json!({"metadata": metadata}))?,
        indented(2, &text)
    ))
}

/// Adds the mirrors and patches that preserve the running KServe's settings to the DSCI's `spec`. Returns whether there
/// are any.
fn keep_in_initialization(spec: &mut Value, Survey { kept, .. }: &Survey) -> bool {
    for mirror in &kept.mirrors {
        let others = spec.items("/images/mirrors").iter().filter(|other| other["source"] != mirror["source"]);
        let all = Vec::from_iter(others.chain([mirror]).cloned());
        spec.set("/images/mirrors", all);
    }
    for patch in kept.patches.iter().map(|patch| json!(patch)) {
        let others = spec.items("/patches").iter().filter(|other| **other != patch);
        let all = Vec::from_iter(others.chain([&patch]).cloned());
        spec.set("/patches", all);
    }
    !kept.mirrors.is_empty() || !kept.patches.is_empty()
}

/// The file for a cluster that has a DataScienceCluster: its resources as they are. Applying a fresh proposal would
/// remove the components that it left out.
fn as_it_runs(survey: &Survey, dsc: &DynamicObject) -> Result<String, yaml::Error> {
    let mut text = String::from("# This cluster has a platform already. These are its resources as they stand.\n");
    let mut dsci = survey.dsci.clone();
    let mut dsc = dsc.clone();
    let kserve = dsc.data.pointer_mut(KSERVE).filter(|kserve| kserve["managementState"] == "Managed");
    if let Some((kserve, dsci)) = kserve.zip(dsci.as_mut()).filter(|_| can_adopt(survey)) {
        text += "# Added to them is what takes over the KServe that runs, and keeps its settings.\n";
        text += &unkept_rules(survey);
        let mut added = json!({"adopt": true, "distribution": kserve["distribution"].as_str().unwrap_or("Community")});
        merge_by_name(&mut added, survey.kept.fields.clone());
        merge_by_name(kserve, added);
        dsci.data.pointer_mut("/spec").map(|spec| keep_in_initialization(spec, survey));
    }
    for live in dsci.iter().chain([&dsc]) {
        let data = json!({"spec": live.data["spec"]});
        let resource = DynamicObject { types: live.types.clone(), metadata: own_metadata(live), data };
        text += &format!("---\n{}", yaml::to_string(&resource)?);
    }
    Ok(text)
}

/// The name, the labels and the user's annotations. They are repeated in the file, as an apply could remove those that
/// it left out.
fn own_metadata(live: &DynamicObject) -> ObjectMeta {
    let mut annotations = live.annotations().clone();
    annotations.retain(|key, _| !key.starts_with("dsc-operator.opendatahub.io/"));
    let annotations = Some(annotations).filter(|all| !all.is_empty());
    ObjectMeta { labels: live.metadata.labels.clone(), annotations, ..cluster_scoped(&live.name_any()) }
}

/// A map as YAML. An empty map gives no text, and not `{}`.
fn block(fields: &Value) -> Result<String, yaml::Error> {
    if *fields == json!({}) { Ok(String::new()) } else { yaml::to_string(fields) }
}

/// A comment that offers what a tenant could have made, for the admin to choose. Empty if there is none.
fn offer(advice: &str, found: &Found) -> String {
    let offer = found.offer();
    if offer.is_empty() { offer } else { format!("# {advice}{}.\n", printable(&offer)) }
}

/// Unlike `textwrap::indent`, it also indents a line of only spaces, which may be part of a value.
fn indented(by: usize, text: &str) -> String {
    text.split_inclusive('\n').map(|line| if line == "\n" { line.into() } else { " ".repeat(by) + line }).collect()
}

fn applications_namespace(survey: &Survey) -> &str {
    let fixed = survey.dsci.as_ref().map(|live| live.data.text("/spec/applicationsNamespace"));
    fixed.or(survey.kserve.as_ref().map(|running| &*running.namespace)).unwrap_or(DEFAULT_NAMESPACE)
}

fn mesh(survey: &Survey, serving: Serving) -> String {
    let is_used = serving == Serving::OnExistingMesh || survey.knative == Knative::Running { is_off_istio: false };
    offer("To use a control plane of yours, name it in controlPlane", &survey.control_planes)
        + &match &survey.mesh {
            Mesh::Running { name, namespace, .. } if is_used => format!(
                "# Your mesh is used as it is.\nmanagementState: Unmanaged\ncontrolPlane:\n  name: {}\n  namespace: {}\n",
                json!(name),
                json!(namespace)
            ),
            _ if serving == Serving::OnOwnMesh => {
                "# The operator makes a control plane.\nmanagementState: Managed\n".into()
            }
            Mesh::Running { lack: Some(lack), .. } if survey.kserve.is_none() => {
                format!("# Your mesh is not used, as {}.\nmanagementState: Removed\n", printable(lack))
            }
            _ => "# The models need no mesh.\nmanagementState: Removed\n".into(),
        }
}

fn can_adopt(survey: &Survey) -> bool {
    survey.kserve.as_ref().is_some_and(|running| running.namespace == applications_namespace(survey))
}

fn adoption(survey: &Survey) -> Result<String, yaml::Error> {
    if !can_adopt(survey) {
        let elsewhere = "# A KServe runs outside the applications namespace. To take it over, delete the \
                         DSCInitialization, and run\n# `init` again.\n";
        return Ok(if survey.kserve.is_some() { elsewhere.into() } else { String::new() });
    }
    let mut fields = survey.kept.fields.clone();
    fields.unset("/defaultDeploymentMode");
    Ok(format!(
        "# Takes over the KServe that runs, with its models. The fields below keep its settings.\n{}\
         adopt: true\ndistribution: Community\n{}",
        unkept_rules(survey),
        block(&fields)?
    ))
}

fn unkept_rules(survey: &Survey) -> String {
    let line = |target| format!("# The rules of {target} are not kept, as they may only be those of its release.\n");
    survey.kept.unkept_rules.iter().map(line).collect()
}

fn kserve(survey: &Survey, serving: Serving) -> String {
    let is_raw = serving == Serving::Raw || survey.kserve.as_ref().is_some_and(|running| !running.is_serverless);
    let mut mode = format!("defaultDeploymentMode: {}\n", if is_raw { "RawDeployment" } else { "Serverless" });
    if survey.kserve.is_none() && survey.gateways.counted.is_empty() {
        mode += &offer("To route through a Gateway of yours, name it in ingress.gateway", &survey.gateways);
    }
    let on_knative = |network: &str| {
        format!(
            "serving:\n  # Models run on Knative, and can scale to zero.\n  managementState: Managed\n  \
             network: {network}\n  ingressGateway:\n{}",
            indented(4, &ingress_gateway(survey))
        )
    };
    mode + &match serving {
        Serving::OnExistingKnative => {
            "serving:\n  # Your Knative is used as it is.\n  managementState: Unmanaged\n".into()
        }
        Serving::Raw => {
            format!("serving:\n  # Each model is a plain Deployment.\n  managementState: Removed\n{}", routing(survey))
        }
        Serving::OnExistingMesh | Serving::OnOwnMesh => on_knative("Istio"),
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

/// A KServe that is taken over has routes already, which are kept.
fn routing(survey: &Survey) -> String {
    let way_in = match (&survey.kserve, survey.gateways.counted.first(), &survey.ingress_class) {
        (None, Some(ObjectKey { namespace: Some(namespace), name, .. }), _) => {
            format!("type: GatewayAPI\n  gateway: {}", json!(format!("{namespace}/{name}")))
        }
        (None, None, Some(class)) => format!("type: Ingress\n  className: {}", json!(class)),
        _ => return String::new(),
    };
    format!(
        "rawDeploymentServiceConfig: Headed\ningress:\n  {way_in}\n  \
         # Put your own domain here, and point every host below it at that way in.\n  domain: {YOUR_DOMAIN}\n"
    )
}

//! What the guard changes in each part of a model, and how exactly that is undone. Pure.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use dsc_operator_engine::{json::pointer, prelude::*};
use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{Pod, Service},
};
use serde_json::{Value, json};

use super::{
    GUARDED,
    parts::{Model, ModelKind},
    settings::Image,
};
use crate::{guard::port_for, platform::images};

/// The name of the guard's container, and of its volume.
pub const CONTAINER: &str = "dsc-guard";
const CA_FOLDER: &str = "/var/run/dsc-guard";
/// Knative's sidecar, and its variable for the port that it hands requests to.
const QUEUE: &str = "queue-proxy";
const QUEUE_TARGET: &str = "USER_PORT";
/// The containers that stand before the guard, and not behind it.
const PROXIES: [&str; 2] = [QUEUE, "istio-proxy"];
/// Their ports that serve only metrics and health: Knative's, KServe's aggregate of them, and Istio's.
pub const PROXY_METRICS_PORTS: [u16; 6] = [9088, 9090, 9091, 15020, 15021, 15090];
/// With any of these, KServe adds its agent to each new pod, and sends requests there first.
pub const AGENT_ANNOTATIONS: [&str; 3] =
    ["internal.serving.kserve.io/agent", "internal.serving.kserve.io/batcher", "internal.serving.kserve.io/logger"];
const AGENT_PORT: u16 = 9081;
/// KServe's, for a server that names no port.
const DEFAULT_PORT: u16 = 8080;
/// KServe fixes it for every LLM.
const LLM_PORT: u16 = 8000;
/// As many as fit into a label's value.
const MAX_PORTS: usize = 10;
const SCRAPE_PORT: &str = "/metadata/annotations/prometheus.io~1port";
/// The variable of a graph's router for the headers that it hands to each step, and our entry in that list.
const PROPAGATED: &str = "PROPAGATE_HEADERS";
const AUTHORIZATION: &str = "(?i)^authorization$";
/// The value of a Service's label if the guard has given it a cluster IP.
pub const WAS_HEADLESS: &str = "was-headless";
/// The name of the port that such a Service gains, so that its earlier address goes on working.
const DIRECT: &str = "direct";
const POOL_PORTS: [&str; 2] = ["/spec/targetPorts/0/number", "/spec/targetPortNumber"];

/// `part` with the guard from `image`. `old` is the stored version, on an update.
pub fn guarded(part: &DynamicObject, old: Option<&DynamicObject>, model: &Model, image: &Image) -> Result<Value> {
    let mut edited = json!(part);
    if part.is::<Pod>() {
        wire_pod(&mut edited, model, image)?;
    } else if part.is::<Deployment>() {
        let mut template = part.data.at("/spec/template").clone();
        wire_pod(&mut template, model, image)?;
        // A newer guard is no reason to restart a model, so it comes with the next change of the template.
        let stored = old.map(|old| old.data.at("/spec/template"));
        let unchanged = stored.filter(|stored| guard_of(stored).is_some() && bare(stored) == bare(&template));
        edited.set(&mark(), template.at(&mark()).clone());
        edited.set("/spec/template", unchanged.cloned().unwrap_or(template));
    } else if part.is::<Service>() {
        wire_service(&mut edited, old);
    } else {
        replace_pool_port(&mut edited, LLM_PORT, port_for(LLM_PORT));
        edited.set(&mark(), "true");
    }
    Ok(edited)
}

/// `part` without the guard.
pub fn unguarded(part: &DynamicObject, old: Option<&DynamicObject>) -> Value {
    let mut edited = json!(part);
    if part.is::<Pod>() {
        unwire_pod(&mut edited);
    } else if let Some(template) = edited.pointer_mut("/spec/template") {
        unwire_pod(template);
    } else if part.is::<Service>() {
        for port in edited.items_mut("/spec/ports") {
            if let Some(server) = port.text("/targetPort").strip_prefix("guard-").and_then(|it| it.parse::<u16>().ok())
            {
                port.set("/targetPort", server);
            }
        }
    } else {
        replace_pool_port(&mut edited, port_for(LLM_PORT), LLM_PORT);
    }
    edited.unset(&mark());
    // A Service cannot give its cluster IP back. It keeps the label until it is replaced.
    if old.is_some_and(|old| old.label(GUARDED) == Some(WAS_HEADLESS)) {
        drop_headless(&mut edited);
        edited.set(&mark(), WAS_HEADLESS);
    }
    edited
}

/// The server's ports, from the label of a wired pod or Deployment.
pub fn ports_in(label: &str) -> impl Iterator<Item = u16> {
    label.split('-').filter_map(|port| port.parse().ok())
}

fn mark() -> String {
    pointer("/metadata/labels", GUARDED)
}

fn port_name(server: u16) -> String {
    format!("guard-{server}")
}

fn number(value: &Value) -> Option<u16> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())?.try_into().ok()
}

fn guard_of(pod: &Value) -> Option<&Value> {
    pod.items("/spec/containers").iter().find(|container| container["name"] == CONTAINER)
}

fn bare(pod: &Value) -> Value {
    let mut pod = pod.clone();
    unwire_pod(&mut pod);
    pod
}

/// `pod` is a pod or a template. One that is wired already is wired anew, as others may have added to it since.
fn wire_pod(pod: &mut Value, model: &Model, image: &Image) -> Result<()> {
    ensure!(*pod.at("/spec/hostNetwork") != true, "no NetworkPolicy can close the port of a pod with hostNetwork");
    unwire_pod(pod);
    let ports = server_ports(pod, model.kind);
    ensure!(ports.len() <= MAX_PORTS, "its pod has more than the limit of {MAX_PORTS} ports");
    if let Some(taken) = ports.iter().map(|port| port_for(*port)).find(|own| ports.contains(own)) {
        anyhow::bail!("the guard needs the port {taken}, which the model's pod uses");
    }
    redirect(pod, |port| ports.contains(&port).then(|| port_for(port)));
    if model.kind == ModelKind::Graph {
        edit_propagated_headers(pod, |patterns| patterns.push(AUTHORIZATION.into()));
    }

    let guard = container(pod, model, &ports, image);
    let mut containers = pod.items("/spec/containers").to_vec();
    // The kubelet starts them in this order, and Knative sends requests as soon as its sidecar is up.
    containers.insert(containers.iter().position(|it| it["name"] == QUEUE).unwrap_or(containers.len()), guard);
    pod.set("/spec/containers", containers);
    // Kubernetes puts this ConfigMap into every namespace.
    let authority = json!({"name": CONTAINER, "configMap": {"name": "kube-root-ca.crt", "defaultMode": 0o444}});
    pod.set("/spec/volumes", [pod.items("/spec/volumes"), &[authority]].concat());
    images::add_pull_secrets(&mut pod["spec"], &image.pull_secrets);
    pod.set(&mark(), Vec::from_iter(ports.iter().map(u16::to_string)).join("-"));
    Ok(())
}

fn unwire_pod(pod: &mut Value) {
    let ports = Vec::from_iter(ports_in(pod.unset(&mark()).unwrap_or_default().as_str().unwrap_or_default()));
    if guard_of(pod).is_none() {
        return;
    }
    redirect(pod, |port| ports.iter().copied().find(|server| port_for(*server) == port));
    edit_propagated_headers(pod, |patterns| patterns.retain(|pattern| pattern != AUTHORIZATION));
    remove_named(pod, "/spec/containers", CONTAINER);
    remove_named(pod, "/spec/volumes", CONTAINER);
}

fn remove_named(parent: &mut Value, list: &str, name: &str) {
    let kept = Vec::from_iter(parent.items(list).iter().filter(|item| item["name"] != name).cloned());
    if kept.is_empty() { drop(parent.unset(list)) } else { parent.set(list, kept) }
}

/// Every port to which a Service, Knative or Prometheus may send a request.
fn server_ports(pod: &Value, kind: ModelKind) -> BTreeSet<u16> {
    let containers = pod.items("/spec/containers");
    let servers = Vec::from_iter(containers.iter().filter(|it| !PROXIES.contains(&it.text("/name"))));
    let declared =
        servers.iter().flat_map(|it| it.items("/ports")).filter(|it| matches!(it.text("/protocol"), "" | "TCP"));
    let mut ports = BTreeSet::from_iter(declared.filter_map(|port| number(&port["containerPort"])));
    let variables = containers.iter().filter(|it| it["name"] == QUEUE).flat_map(|queue| queue.items("/env"));
    ports.extend(variables.filter(|it| it["name"] == QUEUE_TARGET).filter_map(|it| number(&it["value"])));
    ports.extend(number(pod.at(SCRAPE_PORT)).filter(|port| !PROXY_METRICS_PORTS.contains(port)));
    let has_agent = AGENT_ANNOTATIONS.iter().any(|key| !pod["metadata"]["annotations"][key].is_null());
    ports.extend(has_agent.then_some(AGENT_PORT));
    let names_none = ports.is_empty() || servers.iter().any(|it| it.items("/ports").is_empty());
    ports.extend(if kind == ModelKind::Llm { Some(LLM_PORT) } else { names_none.then_some(DEFAULT_PORT) });
    ports
}

/// Changes the ports that Knative's sidecar and Prometheus are told of.
fn redirect(pod: &mut Value, new_port: impl Fn(u16) -> Option<u16>) {
    let change =
        |port: &mut Value| number(port).and_then(&new_port).into_iter().for_each(|new| *port = new.to_string().into());
    let queues = pod.items_mut("/spec/containers").iter_mut().filter(|it| it["name"] == QUEUE);
    let targets = queues.flat_map(|queue| queue.items_mut("/env")).filter(|it| it["name"] == QUEUE_TARGET);
    targets.filter_map(|target| target.get_mut("value")).for_each(change);
    pod.pointer_mut(SCRAPE_PORT).into_iter().for_each(change);
}

fn edit_propagated_headers(pod: &mut Value, edit: impl FnOnce(&mut Vec<String>)) {
    let Some(router) = pod.items_mut("/spec/containers").first_mut() else { return };
    let mut variables = router.items("/env").to_vec();
    let position = variables.iter().position(|it| it["name"] == PROPAGATED);
    let before = position.map_or("", |position| variables[position].text("/value"));
    let mut patterns = Vec::from_iter(before.split_terminator(',').map(String::from));
    edit(&mut patterns);
    match (position, patterns.join(",")) {
        (_, after) if after == before => return,
        (_, after) if after.is_empty() => return remove_named(router, "/env", PROPAGATED),
        (Some(position), after) => variables[position].set("/value", after),
        (None, after) => variables.push(json!({"name": PROPAGATED, "value": after})),
    }
    router.set("/env", variables);
}

fn container(pod: &Value, model: &Model, ports: &BTreeSet<u16>, image: &Image) -> Value {
    let api = model.kind.api();
    let annotation = |key| pod["metadata"]["annotations"][key].as_str();
    let metrics_path = annotation("prometheus.kserve.io/path").or(annotation("prometheus.io/path"));
    let mut args = vec![
        format!("--group={}", api.group),
        format!("--resource={}", api.plural),
        format!("--namespace={}", model.namespace),
        format!("--name={}", model.name),
        format!("--ports={}", Vec::from_iter(ports.iter().map(u16::to_string)).join(",")),
        format!("--api-server-ca={CA_FOLDER}/ca.crt"),
    ];
    args.extend(metrics_path.map(|path| format!("--metrics-path={path}")));
    let port =
        |server: &u16| json!({"name": port_name(*server), "containerPort": port_for(*server), "protocol": "TCP"});
    json!({
        "name": CONTAINER,
        "image": image.name,
        "imagePullPolicy": "IfNotPresent",
        "command": ["dsc-operator", "guard"],
        "args": args,
        "ports": Value::from_iter(ports.iter().map(port)),
        // A guard that cannot start then stops a rollout, and the old pods stay.
        "readinessProbe": {"tcpSocket": {"port": ports.first().copied().map(port_for)}, "periodSeconds": 1},
        // A namespace with a quota refuses a container without limits.
        "resources": {"requests": {"cpu": "20m", "memory": "16Mi"}, "limits": {"cpu": "1", "memory": "256Mi"}},
        "securityContext": {
            "runAsNonRoot": *pod.at("/spec/securityContext/runAsUser") != 0,
            "allowPrivilegeEscalation": false,
            "readOnlyRootFilesystem": true,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": [{"name": CONTAINER, "mountPath": CA_FOLDER, "readOnly": true}],
    })
}

/// The ports are named, so that a pod without a guard is no endpoint. A headless Service would lead callers to the
/// server's own port, so it gets a cluster IP. One that has no port only names the pods of a model on several nodes.
fn wire_service(service: &mut Value, old: Option<&DynamicObject>) {
    let mut ports = service.items("/spec/ports").to_vec();
    let Some(first) = ports.first().cloned() else { return };
    let was_headless = drop_headless(service) || old.is_some_and(|old| old.label(GUARDED) == Some(WAS_HEADLESS));
    if let Some(direct) = number(&first["targetPort"]).filter(|_| was_headless)
        && !ports.iter().any(|port| port["port"] == direct || port["name"] == DIRECT)
    {
        // Each of several ports needs a name.
        ports[0].set("/name", first["name"].as_str().unwrap_or("main"));
        let mut added = first;
        added.set("/name", DIRECT);
        added.set("/port", direct);
        ports.push(added);
    }
    for port in &mut ports {
        number(&port["targetPort"]).into_iter().for_each(|server| port.set("/targetPort", port_name(server)));
    }
    service.set("/spec/ports", ports);
    service.set(&mark(), if was_headless { WAS_HEADLESS } else { "true" });
}

/// Leaves the cluster IP to the API server, which keeps that of a stored Service. Says whether it was to have none.
fn drop_headless(service: &mut Value) -> bool {
    let is_headless = service.text("/spec/clusterIP") == "None";
    if is_headless {
        service.unset("/spec/clusterIP");
        service.unset("/spec/clusterIPs");
    }
    is_headless
}

fn replace_pool_port(pool: &mut Value, from: u16, to: u16) {
    for field in POOL_PORTS {
        pool.pointer_mut(field).filter(|port| **port == from).into_iter().for_each(|port| *port = to.into());
    }
}

#[cfg(test)]
mod tests;

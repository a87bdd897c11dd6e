//! The operator's own webhook: called by the API server, and by clients that do it wrong.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    path::Path,
    process::Command,
    thread,
    time::Duration,
};

use dsc_operator::testing::issue_certificate;
use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, pem::PemObject},
};

use crate::support::*;

const REGISTRATION: Id = MUTATING_WEBHOOKS.named("mutating.dsc-operator.opendatahub.io");
const CERTIFICATE: Id = SECRET.at(OPERATOR_NAMESPACE, "dsc-operator-webhook-cert");
const GRAPH: Id = Kind::new("serving.kserve.io/v1alpha1", "InferenceGraph").at("default", "chain");
const HOST: &str = "dsc-operator-webhook.dsc-operator-system.svc";
const PATH: &str = "/mutate-serving-kserve-io-v1beta1-inferenceservice";
const MODE: &str = "serving.kserve.io/deploymentMode";
const INJECT: &str = "sidecar.istio.io/inject";

#[test]
fn a_standby_annotates_models_with_a_certificate_that_the_leader_issued() -> Result<()> {
    let cluster = Cluster::openshift(PREREQUISITES)?;
    cluster.answer_webhooks(WEBHOOK_SERVICE);
    let mut platform = serverless_platform();
    platform[1]["spec"]["components"]["kserve"]["defaultDeploymentMode"] = "RawDeployment".into();
    let replica = || cluster.operator().arg("--leader-elect").arg("--webhook-cert-dir=absent");
    let leader = replica().arg("--webhook-bind-address=127.0.0.1:0").start()?;
    cluster.deploy(&platform)?;
    assert!(cluster.has(REGISTRATION)?, "Ready came before the webhook");
    let address = cluster.route_operator_webhook()?;
    let mut standby = replica().replica("standby").arg(format!("--webhook-bind-address={address}")).start()?;

    for id in [MODEL, GRAPH] {
        until_admitted(&cluster, id, json!({MODE: "Serverless"}), meshed(json!({MODE: "Serverless"})))?;
        let partly = json!({MODE: "Knative", INJECT: "false"});
        until_admitted(&cluster, id, partly.clone(), meshed(partly))?;
        until_admitted(&cluster, id, Value::Null, Value::Null)?;
    }

    // The live ConfigMap gives the default, also when the user has taken it over.
    let deploy = json!({"defaultDeploymentMode": "Knative"}).to_string();
    let taken = json!({"annotations": {"opendatahub.io/managed": "false"}});
    cluster.merge(KSERVE_CONFIG, json!({"metadata": taken, "data": {"deploy": deploy}}))?;
    until_admitted(&cluster, MODEL, Value::Null, meshed(json!({})))?;
    until_admitted(&cluster, MODEL, json!({MODE: "unheard of"}), json!({MODE: "unheard of"}))?;

    let renewed = issue_certificate(&[HOST.into()], jiff::Timestamp::now())?;
    let renewed = Identity { certificate: renewed.certificate, key: renewed.key };
    cluster.merge(CERTIFICATE, json!({"data": renewed.secret(CERTIFICATE)["data"]}))?;
    cluster.until("the renewed certificate", || connect(address, &renewed.certificate).map(|_| true))?;
    until_admitted(&cluster, MODEL, Value::Null, meshed(json!({})))?;

    cluster.until_ready(THE_DSC)?;
    // The first model has KServe marked as in use. That costs writes, but never Ready.
    cluster.settle(&leader)?;
    let state_changes = || leader.log().matches("state changed").count();
    let before = state_changes();
    cluster.create(&model())?;
    cluster.until_there(CLUSTER_ROLE.named("dsc-operator-canary-datasciencecluster"))?;
    cluster.settle(&leader)?;
    assert_eq!(state_changes(), before);
    cluster.assert_costs_no_request(&leader, || {
        let mut model = model();
        model["metadata"]["name"] = "another".into();
        assert_eq!(cluster.create(&model)?.annotation(INJECT), Some("true"));
        Ok(())
    })?;

    let file = cluster.dir().join("dsc.json");
    fs::write(&file, platform[1].0.to_string())?;
    let mut plan = Command::new(BINARY);
    let planned = plan.args(["plan", "--kubeconfig"]).arg(cluster.kubeconfig()).arg("-f").arg(file).output()?;
    let planned = String::from_utf8(planned.stdout)?;
    assert!(planned.contains("No changes."), "{planned}");

    standby.kill();
    until_admitted(&cluster, MODEL, Value::Null, Value::Null)?;
    cluster.edit_kserve(json!({"managementState": "Removed", "whenModelsExist": "Proceed"}))?;
    cluster.until_all_gone(&[REGISTRATION, CERTIFICATE])
}

#[test]
fn a_mounted_certificate_is_reloaded_and_no_trouble_of_the_webhook_holds_up_ready() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let homeless = cluster.operator().env("OPERATOR_NAMESPACE", "nowhere").arg("--webhook-cert-dir=absent");
    let mut homeless = homeless.arg("--webhook-bind-address=127.0.0.1:0").start()?;
    cluster.deploy(&raw_platform())?;
    let dsc =
        cluster.until_it(THE_DSC, "to warn", |it| it.message("AdmissionWebhookRegistered").contains("nowhere"))?;
    assert!(dsc.is_ready() && !cluster.has(REGISTRATION)?);
    homeless.kill();

    let (address, folder) = (cluster.route_operator_webhook()?, cluster.dir());
    let first = mount(folder)?;
    let launch = cluster.operator().arg(format!("--webhook-bind-address={address}"));
    let operator = launch.arg(format!("--webhook-cert-dir={}", folder.display())).start()?;
    cluster.until_it(THE_DSC, "to warn", |it| it.message("AdmissionWebhookRegistered").contains("is mounted"))?;
    cluster.settle(&operator)?;
    assert_eq!(cluster.existing(&[REGISTRATION, CERTIFICATE])?, [""; 0]);

    connect(address, &first)?;
    let second = mount(folder)?;
    assert!(connect(address, &first).is_err());
    fs::write(folder.join("tls.key"), "half written")?;
    bad_requests_are_refused(address, &second)
}

fn bad_requests_are_refused(address: SocketAddr, authority: &str) -> Result<()> {
    let mut silent = TcpStream::connect(address)?;
    let mut kept = kept_connection(address, authority)?;

    let large = " ".repeat(5 << 20);
    let chunked = format!("POST {PATH} HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n500000\r\n{large}\r\n0\r\n\r\n");
    for (request, status, words) in [
        (post(1, "{"), "400", "malformed"),
        (post(2, "{}"), "400", "missing field `request`"),
        (post(1 << 40, ""), "413", "4 MiB"),
        (post(large.len(), &large), "413", "4 MiB"),
        (chunked, "413", "4 MiB"),
        (format!("POST {PATH} HTTP/1.1\r\nLong: {}", "x".repeat(32 << 10)), "431", ""),
        (post(9, "{"), "408", "did not arrive"),
        (format!("GET {PATH} HTTP/1.1\r\n\r\n"), "405", "POST"),
        ("POST /other HTTP/1.1\r\n\r\n".into(), "404", "no webhook"),
    ] {
        let answer = exchange(&mut connect(address, authority)?, &request)?;
        assert!(answer.starts_with(&format!("HTTP/1.1 {status}")) && answer.contains(words), "{status}: {answer}");
    }

    silent.set_read_timeout(Some(Duration::from_secs(60)))?;
    assert_eq!(silent.read(&mut [0])?, 0, "a client that says nothing is hung up on");
    assert!(exchange(&mut kept, &review_of(&model()))?.starts_with("HTTP/1.1 200"), "an idle one is kept");
    Ok(())
}

#[test]
fn large_reviews_take_turns_within_the_pods_memory_request() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let (address, authority) = (cluster.route_operator_webhook()?, mount(cluster.dir())?);
    let launch = cluster.operator().arg(format!("--webhook-bind-address={address}"));
    let operator = launch.arg(format!("--webhook-cert-dir={}", cluster.dir().display())).start()?;
    cluster.deploy(&raw_platform())?;

    let one_text = json!({MODE: "Serverless", "a": "x".repeat(3 << 20)});
    let many_keys = (0..250_000).map(|key| (key.to_string(), "")).collect();
    let before = operator.memory()?;
    for (annotations, clients, is_patched) in [(one_text, 48, true), (many_keys, 4, false)] {
        let request = review_of(&MODEL.with(json!({"metadata": {"annotations": annotations}})));
        let connections = (0..clients).map(|_| kept_connection(address, &authority)).collect::<Result<Vec<_>>>()?;
        let send = |mut connection| exchange(&mut connection, &request);
        thread::scope(|scope| {
            for client in Vec::from_iter(connections.into_iter().map(|it| scope.spawn(|| send(it)))) {
                let answer = client.join().unwrap()?;
                assert!(answer.contains(r#""allowed":true"#) && answer.contains("JSONPatch") == is_patched, "{answer}");
            }
            anyhow::Ok(())
        })?;
    }
    // An unoptimized build starts out larger, so it is the growth that is held to what the request leaves.
    let growth = operator.peak_memory()?.saturating_sub(before) >> 20;
    assert!(growth < 40, "it grew by {growth} MiB");
    Ok(())
}

#[test]
fn a_bad_certificate_or_a_taken_port_is_one_line() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (certificate, key) = (folder.path().join("tls.crt"), folder.path().join("tls.key"));
    let refuses = |address: &str, words: &str| -> Result<()> {
        let mut run = Command::new(BINARY);
        run.args(["run", "--webhook-bind-address", address, "--webhook-cert-dir"]).arg(folder.path());
        assert_fails_with_one_line(run.env_clear().env("HOME", folder.path()), words)
    };
    mount(folder.path())?;
    let taken = TcpListener::bind("127.0.0.1:0")?;
    refuses(&taken.local_addr()?.to_string(), "--webhook-bind-address")?;
    fs::write(&key, Authority::new("other")?.issue(&[HOST])?.key)?;
    refuses("127.0.0.1:0", "not a pair")?;
    fs::write(&certificate, "text")?;
    refuses("127.0.0.1:0", "tls.crt is not a certificate")?;
    fs::remove_file(&key)?;
    refuses("127.0.0.1:0", "tls.key: No such file")
}

/// The mesh annotations, under those that are given.
fn meshed(given: Value) -> Value {
    let keys = ["serving.knative.openshift.io/enablePassthrough", INJECT, "sidecar.istio.io/rewriteAppHTTPProbers"];
    let mut all = Value::from_iter(keys.map(|key| (key, "true")));
    json_patch::merge(&mut all, &given);
    all
}

/// Waits until a dry run of a create with the annotations `given` comes back with `wanted`, and the same spec.
fn until_admitted(cluster: &Cluster, id: Id, given: Value, wanted: Value) -> Result<()> {
    let spec = if id.name == GRAPH.name { json!({"timeout": 5}) } else { model()["spec"].clone() };
    let object = id.kind.at(id.namespace, "dry").with(json!({"metadata": {"annotations": given}, "spec": spec}));
    let collection = cluster.path(id)?.replace(&format!("/{}", id.name), "?dryRun=All");
    cluster.until(&format!("{id} with {given} to get {wanted}"), || {
        let admitted = cluster.post(&collection, &object)?;
        Ok(*admitted.at("/metadata/annotations") == wanted && admitted["spec"] == object["spec"])
    })
}

/// Writes a pair from a new authority, and returns that authority's certificate.
fn mount(folder: &Path) -> Result<String> {
    let authority = Authority::new("mounted")?;
    let Identity { certificate, key } = authority.issue(&[HOST])?;
    fs::write(folder.join("tls.crt"), certificate)?;
    fs::write(folder.join("tls.key"), key)?;
    Ok(authority.pem())
}

type Connection = StreamOwned<ClientConnection, TcpStream>;

/// Fails unless the server has a certificate that `trusted` vouches for.
fn connect(address: SocketAddr, trusted: &str) -> Result<Connection> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(trusted.as_bytes())?)?;
    #[expect(deprecated, reason = "it takes ring, the one provider that is built")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let (mut tls, mut socket) = (ClientConnection::new(config.into(), HOST.try_into()?)?, TcpStream::connect(address)?);
    socket.set_read_timeout(Some(Duration::from_secs(60)))?;
    tls.complete_io(&mut socket)?;
    Ok(StreamOwned::new(tls, socket))
}

/// One that has had its first request, and so may be idle for long.
fn kept_connection(address: SocketAddr, trusted: &str) -> Result<Connection> {
    let mut connection = connect(address, trusted)?;
    assert!(exchange(&mut connection, &review_of(&model()))?.contains(r#""allowed":true"#));
    Ok(connection)
}

fn review_of(object: &Object) -> String {
    let review = json!({"request": {"uid": "1", "operation": "CREATE", "object": object}}).to_string();
    post(review.len(), &review)
}

fn post(length: usize, body: &str) -> String {
    format!("POST {PATH} HTTP/1.1\r\nContent-Length: {length}\r\n\r\n{body}")
}

/// The head and the body of the answer.
fn exchange(connection: &mut Connection, request: &str) -> Result<String> {
    connection.write_all(request.as_bytes())?;
    let (mut reader, mut answer) = (BufReader::new(connection), String::new());
    while !answer.ends_with("\r\n\r\n") && reader.read_line(&mut answer)? > 0 {}
    let length = answer.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut answer)?;
    Ok(answer)
}

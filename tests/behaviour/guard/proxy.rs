//! `dsc-operator guard`, before a server that echoes what it gets.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    thread,
};

use crate::support::*;

const BINDING: Id = Kind::new("rbac.authorization.k8s.io/v1", "RoleBinding").at("default", "team");

struct Guard {
    process: Process,
    port: u16,
}

impl Guard {
    fn start(cluster: &Cluster, api_server: &str) -> Result<Self> {
        let (server, port) = loop {
            let port = free_port()?;
            let server = if port > 21_024 { port - 20_000 } else { continue };
            if let Ok(server) = TcpListener::bind(("127.0.0.1", server)) {
                break (server, port);
            }
        };
        let mut command = Command::new(BINARY);
        command.args(["guard", "--group=serving.kserve.io", "--resource=inferenceservices", "--namespace=default"]);
        command.args(["--name=iris", "--address=127.0.0.1", "--log-mode=devel", "--api-server", api_server]);
        command
            .arg(format!("--ports={}", server.local_addr()?.port()))
            .arg("--api-server-ca")
            .arg(cluster.dir().join("ca.crt"));
        thread::spawn(move || {
            server.incoming().flatten().for_each(|connection| drop(thread::spawn(|| echo(connection))))
        });
        // The operator's image need not have the system's CA certificates.
        command.env("SSL_CERT_FILE", "/dev/null").env("SSL_CERT_DIR", "/dev/null");
        let mut process = cluster.spawn("guard", &mut command)?;
        process.until_up(|| Ok(TcpStream::connect(("127.0.0.1", port)).is_ok()))?;
        Ok(Self { process, port })
    }

    fn send(&self, line: &str, headers: &str) -> Result<BufReader<TcpStream>> {
        let mut connection = TcpStream::connect(("127.0.0.1", self.port))?;
        write!(connection, "{line} HTTP/1.1\r\nHost: iris\r\n{headers}\r\n")?;
        Ok(BufReader::new(connection))
    }

    fn status(&self, line: &str, headers: &str) -> Result<u16> {
        Ok(head(&mut self.send(line, headers)?)[9..12].parse()?)
    }

    fn status_for(&self, token: &str) -> Result<u16> {
        self.status("POST /predict", &bearer(token))
    }
}

fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}\r\n")
}

fn head(connection: &mut impl BufRead) -> String {
    connection.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).map(|line| line + "\n").collect()
}

/// Answers with the request's head, and then with each byte that follows it, until the client hangs up.
fn echo(mut connection: TcpStream) -> Result<()> {
    let mut request = BufReader::new(connection.try_clone()?);
    let head = head(&mut request);
    let status =
        if head.contains("upgrade") { "101 Switching\r\nUpgrade: echo\r\nConnection: upgrade" } else { "200 OK" };
    write!(connection, "HTTP/1.1 {status}\r\n\r\n{head}")?;
    Ok(std::io::copy(&mut request, &mut connection).map(drop)?)
}

fn read_until(connection: &mut impl Read, words: &str) -> Result<String> {
    let mut read = String::new();
    while !read.contains(words) {
        let mut byte = [0];
        connection.read_exact(&mut byte)?;
        read.push(byte[0].into());
    }
    Ok(read)
}

/// The tokens of an account that may get the model, and of one that may get only another.
fn callers(cluster: &Cluster) -> Result<[String; 2]> {
    for (name, model) in [("team", "iris"), ("rival", "other")] {
        let rule = json!({"apiGroups": ["serving.kserve.io"], "resources": ["inferenceservices"], "resourceNames": [model], "verbs": ["get"]});
        cluster.create(&SERVICE_ACCOUNT.at("default", name).empty())?;
        cluster
            .create(&Kind::new(BINDING.kind.api_version, "Role").at("default", name).with(json!({"rules": [rule]})))?;
        let subjects = json!([{"kind": "ServiceAccount", "name": name}]);
        cluster.create(
            &BINDING
                .kind
                .at("default", name)
                .with(json!({"roleRef": {"kind": "Role", "name": name}, "subjects": subjects})),
        )?;
    }
    Ok([cluster.token_for("default", "team")?, cluster.token_for("default", "rival")?])
}

fn api_server(cluster: &Cluster) -> Result<String> {
    let kubeconfig = Object(serde_json::from_slice(&std::fs::read(cluster.kubeconfig())?)?);
    Ok(kubeconfig.text("/clusters/0/cluster/server").into())
}

#[test]
fn only_who_may_get_the_model_gets_through_and_nobody_new_while_the_api_server_is_down() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let [team, rival] = callers(&cluster)?;
    let guard = Guard::start(&cluster, &api_server(&cluster)?)?;
    cluster.until("the team's right", || Ok(guard.status_for(&team)? == 200))?;
    assert_eq!([guard.status_for("")?, guard.status_for("false")?, guard.status_for(&rival)?], [401, 401, 403]);

    for (line, headers, status) in [
        ("GET /metrics", "", 200),
        ("GET /metrics", "X-Forwarded-For: 192.0.2.1\r\n", 401),
        ("GET /metrics", "Upgrade: h2c\r\nConnection: upgrade\r\n", 401),
        ("GET /metrics", "Content-Length: 1\r\n", 401),
        ("POST /metrics", "", 401),
        ("GET /metrics/../predict", "", 401),
    ] {
        assert_eq!(guard.status(line, headers)?, status, "{line} {headers}");
    }

    // Neither body has ended when its first bytes arrive.
    let mut stream = guard.send("POST /generate?a=1", &(bearer(&team) + "Content-Length: 1000\r\n"))?;
    stream.get_mut().write_all(b"first bytes")?;
    let echoed = read_until(&mut stream, "first bytes")?;
    assert!([&*team, "POST /generate?a=1 ", "host: iris"].iter().all(|part| echoed.contains(part)), "{echoed}");
    let mut socket = guard.send("GET /chat", &(bearer(&team) + "Upgrade: echo\r\nConnection: upgrade\r\n"))?;
    assert!(head(&mut socket).starts_with("HTTP/1.1 101"));
    socket.get_mut().write_all(b"a frame")?;
    read_until(&mut socket, "a frame")?;

    let unseen = cluster.token_for("default", "team")?;
    cluster.stop_api_server();
    assert_eq!(guard.status_for(&unseen)?, 503);
    let log = guard.process.log();
    assert!(
        log.contains("cannot ask the API server") && ![team, rival, unseen].iter().any(|token| log.contains(token)),
        "{log}"
    );
    Ok(())
}

#[test]
fn a_flood_of_false_tokens_is_not_passed_on_and_a_revoked_right_ends() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let [team, _] = callers(&cluster)?;
    let guard = Guard::start(&cluster, &api_server(&cluster)?)?;
    cluster.until("the team's right", || Ok(guard.status_for(&team)? == 200))?;
    let mut tokens = (0..).map(|number| format!("eyJ{number}"));
    // A token that is answered with 429 was not sent to the API server.
    let is_throttled = |status| (assert!(matches!(status, 401 | 429), "{status}"), status == 429).1;
    cluster.until("a false token to be throttled", || {
        Ok(tokens
            .by_ref()
            .take(100)
            .map(|token| guard.status_for(&token))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .any(is_throttled))
    })?;
    assert_eq!(guard.status_for(&team)?, 200);

    cluster.delete(BINDING)?;
    cluster.until("the right to end", || Ok(guard.status_for(&team)? == 403))
}

//! The commands and the operator reach a cluster through a proxy, as kubectl does.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use axum_server::{
    accept::Accept,
    tls_rustls::{RustlsAcceptor, RustlsConfig},
};
use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    runtime::Runtime,
};

use crate::support::*;

/// No name server knows it, so only a proxy leads there.
const HOST: &str = "cluster.invalid";

/// Speaks HTTP's CONNECT, also under TLS, and SOCKS 5. Whatever is asked for, it connects to the API server.
struct Hop {
    address: SocketAddr,
    /// What each client asked for.
    requests: Arc<Mutex<Vec<String>>>,
    _runtime: Runtime,
}

impl Hop {
    fn start(sandbox: &Sandbox) -> Result<Self> {
        let server = kubeconfig_of(sandbox)?.text("/clusters/0/cluster/server").replace("https://", "").parse()?;
        let (runtime, requests) = (Runtime::new()?, Arc::<Mutex<Vec<String>>>::default());
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        let [certificate, key] = ["server.crt", "server.key"].map(|file| sandbox.dir().join(file));
        let tls = RustlsAcceptor::new(runtime.block_on(RustlsConfig::from_pem_file(certificate, key))?);
        let (address, log) = (listener.local_addr()?, requests.clone());
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (tls, log) = (tls.clone(), log.clone());
                tokio::spawn(async move {
                    let mut first = [0];
                    client.peek(&mut first).await?;
                    match first {
                        [0x16] => tunnel(tls.accept(client, ()).await?.0, server, &log).await,
                        _ => tunnel(client, server, &log).await,
                    }
                });
            }
        });
        Ok(Self { address, requests, _runtime: runtime })
    }

    fn take_requests(&self) -> String {
        std::mem::take(&mut *self.requests.lock()).concat()
    }
}

async fn tunnel(client: impl AsyncRead + AsyncWrite + Unpin, to: SocketAddr, log: &Mutex<Vec<String>>) -> Result<()> {
    let (mut client, mut request) = (BufReader::new(client), String::new());
    let reply: &[u8] = if client.fill_buf().await?.starts_with(&[5]) {
        client.read_exact(&mut [0; 3]).await?;
        client.write_all(&[5, 0]).await?;
        client.read_exact(&mut [0; 4]).await?;
        let length = client.read_u8().await?;
        (&mut client).take(length.into()).read_to_string(&mut request).await?;
        request = format!("SOCKS {request}:{}", client.read_u16().await?);
        &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    } else {
        while !request.ends_with("\r\n\r\n") && client.read_line(&mut request).await? > 0 {}
        b"HTTP/1.1 200 OK\r\n\r\n"
    };
    log.lock().push(request);
    client.write_all(reply).await?;
    tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(to).await?).await?;
    Ok(())
}

fn kubeconfig_of(sandbox: &Sandbox) -> Result<Object> {
    Ok(Object(serde_json::from_slice(&fs::read(sandbox.kubeconfig())?)?))
}

/// A kubeconfig whose server is [`HOST`].
fn remote(sandbox: &Sandbox, proxy_url: &str) -> Result<PathBuf> {
    let (mut config, path) = (kubeconfig_of(sandbox)?, sandbox.dir().join("remote.kubeconfig"));
    let cluster = json!({"server": format!("https://{HOST}"), "tls-server-name": "localhost", "proxy-url": proxy_url});
    json_patch::merge(&mut config["clusters"][0]["cluster"], &cluster);
    fs::write(&path, config.0.to_string())?;
    Ok(path)
}

fn command(kubeconfig: &Path, args: &[&str], variables: &[(&str, &str)]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(args).env_clear().env("KUBECONFIG", kubeconfig).envs(variables.iter().copied());
    command
}

#[test]
fn the_kubeconfig_names_the_proxy_or_else_the_environment_does() -> Result<()> {
    let cluster = Cluster::kubernetes()?;
    let hop = Hop::start(&cluster)?;
    let (plain, connect) = (hop.address.to_string(), format!("CONNECT {HOST}:443"));
    let launch = cluster.operator().env("KUBECONFIG", remote(&cluster, "")?).env("HTTPS_PROXY", &plain);
    let mut operator = launch.env("NO_PROXY", ",.svc,10.0.0.0/8,").start()?;
    cluster.deploy(&raw_platform())?;
    operator.kill();
    assert!(hop.take_requests().contains(&connect));

    let asked = |kubeconfig: &Path, args: &[&str], variables: &[(&str, &str)]| {
        let output = command(kubeconfig, args, variables).output()?;
        anyhow::ensure!(output.status.success(), "{args:?} with {variables:?}: {output:?}");
        Ok(hop.take_requests())
    };
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/config/samples/raw.yaml");
    for args in [&["status"][..], &["health"], &["plan", "-f", sample]] {
        let requests = asked(&remote(&cluster, "")?, args, &[("https_proxy", &format!("http://me:pass@{plain}"))])?;
        assert!(requests.contains(&connect) && requests.contains("Basic bWU6cGFzcw=="), "{requests}");
    }
    for (scheme, wanted) in [("http", &connect), ("https", &connect), ("socks5", &format!("SOCKS {HOST}:443"))] {
        let overruled = [("HTTPS_PROXY", "ftp://unused"), ("NO_PROXY", "*")];
        let requests = asked(&remote(&cluster, &format!("{scheme}://{plain}"))?, &["health"], &overruled)?;
        assert!(requests.contains(wanted), "{scheme}: {requests}");
    }
    let to_loopback = asked(cluster.kubeconfig(), &["health"], &[("HTTPS_PROXY", &plain)])?;
    assert!(!to_loopback.contains("127.0.0.1"), "{to_loopback}");

    drop(hop);
    let mut cut_off = command(&remote(&cluster, &format!("me:pass@{plain}"))?, &["status"], &[]);
    assert_fails_with_one_line(&mut cut_off, &format!("through the proxy {plain}"))?;
    let mut misspelt = command(&remote(&cluster, "")?, &["status"], &[("HTTPS_PROXY", "htp://hop")]);
    assert_fails_with_one_line(&mut misspelt, "HTTPS_PROXY: a proxy's scheme is")
}

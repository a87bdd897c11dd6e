//! The guard: a proxy in a model's pod that lets a request through only with the token of someone who may `get` the model.

mod access;
mod proxy;

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use tokio::{
    net::{TcpListener, TcpStream},
    signal::unix::{SignalKind, signal},
    sync::watch,
};

pub use self::access::Access;
use self::proxy::Proxy;

const PORT_OFFSET: u16 = 20_000;
/// Nothing tells one container that another has closed a port, so the guard tries it.
const SERVER_POLL_PERIOD: Duration = Duration::from_millis(100);

/// The guard's port for one of the model server's. It follows from that port alone, so that a Service or an
/// InferencePool can be pointed at the guard without a look at the pod.
pub fn port_for(server: u16) -> u16 {
    server.checked_add(PORT_OFFSET).unwrap_or(server.wrapping_sub(PORT_OFFSET))
}

/// Guards each of the server's `ports`, until the pod is told to stop and the server has done so.
pub async fn serve(access: Access, ports: &[u16], metrics_path: &str, address: Option<Ipv4Addr>) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let access = Arc::new(access);
    let (stop, stopping) = watch::channel(false);
    for &server in ports {
        let port = port_for(server);
        let everywhere = [SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)), (Ipv4Addr::UNSPECIFIED, port).into()];
        let addresses = address.map_or(everywhere.to_vec(), |address| vec![(address, port).into()]);
        let listener = TcpListener::bind(&*addresses).await.with_context(|| format!("cannot listen on port {port}"))?;
        tokio::spawn(Proxy::new(access.clone(), server, metrics_path).serve(listener, stopping.clone()));
    }
    drop(stopping);

    terminate.recv().await;
    // All containers of a pod get the signal at once, but the server may go on taking requests, as it does while Knative
    // drains the pod.
    for &server in ports {
        while TcpStream::connect((Ipv4Addr::LOCALHOST, server)).await.is_ok() {
            tokio::time::sleep(SERVER_POLL_PERIOD).await;
        }
    }
    stop.send_replace(true);
    stop.closed().await;
    Ok(())
}

//! The same seeded admission reviews of workloads, sent to this operator and to upstream's.

mod faults;
mod generate;
mod world;

use std::{
    collections::BTreeMap,
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use kube::Config;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::{Value, json};

pub use self::faults::UpstreamFault;
use self::generate::Case;
use crate::{Api, Authority, OPERATOR_NAMESPACE, Object, Sandbox, Upstream, free_port, kinds::LEASE};

const WARM_UP: usize = 100;

#[derive(Default)]
pub struct Comparison {
    pub agreed: usize,
    /// The differences that a listed fault of upstream's accounts for.
    pub listed: BTreeMap<UpstreamFault, usize>,
    /// Each other difference, in full.
    pub unlisted: Vec<String>,
    /// How many of the reviews this operator denied, and how many it patched.
    pub denied: usize,
    pub patched: usize,
    /// Each review's path, with our time and upstream's.
    pub times: Vec<(&'static str, [Duration; 2])>,
}

/// Starts both operators on a cluster of their own. Upstream's server listens on every interface, so this refuses to
/// run with more than loopback. Upstream sends 20 requests a second at most: to time it fairly, give a `pause`.
pub fn compare(operator: &Path, upstream: &Upstream, seed: u64, count: usize, pause: Duration) -> Result<Comparison> {
    crate::isolation::require()?;
    let sandbox = Sandbox::start()?;
    sandbox.become_openshift()?;
    upstream.install(&sandbox)?;
    let (authority, address) = (Authority::new("webhooks")?, SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()?)));
    let (identity, folder) = (authority.issue(&["localhost"])?, sandbox.dir().join("serving-certs"));
    fs::create_dir(&folder)?;
    fs::write(folder.join("tls.crt"), identity.certificate)?;
    fs::write(folder.join("tls.key"), identity.key)?;

    // Ours stands by behind a lease that nobody gives up, and upstream has no DSCInitialization. So both only answer.
    let lease = LEASE.at(OPERATOR_NAMESPACE, "07ed84f7.opendatahub.io");
    sandbox.apply(&lease.with_spec(json!({"holderIdentity": "another", "leaseDurationSeconds": 86_400})))?;
    let launch = sandbox.operator(operator).install_crds()?.arg("--leader-elect");
    world::create(&sandbox)?;
    let launch = launch.arg(format!("--webhook-bind-address={address}"));
    let _ours = launch.arg(format!("--webhook-cert-dir={}", folder.display())).start()?;
    let _theirs = upstream.start_serving(&sandbox, &folder)?;

    let servers = [server(address.port(), &authority)?, server(Upstream::WEBHOOK_PORT, &authority)?];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut comparison = Comparison::default();
    for turn in 0..WARM_UP + count {
        let case = generate::case(&mut random);
        if turn < WARM_UP {
            sandbox.until("both to answer", || ask_both(&servers, &case, turn).map(|_| true))?;
        } else {
            comparison.record(&case, ask_both(&servers, &case, turn)?);
        }
        thread::sleep(pause);
    }
    Ok(comparison)
}

/// The object as it would be stored, or why it is denied.
type Outcome = std::result::Result<Value, String>;

impl Comparison {
    fn record(&mut self, case: &Case, [(ours, our_time), (theirs, their_time)]: [(Outcome, Duration); 2]) {
        self.times.push((case.path, [our_time, their_time]));
        self.denied += usize::from(ours.is_err());
        self.patched += usize::from(ours.as_ref().is_ok_and(|stored| *stored != case.object));
        if ours.as_ref().ok() == theirs.as_ref().ok() {
            self.agreed += 1;
        } else if let Some(fault) = UpstreamFault::behind(case, &ours, &theirs) {
            *self.listed.entry(fault).or_default() += 1;
        } else {
            self.unlisted.push(format!(
                "{} {}\n  ours: {}\ntheirs: {}",
                case.path,
                case.review(),
                json!(ours),
                json!(theirs)
            ));
        }
    }
}

fn server(port: u16, authority: &Authority) -> Result<Api> {
    let mut config = Config::new(format!("https://127.0.0.1:{port}").parse()?);
    config.root_cert = Some(vec![CertificateDer::from_pem_slice(authority.pem().as_bytes())?.to_vec()]);
    config.tls_server_name = Some("localhost".into());
    Api::with(config)
}

/// Each goes first in turn, so that neither gains from the other's warming of the API server.
fn ask_both([ours, theirs]: &[Api; 2], case: &Case, turn: usize) -> Result<[(Outcome, Duration); 2]> {
    if turn.is_multiple_of(2) {
        return Ok([ask(ours, case)?, ask(theirs, case)?]);
    }
    let first = ask(theirs, case)?;
    Ok([ask(ours, case)?, first])
}

fn ask(server: &Api, case: &Case) -> Result<(Outcome, Duration)> {
    let (review, start) = (case.review(), Instant::now());
    let answer = server.post(case.path, &review)?;
    let (time, response) = (start.elapsed(), Object(answer["response"].clone()));
    if !response["allowed"].as_bool().context("the answer has no verdict")? {
        return Ok((Err(response.text("/status/message").into()), time));
    }
    let mut stored = case.object.clone();
    if !response["patch"].is_null() {
        let patch = response["patch"].as_str().context("the patch is not in base64")?;
        json_patch::patch(&mut stored, &serde_json::from_slice::<json_patch::Patch>(&BASE64_STANDARD.decode(patch)?)?)?;
    }
    drop_nulls(&mut stored);
    Ok((Ok(stored), time))
}

/// As the API server does with a custom resource.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

//! A client's settings from a kubeconfig.
//!
//! kube's own loader is not used, as it also reads the proxy variables, and not as kubectl does: it fails on a stray
//! comma in `NO_PROXY`, and lets that variable override `proxy-url`.

use anyhow::{Context, Result, ensure};
use kube::{
    Config,
    config::{ExecAuthCluster, Kubeconfig},
};
use rustls::pki_types::{CertificateDer, pem::PemObject};

use super::{error::one_line, proxy};

/// The settings for one context. They have a proxy only if the kubeconfig itself names one.
pub fn load(file: Kubeconfig, context: Option<&str>) -> Result<Config> {
    let name = context.or(file.current_context.as_deref()).context("the kubeconfig has no current context")?;
    let context = file.contexts.into_iter().find(|it| it.name == name).and_then(|it| it.context);
    let context = context.with_context(|| format!("the kubeconfig has no context {name:?}"))?;
    let cluster = file.clusters.into_iter().find(|it| it.name == context.cluster).and_then(|it| it.cluster);
    let cluster = cluster.with_context(|| format!("the kubeconfig has no cluster {:?}", context.cluster))?;
    let user = file.auth_infos.into_iter().find(|it| Some(&it.name) == context.user.as_ref());

    let server = cluster.server.as_deref().context("the kubeconfig's cluster has no server")?;
    let mut config = Config::new(server.parse().with_context(|| format!("the server {server:?} is not a URL"))?);
    // This conversion loads the CA certificate, whether the kubeconfig holds it or names its file.
    let details = ExecAuthCluster::try_from(&cluster).map_err(one_line)?;
    config.root_cert = details.certificate_authority_data.as_deref().map(certificates).transpose()?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.disable_compression = cluster.disable_compression.unwrap_or_default();
    config.tls_server_name = cluster.tls_server_name;
    config.default_namespace = context.namespace.unwrap_or(config.default_namespace);
    config.auth_info = user.and_then(|it| it.auth_info).unwrap_or_default();
    if let Some(plugin) = config.auth_info.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
        plugin.cluster = Some(details);
    }
    let proxy_url = cluster.proxy_url.filter(|url| !url.is_empty());
    config.proxy_url = proxy_url.map(|url| proxy::parse(&url).context("proxy-url")).transpose()?;
    Ok(config)
}

fn certificates(pem: &[u8]) -> Result<Vec<Vec<u8>>> {
    let all: Option<Vec<_>> = CertificateDer::pem_slice_iter(pem).map(|der| Some(der.ok()?.to_vec())).collect();
    let all = all.unwrap_or_default();
    ensure!(!all.is_empty(), "the kubeconfig's certificate authority is not a certificate in PEM");
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_chooses_the_cluster_the_user_and_the_namespace() {
        let file = Kubeconfig::from_yaml(
            "
current-context: one
contexts:
- {name: one, context: {cluster: plain}}
- {name: two, context: {cluster: full, user: plugin, namespace: ml}}
clusters:
- {name: plain, cluster: {server: 'https://one.invalid', proxy-url: ''}}
- name: full
  cluster: {server: 'https://two.invalid', insecure-skip-tls-verify: true, tls-server-name: inner, proxy-url: 'socks5://hop'}
users:
- {name: plugin, user: {exec: {apiVersion: v1, command: login, provideClusterInfo: true}}}
",
        )
        .unwrap();
        let one = load(file.clone(), None).unwrap();
        assert_eq!((one.cluster_url.host(), &*one.default_namespace), (Some("one.invalid"), "default"));
        assert!(one.proxy_url.is_none() && one.auth_info.exec.is_none() && !one.accept_invalid_certs);

        let two = load(file.clone(), Some("two")).unwrap();
        assert_eq!((&*two.default_namespace, two.tls_server_name.as_deref()), ("ml", Some("inner")));
        assert!(two.accept_invalid_certs && two.proxy_url.unwrap() == "socks5://hop:1080/");
        assert_eq!(two.auth_info.exec.unwrap().cluster.unwrap().server.unwrap(), "https://two.invalid");
        assert_eq!(load(file, Some("three")).unwrap_err().to_string(), r#"the kubeconfig has no context "three""#);
    }
}

//! Which proxy leads to the API server, by the rules of kubectl. kube makes the connection.

use std::net::IpAddr;

use anyhow::{Context, Result, bail};
use http::{Uri, uri::Authority};
use ipnet::IpNet;

/// The proxy that the environment gives for `server`. `variable` looks up one of its variables.
pub fn from_environment(server: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Uri>> {
    let read = |name: &str| [name, &name.to_lowercase()].into_iter().filter_map(&variable).find(|it| !it.is_empty());
    let (name, usual_port) =
        if server.scheme_str() == Some("http") { ("HTTP_PROXY", 80) } else { ("HTTPS_PROXY", 443) };
    let host = server.host().unwrap_or_default().to_lowercase();
    let port = server.port_u16().unwrap_or(usual_port);
    let is_loopback = host == "localhost" || address(&host).is_some_and(|address| address.is_loopback());
    let exceptions = read("NO_PROXY").unwrap_or_default().to_lowercase();
    let is_direct = is_loopback || exceptions.split(',').any(|entry| covers(entry.trim(), &host, port));
    read(name).filter(|_| !is_direct).map(|url| parse(&url).context(name)).transpose()
}

/// No error quotes the URL, as it may hold a password.
pub fn parse(url: &str) -> Result<Uri> {
    let url = if url.contains("://") { url.parse() } else { format!("http://{url}").parse::<Uri>() };
    let url = url.ok().filter(|url| url.host().is_some_and(|host| !host.is_empty())).context("not a URL")?;
    match (url.scheme_str(), url.authority()) {
        (Some("socks5" | "socks5h"), Some(authority)) if authority.port().is_none() => {
            format!("socks5://{authority}:1080").parse().context("not a URL")
        }
        (Some("http" | "https" | "socks5" | "socks5h"), _) => Ok(url),
        _ => bail!("a proxy's scheme is http, https or socks5"),
    }
}

/// The proxy's host and port for messages, without its user and password.
pub fn shown(proxy: &Uri) -> &str {
    proxy.authority().and_then(|authority| authority.as_str().rsplit('@').next()).unwrap_or_default()
}

/// Whether one entry of `NO_PROXY` names the server. One that makes no sense names nothing.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if let Ok(network) = entry.parse::<IpNet>() {
        return address(host).is_some_and(|address| network.contains(&address));
    }
    let with_port = entry.parse::<Authority>().ok().filter(|it| it.port_u16() == Some(port));
    let name = with_port.as_ref().map_or(entry, Authority::host);
    match (address(host), name.strip_prefix("*.").or(name.strip_prefix('.'))) {
        _ if entry == "*" => true,
        (Some(server), _) => address(name) == Some(server),
        (None, Some(domain)) => host.ends_with(&format!(".{domain}")),
        (None, None) => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
    }
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok().map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(server: &str, variables: &[(&str, &str)]) -> Option<String> {
        let variable = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, it)| it.to_string());
        from_environment(&server.parse().unwrap(), variable).unwrap().map(|proxy| proxy.to_string())
    }

    #[test]
    fn the_scheme_chooses_the_variable_and_upper_case_wins() {
        let all = [("HTTPS_PROXY", "a:1"), ("https_proxy", "b:2"), ("HTTP_PROXY", ""), ("http_proxy", "https://c")];
        assert_eq!(chosen("https://api", &all).unwrap(), "http://a:1/");
        assert_eq!(chosen("https://api", &all[1..]).unwrap(), "http://b:2/");
        assert_eq!(chosen("https://api", &all[2..]), None);
        assert_eq!(chosen("http://api", &all).unwrap(), "https://c/");
    }

    #[test]
    fn loopback_and_what_no_proxy_names_are_reached_directly() {
        for (server, exceptions, is_direct) in [
            ("localhost:6443", "", true),
            ("127.8.0.1", "", true),
            ("[::1]:6443", "", true),
            ("api.example.org", "", false),
            ("api.example.org", "other, *", true),
            ("API.example.org", ",<local>,10.0.0.0/33, Example.org ,", true),
            ("example.org", "example.org", true),
            ("badexample.org", "example.org", false),
            ("api.example.org", ".example.org", true),
            ("api.example.org", "*.example.org", true),
            ("example.org", ".example.org,*.example.org", false),
            ("api.example.org", "example.org:443", true),
            ("api.example.org:6443", "example.org:443", false),
            ("api.example.org:6443", "*.example.org:6443", true),
            ("10.96.0.1", "10.96.0.0/12", true),
            ("10.96.0.1", "10.0.0.0/12,0.1,.0.1", false),
            ("10.96.0.1", "10.96.0.1", true),
            ("10.96.0.1:6443", "10.96.0.1:6443", true),
            ("10.96.0.1:6443", "10.96.0.1:443", false),
            ("[fd00::1]", "fd00::/8", true),
            ("[fd00::1]", "fd00:0::1", true),
            ("[fd00::1]:6443", "[fd00::1]:6443", true),
        ] {
            let proxy = chosen(&format!("https://{server}"), &[("HTTPS_PROXY", "hop"), ("no_proxy", exceptions)]);
            assert_eq!(proxy.is_none(), is_direct, "{server} with {exceptions}");
        }
    }

    #[test]
    fn no_password_is_shown() {
        assert_eq!(shown(&parse("me:secret@hop:3128").unwrap()), "hop:3128");
        for url in ["ftp://me:secret@hop", "http://me:secret@h op", "http://"] {
            assert!(!format!("{:#}", parse(url).unwrap_err()).contains("secret"), "{url}");
        }
    }
}

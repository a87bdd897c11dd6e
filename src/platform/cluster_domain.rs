//! The DNS domain of the cluster's Services. Plans are written for the usual one, and then given the real one.

use std::{env, fs, sync::LazyLock};

use dsc_operator_api::dsci::DSCInitializationSpec;
use dsc_operator_engine::prelude::*;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::Value;

pub const USUAL: &str = "cluster.local";

/// The kubelet writes it into each pod's search list. Outside a pod, that list is of some other network.
static FOUND: LazyLock<Option<String>> = LazyLock::new(|| {
    env::var_os("KUBERNETES_SERVICE_HOST")?;
    in_search_list(&fs::read_to_string("/etc/resolv.conf").ok()?).map(Into::into)
});

pub fn of(dsci: &DSCInitializationSpec) -> String {
    let given = dsci.cluster_domain.as_deref().filter(|domain| !domain.is_empty());
    given.or(FOUND.as_deref()).unwrap_or(USUAL).trim_end_matches('.').into()
}

fn in_search_list(settings: &str) -> Option<&str> {
    let lists = settings.lines().filter_map(|line| line.strip_prefix("search"));
    lists.flat_map(str::split_whitespace).find_map(|entry| entry.strip_prefix("svc."))
}

/// Changes each address of a Service in the objects, also inside a ConfigMap's text.
pub fn apply(objects: &mut [Desired], domain: &str) {
    if domain != USUAL {
        let addressing = objects.iter_mut().filter(|desired| !desired.object.is::<CustomResourceDefinition>());
        addressing.for_each(|desired| replace(&mut desired.object.data, domain));
    }
}

fn replace(value: &mut Value, domain: &str) {
    match value {
        Value::String(text) => *text = text.replace(&format!(".svc.{USUAL}"), &format!(".svc.{domain}")),
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, domain)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace(field, domain)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_domain_is_that_of_the_services_in_the_search_list() {
        let settings = "nameserver 10.96.0.10\nsearch a.svc.k8s.example.org\tsvc.k8s.example.org k8s.example.org\n";
        assert_eq!(in_search_list(settings), Some("k8s.example.org"));
        assert_eq!(in_search_list("search example.org\n"), None);
    }
}

//! A Notebook's connections, whose keys become variables of its first container.

use anyhow::{Result, bail, ensure};
use dsc_operator_engine::Client;
use futures::future::join_all;
use k8s_openapi::Resource;
use kube::api::ApiResource;
use serde_json::json;

use super::{
    CONNECTIONS,
    parts::{Part, rewire},
    secrets,
};
use crate::{
    admission::{Answer, Calls, Effect, Hook, Request, Rule, Verdict},
    workloads::{
        cel,
        workload::{Notebook, Workload},
    },
};

const PATH: &str = "/platform-connection-notebook";
/// Each connection costs two requests to the API server: one for the Secret, and one for the permission to read it.
const MAX_CONNECTIONS: usize = 100;

pub fn rule() -> Rule {
    let [new, old] = cel::annotation(CONNECTIONS);
    let reads_all = "authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()";
    let condition = format!("{new} != {old} || {new} != '' && {} && !{reads_all}", cel::SPEC_CHANGES);
    Rule {
        name: "connection-notebook".into(),
        path: PATH.into(),
        resources: vec![ApiResource::erase::<Notebook>(&())],
        effect: Effect::Mutates,
        calls: Calls::OnlyIf { condition, namespaces: None },
    }
}

pub struct NotebookConnections;

impl Hook for NotebookConnections {
    fn path(&self) -> String {
        PATH.into()
    }

    fn review(&self, request: &Request) -> Result<Answer> {
        Workload::review(request, &[Notebook::KIND], |notebook| {
            Answer::later(|client| async move { reconnect(&client.metadata_only(), &notebook).await })
        })
    }
}

async fn reconnect(client: &Client, notebook: &Workload) -> Verdict {
    let Change { added, mut kept, removed } = Change::of(notebook)?;
    // Whoever changes the spec can make the Notebook print its variables, so they must be allowed to read the Secrets
    // that it keeps too. Other updates need no such check.
    if notebook.object["spec"] == notebook.old["spec"] {
        kept.clear();
    }
    let may_keep = async |name: &str| match tokio::join!(
        secrets::find(client, notebook, name),
        secrets::require_permission(client, notebook, name)
    ) {
        (Ok(None), _) => Ok(()),
        (_, permitted) => permitted,
    };
    let may_add = async |name: &str| secrets::granted(client, notebook, name).await.map(drop);
    // Every check is awaited even if one fails, as dropping a request would close its HTTP connection.
    let (of_added, of_kept) = tokio::join!(
        join_all(Vec::from_iter(added.iter().copied().map(may_add))),
        join_all(Vec::from_iter(kept.into_iter().map(may_keep))),
    );
    of_added.into_iter().chain(of_kept).collect::<Result<()>>()?;
    let parts = |names: &[&str]| {
        Vec::from_iter(names.iter().map(|name| Part::item(name, &["envFrom"], json!({"secretRef": {"name": name}}))))
    };
    rewire(notebook, "/spec/template/spec/containers/0", &parts(&removed), &parts(&added))
}

/// The names of Secrets in the Notebook's namespace.
#[derive(Debug, PartialEq)]
struct Change<'a> {
    added: Vec<&'a str>,
    kept: Vec<&'a str>,
    removed: Vec<&'a str>,
}

impl<'a> Change<'a> {
    /// Only new entries of the annotation are validated, so that a Notebook that already has a malformed one can still
    /// be edited.
    fn of(notebook: &'a Workload) -> Result<Self> {
        let name_in = |entry: &'a str| {
            let (namespace, name) = entry.split_once('/').filter(|(_, name)| !name.contains('/'))?;
            Some(name.trim()).filter(|name| namespace.trim() == notebook.namespace && !name.is_empty())
        };
        let entries = |list: &'a str| list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let [new, old] = notebook.annotation(CONNECTIONS);
        let within_limit = new == old || entries(new).count() <= MAX_CONNECTIONS;
        ensure!(within_limit, "{CONNECTIONS} has more than the limit of {MAX_CONNECTIONS} entries");
        let [new, old] = [new, old].map(|list| Vec::from_iter(entries(list).take(MAX_CONNECTIONS)));
        if let Some(wrong) = new.iter().find(|entry| !old.contains(entry) && name_in(entry).is_none()) {
            let namespace = &notebook.namespace;
            bail!("{CONNECTIONS} has {wrong:.300}, but an entry must be {namespace}/NAME, a Secret of this namespace");
        }
        let [new, old] = [new, old].map(|entries| {
            entries.into_iter().filter_map(name_in).fold(Vec::new(), |mut names, name| {
                names.extend((!names.contains(&name)).then_some(name));
                names
            })
        });
        let (kept, added) = new.iter().partition(|name| old.contains(name));
        Ok(Self { added, kept, removed: old.into_iter().filter(|name| !new.contains(name)).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notebook(new: &str, old: &str) -> Workload {
        let [new, old] = [new, old].map(|list| json!({"metadata": {"annotations": {CONNECTIONS: list}}}));
        Workload::of(Notebook::KIND, new, old)
    }

    #[test]
    fn entries_count_once_however_they_are_spaced() {
        let notebook = notebook(" team/c, team / a ,,team/c,stale", "team/a,team/b,stale,other/d");
        assert_eq!(Change::of(&notebook).unwrap(), Change { added: vec!["c"], kept: vec!["a"], removed: vec!["b"] });
    }

    #[test]
    fn a_new_entry_must_name_a_secret_of_the_namespace() {
        for entry in ["a", "team/", "/a", "team/a/b", "other/a"] {
            let why = Change::of(&notebook(entry, "")).unwrap_err().to_string();
            assert!(why.contains(entry) && why.contains("team/NAME"), "{why}");
        }
        let many = "team/a,".repeat(MAX_CONNECTIONS + 1);
        assert!(Change::of(&notebook(&many, "")).unwrap_err().to_string().contains("limit"));
        assert!(Change::of(&notebook(&many, &many)).is_ok());
    }
}

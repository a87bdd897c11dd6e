//! The operator's requests, as the API server recorded them.

use std::{
    fmt,
    fs::File,
    io::{BufRead, BufReader, Seek, SeekFrom},
    path::Path,
};

use anyhow::Result;
use serde_json::{Value, json};

use crate::{OPERATOR_NAMESPACE, Object, kserve};

pub const USER: &str = "operator";

/// Records the user `operator`, the service accounts of the operator's namespace, and KServe's.
pub fn policy() -> Value {
    json!({
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived", "ResponseStarted"],
        "rules": [
            {"level": "Metadata", "users": [USER, kserve::USER]},
            {"level": "Metadata", "userGroups": [format!("system:serviceaccounts:{OPERATOR_NAMESPACE}")]},
        ],
    })
}

/// A finished request. A watch appears when it ends.
#[derive(Clone, Debug)]
pub struct Request {
    pub user: String,
    pub verb: String,
    pub uri: String,
    pub resource: String,
    pub subresource: String,
    pub namespace: String,
    pub name: String,
    pub code: u64,
}

impl Request {
    /// Whether it tried to change the platform. Leases, Events and access reviews do not count.
    pub fn is_write(&self) -> bool {
        let chatter = matches!(&*self.resource, "leases" | "events") || self.resource.ends_with("reviews");
        !chatter && !matches!(&*self.verb, "get" | "list" | "watch") && !self.uri.contains("dryRun=")
    }

    /// Whether an idle operator may send it: a watch, or a request for its lease.
    pub fn is_upkeep(&self) -> bool {
        self.verb == "watch" || self.resource == "leases"
    }

    /// Whether it is a list that only follows the end of a watch, which the API server may end at any time. Each
    /// watch that has ended in `all` excuses one more list of the same objects.
    pub fn is_relist(&self, all: &[Request]) -> bool {
        let count = |verb| all.iter().filter(|it| it.verb == verb && it.selection() == self.selection()).count();
        self.verb == "list" && (2..=1 + count("watch")).contains(&count("list"))
    }

    /// The path and the selectors.
    fn selection(&self) -> Vec<&str> {
        self.uri.split(['?', '&']).filter(|part| part.starts_with('/') || part.contains("Selector=")).collect()
    }

    /// The path of the object that it named or created.
    pub fn object_path(&self) -> String {
        let path = self.uri.split('?').next().unwrap_or_default();
        match (&*self.verb, &*self.subresource) {
            ("create", "") if !path.ends_with(&format!("/{}/{}", self.resource, self.name)) => {
                format!("{path}/{}", self.name)
            }
            (_, "") => path.into(),
            _ => path.rsplit_once('/').map_or(path, |(object, _)| object).into(),
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ({})", self.verb, self.uri, self.code)
    }
}

/// What has been read of the log. Tests look at it often, so each line is parsed once.
#[derive(Default)]
pub struct Log {
    requests: Vec<Request>,
    bytes: u64,
}

impl Log {
    pub fn read(&mut self, dir: &Path) -> Result<&[Request]> {
        let mut file = BufReader::new(File::open(dir.join("audit.log"))?);
        file.seek(SeekFrom::Start(self.bytes))?;
        let mut line = Vec::new();
        // The last line may be half written.
        while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            self.requests.push(parse(&serde_json::from_slice(&line)?));
            self.bytes += u64::try_from(std::mem::take(&mut line).len())?;
        }
        Ok(&self.requests)
    }
}

fn parse(entry: &Object) -> Request {
    Request {
        user: entry.text("/user/username").into(),
        verb: entry.text("/verb").into(),
        uri: entry.text("/requestURI").into(),
        resource: entry.text("/objectRef/resource").into(),
        subresource: entry.text("/objectRef/subresource").into(),
        namespace: entry.text("/objectRef/namespace").into(),
        name: entry.text("/objectRef/name").into(),
        code: entry.at("/responseStatus/code").as_u64().unwrap_or_default(),
    }
}

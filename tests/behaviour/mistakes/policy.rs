//! An admission policy that refuses some of the operator's writes.
//!
//! The API server compiles policies once a second. So there is one, which reads its rules from a ConfigMap.

use std::collections::BTreeMap;

use crate::support::*;

/// No object may be created under this name.
pub const REFUSED: &str = "refused";

const ADMISSION: &str = "admissionregistration.k8s.io/v1";
const RULES: Id = CONFIG_MAP.at("default", "policy");
/// The policy refuses this object, and says which version of the rules it has.
const PROBE: Id = CONFIG_MAP.at("default", "policy-probe");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Create,
    Update,
    Delete,
}

pub struct Policy {
    api: Api,
    rules: BTreeMap<String, String>,
}

impl Policy {
    pub fn install(cluster: &Cluster) -> Result<Self> {
        let account = format!("system:serviceaccount:{OPERATOR_NAMESPACE}:dsc-operator");
        let name = "(has(request.name) ? request.name : '')";
        let applies = format!("request.userInfo.username == '{account}' || {name} == '{}'", PROBE.name);
        let everything = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]});
        let refuses = |reason: &str, when: &str| {
            let expression = format!("!({when})");
            json!({"expression": expression, "messageExpression": "string(variables.words)", "reason": reason})
        };
        let policy = json!({
            "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
            "matchConstraints": {"resourceRules": [everything]},
            "matchConditions": [{"name": "applies", "expression": applies}],
            "variables": [
                {"name": "rule", "expression": "request.operation + '.' + request.resource.resource"},
                {"name": "local", "expression": "variables.rule + '.' + (has(request.namespace) ? request.namespace : '')"},
                {"name": "key", "expression": "variables.local in params.data ? variables.local : variables.rule"},
                {"name": "words", "expression": "variables.key in params.data ? params.data[variables.key] : ''"},
            ],
            "validations": [
                {
                    "expression": format!("{name} != '{}'", PROBE.name),
                    "messageExpression": "'version ' + string(params.metadata.resourceVersion) + '.'",
                },
                {"expression": format!("request.operation != 'CREATE' || {name} != '{REFUSED}'"), "message": "that name is reserved"},
                refuses("Forbidden", "variables.words.startsWith('forbidden')"),
                refuses("Invalid", "variables.words != ''"),
            ],
        });
        let rules = json!({"namespace": RULES.namespace, "name": RULES.name, "parameterNotFoundAction": "Allow"});
        let binding = json!({"policyName": "policy", "validationActions": ["Deny"], "paramRef": rules});
        cluster.apply_all(&[
            Kind::new(ADMISSION, "ValidatingAdmissionPolicy").named("policy").with_spec(policy),
            Kind::new(ADMISSION, "ValidatingAdmissionPolicyBinding").named("policy").with_spec(binding),
        ])?;
        let mut policy = Self { api: Api::clone(cluster), rules: BTreeMap::new() };
        policy.lift().map(|()| policy)
    }

    /// `what` is a resource, as `secrets`, or that in one namespace, as `secrets.default`. Policy engines differ in their
    /// status, so it is 403 when the words begin with "forbidden", and else 422.
    pub fn deny(&mut self, verb: Verb, what: &str, words: &str) -> Result<()> {
        self.rules.insert(format!("{}.{what}", format!("{verb:?}").to_uppercase()), words.into());
        self.publish()
    }

    pub fn lift(&mut self) -> Result<()> {
        // An empty ConfigMap has no `data` to look into.
        self.rules = [("nothing".into(), String::new())].into();
        self.publish()
    }

    fn publish(&self) -> Result<()> {
        let version = format!("version {}.", self.api.apply(&RULES.with(json!({"data": self.rules})))?.version());
        let path = format!("/api/v1/namespaces/{}/configmaps?dryRun=All", PROBE.namespace);
        until("the policy to act", || match self.api.post(&path, &PROBE.empty()) {
            Err(refusal) if !format!("{refusal:#}").contains(&version) => Err(refusal),
            answer => Ok(answer.is_err()),
        })
    }
}

//! A sandbox with the operator's CRDs, and the waits that the stories are told in.

use std::{collections::BTreeMap, ops::Deref, thread, time::Duration};

use super::{contract::Contract, *};

/// The longest that the operator puts off a status write, which it does only between the steps of one wait.
const STATUS_HELD_BACK: Duration = Duration::from_secs(1);

/// Every status that is written in it is held to the [`Contract`], and the operator has only the rights of `config/rbac`.
pub struct Cluster {
    _contract: Option<Contract>,
    token: String,
    sandbox: Sandbox,
}

impl Cluster {
    pub fn kubernetes() -> Result<Self> {
        Self::kubernetes_for(BINARY.as_ref())
    }

    /// With the CRDs of any build of the operator.
    pub fn kubernetes_for(binary: &Path) -> Result<Self> {
        Self::under_contract(Sandbox::start()?, binary)
    }

    pub fn openshift(packages: &[Package]) -> Result<Self> {
        Self::openshift_for(BINARY.as_ref(), packages)
    }

    /// With the CRDs of any build of the operator.
    pub fn openshift_for(binary: &Path, packages: &[Package]) -> Result<Self> {
        Self::under_contract(Self::of_upstream(packages)?.sandbox, binary)
    }

    fn under_contract(sandbox: Sandbox, binary: &Path) -> Result<Self> {
        drop(sandbox.operator(binary).install_crds()?);
        Self::new(Some(Contract::enforce(&sandbox)?), sandbox)
    }

    /// OpenShift before the operator's CRDs are there. Upstream writes statuses in it, so no contract is held.
    pub fn of_upstream(packages: &[Package]) -> Result<Self> {
        let sandbox = Sandbox::start()?;
        sandbox.become_openshift()?;
        sandbox.install(packages)?;
        Self::new(None, sandbox)
    }

    fn new(contract: Option<Contract>, sandbox: Sandbox) -> Result<Self> {
        for file in ["role", "cluster_role", "account"] {
            sandbox.apply_all(&objects_in(&format!("config/rbac/{file}.yaml"))?)?;
        }
        Ok(Self { _contract: contract, token: sandbox.token_for(OPERATOR_NAMESPACE, "dsc-operator")?, sandbox })
    }

    pub fn operator(&self) -> Launch<'_> {
        self.operator_from(BINARY.as_ref())
    }

    /// Any build of the operator, under the account of `config/rbac`.
    pub fn operator_from(&self, binary: &Path) -> Launch<'_> {
        self.sandbox.operator(binary).token(self.token.clone())
    }

    pub fn proxy(&self) -> Result<Proxy> {
        Proxy::start(Api::connect(&self.kubeconfig_for("account", &self.token)?)?)
    }

    /// Applies the objects and waits until the DSC is Ready.
    pub fn deploy(&self, objects: &[Object]) -> Result<Object> {
        self.apply_all(objects)?;
        self.until_ready(THE_DSC)
    }

    /// Deletes the objects at once, and waits until all are gone.
    pub fn remove(&self, ids: &[Id]) -> Result<()> {
        ids.iter().try_for_each(|id| self.delete(*id))?;
        self.until_all_gone(ids)
    }

    /// Deletes the DSC and the DSCI, and fails if anything of theirs is left. No garbage collector must be running.
    pub fn remove_platform(&self) -> Result<()> {
        self.remove(&[THE_DSC, THE_DSCI])?;
        assert_eq!(Snapshot::shapes(self)?.owned(), [""; 0], "these have outlasted their owners");
        Ok(())
    }

    pub fn until_all_gone(&self, ids: &[Id]) -> Result<()> {
        ids.iter().try_for_each(|id| self.until_gone(*id))
    }

    /// Changes some fields of `spec.components.kserve`.
    pub fn edit_kserve(&self, patch: Value) -> Result<()> {
        self.edit_components(json!({"kserve": patch}))
    }

    /// Changes some fields of `spec.components`.
    pub fn edit_components(&self, patch: Value) -> Result<()> {
        self.merge(THE_DSC, json!({"spec": {"components": patch}})).map(drop)
    }

    /// Changes some fields of `spec.serviceMesh`.
    pub fn edit_mesh(&self, patch: Value) -> Result<()> {
        self.merge(THE_DSCI, json!({"spec": {"serviceMesh": patch}})).map(drop)
    }

    /// Waits until the DSC is Reconciling, with each of `words` in its Ready message, in any case.
    pub fn until_awaiting(&self, words: &[&str]) -> Result<Object> {
        self.until_dsc_is("Reconciling", words)
    }

    /// Waits until the DSC is Stalled, with each of `words` in its Ready message, in any case.
    pub fn until_stalled(&self, words: &[&str]) -> Result<Object> {
        self.until_dsc_is("Stalled", words)
    }

    fn until_dsc_is(&self, condition: &str, words: &[&str]) -> Result<Object> {
        self.until_it(THE_DSC, &format!("to be {condition} and name {words:?}"), |dsc| {
            let message = dsc.message("Ready").to_lowercase();
            dsc.is_current()
                && dsc.is_true(condition)
                && words.iter().all(|word| message.contains(&word.to_lowercase()))
        })
    }

    /// Waits until the DSC is Ready, with a warning that has each of `words`.
    pub fn until_warned(&self, words: &[&str]) -> Result<Object> {
        let says = |it: &Value| {
            let message = it["message"].as_str().unwrap_or_default();
            it["severity"] == "Warning" && words.iter().all(|word| message.contains(word))
        };
        self.until_it(THE_DSC, &format!("to warn of {words:?}"), |dsc| {
            dsc.is_ready() && dsc.items("/status/conditions").iter().any(says)
        })
    }

    pub fn until_unwarned(&self, warning: &str) -> Result<Object> {
        self.until_it(THE_DSC, &format!("to lose {warning}"), |dsc| dsc.is_ready() && dsc.condition(warning).is_null())
    }

    /// A command of today's binary, as the cluster's admin.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).env("KUBECONFIG", self.kubeconfig());
        command
    }

    /// Writes the objects to a file, for a command's `-f`.
    pub fn save(&self, objects: &[Object]) -> Result<String> {
        let path = self.dir().join("platform.json");
        std::fs::write(&path, json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string())?;
        Ok(path.display().to_string())
    }

    pub fn until_reason(&self, id: Id, condition: &str, reason: &str) -> Result<Object> {
        let what = format!("to give {reason} as the reason for {condition}");
        self.until_it(id, &what, |it| it.is_current() && it.reason(condition) == reason)
    }

    /// Waits until the object has `value` at a JSON pointer.
    pub fn until_field(&self, id: Id, pointer: &str, value: Value) -> Result<Object> {
        self.until_it(id, &format!("to have {value} at {pointer}"), |it| *it.at(pointer) == value)
    }

    /// One of the JSON documents in KServe's ConfigMap.
    pub fn kserve_setting(&self, key: &str) -> Result<Value> {
        Ok(serde_json::from_str(self.get(KSERVE_CONFIG)?.text(&format!("/data/{key}")))?)
    }

    /// Fails if a restart of the operator leads to any write.
    pub fn assert_restart_writes_nothing(&self, operator: &mut Operator) -> Result<()> {
        self.settle(operator)?;
        let written = self.writes()?.len();
        operator.restart()?;
        self.settle(operator)?;
        assert_eq!(self.writes()?[written..].iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        Ok(())
    }

    /// The UID of each Deployment, by its name. It changes when one is made anew.
    pub fn workloads(&self) -> Result<BTreeMap<String, String>> {
        Ok(self.list(DEPLOYMENT)?.iter().map(|it| (it.id().to_string(), it.uid().into())).collect())
    }

    /// Those of `ids` that exist.
    pub fn existing(&self, ids: &[Id]) -> Result<Vec<String>> {
        let found = ids.iter().map(|id| self.find(*id)).collect::<Result<Vec<_>>>()?;
        Ok(found.iter().flatten().map(|object| object.id().to_string()).collect())
    }

    /// The DSCI, the DSC and the resources that the operator has made for their parts, as far as they exist.
    fn resources(&self) -> Result<Vec<Object>> {
        let [initialization, platform] = [self.find(THE_DSCI)?, self.find(THE_DSC)?];
        let inventory = initialization.iter().chain(&platform).flat_map(|parent| parent.items("/status/inventory"));
        let children = inventory
            .filter(|entry| entry["apiVersion"].as_str().unwrap_or_default().contains(".platform.opendatahub.io/"))
            .map(|entry| {
                Kind::new(entry["apiVersion"].as_str().unwrap_or_default(), entry["kind"].as_str().unwrap_or_default())
                    .named(entry["name"].as_str().unwrap_or_default())
            });
        let children = children.map(|id| self.find(id)).collect::<Result<Vec<_>>>()?;
        Ok([initialization].into_iter().chain(children).chain([platform]).flatten().collect())
    }

    /// Makes the operator go over each of its resources again, and returns what it has sent meanwhile, upkeep aside.
    pub fn provoke(&self, operator: &Operator) -> Result<Vec<String>> {
        let sent = self.requests()?.len();
        for listed in self.resources()? {
            let id = listed.id();
            let Some(resource) = self.find(id)? else { continue };
            let before = passes(operator, id.kind)?;
            self.merge(id, json!({"metadata": {"annotations": {"example.org/nudge": resource.version()}}}))?;
            self.until(&format!("a pass over {id}"), || Ok(passes(operator, id.kind)? > before))?;
        }
        self.sent_since(sent)
    }

    /// Waits until the operator has nothing left to do, so that a test can say what it has not done.
    pub fn settle(&self, operator: &Operator) -> Result<()> {
        self.until("the operator to fall silent", || {
            let earlier = self.requests()?.len();
            self.provoke(operator)?;
            // Nothing shows that a status is being held back, so the last pass must come after it would be due.
            if self.resources()?.iter().any(|resource| resource.is_true("Reconciling")) {
                thread::sleep(STATUS_HELD_BACK);
            }
            self.provoke(operator)?;
            let sent = self.sent_since(earlier)?;
            anyhow::ensure!(sent.is_empty(), "it still sends {sent:#?}");
            Ok(true)
        })
    }

    /// Fails if `act` makes the operator send a request.
    pub fn assert_costs_no_request(&self, operator: &Operator, act: impl FnOnce() -> Result<()>) -> Result<()> {
        self.settle(operator)?;
        let earlier = self.requests()?.len();
        act()?;
        self.provoke(operator)?;
        let all = self.requests()?;
        let cost = all[earlier..].iter().filter(|it| !it.is_upkeep() && !it.is_relist(&all));
        assert_eq!(Vec::from_iter(cost.map(ToString::to_string)), [""; 0]);
        Ok(())
    }

    fn sent_since(&self, count: usize) -> Result<Vec<String>> {
        Ok(self.requests_since(count)?.iter().filter(|it| !it.is_upkeep()).map(ToString::to_string).collect())
    }
}

fn passes(operator: &Operator, kind: Kind) -> Result<u64> {
    let series = format!("dsc_reconcile_total{{component=\"{}\"", kind.name.to_lowercase());
    let metrics = operator.metrics()?;
    Ok(metrics.lines().filter_map(|line| line.strip_prefix(&series)?.rsplit(' ').next()?.parse::<u64>().ok()).sum())
}

impl Deref for Cluster {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

//! Tiny charts in the place of the prerequisites' own, and the names of what comes of them.

use sandbox::crds;

use super::*;

pub const THE_PREREQUISITES: Id = Kind::new(SERVICE_MESH.api_version, "Prerequisites").named("default-prerequisites");
pub const KNATIVE_OPERATOR: Id = DEPLOYMENT.at("knative-operator", "knative-operator");
pub const KNATIVE_ROLE: Id = CLUSTER_ROLE.named("knative-serving-operator");
pub const KNATIVE_CRD: Id = CRD.named("knativeservings.operator.knative.dev");
pub const ROUTE_CRD: Id = CRD.named("httproutes.gateway.networking.k8s.io");
pub const SAIL_OPERATOR: Id = DEPLOYMENT.at("sail-operator", "sail-operator");

impl Tree {
    /// The charts of Sail and of Knative's operator.
    pub fn charts() -> Result<Self> {
        let tree = Self::empty()?;
        tree.add_chart(KNATIVE_OPERATOR, KNATIVE_ROLE, crds::KNATIVE_OPERATOR)?;
        tree.add_chart(SAIL_OPERATOR, CLUSTER_ROLE.named("sailoperator-role"), &[crds::SAIL, crds::ISTIO].concat())?;
        // As in Knative's repository. The lock file fills it in.
        tree.set_chart_version(KNATIVE_OPERATOR, "{{ version }}")?;
        Ok(tree)
    }

    pub fn set_chart_version(&self, Id { name, .. }: Id, version: &str) -> Result<()> {
        self.write(&format!("{name}/Chart.yaml"), &format!("apiVersion: v2\nname: {name}\nversion: {version}\n"))
    }

    pub fn add_gateway_api(&self) -> Result<()> {
        self.write("gateway-api/kustomization.yaml", "resources: [crds.yaml]")?;
        self.write("gateway-api/crds.yaml", &documents(&gateway_api()))
    }

    fn add_chart(&self, operator: Id, role: Id, kinds: &[crds::Crd]) -> Result<()> {
        let mut deployment = workload("{{ .Release.Namespace }}", operator.name);
        deployment["metadata"]["labels"] = json!({"app.kubernetes.io/version": "{{ .Chart.Version }}"});
        deployment["spec"]["template"]["spec"]["containers"][0]["image"] =
            "example.org/operator:{{ .Chart.Version }}".into();
        self.write(&format!("{}/templates/all.yaml", operator.name), &documents(&[deployment, role.empty()]))?;
        let crds = Vec::from_iter(kinds.iter().map(|crd| crd.object()));
        self.write(&format!("{}/crds/all.yaml", operator.name), &documents(&crds))?;
        self.write(&format!("{}/values.yaml", operator.name), "{}")?;
        self.set_chart_version(operator, "1.0.0")
    }
}

/// The README's file.
pub fn one_file() -> Result<Vec<Object>> {
    objects_in("config/samples/kourier.yaml")
}

pub fn with_prerequisites(mut platform: [Object; 2]) -> [Object; 2] {
    platform[0]["spec"]["prerequisites"] = state("Managed");
    platform
}

impl Cluster {
    /// Applies a platform whose operators the operator installs, and waits until both of its resources are Ready.
    pub fn deploy_with(&self, platform: &[Object], installed: &[Package]) -> Result<()> {
        self.apply_all(platform)?;
        installed.iter().try_for_each(|package| self.run_when_installed(*package))?;
        [THE_DSC, THE_DSCI].into_iter().try_for_each(|id| self.until_ready(id).map(drop))
    }

    pub fn edit_prerequisites(&self, patch: Value) -> Result<()> {
        self.merge(THE_DSCI, json!({"spec": {"prerequisites": patch}})).map(drop)
    }

    /// Waits until the Prerequisites resource says all of `words` in one condition.
    pub fn until_prerequisites_say(&self, words: &[&str]) -> Result<Object> {
        let says = |it: &Value| words.iter().all(|word| it["message"].as_str().unwrap_or_default().contains(word));
        self.until_it(THE_PREREQUISITES, &format!("to say {words:?}"), |it| {
            it.items("/status/conditions").iter().any(says)
        })
    }
}

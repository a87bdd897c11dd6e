//! A running platform, and the user who takes the steps on it.

use std::env;

use super::{
    prerequisites::Prerequisite,
    quiet::Quiet,
    spec::Spec,
    steps::{Choice, Destination, Named, Step},
    survey::{Survey, family, family_of},
    witness::Witness,
};
use crate::{
    mistakes::{acts::*, policy::Policy},
    support::*,
};

const TEAM: &str = "team";

pub struct World {
    operator: Operator,
    is_operator_up: bool,
    quiet: Quiet,
    /// The garbage collector may be at work on what a foreground deletion has doomed.
    is_collecting: bool,
    pub policy: Policy,
    pub witness: Witness,
    pub lost: Vec<Prerequisite>,
    /// The tenant's.
    pub look_alikes: Vec<Object>,
    /// The families whose resource was deleted with `--cascade=orphan`.
    pub orphaned: Vec<String>,
    /// Marks alone do not make a control plane ours, so one that loses its owner is the user's from then on.
    pub is_mesh_disowned: bool,
    /// The objects before the first step.
    pub beginning: Vec<Object>,
    _tree: Tree,
    pub cluster: Cluster,
}

impl World {
    pub fn start() -> Result<Self> {
        let cluster = Cluster::openshift(&[Package::ServiceMesh, Package::Serverless, Package::Authorino])?;
        cluster.install_crds(&crds::of(&[crds::KUEUE])?)?;
        cluster.apply(&NAMESPACE.named(TEAM).with(json!({"metadata": {"labels": {"kueue-managed": "true"}}})))?;
        cluster.answer_all_webhooks();
        let (policy, tree) = (Policy::install(&cluster)?, manifests()?);
        let binary = env::var_os("OPERATOR_BINARY").unwrap_or(BINARY.into());
        let operator = cluster.operator_from(binary.as_ref()).manifests(&tree).start()?;
        cluster.deploy(&Spec::default().documents())?;
        cluster.until_ready(THE_DSCI)?;
        cluster.start_controller_manager()?;

        let (mut witness, mut quiet) = (Witness::new(Survey::start(&cluster)?), Quiet::default());
        witness.entrust(&cluster, cluster.until("a model to be admitted", || cluster.apply(&model()).map(Some))?)?;
        witness.entrust(
            &cluster,
            cluster.apply(&SECRET.at(APP, "credentials").with(json!({"stringData": {"key": "value"}})))?,
        )?;
        quiet.wait(&cluster, &operator, &witness.survey)?;
        witness.begin(&cluster)?;
        Ok(Self {
            operator,
            is_operator_up: true,
            quiet,
            is_collecting: false,
            policy,
            beginning: witness.objects.clone(),
            witness,
            lost: Vec::new(),
            look_alikes: Vec::new(),
            orphaned: Vec::new(),
            is_mesh_disowned: false,
            _tree: tree,
            cluster,
        })
    }

    /// The look-alikes stay until the platform is as it began, which shows that they have steered nothing.
    pub fn begin_anew(&mut self) -> Result<()> {
        self.look_alikes.drain(..).try_for_each(|object| self.cluster.delete(object.id()))?;
        (self.is_collecting, self.is_mesh_disowned, self.orphaned, self.quiet.refused) = Default::default();
        self.witness.begin(&self.cluster)
    }

    /// Lets the operator act on the last step, and holds the result to the promises.
    pub fn check(&mut self) -> Result<()> {
        if self.is_operator_up {
            self.quiet.wait(&self.cluster, &self.operator, &self.witness.survey)?;
        }
        self.witness.look(&self.cluster)
    }

    /// Returns what the step itself does not say: the object that it met, or that it came to nothing.
    pub fn take(&mut self, step: &Step) -> Result<String> {
        match step {
            Step::Set(field, value) => {
                let spec = self.witness.spec().with(*field, value);
                return Ok(if self.apply(spec)? { "" } else { "is invalid" }.into());
            }
            Step::Deny(verb, what, words) => self.policy.deny(*verb, what, words)?,
            Step::LiftPolicies => self.policy.lift()?,
            Step::Namesake(Named(id)) => return self.make_namesake(*id),
            Step::Supplant(choice) => return self.with(choice, Self::supplant),
            Step::Copy(choice, to) => return self.with(choice, |world, ours| world.copy(ours, *to)),
            Step::LookAlikes => self.play_the_tenant()?,
            Step::OptOut(choice) => return self.with(choice, Self::opt_out),
            Step::DeleteObject(choice) => return self.with(choice, Self::delete_object),
            Step::Delete(Named(id), cascade) => return self.on(*id, |world, live| world.delete(live, *cascade)),
            Step::LoseStatus(Named(id)) => return self.on(*id, |world, _| lose_status(&world.cluster, *id)),
            Step::Restore(scope) => self.restore(scope.as_ref().map(|Named(id)| family_of(*id)))?,
            Step::Lose(prerequisite) if self.lost.contains(prerequisite) => {}
            Step::Lose(prerequisite) => {
                self.witness.excuse_all(|object| prerequisite.holds(object));
                self.lost.push(*prerequisite);
                prerequisite.lose(&self.cluster)?;
            }
            Step::RegainPrerequisites => self.lost.drain(..).try_for_each(|lost| lost.regain(&self.cluster))?,
            Step::StopOperator => {
                self.operator.kill();
                self.is_operator_up = false;
            }
            Step::StartOperator => {
                self.operator.restart()?;
                self.is_operator_up = true;
            }
        }
        Ok(String::new())
    }

    /// Says whether the API server took the spec.
    pub fn apply(&mut self, spec: Spec) -> Result<bool> {
        for document in spec.documents() {
            // Not a server-side apply, which would leave the fields that a restore has written.
            let written = match self.cluster.set(document.id(), "/spec", document["spec"].clone()) {
                Err(error) if status_code(&error) == Some(404) => self.cluster.create(&document),
                other => other,
            };
            match written {
                Err(error) if status_code(&error) == Some(422) => return Ok(false),
                other => other?,
            };
            self.witness.survey.catch_up(&self.cluster, document.id())?;
        }
        self.witness.applied(spec);
        Ok(true)
    }

    fn is_ours(&self, object: &Object) -> bool {
        family(object).is_some() && !self.witness.is_the_users(object) && object.annotation(MANAGED) != Some("false")
    }

    fn with(&mut self, choice: &Choice, act: impl FnOnce(&mut Self, &Object) -> Result<()>) -> Result<String> {
        let is_candidate = |it: &&Object| it.id().kind == choice.kind && self.is_ours(it) && !it.is_terminating();
        let mut candidates: Vec<_> = self.witness.objects.iter().filter(is_candidate).cloned().collect();
        candidates.retain(|it| !self.is_collecting || !self.witness.is_doomed(it));
        let is_near = |it: &Object| family(it) == Some(family_of(choice.resource));
        if candidates.iter().any(is_near) {
            candidates.retain(is_near);
        }
        match candidates.get(choice.index % candidates.len().max(1)) {
            Some(object) => self.on(object.id(), act),
            None => Ok("finds none".into()),
        }
    }

    fn on(&mut self, id: Id, act: impl FnOnce(&mut Self, &Object) -> Result<()>) -> Result<String> {
        let Some(live) = self.cluster.find(id)? else { return Ok("finds none".into()) };
        match act(self, &live) {
            Err(error) if matches!(status_code(&error), Some(404 | 409)) => Ok(format!("comes too late for {id}")),
            other => other.map(|()| id.to_string()),
        }
    }

    /// Written under the name of our own field manager, as a component's own controller may do.
    fn make_namesake(&mut self, id: Id) -> Result<String> {
        let (manager, object) = match id.kind {
            CONTROL_PLANE => ("servicemesh", id.with_spec(json!({}))),
            KNATIVE_SERVING => ("kserve", id.with_spec(json!({}))),
            SECRET => ("kserve", id.with(json!({"stringData": {"key": "theirs"}}))),
            DEPLOYMENT => ("modelregistry", workload(id.namespace, id.name)),
            _ => ("modelregistry", id.with(json!({"data": {"key": "theirs"}}))),
        };
        match self.cluster.create_as(manager, &object) {
            Err(error) if status_code(&error) == Some(409) => return Ok("finds the name taken".into()),
            created => self.witness.entrust(&self.cluster, created?)?,
        }
        Ok(String::new())
    }

    fn supplant(&mut self, ours: &Object) -> Result<()> {
        self.delete_object(ours)?;
        self.witness.entrust(&self.cluster, self.cluster.create_as(&family(ours).unwrap_or_default(), &unmarked(ours))?)
    }

    fn copy(&mut self, ours: &Object, destination: Destination) -> Result<()> {
        let mut copy = exported(ours);
        match destination {
            // Maistra allows a member only one name.
            _ if ours.id().kind == MEMBER => copy["metadata"]["namespace"] = TEAM.into(),
            Destination::Elsewhere if !ours.namespace().is_empty() => copy["metadata"]["namespace"] = TEAM.into(),
            _ => copy["metadata"]["name"] = format!("{}-copy", ours.name()).into(),
        }
        self.witness.entrust(&self.cluster, self.cluster.create(&copy)?)
    }

    fn play_the_tenant(&mut self) -> Result<()> {
        // The policy of this sequence holds for the tenant too.
        self.policy.lift()?;
        self.look_alikes = make_look_alikes(&self.cluster)?;
        for ours in self.witness.objects.iter().filter(|it| family(it).is_some() && !it.namespace().is_empty()) {
            let mut copy = exported(ours);
            copy["metadata"]["namespace"] = TENANT.into();
            // Its name may be taken by now, or its kind gone.
            self.look_alikes.extend(self.cluster.create(&copy).ok());
        }
        Ok(())
    }

    fn opt_out(&mut self, ours: &Object) -> Result<()> {
        self.witness.entrust(&self.cluster, opt_out(&self.cluster, ours.id())?)
    }

    pub fn delete_object(&mut self, object: &Object) -> Result<()> {
        self.witness.excuse(object);
        self.cluster.delete(object.id())
    }

    pub fn delete(&mut self, resource: &Object, cascade: Cascade) -> Result<()> {
        self.witness.deleting(resource, cascade);
        self.is_collecting |= cascade == Cascade::Foreground;
        self.orphaned.extend(family(resource).filter(|_| cascade == Cascade::Orphan));
        self.is_mesh_disowned |= cascade == Cascade::Orphan && resource.id() == THE_MESH;
        self.cluster.delete_with(resource.id(), cascade)?;
        self.cluster.until("the collector to orphan its objects", || {
            let live = self.cluster.find(resource.id())?.unwrap_or_default();
            Ok(!live.items("/metadata/finalizers").contains(&"orphan".into()))
        })
    }

    fn restore(&mut self, scope: Option<String>) -> Result<()> {
        let mut backup = self.witness.survey.objects();
        backup.retain(|it| self.is_ours(it) && it.id().kind != NAMESPACE && (scope.is_none() || family(it) == scope));
        self.witness.excuse_unreleased();
        backup.iter().for_each(|object| self.witness.excuse(object));
        self.is_mesh_disowned |= backup.iter().any(|object| object.id().kind == CONTROL_PLANE);
        restore(&self.cluster, &backup)
    }
}

/// KServe is the built-in one, with its webhooks.
fn manifests() -> Result<Tree> {
    // Not the built-in KServe, beside which no AuthorizationPolicy is made.
    let service = WEBHOOK_SERVICE.with_spec(json!({"ports": [{"port": 443}]}));
    let role = CLUSTER_ROLE.named("kserve-manager-role").empty();
    let tree = Tree::kserve(&[model_crd("KServe"), service, role, MODEL_WEBHOOKS.empty()])?;
    tree.add("ray/openshift", "", &[])?;
    tree.add("kueue/rhoai", "", &[])?;
    tree.add("modelregistry/overlays/odh", "", &[])?;
    tree.write("modelregistry/overlays/odh/extras/kustomization.yaml", "resources: [account.yaml]")?;
    let account = SERVICE_ACCOUNT.at(APP, "modelregistry").empty();
    tree.write("modelregistry/overlays/odh/extras/account.yaml", &account.to_string())?;
    Ok(tree)
}

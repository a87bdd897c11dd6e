//! The model that `verify` makes, and removes again.

use std::{fmt, time::Duration};

use anyhow::{Context, Result, anyhow};
use dsc_operator_engine::{Client, external_kinds, object::to_dynamic, prelude::*};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace, Pod};
use kube::{
    Api,
    api::{ApiResource, DeleteParams, ListParams, ObjectMeta, Patch, PatchParams, PostParams},
};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::{
    cli::{
        connect::{is_silence, optional, promptly},
        reader::message_only,
    },
    components::kserve::{InferenceService, models::POD_LABEL, sklearn_image},
    prerequisites::{
        knative,
        mesh::{injection, maistra::ServiceMeshMember},
    },
};

external_kinds! {
    ClusterServingRuntime("serving.kserve.io", "v1alpha1", "clusterservingruntimes"), spec: Value;
}

pub const MANAGER: &str = "dsc-operator-verify";
/// A Python pickle, in its text form, of an object whose `predict` is `numpy.negative`. It fits in a ConfigMap, and
/// loads in any release of KServe's scikit-learn server.
const NEGATION: &str = "ctypes\nSimpleNamespace\n(tR(dVpredict\ncnumpy\nnegative\nsb.";
pub const QUESTION: [[i32; 2]; 1] = [[4, -2]];
pub const ANSWER: [[i32; 2]; 1] = [[-4, 2]];
pub const POLL_PERIOD: Duration = Duration::from_millis(250);
/// For KServe to take its finalizer off the model, and for the namespace to go.
const FINALIZER_TIMEOUT: Duration = Duration::from_secs(5);
const NAMESPACE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Trial {
    client: Client,
    /// The name of the model and of its ConfigMap. It is random, so whatever has this name is ours to delete.
    pub name: String,
    pub namespace: String,
    has_made_namespace: bool,
    /// Whether any creation has been sent.
    has_begun: bool,
}

impl Trial {
    pub fn new(client: &Client, namespace: Option<String>) -> Result<Self> {
        let random = ring::rand::generate::<[u8; 3]>(&ring::rand::SystemRandom::new());
        let name = format!("verify-{}", hex::encode(random.ok().context("cannot make up a name")?.expose()));
        let namespace = namespace.unwrap_or_else(|| format!("dsc-{name}"));
        Ok(Self { client: client.clone(), name, namespace, has_made_namespace: false, has_begun: false })
    }

    /// Makes the model's file, and its namespace if there is none.
    pub async fn prepare(&mut self) -> Result<()> {
        // A user who is not allowed to read the namespace is taken to be a tenant, whose namespace exists.
        let namespaces = Api::<Namespace>::all(self.client.kube());
        if optional(promptly(namespaces.get_opt(&self.namespace)).await).map_err(message_only)? == Some(None) {
            self.make_namespace(&namespaces).await?;
        }
        let data = Some([("model.pkl".into(), NEGATION.into())].into());
        let file = ConfigMap { metadata: namespaced(&self.namespace, &self.name), data, ..ConfigMap::default() };
        self.create::<ConfigMap>(&to_dynamic(&file)).await
    }

    /// Creates the namespace, and brings it into the mesh in the same way as Knative's namespace: by labels or a
    /// ServiceMeshMember.
    async fn make_namespace(&mut self, namespaces: &Api<Namespace>) -> Result<()> {
        let knatives = optional(promptly(namespaces.get(knative::NAMESPACE)).await).map_err(message_only)?;
        let labels = knatives.map(|live| injection::labels_of(&live));
        let metadata = ObjectMeta { labels, ..cluster_scoped(&self.namespace) };
        self.create::<Namespace>(&to_dynamic(&Namespace { metadata, ..Namespace::default() })).await?;
        self.has_made_namespace = true;
        let members = ApiResource::erase::<ServiceMeshMember>(&());
        let member = optional(promptly(self.client.get(&members, Some(knative::NAMESPACE), "default")).await);
        if let Some(member) = member.map_err(message_only)?.flatten() {
            let copy = ServiceMeshMember::manifest(namespaced(&self.namespace, "default"), member.data["spec"].clone());
            // A failure is ignored: the model controller may have created the member first, and if it is really
            // missing, a later hop fails and says why.
            self.create::<ServiceMeshMember>(&copy).await.ok();
        }
        Ok(())
    }

    async fn create<K: kube::Resource<DynamicType = ()>>(&mut self, object: &DynamicObject) -> Result<()> {
        self.has_begun = true;
        let created = promptly(self.client.create(&ApiResource::erase::<K>(&()), object, MANAGER)).await;
        created.map(drop).map_err(|failure| anyhow!("cannot create {}: {}", object.key(), failure.message))
    }

    /// The image of the cluster's scikit-learn runtime, as the nodes can reach its registry. Without that runtime, the
    /// built-in one.
    pub async fn usual_image(&self) -> Fact<String> {
        let runtimes = Api::<ClusterServingRuntime>::all(self.client.kube());
        let runtime = optional(promptly(runtimes.get("kserve-sklearnserver")).await)?.unwrap_or_default();
        Ok(runtime.spec.at("/containers/0/image").as_str().unwrap_or(sklearn_image()).into())
    }

    pub async fn submit(&self, image: &str) -> Fact<DynamicObject> {
        let server = json!({
            "name": "kserve-container",
            "image": image,
            "args": ["--model_name", self.name, "--model_dir", "/models", "--http_port", "8080"],
            "ports": [{"containerPort": 8080, "protocol": "TCP"}],
            "readinessProbe": {"tcpSocket": {"port": 8080}, "periodSeconds": 1},
            "resources": {"requests": {"cpu": "50m", "memory": "256Mi"}, "limits": {"cpu": "1", "memory": "1Gi"}},
            "securityContext": {
                "runAsNonRoot": true,
                "allowPrivilegeEscalation": false,
                "capabilities": {"drop": ["ALL"]},
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "volumeMounts": [{"name": "model", "mountPath": "/models", "readOnly": true}],
        });
        // Knative uses the request timeout as the pod's grace period, so a short one speeds up the removal.
        let predictor = json!({
            "timeout": 10,
            "containers": [server],
            "volumes": [{"name": "model", "configMap": {"name": self.name}}],
        });
        let model =
            InferenceService::manifest(namespaced(&self.namespace, &self.name), json!({"predictor": predictor}));
        promptly(self.models().create(&PostParams::default(), &model)).await
    }

    pub async fn live(&self) -> Fact<Value> {
        Ok(json!(promptly(self.models().get(&self.name)).await?))
    }

    pub async fn pods(&self) -> Fact<Vec<Pod>> {
        let own = ListParams::default().labels(&format!("{POD_LABEL}={}", self.name));
        Ok(promptly(Api::namespaced(self.client.kube(), &self.namespace).list(&own)).await?.items)
    }

    /// With `is_patient` it also waits for the namespace to go.
    pub async fn remove(&self, is_patient: bool) -> Result<()> {
        if !self.has_begun {
            return Ok(());
        }
        let left = |failure: Failure| anyhow!("{self} may be left: {}", failure.message);
        let files = Api::<ConfigMap>::namespaced(self.client.kube(), &self.namespace);
        let namespaces = Api::<Namespace>::all(self.client.kube());
        let (model, file) = tokio::join!(self.remove_model(), delete(&files, &self.name));
        optional(file.clone()).map_err(left)?;
        if self.has_made_namespace {
            delete(&namespaces, &self.namespace).await.map_err(left)?;
            if is_patient {
                goes_within(NAMESPACE_TIMEOUT, &namespaces, &self.namespace).await;
            }
        }
        model.and(file).map_err(left)
    }

    /// Deletes the model, and removes its finalizers if it lingers: a KServe that is down would never do so.
    async fn remove_model(&self) -> Fact<()> {
        let models = self.models();
        delete(&models, &self.name).await?;
        if !goes_within(FINALIZER_TIMEOUT, &models, &self.name).await {
            let patch = Patch::Merge(json!({"metadata": {"finalizers": null}}));
            unless_gone(promptly(models.patch(&self.name, &PatchParams::default(), &patch)).await)?;
        }
        Ok(())
    }

    fn models(&self) -> Api<DynamicObject> {
        Api::namespaced_with(self.client.kube(), &self.namespace, &ApiResource::erase::<InferenceService>(&()))
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.has_made_namespace {
            true => write!(formatter, "the namespace {}", self.namespace),
            false => write!(formatter, "the InferenceService and the ConfigMap {}/{}", self.namespace, self.name),
        }
    }
}

trait Readable: Clone + fmt::Debug + serde::de::DeserializeOwned {}
impl<K: Clone + fmt::Debug + serde::de::DeserializeOwned> Readable for K {}

async fn delete<K: Readable>(api: &Api<K>, name: &str) -> Fact<()> {
    unless_gone(promptly(api.delete(name, &DeleteParams::background())).await)
}

fn unless_gone<T>(result: Fact<T>) -> Fact<()> {
    result.map(drop).or_else(|failure| if failure.code == Some(404) { Ok(()) } else { Err(failure) })
}

async fn goes_within<K: Readable>(timeout: Duration, api: &Api<K>, name: &str) -> bool {
    let deadline = Instant::now() + timeout;
    while Instant::now() < deadline {
        match promptly(api.get(name)).await {
            Err(failure) if failure.code == Some(404) => return true,
            Err(failure) if is_silence(&failure.message) => return false,
            _ => sleep(POLL_PERIOD).await,
        }
    }
    false
}

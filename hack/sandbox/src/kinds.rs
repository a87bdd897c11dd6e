//! The kinds that the sandbox and the tests name.

use crate::Kind;

pub const CONFIG_MAP: Kind = Kind::new("v1", "ConfigMap");
pub const NAMESPACE: Kind = Kind::new("v1", "Namespace");
pub const POD: Kind = Kind::new("v1", "Pod");
pub const SECRET: Kind = Kind::new("v1", "Secret");
pub const SERVICE: Kind = Kind::new("v1", "Service");
pub const SERVICE_ACCOUNT: Kind = Kind::new("v1", "ServiceAccount");
pub const CLUSTER_ROLE: Kind = Kind::new("rbac.authorization.k8s.io/v1", "ClusterRole");
pub const CLUSTER_ROLE_BINDING: Kind = Kind::new("rbac.authorization.k8s.io/v1", "ClusterRoleBinding");
pub const CRD: Kind = Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");
pub const DEPLOYMENT: Kind = Kind::new("apps/v1", "Deployment");
pub const EVENT: Kind = Kind::new("events.k8s.io/v1", "Event");
pub const LEASE: Kind = Kind::new("coordination.k8s.io/v1", "Lease");
pub const MUTATING_WEBHOOKS: Kind = Kind::new("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration");
pub const NETWORK_POLICY: Kind = Kind::new("networking.k8s.io/v1", "NetworkPolicy");
pub const VALIDATING_WEBHOOKS: Kind = Kind::new("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration");

pub const DSC: Kind = Kind::new("datasciencecluster.opendatahub.io/v1", "DataScienceCluster");
pub const DSCI: Kind = Kind::new("dscinitialization.opendatahub.io/v1", "DSCInitialization");
pub const HARDWARE_PROFILE: Kind = Kind::new("infrastructure.opendatahub.io/v1alpha1", "HardwareProfile");
pub const KSERVE: Kind = Kind::new("components.platform.opendatahub.io/v1alpha1", "Kserve");
pub const SERVICE_MESH: Kind = Kind::new("services.platform.opendatahub.io/v1alpha1", "ServiceMesh");

pub const AUTHORINO: Kind = Kind::new("operator.authorino.kuadrant.io/v1beta1", "Authorino");
pub const AUTHORIZATION_POLICY: Kind = Kind::new("security.istio.io/v1beta1", "AuthorizationPolicy");
pub const CONTROL_PLANE: Kind = Kind::new("maistra.io/v2", "ServiceMeshControlPlane");
pub const ENVOY_FILTER: Kind = Kind::new("networking.istio.io/v1alpha3", "EnvoyFilter");
pub const GATEWAY: Kind = Kind::new("networking.istio.io/v1beta1", "Gateway");
pub const INFERENCE_SERVICE: Kind = Kind::new("serving.kserve.io/v1beta1", "InferenceService");
pub const ISTIO: Kind = Kind::new("sailoperator.io/v1", "Istio");
pub const ISTIO_CNI: Kind = Kind::new("sailoperator.io/v1", "IstioCNI");
pub const ISTIO_REVISION: Kind = Kind::new("sailoperator.io/v1", "IstioRevision");
pub const KNATIVE_SERVING: Kind = Kind::new("operator.knative.dev/v1beta1", "KnativeServing");
pub const MEMBER: Kind = Kind::new("maistra.io/v1", "ServiceMeshMember");
pub const NOTEBOOK: Kind = Kind::new("kubeflow.org/v1", "Notebook");
pub const POD_MONITOR: Kind = Kind::new("monitoring.coreos.com/v1", "PodMonitor");
pub const PYTORCH_JOB: Kind = Kind::new("kubeflow.org/v1", "PyTorchJob");
pub const RAY_CLUSTER: Kind = Kind::new("ray.io/v1", "RayCluster");
pub const RAY_JOB: Kind = Kind::new("ray.io/v1", "RayJob");
pub const SERVICE_MONITOR: Kind = Kind::new("monitoring.coreos.com/v1", "ServiceMonitor");

pub const AUTHENTICATION: Kind = Kind::new("config.openshift.io/v1", "Authentication");
pub const CLUSTER_INGRESS: Kind = Kind::new("config.openshift.io/v1", "Ingress");
pub const CLUSTER_VERSION: Kind = Kind::new("config.openshift.io/v1", "ClusterVersion");
pub const CSV: Kind = Kind::new("operators.coreos.com/v1alpha1", "ClusterServiceVersion");
pub const INGRESS_CONTROLLER: Kind = Kind::new("operator.openshift.io/v1", "IngressController");
pub const OPERATOR_CONDITION: Kind = Kind::new("operators.coreos.com/v2", "OperatorCondition");
pub const OPERATOR_GROUP: Kind = Kind::new("operators.coreos.com/v1", "OperatorGroup");
pub const SUBSCRIPTION: Kind = Kind::new("operators.coreos.com/v1alpha1", "Subscription");

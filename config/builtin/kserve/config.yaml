---
# Each value is a JSON document. KServe parses a sidecar's resources even for a model that has no such sidecar, and
# refuses the pod when one is missing.
apiVersion: v1
kind: ConfigMap
metadata:
  name: inferenceservice-config
data:
  deploy: |-
    {"defaultDeploymentMode": "Serverless"}
  ingress: |-
    {
      "ingressGateway": "knative-serving/knative-ingress-gateway",
      "localGateway": "knative-serving/knative-local-gateway",
      "localGatewayService": "knative-local-gateway.istio-system.svc.cluster.local",
      "disableIstioVirtualHost": false,
      "disableIngressCreation": true,
      "ingressClassName": "istio",
      "enableGatewayApi": false,
      "kserveIngressGateway": "kserve/kserve-ingress-gateway",
      "ingressDomain": "example.com",
      "domainTemplate": "{{ .Name }}-{{ .Namespace }}.{{ .IngressDomain }}",
      "urlScheme": "http"
    }
  service: |-
    {"serviceClusterIPNone": false}
  security: |-
    {"autoMountServiceAccountToken": true}
  inferenceService: |-
    {"resource": {"cpuRequest": "1", "cpuLimit": "1", "memoryRequest": "2Gi", "memoryLimit": "2Gi"}}
  autoscaler: |-
    {"scaleUpStabilizationWindowSeconds": "0", "scaleDownStabilizationWindowSeconds": "300"}

  storageInitializer: |-
    {
      "image": "$(kserve-storage-initializer)",
      "cpuRequest": "100m", "cpuLimit": "1", "memoryRequest": "100Mi", "memoryLimit": "1Gi",
      "caBundleVolumeMountPath": "/etc/ssl/custom-certs",
      "enableModelcar": true, "cpuModelcar": "10m", "memoryModelcar": "15Mi", "uidModelcar": 1010
    }
  credentials: |-
    {
      "storageSpecSecretName": "storage-config",
      "storageSecretNameAnnotation": "serving.kserve.io/storageSecretName",
      "s3": {"s3AccessKeyIDName": "AWS_ACCESS_KEY_ID", "s3SecretAccessKeyName": "AWS_SECRET_ACCESS_KEY"},
      "gcs": {"gcsCredentialFileName": "gcloud-application-credentials.json"}
    }
  localModel: |-
    {"enabled": false}

  agent: |-
    {
      "image": "$(kserve-agent)",
      "cpuRequest": "100m", "cpuLimit": "1", "memoryRequest": "100Mi", "memoryLimit": "1Gi"
    }
  logger: |-
    {
      "image": "$(kserve-agent)",
      "cpuRequest": "100m", "cpuLimit": "1", "memoryRequest": "100Mi", "memoryLimit": "1Gi",
      "defaultUrl": "http://default-broker"
    }
  batcher: |-
    {
      "image": "$(kserve-agent)",
      "cpuRequest": "1", "cpuLimit": "1", "memoryRequest": "1Gi", "memoryLimit": "1Gi",
      "maxBatchSize": "32", "maxLatency": "5000"
    }
  router: |-
    {
      "image": "$(kserve-router)", "imagePullPolicy": "IfNotPresent",
      "cpuRequest": "100m", "cpuLimit": "1", "memoryRequest": "100Mi", "memoryLimit": "1Gi"
    }
  explainers: |-
    {"art": {"image": "docker.io/kserve/art-explainer", "defaultImageVersion": "v0.20.0"}}

  metricsAggregator: |-
    {"enableMetricAggregation": "false", "enablePrometheusScraping": "false"}
  opentelemetryCollector: |-
    {
      "scrapeInterval": "5s",
      "metricReceiverEndpoint": "keda-otel-scaler.keda.svc:4317",
      "metricScalerEndpoint": "keda-otel-scaler.keda.svc:4318",
      "resource": {"cpuRequest": "200m", "cpuLimit": "1", "memoryRequest": "512Mi", "memoryLimit": "2Gi"}
    }

# A first model: a scikit-learn classifier of irises, from KServe's public examples. Apply it once the platform is Ready.
#
#   kubectl apply -f config/samples/model.yaml
#   kubectl wait -n models inferenceservice/iris --for=condition=Ready --timeout=10m
#
# It runs in the platform's default mode. docs/meshes.md says how its namespace joins each mesh.
# Where the platform publishes models, anyone who reaches the gateway can call this one: see docs/security.md.
apiVersion: v1
kind: Namespace
metadata:
  name: models
---
apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata:
  name: iris
  namespace: models
  annotations:
    # For OpenShift's router. The operator's webhook adds it too, unless that is switched off.
    serving.knative.openshift.io/enablePassthrough: "true"
spec:
  predictor:
    model:
      modelFormat:
        name: sklearn
      storageUri: gs://kfserving-examples/models/sklearn/1.0/model
      # The runtime would ask for a core and 2 GiB, which a laptop's cluster may not have to spare.
      resources: {requests: {cpu: 50m, memory: 256Mi}}

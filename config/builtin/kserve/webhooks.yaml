---
# The operator adds each `caBundle`, and moves each Service into the applications namespace.
apiVersion: v1
kind: List
items:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata:
      name: inferenceservice.serving.kserve.io
    webhooks:
      - name: inferenceservice.kserve-webhook-server.defaulter
        <<: &webhook {admissionReviewVersions: [v1], sideEffects: None, failurePolicy: Fail}
        clientConfig:
          service:
            <<: &service {name: kserve-webhook-server-service, namespace: kserve}
            path: /mutate-serving-kserve-io-v1beta1-inferenceservice
        rules:
          - <<: &writes {apiGroups: [serving.kserve.io], operations: [CREATE, UPDATE]}
            apiVersions: [v1beta1]
            resources: [inferenceservices]
      # Adds the model's download and its sidecars. No other pod depends on KServe being up.
      - name: inferenceservice.kserve-webhook-server.pod-mutator
        <<: *webhook
        clientConfig:
          service: {<<: *service, path: /mutate-pods}
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
        objectSelector:
          matchExpressions: [{key: serving.kserve.io/inferenceservice, operator: Exists}]
        reinvocationPolicy: IfNeeded

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: inferenceservice.serving.kserve.io
    webhooks:
      - name: inferenceservice.kserve-webhook-server.validator
        <<: *webhook
        clientConfig:
          service: {<<: *service, path: /validate-serving-kserve-io-v1beta1-inferenceservice}
        rules: [{<<: *writes, apiVersions: [v1beta1], resources: [inferenceservices]}]

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: inferencegraph.serving.kserve.io
    webhooks:
      - name: inferencegraph.kserve-webhook-server.validator
        <<: *webhook
        clientConfig:
          service: {<<: *service, path: /validate-serving-kserve-io-v1alpha1-inferencegraph}
        rules: [{<<: *writes, apiVersions: [v1alpha1], resources: [inferencegraphs]}]

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: trainedmodel.serving.kserve.io
    webhooks:
      - name: trainedmodel.kserve-webhook-server.validator
        <<: *webhook
        clientConfig:
          service: {<<: *service, path: /validate-serving-kserve-io-v1alpha1-trainedmodel}
        rules: [{<<: *writes, apiVersions: [v1alpha1], resources: [trainedmodels]}]

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: servingruntime.serving.kserve.io
    webhooks:
      - name: servingruntime.kserve-webhook-server.validator
        <<: *webhook
        clientConfig:
          service: {<<: *service, path: /validate-serving-kserve-io-v1alpha1-servingruntime}
        rules: [{<<: *writes, apiVersions: [v1alpha1], resources: [servingruntimes]}]

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: clusterservingruntime.serving.kserve.io
    webhooks:
      - name: clusterservingruntime.kserve-webhook-server.validator
        <<: *webhook
        clientConfig:
          service: {<<: *service, path: /validate-serving-kserve-io-v1alpha1-clusterservingruntime}
        rules: [{<<: *writes, apiVersions: [v1alpha1], resources: [clusterservingruntimes]}]

---
# The kinds that KServe's controller reads. They keep unknown fields in place of a schema, so they install in a moment,
# and KServe's webhooks do the checking. A field is spelt out only where the controller counts on its default.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: trainedmodels.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Namespaced
      names: {kind: TrainedModel, plural: trainedmodels, singular: trainedmodel, shortNames: [tm]}
      versions: &with-status
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - &url {name: URL, type: string, jsonPath: .status.url}
            - &ready {name: Ready, type: string, jsonPath: ".status.conditions[?(@.type=='Ready')].status"}
            - &age {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
          schema: &no-schema
            openAPIV3Schema:
              type: object
              properties:
                spec: &anything {type: object, x-kubernetes-preserve-unknown-fields: true}
                status: *anything

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: inferencegraphs.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Namespaced
      names: {kind: InferenceGraph, plural: inferencegraphs, singular: inferencegraph, shortNames: [ig]}
      versions: *with-status

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: inferenceservices.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Namespaced
      names: {kind: InferenceService, plural: inferenceservices, singular: inferenceservice, shortNames: [isvc]}
      versions:
        - name: v1beta1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - *url
            - *ready
            - name: Prev
              type: integer
              jsonPath: .status.components.predictor.traffic[?(@.tag=='prev')].percent
            - name: Latest
              type: integer
              jsonPath: .status.components.predictor.traffic[?(@.latestRevision==true)].percent
            - name: PrevRolledoutRevision
              type: string
              jsonPath: .status.components.predictor.traffic[?(@.tag=='prev')].revisionName
            - name: LatestReadyRevision
              type: string
              jsonPath: .status.components.predictor.traffic[?(@.latestRevision==true)].revisionName
            - *age
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  <<: *anything
                  properties:
                    predictor: &component
                      <<: *anything
                      properties:
                        storageUris:
                          type: array
                          items:
                            <<: *anything
                            properties:
                              mountPath: {type: string, default: /mnt/models}
                    transformer: *component
                    explainer: *component
                status: *anything

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: servingruntimes.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Namespaced
      names: {kind: ServingRuntime, plural: servingruntimes, singular: servingruntime}
      versions: &runtime
        - name: v1alpha1
          served: true
          storage: true
          additionalPrinterColumns:
            - {name: Disabled, type: boolean, jsonPath: .spec.disabled}
            - {name: ModelType, type: string, jsonPath: ".spec.supportedModelFormats[*].name"}
            - {name: Containers, type: string, jsonPath: ".spec.containers[*].name"}
            - *age
          schema: *no-schema

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clusterservingruntimes.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Cluster
      names: {kind: ClusterServingRuntime, plural: clusterservingruntimes, singular: clusterservingruntime}
      versions: *runtime

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clusterstoragecontainers.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Cluster
      names: {kind: ClusterStorageContainer, plural: clusterstoragecontainers, singular: clusterstoragecontainer}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                disabled: {type: boolean}
                spec:
                  <<: *anything
                  properties:
                    # KServe passes over a storage container that has no workload type.
                    workloadType: {type: string, default: initContainer}

---
# The kinds that KServe's controller reads. The API server's time grows with a schema, and a model has 35 places for a
# container. So a kind that has a webhook gets names and types only, down to a container's and a pod's own fields: the
# webhook refuses what KServe cannot decode below them. A default is spelt out only where the controller counts on it.
#
# Every list is atomic, as it is without a schema, so that the owners recorded in stored objects stay right.
apiVersion: v1
kind: List

# Only a home for anchors. It is expanded like the rest, so the largest stand where they are first used.
types:
  - &text {type: string}
  - &flag {type: boolean}
  - &integer {type: integer}
  - &integer-or-text {x-kubernetes-int-or-string: true}
  - &texts {type: array, items: *text}
  - &text-map {type: object, additionalProperties: *text}
  - &block {type: object, x-kubernetes-preserve-unknown-fields: true}
  - &blocks {type: array, items: *block}

  - &plain-container-fields
    name: *text
    image: *text
    imagePullPolicy: *text
    command: *texts
    args: *texts
    workingDir: *text
    restartPolicy: *text
    terminationMessagePath: *text
    terminationMessagePolicy: *text
    stdin: *flag
    stdinOnce: *flag
    tty: *flag
  - &container-fields
    <<: *plain-container-fields
    env: *blocks
    envFrom: *blocks
    ports: *blocks
    resources: *block
    resizePolicy: *blocks
    restartPolicyRules: *blocks
    volumeMounts: *blocks
    volumeDevices: *blocks
    startupProbe: *block
    readinessProbe: *block
    livenessProbe: *block
    lifecycle: *block
    securityContext: *block
  - &containers {type: array, items: {type: object, properties: *container-fields}}
  - &ephemeral-containers
    type: array
    items: {type: object, properties: {<<: *container-fields, targetContainerName: *text}}

  # The part of a pod that a runtime may set too.
  - &shared-pod-fields
    containers: *containers
    volumes: *blocks
    imagePullSecrets: *blocks
    nodeSelector: *text-map
    affinity: *block
    tolerations: *blocks
    schedulerName: *text
    hostIPC: *flag
  - &pod-fields
    <<: *shared-pod-fields
    initContainers: *containers
    resources: *block
    resourceClaims: *blocks
    overhead: *block
    restartPolicy: *text
    activeDeadlineSeconds: *integer
    terminationGracePeriodSeconds: *integer
    readinessGates: *blocks
    serviceAccount: *text
    serviceAccountName: *text
    automountServiceAccountToken: *flag
    securityContext: *block
    runtimeClassName: *text
    os: *block
    nodeName: *text
    priority: *integer
    priorityClassName: *text
    preemptionPolicy: *text
    schedulingGates: *blocks
    topologySpreadConstraints: *blocks
    hostname: *text
    hostnameOverride: *text
    subdomain: *text
    setHostnameAsFQDN: *flag
    hostAliases: *blocks
    dnsPolicy: *text
    dnsConfig: *block
    enableServiceLinks: *flag
    hostNetwork: *flag
    hostPID: *flag
    hostUsers: *flag
    shareProcessNamespace: *flag
  - &metadata-fields {labels: *text-map, annotations: *text-map}
  - &parallelism-fields {pipelineParallelSize: *integer, tensorParallelSize: *integer}
  - &scaling-fields {minReplicas: *integer, maxReplicas: *integer, scaleMetric: *text, scaleTarget: *integer}

  - &scaling-rules
    type: object
    properties:
      selectPolicy: *text
      stabilizationWindowSeconds: *integer
      tolerance: *integer-or-text
      policies:
        type: array
        items: {type: object, properties: {type: *text, value: *integer, periodSeconds: *integer}}
  - &metric-target
    type: object
    properties: {type: *text, value: *integer-or-text, averageValue: *integer-or-text, averageUtilization: *integer}
  - &query-fields {backend: *text, serverAddress: *text, query: *text}
  - &metric
    type: object
    properties:
      type: *text
      resource: {type: object, properties: {name: *text, target: *metric-target}}
      external:
        type: object
        properties:
          metric: {type: object, properties: {<<: *query-fields, namespace: *text}}
          target: *metric-target
          authenticationRef:
            type: object
            properties: {authModes: *text, authenticationRef: {type: object, properties: {name: *text}}}
      podmetric:
        type: object
        properties:
          metric: {type: object, properties: {<<: *query-fields, metricNames: *texts, operationOverTime: *text}}
          target: *metric-target

  # What a predictor, a transformer and an explainer have in common.
  - &storage-fields {key: *text, path: *text, parameters: *text-map}
  - &component-fields
    <<: [*pod-fields, *metadata-fields, *scaling-fields]
    scaleMetricType: *text
    containerConcurrency: *integer
    timeout: *integer
    canaryTrafficPercent: *integer
    autoScaling:
      type: object
      properties:
        metrics: {type: array, items: *metric}
        behavior: {type: object, properties: {scaleUp: *scaling-rules, scaleDown: *scaling-rules}}
    deploymentStrategy:
      type: object
      properties:
        type: *text
        rollingUpdate: {type: object, properties: {maxSurge: *integer-or-text, maxUnavailable: *integer-or-text}}
    batcher: {type: object, properties: {maxBatchSize: *integer, maxLatency: *integer, timeout: *integer}}
    logger:
      type: object
      properties:
        url: *text
        mode: *text
        marshallerUrl: *text
        batchSize: *integer
        batchInterval: *text
        metadataHeaders: *texts
        metadataAnnotations: *texts
        storage: {type: object, properties: {<<: *storage-fields, serviceAccountName: *text}}
    storageUris:
      type: array
      items: {type: object, properties: {uri: *text, mountPath: {type: string, default: /mnt/models}}}

  # A storage container has no webhook, and one that KServe cannot decode stops every new model's pod. So these go all
  # the way down. Older API servers pass over `format: int32`.
  - &int32-range {minimum: -2147483648, maximum: 2147483647}
  - &int32 {<<: [*integer, *int32-range]}
  - &port {<<: [*integer-or-text, *int32-range]}
  - &quantity
    <<: *integer-or-text
    pattern: '^[-+]?(\d+\.?\d*|\.\d+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?\d{1,3})?$'
  - &quantities {type: object, additionalProperties: *quantity}
  - &source {type: object, properties: {name: *text, optional: *flag}}
  - &key-of-source {type: object, required: [key], properties: {name: *text, key: *text, optional: *flag}}
  - &profile {type: object, required: [type], properties: {type: *text, localhostProfile: *text}}
  - &action-fields
    exec: {type: object, properties: {command: *texts}}
    tcpSocket: {type: object, required: [port], properties: {host: *text, port: *port}}
    httpGet:
      type: object
      required: [port]
      properties:
        scheme: *text
        host: *text
        port: *port
        path: *text
        httpHeaders:
          type: array
          items: {type: object, required: [name, value], properties: {name: *text, value: *text}}
  - &hook
    type: object
    properties:
      <<: *action-fields
      sleep: {type: object, required: [seconds], properties: {seconds: *integer}}
  - &probe
    type: object
    properties:
      <<: *action-fields
      grpc: {type: object, required: [port], properties: {port: *int32, service: *text}}
      initialDelaySeconds: *int32
      periodSeconds: *int32
      timeoutSeconds: *int32
      successThreshold: *int32
      failureThreshold: *int32
      terminationGracePeriodSeconds: *integer
  - &variable
    type: object
    required: [name]
    properties:
      name: *text
      value: *text
      valueFrom:
        type: object
        properties:
          configMapKeyRef: *key-of-source
          secretKeyRef: *key-of-source
          fieldRef: {type: object, required: [fieldPath], properties: {apiVersion: *text, fieldPath: *text}}
          fileKeyRef:
            type: object
            required: [volumeName, path, key]
            properties: {volumeName: *text, path: *text, key: *text, optional: *flag}
          resourceFieldRef:
            type: object
            required: [resource]
            properties: {containerName: *text, resource: *text, divisor: *quantity}
  - &whole-container
    type: object
    required: [name]
    properties:
      <<: *plain-container-fields
      env: {type: array, items: *variable}
      envFrom:
        type: array
        items: {type: object, properties: {prefix: *text, configMapRef: *source, secretRef: *source}}
      ports:
        type: array
        items:
          type: object
          required: [containerPort]
          properties: {name: *text, protocol: *text, containerPort: *int32, hostIP: *text, hostPort: *int32}
      resources:
        type: object
        properties:
          requests: *quantities
          limits: *quantities
          claims: {type: array, items: {type: object, required: [name], properties: {name: *text, request: *text}}}
      resizePolicy:
        type: array
        items:
          type: object
          required: [resourceName, restartPolicy]
          properties: {resourceName: *text, restartPolicy: *text}
      restartPolicyRules:
        type: array
        items:
          type: object
          required: [action]
          properties:
            action: *text
            exitCodes:
              type: object
              required: [operator]
              properties: {operator: *text, values: {type: array, items: *int32}}
      volumeMounts:
        type: array
        items:
          type: object
          required: [name, mountPath]
          properties:
            name: *text
            mountPath: *text
            mountPropagation: *text
            subPath: *text
            subPathExpr: *text
            readOnly: *flag
            recursiveReadOnly: *text
      volumeDevices:
        type: array
        items: {type: object, required: [name, devicePath], properties: {name: *text, devicePath: *text}}
      startupProbe: *probe
      readinessProbe: *probe
      livenessProbe: *probe
      lifecycle: {type: object, properties: {postStart: *hook, preStop: *hook, stopSignal: *text}}
      securityContext:
        type: object
        properties:
          runAsUser: *integer
          runAsGroup: *integer
          runAsNonRoot: *flag
          privileged: *flag
          allowPrivilegeEscalation: *flag
          readOnlyRootFilesystem: *flag
          procMount: *text
          capabilities: {type: object, properties: {add: *texts, drop: *texts}}
          seccompProfile: *profile
          appArmorProfile: *profile
          seLinuxOptions: {type: object, properties: {user: *text, role: *text, type: *text, level: *text}}
          windowsOptions:
            type: object
            properties:
              runAsUserName: *text
              hostProcess: *flag
              gmsaCredentialSpec: *text
              gmsaCredentialSpecName: *text

items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: trainedmodels.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Namespaced
      names: {kind: TrainedModel, plural: trainedmodels, singular: trainedmodel, shortNames: [tm]}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns: &columns
            - &url {name: URL, type: string, jsonPath: .status.url}
            - &ready {name: Ready, type: string, jsonPath: ".status.conditions[?(@.type=='Ready')].status"}
            - &age {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    inferenceService: *text
                    model: {type: object, properties: {framework: *text, storageUri: *text, memory: *integer-or-text}}
                status: *block

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: inferencegraphs.serving.kserve.io
    spec:
      group: serving.kserve.io
      scope: Namespaced
      names: {kind: InferenceGraph, plural: inferencegraphs, singular: inferencegraph, shortNames: [ig]}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns: *columns
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    <<: *scaling-fields
                    timeout: *integer
                    resources: *block
                    serviceAccountName: *text
                    nodeName: *text
                    nodeSelector: *text-map
                    affinity: *block
                    tolerations: *blocks
                    routerTimeouts:
                      type: object
                      properties:
                        {serverRead: *integer, serverWrite: *integer, serverIdle: *integer, serviceClient: *integer}
                    nodes:
                      type: object
                      additionalProperties:
                        type: object
                        properties:
                          routerType: {type: string, enum: [Sequence, Splitter, Ensemble, Switch]}
                          steps:
                            type: array
                            items:
                              type: object
                              properties:
                                name: *text
                                nodeName: *text
                                serviceName: *text
                                serviceUrl: *text
                                data: *text
                                condition: *text
                                dependency: *text
                                weight: *integer
                                mapPredictionsToInstances: *flag
                status: *block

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
                  type: object
                  properties:
                    predictor:
                      type: object
                      properties: &predictor-fields
                        <<: *component-fields
                        name: *text
                        storageContainerName: *text
                        huggingface: &framework
                          type: object
                          properties: &framework-fields
                            <<: &server-fields
                              <<: *container-fields
                              runtimeVersion: *text
                              storageUri: *text
                              storage: {type: object, properties: {<<: *storage-fields, schemaPath: *text}}
                            protocolVersion: *text
                            confidential: {type: object, properties: {enabled: *flag, resourceId: *text}}
                        lightgbm: *framework
                        onnx: *framework
                        paddle: *framework
                        pmml: *framework
                        pytorch: *framework
                        sklearn: *framework
                        tensorflow: *framework
                        triton: *framework
                        xgboost: *framework
                        model:
                          type: object
                          properties:
                            <<: *framework-fields
                            runtime: *text
                            modelFormat: {type: object, properties: {name: *text, version: *text}}
                        workerSpec:
                          type: object
                          properties:
                            <<: [*pod-fields, *parallelism-fields]
                            ephemeralContainers: *ephemeral-containers
                    transformer: {type: object, properties: *component-fields}
                    explainer:
                      type: object
                      properties:
                        <<: *component-fields
                        art: {type: object, properties: {<<: *server-fields, type: *text, config: *text-map}}
                    canary:
                      type: array
                      items:
                        type: object
                        properties:
                          trafficPercent: *integer
                          predictor:
                            type: object
                            properties:
                              <<: *predictor-fields
                              ephemeralContainers: *ephemeral-containers
                              # The webhook refuses a canary that has either.
                              workerSpec: *block
                              autoScaling: *block
                status: *block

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
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    <<: [*shared-pod-fields, *metadata-fields]
                    disabled: *flag
                    protocolVersions: *texts
                    supportedModelFormats:
                      type: array
                      items:
                        type: object
                        properties: {name: *text, version: *text, autoSelect: *flag, priority: *integer}
                    workerSpec:
                      type: object
                      properties: {<<: [*shared-pod-fields, *metadata-fields, *parallelism-fields]}
                    multiModel: *flag
                    replicas: *integer
                    grpcEndpoint: *text
                    grpcDataEndpoint: *text
                    httpDataEndpoint: *text
                    storageHelper: {type: object, properties: {disabled: *flag}}
                    builtInAdapter:
                      type: object
                      properties:
                        serverType: *text
                        runtimeManagementPort: *integer
                        memBufferBytes: *integer
                        modelLoadingTimeoutMillis: *integer
                        env: *blocks
                status: *block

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
                disabled: *flag
                spec:
                  type: object
                  required: [container, supportedUriFormats]
                  properties:
                    container: *whole-container
                    supportedUriFormats: {type: array, items: {type: object, properties: {prefix: *text, regex: *text}}}
                    supportsMultiModelDownload: *flag
                    # KServe passes over a storage container that has no workload type.
                    workloadType: {type: string, default: initContainer}

# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dscinitializations.dscinitialization.opendatahub.io
spec:
  conversion:
    strategy: None
  group: dscinitialization.opendatahub.io
  names:
    kind: DSCInitialization
    listKind: DSCInitializationList
    plural: dscinitializations
    shortNames:
    - dsci
    singular: dscinitialization
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Created At
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: "Sets up what all components share: their namespace, the service mesh, monitoring and trusted certificates. A cluster has one."
        properties:
          apiVersion:
            description: The API group and version of this object.
            type: string
          kind:
            description: The kind of this object.
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: The state that is asked for.
            properties:
              applicationsNamespace:
                default: opendatahub
                description: >-
                  The namespace that the components run in. It is created if it is missing. It
                  cannot be changed later.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
                x-kubernetes-validations:
                - message: "this field is immutable: it keeps the value that it was created with"
                  rule: self == oldSelf
              clusterDomain:
                description: >-
                  The DNS domain of the cluster, such as `cluster.local`. When omitted, the one
                  in the operator's own pod.
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\.?)?$
                type: string
              devFlags:
                description: Settings for debugging the operator.
                properties:
                  logLevel:
                    description: "How much the operator logs: `error`, `info`, `debug`, or a number that grows with the detail."
                    type: string
                  logmode:
                    default: production
                    description: Has no effect. Use `logLevel`.
                    enum:
                    - devel
                    - development
                    - prod
                    - production
                    - default
                    type: string
                  manifestsUri:
                    description: Has no effect. Use a component's `devFlags.manifests`.
                    type: string
                type: object
              images:
                description: Where the images of all components are pulled from.
                properties:
                  mirrors:
                    description: >-
                      Each image is pulled from the mirror whose `source` is the longest that it
                      starts with, in whole segments.
                    items:
                      description: A copy of a registry, or of a part of it.
                      properties:
                        mirror:
                          description: What takes its place, such as `registry.example.org/kserve`.
                          maxLength: 253
                          pattern: >-
                            ^[a-zA-Z0-9]([-.a-zA-Z0-9]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]([-._a-z0-9]*[a-z0-9])?)*$
                          type: string
                        source:
                          description: The start of the images' names, with the registry, such as `docker.io/kserve`.
                          maxLength: 253
                          pattern: >-
                            ^[a-zA-Z0-9]([-.a-zA-Z0-9]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]([-._a-z0-9]*[a-z0-9])?)*$
                          type: string
                      required:
                      - source
                      - mirror
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-map-keys:
                    - source
                    x-kubernetes-list-type: map
                  pullSecrets:
                    description: "The names of Secrets that pods pull with. None is copied: create each in every namespace that runs such pods."
                    items:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    maxItems: 256
                    type: array
                type: object
              monitoring:
                description: Metrics, traces and alerts of the platform.
                properties:
                  alerting:
                    description: Alerts on the metrics. They are on when this block is given, as `{}`.
                    type: object
                  collectorReplicas:
                    description: The number of OpenTelemetry collector pods. When omitted, 2.
                    format: int32
                    maximum: 2147483647.0
                    minimum: -2147483648.0
                    type: integer
                  managementState:
                    description: "`Managed` sets up monitoring. `Removed`, or no value, takes it away."
                    enum:
                    - Managed
                    - Removed
                    type: string
                  metrics:
                    description: The collection of metrics. It is on when `storage` or `resources` is given.
                    properties:
                      exporters:
                        additionalProperties:
                          minLength: 1
                          x-kubernetes-preserve-unknown-fields: true
                        description: >-
                          More OpenTelemetry exporters for metrics, by name. Each is its configuration,
                          as an object or as YAML text. The names `prometheus` and `otlp/tempo` are reserved.
                        maxProperties: 256
                        not:
                          anyOf:
                          - required:
                            - prometheus
                          - required:
                            - otlp/tempo
                        type: object
                      replicas:
                        description: The number of Prometheus pods.
                        format: int32
                        maximum: 2147483647.0
                        minimum: 0.0
                        type: integer
                      resources:
                        description: The compute resources of Prometheus.
                        properties:
                          cpulimit:
                            default: 500m
                            description: The most CPU that may be used.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          cpurequest:
                            default: 100m
                            description: The CPU that is reserved.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          memorylimit:
                            default: 512Mi
                            description: The most memory that may be used.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          memoryrequest:
                            default: 256Mi
                            description: The memory that is reserved.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                        type: object
                      storage:
                        description: Where metrics are kept.
                        properties:
                          retention:
                            default: 90d
                            description: How long metrics are kept.
                            type: string
                          size:
                            default: 5Gi
                            description: The size of the volume.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: replicas needs storage or resources
                      rule: "!has(self.replicas) || self.replicas == 0 || has(self.storage) || has(self.resources)"
                  namespace:
                    default: opendatahub
                    description: The namespace that monitoring runs in. It cannot be changed later.
                    maxLength: 63
                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                    type: string
                    x-kubernetes-validations:
                    - message: "this field is immutable: it keeps the value that it was created with"
                      rule: self == oldSelf
                  traces:
                    description: The collection of traces. It is on when this block is given.
                    properties:
                      exporters:
                        additionalProperties:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More OpenTelemetry exporters for traces, by name. Each is its configuration.
                        maxProperties: 256
                        type: object
                      sampleRatio:
                        default: "0.1"
                        description: The share of traces that are kept, from `0` to `1`.
                        pattern: ^(0(\.[0-9]+)?|1(\.0+)?)$
                        type: string
                      storage:
                        description: Where traces are kept.
                        properties:
                          backend:
                            default: pv
                            description: >-
                              A persistent volume (`pv`), or a bucket in S3 (`s3`) or Google Cloud Storage
                              (`gcs`).
                            enum:
                            - pv
                            - s3
                            - gcs
                            type: string
                          retention:
                            default: 2160h
                            description: How long traces are kept.
                            type: string
                          secret:
                            description: The Secret with the bucket's address and credentials.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          size:
                            description: The size of the persistent volume.
                            maxLength: 64
                            pattern: ^([+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: the backends s3 and gcs need a secret
                          rule: self.backend == 'pv' || has(self.secret)
                        - message: only the backend pv takes a size
                          rule: self.backend == 'pv' || !has(self.size)
                      tls:
                        description: TLS between the collector and the store of traces.
                        properties:
                          caConfigMap:
                            description: The ConfigMap with the certificate authority.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          certificateSecret:
                            description: The Secret with the certificate and its key.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          enabled:
                            default: true
                            description: Whether TLS is used.
                            type: boolean
                        type: object
                    required:
                    - storage
                    type: object
                type: object
                x-kubernetes-validations:
                - message: alerting needs metrics.storage or metrics.resources
                  rule: "!has(self.alerting) || (has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))"
                - message: >-
                    collectorReplicas must be above 0, and needs metrics.storage, metrics.resources
                    or traces
                  rule: "!has(self.collectorReplicas) || (self.collectorReplicas > 0 && (has(self.traces) || (has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))))"
              patches:
                description: >-
                  Changes to any object that the operator installs. They are applied in order,
                  after all other settings.
                items:
                  description: A change to one object.
                  properties:
                    patch:
                      description: >-
                        Merged into the object. Lists of named things are merged by name, and `null`
                        removes a field.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    target:
                      description: The object to change.
                      properties:
                        kind:
                          description: Its kind, such as `Deployment`.
                          maxLength: 63
                          minLength: 1
                          type: string
                        name:
                          description: Its name.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: >-
                            Its namespace. When omitted, the object of that kind and name in every
                            namespace.
                          maxLength: 63
                          minLength: 1
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                  required:
                  - target
                  - patch
                  type: object
                maxItems: 256
                type: array
              placement:
                description: "Where the platform's pods run: those of the components, of Knative, of the mesh and of the prerequisites."
                properties:
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: The labels that a node must have. A DaemonSet keeps its own nodes.
                    maxProperties: 256
                    type: object
                  priorityClassName:
                    description: The pods' PriorityClass.
                    maxLength: 253
                    type: string
                  tolerations:
                    description: The taints that a node may have.
                    items:
                      description: A toleration, as in a Pod.
                      properties:
                        effect:
                          description: The taint's effect. When omitted, any effect.
                          type: string
                        key:
                          description: The taint's key. When omitted, any key.
                          type: string
                        operator:
                          description: "`Equal` compares the taint's value, and `Exists` takes any. When omitted, `Equal`."
                          type: string
                        tolerationSeconds:
                          description: >-
                            How long a pod stays on a node after it gets a `NoExecute` taint. When omitted,
                            for good.
                          format: int64
                          type: integer
                        value:
                          description: The taint's value.
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                type: object
              prerequisites:
                description: The operators of Knative and of the mesh, and the CRDs of the Gateway API.
                properties:
                  managementState:
                    default: Unmanaged
                    description: "`Managed` installs what the spec needs and the cluster lacks. `Unmanaged` installs nothing, and hands what was installed over to you."
                    enum:
                    - Managed
                    - Unmanaged
                    type: string
                  subscriptions:
                    description: >-
                      How to subscribe to each package on OpenShift, where that differs from the
                      defaults.
                    items:
                      description: The fields have the names that they have in OLM's Subscription.
                      properties:
                        channel:
                          description: When omitted, `stable`.
                          maxLength: 253
                          minLength: 1
                          type: string
                        installPlanApproval:
                          description: "`Manual` installs and upgrades only when you approve the InstallPlan. When omitted, `Automatic`."
                          enum:
                          - Automatic
                          - Manual
                          type: string
                        name:
                          description: The package.
                          enum:
                          - serverless-operator
                          - servicemeshoperator
                          - servicemeshoperator3
                          type: string
                        source:
                          description: The CatalogSource. When omitted, `redhat-operators`.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          type: string
                        sourceNamespace:
                          description: Its namespace. When omitted, `openshift-marketplace`.
                          maxLength: 63
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              release:
                description: >-
                  The release of Open Data Hub whose components run. When omitted, the one that
                  runs, and `2.35` for a new install.
                enum:
                - "2.35"
                - "3.5"
                type: string
              serviceMesh:
                description: The service mesh, which KServe needs when Knative's network is Istio.
                properties:
                  auth:
                    description: >-
                      The authorization of requests to models, which is set up when Authorino is
                      installed.
                    properties:
                      audiences:
                        default:
                        - https://kubernetes.default.svc
                        description: The audiences that a caller's token may be issued for.
                        items:
                          type: string
                        maxItems: 256
                        type: array
                      namespace:
                        description: >-
                          The namespace that Authorino runs in. When omitted, the applications namespace
                          plus `-auth-provider`.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                    type: object
                  controlPlane:
                    description: The mesh's control plane.
                    properties:
                      metricsCollection:
                        default: Istio
                        description: "`Istio` has Prometheus collect the metrics of the control plane and the proxies. `None` does not."
                        enum:
                        - Istio
                        - None
                        type: string
                      name:
                        default: data-science-smcp
                        description: Its name.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
                      namespace:
                        default: istio-system
                        description: Its namespace.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                    type: object
                  managementState:
                    default: Removed
                    description: "`Managed` creates the control plane. `Unmanaged` uses the one that you set up. `Removed` uses no mesh."
                    enum:
                    - Managed
                    - Unmanaged
                    - Removed
                    type: string
                type: object
              trustedCABundle:
                description: >-
                  Certificate authorities that workloads trust, as the ConfigMap
                  `odh-trusted-ca-bundle` in their namespaces.
                properties:
                  customCABundle:
                    default: ""
                    description: Your own certificate authorities, in PEM.
                    type: string
                  managementState:
                    default: Removed
                    description: "`Managed` keeps the ConfigMaps current, `Unmanaged` leaves them as they are, and `Removed` deletes them."
                    enum:
                    - Managed
                    - Unmanaged
                    - Removed
                    type: string
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            description: The state that the operator last saw.
            properties:
              conditions:
                description: >-
                  What is ready, what is awaited and what went wrong. `Ready`, `Reconciling` and
                  `Stalled` sum up the others.
                items:
                  description: One aspect of a resource's state.
                  properties:
                    lastHeartbeatTime:
                      description: Not written. Objects from older Open Data Hub releases may have it.
                      format: date-time
                      type: string
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it, for people.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this condition is about.
                      format: int64
                      minimum: 0.0
                      type: integer
                    reason:
                      description: The cause, as one CamelCase word for programs.
                      type: string
                    severity:
                      description: "`Info` or `Warning` when a false condition is no error."
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 316
                      pattern: >-
                        ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              errorMessage:
                description: >-
                  Not written; the conditions carry errors. Objects from older Open Data Hub
                  releases may have it.
                type: string
              initializationDigest:
                description: The digest of the DSCInitialization's spec that this status is about.
                type: string
              inventory:
                description: >-
                  The objects that the operator made for this resource. It prunes and removes
                  only these.
                items:
                  description: An object that the operator made, or is about to make.
                  properties:
                    apiVersion:
                      description: The object's API group and version.
                      type: string
                    kind:
                      description: The object's kind.
                      type: string
                    name:
                      description: The object's name.
                      type: string
                    namespace:
                      description: The object's namespace, unless it is cluster-scoped.
                      type: string
                    pending:
                      description: True while the object is planned but not yet created.
                      type: boolean
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                default: -1
                description: >-
                  The generation of the spec that this status is about, or -1 until the operator
                  has seen the object.
                format: int64
                type: integer
              odhRelease:
                description: The release of Open Data Hub whose components run.
                enum:
                - "2.35"
                - "3.5"
                type: string
              phase:
                description: The state in a word or two. It is `Ready` when all is done.
                type: string
              relatedObjects:
                description: >-
                  Not written; see `inventory`. Objects from older Open Data Hub releases may
                  have it.
                items:
                  description: A reference to another object.
                  properties:
                    apiVersion:
                      description: The object's API group and version.
                      type: string
                    fieldPath:
                      description: The part of the object that is meant.
                      type: string
                    kind:
                      description: The object's kind.
                      type: string
                    name:
                      description: The object's name.
                      type: string
                    namespace:
                      description: The object's namespace.
                      type: string
                    resourceVersion:
                      description: The revision of the object that is meant.
                      type: string
                    uid:
                      description: The object's UID.
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              release:
                description: The release of the platform that is installed.
                properties:
                  name:
                    description: The name of the distribution, such as `Open Data Hub`.
                    type: string
                  version:
                    description: Its version.
                    type: string
                type: object
              skipped:
                description: >-
                  The optional objects that were left out because the cluster does not serve
                  their kind.
                items:
                  type: string
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Created At
      type: string
    name: v2
    schema:
      openAPIV3Schema:
        description: "Sets up what all components share: their namespace, the service mesh, monitoring and trusted certificates. A cluster has one."
        properties:
          apiVersion:
            description: The API group and version of this object.
            type: string
          kind:
            description: The kind of this object.
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: The state that is asked for.
            properties:
              applicationsNamespace:
                default: opendatahub
                description: >-
                  The namespace that the components run in. It is created if it is missing. It
                  cannot be changed later.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
                x-kubernetes-validations:
                - message: "this field is immutable: it keeps the value that it was created with"
                  rule: self == oldSelf
              clusterDomain:
                description: >-
                  The DNS domain of the cluster, such as `cluster.local`. When omitted, the one
                  in the operator's own pod.
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\.?)?$
                type: string
              devFlags:
                description: Settings for debugging the operator.
                properties:
                  logLevel:
                    description: "How much the operator logs: `error`, `info`, `debug`, or a number that grows with the detail."
                    type: string
                  logmode:
                    default: production
                    description: Has no effect. Use `logLevel`.
                    enum:
                    - devel
                    - development
                    - prod
                    - production
                    - default
                    type: string
                  manifestsUri:
                    description: Has no effect. Use a component's `devFlags.manifests`.
                    type: string
                type: object
              images:
                description: Where the images of all components are pulled from.
                properties:
                  mirrors:
                    description: >-
                      Each image is pulled from the mirror whose `source` is the longest that it
                      starts with, in whole segments.
                    items:
                      description: A copy of a registry, or of a part of it.
                      properties:
                        mirror:
                          description: What takes its place, such as `registry.example.org/kserve`.
                          maxLength: 253
                          pattern: >-
                            ^[a-zA-Z0-9]([-.a-zA-Z0-9]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]([-._a-z0-9]*[a-z0-9])?)*$
                          type: string
                        source:
                          description: The start of the images' names, with the registry, such as `docker.io/kserve`.
                          maxLength: 253
                          pattern: >-
                            ^[a-zA-Z0-9]([-.a-zA-Z0-9]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]([-._a-z0-9]*[a-z0-9])?)*$
                          type: string
                      required:
                      - source
                      - mirror
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-map-keys:
                    - source
                    x-kubernetes-list-type: map
                  pullSecrets:
                    description: "The names of Secrets that pods pull with. None is copied: create each in every namespace that runs such pods."
                    items:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    maxItems: 256
                    type: array
                type: object
              monitoring:
                description: Metrics, traces and alerts of the platform.
                properties:
                  alerting:
                    description: Alerts on the metrics. They are on when this block is given, as `{}`.
                    type: object
                  collectorReplicas:
                    description: The number of OpenTelemetry collector pods. When omitted, 2.
                    format: int32
                    maximum: 2147483647.0
                    minimum: -2147483648.0
                    type: integer
                  managementState:
                    description: "`Managed` sets up monitoring. `Removed`, or no value, takes it away."
                    enum:
                    - Managed
                    - Removed
                    type: string
                  metrics:
                    description: The collection of metrics. It is on when `storage` or `resources` is given.
                    properties:
                      exporters:
                        additionalProperties:
                          minLength: 1
                          x-kubernetes-preserve-unknown-fields: true
                        description: >-
                          More OpenTelemetry exporters for metrics, by name. Each is its configuration,
                          as an object or as YAML text. The names `prometheus` and `otlp/tempo` are reserved.
                        maxProperties: 256
                        not:
                          anyOf:
                          - required:
                            - prometheus
                          - required:
                            - otlp/tempo
                        type: object
                      replicas:
                        description: The number of Prometheus pods.
                        format: int32
                        maximum: 2147483647.0
                        minimum: 0.0
                        type: integer
                      resources:
                        description: The compute resources of Prometheus.
                        properties:
                          cpulimit:
                            default: 500m
                            description: The most CPU that may be used.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          cpurequest:
                            default: 100m
                            description: The CPU that is reserved.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          memorylimit:
                            default: 512Mi
                            description: The most memory that may be used.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          memoryrequest:
                            default: 256Mi
                            description: The memory that is reserved.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                        type: object
                      storage:
                        description: Where metrics are kept.
                        properties:
                          retention:
                            default: 90d
                            description: How long metrics are kept.
                            type: string
                          size:
                            default: 5Gi
                            description: The size of the volume.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: replicas needs storage or resources
                      rule: "!has(self.replicas) || self.replicas == 0 || has(self.storage) || has(self.resources)"
                  namespace:
                    default: opendatahub
                    description: The namespace that monitoring runs in. It cannot be changed later.
                    maxLength: 63
                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                    type: string
                    x-kubernetes-validations:
                    - message: "this field is immutable: it keeps the value that it was created with"
                      rule: self == oldSelf
                  traces:
                    description: The collection of traces. It is on when this block is given.
                    properties:
                      exporters:
                        additionalProperties:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More OpenTelemetry exporters for traces, by name. Each is its configuration.
                        maxProperties: 256
                        type: object
                      sampleRatio:
                        default: "0.1"
                        description: The share of traces that are kept, from `0` to `1`.
                        pattern: ^(0(\.[0-9]+)?|1(\.0+)?)$
                        type: string
                      storage:
                        description: Where traces are kept.
                        properties:
                          backend:
                            default: pv
                            description: >-
                              A persistent volume (`pv`), or a bucket in S3 (`s3`) or Google Cloud Storage
                              (`gcs`).
                            enum:
                            - pv
                            - s3
                            - gcs
                            type: string
                          retention:
                            default: 2160h
                            description: How long traces are kept.
                            type: string
                          secret:
                            description: The Secret with the bucket's address and credentials.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          size:
                            description: The size of the persistent volume.
                            maxLength: 64
                            pattern: ^([+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?)?$
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: the backends s3 and gcs need a secret
                          rule: self.backend == 'pv' || has(self.secret)
                        - message: only the backend pv takes a size
                          rule: self.backend == 'pv' || !has(self.size)
                      tls:
                        description: TLS between the collector and the store of traces.
                        properties:
                          caConfigMap:
                            description: The ConfigMap with the certificate authority.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          certificateSecret:
                            description: The Secret with the certificate and its key.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          enabled:
                            default: true
                            description: Whether TLS is used.
                            type: boolean
                        type: object
                    required:
                    - storage
                    type: object
                type: object
                x-kubernetes-validations:
                - message: alerting needs metrics.storage or metrics.resources
                  rule: "!has(self.alerting) || (has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))"
                - message: >-
                    collectorReplicas must be above 0, and needs metrics.storage, metrics.resources
                    or traces
                  rule: "!has(self.collectorReplicas) || (self.collectorReplicas > 0 && (has(self.traces) || (has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))))"
              patches:
                description: >-
                  Changes to any object that the operator installs. They are applied in order,
                  after all other settings.
                items:
                  description: A change to one object.
                  properties:
                    patch:
                      description: >-
                        Merged into the object. Lists of named things are merged by name, and `null`
                        removes a field.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    target:
                      description: The object to change.
                      properties:
                        kind:
                          description: Its kind, such as `Deployment`.
                          maxLength: 63
                          minLength: 1
                          type: string
                        name:
                          description: Its name.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: >-
                            Its namespace. When omitted, the object of that kind and name in every
                            namespace.
                          maxLength: 63
                          minLength: 1
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                  required:
                  - target
                  - patch
                  type: object
                maxItems: 256
                type: array
              placement:
                description: "Where the platform's pods run: those of the components, of Knative, of the mesh and of the prerequisites."
                properties:
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: The labels that a node must have. A DaemonSet keeps its own nodes.
                    maxProperties: 256
                    type: object
                  priorityClassName:
                    description: The pods' PriorityClass.
                    maxLength: 253
                    type: string
                  tolerations:
                    description: The taints that a node may have.
                    items:
                      description: A toleration, as in a Pod.
                      properties:
                        effect:
                          description: The taint's effect. When omitted, any effect.
                          type: string
                        key:
                          description: The taint's key. When omitted, any key.
                          type: string
                        operator:
                          description: "`Equal` compares the taint's value, and `Exists` takes any. When omitted, `Equal`."
                          type: string
                        tolerationSeconds:
                          description: >-
                            How long a pod stays on a node after it gets a `NoExecute` taint. When omitted,
                            for good.
                          format: int64
                          type: integer
                        value:
                          description: The taint's value.
                          type: string
                      type: object
                    maxItems: 256
                    type: array
                type: object
              prerequisites:
                description: The operators of Knative and of the mesh, and the CRDs of the Gateway API.
                properties:
                  managementState:
                    default: Unmanaged
                    description: "`Managed` installs what the spec needs and the cluster lacks. `Unmanaged` installs nothing, and hands what was installed over to you."
                    enum:
                    - Managed
                    - Unmanaged
                    type: string
                  subscriptions:
                    description: >-
                      How to subscribe to each package on OpenShift, where that differs from the
                      defaults.
                    items:
                      description: The fields have the names that they have in OLM's Subscription.
                      properties:
                        channel:
                          description: When omitted, `stable`.
                          maxLength: 253
                          minLength: 1
                          type: string
                        installPlanApproval:
                          description: "`Manual` installs and upgrades only when you approve the InstallPlan. When omitted, `Automatic`."
                          enum:
                          - Automatic
                          - Manual
                          type: string
                        name:
                          description: The package.
                          enum:
                          - serverless-operator
                          - servicemeshoperator
                          - servicemeshoperator3
                          type: string
                        source:
                          description: The CatalogSource. When omitted, `redhat-operators`.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          type: string
                        sourceNamespace:
                          description: Its namespace. When omitted, `openshift-marketplace`.
                          maxLength: 63
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              release:
                description: >-
                  The release of Open Data Hub whose components run. When omitted, the one that
                  runs, and `2.35` for a new install.
                enum:
                - "2.35"
                - "3.5"
                type: string
              serviceMesh:
                description: The service mesh, which KServe needs when Knative's network is Istio.
                properties:
                  auth:
                    description: >-
                      The authorization of requests to models, which is set up when Authorino is
                      installed.
                    properties:
                      audiences:
                        default:
                        - https://kubernetes.default.svc
                        description: The audiences that a caller's token may be issued for.
                        items:
                          type: string
                        maxItems: 256
                        type: array
                      namespace:
                        description: >-
                          The namespace that Authorino runs in. When omitted, the applications namespace
                          plus `-auth-provider`.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                    type: object
                  controlPlane:
                    description: The mesh's control plane.
                    properties:
                      metricsCollection:
                        default: Istio
                        description: "`Istio` has Prometheus collect the metrics of the control plane and the proxies. `None` does not."
                        enum:
                        - Istio
                        - None
                        type: string
                      name:
                        default: data-science-smcp
                        description: Its name.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
                      namespace:
                        default: istio-system
                        description: Its namespace.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                    type: object
                  managementState:
                    default: Removed
                    description: "`Managed` creates the control plane. `Unmanaged` uses the one that you set up. `Removed` uses no mesh."
                    enum:
                    - Managed
                    - Unmanaged
                    - Removed
                    type: string
                type: object
              trustedCABundle:
                description: >-
                  Certificate authorities that workloads trust, as the ConfigMap
                  `odh-trusted-ca-bundle` in their namespaces.
                properties:
                  customCABundle:
                    default: ""
                    description: Your own certificate authorities, in PEM.
                    type: string
                  managementState:
                    default: Removed
                    description: "`Managed` keeps the ConfigMaps current, `Unmanaged` leaves them as they are, and `Removed` deletes them."
                    enum:
                    - Managed
                    - Unmanaged
                    - Removed
                    type: string
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            description: The state that the operator last saw.
            properties:
              conditions:
                description: >-
                  What is ready, what is awaited and what went wrong. `Ready`, `Reconciling` and
                  `Stalled` sum up the others.
                items:
                  description: One aspect of a resource's state.
                  properties:
                    lastHeartbeatTime:
                      description: Not written. Objects from older Open Data Hub releases may have it.
                      format: date-time
                      type: string
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it, for people.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this condition is about.
                      format: int64
                      minimum: 0.0
                      type: integer
                    reason:
                      description: The cause, as one CamelCase word for programs.
                      type: string
                    severity:
                      description: "`Info` or `Warning` when a false condition is no error."
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect, such as `Ready`.
                      maxLength: 316
                      pattern: >-
                        ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              errorMessage:
                description: >-
                  Not written; the conditions carry errors. Objects from older Open Data Hub
                  releases may have it.
                type: string
              initializationDigest:
                description: The digest of the DSCInitialization's spec that this status is about.
                type: string
              inventory:
                description: >-
                  The objects that the operator made for this resource. It prunes and removes
                  only these.
                items:
                  description: An object that the operator made, or is about to make.
                  properties:
                    apiVersion:
                      description: The object's API group and version.
                      type: string
                    kind:
                      description: The object's kind.
                      type: string
                    name:
                      description: The object's name.
                      type: string
                    namespace:
                      description: The object's namespace, unless it is cluster-scoped.
                      type: string
                    pending:
                      description: True while the object is planned but not yet created.
                      type: boolean
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                default: -1
                description: >-
                  The generation of the spec that this status is about, or -1 until the operator
                  has seen the object.
                format: int64
                type: integer
              odhRelease:
                description: The release of Open Data Hub whose components run.
                enum:
                - "2.35"
                - "3.5"
                type: string
              phase:
                description: The state in a word or two. It is `Ready` when all is done.
                type: string
              relatedObjects:
                description: >-
                  Not written; see `inventory`. Objects from older Open Data Hub releases may
                  have it.
                items:
                  description: A reference to another object.
                  properties:
                    apiVersion:
                      description: The object's API group and version.
                      type: string
                    fieldPath:
                      description: The part of the object that is meant.
                      type: string
                    kind:
                      description: The object's kind.
                      type: string
                    name:
                      description: The object's name.
                      type: string
                    namespace:
                      description: The object's namespace.
                      type: string
                    resourceVersion:
                      description: The revision of the object that is meant.
                      type: string
                    uid:
                      description: The object's UID.
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              release:
                description: The release of the platform that is installed.
                properties:
                  name:
                    description: The name of the distribution, such as `Open Data Hub`.
                    type: string
                  version:
                    description: Its version.
                    type: string
                type: object
              skipped:
                description: >-
                  The optional objects that were left out because the cluster does not serve
                  their kind.
                items:
                  type: string
                type: array
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}

# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: monitorings.services.platform.opendatahub.io
spec:
  conversion:
    strategy: None
  group: services.platform.opendatahub.io
  names:
    kind: Monitoring
    listKind: MonitoringList
    plural: monitorings
    singular: monitoring
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.url
      name: URL
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Metrics, traces and alerts of the platform. The operator writes this resource
          from the DSCInitialization.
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
            description: The state that is asked for.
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
                        type: string
                      size:
                        description: The size of the persistent volume.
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
                        type: string
                      certificateSecret:
                        description: The Secret with the certificate and its key.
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
            x-kubernetes-map-type: atomic
            x-kubernetes-validations:
            - message: alerting needs metrics.storage or metrics.resources
              rule: "!has(self.alerting) || (has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))"
            - message: >-
                collectorReplicas must be above 0, and needs metrics.storage, metrics.resources
                or traces
              rule: "!has(self.collectorReplicas) || (self.collectorReplicas > 0 && (has(self.traces) || (has(self.metrics) && (has(self.metrics.storage) || has(self.metrics.resources)))))"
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
              phase:
                description: The state in a word or two. It is `Ready` when all is done.
                type: string
              skipped:
                description: >-
                  The optional objects that were left out because the cluster does not serve
                  their kind.
                items:
                  type: string
                type: array
              url:
                description: Where the web interface is served.
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - message: there is one Monitoring, and its name must be default-monitoring
          rule: self.metadata.name == 'default-monitoring'
    served: true
    storage: true
    subresources:
      status: {}

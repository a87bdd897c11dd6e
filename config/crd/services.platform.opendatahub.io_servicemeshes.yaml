# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicemeshes.services.platform.opendatahub.io
spec:
  conversion:
    strategy: None
  group: services.platform.opendatahub.io
  names:
    kind: ServiceMesh
    listKind: ServiceMeshList
    plural: servicemeshes
    singular: servicemesh
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          The service mesh of the platform. The operator writes this resource from the
          DSCInitialization.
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
            x-kubernetes-map-type: atomic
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
              provider:
                description: "The kind of mesh in use: Service Mesh 2 (`Maistra`), Sail or Service Mesh 3 (`Sail`), or Istio from Helm or istioctl (`Istio`). The choice holds until the mesh is `Removed`."
                enum:
                - Maistra
                - Sail
                - Istio
                type: string
              skipped:
                description: >-
                  The optional objects that were left out because the cluster does not serve
                  their kind.
                items:
                  type: string
                type: array
            type: object
        type: object
        x-kubernetes-validations:
        - message: there is one ServiceMesh, and its name must be default-servicemesh
          rule: self.metadata.name == 'default-servicemesh'
    served: true
    storage: true
    subresources:
      status: {}

# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modules.components.platform.opendatahub.io
spec:
  conversion:
    strategy: None
  group: components.platform.opendatahub.io
  names:
    kind: Module
    listKind: ModuleList
    plural: modules
    singular: module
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
          A component that has an operator of its own. The operator writes this resource
          from the DataScienceCluster.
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
              deployments:
                description: >-
                  The size and placement of the component's Deployments. These win over an edit
                  of the Deployment itself.
                items:
                  description: Each field that is given replaces the value in the manifests.
                  properties:
                    affinity:
                      description: The nodes and pods to run on or beside, as in a pod.
                      properties:
                        nodeAffinity:
                          description: The nodes to run on.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        podAffinity:
                          description: The pods to run beside.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        podAntiAffinity:
                          description: The pods to keep away from.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    container:
                      description: The container that `resources` and `env` are for. When omitted, the first.
                      type: string
                    env:
                      description: >-
                        Variables of the container, as in a pod. Each replaces the one of its name, and
                        the others stay.
                      items:
                        description: One variable.
                        properties:
                          name:
                            description: The variable's name.
                            minLength: 1
                            type: string
                          value:
                            description: Its value.
                            type: string
                          valueFrom:
                            description: Where its value comes from.
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key.
                                    type: string
                                  name:
                                    description: Its name, in the pod's namespace.
                                    type: string
                                  optional:
                                    description: Whether the pod may start without it.
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                              fieldRef:
                                description: A field of the pod.
                                properties:
                                  apiVersion:
                                    description: The version that the path is for.
                                    type: string
                                  fieldPath:
                                    description: The path, such as `metadata.name`.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                              resourceFieldRef:
                                description: A request or limit.
                                properties:
                                  containerName:
                                    description: The container that has it.
                                    type: string
                                  divisor:
                                    description: The unit, such as `1Mi`.
                                    type: string
                                  resource:
                                    description: Which, such as `limits.memory`.
                                    type: string
                                required:
                                - resource
                                type: object
                              secretKeyRef:
                                description: A key of a Secret.
                                properties:
                                  key:
                                    description: The key.
                                    type: string
                                  name:
                                    description: Its name, in the pod's namespace.
                                    type: string
                                  optional:
                                    description: Whether the pod may start without it.
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                            type: object
                        required:
                        - name
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    name:
                      description: The name of one of the component's Deployments.
                      maxLength: 253
                      minLength: 1
                      type: string
                    nodeSelector:
                      additionalProperties:
                        type: string
                      description: The labels that a node must have.
                      type: object
                    priorityClassName:
                      description: The PriorityClass of the pods.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                      type: string
                    replicas:
                      description: The number of pods. With 0, the component is not Ready.
                      format: int32
                      maximum: 2147483647.0
                      minimum: 0.0
                      type: integer
                    resources:
                      description: All of the container's compute resources.
                      properties:
                        limits:
                          additionalProperties:
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          description: The most that the container may use, by resource name.
                          type: object
                        requests:
                          additionalProperties:
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          description: What is reserved for the container, by resource name.
                          type: object
                      type: object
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
                      type: array
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              devFlags:
                description: Settings for trying out a change to the component. Not for production.
                properties:
                  manifests:
                    description: >-
                      Archives whose manifests replace the shipped ones. The operator's
                      `--allow-manifests-from` must allow each.
                    items:
                      description: An archive of kustomize manifests.
                      properties:
                        contextDir:
                          default: manifests
                          description: The folder that holds the manifests, below the archive's top folder.
                          type: string
                        sourcePath:
                          default: ""
                          description: The folder to render, below `contextDir`. When empty, the component's usual one.
                          type: string
                        uri:
                          default: ""
                          description: The URL of a gzipped tar archive, such as that of a Git branch.
                          type: string
                      type: object
                    type: array
                type: object
              settings:
                description: The spec of the resource that the module's operator acts on.
                type: object
                x-kubernetes-preserve-unknown-fields: true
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
              releases:
                description: The projects that make up the component, as its manifests name them.
                items:
                  description: One project in a component.
                  properties:
                    name:
                      description: The project's name.
                      type: string
                    repoUrl:
                      description: Where its source is.
                      type: string
                    version:
                      description: The version that is installed.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              skipped:
                description: >-
                  The optional objects that were left out because the cluster does not serve
                  their kind.
                items:
                  type: string
                type: array
              url:
                description: Where its web interface is served.
                type: string
              workbenchNamespace:
                description: The namespace that workbenches run in by default.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}

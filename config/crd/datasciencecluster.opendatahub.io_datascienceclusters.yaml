# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: datascienceclusters.datasciencecluster.opendatahub.io
spec:
  conversion:
    strategy: None
  group: datasciencecluster.opendatahub.io
  names:
    kind: DataScienceCluster
    listKind: DataScienceClusterList
    plural: datascienceclusters
    shortNames:
    - dsc
    singular: datasciencecluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: >-
          Chooses the components of the platform, and reports whether they are ready. A
          cluster has one.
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
              components:
                description: The components and their settings. One that is not listed is not installed.
                properties:
                  aigateway:
                    description: The gateway for generative AI.
                    properties:
                      batchGateway:
                        description: The gateway for batch inference.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      modelsAsAService:
                        description: Models as a service, with keys and rate limits.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                    type: object
                  aipipelines:
                    description: >-
                      Another name for `datasciencepipelines`. If both are given, their states must
                      agree.
                    properties:
                      argoWorkflowsControllers:
                        description: The Argo Workflows controllers that run the pipelines.
                        properties:
                          managementState:
                            default: Managed
                            description: "`Managed` installs them. `Removed` uses the Argo Workflows that you installed."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  codeflare:
                    description: CodeFlare, which secures Ray clusters and queues groups of workloads.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  dashboard:
                    description: The web interface of the platform.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  datasciencepipelines:
                    description: Pipelines, which run the steps of an ML workflow.
                    properties:
                      argoWorkflowsControllers:
                        description: The Argo Workflows controllers that run the pipelines.
                        properties:
                          managementState:
                            default: Managed
                            description: "`Managed` installs them. `Removed` uses the Argo Workflows that you installed."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  feastoperator:
                    description: Feast, a feature store.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  kserve:
                    description: KServe, which serves each model from its own pods.
                    properties:
                      acceptLosses:
                        description: >-
                          Whether an adoption goes on although it changes settings. When omitted, it
                          stalls and names them.
                        type: boolean
                      adopt:
                        description: >-
                          Whether to take over a KServe that Helm or kubectl installed in the
                          applications namespace.
                        type: boolean
                      authentication:
                        description: >-
                          Whether every model needs a token (`Required`), or only those that ask for one
                          themselves or through their namespace (`OnRequest`, the default).
                        enum:
                        - OnRequest
                        - Required
                        type: string
                      config:
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                        description: >-
                          Changes to the JSON values of the ConfigMap `inferenceservice-config`, by its
                          keys. Each is an object, or one as JSON text, and is merged key by key after all
                          other settings. In JSON text, `null` removes a key.
                        maxProperties: 256
                        type: object
                      defaultDeploymentMode:
                        description: "How a model runs unless it chooses for itself: on Knative (`Serverless`) or as a plain Deployment (`RawDeployment`). When omitted it is `Serverless`, or `RawDeployment` if `serving` is `Removed`."
                        enum:
                        - Serverless
                        - RawDeployment
                        type: string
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      distribution:
                        description: "Whose KServe runs: the project's own release (`Community`), the one in the operator (`BuiltIn`) or that of `OpenDataHub`. When omitted, a KServe that runs stays as it is. A new one is Open Data Hub's on OpenShift and `Community` elsewhere, as far as the operator has their manifests."
                        enum:
                        - BuiltIn
                        - Community
                        - OpenDataHub
                        type: string
                      enableLLMInferenceServiceConsoleDashboards:
                        description: Whether the console has dashboards for LLMInferenceServices. It has no effect.
                        type: boolean
                      enableLLMInferenceServiceTLS:
                        description: Whether LLMInferenceServices use TLS. It needs release 3.5.
                        type: boolean
                      ingress:
                        description: >-
                          How RawDeployment models are exposed. Each field that is omitted keeps the
                          manifests' setting.
                        properties:
                          className:
                            description: >-
                              The class of each Ingress. `""` sets none, so that the cluster's default class,
                              or a model's annotation `kubernetes.io/ingress.class`, decides.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          domain:
                            description: The domain that the models' hosts are in, such as `models.example.com`.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                            x-kubernetes-validations:
                            - message: each part may have at most 63 characters
                              optionalOldSelf: true
                              rule: "!self.matches('[^./]{64}') || oldSelf == optional.of(self)"
                          domainTemplate:
                            description: >-
                              A Go template for a model's host, such as `{{ .Name }}-{{ .Namespace }}.{{
                              .IngressDomain }}`.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: each model needs a host of its own, so use both .Name and .Namespace
                              rule: self == '' || (self.matches('[.]Name([^s]|$)') && self.contains('.Namespace'))
                          gateway:
                            description: The parent Gateway of each HTTPRoute, as `namespace/name`.
                            pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?/[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                            type: string
                          pathTemplate:
                            description: >-
                              A Go template for a path on `domain` that also leads to the model, such as
                              `/serving/{{ .Namespace }}/{{ .Name }}`. An Ingress does not get it.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: a path starts with a slash
                              rule: self == '' || self.startsWith('/') || self.startsWith('{{')
                          type:
                            description: "What KServe makes for each model: nothing (`None`, the default), an Ingress (`Ingress`) or HTTPRoutes (`GatewayAPI`)."
                            enum:
                            - None
                            - Ingress
                            - GatewayAPI
                            type: string
                          urlScheme:
                            description: >-
                              The scheme of the URL in a model's status. It sets up no TLS. When omitted,
                              `https` where the platform serves a certificate, which then also redirects plain
                              HTTP.
                            enum:
                            - http
                            - https
                            type: string
                        type: object
                      llm:
                        description: >-
                          The controller of LLMInferenceServices, and its presets. It needs `Community`
                          and the Gateway API.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      modelCache:
                        description: A cache of models on the nodes' disks. It needs the distribution `Community`.
                        properties:
                          cacheSize:
                            description: The disk space of the cache on each node.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                          nodeNames:
                            description: The nodes that hold a cache, by name.
                            items:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            maxItems: 5000
                            type: array
                          nodeSelector:
                            description: The nodes that hold a cache, by label.
                            properties:
                              matchExpressions:
                                description: Tests that must all pass.
                                items:
                                  description: A test of one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      type: string
                                    operator:
                                      description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                                      type: string
                                    values:
                                      description: The values for `In` and `NotIn`.
                                      items:
                                        type: string
                                      maxItems: 5000
                                      type: array
                                  required:
                                  - key
                                  - operator
                                  type: object
                                maxItems: 256
                                type: array
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 256
                                type: object
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: a Managed modelCache needs cacheSize, and nodeNames or nodeSelector
                          rule: "!has(self.managementState) || self.managementState != 'Managed' || (has(self.cacheSize) && (has(self.nodeSelector) || (has(self.nodeNames) && size(self.nodeNames) > 0)))"
                        - message: set nodeNames or nodeSelector, not both
                          rule: "!has(self.nodeNames) || !has(self.nodeSelector)"
                      modelsAsService:
                        description: The older place of `aigateway.modelsAsAService`. It needs release 3.5.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      nim:
                        description: The integration with NVIDIA NIM.
                        properties:
                          airGapped:
                            description: Whether NIM must work without the internet. It has no effect.
                            type: boolean
                          managementState:
                            default: Managed
                            description: "`Managed` lets users serve NIM models. `Removed` does not."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      oauthProxy:
                        description: The proxy that authenticates requests to a model. It needs release 3.5.
                        properties:
                          resources:
                            description: The compute resources of the proxy's container.
                            properties:
                              limits:
                                additionalProperties:
                                  pattern: >-
                                    ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                  x-kubernetes-int-or-string: true
                                description: The most that the container may use, by resource name.
                                maxProperties: 256
                                type: object
                              requests:
                                additionalProperties:
                                  pattern: >-
                                    ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                  x-kubernetes-int-or-string: true
                                description: What is reserved for the container, by resource name.
                                maxProperties: 256
                                type: object
                            type: object
                        type: object
                      rawDeploymentServiceConfig:
                        default: Headless
                        description: >-
                          Whether the Service of a RawDeployment model has a cluster IP (`Headed`) or not
                          (`Headless`).
                        enum:
                        - Headless
                        - Headed
                        type: string
                      runtimes:
                        description: >-
                          Changes to the distribution's ClusterServingRuntimes. Those that are not named
                          are installed as they are.
                        items:
                          description: Changes to one runtime.
                          properties:
                            image:
                              description: The image of its model server.
                              maxLength: 512
                              pattern: ^[a-zA-Z0-9][-._:/a-zA-Z0-9]*(@[a-z0-9]+:[a-f0-9]+)?$
                              type: string
                            managementState:
                              description: "`Managed`, or no value, installs it. `Removed` takes it away."
                              enum:
                              - Managed
                              - Removed
                              type: string
                            name:
                              description: The name of the ClusterServingRuntime, such as `kserve-sklearnserver`.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 256
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      serving:
                        default: {}
                        description: >-
                          Knative Serving, which runs models in Serverless mode. When omitted it is
                          `Managed`, except in a `v2` DataScienceCluster, where it is `Removed`.
                        properties:
                          ingressGateway:
                            description: The gateway through which requests from outside reach the models.
                            properties:
                              certificate:
                                description: The gateway's TLS certificate.
                                properties:
                                  issuerRef:
                                    description: The issuer, for the type `CertManager`.
                                    properties:
                                      group:
                                        description: The API group of an external issuer.
                                        type: string
                                      kind:
                                        description: "`ClusterIssuer`, or by default an `Issuer` in the gateway's namespace."
                                        type: string
                                      name:
                                        description: Its name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  secretName:
                                    description: >-
                                      The Secret that holds it, in the namespace of the ingress gateway. When
                                      omitted, `knative-serving-cert`.
                                    maxLength: 253
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                                    type: string
                                  type:
                                    default: OpenshiftDefaultIngress
                                    description: "Where it comes from: the operator issues it (`SelfSigned`), you create the Secret (`Provided`), cert-manager issues it (`CertManager`), or it is a copy of that of OpenShift's router (`OpenshiftDefaultIngress`)."
                                    enum:
                                    - SelfSigned
                                    - Provided
                                    - CertManager
                                    - OpenshiftDefaultIngress
                                    type: string
                                type: object
                                x-kubernetes-validations:
                                - message: type CertManager needs issuerRef
                                  rule: "!has(self.type) || self.type != 'CertManager' || has(self.issuerRef)"
                              domain:
                                description: >-
                                  The host that the gateway answers for, usually a wildcard such as
                                  `*.apps.example.com`. When omitted, every host under OpenShift's ingress domain.
                                maxLength: 253
                                pattern: >-
                                  ^((\*|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*)?$
                                type: string
                              service:
                                description: >-
                                  The Service of the mesh's ingress gateway, as `namespace/name`. When omitted,
                                  the gateway that comes with the mesh, or else the Service beside the control plane
                                  whose label `istio` is `ingressgateway` or `ingress`.
                                maxLength: 127
                                pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?/)?[a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                                type: string
                                x-kubernetes-validations:
                                - message: each part may have at most 63 characters
                                  optionalOldSelf: true
                                  rule: "!self.matches('[^./]{64}') || oldSelf == optional.of(self)"
                            type: object
                          knative:
                            description: >-
                              Merged into the spec of the KnativeServing, after all other settings. Lists of
                              named things are merged by name.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          managementState:
                            default: Managed
                            description: "`Managed` creates the KnativeServing and its gateways. `Unmanaged` uses the Knative that you set up. `Removed` runs KServe without Knative."
                            enum:
                            - Managed
                            - Unmanaged
                            - Removed
                            type: string
                          name:
                            default: knative-serving
                            description: The name of the KnativeServing, in the namespace `knative-serving`.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          network:
                            description: >-
                              What carries requests to the models of a `Managed` Knative. Only `Istio`, the
                              default, needs a service mesh.
                            enum:
                            - Istio
                            - Kourier
                            - GatewayAPI
                            type: string
                        type: object
                      version:
                        description: >-
                          The release of `Community`, such as `v0.20.0`. When omitted, the one that runs,
                          or else the newest.
                        maxLength: 63
                        minLength: 1
                        type: string
                      whenModelsExist:
                        description: >-
                          Whether what a model needs, such as KServe, Knative or its runtime, stays until
                          the last such model has gone (`Wait`, the default), or is removed regardless
                          (`Proceed`).
                        enum:
                        - Proceed
                        - Wait
                        type: string
                      wva:
                        description: The workload variant autoscaler. It needs release 3.5.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                    type: object
                  kueue:
                    description: Kueue, which queues jobs and shares out quota.
                    properties:
                      autoCreateQueues:
                        description: >-
                          Whether the default queues are created. When omitted, they are in release 2.35
                          and not in 3.5.
                        type: boolean
                      defaultClusterQueueName:
                        default: default
                        description: The name of the ClusterQueue that is created when it is missing.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
                      defaultLocalQueueName:
                        default: default
                        description: The name of the LocalQueue that is created in each namespace that Kueue manages.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs Kueue. `Unmanaged` sets up queues for a Kueue operator that you installed. `Removed`, or no value, does neither."
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                  llamastackoperator:
                    description: Llama Stack, a server for generative AI applications.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  mcplifecycleoperator:
                    description: The operator for MCP servers.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  mlflowoperator:
                    description: MLflow, which tracks experiments.
                    properties:
                      gateway:
                        description: The gateway that exposes MLflow.
                        properties:
                          domain:
                            description: The gateway's DNS name.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                            x-kubernetes-validations:
                            - message: each part may have at most 63 characters
                              optionalOldSelf: true
                              rule: "!self.matches('[^./]{64}') || oldSelf == optional.of(self)"
                        required:
                        - domain
                        type: object
                      gatewayName:
                        description: The name of that gateway.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      sectionTitle:
                        description: The section of the console's menu that links to MLflow.
                        type: string
                    type: object
                  modelmeshserving:
                    description: ModelMesh, which serves many models from shared pods.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  modelregistry:
                    description: The model registry, which records models and their versions.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      registriesNamespace:
                        default: odh-model-registries
                        description: >-
                          The namespace that registries run in. It cannot be changed while the component
                          is `Managed`.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: registriesNamespace is immutable while the state is Managed
                      rule: "!has(self.managementState) || self.managementState != 'Managed' || !has(oldSelf.managementState) || oldSelf.managementState != 'Managed' || oldSelf.registriesNamespace == '' || self.registriesNamespace == oldSelf.registriesNamespace"
                  ogx:
                    description: OGX, the successor of Llama Stack.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  ray:
                    description: KubeRay, which runs Ray clusters.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  sparkoperator:
                    description: The operator for Apache Spark.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  trainer:
                    description: Kubeflow Trainer, which runs training jobs.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  trainingoperator:
                    description: The Kubeflow training operator, which runs distributed training jobs.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  trustyai:
                    description: TrustyAI, which evaluates, explains and guards models.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      eval:
                        description: What evaluation jobs may do.
                        properties:
                          lmeval:
                            description: What jobs that evaluate language models may do.
                            properties:
                              permitCodeExecution:
                                default: deny
                                description: Whether a job may run code that comes with a model or a data set.
                                enum:
                                - allow
                                - deny
                                type: string
                              permitOnline:
                                default: deny
                                description: Whether a job may reach the internet.
                                enum:
                                - allow
                                - deny
                                type: string
                            type: object
                        required:
                        - lmeval
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      mcpGuardrailsMode:
                        description: Whether TrustyAI runs only its guardrails for MCP. It needs release 3.5.
                        type: boolean
                    type: object
                  workbenches:
                    description: "Workbenches: notebook servers and their images."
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      workbenchNamespace:
                        default: opendatahub
                        description: The namespace that workbenches run in by default. It cannot be changed later.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                        x-kubernetes-validations:
                        - message: "this field is immutable: it keeps the value that it was created with"
                          rule: self == oldSelf
                      workbenchesV2:
                        description: The second generation of workbenches. It has no effect.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                    type: object
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            description: The state that the operator last saw.
            properties:
              components:
                description: The state of each component.
                properties:
                  aigateway:
                    description: The gateway for generative AI.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  aipipelines:
                    description: The same as `datasciencepipelines`.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  batchGateway:
                    description: The gateway for batch inference.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                  codeflare:
                    description: CodeFlare, which secures Ray clusters and queues groups of workloads.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  dashboard:
                    description: The web interface of the platform.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                      url:
                        description: Where the web interface is served.
                        type: string
                    type: object
                  datasciencepipelines:
                    description: Pipelines, which run the steps of an ML workflow.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  feastoperator:
                    description: Feast, a feature store.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  kserve:
                    description: KServe, which serves each model from its own pods.
                    properties:
                      defaultDeploymentMode:
                        description: The mode that KServe is configured to use for a model that does not choose one.
                        type: string
                      distribution:
                        description: Whose KServe is installed. It stays so until the spec names another.
                        enum:
                        - BuiltIn
                        - Community
                        - OpenDataHub
                        type: string
                      gatewayNamespace:
                        description: The namespace of the gateway's certificate.
                        type: string
                      gatewaySecret:
                        description: The Secret that the gateway is told of.
                        type: string
                      hasMesh:
                        description: Whether a Serverless model would run on Istio.
                        type: boolean
                      ingressType:
                        description: The `ingress.type` that the spec last named.
                        enum:
                        - None
                        - Ingress
                        - GatewayAPI
                        type: string
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                      manifestsSource:
                        description: "Where KServe's manifests come from: the operator's binary (`BuiltIn`), its manifests folder (`Folder`) or `devFlags` (`Download`)."
                        enum:
                        - BuiltIn
                        - Folder
                        - Download
                        type: string
                      pulledMirrors:
                        description: The digest of the mirrors that the models' images are from.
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
                      serverlessMode:
                        description: "`Managed` when models can run in Serverless mode, else `Removed`."
                        type: string
                      shippedManifestsSource:
                        description: >-
                          While `manifestsSource` is `Download`, the source that KServe returns to when
                          `devFlags` is cleared.
                        enum:
                        - BuiltIn
                        - Folder
                        - Download
                        type: string
                      version:
                        description: >-
                          The release that runs. During an upgrade it is the old one, until the rollout
                          has finished.
                        type: string
                    type: object
                  kueue:
                    description: Kueue, which queues jobs and shares out quota.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  llamastackoperator:
                    description: Llama Stack, a server for generative AI applications.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  mcplifecycleoperator:
                    description: The operator for MCP servers.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  mlflowoperator:
                    description: MLflow.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  modelmeshserving:
                    description: ModelMesh, which serves many models from shared pods.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  modelregistry:
                    description: The model registry, which records models and their versions.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                      registriesNamespace:
                        description: The namespace that registries run in.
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
                    type: object
                  modelsAsAService:
                    description: Models as a service.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                  ogx:
                    description: OGX, the successor of Llama Stack.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  ray:
                    description: KubeRay, which runs Ray clusters.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  sparkoperator:
                    description: The operator for Apache Spark.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  trainer:
                    description: Kubeflow Trainer, which runs training jobs.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  trainingoperator:
                    description: The Kubeflow training operator, which runs distributed training jobs.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  trustyai:
                    description: TrustyAI, which evaluates, explains and guards models.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  workbenches:
                    description: "Workbenches: notebook servers and their images."
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                      workbenchNamespace:
                        description: The namespace that workbenches run in by default.
                        type: string
                    type: object
                  workbenchesV2:
                    description: The second generation of workbenches.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                type: object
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
              installedComponents:
                additionalProperties:
                  type: boolean
                description: >-
                  Whether each component is enabled, by its older name. Enabled does not mean
                  ready.
                type: object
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
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    name: v2
    schema:
      openAPIV3Schema:
        description: >-
          Chooses the components of the platform, and reports whether they are ready. A
          cluster has one.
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
              components:
                description: The components and their settings. One that is not listed is not installed.
                properties:
                  aigateway:
                    description: The gateway for generative AI.
                    properties:
                      batchGateway:
                        description: The gateway for batch inference.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      modelsAsAService:
                        description: Models as a service, with keys and rate limits.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                    type: object
                  aipipelines:
                    description: >-
                      Another name for `datasciencepipelines`. If both are given, their states must
                      agree.
                    properties:
                      argoWorkflowsControllers:
                        description: The Argo Workflows controllers that run the pipelines.
                        properties:
                          managementState:
                            default: Managed
                            description: "`Managed` installs them. `Removed` uses the Argo Workflows that you installed."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  codeflare:
                    description: CodeFlare, which secures Ray clusters and queues groups of workloads.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  dashboard:
                    description: The web interface of the platform.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  datasciencepipelines:
                    description: Pipelines, which run the steps of an ML workflow.
                    properties:
                      argoWorkflowsControllers:
                        description: The Argo Workflows controllers that run the pipelines.
                        properties:
                          managementState:
                            default: Managed
                            description: "`Managed` installs them. `Removed` uses the Argo Workflows that you installed."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  feastoperator:
                    description: Feast, a feature store.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  kserve:
                    description: KServe, which serves each model from its own pods.
                    properties:
                      acceptLosses:
                        description: >-
                          Whether an adoption goes on although it changes settings. When omitted, it
                          stalls and names them.
                        type: boolean
                      adopt:
                        description: >-
                          Whether to take over a KServe that Helm or kubectl installed in the
                          applications namespace.
                        type: boolean
                      authentication:
                        description: >-
                          Whether every model needs a token (`Required`), or only those that ask for one
                          themselves or through their namespace (`OnRequest`, the default).
                        enum:
                        - OnRequest
                        - Required
                        type: string
                      config:
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                        description: >-
                          Changes to the JSON values of the ConfigMap `inferenceservice-config`, by its
                          keys. Each is an object, or one as JSON text, and is merged key by key after all
                          other settings. In JSON text, `null` removes a key.
                        maxProperties: 256
                        type: object
                      defaultDeploymentMode:
                        description: "How a model runs unless it chooses for itself: on Knative (`Serverless`) or as a plain Deployment (`RawDeployment`). When omitted it is `Serverless`, or `RawDeployment` if `serving` is `Removed`."
                        enum:
                        - Serverless
                        - RawDeployment
                        type: string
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      distribution:
                        description: "Whose KServe runs: the project's own release (`Community`), the one in the operator (`BuiltIn`) or that of `OpenDataHub`. When omitted, a KServe that runs stays as it is. A new one is Open Data Hub's on OpenShift and `Community` elsewhere, as far as the operator has their manifests."
                        enum:
                        - BuiltIn
                        - Community
                        - OpenDataHub
                        type: string
                      enableLLMInferenceServiceConsoleDashboards:
                        description: Whether the console has dashboards for LLMInferenceServices. It has no effect.
                        type: boolean
                      enableLLMInferenceServiceTLS:
                        description: Whether LLMInferenceServices use TLS. It needs release 3.5.
                        type: boolean
                      ingress:
                        description: >-
                          How RawDeployment models are exposed. Each field that is omitted keeps the
                          manifests' setting.
                        properties:
                          className:
                            description: >-
                              The class of each Ingress. `""` sets none, so that the cluster's default class,
                              or a model's annotation `kubernetes.io/ingress.class`, decides.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          domain:
                            description: The domain that the models' hosts are in, such as `models.example.com`.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                            x-kubernetes-validations:
                            - message: each part may have at most 63 characters
                              optionalOldSelf: true
                              rule: "!self.matches('[^./]{64}') || oldSelf == optional.of(self)"
                          domainTemplate:
                            description: >-
                              A Go template for a model's host, such as `{{ .Name }}-{{ .Namespace }}.{{
                              .IngressDomain }}`.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: each model needs a host of its own, so use both .Name and .Namespace
                              rule: self == '' || (self.matches('[.]Name([^s]|$)') && self.contains('.Namespace'))
                          gateway:
                            description: The parent Gateway of each HTTPRoute, as `namespace/name`.
                            pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?/[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                            type: string
                          pathTemplate:
                            description: >-
                              A Go template for a path on `domain` that also leads to the model, such as
                              `/serving/{{ .Namespace }}/{{ .Name }}`. An Ingress does not get it.
                            maxLength: 1024
                            type: string
                            x-kubernetes-validations:
                            - message: a path starts with a slash
                              rule: self == '' || self.startsWith('/') || self.startsWith('{{')
                          type:
                            description: "What KServe makes for each model: nothing (`None`, the default), an Ingress (`Ingress`) or HTTPRoutes (`GatewayAPI`)."
                            enum:
                            - None
                            - Ingress
                            - GatewayAPI
                            type: string
                          urlScheme:
                            description: >-
                              The scheme of the URL in a model's status. It sets up no TLS. When omitted,
                              `https` where the platform serves a certificate, which then also redirects plain
                              HTTP.
                            enum:
                            - http
                            - https
                            type: string
                        type: object
                      llm:
                        description: >-
                          The controller of LLMInferenceServices, and its presets. It needs `Community`
                          and the Gateway API.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      modelCache:
                        description: A cache of models on the nodes' disks. It needs the distribution `Community`.
                        properties:
                          cacheSize:
                            description: The disk space of the cache on each node.
                            pattern: >-
                              ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                            x-kubernetes-int-or-string: true
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                          nodeNames:
                            description: The nodes that hold a cache, by name.
                            items:
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            maxItems: 5000
                            type: array
                          nodeSelector:
                            description: The nodes that hold a cache, by label.
                            properties:
                              matchExpressions:
                                description: Tests that must all pass.
                                items:
                                  description: A test of one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      type: string
                                    operator:
                                      description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                                      type: string
                                    values:
                                      description: The values for `In` and `NotIn`.
                                      items:
                                        type: string
                                      maxItems: 5000
                                      type: array
                                  required:
                                  - key
                                  - operator
                                  type: object
                                maxItems: 256
                                type: array
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 256
                                type: object
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: a Managed modelCache needs cacheSize, and nodeNames or nodeSelector
                          rule: "!has(self.managementState) || self.managementState != 'Managed' || (has(self.cacheSize) && (has(self.nodeSelector) || (has(self.nodeNames) && size(self.nodeNames) > 0)))"
                        - message: set nodeNames or nodeSelector, not both
                          rule: "!has(self.nodeNames) || !has(self.nodeSelector)"
                      modelsAsService:
                        description: The older place of `aigateway.modelsAsAService`. It needs release 3.5.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      nim:
                        description: The integration with NVIDIA NIM.
                        properties:
                          airGapped:
                            description: Whether NIM must work without the internet. It has no effect.
                            type: boolean
                          managementState:
                            default: Managed
                            description: "`Managed` lets users serve NIM models. `Removed` does not."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                      oauthProxy:
                        description: The proxy that authenticates requests to a model. It needs release 3.5.
                        properties:
                          resources:
                            description: The compute resources of the proxy's container.
                            properties:
                              limits:
                                additionalProperties:
                                  pattern: >-
                                    ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                  x-kubernetes-int-or-string: true
                                description: The most that the container may use, by resource name.
                                maxProperties: 256
                                type: object
                              requests:
                                additionalProperties:
                                  pattern: >-
                                    ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                  x-kubernetes-int-or-string: true
                                description: What is reserved for the container, by resource name.
                                maxProperties: 256
                                type: object
                            type: object
                        type: object
                      rawDeploymentServiceConfig:
                        default: Headless
                        description: >-
                          Whether the Service of a RawDeployment model has a cluster IP (`Headed`) or not
                          (`Headless`).
                        enum:
                        - Headless
                        - Headed
                        type: string
                      runtimes:
                        description: >-
                          Changes to the distribution's ClusterServingRuntimes. Those that are not named
                          are installed as they are.
                        items:
                          description: Changes to one runtime.
                          properties:
                            image:
                              description: The image of its model server.
                              maxLength: 512
                              pattern: ^[a-zA-Z0-9][-._:/a-zA-Z0-9]*(@[a-z0-9]+:[a-f0-9]+)?$
                              type: string
                            managementState:
                              description: "`Managed`, or no value, installs it. `Removed` takes it away."
                              enum:
                              - Managed
                              - Removed
                              type: string
                            name:
                              description: The name of the ClusterServingRuntime, such as `kserve-sklearnserver`.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 256
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      serving:
                        default:
                          managementState: Removed
                        description: >-
                          Knative Serving, which runs models in Serverless mode. When omitted it is
                          `Managed`, except in a `v2` DataScienceCluster, where it is `Removed`.
                        properties:
                          ingressGateway:
                            description: The gateway through which requests from outside reach the models.
                            properties:
                              certificate:
                                description: The gateway's TLS certificate.
                                properties:
                                  issuerRef:
                                    description: The issuer, for the type `CertManager`.
                                    properties:
                                      group:
                                        description: The API group of an external issuer.
                                        type: string
                                      kind:
                                        description: "`ClusterIssuer`, or by default an `Issuer` in the gateway's namespace."
                                        type: string
                                      name:
                                        description: Its name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  secretName:
                                    description: >-
                                      The Secret that holds it, in the namespace of the ingress gateway. When
                                      omitted, `knative-serving-cert`.
                                    maxLength: 253
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                                    type: string
                                  type:
                                    default: OpenshiftDefaultIngress
                                    description: "Where it comes from: the operator issues it (`SelfSigned`), you create the Secret (`Provided`), cert-manager issues it (`CertManager`), or it is a copy of that of OpenShift's router (`OpenshiftDefaultIngress`)."
                                    enum:
                                    - SelfSigned
                                    - Provided
                                    - CertManager
                                    - OpenshiftDefaultIngress
                                    type: string
                                type: object
                                x-kubernetes-validations:
                                - message: type CertManager needs issuerRef
                                  rule: "!has(self.type) || self.type != 'CertManager' || has(self.issuerRef)"
                              domain:
                                description: >-
                                  The host that the gateway answers for, usually a wildcard such as
                                  `*.apps.example.com`. When omitted, every host under OpenShift's ingress domain.
                                maxLength: 253
                                pattern: >-
                                  ^((\*|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)(\.[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*)?$
                                type: string
                              service:
                                description: >-
                                  The Service of the mesh's ingress gateway, as `namespace/name`. When omitted,
                                  the gateway that comes with the mesh, or else the Service beside the control plane
                                  whose label `istio` is `ingressgateway` or `ingress`.
                                maxLength: 127
                                pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?/)?[a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                                type: string
                                x-kubernetes-validations:
                                - message: each part may have at most 63 characters
                                  optionalOldSelf: true
                                  rule: "!self.matches('[^./]{64}') || oldSelf == optional.of(self)"
                            type: object
                          knative:
                            description: >-
                              Merged into the spec of the KnativeServing, after all other settings. Lists of
                              named things are merged by name.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          managementState:
                            default: Managed
                            description: "`Managed` creates the KnativeServing and its gateways. `Unmanaged` uses the Knative that you set up. `Removed` runs KServe without Knative."
                            enum:
                            - Managed
                            - Unmanaged
                            - Removed
                            type: string
                          name:
                            default: knative-serving
                            description: The name of the KnativeServing, in the namespace `knative-serving`.
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                            type: string
                          network:
                            description: >-
                              What carries requests to the models of a `Managed` Knative. Only `Istio`, the
                              default, needs a service mesh.
                            enum:
                            - Istio
                            - Kourier
                            - GatewayAPI
                            type: string
                        type: object
                      version:
                        description: >-
                          The release of `Community`, such as `v0.20.0`. When omitted, the one that runs,
                          or else the newest.
                        maxLength: 63
                        minLength: 1
                        type: string
                      whenModelsExist:
                        description: >-
                          Whether what a model needs, such as KServe, Knative or its runtime, stays until
                          the last such model has gone (`Wait`, the default), or is removed regardless
                          (`Proceed`).
                        enum:
                        - Proceed
                        - Wait
                        type: string
                      wva:
                        description: The workload variant autoscaler. It needs release 3.5.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                    type: object
                  kueue:
                    description: Kueue, which queues jobs and shares out quota.
                    properties:
                      autoCreateQueues:
                        description: >-
                          Whether the default queues are created. When omitted, they are in release 2.35
                          and not in 3.5.
                        type: boolean
                      defaultClusterQueueName:
                        default: default
                        description: The name of the ClusterQueue that is created when it is missing.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
                      defaultLocalQueueName:
                        default: default
                        description: The name of the LocalQueue that is created in each namespace that Kueue manages.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs Kueue. `Unmanaged` sets up queues for a Kueue operator that you installed. `Removed`, or no value, does neither."
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                  llamastackoperator:
                    description: Llama Stack, a server for generative AI applications.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  mcplifecycleoperator:
                    description: The operator for MCP servers.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  mlflowoperator:
                    description: MLflow, which tracks experiments.
                    properties:
                      gateway:
                        description: The gateway that exposes MLflow.
                        properties:
                          domain:
                            description: The gateway's DNS name.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                            x-kubernetes-validations:
                            - message: each part may have at most 63 characters
                              optionalOldSelf: true
                              rule: "!self.matches('[^./]{64}') || oldSelf == optional.of(self)"
                        required:
                        - domain
                        type: object
                      gatewayName:
                        description: The name of that gateway.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$
                        type: string
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      sectionTitle:
                        description: The section of the console's menu that links to MLflow.
                        type: string
                    type: object
                  modelmeshserving:
                    description: ModelMesh, which serves many models from shared pods.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  modelregistry:
                    description: The model registry, which records models and their versions.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      registriesNamespace:
                        default: odh-model-registries
                        description: >-
                          The namespace that registries run in. It cannot be changed while the component
                          is `Managed`.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: registriesNamespace is immutable while the state is Managed
                      rule: "!has(self.managementState) || self.managementState != 'Managed' || !has(oldSelf.managementState) || oldSelf.managementState != 'Managed' || oldSelf.registriesNamespace == '' || self.registriesNamespace == oldSelf.registriesNamespace"
                  ogx:
                    description: OGX, the successor of Llama Stack.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  ray:
                    description: KubeRay, which runs Ray clusters.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  sparkoperator:
                    description: The operator for Apache Spark.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  trainer:
                    description: Kubeflow Trainer, which runs training jobs.
                    properties:
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  trainingoperator:
                    description: The Kubeflow training operator, which runs distributed training jobs.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                    type: object
                  trustyai:
                    description: TrustyAI, which evaluates, explains and guards models.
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      eval:
                        description: What evaluation jobs may do.
                        properties:
                          lmeval:
                            description: What jobs that evaluate language models may do.
                            properties:
                              permitCodeExecution:
                                default: deny
                                description: Whether a job may run code that comes with a model or a data set.
                                enum:
                                - allow
                                - deny
                                type: string
                              permitOnline:
                                default: deny
                                description: Whether a job may reach the internet.
                                enum:
                                - allow
                                - deny
                                type: string
                            type: object
                        required:
                        - lmeval
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      mcpGuardrailsMode:
                        description: Whether TrustyAI runs only its guardrails for MCP. It needs release 3.5.
                        type: boolean
                    type: object
                  workbenches:
                    description: "Workbenches: notebook servers and their images."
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
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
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
                              maxItems: 256
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            name:
                              description: The name of one of the component's Deployments.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: The labels that a node must have.
                              maxProperties: 256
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
                                  maxProperties: 256
                                  type: object
                                requests:
                                  additionalProperties:
                                    pattern: >-
                                      ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                    x-kubernetes-int-or-string: true
                                  description: What is reserved for the container, by resource name.
                                  maxProperties: 256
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
                              maxItems: 256
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 256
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
                            maxItems: 256
                            type: array
                        type: object
                      managementState:
                        description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                        enum:
                        - Managed
                        - Removed
                        type: string
                      workbenchNamespace:
                        default: opendatahub
                        description: The namespace that workbenches run in by default. It cannot be changed later.
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                        x-kubernetes-validations:
                        - message: "this field is immutable: it keeps the value that it was created with"
                          rule: self == oldSelf
                      workbenchesV2:
                        description: The second generation of workbenches. It has no effect.
                        properties:
                          managementState:
                            description: "`Managed` installs it and keeps it current. `Removed`, or no value, takes it away."
                            enum:
                            - Managed
                            - Removed
                            type: string
                        type: object
                    type: object
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            description: The state that the operator last saw.
            properties:
              components:
                description: The state of each component.
                properties:
                  aigateway:
                    description: The gateway for generative AI.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  aipipelines:
                    description: The same as `datasciencepipelines`.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  batchGateway:
                    description: The gateway for batch inference.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                  codeflare:
                    description: CodeFlare, which secures Ray clusters and queues groups of workloads.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  dashboard:
                    description: The web interface of the platform.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                      url:
                        description: Where the web interface is served.
                        type: string
                    type: object
                  datasciencepipelines:
                    description: Pipelines, which run the steps of an ML workflow.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  feastoperator:
                    description: Feast, a feature store.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  kserve:
                    description: KServe, which serves each model from its own pods.
                    properties:
                      defaultDeploymentMode:
                        description: The mode that KServe is configured to use for a model that does not choose one.
                        type: string
                      distribution:
                        description: Whose KServe is installed. It stays so until the spec names another.
                        enum:
                        - BuiltIn
                        - Community
                        - OpenDataHub
                        type: string
                      gatewayNamespace:
                        description: The namespace of the gateway's certificate.
                        type: string
                      gatewaySecret:
                        description: The Secret that the gateway is told of.
                        type: string
                      hasMesh:
                        description: Whether a Serverless model would run on Istio.
                        type: boolean
                      ingressType:
                        description: The `ingress.type` that the spec last named.
                        enum:
                        - None
                        - Ingress
                        - GatewayAPI
                        type: string
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                      manifestsSource:
                        description: "Where KServe's manifests come from: the operator's binary (`BuiltIn`), its manifests folder (`Folder`) or `devFlags` (`Download`)."
                        enum:
                        - BuiltIn
                        - Folder
                        - Download
                        type: string
                      pulledMirrors:
                        description: The digest of the mirrors that the models' images are from.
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
                      serverlessMode:
                        description: "`Managed` when models can run in Serverless mode, else `Removed`."
                        type: string
                      shippedManifestsSource:
                        description: >-
                          While `manifestsSource` is `Download`, the source that KServe returns to when
                          `devFlags` is cleared.
                        enum:
                        - BuiltIn
                        - Folder
                        - Download
                        type: string
                      version:
                        description: >-
                          The release that runs. During an upgrade it is the old one, until the rollout
                          has finished.
                        type: string
                    type: object
                  kueue:
                    description: Kueue, which queues jobs and shares out quota.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  llamastackoperator:
                    description: Llama Stack, a server for generative AI applications.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  mcplifecycleoperator:
                    description: The operator for MCP servers.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  mlflowoperator:
                    description: MLflow.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  modelmeshserving:
                    description: ModelMesh, which serves many models from shared pods.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  modelregistry:
                    description: The model registry, which records models and their versions.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                      registriesNamespace:
                        description: The namespace that registries run in.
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
                    type: object
                  modelsAsAService:
                    description: Models as a service.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                  ogx:
                    description: OGX, the successor of Llama Stack.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  ray:
                    description: KubeRay, which runs Ray clusters.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  sparkoperator:
                    description: The operator for Apache Spark.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  trainer:
                    description: Kubeflow Trainer, which runs training jobs.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  trainingoperator:
                    description: The Kubeflow training operator, which runs distributed training jobs.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  trustyai:
                    description: TrustyAI, which evaluates, explains and guards models.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                    type: object
                  workbenches:
                    description: "Workbenches: notebook servers and their images."
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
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
                      workbenchNamespace:
                        description: The namespace that workbenches run in by default.
                        type: string
                    type: object
                  workbenchesV2:
                    description: The second generation of workbenches.
                    properties:
                      managementState:
                        description: The state that the operator acts on.
                        enum:
                        - Managed
                        - Unmanaged
                        - Removed
                        type: string
                    type: object
                type: object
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
              installedComponents:
                additionalProperties:
                  type: boolean
                description: >-
                  Whether each component is enabled, by its older name. Enabled does not mean
                  ready.
                type: object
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

# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hardwareprofiles.infrastructure.opendatahub.io
spec:
  conversion:
    strategy: None
  group: infrastructure.opendatahub.io
  names:
    kind: HardwareProfile
    listKind: HardwareProfileList
    plural: hardwareprofiles
    singular: hardwareprofile
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A choice of compute resources and placement that users can pick for a workload.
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
              identifiers:
                description: The resources that a workload can ask for.
                items:
                  description: One resource and the amounts that are allowed.
                  properties:
                    defaultCount:
                      description: What a workload gets unless it asks.
                      x-kubernetes-int-or-string: true
                    displayName:
                      description: The name that users see.
                      type: string
                    identifier:
                      description: The name that Kubernetes knows, such as `cpu` or `nvidia.com/gpu`.
                      type: string
                    maxCount:
                      description: The most that a workload may ask for.
                      x-kubernetes-int-or-string: true
                    minCount:
                      description: The least that a workload may ask for.
                      x-kubernetes-int-or-string: true
                    resourceType:
                      description: The class of the resource.
                      enum:
                      - CPU
                      - Memory
                      - Accelerator
                      type: string
                  required:
                  - displayName
                  - identifier
                  - minCount
                  - defaultCount
                  type: object
                maxItems: 256
                type: array
              scheduling:
                description: Where the workload runs.
                properties:
                  kueue:
                    description: The queue, for the type `Queue`.
                    properties:
                      localQueueName:
                        description: The LocalQueue in the workload's namespace.
                        minLength: 1
                        type: string
                      priorityClass:
                        description: The workload's WorkloadPriorityClass.
                        type: string
                    required:
                    - localQueueName
                    type: object
                  node:
                    description: The nodes, for the type `Node`.
                    properties:
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: The labels that a node must have.
                        maxProperties: 256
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
                    type: object
                  type:
                    description: >-
                      Whether a queue of Kueue places the workload (`Queue`), or it goes straight to
                      matching nodes (`Node`).
                    enum:
                    - Queue
                    - Node
                    type: string
                required:
                - type
                type: object
                x-kubernetes-validations:
                - message: type Queue needs kueue, and no node
                  rule: self.type != 'Queue' || (has(self.kueue) && !has(self.node))
                - message: type Node needs node, and no kueue
                  rule: self.type != 'Node' || (has(self.node) && !has(self.kueue))
            type: object
          status:
            description: The state that the operator last saw.
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - name: v1
    schema:
      openAPIV3Schema:
        description: A choice of compute resources and placement that users can pick for a workload.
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
              identifiers:
                description: The resources that a workload can ask for.
                items:
                  description: One resource and the amounts that are allowed.
                  properties:
                    defaultCount:
                      description: What a workload gets unless it asks.
                      x-kubernetes-int-or-string: true
                    displayName:
                      description: The name that users see.
                      type: string
                    identifier:
                      description: The name that Kubernetes knows, such as `cpu` or `nvidia.com/gpu`.
                      type: string
                    maxCount:
                      description: The most that a workload may ask for.
                      x-kubernetes-int-or-string: true
                    minCount:
                      description: The least that a workload may ask for.
                      x-kubernetes-int-or-string: true
                    resourceType:
                      description: The class of the resource.
                      enum:
                      - CPU
                      - Memory
                      - Accelerator
                      type: string
                  required:
                  - displayName
                  - identifier
                  - minCount
                  - defaultCount
                  type: object
                maxItems: 256
                type: array
              scheduling:
                description: Where the workload runs.
                properties:
                  kueue:
                    description: The queue, for the type `Queue`.
                    properties:
                      localQueueName:
                        description: The LocalQueue in the workload's namespace.
                        minLength: 1
                        type: string
                      priorityClass:
                        description: The workload's WorkloadPriorityClass.
                        type: string
                    required:
                    - localQueueName
                    type: object
                  node:
                    description: The nodes, for the type `Node`.
                    properties:
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: The labels that a node must have.
                        maxProperties: 256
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
                    type: object
                  type:
                    description: >-
                      Whether a queue of Kueue places the workload (`Queue`), or it goes straight to
                      matching nodes (`Node`).
                    enum:
                    - Queue
                    - Node
                    type: string
                required:
                - type
                type: object
                x-kubernetes-validations:
                - message: type Queue needs kueue, and no node
                  rule: self.type != 'Queue' || (has(self.kueue) && !has(self.node))
                - message: type Node needs node, and no kueue
                  rule: self.type != 'Node' || (has(self.node) && !has(self.kueue))
            type: object
          status:
            description: The state that the operator last saw.
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}

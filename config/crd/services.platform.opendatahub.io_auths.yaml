# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: auths.services.platform.opendatahub.io
spec:
  conversion:
    strategy: None
  group: services.platform.opendatahub.io
  names:
    kind: Auth
    listKind: AuthList
    plural: auths
    singular: auth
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
          Names the groups that may run and use the platform. The operator creates it,
          and it is then yours to edit.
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
              adminGroups:
                description: The groups whose members administer the platform.
                items:
                  type: string
                maxItems: 1000
                type: array
                x-kubernetes-validations:
                - message: adminGroups needs at least one group
                  rule: size(self) > 0
                - message: system:authenticated would make everyone an admin
                  rule: "!('system:authenticated' in self)"
                - message: a group's name cannot be empty
                  rule: "!('' in self)"
              allowedGroups:
                description: >-
                  The groups whose members may use the platform. `system:authenticated` is
                  everyone who can log in.
                items:
                  type: string
                maxItems: 1000
                type: array
                x-kubernetes-validations:
                - message: a group's name cannot be empty
                  rule: "!('' in self)"
            required:
            - adminGroups
            - allowedGroups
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
            type: object
        type: object
        x-kubernetes-validations:
        - message: there is one Auth, and its name must be auth
          rule: self.metadata.name == 'auth'
    served: true
    storage: true
    subresources:
      status: {}

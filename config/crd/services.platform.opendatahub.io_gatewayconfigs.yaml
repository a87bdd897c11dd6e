# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gatewayconfigs.services.platform.opendatahub.io
spec:
  conversion:
    strategy: None
  group: services.platform.opendatahub.io
  names:
    kind: GatewayConfig
    listKind: GatewayConfigList
    plural: gatewayconfigs
    singular: gatewayconfig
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
          The gateway and the login in front of the web interfaces of release 3.5. The
          operator creates it, and it is then yours to edit.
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
              authProxyTimeout:
                description: How long the Gateway waits for the login proxy. When omitted, `5s`.
                maxLength: 63
                pattern: ^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$
                type: string
              authTimeout:
                description: An older name for `authProxyTimeout`, over which it wins.
                maxLength: 63
                pattern: ^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$
                type: string
              certificate:
                description: The certificate of a `LoadBalancer`.
                properties:
                  secretName:
                    description: >-
                      The Secret that holds it, beside the Gateway. When omitted,
                      `data-science-gatewayconfig-tls`.
                    type: string
                  type:
                    description: >-
                      Where it comes from. When omitted, `OpenshiftDefaultIngress` on OpenShift and
                      `SelfSigned` elsewhere.
                    enum:
                    - SelfSigned
                    - Provided
                    - OpenshiftDefaultIngress
                    type: string
                type: object
              cookie:
                description: The cookie that keeps a user logged in.
                properties:
                  expire:
                    description: How long it lasts. When omitted, `24h`.
                    maxLength: 63
                    pattern: ^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$
                    type: string
                  refresh:
                    description: How often its token is renewed. When omitted, `1h`.
                    maxLength: 63
                    pattern: ^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$
                    type: string
                type: object
              domain:
                description: The domain that the host is under. When omitted, that of OpenShift's router.
                maxLength: 253
                pattern: ^(\*\.)?([a-z0-9]([-a-z0-9]*[a-z0-9])?\.)*[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              enableK8sTokenValidation:
                description: Whether a token of the cluster counts as a login. When omitted, it does.
                type: boolean
              gatewayClassName:
                description: >-
                  A GatewayClass that Istio serves. When omitted, the operator makes one for
                  OpenShift's own controller.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                type: string
              ingressMode:
                description: >-
                  How requests reach the Gateway. When omitted, `OcpRoute` on OpenShift and
                  `LoadBalancer` elsewhere.
                enum:
                - OcpRoute
                - LoadBalancer
                type: string
              namespace:
                description: >-
                  The namespace of the Gateway and of its login proxy. When omitted,
                  `openshift-ingress`.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
              networkPolicy:
                description: The NetworkPolicy of the login proxy.
                properties:
                  ingress:
                    description: The rule that lets only the Gateway call the proxy.
                    properties:
                      enabled:
                        description: Whether it is made.
                        type: boolean
                    required:
                    - enabled
                    type: object
                type: object
              oidc:
                description: The provider that users log in with, unless OpenShift's own login is in use.
                properties:
                  clientID:
                    description: The name that the provider knows the gateway by.
                    type: string
                  clientSecretRef:
                    description: Where the client's secret is.
                    properties:
                      key:
                        description: The key. When omitted, `clientSecret`.
                        type: string
                      name:
                        default: ""
                        description: The Secret's name.
                        type: string
                      optional:
                        description: It has no effect.
                        type: boolean
                    type: object
                  issuerURL:
                    description: The provider's issuer.
                    type: string
                  secretNamespace:
                    description: The namespace of that Secret. When omitted, the Gateway's.
                    maxLength: 63
                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                    type: string
                required:
                - issuerURL
                - clientID
                - clientSecretRef
                type: object
              providerCASecretName:
                description: >-
                  A Secret beside the Gateway whose `ca.crt` has signed the provider's
                  certificate.
                type: string
              subdomain:
                description: The first label of the host. When omitted, `rh-ai`.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
              verifyProviderCertificate:
                description: Whether the provider's certificate is checked. When omitted, it is.
                type: boolean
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
              domain:
                description: The gateway's host.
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
        - message: there is one GatewayConfig, and its name must be default-gateway
          rule: self.metadata.name == 'default-gateway'
    served: true
    storage: true
    subresources:
      status: {}

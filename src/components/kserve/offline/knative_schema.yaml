# The fields of a KnativeServing's spec in the Knative Operator 1.22, which has all those of earlier releases.
# A list has one item, a map has the one key `*`, and a name that ends in `!` is required.
# `amount` is a whole number or text. What is inside a `block` is not checked.
additionalManifests: &manifests [{URL!: string}]
clusterProfileRef: {name!: string, namespace!: string}
config: {"*": &texts {"*": string}}
controller-custom-certs: {name!: string, type!: string}
high-availability: {replicas!: integer}
ingress:
  contour: {enabled: boolean}
  gateway-api: {enabled: boolean}
  istio:
    enabled: boolean
    knative-ingress-gateway: &gateway
      selector: *texts
      servers:
        - bind: string
          defaultEndpoint: string
          hosts: [string]
          name: string
          port: {name: string, number: integer, protocol: string, target_port: integer}
          tls:
            caCertificates: string
            cipherSuites: [string]
            credentialName: string
            httpsRedirect: boolean
            maxProtocolVersion: amount
            minProtocolVersion: amount
            mode: string
            privateKey: string
            serverCertificate: string
            subjectAltNames: [string]
            verifyCertificateHash: [string]
            verifyCertificateSpki: [string]
    knative-local-gateway: *gateway
  kourier:
    bootstrap-configmap: string
    enabled: boolean
    http-port: integer
    https-port: integer
    service-load-balancer-ip: string
    service-type: string
manifests: *manifests
namespace: {annotations: *texts, labels: *texts}
podDisruptionBudgets:
  - maxUnavailable: amount
    minAvailable: amount
    name!: string
    selector: &selector
      matchExpressions: [{key!: string, operator!: string, values: [string]}]
      matchLabels: *texts
    unhealthyPodEvictionPolicy: string
registry: {default: string, imagePullSecrets: [{name: string}], override: *texts}
resources: &resources
  - {claims: [{name!: string, request: string}], container!: string, limits: {"*": amount}, requests: {"*": amount}}
security: {securityGuard!: {enabled!: boolean}}
services: [{annotations: *texts, labels: *texts, name!: string, selector: *texts}]
version: string
workloads: &workloads
  - affinity: {nodeAffinity: block, podAffinity: block, podAntiAffinity: block}
    annotations: *texts
    env:
      - container!: string
        envVars:
          - name!: string
            value: string
            valueFrom:
              configMapKeyRef: &key {key!: string, name: string, optional: boolean}
              fieldRef: {apiVersion: string, fieldPath!: string}
              fileKeyRef: {key!: string, optional: boolean, path!: string, volumeName!: string}
              resourceFieldRef: {containerName: string, divisor: amount, resource!: string}
              secretKeyRef: *key
    hostNetwork: boolean
    labels: *texts
    livenessProbes: &probes
      - container!: string
        failureThreshold: integer
        initialDelaySeconds: integer
        periodSeconds: integer
        successThreshold: integer
        terminationGracePeriodSeconds: integer
        timeoutSeconds: integer
    name!: string
    nodeSelector: *texts
    readinessProbes: *probes
    replicas: integer
    resources: *resources
    tolerations: [{effect: string, key: string, operator: string, tolerationSeconds: integer, value: string}]
    topologySpreadConstraints:
      - labelSelector: *selector
        matchLabelKeys: [string]
        maxSkew!: integer
        minDomains: integer
        nodeAffinityPolicy: string
        nodeTaintsPolicy: string
        topologyKey!: string
        whenUnsatisfiable!: string
    version: string
    volumeMounts:
      - mountPath!: string
        mountPropagation: string
        name!: string
        readOnly: boolean
        recursiveReadOnly: string
        subPath: string
        subPathExpr: string
deployments: *workloads

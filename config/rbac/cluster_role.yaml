# What the operator may do anywhere. docs/install.md says what that amounts to.
# Every write is a create, a patch or a delete. A kind that is applied is also watched in all namespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dsc-operator
rules:
  # Its own kinds. It deletes a DataScienceCluster or a DSCInitialization only when asked to uninstall.
  - apiGroups: [datasciencecluster.opendatahub.io]
    resources: [datascienceclusters]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [datasciencecluster.opendatahub.io]
    resources: [datascienceclusters/status]
    verbs: [patch]
  - apiGroups: [dscinitialization.opendatahub.io]
    resources: [dscinitializations]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [dscinitialization.opendatahub.io]
    resources: [dscinitializations/status]
    verbs: [patch]
  - apiGroups: [components.platform.opendatahub.io]
    resources:
      - codeflares
      - dashboards
      - datasciencepipelines
      - feastoperators
      - kserves
      - kueues
      - llamastackoperators
      - modelcontrollers
      - modelmeshservings
      - modelregistries
      - rays
      - trainingoperators
      - trustyais
      - workbenches
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [components.platform.opendatahub.io]
    resources:
      - codeflares/status
      - dashboards/status
      - datasciencepipelines/status
      - feastoperators/status
      - kserves/status
      - kueues/status
      - llamastackoperators/status
      - modelcontrollers/status
      - modelmeshservings/status
      - modelregistries/status
      - rays/status
      - trainingoperators/status
      - trustyais/status
      - workbenches/status
    verbs: [patch]
  - apiGroups: [services.platform.opendatahub.io]
    resources: [auths, monitorings, servicemeshes]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [services.platform.opendatahub.io]
    resources: [auths/status, monitorings/status, servicemeshes/status]
    verbs: [patch]
  - apiGroups: [infrastructure.opendatahub.io]
    resources: [hardwareprofiles]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]

  # What components are made of.
  - apiGroups: [""]
    resources: [configmaps, namespaces, secrets, serviceaccounts, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list, watch, create, patch, delete]
  # No delete: a CRD takes users' objects with it.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [get, list, watch, create, patch, delete]
  # The components' roles grant rights that the operator does not hold.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, roles]
    verbs: [bind, escalate]

  # Further kinds in the manifests and plans of single components.
  - apiGroups: [serving.kserve.io]
    resources: [clusterservingruntimes, clusterstoragecontainers, llminferenceserviceconfigs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [cert-manager.io]
    resources: [certificates, issuers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [dashboard.opendatahub.io]
    resources: [odhapplications, odhdocuments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [opendatahub.io]
    resources: [odhdashboardconfigs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kueue.x-k8s.io]
    resources: [clusterqueues, localqueues, resourceflavors]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kueue.openshift.io]
    resources: [kueues]
    verbs: [get, list, watch, create, patch, delete]

  # OpenShift.
  - apiGroups: [console.openshift.io]
    resources: [consolelinks, odhquickstarts]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [image.openshift.io]
    resources: [imagestreams]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [oauth.openshift.io]
    resources: [oauthclients]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [get, list, watch, create, patch, delete]
  # For a Route that names its host.
  - apiGroups: [route.openshift.io]
    resources: [routes/custom-host]
    verbs: [create, update]
  # No use: that would admit the operator's own pods under the laxest constraints.
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [template.openshift.io]
    resources: [templates]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [user.openshift.io]
    resources: [groups]
    verbs: [get, list, watch, create, patch, delete]

  # The mesh, Knative and Authorino.
  - apiGroups: [maistra.io]
    resources: [servicemeshcontrolplanes, servicemeshmembers]
    verbs: [get, list, watch, create, patch, delete]
  # Maistra asks this of whoever makes a member.
  - apiGroups: [maistra.io]
    resources: [servicemeshcontrolplanes]
    verbs: [use]
  - apiGroups: [sailoperator.io]
    resources: [istiocnis, istios]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.istio.io]
    resources: [envoyfilters, gateways]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [security.istio.io]
    resources: [authorizationpolicies]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [operator.knative.dev]
    resources: [knativeservings]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [operator.authorino.kuadrant.io]
    resources: [authorinos]
    verbs: [get, list, watch, create, patch, delete]

  # Monitoring.
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors, prometheusrules, servicemonitors]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [monitoring.rhobs]
    resources: [monitoringstacks, prometheusrules, servicemonitors]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [opentelemetry.io]
    resources: [instrumentations, opentelemetrycollectors]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [tempo.grafana.com]
    resources: [tempomonolithics, tempostacks]
    verbs: [get, list, watch, create, patch, delete]
  # Tempo's operator asks these two of whoever makes an instance with OpenShift tenants.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]

  # What it only reads.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch]
  - apiGroups: [config.openshift.io]
    resources: [authentications, clusterversions, ingresses]
    verbs: [get, list, watch]
  - apiGroups: [dashboard.opendatahub.io]
    resources: [hardwareprofiles]
    verbs: [get, list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses]
    verbs: [get, list, watch]
  - apiGroups: [operator.openshift.io]
    resources: [ingresscontrollers]
    verbs: [get, list, watch]
  - apiGroups: [operators.coreos.com]
    resources: [clusterserviceversions, operatorconditions, subscriptions]
    verbs: [get, list, watch]
  - apiGroups: [sailoperator.io]
    resources: [istiorevisions]
    verbs: [get, list, watch]
  - apiGroups: [serving.kserve.io]
    resources: [inferenceservices]
    verbs: [get, list, watch]

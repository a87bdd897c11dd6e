# The bundle's examples, beside those of config/samples/platform.yaml.
apiVersion: services.platform.opendatahub.io/v1alpha1
kind: Auth
metadata:
  name: auth
spec:
  adminGroups: [odh-admins]
  allowedGroups: ["system:authenticated"]
---
apiVersion: infrastructure.opendatahub.io/v1alpha1
kind: HardwareProfile
metadata:
  name: small
spec:
  identifiers:
    - {displayName: CPU, identifier: cpu, resourceType: CPU, minCount: 1, defaultCount: 2, maxCount: 4}

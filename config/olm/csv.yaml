# The ClusterServiceVersion's own words. tests/behaviour/bundle.rs adds all that can be derived, and writes the result
# to config/bundle. Here `owned` lists only the kinds that users write.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    capabilities: Seamless Upgrades
    categories: AI/Machine Learning
    description: Turns a DSCInitialization and a DataScienceCluster into a running ML platform.
    operatorframework.io/suggested-namespace: dsc-operator-system
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
spec:
  displayName: DSC Operator
  description: |
    Deploys KServe and the other Open Data Hub components from two resources, a DSCInitialization and a
    DataScienceCluster. Create them in any order, before or after the Service Mesh and Serverless operators. Until the
    platform is Ready, the DataScienceCluster's Ready condition says what is awaited.

    It replaces the Open Data Hub operator and owns the same CRDs, so uninstall that one first.
  keywords: [kserve, machine learning, model serving, open data hub]
  maturity: alpha
  provider:
    name: dsc-operator
  # The first release in which aggregated discovery is stable.
  minKubeVersion: 1.30.0
  installModes:
    - {type: OwnNamespace, supported: false}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      - kind: DSCInitialization
        displayName: DSC Initialization
        specDescriptors:
          - {path: applicationsNamespace, displayName: Applications namespace}
          - {path: serviceMesh, displayName: Service mesh}
          - {path: monitoring, displayName: Monitoring}
          - {path: trustedCABundle, displayName: Trusted CA bundle}
      - kind: DataScienceCluster
        displayName: Data Science Cluster
        specDescriptors:
          - {path: components, displayName: Components}
          - {path: components.kserve.defaultDeploymentMode, displayName: Default deployment mode}
          - {path: components.kserve.serving, displayName: Knative Serving}
      - kind: Auth
        displayName: Auth
        specDescriptors:
          - {path: adminGroups, displayName: Admin groups}
          - {path: allowedGroups, displayName: Allowed groups}
      - kind: HardwareProfile
        displayName: Hardware Profile
        specDescriptors:
          - {path: identifiers, displayName: Resources}
          - {path: scheduling, displayName: Scheduling}

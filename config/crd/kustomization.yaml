# Generated from api/ by `UPDATE=1 hack/test`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- components.platform.opendatahub.io_codeflares.yaml
- components.platform.opendatahub.io_dashboards.yaml
- components.platform.opendatahub.io_datasciencepipelines.yaml
- components.platform.opendatahub.io_feastoperators.yaml
- components.platform.opendatahub.io_kserves.yaml
- components.platform.opendatahub.io_kueues.yaml
- components.platform.opendatahub.io_llamastackoperators.yaml
- components.platform.opendatahub.io_modelcontrollers.yaml
- components.platform.opendatahub.io_modelmeshservings.yaml
- components.platform.opendatahub.io_modelregistries.yaml
- components.platform.opendatahub.io_rays.yaml
- components.platform.opendatahub.io_trainingoperators.yaml
- components.platform.opendatahub.io_trustyais.yaml
- components.platform.opendatahub.io_workbenches.yaml
- datasciencecluster.opendatahub.io_datascienceclusters.yaml
- dscinitialization.opendatahub.io_dscinitializations.yaml
- infrastructure.opendatahub.io_hardwareprofiles.yaml
- services.platform.opendatahub.io_auths.yaml
- services.platform.opendatahub.io_monitorings.yaml
- services.platform.opendatahub.io_prerequisites.yaml
- services.platform.opendatahub.io_servicemeshes.yaml

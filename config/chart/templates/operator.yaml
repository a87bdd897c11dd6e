{{- /* The objects of config/default, in the release's namespace. */ -}}
{{- range $object := (.Files.Get "generated/operator.yaml" | fromYaml).objects }}
  {{- if eq $object.kind "Deployment" }}{{ $object = include "dsc-operator.deployment" $ | fromJson }}{{ end }}
  {{- if eq $object.metadata.name "dsc-operator-webhook" }}{{ $_ := set (first $object.spec.ports) "targetPort" $.Values.ports.webhook }}{{ end }}
  {{- range prepend ($object.subjects | default list) $object.metadata }}
    {{- if .namespace }}{{ $_ := set . "namespace" $.Release.Namespace }}{{ end }}
  {{- end }}
---
{{ toYaml $object }}
{{- end }}
